"""What a paper's table of results states."""

from dataclasses import dataclass
from typing import NamedTuple

from cutline.results.estimate import Estimate
from cutline.results.summary import WhatWasRead


class Size(NamedTuple):
    """The whole data or one slice, counted without weights."""

    rows: int
    events: int | None  # None unless one class is the positive one
    clusters: int | None  # None unless the user gave them


class Entry(NamedTuple):
    estimate: Estimate  # with folds, its method is the one that was widened for refitting
    fraction: tuple[int, int] | None  # numerator and denominator, where both are numbers of rows
    allows_for_refitting: bool


@dataclass(frozen=True)
class Paper:
    read: WhatWasRead
    entries: tuple[Entry, ...]
    # By slice; first the whole data (None), or the one slice asked for.
    sizes: dict[str | None, Size]
    positive: str | None  # the positive class
    typed_names: frozenset[str]  # the metrics as the user named them, which may be by alias
    sliced: bool
    level: float
    resamples: int
