"""One true class a row: its confusion matrix, and two classes as such a pair."""

from typing import NamedTuple, Self

import numpy as np

from cutline.arrays import Array, Integers
from cutline.formulas import Metric, Reads
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.prevalence import for_inference
from cutline.samples.sample import Sample
from cutline.summaries.classes import (
    DENSE_CLASSES,
    ClassCounts,
    class_margins,
    confusion_matrix,
    from_margins,
    pair_codes,
)
from cutline.summaries.counts import cells, flag
from cutline.summaries.rows import BinaryRows, ClassRows

_LARGEST_MATRIX = 1 << 22


class _Pairs(NamedTuple):
    """The pairs of a true and a predicted class that occur, and the weight of each."""

    codes: Array
    totals: Array

    def __add__(self, other: "_Pairs") -> "_Pairs":  # type: ignore[override]
        return _counted(*map(np.append, self, other))


def _counted(codes: Array, mass: Array | None) -> _Pairs:
    distinct, inverse = np.unique(codes, return_inverse=True)
    return _Pairs(distinct, np.bincount(inverse, mass))


def _labelled(rows: ClassRows) -> ClassRows:
    predicted = Sample(rows).each_row(lambda block: block.predicted().astype(block.truth.dtype))
    return rows._replace(pred=predicted, logits=False)


def _normalised(rows: ClassRows) -> ClassRows:
    return rows._replace(pred=Sample(rows).each_row(ClassRows.probability), logits=False)


def _top_class(rows: ClassRows) -> BinaryRows:
    blocks = Sample(rows).scan(ClassRows.forecast)
    probability, right = map(np.concatenate, zip(*blocks, strict=True))
    return BinaryRows(right, probability, rows.weights)


class MulticlassSample(ClassSample):
    prototype: ClassRows
    rows: ClassRows

    @property
    def classes(self) -> int:  # type: ignore[override]
        return self.prototype.classes

    def labelled(self) -> Self:
        if self.prototype.pred.ndim == 1:
            return self
        return self.remember(
            "labelled",
            lambda: self.sharing_clusters(self.over(self.derived(_labelled, saved=True))),
        )

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if not metric.smoothing_df:
            return super().suited(metric)
        # A fit makes many passes, and reads only the top class's probability.
        return metric, self.remember("top", lambda: Sample(self.derived(_top_class, saved=True)))

    def _comparable(self) -> Self:
        if not self.prototype.logits:
            return self
        return self.remember("softmax", lambda: self.over(self.derived(_normalised, saved=True)))

    def counts(self) -> ClassCounts:
        def build() -> ClassCounts:
            tp, positives, flagged = self.labelled().total(class_margins)
            if self.weights.mass is None:  # whole numbers, so a pass of its own would find the same
                self.remember("support", lambda: positives)
            return from_margins(tp, positives, flagged, positives.sum(axis=-1, keepdims=True))

        return self.remember("counts", build)

    def _entries(self) -> tuple[Integers, Integers, Array]:
        # Each row counts for its true class, and if wrong for its predicted class too.
        truth, predicted = self.rows.truth, self.labelled().rows.predicted()
        wrong = np.flatnonzero(truth != predicted)
        rows = np.append(np.arange(self.length), wrong)
        classes = np.append(truth, predicted[wrong]).astype(np.intp)
        return rows, classes, cells(truth[rows] == classes, predicted[rows] == classes)

    def matrix(self) -> Array:
        if self.classes > DENSE_CLASSES:  # each block needs a matrix this large, so have few
            return self.labelled().total(confusion_matrix, 1 / 1024)
        return self.remember("matrix", lambda: self.labelled().total(confusion_matrix))

    def confusions(self) -> tuple[Array, Array, Array]:
        """The true class, predicted class and weight of every pair that occurs."""

        def count(rows: ClassRows) -> _Pairs:
            return _counted(pair_codes(rows.truth, rows.pred, rows.classes), rows.weights.mass)

        if self.classes**2 <= min(self.length, _LARGEST_MATRIX):
            pairs = np.flatnonzero(matrix := self.matrix())
            totals = matrix.ravel()[pairs]
        else:
            pairs, totals = self.labelled().total(count, 1 / 1024)
        return *np.divmod(pairs.astype(np.int64), self.classes), totals


class TwoClassSample(BinarySample):
    """A binary model, whose negative class can also be judged as a class in its own right."""

    def as_classes(self) -> MulticlassSample:
        def make(rows: BinaryRows) -> ClassRows:
            flagged = flag(rows.pred, self.threshold)
            return ClassRows(
                rows.truth.view(np.uint8), flagged.view(np.uint8), rows.weights, False, 2
            )

        key = ("classes", self.threshold)
        return self.remember(key, lambda: MulticlassSample(self.derived(make)))

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.reads is Reads.CLASS_COUNTS:
            return metric, self.as_classes()
        suited = super().suited(metric)
        return suited if self.weights.shift is None else for_inference(*suited)
