"""The screen for an evaluation: what was read, the models side by side, and their errors."""

import math
from collections.abc import Sequence

from cutline.engines.study import Part, Study
from cutline.formulas import lookup
from cutline.inference import selection
from cutline.inference.comparison import leader_against_rest
from cutline.inference.results import Estimate
from cutline.text import joined, say
from cutline.views import numbers
from cutline.views.document import Beside, Cell, Document, Grid, Line
from cutline.views.tables import MOST_ROWS, label
from cutline.views.verdicts import leader_line

_MOST_MATRICES = 6
_MOST_NOTES = 8
_SLICE_METRICS = ("roc_auc", "f1", "recall", "precision")


def class_label(study: Study, code: int) -> str:
    name = study.dataset.classes[code]
    return (
        say("not {positive}", positive=str(study.dataset.classes[1])) if name is None else str(name)
    )


def what_was_read(study: Study) -> Document:
    data = study.dataset
    sample = study.whole()
    positives = sample.counts(-float("inf"))
    facts = [
        *([data.source] if data.source else []),
        say("{rows:,} rows", rows=sample.size()),
        *(
            [say("{clusters:,} clusters", clusters=int(sample.clusters().max()) + 1)]
            if sample.clustered
            else []
        ),
        say("binary"),
        *([say("weighted")] if data.weights.sampled else []),
        *data.remarks,
    ]
    classes = say(
        "Positive class {positive}, prevalence {share}. {rule}",
        positive=class_label(study, 1),
        share=numbers.percent(lookup("prevalence")(positives)),
        rule=threshold_rule(study),
    )
    return [
        Line(joined(facts, " · "), "strong"),
        Line(classes),
        *(Line(note, "caution") for note in data.notes),
    ]


def threshold_rule(study: Study) -> str:
    rules: dict[str, list[str]] = {}
    for model, prediction in study.dataset.predictions.items():
        if prediction.kind == "labels":
            rule = say("predicted labels")
        elif prediction.threshold is None:
            rule = say(
                "none, as the scores are not probabilities (pass one for accuracy and the like)"
            )
        else:
            kind = say("logit") if prediction.kind == "logits" else say("score")
            rule = say("{kind} ≥ {at}", kind=kind, at=numbers.threshold(prediction.threshold))
        rules.setdefault(rule, []).append(model)
    each = [
        say("{rule} for {models}", rule=rule, models=", ".join(models))
        for rule, models in rules.items()
    ]
    return say("Threshold: {rules}.", rules=joined(rules if len(rules) == 1 else each, "; "))


def estimate_cell(estimate: Estimate | None, digits: int, best: bool = False) -> Cell:
    if estimate is None:
        return Cell("")
    cell = numbers.with_interval(estimate.value, estimate.lower, estimate.upper, digits)
    if lookup(estimate.metric).counted:
        cell = cell._replace(text=numbers.amount(estimate.value))
    return cell._replace(tone="strong" if best else "")


def _leader(row: Sequence[Estimate | None]) -> float | None:
    values = [e.value for e in row if e is not None and e.value == e.value]
    direction = lookup(next(e for e in row if e is not None).metric).direction
    if len(set(values)) < 2 or direction is None:
        return None
    return max(values) if direction == "higher" else min(values)


def models_grid(found: Sequence[Estimate], digits: int) -> Grid:
    by_key = {(e.metric, e.model): e for e in found if e.slice is None}
    models = list(dict.fromkeys(model for _, model in by_key))
    rows = []
    for metric in dict.fromkeys(metric for metric, _ in by_key):
        row = [by_key.get((metric, model)) for model in models]
        best = _leader(row)
        cells = (estimate_cell(e, digits, best=e is not None and e.value == best) for e in row)
        rows.append([Cell(label(lookup(metric))), *cells])
    return Grid(["", *models], rows)


def _matrices(study: Study) -> Document:
    names = [class_label(study, 0), class_label(study, 1)]
    grids = []
    for model in study.models[:_MOST_MATRICES]:
        if study.dataset.predictions[model].threshold is not None:
            c = study.sample(Part(model, None)).counts()
            rows = [
                [names[0], *map(numbers.amount, (c.tn, c.fp))],
                [names[1], *map(numbers.amount, (c.fn, c.tp))],
            ]
            grids.append(Grid([model, *names], rows))
    title = say("Confusion matrix (rows: truth, columns: predicted)")
    return [Beside(grids, title)] if grids else []


def _slice_grids(study: Study, found: Sequence[Estimate], digits: int, chosen: bool) -> Document:
    by_key = {(e.slice, e.model, e.metric): e for e in found if e.slice is not None}
    if not by_key:
        return []
    metrics = list(dict.fromkeys(metric for _, _, metric in by_key))
    if not chosen:
        metrics = [name for name in _SLICE_METRICS if name in metrics][:3]
    sizes = {e.slice: e.n for e in by_key.values()}
    largest = set(
        sorted(study.slices, key=lambda name: -sizes[name])[
            : max(MOST_ROWS // len(study.models), 4)
        ]
    )
    several = len(study.models) > 1
    rows: list[list[str | Cell]] = [
        [
            name if model == study.models[0] else "",
            *[model] * several,
            numbers.amount(sizes[name]) if model == study.models[0] else "",
            *(estimate_cell(by_key.get((name, model, metric)), digits) for metric in metrics),
        ]
        for name in study.slices
        if name in largest
        for model in study.models
    ]
    header = [
        say("Slice"),
        *[say("Model")] * several,
        say("Rows"),
        *(label(lookup(name)) for name in metrics),
    ]
    document: Document = [Grid(header, rows, say("By slice"), keys=1 + several)]
    if len(largest) < len(study.slices):
        hint = say(
            "Showing the {shown:,} largest of {slices:,} slices. metrics() and --format csv give"
            " them all.",
            shown=len(largest),
            slices=len(study.slices),
        )
        document.append(Line(hint, "quiet"))
    return document


def notes_on(found: Sequence[Estimate]) -> Document:
    subjects: dict[str, list[Estimate]] = {}
    for estimate in found:
        if estimate.note:
            subjects.setdefault(estimate.note, []).append(estimate)
    lines: Document = []
    for note, about in list(subjects.items())[:_MOST_NOTES]:
        metrics = joined(dict.fromkeys(label(lookup(e.metric)) for e in about))
        places = list(
            dict.fromkeys(e.model if e.slice is None else f"{e.model} · {e.slice}" for e in about)
        )
        where = ", ".join(places[:3]) + (", …" if len(places) > 3 else "")
        lines.append(
            Line(
                say("{metrics} ({where}). {note}", metrics=metrics, where=where, note=note),
                "caution",
            )
        )
    return lines


def _verdict(study: Study, found: Sequence[Estimate], chosen: bool) -> Document:
    metric = lookup(found[0].metric) if chosen else selection.headline(study, study.models)
    values = [e.value for e in found if e.slice is None and e.metric == metric.name]
    comparable = len(values) == len(study.models) > 1 and all(map(math.isfinite, values))
    return (
        [leader_line(leader_against_rest(study, metric))] if comparable and metric.direction else []
    )


def overview(
    study: Study, found: Sequence[Estimate], digits: int = 4, chosen: bool = False
) -> Document:
    """`chosen` says that the user named the metrics, so slices show every one of them."""
    return [
        *_verdict(study, found, chosen),
        *what_was_read(study),
        models_grid(found, digits),
        *_matrices(study),
        *_slice_grids(study, found, digits, chosen),
        *notes_on(found),
        *[
            Line(
                say(
                    "In parentheses: {level} confidence intervals.",
                    level=numbers.percent(study.settings.level),
                ),
                "quiet",
            )
        ]
        * any(e.method for e in found),
    ]
