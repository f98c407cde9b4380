"""Where each query's relevant items were ranked, from one sort of all the rows.

Every measure is its exact mean over the orders that tied scores could take: McSherry and Najork
(2008), "Computing information retrieval performance measures efficiently in the presence of tied
scores".
"""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeAlias

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values, code_type
from cutline.inputs.columns import extent
from cutline.inputs.grouping import Grouping
from cutline.inputs.labels import distinct_numbers
from cutline.parallel import each_block
from cutline.summaries.keys import descending_order, widen
from cutline.summaries.segments import Segments

Measure: TypeAlias = Callable[..., Floats]  # a method of `RankedLists`


def _places(runs: Segments) -> Integers:
    """Each entry's place in its run, from 0."""
    return np.arange(runs.edges[-1]) - runs.spread(runs.edges[:-1])


def _runs(sizes: Integers) -> Segments:
    return Segments(np.append(0, sizes.cumsum()))


class Measures:
    """One model's value on each query, by any measure. `compute` is asked for each only once."""

    def __init__(self, compute: Callable[..., Floats]) -> None:
        self._compute = compute
        self._known: dict[Hashable, Floats] = {}

    def of(self, measure: Measure, *arguments: float) -> Floats:
        if (key := (measure, *arguments)) not in self._known:
            self._known[key] = self._compute(measure, *arguments)
        return self._known[key]


class RankedLists:
    """One model's list for each query. Its measures are arrays with an entry a query.

    An item is relevant if its relevance is above 0. One whose score is minus infinity was not
    retrieved: it holds no rank, but counts toward recall and the ideal list. A measure that divides
    by the relevant items is NaN for a query that has none.

    Args:
        relevance: Each row's grade, which is also its gain.
        scores: Each row's score, the highest being ranked first. None may be NaN.
        queries: Each row's query.
    """

    def __init__(self, relevance: Array, scores: Array, queries: Grouping) -> None:
        scores = widen(scores)
        least, greatest = extent(scores)
        rows, last, edges = descending_order(scores, least, greatest, queries)
        assert edges is not None
        is_relevant = relevance if relevance.dtype == bool else relevance > 0

        def locate(span: slice) -> tuple[Integers, Array]:
            places = is_relevant.take(rows[span]).nonzero()[0]
            places += span.start
            if relevance is is_relevant:
                return places, np.ones(len(places), bool)
            return places, relevance.take(rows.take(places))

        places, gains = map(np.concatenate, zip(*each_block(locate, len(rows)), strict=True))
        self.sizes: Integers = np.diff(edges)
        # All that follows has an entry for each relevant item, by query and then by rank.
        self._items = Segments(places.searchsorted(edges))
        self._gains: Array = gains
        self._retrieved = scores.take(rows.take(places)) > least if least == -np.inf else None
        self._tied: Integers | None = None  # how many rows share its score, unless none ever does
        if not last.all():
            bounds = np.append(0, last.nonzero()[0] + 1)
            tie = bounds.searchsorted(places, "right")
            places = bounds.take(tie - 1)
            self._tied = bounds.take(tie) - places
        places -= self._items.spread(edges[:-1])
        self._above = places  # how many rows score higher

    @np.errstate(invalid="ignore")
    def measure(self, measure: Measure, *arguments: float) -> Floats:
        """One of the methods below, with no warning where it is NaN."""
        return measure(self, *arguments)

    @property
    def relevant(self) -> Integers:
        """How many relevant items each query has."""
        return self._items.sizes

    def _total(self, values: Array) -> Floats:
        """The sum over each query's relevant items that were retrieved."""
        return self._items.reduce(
            np.add, values if self._retrieved is None else values * self._retrieved
        )

    def _at_rank(self, worth: Floats) -> Values:
        """Each item's mean worth over the ranks that it could take. Later ranks are worth 0."""
        if self._tied is None:
            return np.append(worth, 0).take(self._above, mode="clip")
        running = np.append(0, worth.cumsum())
        ends = running.take(self._above + self._tied, mode="clip")
        return (ends - running.take(self._above, mode="clip")) / self._tied

    def _ranks(self, k: float | None) -> Floats:
        longest = self.sizes.max()
        return np.arange(1.0, (longest if k is None else min(k, longest)) + 1)

    @cached_property
    def _relevant_in_ties(self) -> tuple[Integers, Integers]:
        """For each item, how many relevant ones score higher, and how many score the same."""
        places = _places(self._items)
        ties = Segments(
            np.append(
                ((places == 0) | (np.diff(self._above, prepend=0) != 0)).nonzero()[0], len(places)
            )
        )
        return ties.spread(places.take(ties.edges[:-1])), ties.spread(ties.sizes)

    def hits(self, k: float) -> Floats:
        """How many relevant items are in the top k."""
        return self._total(self._at_rank(np.ones_like(self._ranks(k))))

    def dcg(self, k: float | None = None) -> Floats:
        """The sum of the top k gains, each over log₂(1 + its rank)."""
        return self._total(self._gains * self._at_rank(1 / np.log2(1 + self._ranks(k))))

    def ideal_dcg(self, k: float | None = None) -> Floats:
        """The DCG of the best possible order."""
        discounts = 1 / np.log2(1 + self._ranks(k))
        if not len(self._gains):
            return np.zeros(len(self.sizes))
        codes, grades = distinct_numbers(self._gains)
        if len(grades) == 1:
            by_count: Floats = np.append(0, discounts.cumsum()) * grades
            return by_count.take(self.relevant, mode="clip")
        span = len(self.sizes) * len(grades)
        keys = self._items.spread(
            np.arange(0, span, len(grades), dtype=code_type(max(span, 2**17)))
        )
        np.add(keys, codes, out=keys, casting="unsafe")
        keys.sort()  # so each query's best grades come last
        top = _runs(np.minimum(self.relevant, len(discounts)))
        places = _places(top)
        best = keys.take(top.spread(self._items.edges[1:] - 1) - places) % len(grades)
        return top.reduce(np.add, grades.take(best) * discounts.take(places))

    def ndcg(self, k: float | None = None) -> Floats:
        return self.dcg(k) / self.ideal_dcg(k)

    def precision(self, k: float) -> Floats:
        return self.hits(k) / k

    def recall(self, k: float) -> Floats:
        return self.hits(k) / self.relevant

    @cached_property
    def _first_hits(self) -> tuple[Segments, Integers, Floats]:
        """The ranks that each query's first relevant item could take, and their relative chances."""
        answered = self._total(np.ones(len(self._above), bool)) > 0
        first = self._items.edges[:-1][answered]
        choices = answered.astype(np.intp)
        if self._tied is None:
            return _runs(choices), self._above[first] + 1, np.ones(len(first))
        tied, relevant = self._tied[first], self._relevant_in_ties[1][first]
        choices[answered] = tied - relevant + 1
        runs, owner = _runs(choices), np.arange(len(first)).repeat(choices[answered])
        passed = _places(runs)
        # After j irrelevant items of a tie of t with r relevant, the chance is ∝ C(t − j − 1, r − 1).
        steps = np.log1p((1 - relevant[owner]) / (tied[owner] - passed) * (passed > 0))
        return runs, self._above[first][owner] + passed + 1, np.exp(runs.running(steps))

    def _mean_at_first_hit(self, values: Array) -> Floats:
        runs, _, chances = self._first_hits
        return runs.reduce(np.add, values * chances) / runs.reduce(np.add, chances, empty=1.0)

    def hit_rate(self, k: float) -> Floats:
        return self._mean_at_first_hit(self._first_hits[1] <= k)

    def reciprocal_rank(self, k: float = np.inf) -> Floats:
        ranks = self._first_hits[1]
        return self._mean_at_first_hit((ranks <= k) / ranks)

    def average_precision(self, k: float | None = None) -> Floats:
        """An item past rank k adds nothing, but counts among the relevant ones that divide the sum."""
        if self._tied is None:
            precisions = (_places(self._items) + 1) / (self._above + 1)
            within = precisions if k is None else precisions * (self._above < k)
            return self._total(within) / self.relevant
        higher, same = self._relevant_in_ties
        # Each earlier place in an item's tie holds another relevant item with this chance.
        chance = (same - 1) / np.maximum(self._tied - 1, 1)
        ranks = self._ranks(k)
        in_top = 1.0 if k is None else self._at_rank(np.ones_like(ranks))
        reciprocal = self._at_rank(1 / ranks)
        precisions = chance * in_top + (higher + 1 - chance * (self._above + 1)) * reciprocal
        return self._total(precisions) / self.relevant

    def auc(self) -> Floats:
        """NaN also where every item is relevant. One that was not retrieved wins no pair."""
        irrelevant = self.sizes - self.relevant
        higher, same = self._relevant_in_ties
        lost = self._above - higher + (0 if self._tied is None else (self._tied - same) / 2)
        return self._total(self._items.spread(irrelevant) - lost) / (self.relevant * irrelevant)

    def _at_or_above(self) -> tuple[Integers, Integers]:
        """For each item, how many relevant ones score at least as high, and how many of all."""
        higher, same = self._relevant_in_ties
        return higher + same, self._above + (1 if self._tied is None else self._tied)

    def label_precision(self) -> Floats:
        """Average precision where a tie takes its last rank. It is 1 with no relevant item."""
        relevant, every = self._at_or_above()
        total = self._total(relevant / every)
        return np.where(self.relevant, total / np.maximum(self.relevant, 1), 1)

    def misordered_share(self) -> Floats:
        """Of the pairs of a relevant item and an irrelevant one, those lost or tied; 0 with none."""
        relevant, every = self._at_or_above()
        pairs = self.relevant * (self.sizes - self.relevant)
        return self._total(every - relevant) / np.maximum(pairs, 1)
