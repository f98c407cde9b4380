"""Charts of intervals side by side, of boxes, and of predicted values."""

from collections.abc import Sequence

import numpy as np

from cutline.arrays import Floats
from cutline.results.charts import (
    Cloud,
    Differences,
    ModelBoxes,
    Scatter,
    ScoreBoxes,
    SliceEstimates,
)
from cutline.results.comparison import CANNOT_TELL, Difference
from cutline.summaries.boxes import BoxStats
from cutline.text import joined, say
from cutline.views.charts.chart import (
    Chart,
    Note,
    Points,
    Series,
    rows_named,
    segments,
    spanning,
    titled,
    with_categories,
)
from cutline.views.content import numbers
from cutline.views.content.tables import label

_MOST_ROWS, _MOST_OUTLIERS = 30, 200


def _height(rows: float) -> float:
    return min(0.2 + 0.065 * rows, 2.0)


def _whiskers(
    estimates: Sequence[Sequence[float | None]], rows: Points, color: int | None, name: str
) -> list[Series]:
    """Each estimate is a value and its two limits."""
    values, lower, upper = np.array(estimates, float).T
    return [
        Series("line", segments(lower, upper), segments(rows, rows), color),
        Series("marker", values, rows, color, name),
    ]


def _intervals_chart(
    title: str, axis: str, names: Sequence[str], series: Sequence[Series], rows: float
) -> Chart:
    """An interval that is open on one side runs to the edge, as does that of an infinite value."""
    x_axis = spanning(axis, *(drawn.x for drawn in series), margin=0.08)
    series = [
        drawn._replace(x=np.clip(drawn.x, x_axis.low, x_axis.high))
        if drawn.shape == "line"
        else drawn
        for drawn in series
    ]
    return Chart(title, x_axis, rows_named(names), series, "outside", aspect=_height(rows))


def _first_of(title: str, shown: int, total: int) -> str:
    if shown >= total:
        return title
    return titled(title, say("first {shown} of {all:,}", shown=shown, all=total))


def _ahead(pair: Difference) -> str | None:
    if pair.verdict == CANNOT_TELL:
        return None
    return pair.first if pair.verdict in ("better", "higher") else pair.second


def compare_chart(result: Differences) -> Chart:
    """A difference has the colour that the model ahead has in every other chart."""
    pairs = result.pairs[:_MOST_ROWS]
    series = [Series("guide", [0, 0], [-1, len(pairs)])]
    for index, model in enumerate([*result.models, None]):
        if rows := [row for row, pair in enumerate(pairs) if _ahead(pair) == model]:
            if model is None:
                color, key = None, say("cannot tell")
            elif result.metric.direction:
                color, key = index, say("{model} is better", model=model)
            else:
                color, key = index, say("{model} is higher", model=model)
            estimates = [(pairs[i].difference, pairs[i].lower, pairs[i].upper) for i in rows]
            series += _whiskers(estimates, rows, color, key)
    axis = say(
        "Difference in {metric}, with its {level} interval",
        metric=label(result.metric),
        level=numbers.percent(result.level),
    )
    title = _first_of(say("Paired differences"), len(pairs), len(result.pairs))
    if len(pairs) == len(result.pairs) != 1:
        title = say("Paired differences (Holm-adjusted verdicts)")
    names: list[str] = [joined([pair.first, pair.second], " − ") for pair in pairs]
    if len(pairs) > 3 and len({pair.first for pair in pairs}) == 1:
        title = say("{model} minus each other model", model=pairs[0].first)
        title, names = _first_of(title, len(pairs), len(result.pairs)), [p.second for p in pairs]
    return _intervals_chart(title, axis, names, series, 1.4 * len(pairs))


def slices_chart(result: SliceEstimates) -> Chart:
    models, first = len(result.estimates), next(iter(result.estimates.values()))
    names = [say("{slice} (n = {rows:,})", slice=e.slice or say("all"), rows=e.n) for e in first]
    shown, title, marks = len(names) - 1, say("By slice"), []
    series = [Series("rule", [], np.arange(shown) + 0.5 if models > 1 else [])]
    for index, (model, estimates) in enumerate(result.estimates.items()):
        rows = np.arange(len(names)) + 0.66 * ((index + 0.5) / models - 0.5)
        limits = [(e.value, e.lower, e.upper) for e in estimates]
        series += _whiskers(limits, rows, index, model if models > 1 else "")
        places = zip(estimates, rows, strict=True)
        marks += [(e.value, row) for e, row in places if (model, e.slice) in result.weak]
    if marks:
        x, y = np.transpose(marks)
        series.append(Series("ring", x, y, label=say("Worse than the others")))
    if shown < result.slices:
        counts = {"shown": shown, "slices": result.slices}
        if result.metric.direction:
            title = say("The {shown:,} weakest of {slices:,} slices", **counts)
        else:
            title = say("The {shown:,} most unusual of {slices:,} slices", **counts)
    axis = say(
        "{metric}, with its {level} interval",
        metric=label(result.metric),
        level=numbers.percent(result.level),
    )
    return _intervals_chart(title, axis, names, series, len(names) * (0.6 + 0.4 * models))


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
    beyond = beyond[np.isfinite(beyond)]
    if len(beyond) > _MOST_OUTLIERS:  # thinned by place, so that no lone outlier is lost
        places = beyond.searchsorted(np.linspace(beyond[0], beyond[-1], _MOST_OUTLIERS))
        beyond = beyond[np.unique(places)]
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
    rows_label: str = "",
) -> Chart:
    """Unless `fences`, the axis does not stretch to reach them."""
    title, boxes = _first_of(title, _MOST_ROWS, len(boxes)), boxes[:_MOST_ROWS]
    series = [
        drawn
        for row, (_, color, stats) in enumerate(boxes)
        for drawn in _box(stats, row, color, outliers)
    ]
    x_axis = spanning(axis, *(drawn.x for drawn in series if fences or drawn.shape != "guide"))
    names = rows_named([name for name, _, _ in boxes], rows_label)
    return Chart(title, x_axis, names, series, "outside", aspect=_height(1.6 * len(boxes)))


def model_boxes_chart(result: ModelBoxes) -> Chart:
    boxes = [(model, i, stats) for i, (model, stats) in enumerate(result.boxes.items())]
    title: str = say("Residuals") if result.residuals else say("Scores by model")
    axis = say("Truth − prediction") if result.residuals else say("Score")
    boxes = boxes[:_MOST_ROWS]
    if len(boxes) < result.models:
        title = titled(title, say("best {shown} of {all:,}", shown=len(boxes), all=result.models))
    return _boxes_chart(title, axis, boxes, result.outliers, fences=result.residuals)


def score_boxes_chart(result: ScoreBoxes) -> Chart:
    several = len(result.boxes) > 1
    boxes = [
        (titled(result.names[code], model if several else None), index, by_class[code])
        for code in next(iter(result.boxes.values()))
        for index, (model, by_class) in enumerate(result.boxes.items())
    ]
    title = _first_of(say("Scores by class"), len(result.names), result.classes)
    chart = _boxes_chart(
        titled(title, result.model),
        say("Score"),
        boxes,
        True,
        fences=False,
        rows_label=say("Truth"),
    )
    return chart._replace(x=with_categories(chart.x, result.marker.categories))


def _short(value: float) -> str:
    return (f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}").replace("-", "−")


def plain_box_chart(stats: BoxStats, values: Floats, name: str) -> Chart:
    """One box with its construction written out, over the values themselves if they are few."""
    values = np.sort(values)
    chart = _boxes_chart(say("Box plot"), name, [("", 0, stats)], outliers=True)
    series = list(chart.series)
    if len(values) <= _MOST_OUTLIERS:
        repeats = (np.arange(len(values)) - values.searchsorted(values)).clip(max=3)
        series.append(Series("dots", values, 0.46 + 0.05 * repeats, None, say("Values")))
    if stats.outliers:
        series.append(Series("dots", [], [], 0, say("Outliers")))
    notes = [
        Note(stats.q1, -0.24, ["Q1", _short(stats.q1)]),
        Note(stats.median, 0.27, [say("Median {value}", value=_short(stats.median))], above=False),
        Note(stats.q3, -0.24, ["Q3", _short(stats.q3)]),
        *(Note(fence, -0.36, [_short(fence)]) for fence in (stats.lower_fence, stats.upper_fence)),
    ]
    sides = (
        [value for value in stats.outliers if (value > stats.median) == high]
        for high in (False, True)
    )
    notes += [
        Note(float(np.mean(side)), 0.06, [_short(value) for value in side], above=False)
        for side in sides
        if 0 < len(side) <= 3
    ]
    y_axis = chart.y._replace(low=0.65, high=-0.6, ticks=[])
    return chart._replace(series=series, notes=notes, y=y_axis, aspect=0.42)


def _cloud_series(cloud: Cloud, color: int, name: str) -> Series:
    if cloud.density is None:
        return Series("dots", cloud.x, cloud.y, color, name)
    shade = np.log1p(cloud.density / cloud.density[cloud.density > 0].min())
    return Series("cells", cloud.x, cloud.y, color, name, shade=shade / shade.max())


def scatter_chart(result: Scatter) -> Chart:
    overlaid = result.only is None and len(result.clouds) > 1
    series = [
        _cloud_series(cloud, index, model if overlaid else "")
        for index, (model, cloud) in enumerate(result.clouds.items())
        if result.only in (None, model)
    ]
    xs, ys = zip(*((cloud.x, cloud.y) for cloud in result.clouds.values()), strict=True)
    if result.residuals:
        x, y = spanning(say("Predicted"), *xs), spanning(say("Truth − prediction"), [0], *ys)
        series.append(Series("guide", [x.low, x.high], [0, 0]))
        return Chart(titled(say("Residuals"), result.model), x, y, series)
    x = spanning(say("Truth"), *xs, *ys)
    series.append(
        Series("guide", [x.low, x.high], [x.low, x.high], label=say("Perfect prediction"))
    )
    title = titled(say("Predicted against actual"), result.model)
    return Chart(title, x, x._replace(label=say("Predicted")), series, "upper left", aspect=1)
