"""Several classes or labels: each one against the rest is a binary sample."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Array, Floats, Integers, Values
from cutline.formulas import Metric, Reads
from cutline.formulas.averages import Reweigh
from cutline.inputs.grouping import Grouping
from cutline.inputs.labels import distinct_numbers
from cutline.samples.binary import BinarySample
from cutline.samples.classifier import ClassifierSample, ClusterCounts
from cutline.samples.sample import Sample
from cutline.storage.store import Stored
from cutline.summaries.classes import (
    ClassCounts,
)
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows, ClassRows, LabelRows, ValueRows

Result = TypeVar("Result")


class ClassSample(ClassifierSample):
    """What multiclass and multilabel models share."""

    prototype: ClassRows | LabelRows
    rows: ClassRows | LabelRows
    classes: int

    def threshold_of(self, code: int) -> float | None:
        """The threshold of a class's column."""
        return 0.5

    def labelled(self) -> Self:
        """With no more in its rows than predicting needs."""
        return self

    def _comparable(self) -> Self:
        """With scores that can be ranked across rows."""
        return self

    @abstractmethod
    def counts(self) -> ClassCounts: ...

    @abstractmethod
    def _entries(self) -> tuple[Integers, Integers, Array]:
        """The row, class and cell of all but the true negatives."""

    def cluster_counts(self) -> ClusterCounts:
        def count() -> tuple[Integers, Floats]:
            rows, classes, cell = self._entries()
            if not len(rows):  # no label is true or predicted
                return rows, np.empty((4, 0))
            slots, pairs = distinct_numbers(self.clusters()[rows] * self.classes + classes)
            mass = None if self.weights.mass is None else self.weights.mass[rows]
            return pairs, Grouping(slots, len(pairs)).by_bin(cell, mass, 4).astype(np.float64)

        def build() -> ClusterCounts:
            pairs, counts = count()
            clusters, classes = np.divmod(pairs, self.classes)
            masses = self.cluster_masses()[clusters]
            rest = masses - counts.sum(axis=0)  # the true negatives, or rounding error
            counts[3] = np.where(rest > 4 * np.spacing(masses), rest, 0.0)
            return ClusterCounts(classes, clusters, counts)

        return self.remember("cluster counts", build)

    def hits(self) -> BinarySample:
        """Whether each row was wholly right, as a model that should flag every row."""

        def make(rows: ClassRows | LabelRows) -> BinaryRows:
            right = Sample(rows).each_row(type(rows).right)
            return BinaryRows(np.ones(len(right), bool), right, rows.weights)

        return self.remember(
            "hits", lambda: self.sharing_clusters(BinarySample(self.labelled().derived(make), 0.5))
        )

    def column(self, code: int, factors: Floats | None = None) -> BinarySample:
        """One class's scores against the rest. `factors` reweigh the rows of each true class."""

        def make(rows: ClassRows | LabelRows) -> BinaryRows:
            column = rows.column(code)
            if factors is None:
                return column
            return column._replace(weights=rows.weights.times(rows.of_true_class(factors)))

        def build() -> BinarySample:
            rows = self._comparable().derived(make, saved=True)
            column = BinarySample(rows, self.threshold_of(code))
            return self.sharing_clusters(column) if factors is None else column

        # In memory, a column is cheap to make and dear to keep. In a store it is the other way.
        kept = self.store is not None and factors is None
        return self.remember(("column", code), build) if kept else build()

    def columns(self) -> Iterator[BinarySample]:
        return map(self.column, range(self.classes))

    def each_class(
        self, work: Callable[[int], Result], codes: Sequence[int] | None = None
    ) -> list[Result]:
        """A class to a thread, unless one is big enough for all of them, or too small to hand over."""
        codes = range(self.classes) if codes is None else codes
        if self.store is None and parallel.BLOCK // 16 <= self.length <= 16 * parallel.BLOCK:
            return parallel.each(work, codes)
        return list(map(work, codes))

    def class_totals(self, values_of: Callable[..., Floats | None], *others: Sample) -> Floats:
        """For each class, a value's total over its rows; their number where it is None."""

        def add_up(rows: ClassRows | LabelRows, held: ValueRows | None = None) -> Array:
            return rows.by_true_class(values_of(held or rows))

        return self.total(add_up, 1, *others).astype(np.float64)

    def support(self) -> Floats:
        return self.remember("support", lambda: self.class_totals(lambda rows: rows.weights.mass))

    def each(self, metric: Metric, reweigh: Reweigh | None = None) -> Floats:
        """Each class's value against the rest, along the last axis; NaN where it has no rows."""
        support = self.support()

        def of_class(code: int) -> Values:
            factors = None if reweigh is None else reweigh(support, code)
            return self.column(code, factors).value(metric)

        def build() -> Floats:
            present, values = support > 0, np.full(support.shape, math.nan)
            if codes := np.flatnonzero(present.reshape(-1, self.classes).any(axis=0)).tolist():
                values[..., codes] = np.transpose(self.each_class(of_class, codes))
            return np.where(present, values, math.nan)

        return self.remember(("each", metric.name, reweigh), build)

    def flattened(self) -> BinarySample:
        """Every class's column, one after another, as one binary problem."""
        classes = self.classes

        def make(rows: ClassRows | LabelRows) -> BinaryRows:
            truth, pred, *_ = zip(*map(rows.column, range(classes)), strict=True)
            weights = rows.weights.only(rows.weights.mass)
            repeated = weights.take(np.tile(np.arange(len(rows.truth)), classes))
            return BinaryRows(np.concatenate(truth), np.concatenate(pred), repeated)

        rows = self._comparable().derived(make)
        return BinarySample(
            rows._replace(length=self.length * classes) if isinstance(rows, Stored) else rows
        )

    def pooled(self, metric: Metric) -> Values:
        return self.remember(("pooled", metric.name), lambda: self.flattened().value(metric))

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.of_whole_rows:
            return metric, self.hits()
        metric = metric.over_classes()
        return metric, self.labelled() if metric.reads is Reads.LABELS else self

    def summary(self, reads: Reads) -> object:
        return self.counts() if reads is Reads.CLASS_COUNTS else self


class PredictedClass(BinarySample):
    """One class's predicted label against the rest, or every class's along a last axis.

    The counts are known, so rows are rarely needed.
    """

    def __init__(self, parent: ClassSample, code: int | slice = slice(None)) -> None:
        self.parent, self.code = parent, code
        self.weights, self.length, self._known = parent.weights, parent.length, {}
        self.store = parent.store
        self.threshold = None if isinstance(code, slice) else parent.threshold_of(code)
        self.shape = (*parent.shape, parent.classes) if isinstance(code, slice) else parent.shape

    @cached_property
    def prototype(self) -> BinaryRows:  # type: ignore[override]
        assert not isinstance(self.code, slice)
        return self.parent.labelled().column(self.code).prototype

    def counts(self, threshold: float | None = None) -> Counts:
        return Counts(*(cell[..., self.code][()] for cell in self.parent.counts()))

    def clusters(self) -> Integers:
        return self.parent.clusters()

    def cluster_count(self) -> Values:
        return self.parent.cluster_count()

    def size(self) -> Values:
        return self.parent.size()

    def squared(self) -> Self:
        return type(self)(self.parent.squared(), self.code)

    def split(self) -> list[Self]:
        def build() -> list[Self]:
            codes = np.arange(self.parent.classes)[self.code].ravel().tolist()
            return [type(self)(part, code) for part in self.parent.split() for code in codes]

        return self.remember("split", build)
