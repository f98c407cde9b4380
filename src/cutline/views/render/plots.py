"""Charts drawn with Matplotlib, with their text fitted to the room that each panel has."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import pyplot, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Side
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import Bbox

from cutline.errors import InputError
from cutline.results.charts import ChartData, ConfusionMatrix
from cutline.text import say
from cutline.views.charts import chart_of
from cutline.views.charts.chart import (
    Axis,
    Chart,
    Ticks,
    letters_wide,
    round_ticks,
    titled,
    with_short_names,
)
from cutline.views.content import numbers
from cutline.views.content.names import abbreviated
from cutline.views.render import fonts, legends
from cutline.views.render.figure import (
    EditableFigure,
    Panels,
    Size,
    listed_axes,
    requested_size,
)
from cutline.views.render.pen import (
    Pen,
    color_of,
    draw_series,
    keep_plain,
    letter_inches,
    mix,
    paper,
    points,
    scale,
    small,
)

_MOST_LABELLED, _MOST_WRITTEN, _MOST_SHARES = 60, 12, 6  # classes of a confusion matrix
_SHORTEST_NAME, _LONGEST_NAME = 12, 36  # letters
_NARROWEST_PANEL, _PAD, _BAR = 2.2, 0.1, 0.65  # inches
_TINY = 5  # points
_NAMES = 0.36  # the share of a panel's width that the names of rows may take
_OUTCOMES = (("TN", "FP"), ("FN", "TP"))


class _Panel(NamedTuple):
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


def _widest(texts: Iterable[str]) -> float:
    return max((letters_wide(line) for text in texts for line in text.split("\n")), default=0)


def _matrix_frame(matrix: ConfusionMatrix) -> Chart:
    """The title and axes around a confusion matrix."""
    count = len(matrix.classes)
    ticks = list(enumerate(matrix.classes))[:: math.ceil(count / _MOST_LABELLED)]
    truth = say("Truth (% of each row)") if count <= _MOST_SHARES else say("Truth")
    x = Axis(say("Predicted"), -0.5, count - 0.5, ticks, named=True)
    y = Axis(truth, count - 0.5, -0.5, ticks, named=True)
    return Chart(titled(say("Confusion matrix"), matrix.model), x, y, [], aspect=1)


def _natural_width(chart: Chart, panels: int) -> float:
    """Of a panel, in inches, with room for names so that long ones do not squeeze the plot."""
    names = [name for _, name in chart.y.ticks or () if chart.y.named]
    width = 8.0 if chart.wide else 4.8 if chart.aspect == 1 else 5.4 if names else 6.0
    if chart.x.named:
        width = min(3.2 + 0.2 * len(names), 11)
    elif panels > 1:
        width = 4.2 if panels <= 4 else 3.2
    return width * scale() + min(_widest(names), _LONGEST_NAME) * letter_inches("medium")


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


def _name_letters(cell: float) -> float:
    """How many letters a line of a row's name may have, in a cell so many inches wide."""
    return max(_NAMES * cell / letter_inches(rcParams["ytick.labelsize"]), 10)


def _label_x(ax: Axes, axis: Axis, pen: Pen, inches: float) -> None:
    size = ax.xaxis.get_tick_params().get("labelsize", rcParams["xtick.labelsize"])
    letters = inches / letter_inches(size)
    ticks = axis.fitting_ticks(round(letters)) if axis.fitting_ticks else axis.ticks
    if ticks is None:
        widest = max(_widest(name for _, name in round_ticks(axis, 100)), 4)
        ax.xaxis.set_major_locator(_Uncrowded(ax, (widest + 1) * letter_inches(size)))
    elif axis.fitting_ticks:
        ticks = [(at, "\n".join(map(pen, name.split("\n")))) for at, name in ticks]
    elif axis.named:
        each = letters / len(ticks)
        if _widest(pen(name, each - 1) for _, name in ticks) <= each - 0.5 and len(ticks) < 5:
            ticks = [(at, pen(name, each - 1)) for at, name in ticks]
        else:
            ticks = [(at, pen(name, 0.4 * letters * (1 if each > 5 else 9))) for at, name in ticks]
            if _widest(name for _, name in ticks) > each - 0.5:
                ax.tick_params("x", labelrotation=90)
    else:
        widest = _widest(name for _, name in ticks)
        ticks = _spaced(ticks, widest / letters * (axis.high - axis.low))
    _set_ticks(ax.xaxis, axis, ticks)
    keep_plain(ax.set_xlabel(pen(axis.label, inches / letter_inches(rcParams["axes.labelsize"]))))


def _label_y(ax: Axes, axis: Axis, pen: Pen, inches: float, name_letters: float) -> None:
    ticks = axis.ticks and [(at, pen(name, name_letters)) for at, name in axis.ticks]
    if ticks and not axis.named:
        line = 1.1 * points(rcParams["ytick.labelsize"]) / 72
        ticks = _spaced(ticks, line / inches * (axis.high - axis.low))
    _set_ticks(ax.yaxis, axis, ticks)
    letters = max(1.1 * inches / letter_inches(rcParams["axes.labelsize"]), 12)
    keep_plain(ax.set_ylabel(pen(axis.label, letters)))


def _margins(ax: Axes) -> Bbox:
    """The inches that text takes to the left of the plot, under it, to its right and over it."""
    whole = ax.get_tightbbox(for_layout_only=True) or ax.bbox
    return Bbox(abs(whole.get_points() - ax.bbox.get_points()) / ax.figure.dpi)


def _fit_classes(ax: Axes, chart: Chart, cell: float, limit: float) -> Chart:
    """The names of many classes shrink to fit their rows. If that is not enough, some are left out."""
    ticks = chart.x.ticks or ()
    names, room = _widest(name for _, name in ticks), cell - 0.45 * scale()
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
    letters = _name_letters(cell)
    if chart.x.named and len(chart.x.ticks or ()) > _MOST_SHARES:
        chart, letters = _fit_classes(ax, chart, cell - _BAR * scale(), limit), math.inf
        cell -= _BAR * scale()
    _label_y(ax, chart.y, pen, min(0.8 * cell, limit) * chart.aspect, letters)
    names = ax.yaxis.get_tightbbox()
    margin = (ax.bbox.x0 - names.x0) / ax.figure.dpi if names else 0
    inches = max(min(cell - margin - 2 * _PAD, limit), 0.5)
    _label_x(ax, chart.x, pen, inches)
    return inches


def _draw_marks(ax: Axes, chart: Chart, pen: Pen, cell: float) -> list[Artist]:
    """Returns what the legend lists."""
    dotted = {s.color for s in chart.series if s.shape == "dots" and len(s.x)}
    keys = []
    for series in chart.series:
        artist = draw_series(ax, series, series.color in dotted)
        if artist and series.label:
            letters, label = max(cell / letter_inches(small()) - 7, 12), pen(series.label)
            if letters_wide(label) > letters:  # what is in brackets takes a line of its own
                label = "\n".join(pen(part, letters) for part in re.split(r" (?=\([^(]*$)", label))
            artist.set_label(label)
            keys.append(artist)
    for note in chart.notes:
        lines = "\n".join(map(pen, note.lines))
        reach = (
            _widest([lines]) * letter_inches(small()) / (1.6 * cell) * (chart.x.high - chart.x.low)
        )
        x = min(max(note.x, chart.x.low + reach), chart.x.high - reach)
        side = "bottom" if note.above else "top"
        keep_plain(ax.text(x, note.y, lines, ha="center", va=side, size=small()))
    return keys


def _share(share: float) -> str:
    """A few rows among very many must not read as none, nor the rest as all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def _cell_text(matrix: ConfusionMatrix, row: int, column: int) -> str:
    lines = [_OUTCOMES[row][column]] if matrix.has_positive else []
    lines.append(numbers.amount(matrix.counts.item(row, column)))
    if len(matrix.classes) <= _MOST_SHARES and matrix.counts[row].any():
        lines.append(_share(matrix.shares.item(row, column)))
    return "\n".join(lines)


def _draw_matrix(ax: Axes, matrix: ConfusionMatrix, pen: Pen, inches: float) -> None:
    """Shaded by the share of each true class, so that a rare class is as visible as a common one."""
    classes, color = len(matrix.classes), color_of(ax, 0)
    deepest = mix(color, rcParams["text.color"], 0.5)
    shades = LinearSegmentedColormap.from_list(
        "", [paper(ax), mix(paper(ax), color, 0.45), color, deepest]
    )
    norm = PowerNorm(0.6 if classes > _MOST_WRITTEN else 1, 0, 1)
    image = ax.imshow(
        matrix.shares, cmap=shades, norm=norm, interpolation="nearest", origin="upper"
    )
    if classes > _MOST_SHARES:
        bar = ax.figure.colorbar(
            image, cax=ax.inset_axes((1.04, 0, 0.04, 1)), format=lambda share, _: f"{share:.0%}"
        )
        bar.set_label(pen(say("Share of the true class")), size=small())
        bar.ax.tick_params(labelsize=small())
        keep_plain(bar.ax.yaxis.label)
    if classes > _MOST_WRITTEN:
        return
    for rule in (ax.hlines, ax.vlines):
        rule(np.arange(1, classes) - 0.5, -0.5, classes - 0.5, color=paper(ax), linewidth=1.5)
    texts = {cell: _cell_text(matrix, *cell) for cell in np.ndindex(classes, classes)}
    lines = max(text.count("\n") + 1 for text in texts.values())
    fitting = 72 * inches / classes / max(0.75 * _widest(texts.values()), 1.35 * lines)
    for (row, column), text in texts.items():
        shade = (
            shades(np.nan_to_num(matrix.shares[row, column]))
            if matrix.counts[row].any()
            else paper(ax)
        )
        dark = np.dot(to_rgb(shade), (0.299, 0.587, 0.114)) < 0.55
        ink = mix(shade, "white" if dark else "black", 1 if matrix.counts[row, column] else 0.6)
        size = min(points("medium"), fitting)
        keep_plain(ax.text(column, row, text, ha="center", va="center", color=ink, size=size))


def _shortened(chart: Chart, letters: float) -> Chart:
    """With names that suit a panel so many letters wide. Those of rows may take a few lines."""
    lines = 1 if chart.x.named and len(chart.x.ticks or ()) > _MOST_SHARES else 2.2
    longest = min(max(round(0.8 * letters), _SHORTEST_NAME), _LONGEST_NAME)
    for most in range(longest, _SHORTEST_NAME - 1, -4):
        short = with_short_names(chart, most)
        if _widest(name for _, name in short.y.ticks or ()) <= lines * _NAMES * letters:
            break
    return short


def _set_titles(panels: Sequence[_Panel], pen: Pen) -> None:
    """Where several panels have no room for whole titles, each keeps what sets it apart."""
    narrowest = min(panel.inches for panel in panels)
    letters = (narrowest + _PAD) / letter_inches(rcParams["axes.titlesize"])
    longest = min(max(round(1.5 * letters), _SHORTEST_NAME), _LONGEST_NAME)
    titles = [pen(title) for title in abbreviated((p.chart.title for p in panels), longest)]
    crowded = _widest(titles) > letters
    for panel, title in zip(panels, titles, strict=True):
        parts = title.split(" · ", 1) if crowded else [title]
        parts = parts[-1:] if len(panels) > 1 else parts
        keep_plain(panel.ax.set_title("\n".join(pen(part, letters) for part in parts)))


def _draw_panels(
    charts: Sequence[Chart], matrices: Sequence[ConfusionMatrix], axes: Sequence[Axes], pen: Pen,
    cell: float, limit: float,
) -> list[_Panel]:  # fmt: skip
    """In cells so many inches wide, with plots no wider than `limit`."""
    letters, panels = cell / letter_inches("medium"), []
    for index, (chart, ax) in enumerate(zip(charts, axes, strict=False)):
        short = _shortened(chart, letters)
        keys = _draw_marks(ax, short, pen, cell)
        inches = _draw_frame(ax, short, pen, cell, limit)
        if matrices:
            _draw_matrix(ax, matrices[index], pen, inches)
        legends.adopt(ax, keys)
        panels.append(_Panel(ax, short._replace(title=chart.title), keys, inches))
    _set_titles(panels, pen)
    return panels


def _height(panel: _Panel, cell: float) -> float:
    """The inches that a panel needs from top to bottom, with its text but not its legend."""
    chart, margins = panel.chart, _margins(panel.ax)
    plot = min(panel.inches, cell - margins.x0 - margins.x1 - _PAD) * chart.aspect
    if chart.y.named and not chart.x.named:  # rows need their room at any width
        names = [text.get_text() for text in panel.ax.get_yticklabels()]
        lines = max((name.count("\n") + 1 for name in names), default=0)
        of_text = len(names) * (1.35 * lines + 0.4) * points(rcParams["ytick.labelsize"]) / 72
        markers = sum(len(series.x) for series in chart.series if series.shape == "marker")
        plot = max(4.6 * scale() * chart.aspect, of_text, 0.14 * scale() * min(markers, 120))
    return (
        max(plot, min(1.9 * scale(), panel.inches) * (not chart.y.named))
        + margins.y0
        + margins.y1
        + _PAD
    )


def _inside(panel: _Panel, cramped: bool) -> bool:
    """Whether the panel's legend, if it has one, has been given a place in the plot."""
    corner = panel.chart.legend
    return not panel.keys or (
        corner != "outside" and legends.place_inside(panel.ax, corner, cramped)
    )


def _legend_in_cell(panel: _Panel, pen: Pen) -> None:
    """Where the figure cannot grow, the plot gives up room, and its text is fitted again."""
    ax, cell, square = panel.ax, _cell(panel.ax), panel.chart.aspect == 1
    if _inside(panel, cramped=True):
        return
    legends.place_in_cell(ax, cell, square)
    margins, room = _margins(ax), cell.size / ax.figure.dpi - _PAD
    width, height = room - margins.p0 - margins.p1
    inches = max(min(width, height) if square else width, 0.5)
    _label_x(ax, panel.chart.x, pen, inches)
    _label_y(ax, panel.chart.y, pen, max(height, 0.5), _name_letters(room[0]))
    legends.place_in_cell(ax, cell, square)


def _lay_out(axes: Sequence[Axes]) -> None:
    """Move the Axes to where they will be drawn, so that what fits in them can be measured."""
    figure = axes[0].figure.figure
    assert isinstance(figure, Figure)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    else:
        _make_room(axes)
    for ax in axes:
        ax.apply_aspect()


def _columns(count: int, width: float | None) -> int:
    """Three panels go in a row, and more in a grid, as far as the width allows."""
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    if width is not None:
        columns = min(columns, max(int(width / (0.75 * _NARROWEST_PANEL * scale())), 1))
        columns = min(columns, max(int(width / (_NARROWEST_PANEL * scale())), 1 + (count > 3)))
    return math.ceil(count / math.ceil(count / columns))


def _in_new_figure(
    charts: Sequence[Chart], matrices: Sequence[ConfusionMatrix], pen: Pen, size: Size
) -> Axes:
    first, count = charts[0], len(charts)
    width, height = requested_size(size, count == 1 and (first.x.named or not first.y.named))
    columns = _columns(count, width)
    if width and height:  # the grid whose panels come out largest
        columns = max(
            range(1, count + 1),
            key=lambda n: min(width / n, height / math.ceil(count / n) / (first.aspect + 0.1)),
        )
    rows, cell = math.ceil(count / columns), (width or 0) / columns or _natural_width(first, count)
    figure = pyplot.figure(
        figsize=(columns * cell, height or rows * cell),
        layout="compressed" if first.aspect == 1 else "constrained",
        FigureClass=EditableFigure,
    )
    grid = figure.add_gridspec(rows, columns)
    axes = [figure.add_subplot(grid[index]) for index in range(count)]
    square = height and first.aspect == 1
    limit = max(height / rows - 0.8 * scale(), 0.5) if height and square else math.inf
    panels = _draw_panels(charts, matrices, axes, pen, cell, limit)
    figure.set_figheight(height or rows * max(_height(panel, cell) for panel in panels))
    labels = {tuple(key.get_label() for key in panel.keys) for panel in panels}
    if count > 1 and len(labels) == 1 and panels[0].keys:
        outside = [legends.place_shared(axes, panels[0].keys)]
    else:
        if any(panel.keys and panel.chart.legend != "outside" for panel in panels):
            _lay_out(axes)
        outside = []
        for panel in panels:
            if height:
                _legend_in_cell(panel, pen)
            elif not _inside(panel, cramped=False):
                outside.append(legends.place_below(panel.ax, _cell(panel.ax)))
    if outside and not height:
        tallest = max(legend.get_window_extent().height for legend in outside) / figure.dpi
        under_each_row = 1 if figure.legends else rows
        figure.set_figheight(figure.get_figheight() + under_each_row * (tallest + _PAD))
    return axes[0]


def _cell(ax: Axes) -> Bbox:
    """The part of its figure that the Axes and their text may fill, in pixels."""
    spec, figure = ax.get_subplotspec(), ax.figure
    if spec is None or spec.get_topmost_subplotspec() is not spec:
        return ax.bbox.expanded(1.4, 1.4)
    bottoms, tops, lefts, rights = spec.get_gridspec().get_grid_positions(figure.figure)
    if figure.figure.get_layout_engine():  # which spreads the grid over the whole figure
        across = np.cumsum([0, *(rights - lefts)]) / (rights - lefts).sum()
        down = 1 - np.cumsum([0, *(tops - bottoms)]) / (tops - bottoms).sum()
    else:  # most text is to the left of a plot and under it, so those sides get most of each gap
        across = np.array([0, *(0.85 * rights[:-1] + 0.15 * lefts[1:]), 1])
        down = np.array([1, *(0.4 * bottoms[:-1] + 0.6 * tops[1:]), 0])
    rows, columns = spec.rowspan, spec.colspan
    corners = [[across[columns.start], down[rows.stop]], [across[columns.stop], down[rows.start]]]
    return Bbox(corners).transformed(figure.transSubfigure)


def _make_room(axes: Sequence[Axes]) -> None:
    """Where no layout engine will, shrink the Axes alike so that their text stays in their cells."""
    margins = np.max([_margins(ax).get_points() for ax in axes], axis=0) + _PAD / 2
    for ax in axes:
        cell, (before, after) = _cell(ax), margins * ax.figure.dpi
        frame = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        low, high = np.maximum(frame.p0, cell.p0 + before), np.minimum(frame.p1, cell.p1 - after)
        if (high - low > 0.2 * frame.size).all():
            ax.set_position(Bbox([low, high]).transformed(ax.figure.transSubfigure.inverted()))
            ax.set_in_layout(True)


def _in_users_axes(
    charts: Sequence[Chart], matrices: Sequence[ConfusionMatrix], pen: Pen, axes: Sequence[Axes]
) -> Axes:
    if len(axes) > 1 and not 1 < len(charts) <= len(axes):
        raise InputError(
            "This plot has {panels} panels, but ax holds {axes}.",
            panels=len(charts),
            axes=len(axes),
        )
    figure, cell = axes[0].figure, _cell(axes[0])
    # A layout engine will spread the Axes over their cell, less the room for text.
    engine = figure.figure.get_layout_engine()
    frame = cell.padded(-0.35 * scale() * figure.dpi) if engine else axes[0].bbox
    limit = min(frame.size) if charts[0].aspect == 1 else frame.width
    panels = _draw_panels(charts, matrices, axes, pen, cell.width / figure.dpi, limit / figure.dpi)
    used = axes[: len(panels)]
    _lay_out(used)
    # Panels with the same legend show it once, in the last of them.
    for panel in {tuple(key.get_label() for key in p.keys): p for p in panels}.values():
        _legend_in_cell(panel, pen)
    if engine is None:
        _make_room(used)
    return axes[0]


def draw(
    charts: Sequence[Chart | ConfusionMatrix], ax: Panels, lang: str, size: Size = None
) -> Axes:
    """Draw each chart in a panel: in the user's Axes, or in a new figure. Returns the first panel."""
    matrices = [chart for chart in charts if isinstance(chart, ConfusionMatrix)]
    frames = [chart if isinstance(chart, Chart) else _matrix_frame(chart) for chart in charts]
    if not (axes := listed_axes(ax)):
        return _in_new_figure(frames, matrices, Pen(lang), size)
    if size is not None:
        raise InputError("size= is for a new figure. With ax=, give your own figure the size.")
    return _in_users_axes(frames, matrices, Pen(lang), axes)


def plot(results: Sequence[ChartData | ConfusionMatrix], ax: Panels, lang: str, size: Size) -> Axes:
    """Draw results, a panel each. Returns the first panel."""
    charts = [r if isinstance(r, ConfusionMatrix) else chart_of(r) for r in results]
    return draw(charts, ax, lang, size)
