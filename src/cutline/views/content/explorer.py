"""What the report's threshold slider shows at each of its stops. The page only looks these up."""

import base64
import json
import math
import shlex
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cutline.formulas import lookup
from cutline.formulas.requirements import Requirement
from cutline.marker import PLAIN, Marker
from cutline.results.report import Explorer, Slider
from cutline.summaries.counts import Counts
from cutline.text import say
from cutline.views.charts import chart_of
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Grid
from cutline.views.content.tables import label
from cutline.views.language import translated
from cutline.views.render.svg import Picture, picture

_GOALS = {
    "recall": ">=",
    "precision": ">=",
    "specificity": ">=",
    "fall_out": "<=",
    "flag_rate": "<=",
}
_TABLED_RECALLS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
_TABLED_METRICS = ("recall", "precision", "fall_out", "flag_rate")


class _Stop(NamedTuple):
    """The script gets it as a list."""

    threshold: str
    cells: list[str]
    values: list[str]  # each with a space and its interval, if it has one
    sides: str  # whether each value is "-" below, "=" at or "+" above its rounded text
    points: list[list[float] | None]  # where the handle is on each chart


def _row(slider: Slider, stop: int) -> dict[str, float]:
    return {name: column[stop].item() for name, column in slider.columns.items()}


def _estimate(row: Mapping[str, float], name: str) -> Cell:
    value = row[name]
    if math.isnan(value) or f"{name}_lower" not in row:
        return Cell(numbers.number(value))
    lower, upper = np.clip([row[f"{name}_lower"], row[f"{name}_upper"]], [0, value], [value, 1])
    return numbers.with_interval(value, lower, upper, 4)


def _side(name: str, value: float, text: str) -> str:
    """So that a recall of 0.89996, shown as 0.9000, does not meet a goal of 0.9."""
    if math.isnan(value):
        return "="
    if Requirement(lookup(name), ">", float(text)).met_by(value):
        return "+"
    return "-" if Requirement(lookup(name), "<", float(text)).met_by(value) else "="


def _stop(
    row: Mapping[str, float], marker: Marker, explorer: Explorer, points: list[list[float] | None]
) -> _Stop:
    cells = {name: _estimate(row, name) for name in explorer.metrics}
    return _Stop(
        numbers.on_scale(row["threshold"], marker),
        # Running sums of weights miss a whole number by rounding error.
        [numbers.amount(float(f"{row[name]:.13g}")) for name in Counts._fields],
        [f"{cell.text} {cell.aside}".strip() for cell in cells.values()],
        "".join(_side(name, row[name], cell.text) for name, cell in cells.items()),
        points,
    )


def _command(slider: Slider) -> tuple[str, str]:
    """The text before and after a requirement: for a shell if the data is a file, or for Python."""
    # A control code could not be shown as it is, and Python's quoting spells it out.
    if slider.arguments is not None and all(map(str.isprintable, slider.arguments)):
        return shlex.join(["cutline", "choose", *slider.arguments]) + " --require '", "'"
    return f"ev.choose_threshold(model={slider.model!r}, require='", "')"


def _stops(slider: Slider, explorer: Explorer, pictures: list[Picture]) -> list[_Stop]:
    places = []
    for curves, drawn in zip(explorer.curves, pictures, strict=True):
        xs, ys = drawn.place(*(slider.columns[name] for name in curves.axes))
        points = zip(xs.tolist(), ys.tolist(), strict=True)
        places.append([None if math.isnan(x + y) else [x, y] for x, y in points])
    return [
        _stop(_row(slider, index), slider.marker, explorer, list(handles))
        for index, handles in enumerate(zip(*places, strict=True))
    ]


def _table(slider: Slider) -> Grid:
    """For a reader whose viewer runs no script: the highest stops that reach a few recalls."""
    goals = (Requirement(lookup("recall"), ">=", bound) for bound in _TABLED_RECALLS)
    meeting = (np.flatnonzero(goal.met_by(slider.columns["recall"])) for goal in goals)
    rows = [_row(slider, stop) for stop in sorted({stops[-1] for stops in meeting if len(stops)})]
    return Grid(
        [say("Threshold"), *(label(lookup(name)) for name in _TABLED_METRICS)],
        [
            [
                numbers.cut_off(row["threshold"], slider.marker),
                *(_estimate(row, n) for n in _TABLED_METRICS),
            ]
            for row in rows
        ],
    )


def explorer_fields(explorer: Explorer, lang: str) -> dict[str, object]:
    """The explorer as the report's template and script read it."""
    pictures = [picture(chart_of(curves), lang) for curves in explorer.curves]
    stops = [_stops(slider, explorer, pictures) for slider in explorer.sliders]
    compressed = zlib.compress(json.dumps(stops, separators=(",", ":")).encode())  # to a third
    return {
        "charts": pictures,
        "sliders": [
            {"model": slider.model, "stops": of_slider, "at": slider.start, "marker": slider.marker}
            for slider, of_slider in zip(explorer.sliders, stops, strict=True)
        ],
        "data": {
            "sliders": [
                {
                    "at": each.start,
                    "command": _command(each),
                    "sign": each.marker.sign,
                    "categories": each.marker.categories,
                }
                for each in explorer.sliders
            ],
            "stops": base64.b64encode(compressed).decode(),
        },
        "signed": any(slider.marker != PLAIN for slider in explorer.sliders),
        "metrics": [(name, label(lookup(name))) for name in explorer.metrics],
        "goals": [(name, sign, label(lookup(name))) for name, sign in _GOALS.items()],
        "table": translated([_table(explorer.sliders[0])], lang),
        "classes": explorer.classes,
    }
