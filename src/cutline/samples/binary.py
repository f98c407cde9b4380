"""A binary model's summaries: counts at a threshold, and the ranking of its scores."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np

from cutline.arrays import Array, Floats, Values
from cutline.formulas import Metric, Reads
from cutline.inputs.columns import extent
from cutline.inputs.grouping import Grouping
from cutline.inputs.rows import Weights
from cutline.samples.classifier import ClassifierSample, ClusterCounts
from cutline.samples.sample import Sample
from cutline.storage.ranges import stored_ranking
from cutline.storage.store import Stored
from cutline.summaries.counts import Counts, cells, count_cells, flag
from cutline.summaries.grouped import rank_in_order
from cutline.summaries.keys import Order, descending_order, labelled_keys, widen
from cutline.summaries.ranking import Ranking, Tally, rank_keys
from cutline.summaries.rows import BinaryRows, ValueRows


@np.errstate(divide="ignore")
def risk_threshold(risk: Values, logits: bool) -> Values:
    """The score at which the predicted probability is this risk."""
    return np.log(risk / (1 - risk)) if logits else risk


def _count(rows: BinaryRows, at: float | None) -> Floats:
    return count_cells(rows.truth, flag(rows.pred, at), rows.weights.mass, rows.weights.grouping)


class BinarySample(ClassifierSample):
    """One score a row, against a truth that is positive or negative."""

    prototype: BinaryRows
    rows: BinaryRows

    def __init__(
        self,
        rows: BinaryRows | Stored,
        threshold: float | None = None,
        bounds: tuple[float, float] | None = None,
        risks: bool = False,
    ) -> None:
        """`risks` says that the scores are probabilities or their logits."""
        super().__init__(rows)
        self.threshold, self._risks = threshold, risks
        if bounds is not None:
            self._known["bounds"], self._known["floor"] = bounds, bounds[0]
        elif risks and not self.prototype.logits:
            self._known["floor"] = 0

    def reweighted(self, change: Callable[[Weights], Weights]) -> Self:
        other = super().reweighted(change)
        other._known["orders"] = self.remember("orders", list)  # shared, so that they sort once
        return other

    def grouped(self, grouping: Grouping) -> Self:
        other = super().grouped(grouping)
        if "bounds" in self._known:
            other._known["bounds"] = self._known["bounds"]
        return other

    def at(self, threshold: float) -> Self:
        other = copy(self)
        other.threshold = threshold
        return other

    def _key_of_parts(self, name: str) -> Hashable:
        return name, self.threshold  # they keep it, and `at` shares what is remembered

    def squared(self) -> Self:
        other = super().squared()
        return (
            other
            if other.threshold == self.threshold or self.threshold is None
            else other.at(self.threshold)
        )

    def counts(self, threshold: float | None = None) -> Counts:
        at = self.threshold if threshold is None else threshold

        def build() -> Counts:
            width = (
                self.prototype.pred.itemsize / 8
                if self.weights.mass is None and not self.shape
                else 1
            )
            counts = Counts(*self.total(lambda rows: _count(rows, at), width))
            if self.shape and self.weights.mass is None:  # saves a pass for the groups' sizes
                self.remember("size", lambda: counts.total.astype(np.int64))
            return counts

        return self.remember(("counts", at), build)

    def counts_at_each(self, thresholds: Sequence[float]) -> Counts:
        """With a last axis of thresholds. A block is counted at them all while it is in the cache."""

        def count(rows: BinaryRows) -> Floats:
            return np.stack([_count(rows, at) for at in thresholds], axis=-1)

        return Counts(*self.remember(("counts", tuple(thresholds)), lambda: self.total(count)))

    def cluster_counts(self) -> ClusterCounts:
        def build() -> ClusterCounts:
            clusters, rows = self.clusters().max() + 1, self.rows
            slots = 4 * self.clusters() + cells(rows.truth, flag(rows.pred, self.threshold))
            counts = np.bincount(slots, self.weights.mass, 4 * clusters).reshape(-1, 4).T
            return ClusterCounts(np.zeros(clusters, np.intp), np.arange(clusters), counts)

        return self.remember(("cluster counts", self.threshold), build)

    def support(self) -> Floats:
        return np.array(self.counts(-math.inf)[1::-1]).T

    def class_sizes(self) -> Values:
        """The effective numbers of positives and negatives: Kish's, under sampling weights."""
        totals = np.array(self.counts(-math.inf)[:2])
        if not self.weights.sampled:
            return totals
        return totals**2 / np.maximum(self.squared().counts(-math.inf)[:2], 1e-300)

    def _bounds(self) -> tuple[float, float]:
        return self.remember("bounds", lambda: extent(self.rows.pred))

    def _sortable(self) -> tuple[Array, float, float]:
        scores = widen(pred := self.rows.pred)
        if scores is pred:
            return scores, *self._bounds()
        return scores, *extent(scores)

    def order(self) -> Order:
        orders: list[Order] = self.remember("orders", list)
        if not orders:
            orders.append(descending_order(*self._sortable(), self.weights.grouping))
        if (edges := orders[0].edges) is not None and self.weights.copies is None:
            self.remember("size", lambda: np.diff(edges))  # saves a pass
        return orders[0]

    def ranking(self) -> Ranking:
        return self.remember("ranking", self._rank)

    def _rank(self) -> Ranking:
        # Keys have no room for a weight or a group, nor for an extended-precision score.
        truth, pred, weights, _ = self.prototype
        if (
            self._known.get("orders")
            or "row_ranking" in self._known
            or weights.clusters is not None
            or weights.mass is not None
            or self.shape
            or pred.itemsize > 8
        ):
            return self.row_ranking()
        if self.store is not None:
            return stored_ranking(Stored(self.store, self.prototype, self.length), traced=False)
        # Keys only need a number that no score is below, to know whether signs differ.
        floor = self._known["floor"] if "floor" in self._known else self._bounds()[0]
        return rank_keys(labelled_keys(widen(pred), truth, floor))

    def row_ranking(self) -> Ranking:
        """A ranking that knows which row is where."""

        def build() -> Ranking:
            if self.store is not None:
                return stored_ranking(Stored(self.store, self.prototype, self.length), traced=True)
            return rank_in_order(self.order(), self.rows)

        return self.remember("row_ranking", build)

    def by_rank(self, values_of_block: Callable[[int, Ranking], Floats]) -> Sample:
        """These rows, holding values that were worked out for each block of `row_ranking`."""
        values = self.row_ranking().by_row(values_of_block)
        if self.store is None:
            return self.holding(lambda _: values)
        alone = values.derive(lambda chunk: ValueRows(chunk, chunk))
        prototype = ValueRows(np.empty(0), np.empty(0))
        return self.holding(
            lambda _, held: held.pred, Sample(Stored(alone, prototype, self.length))
        )

    def tally(self) -> Tally:
        return self.remember("tally", lambda: self.ranking().tally())

    def columns(self) -> Iterator["BinarySample"]:
        """The binary problems that thresholds apply to: here, only this one."""
        yield self

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.acts_at_parameter and self._risks:
            return metric, self.at(
                float(risk_threshold(metric.arguments[0], self.prototype.logits))
            )
        return metric, self

    def summary(self, reads: Reads) -> object:
        if reads is Reads.COUNTS:
            return self.counts()
        return self.ranking() if reads is Reads.RANKING else self
