"""Legends: inside a plot where they hide nothing, and otherwise outside it."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, ScaledTranslation, blended_transform_factory

from cutline.views.render import fonts
from cutline.views.render.pen import small

_CORNERS = ("upper right", "upper left", "lower right", "lower left", "upper center")
_SMALLER = (7, 6)  # points
_LINE_SAMPLE = 3.2  # in font sizes: long enough to show the dashes


def _style() -> dict[str, Any]:
    unset = rcParams["legend.fontsize"] == "medium"
    return {
        "fontsize": small() if unset else rcParams["legend.fontsize"],
        "handlelength": max(rcParams["legend.handlelength"], _LINE_SAMPLE),
        "columnspacing": 1.2,
    }


def _lettered(legend: Legend, names: Iterable[str]) -> Legend:
    """Every text gets a font with Hangul behind its own, and the plot's `names` stay plain text."""
    plain = set(names)
    for text in (*legend.get_texts(), legend.get_title()):
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *fonts.families()])))
        if text.get_text() in plain:
            text.set(parse_math=False, usetex=False)
    return legend


def _legend(
    ax: Axes, keys: Sequence[Artist], shared: Legend | None, *args: Any, **options: Any
) -> Legend:
    """`Axes.legend`, which would otherwise give new labels to bands and markers, in any font."""
    names = [str(key.get_label()) for key in keys]
    if len(args) < 2 and "handles" not in options:
        # Matplotlib would leave out a model whose name begins with an underscore.
        handles = [key for key in keys if key.axes is ax]
        handles += [key for key in ax.get_legend_handles_labels()[0] if key not in keys]
        labels = args[0] if args else options.pop("labels", [key.get_label() for key in handles])
        args = tuple(zip(*zip(handles, labels, strict=False), strict=True))
    if shared and shared in ax.figure.legends:
        shared.remove()
    return _lettered(type(ax).legend(ax, *args, **(_style() | options)), names)


def earlier_keys(ax: Axes) -> list[Artist]:
    """The keys of the plots that these Axes already hold."""
    keys = ax.legend.args[1] if isinstance(ax.legend, partial) else []
    return [key for key in keys if key.axes is ax]


def adopt(ax: Axes, keys: Sequence[Artist], shared: Legend | None = None) -> None:
    """Let the user's own `ax.legend(...)` replace the legend, or the one that panels share."""
    ax.legend = partial(_legend, ax, keys, shared)  # type: ignore[method-assign]


def _hides_data(ax: Axes, box: Bbox) -> bool:
    """Thin gray lines, which lie under the others and only guide the eye, may be hidden."""
    for line in (line for line in ax.lines if line.get_zorder() >= 2):
        path = line.get_transform().transform_path(line.get_path())
        if box.count_contains(path.vertices) or (
            line.get_linestyle() != "None" and len(path) and path.intersects_bbox(box, filled=False)
        ):
            return True
    return False


def _variants(cramped: bool) -> list[dict[str, Any]]:
    """The usual legend, then tighter ones, unless the user has set its size."""
    if rcParams["legend.fontsize"] != "medium":
        return [{}]
    tight = {"labelspacing": 0.25, "handletextpad": 0.5, "borderaxespad": 0.3, "borderpad": 0.3}
    sizes = dict.fromkeys(min(small(), size) for size in _SMALLER[: 1 + cramped])
    return [{}, *({"fontsize": size, **tight} for size in sizes if size >= 0.65 * small())]


def place_inside(ax: Axes, corner: str, cramped: bool) -> bool:
    """Whether the legend found room in the plot: in this corner or, for "best", in any.

    In a `cramped` figure, one that cannot grow, its letters may be smaller still.
    """
    engine = ax.figure.figure.get_layout_engine()
    for options in _variants(cramped):
        for place in _CORNERS if corner == "best" else [corner]:
            legend = ax.legend(**options | {"loc": place})
            # Plots yet to be drawn in the same figure may take some of this one's room.
            slack = 1.25 if engine and not all(a.has_data() for a in ax.figure.axes) else 1.02
            box, frame = legend.get_window_extent().expanded(slack, slack), ax.bbox
            if box.width > frame.width or box.height > 0.55 * frame.height:
                break
            if not _hides_data(ax, box.padded(0.05 * ax.figure.dpi)):
                legend.set_in_layout(False)
                return True
    legend.remove()
    return False


def _columns(ax: Axes, pixels: float, **options: Any) -> int:
    """As many as fit side by side."""
    legend = ax.legend(loc="center", **options)
    count = len(legend.get_texts())
    columns = min(max(int(pixels / (1.05 * legend.get_window_extent().width)), 1), count)
    while columns < count:
        legend = ax.legend(loc="center", ncols=columns + 1, **options)
        if legend.get_window_extent().width > pixels:
            break
        columns += 1
    legend.remove()
    return columns


def place_below(ax: Axes, cell: Bbox, **options: Any) -> Legend:
    """Under the x axis's label, in the middle of the panel's cell, which is in pixels."""
    figure, labels = ax.figure, ax.xaxis.get_tightbbox()
    drop = (ax.bbox.y0 - labels.y0 if labels else 0) / figure.dpi
    under = ax.transAxes + ScaledTranslation(0, -drop, figure.dpi_scale_trans)
    return ax.legend(
        loc="upper center",
        bbox_to_anchor=((cell.intervalx.mean() - figure.bbox.x0) / figure.bbox.width, 0),
        bbox_transform=blended_transform_factory(figure.transSubfigure, under),
        ncols=_columns(ax, 0.94 * cell.width, **options),
        frameon=False,
        **options,
    )


def place_in_cell(ax: Axes, cell: Bbox, square: bool) -> None:
    """Below the plot or beside it, whichever leaves it more of a cell that cannot grow."""
    for options in _variants(cramped=True):
        beside = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False, **options}
        width = cell.width - ax.legend(**beside).get_window_extent().width
        height = cell.height - place_below(ax, cell, **options).get_window_extent().height
        if square:
            shares = np.minimum([width, height], [cell.height, cell.width]) / min(cell.size)
        else:
            shares = np.array([width, height]) / cell.size
        if shares[0] > shares[1]:
            ax.legend(**beside)
        if shares.max() > 0.85:
            break


def place_shared(panels: Sequence[Axes], keys: Sequence[Artist]) -> Legend:
    """One legend under all of a new figure's panels."""
    figure, names = panels[0].figure, [str(key.get_label()) for key in keys]
    columns = _columns(panels[0], 0.94 * figure.bbox.width)
    legend = figure.legend(
        keys, names, loc="outside lower center", ncols=columns, frameon=False, **_style()
    )
    adopt(panels[0], keys, legend)
    return _lettered(legend, names)
