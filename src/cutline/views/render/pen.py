"""Text and marks in the user's Matplotlib style. Nothing here changes a global setting."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import rcParams, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.typing import ColorType

from cutline.errors import warn
from cutline.views.charts.chart import COLORS, DASHES, Series, letters_wide, wrapped
from cutline.views.content.document import visible
from cutline.views.language import translate
from cutline.views.render import fonts

_SYMBOLS = "os^DvPX*<>hp"  # with five kinds of dashes, no pair repeats before the 61st model
_LETTER = 0.58  # the usual width of one, over the font's size
_LEGIBLE = 8  # points


def points(size: str | float) -> float:
    """A font size, which a style may give as a word such as "large"."""
    return FontProperties(size=size).get_size_in_points()


def small() -> float:
    """The size of legends and notes: a step under the text's, if that is still easy to read."""
    return max(points("small"), min(points("medium"), _LEGIBLE))


def scale() -> float:
    """How much larger than usual a plot and its symbols should be, to suit the font."""
    return float((points("medium") / 10) ** 0.7)


def letter_inches(size: str | float) -> float:
    return _LETTER * points(size) / 72


def widest_line(texts: Iterable[str]) -> float:
    """Of these texts, in letters."""
    return max((letters_wide(line) for text in texts for line in text.split("\n")), default=0)


def mix(start: ColorType, end: ColorType, share: float) -> tuple[float, float, float]:
    red, green, blue = (1 - share) * np.array(to_rgb(start)) + share * np.array(to_rgb(end))
    return red, green, blue


def paper(ax: Axes) -> ColorType:
    """The colour behind the marks. Transparent Axes are taken to lie on white."""
    return ax.get_facecolor() if to_rgba(ax.get_facecolor())[3] else "white"


def keep_plain(text: Text) -> None:
    """Dollar signs stay as they are. Without any, the user's later `set_title` can still use math."""
    text.set(fontfamily=fonts.families(), usetex=False)
    if "$" in text.get_text():
        text.set_parse_math(False)


class Pen:
    """Puts text into the reader's language, and into letters that an installed font has."""

    def __init__(self, lang: str) -> None:
        self._lang, self._warned = lang, False

    def __call__(self, text: str, letters: float = np.inf) -> str:
        """In lines of about so many letters."""
        shown = visible(translate(text, self._lang))
        if not fonts.hangul_font() and fonts.HANGUL.search(shown):
            if not self._warned:
                self._warned = True
                warn(fonts.NO_FONT)
            shown = fonts.romanized(visible(text))
        return "\n".join(line.rstrip() for line in wrapped(shown, letters))


def color_of(ax: Axes, index: int | None) -> ColorType:
    """From the user's cycle. In place of Matplotlib's default one, colours safe for the colour-blind."""
    if index is None:
        return mix(paper(ax), rcParams["text.color"], 0.6)
    cycle = rcParams["axes.prop_cycle"]
    if cycle == rcParamsDefault["axes.prop_cycle"]:
        return COLORS[index % len(COLORS)]
    colors: list[ColorType] = cycle.by_key().get("color", [rcParams["text.color"]])
    return colors[index % len(colors)]


def _dashes(index: int) -> Any:
    pattern = DASHES[index % len(DASHES)]
    return (0, pattern) if pattern else "-"


def draw_series(ax: Axes, series: Series, dotted: bool) -> Artist | None:
    """Returns what stands for the series in a legend. `dotted` says if its colour also has dots."""
    color, shape, index = color_of(ax, series.color), series.shape, series.color or 0
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    width, size = rcParams["lines.linewidth"], rcParams["lines.markersize"] * scale()
    symbol, style = _SYMBOLS[index % len(_SYMBOLS)], dict[str, Any](color=color, marker="")
    if shape == "rule":
        for at in y:
            ax.axhline(at, color=color, linewidth=0.4 * width, alpha=0.35)
        return None
    if shape in ("area", "bars"):
        outline = (x, y) if len(x) else ([np.nan], [np.nan])
        return ax.fill(*outline, color=color, alpha=0.18 if shape == "area" else 0.4, lw=0)[0]
    if series.shade is not None:
        shades = LinearSegmentedColormap.from_list("", [to_rgba(color, 0.15), to_rgba(color, 0.9)])
        filled = np.ma.masked_equal(series.shade.T, 0)
        ax.pcolormesh(x, y, filled, cmap=shades, vmin=0, vmax=1, linewidth=0, rasterized=True)
        return ax.plot([], [], "s", color=color)[0]
    if shape == "line":
        style |= {"ls": _dashes(series.dash), "lw": width * (0.75 if series.color is None else 1)}
        if series.symbols:  # staggered, so that lines which run together show them all
            every = (0.05 + 0.2 * (index * 0.382 % 1), 0.2) if np.isfinite(x + y).any() else None
            style |= {"marker": symbol, "ms": 0.8 * size, "mew": 0.6 * width, "mfc": paper(ax)}
            style |= {"markevery": every}
        elif dotted:  # for the legend alone, to say whose the dots are
            style |= {"marker": symbol, "ms": 0.8 * size, "mew": 0, "markevery": []}
    elif shape == "guide":
        dashes = (0, (4, 3)) if series.color is None else _dashes(series.dash)
        style |= {"ls": dashes, "lw": 0.55 * width, "zorder": 1.9}
    elif shape == "dots":
        few = len(x) < 50
        style |= {"ls": "", "marker": symbol, "ms": (0.8 if few else 0.6) * size, "mew": 0}
        style |= {"alpha": 1 if few else 0.55}
    elif shape == "marker":
        # A hollow one belongs to no model, and so cannot be taken for the first model's in gray.
        hollow = series.color is None and len(x)
        face, edge = (paper(ax), color) if hollow else (color, paper(ax))
        style |= {"ls": "", "marker": symbol, "ms": (1 if hollow else 1.25) * size, "zorder": 3}
        style |= {"mfc": face, "mec": edge, "mew": 1 if hollow else 0.6}
    else:
        ring = shape == "ring"
        style |= {"ls": "", "marker": "o" if ring else "s", "ms": (1.9 if ring else 1.4) * size}
        style |= {"color": rcParams["text.color"], "fillstyle": "none", "mew": 0.8, "zorder": 4}
    return ax.plot(x, y, **style)[0]
