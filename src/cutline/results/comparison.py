"""Models against each other, and across folds."""

import math
from dataclasses import dataclass
from statistics import NormalDist

CANNOT_TELL = "cannot tell"


@dataclass(frozen=True, slots=True)
class PairedTest:
    """The first model minus the second. The verdict speaks of the first."""

    first: str
    second: str
    slice: str | None
    metric: str
    difference: float
    lower: float
    upper: float
    p_value: float
    p_adjusted: float
    method: str
    verdict: str


@dataclass(frozen=True, slots=True)
class Difference(PairedTest):
    """A difference in a metric."""

    # For scores: the rows, or clusters, on which the first does better, as well, and worse.
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None


def detectable(row: Difference, level: float, pairs: int) -> float:
    """The true difference that these rows would show 80% of the time, among so many pairs.

    It is NaN for resamples that move in steps, whose spread says nothing of other differences.
    """
    if row.method.startswith("bootstrap") and row.difference in (0, row.lower, row.upper):
        return math.nan
    quantile, alpha = NormalDist().inv_cdf, 1 - level
    error = (row.upper - row.lower) / 2 / -quantile(alpha / 2)
    return error * (quantile(0.8) - quantile(alpha / 2 / pairs))


@dataclass(frozen=True, slots=True)
class FoldScore:
    model: str
    fold: str
    metric: str
    train: float | None
    test: float
    n: int


@dataclass(frozen=True, slots=True)
class Standing:
    """A model's place on the leaderboard.

    `overfit` is how much better the model does on the rows it was fitted to. The first model's
    interval allows for its having been picked from `picked_from` models that may be equal.
    """

    rank: int
    model: str
    metric: str
    test: float
    lower: float | None
    upper: float | None
    train: float | None
    overfit: float | None
    method: str | None
    verdict: str | None  # beside the first model
    picked_from: int | None


@dataclass(frozen=True, slots=True)
class CostDifference(PairedTest):
    """A difference in the cost per row to expect, with each model at its cheapest threshold."""

    first_threshold: float | None  # None for predicted labels
    second_threshold: float | None
    first_cost: float
    second_cost: float
