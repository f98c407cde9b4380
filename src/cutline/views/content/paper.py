"""A table to put in a paper, and the sentences that go under it."""

import math
from collections.abc import Iterator, Sequence

from cutline.formulas import lookup
from cutline.formulas.registry import OF_LABELS
from cutline.results.estimate import Estimate
from cutline.results.paper import Entry, Paper, Size
from cutline.text import Text, joined, say, some
from cutline.views.content import methods, numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.summary import notes_on, threshold_rule
from cutline.views.content.tables import label


def _slice_heading(slice: str | None, size: Size) -> Text:
    facts = [say("n = {rows:,}", rows=size.rows)]
    if size.clusters is not None:
        facts = [
            say("n = {rows:,} in {clusters:,} clusters", rows=size.rows, clusters=size.clusters)
        ]
    if size.events is not None:
        facts.append(say("{events:,} positive", events=size.events))
    return say("{slice} ({size})", slice=say("all") if slice is None else slice, size=joined(facts))


def _has_interval(estimate: Estimate) -> bool:
    return estimate.lower is not None and not math.isnan(estimate.lower)


def _is_observed_count(entry: Entry) -> bool:
    return entry.fraction is not None and lookup(entry.estimate.metric).counted


def _with_interval(estimate: Estimate, digits: int) -> str:
    values = [estimate.value]
    if _has_interval(estimate):
        values += [limit for limit in (estimate.lower, estimate.upper) if limit is not None]
    if lookup(estimate.metric).counted:  # a sum of weights
        digits = min(digits, 1)
    # A row of zeros would hide a small quantity, such as a squared error.
    tiny = 0 < max(map(abs, values)) < 10.0**-digits / 2
    value, *limits = (numbers.number(x) if tiny else numbers.fixed(x, digits) for x in values)
    if not limits:
        return value
    low, high = limits
    if "-" in low + high:
        return joined([value, say("({low} to {high})", low=low, high=high)], " ")
    return f"{value} ({low}-{high})"


def _cell(entry: Entry, digits: int, stacked: bool) -> str | Cell:
    text = _with_interval(entry.estimate, digits)
    if entry.fraction is None:
        return text
    fraction = "{:,}/{:,}".format(*entry.fraction)
    if _is_observed_count(entry) or math.isnan(entry.estimate.value):
        return fraction
    return Cell(text, fraction) if stacked else joined([fraction, text], " = ")


def paper_grid(paper: Paper, digits: int, stacked: bool = False) -> Grid:
    """A row for each slice and metric, and a column for each model.

    With `stacked`, a proportion's counts are its cell's aside, for a page to set on their own line.
    """
    models = list(dict.fromkeys(entry.estimate.model for entry in paper.entries))
    cells: dict[str | None, dict[str, dict[str, str | Cell]]] = {}
    for entry in paper.entries:
        e = entry.estimate
        cells.setdefault(e.slice, {}).setdefault(e.metric, {})[e.model] = _cell(
            entry, digits, stacked
        )
    rows: list[list[str | Cell]] = [
        [
            _slice_heading(slice, paper.sizes[slice]),
            label(lookup(metric)),
            *(by_model.get(model, "") for model in models),
        ]
        for slice, by_metric in cells.items()
        for metric, by_model in by_metric.items()
    ]
    grid = Grid([say("Slice"), say("Metric"), *models], rows, keys=2)
    return grid if paper.sliced else grid.without(0)


def _about_events(positive: str, events: int, share: str) -> Text:
    if positive.lower() == "positive":
        return say("The number of events is {events:,} ({share}).", events=events, share=share)
    return say(
        "The positive class is {positive}, and the number of events is {events:,} ({share}).",
        positive=positive,
        events=events,
        share=share,
    )


def _about_the_rows(paper: Paper) -> Iterator[str]:
    read, (slice, (rows, events, clusters)) = paper.read, next(iter(paper.sizes.items()))
    if clusters is None:
        yield say("Results are for {rows:,} observations.", rows=rows)
    else:
        yield say(
            "Results are for {rows:,} observations in {clusters:,} clusters.",
            rows=rows,
            clusters=clusters,
        )
    if read.folds > 1:
        yield say("Predictions are out of fold, pooled over {folds:,} folds.", folds=read.folds)
    if events is not None:
        yield _about_events(str(paper.positive), events, numbers.percent(events / rows))
    elif read.about_truth and slice is None:
        yield read.about_truth
    if read.weighted:
        yield say("Estimates use sampling weights; the numbers of observations do not.")
    yield from read.notes


def _about_directions(paper: Paper) -> Iterator[str]:
    shown = {entry.estimate.model for entry in paper.entries}
    if lower := [r.model for r in paper.read.rules if r.marker.is_lower and r.model in shown]:
        yield say(
            "Lower values of {models} indicate the positive class.",
            models=some(lower, len(lower)),
        )


def _about_thresholds(paper: Paper) -> Iterator[str]:
    """Only those that the table rests on. Net benefit cuts probabilities at its own risk."""
    used = {(entry.estimate.model, entry.estimate.metric) for entry in paper.entries}
    rules = [
        rule
        for rule in paper.read.rules
        if any(
            model == rule.model
            and (metric := lookup(name)).reads in OF_LABELS
            and not (metric.acts_at_parameter and rule.kind in ("probabilities", "logits"))
            for model, name in used
        )
    ]
    if any(rule.kind != "labels" for rule in rules):
        yield threshold_rule(rules)


def _methods_used(estimates: Sequence[Estimate]) -> methods.Uses:
    """Slices are named apart where their method is not that of the whole data."""
    overall = {(e.model, e.metric): e.method for e in estimates if e.slice is None}
    uses = []
    for e in estimates:
        name = label(lookup(e.metric))
        if overall.get((e.model, e.metric), e.method) != e.method:
            name = say("{metric} in slices", metric=name)
        uses.append((name, e.method))
    return list(dict.fromkeys(uses))


def _about_intervals(paper: Paper, entries: Sequence[Entry]) -> Iterator[str]:
    uses = _methods_used([entry.estimate for entry in entries])
    sources = methods.sources(uses)
    yield methods.of_intervals(uses, paper.level, labelled=True)
    used = {str(method).removesuffix("_clustered") for _, method in uses}
    if "bootstrap" in used:
        yield say("The bootstrap drew {resamples:,} resamples.", resamples=paper.resamples)
    odds_ratios = (e.estimate.value for e in entries if "woolf" in str(e.estimate.method))
    if any(value in (0, math.inf) for value in odds_ratios):
        yield say("Where a cell is empty, Woolf's limits add 0.5 to every cell.")
    if paper.read.weighted and used & {"wilson", "clopper_pearson", "mover"}:
        yield say("Binomial limits use Kish's effective sample size.")
        sources.append("Kish 1965")
    if paper.read.clusters is None and any("_clustered" in str(method) for _, method in uses):
        yield say("An observation's repeated predictions form one cluster.")
    if any(entry.allows_for_refitting for entry in entries):
        yield say("Intervals are widened for refitting, after Nadeau and Bengio.")
        sources.append("Nadeau and Bengio 2003")
    fixed = dict.fromkeys(
        label(lookup(e.estimate.metric)) for e in entries if not e.allows_for_refitting
    )
    if fixed and paper.read.folds > 1:
        yield say("The intervals of {metrics} do not allow for refitting.", metrics=joined(fixed))
    if sources:
        yield say("Sources: {sources}.", sources="; ".join(dict.fromkeys(sources)))


def paper_methods(paper: Paper) -> Text:
    sentences = [*_about_the_rows(paper), *_about_directions(paper), *_about_thresholds(paper)]
    shown = [e for e in paper.entries if _has_interval(e.estimate) and not _is_observed_count(e)]
    if shown:
        sentences += _about_intervals(paper, shown)
    return joined(sentences, " ")


def paper_footnotes(paper: Paper) -> Document:
    """The methods, then why any value is missing or doubtful."""
    notes = notes_on([entry.estimate for entry in paper.entries])
    return [Line(paper_methods(paper)), *notes]
