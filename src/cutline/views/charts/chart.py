"""What a chart holds, apart from how it is drawn: matplotlib and the report both render these."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Array, Floats
from cutline.rounding import round_steps
from cutline.text import joined
from cutline.views.content.names import abbreviated

Points: TypeAlias = Array | Sequence[float]
Ticks: TypeAlias = Sequence[tuple[float, str]]

# Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow that fades on white.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
DASHES = ((), (4, 1.6), (1, 1.3), (5, 1.4, 1, 1.4), (9, 2))
_LONGEST_CATEGORY = 24
_WORDS = re.compile(r"\(n = [\d,]+\)|[^ _/…]{1,12}[a-z]{0,4}[ _/…]?|.", re.DOTALL)


class Series(NamedTuple):
    """Points in data coordinates. A NaN lifts the pen. A rule runs across the chart at each y.

    Each colour has its own symbol, which dots and markers take, so that they differ in gray too.
    """

    shape: Literal[
        "line", "guide", "area", "bars", "dots", "marker", "ring", "square", "cells", "rule"
    ]
    x: Points
    y: Points
    color: int | None = None  # None is grey. Renderers start again where their colours run out.
    label: str = ""
    dash: int = 0
    shade: Floats | None = None  # for cells, whose x and y are edges: a matrix from 0 to 1
    symbols: bool = False  # whether a line carries its colour's symbol at intervals


class Note(NamedTuple):
    x: float
    y: float
    lines: Sequence[str]
    above: bool = True


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    ticks: Ticks | None = None  # None lets the renderer choose
    named: bool = False  # whether the ticks are names of rows
    fitting_ticks: Callable[[int], Ticks] | None = None  # or ticks that fit in so many letters


class Chart(NamedTuple):
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    legend: str = "best"
    notes: Sequence[Note] = ()
    aspect: float = 0.72  # height over width
    wide: bool = False  # whether it takes a page's width, as one with named rows always does


def with_short_names(chart: Chart, most: int) -> Chart:
    """Long names in the ticks and the legend are cut together, so that all of them still differ."""
    ticks = [name for axis in (chart.x, chart.y) for _, name in axis.ticks or ()]
    texts = [chart.title, *ticks, *(series.label for series in chart.series)]
    short = dict(zip(texts, abbreviated(texts, most), strict=True))
    x, y = (
        axis._replace(ticks=axis.ticks and [(at, short[name]) for at, name in axis.ticks])
        for axis in (chart.x, chart.y)
    )
    series = [series._replace(label=short[series.label]) for series in chart.series]
    return chart._replace(x=x, y=y, series=series)


def nth_line(index: int, count: int, x: Points, y: Points, label: str) -> Series:
    """One of `count` lines. Each has its own dashes and, if those are too few, its own symbol."""
    return Series("line", x, y, index, label, index, symbols=count > len(DASHES))


def titled(title: str, detail: str | None) -> str:
    return title if detail is None else joined([title, detail], " · ")


def round_ticks(axis: Axis, letters: int) -> list[tuple[float, str]]:
    """As many round numbers as fit side by side in this many letters."""
    for about in (6, 4, 3):
        steps = round_steps(axis.low, axis.high, about).tolist()
        ticks = [(at, f"{at:,.10g}".replace("-", "−")) for at in steps]
        if sum(len(name) + 2 for _, name in ticks) <= letters:
            break
    return ticks


def letters_wide(text: str) -> float:
    """Hangul and other East Asian letters take nearly two places."""
    return sum(1.8 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in text)


def wrapped(text: str, letters: float) -> list[str]:
    """The text in lines of about so many letters, broken between words."""
    lines = [""]
    for word in _WORDS.findall(text):
        if lines[-1] and letters_wide(lines[-1] + word.rstrip()) > letters:
            lines.append("")
        lines[-1] += word
    return lines


def spanning(label: str, *values: Points, margin: float = 0.05) -> Axis:
    """An axis that holds all the finite values."""
    together = np.concatenate([np.ravel(points) for points in values]).astype(np.float64)
    finite = together[np.isfinite(together)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    room = (high * margin - low * margin) if high > low else (abs(low) * 0.05 or 0.5)
    return Axis(label, low - room, high + room)


def with_categories(axis: Axis, categories: Sequence[str]) -> Axis:
    """An axis of scores. If those are ordered categories, which count from 1, it names them."""
    if not categories:
        return axis
    names = abbreviated(categories, _LONGEST_CATEGORY)

    def ticks(letters: int) -> Ticks:
        each = letters / len(names)
        lines = [[line.rstrip() for line in wrapped(name, each - 1)] for name in names]
        widest = max(letters_wide(line) for name in lines for line in name)
        return list(enumerate(map("\n".join, lines), 1))[:: max(math.ceil(widest / each), 1)]

    return Axis(axis.label, 0.4, len(names) + 0.6, fitting_ticks=ticks)


def unit(label: str) -> Axis:
    return Axis(label, -0.015, 1.015)


def rows_named(names: Sequence[str], label: str = "") -> Axis:
    """A vertical axis with the first name at the top."""
    return Axis(label, len(names) - 0.5, -0.5, list(enumerate(names)), named=True)


def segments(start: Points, stop: Points | float) -> Floats:
    """One coordinate of separate strokes."""
    return np.column_stack(np.broadcast_arrays(start, stop, np.nan)).ravel()
