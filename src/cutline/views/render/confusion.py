"""The confusion matrix as a shaded table."""

import math

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgb

from cutline.results.charts import ConfusionMatrix
from cutline.text import say
from cutline.views.charts.chart import (
    Axis,
    Chart,
    titled,
)
from cutline.views.content import numbers
from cutline.views.render.pen import (
    Pen,
    color_of,
    keep_plain,
    mix,
    paper,
    points,
    small,
    widest_line,
)

_MOST_LABELLED, _MOST_WRITTEN, MOST_SHARES = 60, 12, 6  # classes
_OUTCOMES = (("TN", "FP"), ("FN", "TP"))


def matrix_frame(matrix: ConfusionMatrix) -> Chart:
    """The title and axes around a confusion matrix."""
    count = len(matrix.classes)
    ticks = list(enumerate(matrix.classes))[:: math.ceil(count / _MOST_LABELLED)]
    truth = say("Truth (% of each row)") if count <= MOST_SHARES else say("Truth")
    x = Axis(say("Predicted"), -0.5, count - 0.5, ticks, named=True)
    y = Axis(truth, count - 0.5, -0.5, ticks, named=True)
    return Chart(titled(say("Confusion matrix"), matrix.model), x, y, [], aspect=1)


def _share(share: float) -> str:
    """A few rows among very many must not read as none, nor the rest as all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def _cell_text(matrix: ConfusionMatrix, row: int, column: int) -> str:
    lines = [_OUTCOMES[row][column]] if matrix.has_positive else []
    lines.append(numbers.amount(matrix.counts.item(row, column)))
    if len(matrix.classes) <= MOST_SHARES and matrix.counts[row].any():
        lines.append(_share(matrix.shares.item(row, column)))
    return "\n".join(lines)


def draw_matrix(ax: Axes, matrix: ConfusionMatrix, pen: Pen, inches: float) -> None:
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
    if classes > MOST_SHARES:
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
    fitting = 72 * inches / classes / max(0.75 * widest_line(texts.values()), 1.35 * lines)
    for (row, column), text in texts.items():
        share = matrix.shares.item(row, column)
        shade = paper(ax) if math.isnan(share) else shades(float(share))
        dark = np.dot(to_rgb(shade), (0.299, 0.587, 0.114)) < 0.55
        ink = mix(shade, "white" if dark else "black", 1 if matrix.counts[row, column] else 0.6)
        size = min(points("medium"), fitting)
        keep_plain(ax.text(column, row, text, ha="center", va="center", color=ink, size=size))
