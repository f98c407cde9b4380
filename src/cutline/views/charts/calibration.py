"""The calibration plot: a smooth curve with its band, bins as dots, and a histogram beneath."""

import math
from collections.abc import Callable

import numpy as np

from cutline.arrays import Floats
from cutline.results.charts import Calibration, Reliability
from cutline.rounding import round_steps
from cutline.text import joined, say
from cutline.views.charts.chart import Axis, Chart, Series, nth_line, segments
from cutline.views.content import numbers

_RARE, _NARROW = 0.05, 0.5  # a mean probability that needs log axes; a range that needs a zoom
_BARS, _HISTOGRAM = 50, 0.12  # the last is a share of the plot's height
_UNSEEN = 0.005  # the share of rows that may lie to the left of log axes
_TITLES = {"uniform": say("Bins of equal width"), "quantile": say("Bins of equal share")}


def _linear_range(models: list[Calibration]) -> tuple[float, float]:
    drawn = np.concatenate(
        [
            table[name].to_numpy()
            for model in models
            for table in (model.curve, model.bins)
            for name in ("predicted", "observed")
        ]
    )
    low, high = float(drawn.min()), float(drawn.max())
    if not 0 < high - low < _NARROW:
        return 0.0, 1.0
    return max(low - (high - low) / 5, 0), min(high + (high - low) / 5, 1)


def _log_range(models: list[Calibration]) -> tuple[float, float]:
    """In powers of ten."""
    low = min(model.forecasts[model.shares.cumsum().searchsorted(_UNSEEN)] for model in models)
    high = max(model.curve.select("predicted", "observed").to_numpy().max() for model in models)
    high = min(math.log10(high) + 0.2, 0)
    return min(math.log10(low) - 0.2, high - 1), high


def _log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    steps = (1, 3) if high - low < 2.5 else (1,)
    ticks = [step * 10.0**power for power in range(math.floor(low), 1) for step in steps]
    return [
        (math.log10(at), np.format_float_positional(at, 8, trim="-"))
        for at in ticks
        if low <= math.log10(at) <= high
    ]


def _series(
    index: int,
    count: int,
    name: str,
    model: Calibration,
    place: Callable[[Floats], Floats],
    band: bool,
) -> list[Series]:
    names, color, series = ("predicted", "observed", "lower", "upper"), index, []
    x, y, lower, upper = place(model.curve.select(names).to_numpy().T)
    if band:
        series.append(Series("area", np.append(x, x[::-1]), np.append(upper, lower[::-1]), color))
    key = joined([name, f"(ECE {numbers.number(model.ece, 3)})"], " ")
    series.append(nth_line(index, count, x, y, key))
    x, y, lower, upper = place(model.bins.select(names).to_numpy().T)
    if band:
        series.append(Series("guide", segments(x, x), segments(lower, upper), color))
    return [*series, Series("dots", x, y, color)]


def calibration_chart(result: Reliability) -> Chart:
    models = list(result.models.values())
    rare = all(model.forecasts @ model.shares < _RARE for model in models)
    low, high = _log_range(models) if rare else _linear_range(models)

    def place(probabilities: Floats) -> Floats:
        """On log axes, a rate of 0 is drawn at the lower edge."""
        return np.log10(np.maximum(probabilities, 10.0**low)) if rare else probabilities

    series: list[Series] = []
    edges, gap = np.linspace(low, high, _BARS + 1), 0.015 * (high - low)
    floor = low - _HISTOGRAM * (high - low) - 2 * gap
    bars = [
        np.histogram(place(model.forecasts).clip(low, high), edges, weights=model.shares)[0]
        for model in models
    ]
    for index, (name, model) in enumerate(result.models.items()):
        heights = np.repeat(bars[index], 2) / np.max(bars) * _HISTOGRAM * (high - low)
        outline = np.repeat(edges, 2), floor + np.concatenate([[0], heights, [0]])
        series += [Series(shape, *outline, index, dash=index) for shape in ("area", "guide")]
        series += _series(index, len(models), name, model, place, result.bands)
    key_color = 0 if len(models) == 1 else None
    series.append(Series("dots", [], [], key_color, _TITLES[result.strategy]))
    if result.bands:
        band = say("{level} band", level=numbers.percent(result.level))
        series.append(Series("area", [], [], key_color, band))
    series.append(Series("guide", [low, high], [low, high], label=say("Perfect calibration")))

    ticks = _log_ticks(low, high) if rare else [(at, f"{at:g}") for at in round_steps(low, high, 6)]
    x_label = say("Top class's probability") if result.top_class else say("Predicted probability")
    x_axis = Axis(x_label, low - gap, high + gap, ticks)
    y_axis = Axis(say("Observed rate"), floor, high + gap, ticks)
    return Chart(say("Calibration"), x_axis, y_axis, series, "upper left", aspect=1)
