"""The options that fit a plot to a journal's page."""

import re
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from cutline.cli.whole import WHOLE
from cutline.errors import InputError, quote

Band: TypeAlias = Annotated[
    bool | None,
    Parameter(
        negative="--no-band",
        help="Whether roc, calibration and trend plots have bands. By default, for a few models.",
    ),
]
Size: TypeAlias = Annotated[
    str | None,
    Parameter(help="The width, or width x height: 3.5 or 3.5x3 in inches, 85mm, or 17x8cm."),
]
Dpi: TypeAlias = Annotated[int, WHOLE, Parameter(help="Dots per inch.")]

_SIZE = re.compile(r"(\d*\.?\d+)(?:[x×](\d*\.?\d+))?(in|cm|mm)?")
_IN_AN_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


def inches(size: str | None) -> float | tuple[float, float] | None:
    if size is None:
        return None
    if not (match := _SIZE.fullmatch(size.lower().replace(" ", ""))):
        raise InputError(
            "--size cannot be {size}. Write it as 3.5, 3.5x3, 85mm or 17x8cm.", size=quote(size)
        )
    width, height, unit = match.groups()
    per_inch = _IN_AN_INCH[unit or "in"]
    if height is None:
        return float(width) / per_inch
    return float(width) / per_inch, float(height) / per_inch
