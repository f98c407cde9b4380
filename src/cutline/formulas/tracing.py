"""What a formula reads, found by running it on a summary that takes notes.

A metric's default interval and test follow from this, so a new formula need not declare them.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Floats, Values
from cutline.formulas.ranking import SUMMED_TERMS, twice_outranked
from cutline.formulas.registry import Metric
from cutline.summaries.terms import Means, Term, hashable

RankSum: TypeAlias = tuple[Callable[..., Floats], *tuple[float, ...]]  # a term and its arguments
Mean: TypeAlias = tuple[Callable[..., Term], *tuple[Hashable, ...]]


class TracedMeans:
    """Notes the means and quantiles that a formula reads, and can add a step to one mean."""

    def __init__(self, summary: Means, moved: Mean | None = None, step: Values = 0) -> None:
        self._summary, self._moved, self._step = summary, moved, step
        self.fixed, self.head_mean = summary.fixed, summary.head_mean
        self.means: dict[Mean, Values] = {}
        self.quantiles: dict[tuple[Callable[..., Floats], float], Values] = {}

    def mean(self, term: Callable[..., Term], *arguments: Values) -> Values:
        key: Mean = (term, *hashable(arguments)) if arguments else (term,)
        self.means[key] = mean = self._summary.mean(*key)
        return mean + self._step if key == self._moved else mean

    def quantile(self, term: Callable[..., Floats], share: float) -> Values:
        self.quantiles[term, share] = self._summary.quantile(term, share)
        return self.quantiles[term, share]


def trace_means(metric: Metric, summary: Means) -> TracedMeans:
    traced = TracedMeans(summary)
    with np.errstate(all="ignore"):
        metric.formula(traced, *metric.arguments)
    return traced


class _TracedRanking:
    """Notes what a formula reads, and gives each sum as a share of the most that it could be."""

    def __init__(self, shares: Mapping[RankSum, Values], totals: tuple[float, float]) -> None:
        self.positives, self.negatives = np.array(totals)
        self._shares = shares
        self.sums: list[RankSum] = []
        self.maxima: list[Callable[..., Floats]] = []

    def sum(self, term: Callable[..., Floats], *arguments: float) -> Values:
        key: RankSum = (term, *arguments)
        self.sums.append(key)
        most = SUMMED_TERMS[term].most(self, *arguments) if term in SUMMED_TERMS else 1.0
        return self._shares.get(key, 0.5) * most

    def max(self, term: Callable[..., Floats], least: float = 0.0) -> Values:
        self.maxima.append(term)
        return np.float64(0.5)


@np.errstate(all="ignore")
def at_shares(
    metric: Metric, sums: tuple[RankSum, ...], shares: Floats, totals: tuple[float, float] = (1, 1)
) -> Values:
    """A ranking formula at each column of `shares`, which has a row for each of its sums."""
    ranking = _TracedRanking(dict(zip(sums, shares, strict=True)), totals)
    return metric.formula(ranking, *metric.arguments)


class RankFormula(NamedTuple):
    """What a formula reads of a ranking, and how its value depends on that."""

    sums: tuple[RankSum, ...]
    terms: frozenset[Callable[..., Floats]]  # of its sums and its maxima
    has_influence: bool = False  # whether it depends only on sums whose derivatives are known
    weights: tuple[float, ...] = ()  # if it is linear in the sums' shares, the coefficient of each
    span: tuple[float, float] = (-np.inf, np.inf)  # and then its least and greatest value

    @property
    def counts_pairs(self) -> bool:
        """Whether it is the Mann-Whitney statistic, on any scale."""
        return bool(self.weights) and self.terms == {twice_outranked}


@lru_cache(maxsize=1024)
@np.errstate(all="ignore")
def trace_ranking(metric: Metric) -> RankFormula:
    metric.formula(traced := _TracedRanking({}, (1, 1)), *metric.arguments)
    sums = tuple(dict.fromkeys(traced.sums))
    terms = frozenset([*traced.maxima, *(key[0] for key in sums)])
    if traced.maxima or not sums or not terms <= SUMMED_TERMS.keys():
        return RankFormula(sums, terms)
    scattered = np.sin(np.outer(np.arange(1, len(sums) + 1), np.arange(1, 33))) ** 2
    values = at_shares(metric, sums, scattered)
    # The sums' influences leave out the classes' sizes, so the formula must divide those out.
    if not np.allclose(at_shares(metric, sums, scattered, (30, 700)), values, equal_nan=True):
        return RankFormula(sums, terms)
    corners = at_shares(metric, sums, np.eye(len(sums), len(sums) + 1))
    origin, weights = corners[-1], corners[:-1] - corners[-1]
    if not np.allclose(origin + weights @ scattered, values):
        return RankFormula(sums, terms, True)
    span = origin + weights.clip(max=0).sum(), origin + weights.clip(min=0).sum()
    return RankFormula(sums, terms, True, tuple(weights.tolist()), span)
