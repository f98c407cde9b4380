"""The figure that plots are drawn in: its size, and files of it as journals ask for them."""

from collections.abc import Iterable
from io import BytesIO
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib import pyplot, rc_context, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from cutline.errors import InputError, quote

Panels: TypeAlias = Axes | Iterable[Axes] | None
Size: TypeAlias = float | tuple[float, float] | None

FORMATS = (".png", ".tif", ".tiff", ".svg", ".pdf")
_SMALLEST, _LARGEST, _MOST_PIXELS = 1.5, 50, 80_000_000
_LEAST_DPI, _MOST_DPI = 50, 2_400


class EditableFigure(Figure):
    """A figure whose SVG and PDF files keep their text as text."""

    def savefig(self, *args: Any, outlines: bool = False, **kwargs: Any) -> None:
        """As Matplotlib's, whose defaults turn SVG text into outlines and use Type 3 fonts in PDF."""
        svg, pdf = ("path", 3) if outlines else ("none", 42)
        with rc_context({"svg.fonttype": svg, "pdf.fonttype": pdf, "ps.fonttype": pdf}):
            super().savefig(*args, **kwargs)


def listed_axes(ax: Panels) -> list[Axes]:
    axes = [] if ax is None else np.ravel(np.array(ax, object)).tolist()
    if not all(isinstance(panel, Axes) for panel in axes):
        raise InputError("ax must be a Matplotlib Axes, or a list or array of them.")
    return axes


def requested_size(size: Size, fixed_shape: bool) -> tuple[float | None, float | None]:
    """The width and height in inches, from `size` or the user's style. None is ours to choose.

    A style's height is for one ordinary panel, so it counts only for a plot of `fixed_shape`.
    """
    if size is None:
        width, height = rcParams["figure.figsize"]
        if [width, height] == rcParamsDefault["figure.figsize"]:
            return None, None
        return width, height if fixed_shape else None
    sides = np.ravel(np.array(size, object)).tolist()
    if len(sides) not in (1, 2) or not all(
        isinstance(side, Real) and _SMALLEST <= float(side) <= _LARGEST for side in sides
    ):
        raise InputError(
            "size must be a width, or a width and a height, of {least} to {most} inches, not {size}.",
            least=_SMALLEST,
            most=_LARGEST,
            size=quote(size),
        )
    return float(sides[0]), float(sides[1]) if len(sides) == 2 else None


def check_file(path: Path, dpi: int = 300) -> None:
    if not _LEAST_DPI <= dpi <= _MOST_DPI:
        raise InputError(
            "--dpi must be from {least} to {most:,}.", least=_LEAST_DPI, most=_MOST_DPI
        )
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            "{name} must end in .png, .tif, .tiff, .svg or .pdf.", name=quote(path.name)
        )


def image_bytes(ax: Axes, path: Path, dpi: int = 300) -> bytes:
    """The file of the Axes' figure, which is then closed."""
    figure, kind, image = ax.figure.figure, path.suffix.lower()[1:], BytesIO()
    assert isinstance(figure, Figure)
    try:
        if figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
            raise InputError(
                "The image would have over {most:,} pixels. Lower --dpi or --size.",
                most=_MOST_PIXELS,
            )
        figure.savefig(image, format=kind, dpi=dpi)
    finally:
        pyplot.close(figure)
    if kind in ("tif", "tiff"):  # journals ask for LZW compression and no alpha channel
        with Image.open(image) as drawn:
            flat = drawn.convert("RGB")
        flat.save(image := BytesIO(), "TIFF", compression="tiff_lzw", dpi=(dpi, dpi))
    return image.getvalue()
