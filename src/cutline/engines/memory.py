"""Summaries of rows that are in memory, each built once and only when asked for."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Floats, Values, inner
from cutline.formulas import Metric, Reads
from cutline.inputs.columns import extent
from cutline.summaries.counts import Counts, count_cells, flag
from cutline.summaries.keys import Order, descending_order, labelled_keys, widen
from cutline.summaries.ranking import Ranking, Tally, rank_keys, rank_rows
from cutline.summaries.rows import BinaryRows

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
        self._known: dict[Any, Any] = {} if bounds is None else {"bounds": bounds}

    def remember(self, key: Any, build: Callable[[], Result]) -> Result:
        if key not in self._known:
            self._known[key] = build()
        return self._known[key]  # type: ignore[no-any-return]

    def scan(self, work: Callable[[BinaryRows], Result], width: float = 1) -> list[Result]:
        rows = self.rows
        if len(rows.truth) * width <= parallel.BLOCK:
            return [work(rows)]
        return parallel.each_block(lambda span: work(rows.take(span)), len(rows.truth), width)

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

    def mean(self, term: Callable[..., Floats], *arguments: Any) -> Values:
        def total(rows: BinaryRows) -> Values:
            values, mass = term(rows, *arguments), rows.weights.mass
            return np.add.reduce(values) if mass is None else inner(values, mass)

        return self.remember((term, *arguments), lambda: sum(self.scan(total)) / self.mass())

    def counts(self, threshold: float | None = None) -> Counts:
        at = self.threshold if threshold is None else threshold
        assert at is not None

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
        return self.remember("order", lambda: descending_order(*self._sortable()))

    def ranking(self) -> Ranking:
        return self.remember("ranking", self._rank)

    def _rank(self) -> Ranking:
        truth, pred, mass = self.rows.truth, self.rows.pred, self.rows.weights.mass
        if mass is not None:
            return rank_rows(self.order(), pred, truth, mass)
        if pred.itemsize > 8:  # keys hold only the ranks of extended-precision scores
            return rank_rows(self.order(), pred, truth, np.ones(len(truth)))
        scores, least, _ = self._sortable()
        return rank_keys(labelled_keys(scores, truth, least))

    def tally(self) -> Tally:
        return self.remember("tally", lambda: self.ranking().tally())

    def summary(self, reads: Reads) -> Any:
        if reads is Reads.COUNTS:
            return self.counts()
        return self.ranking() if reads is Reads.RANKING else self

    def value(self, metric: Metric) -> float:
        return float(metric(self.summary(metric.reads)))
