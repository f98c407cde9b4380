"""A block of one model's rows, with the per-row quantities that formulas average."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers, Values
from cutline.inputs.rows import UNWEIGHTED, Weights


class Means(Protocol):
    """What formulas of per-row terms read."""

    def mean(self, term: Callable[..., Floats], *arguments: Any) -> Values:
        """The weighted mean of `term(rows, *arguments)`."""


def sigmoid(logits: Floats) -> Floats:
    small = np.exp(-np.abs(logits))
    return np.maximum(small, logits >= 0) / (1 + small)  # type: ignore[no-any-return]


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

    def log_likelihood(self) -> Floats:
        """The logarithm of the probability given to what happened."""
        if self.logits:
            margin = self.pred * (2.0 * self.truth - 1)
            return np.minimum(margin, 0) - np.log1p(np.exp(-np.abs(margin)))  # type: ignore[no-any-return]
        likelihood = np.subtract(~self.truth, self.pred, dtype=np.float64)
        return np.log(np.abs(likelihood, out=likelihood), out=likelihood)

    def squared_distance(self) -> Floats:
        miss = self.probability() - self.truth
        return np.square(miss, out=miss)
