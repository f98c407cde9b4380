"""Charts drawn with matplotlib. Every style is set on the artists, never on the global settings."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgba

from cutline.engines.study import Part, Study
from cutline.errors import InputError, quote, warn
from cutline.inference import confusion
from cutline.inputs.settings import check_choice
from cutline.inputs.tasks import BINARY, MULTICLASS
from cutline.text import joined, say
from cutline.views import fonts, numbers, threshold_charts, value_charts
from cutline.views.breakdowns import class_label
from cutline.views.chart import COLORS, DASHES, Axis, Chart, Series
from cutline.views.document import shortened, visible
from cutline.views.language import translate

KINDS = (
    "roc",
    "pr",
    "thresholds",
    "confusion",
    "calibration",
    "scores",
    "det",
    "gain",
    "lift",
    "decision",
    "compare",
    "slices",
    "residuals",
    "predicted",
    "box",
)
FORMATS = (".png", ".svg", ".pdf")
_GREY, _MOST_LABELLED, _MOST_WRITTEN, _MOST_DRAWN = "#777777", 60, 12, 1_000


class _Pen:
    """Writes any text as plain text, in the reader's language and a font that has its letters."""

    def __init__(self, lang: str) -> None:
        self.style: dict[str, Any] = {"fontfamily": fonts.families(), "parse_math": False}
        self._lang, self._warned = lang, False

    def __call__(self, text: str) -> str:
        shown = "\n".join(map(visible, translate(text, self._lang).split("\n")))
        if fonts.hangul_font() or not fonts.HANGUL.search(shown):
            return shown
        if not self._warned:
            self._warned = True
            warn(fonts.NO_FONT)
        return fonts.romanized(visible(text))


def _axes(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is not None:
        return ax
    return pyplot.figure(figsize=size, layout="constrained").subplots()


def _draw(ax: Axes, series: Series) -> Any:
    color = _GREY if series.color is None else COLORS[series.color]
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    if series.shape == "line":
        return ax.plot(
            x,
            y,
            color=color,
            linewidth=1.7,
            linestyle=(0, DASHES[series.dash]) if series.dash else "-",
        )[0]
    if series.shape == "guide":
        return ax.plot(
            x,
            y,
            color=color,
            linewidth=1,
            linestyle=(0, (4, 3)) if series.color is None else "-",
            alpha=0.8,
            zorder=1.9,
        )[0]
    if series.shape == "rule":
        return [ax.axhline(at, color=color, linewidth=0.6, alpha=0.35) for at in y]
    if series.shape == "area":
        return ax.fill(
            *((x, y) if len(x) else ([np.nan], [np.nan])), color=color, alpha=0.16, linewidth=0
        )[0]
    if series.shape == "cells":
        shades = LinearSegmentedColormap.from_list("", [to_rgba(color, 0.15), to_rgba(color, 0.9)])
        ax.pcolormesh(
            x,
            y,
            np.ma.masked_equal(series.shade.T, 0),
            cmap=shades,
            vmin=0,
            vmax=1,
            linewidth=0,
            rasterized=True,
        )
        return ax.plot([], [], "s", color=color)[0]
    if series.shape == "dots":
        return ax.plot(
            x, y, "o", color=color, markersize=4, markeredgewidth=0, alpha=1 if len(x) < 50 else 0.5
        )[0]
    return ax.plot(x, y, "o", color=color, markersize=7, markeredgecolor="white", zorder=3)[0]


def _label(ax: Axes, pen: _Pen, title: str, x: Axis, y: Axis, tick_size: float = 9) -> None:
    ax.set_title(pen(title), loc="left", fontsize=12, **pen.style)
    ax.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
    ax.tick_params(labelsize=tick_size, labelfontfamily=pen.style["fontfamily"], color=_GREY)
    for own, axis in ((ax.xaxis, x), (ax.yaxis, y)):
        own.set_label_text(pen(axis.label), fontsize=10, **pen.style)
        if axis.ticks is not None:
            own.set_ticks(
                [at for at, _ in axis.ticks],
                [shortened(pen(name)) for _, name in axis.ticks],
                **pen.style,
            )
        if axis.named:
            own.set_tick_params(length=0)


def draw(chart: Chart, ax: Axes | None, lang: str) -> Axes:
    pen, outside = _Pen(lang), chart.legend == "outside"
    width = 4.6 if chart.aspect == 1 else 6.0
    ax = _axes(ax, (width + 1.2 * outside + 0.8 * chart.y.named, width * chart.aspect + 0.2))
    handles = [(_draw(ax, series), series.label) for series in chart.series]
    _label(ax, pen, chart.title, chart.x, chart.y)
    for note in chart.notes:
        ax.text(
            note.x,
            note.y,
            pen(note.text),
            ha="center",
            va="bottom" if note.above else "top",
            fontsize=9,
            **pen.style,
        )
    ax.grid(axis="x" if chart.y.named else "both", color=_GREY, alpha=0.18, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right", *["left"] * chart.y.named]].set_visible(False)
    ax.spines[:].set_color(_GREY)
    if chart.aspect == 1:
        ax.set_box_aspect(1)
    if keyed := [(handle, shortened(pen(name), 48)) for handle, name in handles if name]:
        outside = outside or len(keyed) > 10
        place: dict[str, Any] = (
            {"loc": "upper left", "bbox_to_anchor": (1, 1)} if outside else {"loc": chart.legend}
        )
        legend = ax.legend(
            *zip(*keyed, strict=True),
            prop={"family": pen.style["fontfamily"], "size": 9},
            edgecolor="none",
            **place,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    return ax


def _draw_confusion(study: Study, part: Part, ax: Axes | None) -> Axes:
    """Shaded by the share of each true class, so that a rare class is as visible as a common one."""
    study.require_task("This plot", BINARY, MULTICLASS)
    classes, pen = len(study.dataset.classes), _Pen(study.settings.lang)
    if classes > _MOST_DRAWN:
        raise InputError(
            f"A confusion plot takes at most {_MOST_DRAWN:,} classes. Use most_confused()."
        )
    counts, shares = confusion.matrix_and_shares(study, part)
    side = min(3.4 + 0.16 * classes, 10)
    ax = _axes(ax, (side + 1.1, side))
    shades = LinearSegmentedColormap.from_list("", ["#FFFFFF", "#8EC4E4", COLORS[0], "#003A5C"])
    image = ax.imshow(
        shares,
        cmap=shades,
        norm=PowerNorm(0.6 if classes > _MOST_WRITTEN else 1, 0, 1),
        interpolation="nearest",
    )
    ticks = [
        (code, class_label(study, code))
        for code in range(0, classes, -(-classes // _MOST_LABELLED))
    ]
    title = (
        say("Confusion matrix")
        if len(study.models) == 1
        else joined([say("Confusion matrix"), part.model], " · ")
    )
    _label(
        ax,
        pen,
        title,
        Axis(say("Predicted"), -0.5, classes - 0.5, ticks, True),
        Axis(say("Truth"), classes - 0.5, -0.5, ticks, True),
        9 if classes < 25 else 7,
    )
    if sum(len(name) + 1 for _, name in ticks) > 10 * side:
        ax.tick_params("x", labelrotation=90)
    ax.grid(False)
    ax.spines[:].set_color(_GREY)
    if classes <= _MOST_WRITTEN:
        for (row, column), count in np.ndenumerate(counts):
            text = numbers.amount(count) + f"\n{shares[row, column]:.1%}" * bool(
                classes <= 6 and counts[row].any()
            )
            color = "white" if shares[row, column] > 0.5 else "black" if count else _GREY
            ax.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                color=color,
                fontsize=11 if classes <= 3 else 8,
                **pen.style,
            )
    bar = ax.figure.colorbar(image, ax=ax, shrink=0.7, format=lambda share, _: f"{share:.0%}")
    bar.set_label(pen(say("Share of the true class")), fontsize=9, **pen.style)
    bar.ax.tick_params(labelsize=8)
    return ax


def chart_of(study: Study, kind: str, parts: Sequence[Part], metric: Any = None) -> Chart:
    if kind in ("compare", "slices"):
        return (value_charts.compare_chart if kind == "compare" else value_charts.slices_chart)(
            study, parts, metric
        )
    if kind in ("residuals", "predicted"):
        return value_charts.values_chart(study, parts, kind == "residuals")
    if kind == "box" or (kind == "scores" and study.task != BINARY):
        return value_charts.box_chart(study, parts)
    charts = {
        "thresholds": threshold_charts.thresholds_chart,
        "scores": threshold_charts.scores_chart,
        "calibration": threshold_charts.calibration_chart,
        "decision": threshold_charts.decision_chart,
    }
    return (
        charts[kind](study, parts)
        if kind in charts
        else threshold_charts.curve_chart(study, parts, kind)
    )


def plot(
    study: Study, kind: str | None, parts: Sequence[Part], metric: Any, ax: Axes | None
) -> Axes:
    kind = kind or {BINARY: "roc", MULTICLASS: "confusion", "multilabel": "roc"}.get(
        study.task, "predicted"
    )
    check_choice("kind", kind, KINDS)
    if kind != "confusion":
        return draw(chart_of(study, kind, parts, metric), ax, study.settings.lang)
    if ax is not None or len(parts) == 1 or len(parts) > 4:
        return _draw_confusion(study, threshold_charts.only_model(parts, "One confusion plot"), ax)
    side = min(3.4 + 0.16 * len(study.dataset.classes), 10)
    figure = _axes(None, (len(parts) * (side + 1.1), side)).figure
    figure.clear()
    panels = [
        _draw_confusion(study, part, figure.add_subplot(1, len(parts), index))
        for index, part in enumerate(parts, 1)
    ]
    return panels[0]


def image_bytes(ax: Axes, path: Path) -> bytes:
    figure: Any = ax.figure
    figure.savefig(image := BytesIO(), format=path.suffix.lower()[1:], dpi=200)
    pyplot.close(figure)
    return image.getvalue()


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{quote(path.name)} must end in .png, .svg or .pdf.")
