"""The screen for an evaluation: what was read, the models side by side, and each slice."""

from collections.abc import Sequence

from cutline.formulas import lookup
from cutline.results.estimate import Estimate
from cutline.results.summary import (
    BySlice,
    DecisionRule,
    Leaderboard,
    SideBySide,
    Summary,
    WhatWasRead,
)
from cutline.text import Text, joined, quoted, say, some
from cutline.views.content import numbers
from cutline.views.content.cautions import merged_cautions
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.errors import errors_document
from cutline.views.content.leaderboard import ranked_models
from cutline.views.content.names import models_left_out
from cutline.views.content.tables import MOST_ROWS, estimate_cell, label
from cutline.views.content.verdicts import leader_line, record_lines

_MOST_MODELS_ACROSS, _MOST_LETTERS_ACROSS = 6, 100
WEAK = "▼"
_MOST_NOTES, _MOST_RULES = 8, 4


def facts_of(read: WhatWasRead) -> Text:
    facts = [
        read.source,
        say("{rows:,} rows", rows=read.rows),
        read.clusters and say("{clusters:,} clusters", clusters=read.clusters),
        say(read.task),
        read.folds > 1 and say("{folds:,} folds", folds=read.folds),
        read.weighted and say("weighted"),
        *read.remarks,
    ]
    return joined(filter(None, facts), " · ")


def _rule(rule: DecisionRule) -> Text:
    if rule.kind == "labels":
        return say("predicted labels")
    if rule.by_label:
        return say("each label's own")
    if rule.threshold is None:
        return say("none")
    kind = say("logit") if rule.kind == "logits" else say("score")
    return joined([kind, rule.marker.sign, numbers.on_scale(rule.threshold, rule.marker)], " ")


def threshold_rule(rules: Sequence[DecisionRule], ranking: Sequence[str] = ()) -> Text:
    """Each model's threshold. Given a ranking, only the best model's if they are many and differ."""
    models: dict[str, list[str]] = {}
    for rule in rules:
        models.setdefault(_rule(rule), []).append(rule.model)
    if len(models) > _MOST_RULES and ranking:
        text = next(text for text, names in models.items() if ranking[0] in names)
        return say(
            "Threshold: {rule} for {model}; each model has its own.",
            rule=text,
            model=quoted(ranking[0]),
        )
    each = [
        say("{rule} for {models}", rule=text, models=joined(map(quoted, names)))
        for text, names in models.items()
    ]
    return say("Threshold: {rules}.", rules=joined(models if len(models) == 1 else each, "; "))


def about_the_task(read: WhatWasRead, ranking: Sequence[str] = ()) -> list[Text]:
    """One line on the truth and the thresholds, or none."""
    rule = read.rules and threshold_rule(read.rules, ranking)
    sentences = list(filter(None, [read.about_truth, rule]))
    return [joined(sentences, " ")] if sentences else []


def models_grid(models: SideBySide, digits: int) -> Grid:
    by_key = {(e.metric, e.model): e for e in models.estimates}
    names = list(dict.fromkeys(model for _, model in by_key))
    metrics = {metric: label(lookup(metric)) for metric, _ in by_key}

    def cell(metric: str, model: str) -> Cell:
        key = metric, model
        return estimate_cell(by_key.get(key), digits, best=key in models.best)

    rows: list[list[str | Cell]]
    crowded = len(names) > 3 and sum(map(len, names)) > _MOST_LETTERS_ACROSS
    if crowded or len(names) > _MOST_MODELS_ACROSS:
        columns = sorted(metrics, key=lambda metric: metric != models.metric)
        rows = [[name, *(cell(m, name) for m in columns)] for name in models.ranking[:MOST_ROWS]]
        return Grid([say("Model"), *(metrics[m] for m in columns)], rows)
    rows = [[text, *(cell(metric, name) for name in names)] for metric, text in metrics.items()]
    return Grid(["", *names], rows)


def below_models(models: SideBySide) -> Document:
    """What `models_grid` leaves out, and the notes on what it shows, the best model's first."""
    shown = models.ranking[:MOST_ROWS]
    estimates = [e for model in shown for e in models.estimates if e.model == model]
    return [*models_left_out(shown, models.ranking), *notes_on(estimates)]


def caution_lines(summary: Summary, most: int = _MOST_NOTES) -> list[Line]:
    """The cautions. Those about the data and the best model come first, and are never cut."""
    cautions = merged_cautions(summary.findings)
    most = max(most, sum(f.model in ("", summary.models.ranking[0]) for f in summary.findings))
    lines = [Line(text, "caution") for text in (*summary.read.notes, *cautions[:most])]
    if (more := len(cautions) - most) > 0:
        hint = say("cautions() has {more:,} more, on models that rank lower.", more=more)
        lines.append(Line(hint, "quiet"))
    return lines


def notes_on(estimates: Sequence[Estimate]) -> Document:
    """Each distinct note, with the metrics and places that it is about."""
    subjects: dict[str, list[Estimate]] = {}
    for estimate in estimates:
        if estimate.note:
            subjects.setdefault(estimate.note, []).append(estimate)
    notes = []
    for note, about in subjects.items():
        names = dict.fromkeys(e.metric for e in about)
        metrics = joined(label(lookup(name)) for name in names)
        places = (e.model if e.slice is None else f"{e.model} · {e.slice}" for e in about)
        where = some(list(dict.fromkeys(places)), 3)
        notes.append(say("{metrics} ({where}). {note}", metrics=metrics, where=where, note=note))
    lines: Document = [Line(text, "caution") for text in notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        lines.append(Line(say("There are more notes in metrics() and --format csv."), "quiet"))
    return lines


def slices_document(by_slice: BySlice | None, digits: int) -> Document:
    if by_slice is None:
        return []
    by_key = {(e.slice, e.model, e.metric): e for e in by_slice.estimates}
    sizes = {e.slice: e.n for e in by_slice.estimates}
    models = list(dict.fromkeys(model for _, model, _ in by_key))
    metrics = {metric: label(lookup(metric)) for _, _, metric in by_key}

    def row(name: str | None, model: str) -> list[str | Cell]:
        cells: list[str | Cell] = [str(name) if model == models[0] else "", model]
        if (model, name) in by_slice.weak:
            column, text = (1, model) if len(models) > 1 else (0, name)
            cells[column] = Cell(f"{text} {WEAK}", tone="bad")
        cells.append(numbers.amount(sizes[name]) if model == models[0] else "")
        return cells + [estimate_cell(by_key.get((name, model, m)), digits) for m in metrics]

    header = [say("Slice"), say("Model"), say("Rows"), *metrics.values()]
    grid = Grid(
        header, [row(name, model) for name in sizes for model in models], say("By slice"), keys=2
    )
    document: Document = [grid if len(models) > 1 else grid.without(1)]
    if any((model, name) in by_slice.weak for name in sizes for model in models):
        key = say("{mark} marks a slice that a caution names.", mark=WEAK)
        document.append(Line(key, "quiet"))
    if len(sizes) < by_slice.slices:
        hint = say(
            "Showing the {shown:,} weakest of {slices:,} slices, allowing for their size. metrics()"
            " and --format csv give them all.",
            shown=len(sizes),
            slices=by_slice.slices,
        )
        document.append(Line(hint, "quiet"))
    return [*document, *models_left_out(models, by_slice.models), *notes_on(by_slice.estimates)]


def leaderboard_document(leaderboard: Leaderboard | None, digits: int) -> Document:
    if leaderboard is None:
        return []
    document = ranked_models(leaderboard.standings, digits)
    if leaderboard.folds > 1:
        document.append(Line(say("All out-of-fold predictions together:"), "strong"))
    return document


def interval_footnote(level: float) -> Text:
    return say("In parentheses: {level} confidence intervals.", level=numbers.percent(level))


def summary_document(summary: Summary, digits: int) -> Document:
    read, models = summary.read, summary.models
    return [
        *([leader_line(models.against_rest, summary.level)] if models.against_rest else []),
        Line(facts_of(read), "strong"),
        *map(Line, about_the_task(read, models.ranking)),
        *caution_lines(summary),
        *leaderboard_document(summary.leaderboard, digits),
        models_grid(models, digits),
        *record_lines(models.against_rest, read.clusters is not None),
        *below_models(models),
        *(errors_document(summary.errors, digits) if summary.errors else []),
        *slices_document(summary.by_slice, digits),
        *([Line(interval_footnote(summary.level), "quiet")] if summary.level else []),
    ]
