"""A block of one model's rows, with the per-row quantities that formulas average."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers, Values, inner
from cutline.inputs.rows import UNWEIGHTED, Weights


class Means(Protocol):
    """What formulas of per-row terms read."""

    def mean(self, term: Callable[..., Any], *arguments: Any) -> Values:
        """The weighted mean of `term(rows, *arguments)`, whose last axis is the rows."""

    def fixed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function(self, *arguments)`: a pivot, such as a centre, that no row's influence moves."""


class Binned(NamedTuple):
    """A term that each row adds to one bin of several."""

    values: Floats
    bin: Integers
    bins: int


def weighted_total(term: Floats | Binned, mass: Floats | None) -> Values:
    """A term summed over rows. Masses of shape (resamples, rows) add a last axis."""
    if isinstance(term, Binned):
        weighted = term.values if mass is None else term.values * mass
        if weighted.ndim == 1:
            return np.bincount(term.bin, weighted, term.bins)
        return np.transpose([np.bincount(term.bin, row, term.bins) for row in weighted])
    if mass is None:
        return np.add.reduce(term, -1)
    if mass.ndim == 2 and np.isinf(term).any():  # a row that was not drawn adds 0, not 0 · ∞
        return np.where(mass > 0, term * mass, 0).sum(axis=-1)
    return inner(term, mass)


def sigmoid(logits: Floats) -> Values:
    small = np.exp(-np.abs(logits))
    return np.maximum(small, logits >= 0) / (1 + small)


class BinaryRows(NamedTuple):
    truth: Flags
    pred: Array
    weights: Weights = UNWEIGHTED
    logits: bool = False

    def take(self, rows: Integers | slice) -> "BinaryRows":
        return BinaryRows(self.truth[rows], self.pred[rows], self.weights.take(rows), self.logits)

    def probability(self) -> Floats:
        scores = self.pred.astype(np.float64, copy=False)
        return sigmoid(scores) if self.logits else scores

    def logit(self) -> Floats:
        scores = self.pred.astype(np.float64, copy=False)
        return scores if self.logits else np.log(scores / (1 - scores))

    def forecast(self) -> tuple[Floats, Array]:
        """The probability that calibration judges, and whether what it forecast came true."""
        return self.probability(), self.truth

    def log_likelihood(self) -> Values:
        """The logarithm of the probability given to what happened."""
        if self.logits:
            margin = self.pred * (2.0 * self.truth - 1)
            return np.minimum(margin, 0) - np.log1p(np.exp(-np.abs(margin)))
        likelihood = np.subtract(~self.truth, self.pred, dtype=np.float64)
        return np.log(np.abs(likelihood, out=likelihood), out=likelihood)

    def squared_distance(self) -> Floats:
        miss = self.probability() - self.truth
        return np.square(miss, out=miss)
