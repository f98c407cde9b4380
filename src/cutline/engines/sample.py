"""One model on one set of rows. Each summary is built once, and only when asked for."""

import math
from collections.abc import Callable
from copy import copy
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Floats, Integers, Values
from cutline.formulas import Metric, Reads
from cutline.inputs.labels import encode_numbers
from cutline.inputs.rows import Weights
from cutline.summaries.rows import Chosen, ValueRows
from cutline.summaries.terms import quantile, weighted_total

Result = TypeVar("Result")


def members_of(codes: Integers) -> list[Integers]:
    """The rows that hold each code."""
    order = np.argsort(codes, kind="stable")
    return [order[a:b] for a, b in pairwise([0, *np.cumsum(np.bincount(codes)).tolist()])]


class Sample:
    """What every task shares, which is all that regression needs."""

    def __init__(self, rows: Any) -> None:
        self._rows = rows
        self.weights: Weights = rows.weights
        self.length = len(rows.truth)
        self._known: dict[Any, Any] = {}

    @property
    def rows(self) -> Any:
        return self._rows

    def over(self, rows: Any) -> Self:
        """The same model on other rows, knowing nothing of them yet."""
        twin = copy(self)
        Sample.__init__(twin, rows)
        return twin

    def take(self, chosen: Chosen) -> Self:
        return self.over(self.rows.take(chosen))

    def holding(self, values: Floats) -> "Sample":
        """These rows, with a value that was worked out for each in the place of its prediction."""
        twin = Sample(ValueRows(self.rows.truth, values, self.weights))
        twin._known = {
            key: self._known[key] for key in self._known.keys() & {"clusters", "size", "mass"}
        }
        return twin

    def remember(self, key: Any, build: Callable[[], Result]) -> Result:
        if key not in self._known:
            self._known[key] = build()
        found: Result = self._known[key]
        return found

    def scan(
        self, work: Callable[..., Result], width: float = 1, *others: "Sample"
    ) -> list[Result]:
        """`work` on each block of rows, and on the same rows of any other models."""
        every = [self.rows, *(other.rows for other in others)]
        if every[0].pred.ndim == 2:
            width = max(width, every[0].pred.shape[1])
        if self.length * width <= parallel.BLOCK:
            return [work(*every)]
        return parallel.each_block(
            lambda span: work(*(rows.take(span) for rows in every)), self.length, width
        )

    def size(self) -> int:
        """How many rows these stand for."""
        copies = self.weights.copies
        return self.length if copies is None else self.remember("size", lambda: int(copies.sum()))

    def mass(self) -> float:
        return (
            self.length
            if self.weights.mass is None
            else self.remember("mass", self.weights.mass.sum)
        )

    def effective_size(self) -> float:
        """Kish's number of equally weighted rows that would tell as much."""
        return self.mass() ** 2 / self.squared().mass()

    @property
    def clustered(self) -> bool:
        return self.weights.clusters is not None

    def clusters(self) -> Integers:
        """Each row's cluster, numbered without gaps."""
        codes = self.weights.clusters
        assert codes is not None
        return self.remember("clusters", lambda: encode_numbers(codes)[0].astype(np.intp))

    def cluster_count(self) -> int:
        return int(self.clusters().max()) + 1

    def folds(self) -> dict[int, Self]:
        """The sample on each fold that it has rows in."""
        codes = self.weights.folds
        if codes is None:
            return {}

        def build() -> dict[int, Any]:
            parts = {
                fold: self.take(rows) for fold, rows in enumerate(members_of(codes)) if len(rows)
            }
            return {
                fold: part.reweighted(part.weights.within_fold()) for fold, part in parts.items()
            }

        return self.remember("folds", build)

    def distinct_size(self) -> int:
        """How many rows of evidence: a row that was tested in several splits is one."""
        distinct = None if self.weights.repeats is None else self.weights.distinct()
        return self.size() if distinct is None else round(distinct.sum())

    def plain(self) -> bool:
        """Whether the rows are independent and weigh the same."""
        return not self.clustered and math.isclose(
            self.effective_size(), self.size(), rel_tol=1e-12
        )

    def reweighted(self, weights: Weights) -> Self:
        return self.over(self.rows._replace(weights=weights))

    def squared(self) -> Self:
        """The same rows under their squared weights."""
        if not self.weights.sampled:
            return self
        return self.remember("squared", lambda: self.reweighted(Weights(self.weights.squares())))

    def mean(self, term: Callable[..., Any], *arguments: Any) -> Values:
        def total(rows: Any) -> Values:
            return weighted_total(term(rows, *arguments), rows.weights.mass)

        def build() -> Values:
            first, *rest = self.scan(total, 2)
            return sum(rest, first) / self.mass()

        return self.remember((term, *arguments), build)

    def each_row(self, term: Callable[..., Floats]) -> Floats:
        first, *rest = self.scan(term)
        return np.concatenate([first, *rest]) if rest else first

    def quantile(self, term: Callable[..., Floats], share: float) -> Values:
        def build() -> Values:
            if share == 1:
                return np.max(self.scan(lambda rows: term(rows).max(), 2))
            return quantile(self.each_row(term), self.weights.mass, share)

        return self.remember(("quantile", term, share), build)

    def glance(self, term: Callable[..., Floats]) -> float:
        return float(term(self.rows.take(slice(0, 4096))).mean())

    def fixed(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self.remember((function, *arguments), lambda: function(self, *arguments))

    def suited(self, metric: Metric) -> tuple[Metric, "Sample"]:
        """The formula and the view of these rows that give this metric."""
        return metric, self

    def summary(self, reads: Reads) -> Any:
        return self

    def value(self, metric: Metric) -> float:
        metric, sample = self.suited(metric)
        return float(metric(sample.summary(metric.reads)))
