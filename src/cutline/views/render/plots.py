"""Plots laid out with Matplotlib: panels and their legends, in a new figure or in the user's Axes."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import pyplot, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from cutline.errors import InputError
from cutline.results.charts import ChartData, ConfusionMatrix
from cutline.views.charts import chart_of
from cutline.views.charts.chart import (
    Chart,
)
from cutline.views.render import legends
from cutline.views.render.confusion import matrix_frame
from cutline.views.render.figure import (
    EditableFigure,
    Panels,
    Size,
    listed_axes,
    requested_size,
)
from cutline.views.render.panels import (
    LONGEST_NAME,
    PAD,
    Panel,
    draw_panels,
    label_x,
    label_y,
)
from cutline.views.render.pen import (
    Pen,
    letter_inches,
    points,
    scale,
    widest_line,
)

_NARROWEST_PANEL = 2.2  # inches


def _natural_width(chart: Chart, panels: int) -> float:
    """Of a panel, in inches, with room for names so that long ones do not squeeze the plot."""
    names = [name for _, name in chart.y.ticks or () if chart.y.named]
    width = 8.0 if chart.wide else 4.8 if chart.aspect == 1 else 5.4 if names else 6.0
    if chart.x.named:
        width = min(3.2 + 0.2 * len(names), 11)
    elif panels > 1:
        width = 4.2 if panels <= 4 else 3.2
    return width * scale() + min(widest_line(names), LONGEST_NAME) * letter_inches("medium")


def _margins(ax: Axes) -> Bbox:
    """The inches that text takes to the left of the plot, under it, to its right and over it."""
    whole = ax.get_tightbbox(for_layout_only=True) or ax.bbox
    return Bbox(abs(whole.get_points() - ax.bbox.get_points()) / ax.figure.dpi)


def _height(panel: Panel, cell: float) -> float:
    """The inches that a panel needs from top to bottom, with its text but not its legend."""
    chart, margins = panel.chart, _margins(panel.ax)
    plot: float = min(panel.inches, cell - margins.x0 - margins.x1 - PAD) * chart.aspect
    if chart.y.named and not chart.x.named:  # rows need their room at any width
        names = [text.get_text() for text in panel.ax.get_yticklabels()]
        lines = max((name.count("\n") + 1 for name in names), default=0)
        of_text = len(names) * (1.35 * lines + 0.4) * points(rcParams["ytick.labelsize"]) / 72
        markers = sum(len(series.x) for series in chart.series if series.shape == "marker")
        plot = max(4.6 * scale() * chart.aspect, of_text, 0.14 * scale() * min(markers, 120))
    else:
        plot = max(plot, min(1.9 * scale(), panel.inches) * (not chart.x.named))
    return plot + float(margins.y0 + margins.y1) + PAD


def _inside(panel: Panel, cramped: bool) -> bool:
    """Whether the panel's legend, if it has one, has been given a place in the plot."""
    corner = panel.chart.legend
    return not panel.keys or (
        corner != "outside" and legends.place_inside(panel.ax, corner, cramped)
    )


def _distinct_legends(panels: Sequence[Panel]) -> list[Panel]:
    """Of panels with the same legend, only the last, so that it is shown once."""
    return list({tuple(key.get_label() for key in panel.keys): panel for panel in panels}.values())


def _legend_in_cell(panel: Panel, pen: Pen) -> None:
    """Where the figure cannot grow, the plot gives up room, and its text is fitted again."""
    ax, cell, square = panel.ax, _cell(panel.ax), panel.chart.aspect == 1
    outside = not _inside(panel, cramped=True)
    if outside:
        legends.place_in_cell(ax, cell, square)
    elif panel.chart.x.named or not panel.chart.y.named:
        return
    margins, room = _margins(ax), np.array(cell.size) / ax.figure.dpi - PAD
    width, height = room - margins.get_points().sum(axis=0)
    inches = max(min(width, height) if square else width, 0.5)
    label_x(ax, panel.chart.x, pen, inches)
    label_y(ax, panel.chart.y, pen, max(height, 0.5), room[0], fixed_height=True)
    if outside:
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
    limit = max(height / rows - 0.8 * scale(), 0.5) if height and first.aspect == 1 else math.inf
    panels = draw_panels(charts, matrices, axes, pen, cell, limit)
    figure.set_figheight(height or rows * max(_height(panel, cell) for panel in panels))
    if count > 1 and len(_distinct_legends(panels)) == 1 and panels[0].keys:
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
        figure.set_figheight(figure.get_figheight() + under_each_row * (tallest + PAD))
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
    margins = np.max([_margins(ax).get_points() for ax in axes], axis=0) + PAD / 2
    for ax in axes:
        cell, (before, after) = _cell(ax), margins * ax.figure.dpi
        frame = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        low, high = np.maximum(frame.p0, cell.p0 + before), np.minimum(frame.p1, cell.p1 - after)
        if (high - low > 0.2 * np.array(frame.size)).all():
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
    panels = draw_panels(charts, matrices, axes, pen, cell.width / figure.dpi, limit / figure.dpi)
    used = axes[: len(panels)]
    _lay_out(used)
    for panel in _distinct_legends(panels):
        _legend_in_cell(panel, pen)
    if engine is None:
        _make_room(used)
    return axes[0]


def draw(
    charts: Sequence[Chart | ConfusionMatrix], ax: Panels, lang: str, size: Size = None
) -> Axes:
    """Draw each chart in a panel: in the user's Axes, or in a new figure. Returns the first panel."""
    matrices = [chart for chart in charts if isinstance(chart, ConfusionMatrix)]
    frames = [chart if isinstance(chart, Chart) else matrix_frame(chart) for chart in charts]
    if not (axes := listed_axes(ax)):
        return _in_new_figure(frames, matrices, Pen(lang), size)
    if size is not None:
        raise InputError("size= is for a new figure. With ax=, give your own figure the size.")
    return _in_users_axes(frames, matrices, Pen(lang), axes)


def plot(results: Sequence[ChartData | ConfusionMatrix], ax: Panels, lang: str, size: Size) -> Axes:
    """Draw results, a panel each. Returns the first panel."""
    charts = [r if isinstance(r, ConfusionMatrix) else chart_of(r) for r in results]
    return draw(charts, ax, lang, size)
