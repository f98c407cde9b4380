"""Any metric as a function of the rows' weights, for many sets of weights at once."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import TypeAlias

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values
from cutline.formulas import Metric, Reads
from cutline.formulas.averages import Reweigh
from cutline.formulas.ranking import ROC_TERMS
from cutline.formulas.tracing import trace_ranking
from cutline.inputs.labels import distinct_numbers
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.sample import Sample
from cutline.summaries.blocks import Steps
from cutline.summaries.classes import from_margins, pair_codes
from cutline.summaries.counts import Counts, cells, flag
from cutline.summaries.terms import Squared, Term, sorted_quantile, weighted_total

Statistic: TypeAlias = Callable[[Array], Values]  # from shape (resamples, rows) to (resamples,)


class ByCell:
    """A statistic that cannot tell a cell's rows apart, so it needs only each cell's total."""

    def __init__(self, cells: Integers, count: int, of_totals: Statistic) -> None:
        self.cells, self.count, self.of_totals = cells, count, of_totals
        self._slots = cache(lambda sets: (cells + count * np.arange(sets)[:, None]).ravel())

    def totals(self, mass: Floats) -> Floats:
        totals = np.bincount(self._slots(len(mass)), mass.ravel(), len(mass) * self.count)
        return np.asarray(totals, np.float64).reshape(len(mass), self.count)

    def __call__(self, mass: Floats) -> Values:
        return self.of_totals(self.totals(mass))


class _StepsAsRanking:
    """A ranking that is one block, with a leading axis of resamples."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.positives, self.negatives = steps.positives[:, 0], steps.negatives[:, 0]

    def sum(self, term: Callable[..., Floats], *arguments: float) -> Values:
        return self._steps.over_positives(term(self._steps, *arguments))

    def max(self, term: Callable[[Steps], Floats], least: float = 0.0) -> Values:
        return self._steps.largest(term(self._steps), least)


def _stored(term: Term) -> Term:
    """With its squares worked out, once for all resamples."""
    if isinstance(term, list):
        return list(map(_stored, term))
    return np.square(term.values) if isinstance(term, Squared) else term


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
            values = self._terms[term, *arguments] = _stored(term(self._rows, *arguments))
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
    slots = members + sample.classes * np.arange(len(mass))[:, None]
    totals = np.bincount(slots.ravel(), mass.ravel(), len(mass) * sample.classes)
    return totals.reshape(len(mass), -1)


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


def _running(totals: Array) -> Floats:
    """Whole numbers are converted afterwards, since NumPy accumulates them far faster."""
    return totals.cumsum(axis=1).astype(np.float64, copy=False)


def of_scores(metric: Metric, gained: Array, lost: Array) -> ByCell:
    """A metric of a ranking, from the positives at each descending score and then the negatives.

    The cells are each step's positives, the negatives between steps, and those that tie with one.
    """
    positive, negative = gained > 0, lost > 0  # which classes each score has
    positive[0] |= not positive.any()
    starts_step = positive
    if trace_ranking(metric).terms <= ROC_TERMS:  # positives with no negative between are one step
        starts_step = positive & (negative | np.append(True, (negative | ~positive)[:-1]))
    steps_so_far = starts_step.cumsum()
    steps, any_tied = int(steps_so_far[-1]), bool((positive & negative).any())

    def statistic(totals: Array) -> Values:
        drawn = totals[:, :steps]
        running = _running(totals[:, steps : 2 * steps + 1])
        at_or_above = above = running[:, :-1]
        if any_tied:
            tied = totals[:, 2 * steps + 1 :]
            ties = _running(tied)
            at_or_above, running = above + ties, running[:, -1:] + ties[:, -1:]
            above = at_or_above - tied
        tp, drawn = _running(drawn), drawn.astype(np.float64, copy=False)
        return metric(
            _StepsAsRanking(Steps(drawn, tp, at_or_above, above, tp[:, -1:], running[:, -1:]))
        )

    cells = np.concatenate(
        [np.maximum(steps_so_far - 1, 0), steps_so_far + steps + steps * (positive & negative)]
    )
    return ByCell(cells, (2 + any_tied) * steps + 1, statistic)


def _of_ranking(metric: Metric, sample: BinarySample) -> Statistic:
    order = sample.order()
    rank = order.last.cumsum() - order.last
    slots = rank + (rank[-1] + 1) * ~sample.rows.truth[order.rows]
    by_score = of_scores(metric, *np.bincount(slots, minlength=2 * rank[-1] + 2).reshape(2, -1))
    cells = np.empty(sample.length, np.intp)
    cells[order.rows] = by_score.cells[slots]
    return ByCell(cells, by_score.count, by_score.of_totals)


def _alike(truth: Array, predicted: Array, classes: int) -> tuple[Integers, Integers]:
    """One row for each pair of a truth and a prediction that occurs, and each row's pair."""
    if truth.ndim == 1:
        pairs = distinct_numbers(pair_codes(truth, predicted, classes))[0]
    else:
        pairs = np.zeros(len(truth), np.intp)
        for byte in np.packbits(np.hstack([truth, predicted]), axis=1).T:
            pairs = distinct_numbers(pairs.astype(np.int64) << 8 | byte)[0]
    examples = np.empty(int(pairs.max()) + 1, np.intp)
    examples[pairs] = np.arange(len(pairs))
    return examples, pairs


def _of_class_counts(metric: Metric, sample: ClassSample) -> Statistic:
    truth, predicted = sample.rows.truth, sample.labelled().rows.predicted()
    examples, pairs = _alike(truth, predicted, sample.classes)
    truth, predicted = truth[examples], predicted[examples]

    def statistic(mass: Floats) -> Values:
        mass = mass * (sample.mass() / mass.sum(axis=1, keepdims=True))
        positives, flagged = _by_class(sample, truth, mass), _by_class(sample, predicted, mass)
        if truth.ndim == 2:  # a column of flags for each class
            right, total = _by_class(sample, truth & predicted, mass), mass
        else:
            right, total = _by_class(sample, truth, mass * (truth == predicted)), positives
        return metric(from_margins(right, positives, flagged, total.sum(axis=1, keepdims=True)))

    return ByCell(pairs, len(examples), statistic)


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
