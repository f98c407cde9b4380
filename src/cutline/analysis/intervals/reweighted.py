"""Any metric as a function of the rows' weights, for many sets of weights at once."""

from collections.abc import Callable, Hashable
from typing import TypeAlias

import numpy as np

from cutline.arrays import Array, Floats, Values
from cutline.formulas import Metric, Reads
from cutline.formulas.averages import Reweigh
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.sample import Sample
from cutline.summaries.blocks import Steps, steps_of
from cutline.summaries.classes import from_margins
from cutline.summaries.counts import Counts, cells, flag
from cutline.summaries.terms import Binned, Term, sorted_quantile, weighted_total

Statistic: TypeAlias = Callable[[Array], Values]  # from shape (resamples, rows) to (resamples,)


class StepsAsRanking:
    """A ranking that is one block, with a leading axis of resamples."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.positives, self.negatives = steps.positives[:, 0], steps.negatives[:, 0]

    def sum(self, term: Callable[..., Floats], *arguments: float) -> Values:
        return self._steps.over_positives(term(self._steps, *arguments))

    def max(self, term: Callable[[Steps], Floats], least: float = 0.0) -> Values:
        return self._steps.largest(term(self._steps), least)


class _Means:
    def __init__(self, sample: Sample, mass: Floats, terms: dict[Hashable, Values]) -> None:
        self._rows, self._terms = sample.rows, terms
        self._mass, self._total = mass, mass.sum(axis=1)
        self.head_mean = sample.head_mean
        self._fixed: dict[Hashable, Values] = {}

    def mean(self, term: Callable[..., Term], *arguments: object) -> Values:
        if any(isinstance(argument, np.ndarray) for argument in arguments):
            by_resample = (
                one[:, None] if isinstance(one, np.ndarray) else one for one in arguments
            )
            values: Values = term(self._rows, *by_resample)
        elif (values := self._terms.get((term, *arguments))) is None:
            values = self._terms[term, *arguments] = term(self._rows, *arguments)
        return weighted_total(values, self._mass) / self._total

    def quantile(self, term: Callable[..., Floats], share: float) -> Values:
        if term not in self._terms:
            order = (values := term(self._rows)).argsort()
            self._terms[term] = values[order], order
        values, order = self._terms[term]
        return sorted_quantile(values, self._mass.take(order, axis=1).cumsum(axis=1), share)

    def fixed(self, function: Callable[..., object], *arguments: Hashable) -> Values:
        if (function, *arguments) not in self._fixed:
            self._fixed[function, *arguments] = function(self, *arguments)
        return self._fixed[function, *arguments]


def _by_class(sample: ClassSample, members: Array, mass: Floats) -> Values:
    """The weight of each class, from codes or from a column of flags for each."""
    if members.ndim == 2:
        return np.einsum("bi,ik->bk", mass, members)
    return weighted_total(Binned(np.ones(1), members, sample.classes), mass).T


class _ClassRankings:
    def __init__(self, sample: ClassSample, mass: Floats, statistics: list[Statistic]) -> None:
        self._sample, self._mass, self._statistics = sample, mass, statistics

    def support(self) -> Values:
        return _by_class(self._sample, self._sample.rows.truth, self._mass)

    def each(self, metric: Metric, reweigh: Reweigh | None = None) -> Values:
        support, truth = self.support(), self._sample.rows.truth
        return np.transpose(
            [
                statistic(
                    self._mass if reweigh is None else self._mass * reweigh(support, code)[:, truth]
                )
                for code, statistic in enumerate(self._statistics)
            ]
        )

    def pooled(self, metric: Metric) -> Values:
        return self._statistics[0](np.tile(self._mass, self._sample.classes))


def _of_counts(metric: Metric, sample: BinarySample) -> Statistic:
    cell = cells(sample.rows.truth, flag(sample.rows.pred, sample.threshold))
    members = (cell == np.arange(4)[:, None]).astype(np.float64)

    def statistic(mass: Floats) -> Values:
        drawn = np.einsum("ci,bi->cb", members, mass)
        return metric(Counts(*(drawn * (sample.mass() / drawn.sum(axis=0)))))

    return statistic


def _of_ranking(metric: Metric, sample: BinarySample) -> Statistic:
    order = sample.order()
    positive, ends = sample.rows.truth[order.rows], np.flatnonzero(order.last)

    def statistic(mass: Floats) -> Values:
        ordered = mass.take(order.rows, axis=1)
        tp, fp = (
            (ordered * side).cumsum(axis=1).take(ends, axis=1) for side in (positive, ~positive)
        )
        return metric(StepsAsRanking(steps_of(tp, fp, (0, 0), tp[:, -1:], fp[:, -1:])))

    return statistic


def _of_class_counts(metric: Metric, sample: ClassSample) -> Statistic:
    truth, predicted = sample.rows.truth, sample.labelled().rows.predicted()

    def statistic(mass: Floats) -> Values:
        mass = mass * (sample.mass() / mass.sum(axis=1, keepdims=True))
        positives, flagged = _by_class(sample, truth, mass), _by_class(sample, predicted, mass)
        if truth.ndim == 2:  # a column of flags for each class
            right, total = _by_class(sample, truth & predicted, mass), mass
        else:
            right, total = _by_class(sample, truth, mass * (truth == predicted)), positives
        return metric(from_margins(right, positives, flagged, total.sum(axis=1, keepdims=True)))

    return statistic


def _of_class_rankings(metric: Metric, sample: ClassSample) -> Statistic:
    assert metric.base is not None
    columns = (
        [sample.flattened()]
        if metric.average == "micro"
        else map(sample.column, range(sample.classes))
    )
    statistics = [_of_ranking(metric.base, column) for column in columns]
    return lambda mass: metric(_ClassRankings(sample, mass, statistics))


_BY_SUMMARY: dict[Reads, Callable[..., Statistic]] = {
    Reads.COUNTS: _of_counts,
    Reads.RANKING: _of_ranking,
    Reads.CLASS_COUNTS: _of_class_counts,
    Reads.CLASS_RANKINGS: _of_class_rankings,
}


def under_weights(metric: Metric, sample: Sample) -> Statistic:
    if metric.reads in _BY_SUMMARY:
        return _BY_SUMMARY[metric.reads](metric, sample)
    terms: dict[Hashable, Values] = {}
    return lambda mass: metric(_Means(sample, mass, terms))
