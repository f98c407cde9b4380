"""Summaries for several classes or labels: each one against the rest is a binary sample."""

import math
from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Array, Floats, Values
from cutline.engines.binary import BinarySample
from cutline.engines.sample import Sample
from cutline.formulas import Metric, Reads, lookup
from cutline.formulas.averages import Reweigh
from cutline.inputs.rows import Weights
from cutline.summaries.classes import (
    DENSE_CLASSES,
    ClassCounts,
    confusion_matrix,
    from_margins,
    margins,
    pair_codes,
)
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows, ClassRows, LabelRows

Result = TypeVar("Result")


class ClassSample(Sample):
    """A multiclass model, whose rows are `ClassRows`, or a multilabel one, with `LabelRows`."""

    @property
    def multilabel(self) -> bool:
        return isinstance(self.rows, LabelRows)

    @property
    def classes(self) -> int:
        return int(self.rows.truth.shape[1] if self.multilabel else self.rows.classes)

    def labelled(self) -> Self:
        """With predicted classes in the place of scores, found once."""
        if self.multilabel or self.rows.pred.ndim == 1:
            return self

        def build() -> Any:
            predicted = self.each_row(lambda rows: rows.predicted().astype(rows.truth.dtype))
            return self.over(self.rows._replace(pred=predicted, logits=False))

        labelled: Self = self.remember("labelled", build)
        return labelled

    def counts(self) -> ClassCounts:
        def build() -> ClassCounts:
            tp, positives, flagged = np.sum(self.labelled().scan(margins), axis=0)
            return from_margins(
                tp, positives, flagged, self.mass() if self.multilabel else positives.sum()
            )

        return self.remember("counts", build)

    def matrix(self) -> Values:
        """The confusion matrix, with true classes as rows."""
        if self.classes > DENSE_CLASSES:  # blocks would each need a matrix this large
            return confusion_matrix(self.labelled().rows)
        return self.remember(
            "matrix", lambda: np.sum(self.labelled().scan(confusion_matrix), axis=0)
        )

    def confusions(self) -> tuple[Array, Array, Array]:
        """The true class, predicted class and weight of every pair that occurs."""
        rows = self.labelled().rows
        if self.classes**2 <= self.length:
            pairs = np.flatnonzero(matrix := self.matrix())
            totals = matrix.ravel()[pairs]
        else:
            pairs, inverse = np.unique(
                pair_codes(rows.truth, rows.pred, self.classes), return_inverse=True
            )
            totals = np.bincount(inverse, self.weights.mass)
        return *np.divmod(pairs.astype(np.int64), self.classes), totals

    def hits(self) -> BinarySample:
        """Whether each row was wholly right, as a model that should flag every row."""

        def right(rows: Any) -> Any:
            same = rows.predicted() == rows.truth
            return same.all(axis=1) if self.multilabel else same

        return self.remember(
            "hits",
            lambda: BinarySample(
                BinaryRows(
                    np.ones(self.length, bool), self.labelled().each_row(right), self.weights
                ),
                0.5,
            ),
        )

    def column(self, code: int, factors: Floats | None = None) -> BinarySample:
        """One class's scores against the rest. `factors` reweigh the rows of each true class."""
        truth, pred, weights = self.rows[:3]
        if factors is not None:
            weights = Weights(
                factors[truth] if weights.mass is None else factors[truth] * weights.mass
            )
        scores = pred == code if pred.ndim == 1 else np.ascontiguousarray(pred[:, code])
        if self.rows.logits and not self.multilabel:  # rows' logits compare only once normalised
            scores = self.remember("softmax", lambda: self.each_row(ClassRows.probability))[
                :, code
            ].copy()
        flags = np.ascontiguousarray(truth[:, code]) if self.multilabel else truth == code
        return BinarySample(
            BinaryRows(flags, scores, weights, self.rows.logits and self.multilabel),
            self.rows.threshold if self.multilabel else 0.5,
        )

    def each_class(self, work: Callable[[int], Result]) -> list[Result]:
        """A class to a thread, unless one is big enough for all of them, or too small to hand over."""
        codes = range(self.classes)
        return (
            parallel.each(work, codes)
            if parallel.BLOCK // 16 <= self.length <= 16 * parallel.BLOCK
            else list(map(work, codes))
        )

    def support(self) -> Values:
        def count(rows: Any) -> Values:
            mass = rows.weights.mass
            if self.multilabel:
                return (
                    rows.truth.sum(axis=0)
                    if mass is None
                    else np.einsum("i,ij->j", mass, rows.truth)
                )
            return np.bincount(rows.truth, mass, self.classes)

        return self.remember("support", lambda: count(self.rows).astype(np.float64))

    def each(self, metric: Metric, reweigh: Reweigh | None = None) -> Values:
        support = self.support()

        def of_class(code: int) -> float:
            if not support[code]:
                return math.nan
            return self.column(code, None if reweigh is None else reweigh(support, code)).value(
                metric
            )

        return self.remember(
            ("each", metric.name, reweigh), lambda: np.array(self.each_class(of_class))
        )

    def flattened(self) -> BinarySample:
        """Every class's column, one after another, as one binary problem."""
        columns = [self.column(code).rows for code in range(self.classes)]
        truth, pred = (np.concatenate([rows[field] for rows in columns]) for field in (0, 1))
        mass = self.weights.mass
        return BinarySample(
            BinaryRows(truth, pred, Weights(None if mass is None else np.tile(mass, self.classes)))
        )

    def pooled(self, metric: Metric) -> Values:
        return self.remember(("pooled", metric.name), lambda: self.flattened().value(metric))

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.name == "accuracy":
            return metric, self.hits()
        if metric.name == "balanced_accuracy":
            return lookup("recall_macro"), self
        if metric.name == "brier":  # every class adds its own squared distance
            return metric._replace(range=(0.0, 2.0)), self
        if metric.reads is Reads.COUNTS:
            return metric._replace(reads=Reads.CLASS_COUNTS), self
        return metric, self.labelled() if metric.reads is Reads.LABELS else self

    def summary(self, reads: Reads) -> Any:
        return self.counts() if reads is Reads.CLASS_COUNTS else self


class PredictedClass(BinarySample):
    """One class's predicted label against the rest. Its counts are known, so rows are rarely needed."""

    def __init__(self, parent: ClassSample, code: int) -> None:
        self._parent, self._code = parent, code
        self.weights, self.length, self._known = parent.weights, parent.length, {}
        self.threshold = parent.rows.threshold if parent.multilabel else 0.5

    @property
    def rows(self) -> Any:
        return self._parent.labelled().column(self._code).rows

    def counts(self, threshold: float | None = None) -> Counts:
        return Counts(*(cell[self._code] for cell in self._parent.counts()))

    def clusters(self) -> Any:
        return self._parent.clusters()

    def size(self) -> int:
        return self._parent.size()

    def squared(self) -> Self:
        return type(self)(self._parent.squared(), self._code)
