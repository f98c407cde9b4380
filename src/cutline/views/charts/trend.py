"""A metric over ordered slices: its band, the rows in each slice, and the slices that differ."""

import math
from functools import partial

import numpy as np

from cutline.arrays import Array, Floats, Integers
from cutline.results.charts import Trend, TrendLine
from cutline.text import say
from cutline.views.charts.chart import (
    Axis,
    Chart,
    Note,
    Series,
    Ticks,
    letters_wide,
    nth_line,
    round_ticks,
    spanning,
    titled,
)
from cutline.views.content import numbers
from cutline.views.content.names import abbreviated
from cutline.views.content.tables import label
from cutline.views.content.units import text_in

_MOST_COLUMNS, _MOST_DOTTED, _MOST_BANDS, _MOST_NAMED, _LONGEST_TICK = 400, 60, 2, 40, 28
_MOST_MARKS = 80  # of one kind on one line; more would overlap
_BARS = 0.22  # the room for the rows, as a share of the metric's
_EPOCH, _DAY = np.datetime64(0, "D"), np.timedelta64(1, "D")  # as matplotlib counts dates
_CALENDAR = {
    "s": (1, 5, 15, 30),
    "m": (1, 5, 15, 30),
    "h": (1, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 1000),
}


def _calendar_ticks(first: np.datetime64, last: np.datetime64, letters: int) -> Ticks:
    """As many round times as fit side by side in this many letters."""
    for unit, steps in _CALENDAR.items():
        dtype = np.dtype(f"datetime64[{unit}]")
        low, high = np.array([first, last]).astype(dtype).astype(np.int64).tolist()
        for step in steps:
            monday = 4 if unit == "D" else 0  # of the days counted from 1970
            counts = range(low + (monday - low) % step, high + 1, step)
            if len(counts) > letters:
                continue
            times = np.array(counts, np.int64).astype(dtype)
            times = times[times >= first]
            written = np.datetime_as_string(times, "m" if unit == "h" else None).tolist()
            names = [name.replace("T", " ") for name in written]
            if sum(len(name) + 3 for name in names) <= letters:
                return list(
                    zip((times.astype("datetime64[s]") - _EPOCH) / _DAY, names, strict=True)
                )
    return []


def _in_two_lines(name: str) -> str:
    """Broken at the space nearest to its middle, if it has one."""
    spaces = (at for at, letter in enumerate(name) if letter == " ")
    cut = min(spaces, key=lambda at: abs(at - len(name) / 2), default=None)
    return name if cut is None else f"{name[:cut]}\n{name[cut + 1 :]}"


def _ticks(trend: Trend, x: Floats, axis: Axis, letters: int) -> Ticks:
    """The slices' own names where they fit. Otherwise round numbers or times, or every few names."""
    codes = range(0, len(x), math.ceil(len(x) / _MOST_NAMED))
    names = abbreviated((trend.names[code] for code in codes), _LONGEST_TICK)
    gap = np.diff(x[codes], append=math.inf).min() / (axis.high - axis.low) * letters
    widest = max(map(letters_wide, names))
    if trend.kind == "rank" and widest + 2 > gap:
        names = [_in_two_lines(name) for name in names]
        widest = max(letters_wide(line) for name in names for line in name.split("\n"))
    every = max(math.ceil((widest + 2) / gap), 1)
    if trend.kind == "rank" or (every == 1 and len(codes) == len(x)):
        return list(zip(x[codes], names, strict=True))[::every]
    if trend.kind == "number":
        return round_ticks(axis, letters)
    return _calendar_ticks(trend.positions[0], trend.positions[-1], letters)


def _blocks(
    left: Floats, right: Floats, low: Floats | float, high: Floats
) -> tuple[Floats, Floats]:
    """The outlines of separate rectangles."""
    corners = np.broadcast_arrays(left, left, right, right, np.nan, low, high, high, low, np.nan)
    x, y = np.split(np.column_stack(corners)[~np.isnan(low + high)], 2, axis=1)
    return x.ravel(), y.ravel()


def _line(
    index: int, count: int, name: str, x: Floats, values: Floats, starts: Integers, breaks: Integers
) -> list[Series]:
    """Where a column holds several slices, the line runs through the mean of their values.

    It is broken before the columns in `breaks`.
    """
    defined = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        values = np.add.reduceat(np.nan_to_num(values), starts) / np.add.reduceat(defined, starts)
    x = np.add.reduceat(x, starts) / np.diff(starts, append=len(x))
    x, values = np.insert(x, breaks, x[breaks]), np.insert(values, breaks, np.nan)
    drawn = np.pad(np.isfinite(values), 1)
    dotted = ~(drawn[:-2] | drawn[2:]) | (len(x) <= _MOST_DOTTED)
    dots = Series("dots", x[dotted], values[dotted], index)
    line = nth_line(index, count, x, values, name)
    return [line._replace(symbols=False) if dotted.all() else line, dots]


def _marked(line: TrendLine, verdict: str, columns: Array) -> Integers:
    """The slices with this verdict; or, of very many, the most extreme in each stretch."""
    codes = np.flatnonzero(line.verdicts == verdict)
    if len(codes) <= _MOST_MARKS:
        return codes
    middle = np.median(line.values[~np.isnan(line.values)])
    codes = codes[np.argsort(-abs(line.values[codes] - middle), kind="stable")]
    stretches = columns[codes] * _MOST_MARKS // (columns[-1] + 1)
    return codes[np.unique(stretches, return_index=True)[1]]


def _marks(
    trend: Trend, x: Floats, columns: Array, y_axis: Axis
) -> tuple[list[Series], list[Note]]:
    """A mark on each slice that differs from the others, and the name of the one that stands out."""
    keys = {
        "worse": say("Worse than the others"),
        "better": say("Better than the others"),
        "higher": say("Higher than the others"),
        "lower": say("Lower than the others"),
    }
    series, notes = [], []
    for verdict, key in keys.items():
        codes = [(line, _marked(line, verdict, columns)) for line in trend.lines.values()]
        slices = np.concatenate([marked for _, marked in codes])
        values = np.concatenate([line.values[marked] for line, marked in codes])
        if not len(slices):
            continue
        values = values.clip(y_axis.low, y_axis.high)
        series.append(
            Series(
                "square" if verdict in ("better", "lower") else "ring", x[slices], values, None, key
            )
        )
        if verdict == "worse":
            higher_is_worse = trend.metric.direction == "lower"
            worst = values.argmax() if higher_is_worse else values.argmin()
            away = 0.04 * (y_axis.high - y_axis.low) * (1 if higher_is_worse else -1)
            name = abbreviated([trend.names[slices[worst]]], _LONGEST_TICK)
            notes.append(Note(x[slices[worst]], values[worst] + away, name, higher_is_worse))
    return series, notes


def _metric_axis(trend: Trend) -> Axis:
    """It holds every value, and the bands but for the few widest, which would flatten the rest."""
    reach = []
    for line in trend.lines.values():
        limits = np.concatenate([line.lower, line.upper])
        limits = np.sort(limits[np.isfinite(limits)])
        reach += [line.values, limits[len(limits) // 50 : len(limits) - len(limits) // 50]]
    return spanning(label(trend.metric), *reach, margin=0.12)


def trend_chart(trend: Trend) -> Chart:
    x = (trend.positions - _EPOCH) / _DAY if trend.kind == "time" else trend.positions.astype(float)
    step = np.diff(x).min() if len(x) > 1 else 1.0
    width = max(step, (x[-1] - x[0] + step) / _MOST_COLUMNS)
    # Slices too close to draw apart share a column, whose band spans theirs.
    columns = np.floor((x - x[0]) / width + 1e-6)
    starts = np.flatnonzero(np.diff(columns, prepend=-1))
    left = x[starts] - step / 2 if width == step else x[0] + width * columns[starts]
    if width == step and trend.kind != "number":  # months and years are not all equally long
        width = np.minimum(np.diff(left, append=left[-1] + width), 1.15 * width)
    right = left + width
    after_empty_period = (left[1:] - right[:-1] > (right - left)[1:] / 2) & (trend.kind == "time")
    breaks = np.flatnonzero(after_empty_period) + 1
    x_axis, y_axis = spanning("", left, right, margin=0.01), _metric_axis(trend)

    rows = np.add.reduceat(trend.sizes, starts) / np.diff(starts, append=len(x))
    room = _BARS * (y_axis.high - y_axis.low)
    floor, inset = y_axis.low - room, 0.1 * (right - left) * (len(x) <= _MOST_DOTTED)
    bars = _blocks(left + inset, right - inset, floor, floor + 0.85 * room * rows / rows.max())
    series, several = [], len(trend.lines) > 1 or trend.groups > 0
    by_default = list(trend.lines) if len(trend.lines) <= _MOST_BANDS else [trend.leader]
    banded = {None: by_default, True: list(trend.lines), False: []}[trend.band]
    for index, (model, line) in enumerate(trend.lines.items()):
        if model in banded:
            low, high = np.fmin.reduceat(line.lower, starts), np.fmax.reduceat(line.upper, starts)
            band = _blocks(left, right, *np.clip([low, high], y_axis.low, y_axis.high))
            series.append(Series("area", *band, index))
        values = line.values.clip(y_axis.low, y_axis.high)
        series += _line(
            index, len(trend.lines), model if several else "", x, values, starts, breaks
        )
    marks, notes = _marks(trend, x, columns, y_axis)
    band_key: str = say("{level} band", level=numbers.percent(trend.level))
    if len(banded) < len(trend.lines):
        band_key = titled(band_key, trend.leader)
    bars_key = text_in(trend.unit, say("Rows (tallest bar: {rows:,})", rows=round(rows.max())))
    series += marks
    if banded:
        series.append(Series("area", [], [], list(trend.lines).index(trend.leader), band_key))
    series.append(Series("bars", *bars, None, bars_key))
    title: str = say("{metric} over {slices:,} slices", metric=label(trend.metric), slices=len(x))
    if trend.kind == "time":
        title = say("{metric} over {slices:,} periods", metric=label(trend.metric), slices=len(x))
    title = titled(title, trend.model)
    if trend.groups > len(trend.lines):
        shown = say("{shown:,} of {groups:,} groups", shown=len(trend.lines), groups=trend.groups)
        title = titled(title, shown)
    if trend.unplaced:
        unplaced = say("without {rows:,} rows of (missing)", rows=trend.unplaced)
        title = titled(title, text_in(trend.unit, unplaced))
    least, most = trend.metric.range
    y_ticks = [tick for tick in round_ticks(y_axis, 100) if least <= tick[0] <= most]
    return Chart(
        title,
        x_axis._replace(fitting_ticks=partial(_ticks, trend, x, x_axis)),
        y_axis._replace(low=floor, ticks=y_ticks),
        series,
        "outside",
        notes,
        aspect=0.5,
        wide=True,
    )
