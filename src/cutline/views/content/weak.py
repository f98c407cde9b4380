"""Weak slices, as a document that leads with what was found."""

from cutline.formulas import lookup
from cutline.results.weak import WeakSlices
from cutline.text import joined, say, some
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import label


def _verdict(result: WeakSlices, model: str, digits: int) -> Line:
    rules = [row for row in result.slices if row.model == model]
    metrics = [rules[0].metric] if rules else result.metrics
    facts = {
        "model": model,
        "baseline": result.baseline,
        "metric": joined([label(lookup(metric)) for metric in metrics]),
        "rule": rules[0].rule if rules else "",
    }
    if result.baseline is None:
        weak = say("{model} does worse on {metric} where {rule}.", **facts)
        sound = say("No slice was found where {model} does worse on {metric}.", **facts)
        return Line(weak, "bad") if rules else Line(sound, "strong")
    weak = say("{model} loses to {baseline} on {metric} where {rule}.", **facts)
    sound = say("No slice stands out where {model} loses to {baseline} on {metric}.", **facts)
    overall = say(
        "On all the rows it has {value}, against {other}.",
        value=numbers.number(result.overall[model], digits),
        other=numbers.number(result.overall[result.baseline], digits),
    )
    return Line(joined([weak if rules else sound, overall], " "), "bad" if rules else "strong")


def _grid(result: WeakSlices, metric: str, digits: int) -> Grid:
    header = [
        say("Model"),
        say("Rule"),
        say("Rows"),
        label(lookup(metric)),
        result.baseline or say("Other rows"),
        say("Difference"),
    ]
    rows: list[list[str | Cell]] = [
        [
            row.model,
            row.rule,
            numbers.amount(row.n),
            Cell(numbers.number(row.value, digits), tone="bad"),
            numbers.number(row.rest, digits),
            numbers.with_interval(row.difference, row.lower, row.upper, digits, signed=True),
        ]
        for row in result.slices
        if row.metric == metric
    ]
    grid = Grid(header, rows, keys=2)
    return grid if len(result.overall.keys() - {result.baseline}) > 1 else grid.without(0)


def weak_slices_document(result: WeakSlices, digits: int) -> Document:
    models = [model for model in result.overall if model != result.baseline]
    document: Document = [_verdict(result, model, digits) for model in models]
    if result.slices:
        method = say(
            "A random two thirds of the rows chose the rules. The values come from the other third,"
            " and the {level} intervals hold together.",
            level=numbers.percent(result.level),
        )
        metrics = dict.fromkeys(row.metric for row in result.slices)
        document += [*(_grid(result, metric, digits) for metric in metrics), Line(method, "quiet")]
    else:
        document.append(Line(say("A small or mild weakness can go unseen."), "quiet"))
    if result.pools_classes and any(row.metric == result.metrics[1] for row in result.slices):
        pooled = say("The O/E ratio is of all the classes but the largest, taken together.")
        document.append(Line(pooled, "quiet"))
    if result.given_scores:
        merely_hard = say(
            "A slice counts only if its outcomes differ from those of other rows with the same"
            " scores. Name a metric to see those that are merely hard too."
        )
        document.append(Line(merely_hard, "quiet"))
    if result.columns:
        document.append(
            Line(say("Searched: {columns}.", columns=some(result.columns, 12)), "quiet")
        )
    return [*document, *(Line(note, "caution") for note in result.notes)]
