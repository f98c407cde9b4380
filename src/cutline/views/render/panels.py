"""One panel of a plot, with its text fitted to the room that it has."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Side
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from cutline.results.charts import ConfusionMatrix
from cutline.views.charts.chart import (
    Axis,
    Chart,
    Ticks,
    letters_wide,
    round_ticks,
    with_short_names,
)
from cutline.views.content.names import abbreviated
from cutline.views.render import fonts, legends
from cutline.views.render.confusion import MOST_SHARES, draw_matrix
from cutline.views.render.pen import (
    Pen,
    draw_series,
    keep_plain,
    letter_inches,
    points,
    scale,
    small,
    widest_line,
)

_SHORTEST_NAME, LONGEST_NAME = 12, 36  # letters
PAD, _BAR = 0.1, 0.65  # inches: around a panel, and for a colour bar
_TINY = 5  # points
_NAMES = 0.36  # the share of a panel's width that the names of rows may take
_COLORS_TAKEN: WeakKeyDictionary[Axes, int] = WeakKeyDictionary()


class Panel(NamedTuple):
    ax: Axes
    chart: Chart
    keys: list[Artist]  # what its legend lists
    inches: float  # the width of the plot itself, without the text around it


class _Thousands(ScalarFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return re.sub(r"(?<![.\d])\d{4,}", lambda n: f"{int(n[0]):,}", super().__call__(x, pos))


class _Uncrowded(MaxNLocator):
    """Round numbers at least so many inches apart, at whatever size the Axes end up."""

    def __init__(self, ax: Axes, inches: float) -> None:
        super().__init__()
        self._ax, self._inches = ax, inches

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        bins = min(max(int(self._ax.bbox.width / self._ax.figure.dpi / self._inches), 2), 7)
        self.set_params(nbins=bins, steps=[1, 2, 2.5 if bins > 3 else 4, 5, 10])
        return super().tick_values(vmin, vmax)


def _spaced(ticks: Ticks, least_gap: float) -> Ticks:
    """Without the ticks that would run into the one before."""
    kept = list(ticks[:1])
    for tick in ticks[1:]:
        if abs(tick[0] - kept[-1][0]) >= least_gap:
            kept.append(tick)
    return kept


def _set_ticks(side: Side, axis: Axis, ticks: Ticks | None) -> None:
    side.set_tick_params(labelfontfamily=fonts.families())
    if ticks is not None:
        side.set_ticks([at for at, _ in ticks], [name for _, name in ticks])
        side.set_ticks([], minor=True)
        for text in side.get_ticklabels():
            keep_plain(text)
    elif max(-axis.low, axis.high) >= 1_000:
        side.set_major_formatter(_Thousands(useMathText=False))
    if axis.named:
        side.set_tick_params(length=0)
        side.grid(False)


def label_x(ax: Axes, axis: Axis, pen: Pen, inches: float) -> None:
    size = ax.xaxis.get_tick_params().get("labelsize", rcParams["xtick.labelsize"])
    letters = inches / letter_inches(size)
    ticks = axis.fitting_ticks(round(letters)) if axis.fitting_ticks else axis.ticks
    if ticks is None:
        widest = max(widest_line(name for _, name in round_ticks(axis, 100)), 4)
        ax.xaxis.set_major_locator(_Uncrowded(ax, (widest + 1) * letter_inches(size)))
    elif axis.fitting_ticks:
        ticks = [(at, "\n".join(map(pen, name.split("\n")))) for at, name in ticks]
    elif axis.named:
        each = letters / len(ticks)
        if widest_line(pen(name, each - 1) for _, name in ticks) <= each - 0.5 and len(ticks) < 5:
            ticks = [(at, pen(name, each - 1)) for at, name in ticks]
        else:
            ticks = [(at, pen(name, 0.4 * letters * (1 if each > 5 else 9))) for at, name in ticks]
            if widest_line(name for _, name in ticks) > each - 0.5:
                ax.tick_params("x", labelrotation=90)
    else:
        widest = widest_line(name for _, name in ticks)
        ticks = _spaced(ticks, widest / letters * (axis.high - axis.low))
    _set_ticks(ax.xaxis, axis, ticks)
    keep_plain(ax.set_xlabel(pen(axis.label, inches / letter_inches(rcParams["axes.labelsize"]))))


def label_y(
    ax: Axes, axis: Axis, pen: Pen, inches: float, cell: float, fixed_height: bool = False
) -> None:
    """For a plot so many inches high. If that is fixed, the names of rows shrink to fit it."""
    usual = points(rcParams["ytick.labelsize"])
    for size in [usual, *np.arange(usual - 0.5, _TINY - 0.1, -0.5)]:
        letters = max(_NAMES * cell / letter_inches(size), 10)
        ticks = axis.ticks and [(at, pen(name, letters)) for at, name in axis.ticks]
        lines = max((name.count("\n") + 1 for _, name in ticks or ()), default=0)
        if not (fixed_height and axis.named) or len(ticks or ()) * lines * size < 54 * inches:
            break
    if size < usual:
        ax.tick_params("y", labelsize=size)
    if ticks and not axis.named:
        line = 1.1 * points(rcParams["ytick.labelsize"]) / 72
        ticks = _spaced(ticks, line / inches * (axis.high - axis.low))
    _set_ticks(ax.yaxis, axis, ticks)
    letters = max(1.1 * inches / letter_inches(rcParams["axes.labelsize"]), 12)
    keep_plain(ax.set_ylabel(pen(axis.label, letters)))


def _fit_classes(ax: Axes, chart: Chart, cell: float, limit: float) -> Chart:
    """The names of many classes shrink to fit their rows. If that is not enough, some are left out."""
    ticks = chart.x.ticks or ()
    names, room = widest_line(name for _, name in ticks), cell - 0.45 * scale()
    fitting = min(
        room / (1.2 * len(ticks) / 72 + names * letter_inches(1)), 60 * limit / len(ticks)
    )
    size = min(points(rcParams["ytick.labelsize"]), max(fitting, _TINY))
    ax.tick_params(labelsize=size)
    ticks = ticks[:: math.ceil(size / max(fitting, 0.5))]
    return chart._replace(x=chart.x._replace(ticks=ticks), y=chart.y._replace(ticks=ticks))


def _draw_frame(ax: Axes, chart: Chart, pen: Pen, cell: float, limit: float) -> float:
    """The axes, in a cell so many inches wide. Returns the plot's width, at most `limit`."""
    ax.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    if chart.aspect == 1:
        ax.set_box_aspect(1)
    for_names = cell
    if chart.x.named and len(chart.x.ticks or ()) > MOST_SHARES:
        chart, for_names = _fit_classes(ax, chart, cell - _BAR * scale(), limit), math.inf
        cell -= _BAR * scale()
    label_y(ax, chart.y, pen, min(0.8 * cell, limit) * chart.aspect, for_names)
    names = ax.yaxis.get_tightbbox()
    margin = (ax.bbox.x0 - names.x0) / ax.figure.dpi if names else 0
    inches = max(min(cell - margin - 2 * PAD, limit), 0.5)
    label_x(ax, chart.x, pen, inches)
    return inches


def _draw_marks(ax: Axes, chart: Chart, pen: Pen, cell: float) -> list[Artist]:
    """Returns what the legend lists. After an earlier plot's, models take the next colours."""
    keys, taken = legends.earlier_keys(ax), _COLORS_TAKEN.get(ax, 0) if ax.has_data() else 0
    _COLORS_TAKEN[ax] = taken + len({series.color for series in chart.series} - {None})
    dotted = {s.color for s in chart.series if s.shape == "dots" and len(s.x)}
    listed = {key.get_label() for key in keys}
    for series in chart.series:
        has_dots, is_model = series.color in dotted, series.color is not None and len(series.x) > 0
        if series.color is not None:
            dash = series.dash + taken * bool(series.label)
            series = series._replace(color=series.color + taken, dash=dash)
        artist = draw_series(ax, series, has_dots)
        if artist and series.label:
            letters, label = max(cell / letter_inches(small()) - 7, 12), pen(series.label)
            if letters_wide(label) > letters:  # what is in brackets takes a line of its own
                label = "\n".join(pen(part, letters) for part in re.split(r" (?=\([^(]*$)", label))
            if is_model or label not in listed:
                artist.set_label(label)
                keys.insert(
                    series.color if taken and series.color and is_model else len(keys), artist
                )
    for note in chart.notes:
        lines = "\n".join(map(pen, note.lines))
        reach = (
            widest_line([lines])
            * letter_inches(small())
            / (1.6 * cell)
            * (chart.x.high - chart.x.low)
        )
        x = min(max(note.x, chart.x.low + reach), chart.x.high - reach)
        side = "bottom" if note.above else "top"
        keep_plain(ax.text(x, note.y, lines, ha="center", va=side, size=small()))
    return keys


def _shortened(chart: Chart, letters: float) -> Chart:
    """With names that suit a panel so many letters wide. Those of rows may take a few lines."""
    lines = 1 if chart.x.named and len(chart.x.ticks or ()) > MOST_SHARES else 2.2
    longest = min(max(round(0.8 * letters), _SHORTEST_NAME), LONGEST_NAME)
    for most in range(longest, _SHORTEST_NAME - 1, -4):
        short = with_short_names(chart, most)
        if widest_line(name for _, name in short.y.ticks or ()) <= lines * _NAMES * letters:
            break
    return short


def _set_titles(panels: Sequence[Panel], pen: Pen) -> None:
    """Where several panels have no room for whole titles, each keeps what sets it apart."""
    narrowest = min(panel.inches for panel in panels)
    letters = (narrowest + PAD) / letter_inches(rcParams["axes.titlesize"])
    longest = min(max(round(1.5 * letters), _SHORTEST_NAME), LONGEST_NAME)
    titles = [pen(title) for title in abbreviated((p.chart.title for p in panels), longest)]
    crowded = widest_line(titles) > letters
    for panel, title in zip(panels, titles, strict=True):
        parts = title.split(" · ", 1) if crowded else [title]
        parts = parts[-1:] if len(panels) > 1 else parts
        keep_plain(panel.ax.set_title("\n".join(pen(part, letters) for part in parts)))


def draw_panels(
    charts: Sequence[Chart], matrices: Sequence[ConfusionMatrix], axes: Sequence[Axes], pen: Pen,
    cell: float, limit: float,
) -> list[Panel]:  # fmt: skip
    """In cells so many inches wide, with plots no wider than `limit`."""
    letters, panels = cell / letter_inches("medium"), []
    for index, (chart, ax) in enumerate(zip(charts, axes, strict=False)):
        short = _shortened(chart, letters)
        keys = _draw_marks(ax, short, pen, cell)
        inches = _draw_frame(ax, short, pen, cell, limit)
        if matrices:
            draw_matrix(ax, matrices[index], pen, inches)
        legends.adopt(ax, keys)
        panels.append(Panel(ax, short._replace(title=chart.title), keys, inches))
    _set_titles(panels, pen)
    return panels
