"""One rate at a bound on another, as a linear formula of the counts at the chosen threshold.

The threshold is an estimate, so an error in the bounded rate moves the other along the curve. Their
sum has the variance of Linnet (1987), Statistics in Medicine 6:147-158.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.analysis import tuned
from cutline.arrays import Floats, Values
from cutline.formulas import Metric
from cutline.formulas.constrained import ROUNDING, attained, counts_at, none_flagged, sign, worst
from cutline.formulas.registry import UNBOUNDED
from cutline.samples.binary import BinarySample
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Ranking
from cutline.summaries.rows import BinaryRows


class Linearised(NamedTuple):
    metric: Metric  # of the counts
    decided: BinarySample  # the rows, flagged at the chosen threshold
    one_row: Values  # what the target gains if the bounded rate may get one more row wrong


def flagged_from(sample: BinarySample, threshold: Values) -> BinarySample:
    """The rows as labels, where each group has a threshold of its own."""

    def flagged(rows: BinaryRows) -> BinaryRows:
        return rows._replace(pred=rows.pred >= rows.weights.grouping.at_rows(threshold))

    return BinarySample(sample.derived(flagged), 0.5)


def best_of(
    ranking: Ranking, least: float, term: Callable[..., Floats], *by_group: Values
) -> Values:
    """The maximum of `term(counts, *by_group)` over the thresholds, in each group."""

    def of_block(index: int, held: Ranking) -> Values:
        s = held.steps(index)
        values = (ranking.at_steps(index, s, value) for value in by_group)
        return s.largest(term(counts_at(s), *values), least)

    best = ranking.combined(ranking.each_block(of_block), np.maximum)
    return np.maximum(best, term(none_flagged(ranking), *by_group))


def _chosen_threshold(metric: Metric, sample: BinarySample) -> Values:
    """The highest one that attains the value, or infinity if flagging no row does as well."""
    assert metric.rates is not None
    rates, (bound,), ranking = metric.rates, metric.arguments, sample.ranking()
    goal = sign(rates[0]) * np.asarray(sample.value(metric)) - ROUNDING

    def of_block(index: int, held: Ranking) -> Values:
        s = held.steps(index, every_score=True)
        best = attained(*rates, bound, counts_at(s)) >= ranking.at_steps(index, s, goal)
        return s.largest(np.where(best, held.blocks[index].scores(), -np.inf), -np.inf)

    threshold = ranking.combined(ranking.each_block(of_block), np.maximum)
    return np.where(threshold > -np.inf, threshold, np.inf)[()]


def _linearise(metric: Metric, sample: BinarySample) -> Linearised:
    assert metric.rates is not None
    (target, constraint), (bound,) = metric.rates, metric.arguments
    assert constraint.share is not None
    decided = flagged_from(sample, _chosen_threshold(metric, sample))
    whole, squares = (constraint.share(rows.counts())[1] for rows in (decided, decided.squared()))
    per_row = np.fmin(squares / whole / whole, 1.0)
    # The curve's slope is that of a chord, over about the bounded rate's own margin of error.
    reach = tuned.CHORD_ERRORS * np.sqrt(bound * (1 - bound) * per_row) + per_row
    ends = np.maximum(bound - reach, 0), np.minimum(bound + reach, 1)

    def at(c: Counts, end: Values) -> Values:
        return attained(target, constraint, end, c)

    low, high = (best_of(sample.ranking(), worst(target), at, end) for end in ends)
    slope = sign(target) * (low - high) / (ends[1] - ends[0])

    def formula(c: Counts) -> Values:
        return np.nan_to_num(target.formula(c)) + slope * np.nan_to_num(constraint.formula(c))

    linear = target._replace(formula=formula, share=None, range=UNBOUNDED, built_in=False)
    return Linearised(linear, decided, np.abs(slope) * per_row)


@np.errstate(all="ignore")
def linearised(metric: Metric, sample: BinarySample) -> Linearised:
    return sample.remember(("linearised", metric), lambda: _linearise(metric, sample))
