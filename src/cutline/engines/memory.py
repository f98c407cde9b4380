"""Summaries of rows that are in memory, each built once and only when asked for."""

import math
from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Floats, Integers, Values
from cutline.formulas import Metric, Reads
from cutline.inputs.columns import extent
from cutline.inputs.labels import encode_numbers
from cutline.inputs.rows import Weights
from cutline.summaries.counts import Counts, count_cells, flag
from cutline.summaries.keys import Order, descending_order, labelled_keys, widen
from cutline.summaries.ranking import Ranking, Tally, rank_keys, rank_rows
from cutline.summaries.rows import BinaryRows, weighted_total

Result = TypeVar("Result")


class BinarySample:
    """One binary model on one set of rows."""

    def __init__(
        self,
        rows: BinaryRows,
        threshold: float | None = None,
        bounds: tuple[Any, Any] | None = None,
    ) -> None:
        self.rows, self.threshold = rows, threshold
        self._order: list[Order] = []  # shared with reweighted twins, so that they sort once
        self._known: dict[Any, Any] = {} if bounds is None else {"bounds": bounds}

    def remember(self, key: Any, build: Callable[[], Result]) -> Result:
        if key not in self._known:
            self._known[key] = build()
        return self._known[key]  # type: ignore[no-any-return]

    def scan(
        self, work: Callable[..., Result], width: float = 1, *others: "BinarySample"
    ) -> list[Result]:
        """`work` on each block of rows, and on the same rows of any other models."""
        every = [self.rows, *(other.rows for other in others)]
        if len(self.rows.truth) * width <= parallel.BLOCK:
            return [work(*every)]
        return parallel.each_block(
            lambda span: work(*(rows.take(span) for rows in every)), len(self.rows.truth), width
        )

    @property
    def clustered(self) -> bool:
        return self.rows.weights.clusters is not None

    def clusters(self) -> Integers:
        """Each row's cluster, numbered without gaps."""
        codes = self.rows.weights.clusters
        assert codes is not None
        return self.remember("clusters", lambda: encode_numbers(codes)[0].astype(np.intp))

    def plain(self) -> bool:
        """Whether the rows are independent and weigh the same."""
        return not self.clustered and math.isclose(
            self.mass() ** 2, self.size() * self.squared().mass(), rel_tol=1e-12
        )

    def reweighted(self, mass: Floats) -> "BinarySample":
        twin = BinarySample(self.rows._replace(weights=Weights(mass)), self.threshold)
        twin._order = self._order
        return twin

    def squared(self) -> "BinarySample":
        """The same rows under their squared weights."""
        weights = self.rows.weights
        return (
            self.remember("squared", lambda: self.reweighted(weights.squares()))
            if weights.sampled
            else self
        )

    def at(self, threshold: float) -> "BinarySample":
        twin = copy(self)
        twin.threshold = threshold
        return twin

    def class_sizes(self) -> Floats:
        """The effective numbers of positives and negatives: Kish's, under sampling weights."""
        totals = np.array(self.counts(-math.inf)[:2])
        if not self.rows.weights.sampled:
            return totals
        return totals**2 / np.maximum(self.squared().counts(-math.inf)[:2], 1e-300)  # type: ignore[no-any-return]

    def fixed(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self.remember((function, *arguments), lambda: function(self, *arguments))

    def size(self) -> int:
        """How many rows these stand for."""
        count = self.rows.weights.copies
        return (
            len(self.rows.truth)
            if count is None
            else self.remember("size", lambda: int(count.sum()))
        )

    def mass(self) -> float:
        mass = self.rows.weights.mass
        return len(self.rows.truth) if mass is None else self.remember("mass", mass.sum)

    def mean(self, term: Callable[..., Any], *arguments: Any) -> Values:
        def total(rows: BinaryRows) -> Values:
            return weighted_total(term(rows, *arguments), rows.weights.mass)

        return self.remember((term, *arguments), lambda: sum(self.scan(total, 2)) / self.mass())

    def counts(self, threshold: float | None = None) -> Counts:
        at = self.threshold if threshold is None else threshold

        def count(rows: BinaryRows) -> Floats:
            return count_cells(rows.truth, flag(rows.pred, at), rows.weights.mass)

        def build() -> Counts:
            width = 1 if self.rows.weights.mass is not None else self.rows.pred.itemsize / 8
            first, *rest = self.scan(count, width)
            return Counts(*sum(rest, first))

        return self.remember(("counts", at), build)

    def _sortable(self) -> tuple[Any, Any, Any]:
        scores = widen(self.rows.pred)
        if scores is self.rows.pred:
            return scores, *self.remember("bounds", lambda: extent(scores))
        return scores, *extent(scores)

    def order(self) -> Order:
        if not self._order:
            self._order.append(descending_order(*self._sortable()))
        return self._order[0]

    def ranking(self) -> Ranking:
        return self.remember("ranking", self._rank)

    def _rank(self) -> Ranking:
        # Keys have no room for a weight, nor for an extended-precision score.
        if (
            self._order
            or self.clustered
            or self.rows.weights.mass is not None
            or self.rows.pred.itemsize > 8
        ):
            return self.row_ranking()
        scores, least, _ = self._sortable()
        return rank_keys(labelled_keys(scores, self.rows.truth, least))

    def row_ranking(self) -> Ranking:
        """A ranking that knows which row is where."""
        truth, pred, weights, _ = self.rows
        return self.remember(
            "row_ranking", lambda: rank_rows(self.order(), pred, truth, weights.mass)
        )

    def by_rank(self, values_of_block: Callable[[int], Floats]) -> "BinarySample":
        """These rows, holding values that were worked out for each block of `row_ranking`."""
        values, rows, spans = (
            np.empty(len(self.rows.truth)),
            self.order().rows,
            self.order().spans(),
        )

        def scatter(index: int) -> None:
            values[rows[spans[index]]] = values_of_block(index)

        self.row_ranking().each_block(scatter)
        twin = copy(self)
        twin.rows = self.rows._replace(pred=values)
        return twin

    def tally(self) -> Tally:
        return self.remember("tally", lambda: self.ranking().tally())

    def summary(self, reads: Reads) -> Any:
        if reads is Reads.COUNTS:
            return self.counts()
        return self.ranking() if reads is Reads.RANKING else self

    def value(self, metric: Metric) -> float:
        return float(metric(self.summary(metric.reads)))
