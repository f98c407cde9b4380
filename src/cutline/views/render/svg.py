"""A chart laid out in SVG coordinates, for the report's template."""

from typing import NamedTuple

import numpy as np

from cutline.arrays import Floats
from cutline.views.charts.chart import (
    COLORS,
    DASHES,
    Axis,
    Chart,
    Points,
    Series,
    letters_wide,
    round_ticks,
    with_short_names,
    wrapped,
)
from cutline.views.language import translate

_WIDTH, _WIDE, _SHADES = 380, 800, 6
_LETTER, _LINE = 7.1, 13  # the usual width of one, and the height of one
_LONGEST_NAME, _LONGEST_ON_A_PHONE = 56, 36
_OUTLINES = {"ring": "m-7 0a7 7 0 1 0 0-.1", "square": "m-4-4h8v8h-8z"}


class Stroke(NamedTuple):
    shape: str
    color: str
    path: str
    dashes: str = ""
    opacity: float = 1


class Picture(NamedTuple):
    title: str
    width: int
    height: int
    frame: tuple[float, float, float, float]  # left, top, right, bottom
    x: Axis
    y: Axis
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, list[str]]]  # each in lines
    strokes: list[Stroke]
    legend: list[tuple[str, str, str]]  # shape, colour, label
    notes: list[tuple[float, float, str]]
    narrow: "Picture | None" = None  # of a wide picture, the same laid out for a phone

    @property
    def x_label_centre(self) -> float:
        """Under the middle of the frame, unless a long label would then run off the right edge."""
        left, _, right, _ = self.frame
        return min((left + right) / 2, round(self.width - _LETTER * letters_wide(self.x.label) / 2))

    def place(self, x: Points | float, y: Points | float) -> tuple[Floats, Floats]:
        left, top, right, bottom = self.frame
        return _scaled(x, self.x, left, right), _scaled(y, self.y, bottom, top)


@np.errstate(all="ignore")
def _scaled(values: Points | float, axis: Axis, start: float, stop: float) -> Floats:
    share = (np.asarray(values, float) - axis.low) / (axis.high - axis.low)
    return np.asarray(start + share.clip(-50, 50) * (stop - start)).round(1)


def _path(xs: Floats, ys: Floats, dots: bool) -> str:
    steps, lifted, last = [], True, None
    for point in zip(xs.tolist(), ys.tolist(), strict=True):
        if np.isnan(point).any():
            lifted = True
        elif point != last or lifted:
            x, y = point
            if dots or last is None:
                steps.append(f"M{x:g} {y:g}h0" if dots else f"M{x:g} {y:g}")
            else:  # a step from the last point is shorter to write than a position
                dx, dy = round(x - last[0], 1), round(y - last[1], 1)
                if lifted or (dx and dy):
                    steps.append(f"{'m' if lifted else 'l'}{dx:g} {dy:g}")
                else:
                    steps.append(f"h{dx:g}" if dx else f"v{dy:g}")
            lifted, last = False, point
    return "".join(steps)


def _color(series: Series) -> str:
    return "grey" if series.color is None else f"c{series.color % len(COLORS)}"


def _dashes(series: Series) -> str:
    """On a screen, colours tell lines apart. So lines are dashed only once the colours repeat."""
    return " ".join(
        f"{2 * length:g}" for length in DASHES[series.dash // len(COLORS) % len(DASHES)]
    )


def _strokes(picture: Picture, series: Series) -> list[Stroke]:
    xs, ys = picture.place(series.x, series.y)
    if series.shape == "rule":
        return [Stroke("grid", "", "".join(f"M0 {at:g}H{picture.width}" for at in ys))]
    if series.shade is None:
        path = _path(xs, ys, dots=series.shape in ("dots", "marker", *_OUTLINES))
        if series.shape in _OUTLINES:
            path = path.replace("h0", _OUTLINES[series.shape])
        return [Stroke(series.shape, _color(series), path, _dashes(series))]
    levels = np.ceil(series.shade * _SHADES)
    return [
        Stroke(
            "cells",
            _color(series),
            "".join(
                f"M{xs[i]:g} {ys[j]:g}H{xs[i + 1]:g}V{ys[j + 1]:g}H{xs[i]:g}z"
                for i, j in np.argwhere(levels == level)
            ),
            opacity=round(0.1 + 0.75 * level / _SHADES, 2),
        )
        for level in range(1, _SHADES + 1)
    ]


def _ticks(axis: Axis, lang: str, width: int) -> list[tuple[float, str]]:
    if axis.fitting_ticks:
        return list(axis.fitting_ticks(width // 7))
    if axis.ticks is None:
        return round_ticks(axis, width // 7)
    return [(at, translate(name, lang)) for at, name in axis.ticks]


def picture(chart: Chart, lang: str) -> Picture:
    roomy = with_short_names(chart, _LONGEST_NAME)
    if not (chart.y.named or chart.wide):
        return _laid_out(roomy, lang, _WIDTH)
    narrow = _laid_out(with_short_names(chart, _LONGEST_ON_A_PHONE), lang, _WIDTH)
    return _laid_out(roomy, lang, _WIDE)._replace(narrow=narrow)


def _laid_out(chart: Chart, lang: str, width: int) -> Picture:
    letters = 0.4 * width / _LETTER
    y_ticks = [(at, wrapped(name, letters)) for at, name in _ticks(chart.y, lang, _WIDE)]
    widest = _LETTER * max((letters_wide(line) for _, name in y_ticks for line in name), default=0)
    left = round(widest + 18 + (20 if chart.y.label else 0))
    x_ticks = _ticks(chart.x, lang, width - left)
    lines = max((len(name) for _, name in y_ticks), default=0)
    inner = max(_WIDTH * chart.aspect, len(y_ticks) * (lines * _LINE + 6)) if chart.y.named else 300
    frame = (left, 8, width - 14, 8 + round(inner))
    x, y = (axis._replace(label=translate(axis.label, lang)) for axis in (chart.x, chart.y))
    made = Picture(
        translate(chart.title, lang), width, frame[3] + 42, frame, x, y, [], [], [], [], []
    )
    made.x_ticks.extend((float(made.place(at, 0)[0]), name) for at, name in x_ticks)
    made.y_ticks.extend((float(made.place(0, at)[1]), name) for at, name in y_ticks)
    for note in chart.notes:
        text = " ".join(translate(line, lang) for line in note.lines)
        across, down = map(float, made.place(note.x, note.y))
        reach = _LETTER * letters_wide(text) / 2
        across = round(min(max(across, left + reach), width - reach))
        made.notes.append((across, round(down if note.above else down + _LINE), text))
    made.strokes.extend(
        stroke for series in chart.series for stroke in _strokes(made, series) if stroke.path
    )
    for series in chart.series:
        if series.label:
            shape = "dashed" if _dashes(series) else series.shape
            made.legend.append((shape, _color(series), translate(series.label, lang)))
    return made
