"""A block of one model's rows, for each task, with the per-row quantities that formulas average."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers, Values, inner, sigmoid
from cutline.inputs.rows import UNWEIGHTED, Weights
from cutline.summaries.counts import Counts, flag, flag_columns

if TYPE_CHECKING:
    from cutline.summaries.queries import Measures

Chosen: TypeAlias = Integers | slice


def _wide(values: Array) -> Floats:
    return values.astype(np.float64, copy=False)


class BinaryRows(NamedTuple):
    truth: Flags
    pred: Array
    weights: Weights = UNWEIGHTED
    logits: bool = False

    def take(self, rows: Chosen) -> "BinaryRows":
        return BinaryRows(self.truth[rows], self.pred[rows], self.weights.take(rows), self.logits)

    def probability(self) -> Values:
        return sigmoid(_wide(self.pred)) if self.logits else _wide(self.pred)

    def logit(self) -> Values:
        scores = _wide(self.pred)
        return scores if self.logits else np.log(scores / (1 - scores))

    def forecast(self) -> tuple[Floats, Array]:
        """The probability that calibration judges, and whether what it forecast came true."""
        return self.probability(), self.truth

    def margin(self) -> Values:
        """How far the score leans toward what happened."""
        return self.pred * (2.0 * self.truth - 1)

    def log_likelihood(self) -> Values:
        """The logarithm of the probability given to what happened."""
        if self.logits:
            margin = self.margin()
            return np.minimum(margin, 0) - np.log1p(np.exp(-np.abs(margin)))
        likelihood = (~self.truth).astype(np.float64)
        likelihood -= self.pred
        return np.log(np.abs(likelihood, out=likelihood), out=likelihood)

    def squared_distance(self) -> Values:
        miss = self.probability() - self.truth
        return np.square(miss, out=miss)


class ClassRows(NamedTuple):
    """Classes as codes. `pred` holds predicted codes, or a column of scores for each class."""

    truth: Integers
    pred: Array
    weights: Weights
    logits: bool
    classes: int

    def take(self, rows: Chosen) -> "ClassRows":
        return ClassRows(
            self.truth[rows], self.pred[rows], self.weights.take(rows), self.logits, self.classes
        )

    def predicted(self) -> Values:
        """The most probable class; the first of them where several tie."""
        return self.pred if self.pred.ndim == 1 else self.pred.argmax(axis=1)

    def right(self) -> Values:
        return self.predicted() == self.truth

    def column(self, code: int) -> BinaryRows:
        """One class against the rest."""
        pred = self.pred
        scores = pred == code if pred.ndim == 1 else np.ascontiguousarray(pred[:, code])
        return BinaryRows(self.truth == code, scores, self.weights, self.logits)

    def by_true_class(self, values: Floats | None) -> Array:
        """A value's total over each class's rows; their number where it is None."""
        return self.weights.grouping.by_bin(self.truth, values, self.classes).T

    def of_true_class(self, values: Floats) -> Values:
        """For each row, its class's entry of values that are shaped as `by_true_class` gives."""
        return self.weights.grouping.pick(values.T, self.truth)

    def own(self, columns: Array) -> Values:
        """Each row's entry in its true class's column."""
        return columns[np.arange(len(self.truth)), self.truth]

    def _log_probability(self) -> Values:
        top = self.pred.max(axis=1, keepdims=True)
        shifted = np.where(self.pred == top, 0.0, _wide(self.pred) - top)
        return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))

    def probability(self) -> Values:
        if self.pred.ndim == 1:
            return _wide(self.pred[:, None] == np.arange(self.classes))
        return np.exp(self._log_probability()) if self.logits else _wide(self.pred)

    def forecast(self) -> tuple[Floats, Array]:
        predicted = self.predicted()
        return self.probability()[np.arange(len(predicted)), predicted], predicted == self.truth

    def margin(self) -> Values:
        others = self.pred.astype(np.float64)
        others[np.arange(len(others)), self.truth] = -np.inf
        return self.own(self.pred) - others[np.arange(len(others)), others.argmax(axis=1)]

    def log_likelihood(self) -> Values:
        return (
            self.own(self._log_probability())
            if self.logits
            else np.log(self.own(self.probability()))
        )

    def squared_distance(self) -> Values:
        miss = np.array(self.probability())
        miss[np.arange(len(miss)), self.truth] -= 1
        return inner(miss, miss)


class LabelRows(NamedTuple):
    """Several labels a row: a column of flags, and one of scores, for each."""

    truth: Flags
    pred: Array
    weights: Weights
    logits: bool
    threshold: float | tuple[float, ...] | None  # for all labels, or for each

    def take(self, rows: Chosen) -> "LabelRows":
        return LabelRows(
            self.truth[rows], self.pred[rows], self.weights.take(rows), self.logits, self.threshold
        )

    def predicted(self) -> Values:
        if isinstance(self.threshold, tuple):
            return flag_columns(self.pred, self.threshold)
        return flag(self.pred, self.threshold)

    def right(self) -> Values:
        return (self.predicted() == self.truth).all(axis=1)

    def column(self, code: int) -> BinaryRows:
        flags, scores = (np.ascontiguousarray(each[:, code]) for each in (self.truth, self.pred))
        return BinaryRows(flags, scores, self.weights, self.logits)

    def by_true_class(self, values: Floats | None) -> Values:
        total = self.weights.grouping.total
        return np.transpose([total(flags, values) for flags in np.ascontiguousarray(self.truth.T)])

    def of_true_class(self, values: Floats) -> Values:
        """For each row, the sum of its labels' values."""
        return inner(self.truth, self.weights.grouping.at_rows(values.T).T)

    def row_counts(self) -> Counts:
        """Each row's own counts, over its labels."""
        predicted = self.predicted()
        tp, flagged, positives = (
            _wide(np.einsum("ij->i", flags, dtype=np.int32))
            for flags in (self.truth & predicted, predicted, self.truth)
        )
        return Counts(
            tp, flagged - tp, positives - tp, self.truth.shape[1] - flagged - positives + tp
        )


class ValueRows(NamedTuple):
    truth: Array
    pred: Floats
    weights: Weights = UNWEIGHTED

    def take(self, rows: Chosen) -> "ValueRows":
        return ValueRows(self.truth[rows], self.pred[rows], self.weights.take(rows))


class QueryRows(NamedTuple):
    """A row for each query: its number of relevant items, and its place in `measures`."""

    truth: Integers
    pred: Integers
    weights: Weights
    measures: "Measures"

    def take(self, rows: Chosen) -> "QueryRows":
        return QueryRows(self.truth[rows], self.pred[rows], self.weights.take(rows), self.measures)


Rows: TypeAlias = BinaryRows | ClassRows | LabelRows | QueryRows | ValueRows
