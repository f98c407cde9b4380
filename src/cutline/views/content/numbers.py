"""Counts, thresholds and intervals as people read them."""

import math

from cutline.formatting import UNDEFINED as UNDEFINED
from cutline.formatting import number as number
from cutline.formatting import percent as percent
from cutline.marker import PLAIN, Marker
from cutline.text import say
from cutline.views.content.document import Cell


def amount(value: float) -> str:
    """A count, which weights may make fractional."""
    return f"{value:,.0f}" if value % 1 == 0 and value < 1e15 else number(value, 3)


def threshold(value: float) -> str:
    """Exact, so that it flags the same rows when pasted back."""
    return UNDEFINED if math.isnan(value) else repr(value).removesuffix(".0")


def on_scale(value: float, marker: Marker) -> str:
    """A threshold in a model's own units, by its category's name if it has one."""
    return marker.category(value) or threshold(value)


def cut_off(value: float, marker: Marker) -> str:
    """The same as "≤ 3.6" or "≥ moderate", where a bare number would not say what is flagged."""
    return threshold(value) if marker == PLAIN else f"{marker.sign} {on_scale(value, marker)}"


def fixed(value: float | None, digits: int) -> str:
    if value is None or not math.isfinite(value):
        return number(value)
    return f"{round(value, digits) + 0.0:.{digits}f}"


def with_interval(
    value: float, lower: float | None, upper: float | None, digits: int, signed: bool = False
) -> Cell:
    """A value, and beside it its interval, with a decimal fewer unless that would hide its width."""
    text = "+" * (signed and value > 0) + number(value, digits)
    if lower is None or upper is None or math.isnan(lower):
        return Cell(text)
    places = digits - (digits > 1 and upper - lower >= 10.0 ** (2 - digits))
    low, high = number(lower, places), number(upper, places)
    return Cell(
        text,
        say("({low} to {high})", low=low, high=high) if lower < 0 or signed else f"({low}–{high})",
    )
