"""Charts of what happens along the thresholds."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

import numpy as np

from cutline.arrays import Floats
from cutline.formulas import lookup
from cutline.marker import PLAIN
from cutline.results.charts import (
    Curve,
    Curves,
    Histograms,
    NetBenefit,
    ThresholdTables,
)
from cutline.text import say
from cutline.views.charts.chart import (
    Axis,
    Chart,
    Series,
    nth_line,
    segments,
    spanning,
    titled,
    unit,
    with_categories,
)
from cutline.views.content import numbers
from cutline.views.content.tables import label

_MOST_MARKED = 20
_TITLES = {
    "roc": say("ROC curve"),
    "pr": say("Precision-recall curve"),
    "det": say("Detection error trade-off"),
    "gain": say("Cumulative gain"),
    "lift": say("Lift curve"),
}
_AREAS = {"roc": "AUC", "pr": "AP"}
_CORNERS = {"roc": "lower right", "gain": "lower right", "det": "lower left"}
_ROC_AXES = say("Fall-out (false positive rate)"), say("Recall (true positive rate)")
_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95)


def _probit(shares: Iterable[float]) -> Floats:
    """0 and 1 land far beyond the axes, so that a curve runs off the edge toward them."""
    return np.array([NormalDist().inv_cdf(p) if 0 < p < 1 else 1e3 * (p - 0.5) for p in shares])


def _curve_key(result: Curves, curve: Curve) -> str:
    """The curve's name, with any area under it and that area's interval."""
    if (area := curve.area) is None:
        return curve.name
    summary = f"{_AREAS[result.kind]} {numbers.number(area.value, 3)}"
    if area.lower is not None and area.upper is not None and not math.isnan(area.lower):
        low, high = numbers.number(area.lower, 3), numbers.number(area.upper, 3)
        summary += f", {numbers.percent(result.level)} CI {low}–{high}"
    # As a template of its own, the summary is not taken for a long name and cut.
    return say(f"{{name}} ({summary})", name=curve.name)


def _curve_series(result: Curves, curve: Curve, index: int) -> list[Series]:
    """Any band, the curve, and any point at the threshold."""
    table, (x_name, y_name), series = curve.table, result.axes, []
    place = _probit if result.kind == "det" else np.asarray
    if f"{x_name}_lower" in table.columns:
        # Along the upper limits, then back along the lower ones, by way of both corners.
        x, y = (
            np.concatenate([[0], table[f"{name}_{out}"], [1], table[f"{name}_{back}"][::-1]])
            for name, out, back in ((x_name, "lower", "upper"), (y_name, "upper", "lower"))
        )
        series.append(Series("area", x, y, index))
    x, y = place(table[x_name]), place(table[y_name])
    if result.kind == "pr":
        # Each precision holds over the recall that it gained, as in average precision.
        x, y = np.append(0, np.repeat(x, 2)[:-1]), np.repeat(y, 2)
    series.append(nth_line(index, len(result.curves), x, y, _curve_key(result, curve)))
    if (point := curve.at_threshold) is not None:
        x, y = place(point[x_name]), place(point[y_name])
        series.append(Series("marker", x, y, index))
    return series


def curve_chart(result: Curves) -> Chart:
    kind, shown = result.kind, len(result.curves)
    series = [s for at, curve in enumerate(result.curves) for s in _curve_series(result, curve, at)]
    x_axis, y_axis = (unit(label(lookup(name))) for name in result.axes)
    chance = Series("guide", [0, 1], [0, 1], label=say("Chance"))
    if kind == "roc":
        x_axis, y_axis = map(unit, _ROC_AXES)
    elif kind == "pr":
        share = math.nan if result.prevalence is None else result.prevalence
        name = "" if math.isnan(share) else say("Prevalence {share}", share=numbers.percent(share))
        chance = chance._replace(y=[share, share], label=name)
    elif kind == "lift":
        chance = chance._replace(y=[1, 1])
        y_axis = spanning(y_axis.label, [0], *(line.y for line in series))._replace(low=0)
    elif kind == "det":
        ticks = list(zip(_probit(_DET_TICKS), map(numbers.percent, _DET_TICKS), strict=True))
        x_axis, y_axis = (Axis(axis.label, -3.3, 2.0, ticks) for axis in (x_axis, y_axis))
        chance = chance._replace(x=[-4, 4], y=[4, -4])
    shapes, key_color = {drawn.shape for drawn in series}, 0 if shown == 1 else None
    series.append(chance)
    if "marker" in shapes:
        series.append(Series("marker", [], [], key_color, say("At the threshold")))
    if "area" in shapes:
        band = say("{level} band", level=numbers.percent(result.level))
        series.append(Series("area", [], [], key_color, band))
    title = titled(_TITLES[kind], result.model)
    if shown < result.classes:
        title = titled(title, say("largest {shown} of {all:,}", shown=shown, all=result.classes))
    legend = _CORNERS.get(kind, "best")
    return Chart(title, x_axis, y_axis, series, legend, aspect=0.72 if kind == "lift" else 1)


def _threshold_guides(at: Sequence[float], low: float, high: float) -> list[Series]:
    x, y = segments(at, at), segments([low] * len(at), high)
    return [Series("guide", x, y, label=say("Threshold"))] if at else []


def _score_axis(name: str, result: ThresholdTables | Histograms, series: Sequence[Series]) -> Axis:
    """Where a bare number would not say which scores are flagged, the label does."""
    marker = result.marker
    if marker != PLAIN and len(result.thresholds) == 1:
        rule = numbers.cut_off(result.thresholds[0], marker)
        name = say("{name} (positive if {rule})", name=name, rule=rule)
    elif marker.is_lower:
        name = say("{name} (lower is positive)", name=name)
    axis = spanning(name, *(line.x for line in series), margin=0.02)
    return with_categories(axis, marker.categories)


def _model_keys(models: Iterable[str]) -> list[Series]:
    return [Series("line", [], [], at, model, symbols=True) for at, model in enumerate(models)]


def thresholds_chart(result: ThresholdTables) -> Chart:
    """Dashes tell the metrics apart. So do colours, unless they must tell models apart."""
    names = [label(lookup(name)) for name in result.metrics]
    series, several = [], len(result.tables) > 1
    for index, table in enumerate(result.tables.values()):
        # A value holds from the score before to its own, which is the last that still flags it.
        x = np.repeat(table["threshold"].to_numpy(), 2)[:-1]
        for code, name in enumerate(result.metrics):
            y = np.repeat(table[name].to_numpy(), 2)[1:]
            color, key = (index, "") if several else (code, names[code])
            series.append(Series("line", x, y, color, key, code, symbols=several))
            if len(table) <= _MOST_MARKED and not several:
                series.append(Series("dots", x[::2], y[::2], color))
    if several:
        series += _model_keys(result.tables)
        series += [Series("line", [], [], None, name, code) for code, name in enumerate(names)]
    x_axis = _score_axis(say("Threshold"), result, series)
    series += _threshold_guides(result.thresholds, -1, 2)
    title = titled(say("Metrics by threshold"), result.model)
    return Chart(title, x_axis, unit(""), series, "outside")


def scores_chart(result: Histograms) -> Chart:
    """Negatives are dashed. Colours tell the classes apart too, unless they must tell models apart."""
    names = [say("True class {name}", name=name) for name in result.classes]
    series, several = [], len(result.bins) > 1
    for index, (edges, shares) in enumerate(result.bins.values()):
        for code, heights in enumerate(shares):
            x, y = np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])
            color, key = (index, "") if several else (code, names[code])
            if not several:
                series.append(Series("area", x, y, color))
            series.append(Series("line", x, y, color, key, 1 - code, symbols=several))
    if several:
        series += _model_keys(result.bins)
        series += [Series("line", [], [], None, name, 1 - code) for code, name in enumerate(names)]
    x_axis = _score_axis(say("Score"), result, series)
    y_axis = spanning(say("Share of the class"), [0, result.tallest], margin=0.12)
    # The category at a threshold is flagged whole, so the guide runs along its bar's edge.
    shift = result.marker.outward(0.5) if result.marker.categories else 0
    series += _threshold_guides([at - shift for at in result.thresholds], 0, y_axis.high)
    title = titled(say("Scores by class"), result.model)
    return Chart(title, x_axis, y_axis._replace(low=0), series)


def decision_chart(result: NetBenefit) -> Chart:
    risks, treat_all = next(iter(result.tables.values())).select("risk", "treat_all").to_numpy().T
    series = [
        nth_line(index, len(result.tables), risks, table["net_benefit"].to_numpy(), model)
        for index, (model, table) in enumerate(result.tables.items())
    ]
    best = max(float(np.max(line.y)) for line in series)
    top = best if best > 0 else 0.05
    series += [
        Series("line", risks, treat_all, None, say("Treat all")),
        Series("guide", [0, 1], [0, 0], label=say("Treat none")),
    ]
    y_axis = Axis(say("Net benefit"), -0.15 * top, 1.08 * top)
    return Chart(
        say("Decision curve"), unit(say("Risk at which to act")), y_axis, series, "upper right"
    )
