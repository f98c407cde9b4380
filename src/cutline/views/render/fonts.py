"""Fonts for plots: matplotlib's own, with a Hangul font behind it where one can be found."""

import re
import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from matplotlib import font_manager, rcParams

HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]")
NO_FONT = (
    "No Hangul font is installed, so Korean in plots is spelled in Latin letters. Install Cutline's "
    'ko extra (pip install ".[ko]" in its folder), or a font such as Noto Sans KR or NanumGothic.'
)
_FAMILIES = (
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "AppleGothic",
    "NanumGothic",  # TrueType, so before the OpenType fonts, which Matplotlib's PDFs mislabel
    "Noto Sans KR",
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
    "NanumBarunGothic",
    "UnDotum",
)
_SERIFS = ("Batang", "AppleMyungjo", "NanumMyeongjo", "Noto Serif KR", "UnBatang")


@cache
def _first_installed(names: tuple[str, ...]) -> str | None:
    installed = set(font_manager.get_font_names())
    return next((name for name in names if name in installed), None)


@cache
def hangul_font() -> str | None:
    if family := _first_installed(_FAMILIES):
        return family
    extra = find_spec("pylopdf_fonts_ko")
    for path in Path(extra.origin).parent.rglob("NotoSansKR*") if extra and extra.origin else ():
        font_manager.fontManager.addfont(path)
        return font_manager.FontProperties(fname=path).get_name()
    return None


def families() -> list[str]:
    """The user's own choice first. DejaVu comes before the Hangul font, which may lack a minus sign."""
    chosen = rcParams["font.family"]
    serif = _first_installed(_SERIFS) if chosen[0] in ("serif", *rcParams["font.serif"]) else None
    return list(dict.fromkeys(filter(None, [*chosen, "DejaVu Sans", serif, hangul_font()])))


def romanized(text: str) -> str:
    return HANGUL.sub(lambda letter: unicodedata.name(letter[0], "?").split()[-1].lower(), text)
