"""Each row's influence: the derivative of a metric by that row's weight.

It is found from the metric's one formula, and it is all that standard errors, cluster corrections
and paired comparisons need to know about the metric.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from cutline.analysis.intervals import class_influence
from cutline.analysis.intervals.linearised import linearised
from cutline.arrays import Array, Floats, Values
from cutline.formulas import Metric, Reads
from cutline.formulas.ranking import SUMMED_TERMS
from cutline.formulas.registry import OF_ROWS
from cutline.formulas.tracing import Mean, TracedMeans, at_shares, trace_means, trace_ranking
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.prevalence import known_prevalence
from cutline.samples.sample import Sample
from cutline.summaries.counts import Counts, cells, flag
from cutline.summaries.influence import Response, response_of
from cutline.summaries.ranking import Ranking
from cutline.summaries.rows import BinaryRows, Rows
from cutline.summaries.terms import Means, Term, combined, term_at


class Influence(NamedTuple):
    sample: Sample
    of: Callable[..., Floats]  # from a block of the sample's rows
    scale: Values = (
        1.0  # about the size of each group's influences, where their powers could overflow
    )

    def less(self, other: "Influence | None", rows: Sequence[Rows]) -> Floats:
        """On a block of each one's rows, this influence minus any other, in units of the scale."""
        values = self.of(rows[0]) if other is None else self.of(rows[0]) - other.of(rows[1])
        if isinstance(self.scale, float) and self.scale == 1:
            return values
        scaled: Floats = values / rows[0].weights.grouping.at_rows(self.scale)
        return scaled


def others(second: Influence | None) -> list[Sample]:
    """The samples to scan beside the first, for `Influence.less`."""
    return [] if second is None else [second.sample]


def count_slopes(metric: Metric, counts: Counts) -> Values:
    """The derivative by each cell, with the total held fixed. Differences suit any user's formula."""
    base = np.array(counts)
    step = 1e-5 * np.where(base > 0, base, np.where(base > 0, base, np.inf).min(axis=0))
    only = np.eye(4).reshape(4, 4, *[1] * (base.ndim - 1))
    ups, downs = base + only * step, np.maximum(base - only * step, 0)
    tried = metric._replace(built_in=False)(Counts(*np.concatenate([ups, downs]).swapaxes(0, 1)))
    moves = (tried[:4] - tried[4:]) / (ups - downs).sum(axis=1)
    slopes = np.nan_to_num(moves, posinf=0, neginf=0)
    drift = (slopes * base).sum(axis=0) / base.sum(axis=0)
    centred = slopes - drift * (np.abs(drift) > 1e-7 * np.abs(slopes).max(axis=0))
    # A cell that holds every row has no slope, whatever rounding leaves.
    return centred * ((base > 0).sum(axis=0) > (base > 0))


def _by_part(values: Values, groups: tuple[int, ...]) -> Array:
    """A term's values with its parts, such as bins, along one first axis."""
    return np.asarray(values).reshape(-1, *groups)


@np.errstate(all="ignore")
def _mean_slopes(metric: Metric, means: Means, mass: Values) -> dict[Mean, Values]:
    """The metric's derivative by the total of each term that it reads."""
    groups = np.shape(mass)

    def moved(key: Mean, shape: tuple[int, ...], step: Values) -> Array:
        """The metric with each part of a term moved in turn, in every group at once."""
        parts = shape[: len(shape) - len(groups)]
        steps = np.eye(math.prod(parts)).reshape(-1, *parts, *[1] * len(groups))
        values = [
            metric.formula(TracedMeans(means, key, only * step), *metric.arguments)
            for only in steps
        ]
        return np.array(values).reshape(shape)

    slopes = {}
    for key, mean in trace_means(metric, means).means.items():
        # An imaginary step has no cancellation, so it needs no tuning to the term's scale.
        shape, size = np.shape(mean), np.abs(_by_part(mean, groups)).max(axis=0, initial=1e-200)
        values = moved(key, shape, 1e-20j * size)
        if values.dtype.kind == "c":
            slope = values.imag / (1e-20 * size)
        else:  # a function such as abs dropped the step, so take a real one
            step = 1e-6 * size
            slope = (moved(key, shape, step) - moved(key, shape, -step)) / (2 * step)
        slopes[key] = slope / mass
    return slopes


def _of_means(metric: Metric, sample: Sample, slopes: dict[Mean, Values]) -> Influence:
    centre = sum(
        _by_part(slope * sample.mean(*key), sample.shape).sum(axis=0)
        for key, slope in slopes.items()
    )

    def of(rows: Rows) -> Values:
        grouping = rows.weights.grouping
        terms = (combined(term_at(rows, *key), slope, grouping) for key, slope in slopes.items())
        return sum(terms, grouping.at_rows(-centre))

    def largest(rows: Rows) -> Values:
        return rows.weights.grouping.largest(np.abs(of(rows)))

    if metric.reads is not Reads.VALUES:
        return Influence(sample, of)
    # The first rows need not hold every group.
    size = np.max(sample.scan(largest, 2), axis=0) if sample.shape else sample.peek(largest, 256)
    return Influence(sample, of, np.ldexp(0.5, np.frexp(size)[1]))


class _Pooled:
    """Two models' means, as if their rows were one model's."""

    def __init__(self, first: Sample, second: Sample) -> None:
        self._first, self._second = first, second
        self.fixed, self.quantile, self.head_mean = first.fixed, first.quantile, first.head_mean

    def mean(self, term: Callable[..., Term], *arguments: Values) -> Values:
        return self._first.mean(term, *arguments) / 2 + self._second.mean(term, *arguments) / 2


def if_equally_good(
    metric: Metric, first: Sample, second: Sample
) -> tuple[Influence, Influence] | None:
    """Two models' influences as a score test takes them, or None where that changes nothing.

    Both have the slopes of their pooled rows. What they share, such as R²'s variance of the truth,
    then cancels from their difference, which leaves the test of their losses.
    """
    alone = _mean_slopes(metric, first, first.mass())
    pooled = _mean_slopes(metric, _Pooled(first, second), first.mass())
    if not any(
        np.any(abs(pooled[key] - slope) > 1e-9 * abs(slope)) for key, slope in alone.items()
    ):
        return None
    return _of_means(metric, first, pooled), _of_means(metric, second, pooled)


@np.errstate(all="ignore")
def rank_responses(metric: Metric, ranking: Ranking) -> list[tuple[Response, Values]]:
    """For each sum that the metric reads, its response and the metric's derivative by it."""
    traced = trace_ranking(metric)
    most = np.array([SUMMED_TERMS[term].most(ranking, *rest) for term, *rest in traced.sums])
    for_all_groups = [1] * (most.ndim - 1)
    slopes = np.array(traced.weights).reshape(-1, *for_all_groups)
    if not traced.weights:
        shares = np.array([ranking.sum(*key) for key in traced.sums]) / most
        steps = 1e-6 * np.eye(len(most)).reshape(len(most), -1, *for_all_groups)
        up, down = (at_shares(metric, traced.sums, shares[:, None] + by) for by in (steps, -steps))
        slopes = (up - down) / 2e-6

    def response(term: Callable[..., Floats], *arguments: float) -> Response:
        derivatives = SUMMED_TERMS[term].slopes
        return response_of(
            ranking, lambda s: term(s, *arguments), lambda s: derivatives(s, *arguments)
        )

    return [(response(*key), slope) for key, slope in zip(traced.sums, slopes / most, strict=True)]


def _of_ranking(metric: Metric, sample: BinarySample) -> Influence:
    if metric.rates is not None:
        linear, decided, _ = linearised(metric, sample)
        of = by_cell(decided, count_slopes(linear, decided.counts())).of
        return Influence(decided.holding(of), lambda rows: rows.pred)
    responses = rank_responses(metric, sample.row_ranking())

    def of_block(index: int, ranking: Ranking) -> Values:
        return reduce(add, (sums.of_rows(index, ranking, slope) for sums, slope in responses))

    return Influence(sample.by_rank(of_block), lambda rows: rows.pred)


def by_cell(sample: BinarySample, slopes: Floats) -> Influence:
    threshold = sample.threshold

    def of(rows: BinaryRows) -> Values:
        return rows.weights.grouping.pick(slopes, cells(rows.truth, flag(rows.pred, threshold)))

    return Influence(sample, of)


def _each_row(metric: Metric, sample: BinarySample) -> Sample:
    return _of_ranking(metric, sample).sample


def within_classes(influences: Influence) -> Influence:
    """Centred in each true class if the prevalence is known, since no row can then move it."""
    sample, of = influences.sample, influences.of
    if known_prevalence(sample) is None:
        return influences

    def by_class(rows: Rows) -> Floats:
        weighted = rows.weights.times(of(rows)).mass
        return np.array(
            [np.bincount(rows.truth, sums, 2) for sums in (weighted, rows.weights.mass)]
        )

    totals, masses = sample.total(by_class, 2)
    centres = totals / masses
    return influences._replace(of=lambda rows: of(rows) - centres.take(rows.truth))


@np.errstate(all="ignore")  # an empty cell or class has no slope, and no row to take one
def influence(metric: Metric, sample: Sample) -> Influence:
    """The metric and sample are as `Sample.suited` gives them."""
    return within_classes(_by_weight(metric, sample))


def _by_weight(metric: Metric, sample: Sample) -> Influence:
    if metric.reads in OF_ROWS:
        return _of_means(metric, sample, _mean_slopes(metric, sample, sample.mass()))
    if isinstance(sample, BinarySample):
        if metric.reads is Reads.RANKING:
            return _of_ranking(metric, sample)
        return by_cell(sample, count_slopes(metric, sample.counts()))
    assert isinstance(sample, ClassSample)
    if metric.reads is Reads.CLASS_COUNTS:
        return Influence(sample.labelled(), class_influence.of_counts(metric, sample))
    return Influence(class_influence.of_rankings(metric, sample, _each_row), lambda rows: rows.pred)
