"""Charts of intervals side by side, of boxes, and of predicted values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.arrays import Floats, Values
from cutline.engines.study import Part, Study
from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.inference import comparison, details, selection
from cutline.inference.estimates import estimates
from cutline.inputs.tasks import REGRESSION
from cutline.summaries.boxes import BoxStats
from cutline.text import joined, say
from cutline.views import numbers
from cutline.views.breakdowns import class_label
from cutline.views.chart import Chart, Note, Series, nth, rows_named, segments, spanning
from cutline.views.tables import label

MOST_ROWS = 30
_MOST_DOTS, _MOST_OUTLIERS, _CELLS = 3_000, 200, 40


def _height(rows: float) -> float:
    return min(0.2 + 0.065 * rows, 2.0)


def _whiskers(
    values: Values, lower: Values, upper: Values, rows: Values, color: int, name: str = ""
) -> list[Series]:
    lower, upper = (np.where(np.isinf(limits), values, limits) for limits in (lower, upper))
    return [
        Series("line", segments(lower, upper), segments(rows, rows), color),
        Series("marker", np.array(values, float), rows, color, name),
    ]


def _value_axis(name: str, series: Sequence[Series]) -> Any:
    return spanning(name, *(own.x for own in series), margin=0.08)


def _chosen(study: Study, parts: Sequence[Part], name: Any) -> Metric:
    return (
        selection.headline(study, [part.model for part in parts]) if name is None else lookup(name)
    )


def compare_chart(study: Study, parts: Sequence[Part], name: Any) -> Chart:
    metric = _chosen(study, parts, name)
    found = comparison.compare(study, metric.name, parts)[:MOST_ROWS]
    series = [Series("guide", [0, 0], [-1, len(found)])]
    for color, verdict in (
        (2, "better"),
        (1, "worse"),
        (0, "higher"),
        (4, "lower"),
        (6, comparison.CANNOT_TELL),
    ):
        if rows := [index for index, row in enumerate(found) if row.verdict == verdict]:
            values, lower, upper = np.transpose(
                [(found[row].difference, found[row].lower, found[row].upper) for row in rows]
            )
            series += _whiskers(values, lower, upper, np.array(rows), color, say(verdict))
    x_axis = _value_axis(
        say(
            "Difference in {metric}, with its {level} interval",
            metric=label(metric),
            level=numbers.percent(study.settings.level),
        ),
        series,
    )
    names = [f"{row.first} − {row.second}" for row in found]
    return Chart(
        say("Paired differences")
        if len(found) == 1
        else say("Paired differences (verdicts allow for their number)"),
        x_axis,
        rows_named(names),
        series,
        "outside",
        aspect=_height(1.4 * len(found)),
    )


def slices_chart(study: Study, parts: Sequence[Part], name: Any) -> Chart:
    if not study.slices:
        raise InputError("There are no slices to plot. Pass by= (--by).")
    metric = _chosen(study, parts, name)
    slices = [None, *(largest := study.largest_slices(MOST_ROWS))]
    between = np.arange(len(largest) * (len(parts) > 1)) + 0.5
    series = [Series("rule", [], between)]
    for index, part in enumerate(parts):
        found = estimates(study, metric.name, [Part(part.model, own) for own in slices])
        rows = np.arange(len(slices)) + 0.66 * ((index + 0.5) / len(parts) - 0.5)
        values, lower, upper = np.array([(e.value, e.lower, e.upper) for e in found], float).T
        series += _whiskers(
            values, lower, upper, rows, nth(index)["color"], part.model * (len(parts) > 1)
        )
    names = [say("{slice} (n = {rows:,})", slice=e.slice or say("all"), rows=e.n) for e in found]
    title = (
        say("By slice")
        if len(largest) == len(study.slices)
        else say(
            "The {shown:,} largest of {slices:,} slices",
            shown=len(largest),
            slices=len(study.slices),
        )
    )
    x_axis = _value_axis(
        say(
            "{metric}, with its {level} interval",
            metric=label(metric),
            level=numbers.percent(study.settings.level),
        ),
        series,
    )
    return Chart(
        title,
        x_axis,
        rows_named(names),
        series,
        "outside",
        aspect=_height(len(slices) * (0.6 + 0.4 * len(parts))),
    )


def _box(stats: BoxStats, row: int, color: int, outliers: bool) -> list[Series]:
    top, bottom = row - 0.22, row + 0.22
    x, y = [stats.q1, stats.q3, stats.q3, stats.q1, stats.q1], [top, top, bottom, bottom, top]
    strokes = np.array(
        [
            (stats.median, stats.median, top, bottom),
            (stats.lower_whisker, stats.q1, row, row),
            (stats.q3, stats.upper_whisker, row, row),
            *(
                (end, end, row - 0.1, row + 0.1)
                for end in (stats.lower_whisker, stats.upper_whisker)
            ),
        ]
    ).T
    fences = [stats.lower_fence, stats.upper_fence]
    beyond = np.array(stats.outliers if outliers else [])
    beyond = beyond[
        np.unique(np.linspace(0, len(beyond) - 1, min(len(beyond), _MOST_OUTLIERS)).astype(int))
    ]
    return [
        Series("area", x, y, color),
        Series("line", x, y, color),
        Series("line", segments(*strokes[:2]), segments(*strokes[2:]), color),
        Series(
            "guide",
            segments(fences, fences),
            segments([row - 0.34] * 2, row + 0.34),
            label=say("Fences (1.5 × IQR)") if row == 0 else "",
        ),
        Series("dots", beyond, np.full(len(beyond), row), color),
    ]


def _boxes_chart(
    title: str,
    axis: str,
    boxes: Sequence[tuple[str, int, BoxStats]],
    outliers: bool,
    fences: bool = True,
) -> Chart:
    """Unless `fences`, the axis does not stretch to reach them."""
    boxes = boxes[:MOST_ROWS]
    series = [
        own
        for row, (_, color, stats) in enumerate(boxes)
        for own in _box(stats, row, color, outliers)
    ]
    names = rows_named([name for name, _, _ in boxes])
    return Chart(
        title,
        spanning(axis, *(own.x for own in series if fences or own.shape != "guide")),
        names,
        series,
        "outside",
        aspect=_height(1.6 * len(boxes)),
    )


def box_chart(study: Study, parts: Sequence[Part], outliers: bool = True) -> Chart:
    if study.task == REGRESSION:
        boxes = [
            (part.model, nth(index)["color"], details.residual_box(study.sample(part)))
            for index, part in enumerate(parts)
        ]
        return _boxes_chart(say("Residuals"), say("Truth − prediction"), boxes, outliers)
    boxes = [
        (
            joined([part.model, class_label(study, code)][len(parts) == 1 :], " · "),
            nth(index)["color"],
            stats,
        )
        for index, part in enumerate(parts)
        for code, stats in details.score_boxes(study, part, MOST_ROWS).items()
    ]
    return _boxes_chart(say("Scores by class"), say("Score"), boxes, outliers, fences=False)


def plain_box_chart(stats: BoxStats, values: Floats, name: str) -> Chart:
    """One box with its construction written out, over the values themselves if they are few."""
    values = np.sort(values)
    chart = _boxes_chart(say("Box plot"), name, [("", 0, stats)], outliers=True)
    points = [
        Series(
            "dots",
            values,
            0.46 + 0.05 * (np.arange(len(values)) - values.searchsorted(values)).clip(max=3),
            6,
            say("Values"),
        )
    ] * (len(values) <= _MOST_OUTLIERS)
    notes = [
        Note(stats.q1, -0.24, f"Q1\n{stats.q1:.4g}"),
        Note(stats.median, 0.24, say("Median {value}", value=f"{stats.median:.4g}"), above=False),
        Note(stats.q3, -0.24, f"Q3\n{stats.q3:.4g}"),
        *(
            Note(fence, -0.36, f"{fence:.4g}".replace("-", "−"))
            for fence in (stats.lower_fence, stats.upper_fence)
        ),
    ]
    sides = (
        [value for value in stats.outliers if (value > stats.median) == high]
        for high in (False, True)
    )
    notes += [
        Note(float(np.mean(side)), 0.06, "\n".join(f"{value:.4g}" for value in side), above=False)
        for side in sides
        if 0 < len(side) <= 3
    ]
    key = Series("dots", [], [], 0, say("Outliers"))
    return chart._replace(
        series=[*chart.series, *points, *[key] * bool(stats.outliers)],
        notes=notes,
        y=chart.y._replace(low=0.65, high=-0.6, ticks=[]),
        aspect=0.42,
    )


def values_chart(study: Study, parts: Sequence[Part], residuals: bool, rows: bool = True) -> Chart:
    """Each row as a dot; or, for many rows or where rows must not be shown, their density."""
    study.require_task("This plot", REGRESSION)
    series = []
    for index, part in enumerate(parts):
        sample, color, name = study.sample(part), nth(index)["color"], part.model * (len(parts) > 1)
        if rows and sample.length <= _MOST_DOTS:
            series.append(Series("dots", *details.scatter(sample.rows, residuals), color, name))
        else:
            x, y, density = details.scatter_density(sample, residuals, _CELLS)
            shade = np.log1p(density / density[density > 0].min())
            series.append(Series("cells", x, y, color, name, shade=shade / shade.max()))
    if residuals:
        x_axis, y_axis = (
            spanning(say("Predicted"), *(own.x for own in series)),
            spanning(say("Truth − prediction"), [0], *(own.y for own in series)),
        )
        return Chart(
            say("Residuals"), x_axis, y_axis, [*series, Series("guide", x_axis[1:3], [0, 0])]
        )
    both = spanning(say("Truth"), *(values for own in series for values in (own.x, own.y)))
    ideal = Series("guide", both[1:3], both[1:3], label=say("Perfect prediction"))
    return Chart(
        say("Predicted against actual"),
        both,
        both._replace(label=say("Predicted")),
        [*series, ideal],
        "upper left",
        aspect=1,
    )
