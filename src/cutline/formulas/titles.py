"""A metric by its printed title, in English or Korean: "재현율", "F1 (매크로)", "Top-5 accuracy"."""

import re
from collections.abc import Callable
from functools import lru_cache
from unicodedata import normalize

from cutline.formulas.averages import AVERAGES, averaged
from cutline.formulas.registry import (
    KOREAN_SYNONYMS,
    Metric,
    canonical,
    catalogue,
    derive_with,
    spelled_as,
)

# Between two digits a mark stays, so that f0_5 is never read as F5.
_SPACING = re.compile(r"(?<![\d\s_(),])[\s_(),]+|[\s_(),]+(?![\d.\s_(),])")


@lru_cache(maxsize=1024)
def squeezed(title: str) -> str:
    """Without the spaces, brackets and case in which typings of one title differ."""
    title = normalize("NFKC", title).replace(">=", "≥").replace("<=", "≤")
    return _SPACING.sub("", canonical(title))


@derive_with
def _by_title(name: str, find: Callable[[str], Metric | None]) -> Metric | None:
    typed = squeezed(name)
    for synonym, usual in KOREAN_SYNONYMS.items():
        typed = typed.replace(squeezed(synonym), squeezed(usual))
    for entry in catalogue():
        for title in (entry.korean, entry.label):
            if entry.built_in and (titled := spelled_as(entry, squeezed(title), typed)):
                return titled
    for average, titles in AVERAGES.items():
        for title in map(squeezed, titles):
            if typed.endswith(title) and (base := find(typed.removesuffix(title))):
                return averaged(base, average)
    return None
