"""Intervals and paired errors for a mean that people's checks correct. See docs/methods.md."""

from typing import NamedTuple

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.frames import Interval
from cutline.analysis.intervals import units
from cutline.analysis.intervals.influence import Influence, influence
from cutline.analysis.intervals.proportions import wilson
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import Spread, among_rows, cluster_inflation, spread
from cutline.arrays import Values, where
from cutline.formulas import Metric
from cutline.formulas.audited import (
    PREDICTION_POWERED,
    checked,
    checked_mean,
    judge_gap,
    judge_variance,
    tuned_slope,
)
from cutline.formulas.notes import first_of, text_where
from cutline.formulas.registry import UNIT
from cutline.inputs.settings import Settings
from cutline.samples.audited import FEWEST_TO_TUNE, AuditedSample
from cutline.summaries.rows import Rows
from cutline.text import say

_SUSPECT_GAP = 5.0  # standard errors
_CHECKED_ALONE = say(
    "With fewer than {rows} audited rows, this is their mean alone.", rows=FEWEST_TO_TUNE
)
_NOT_RANDOM = say(
    "The judge scores the audited rows unlike the rest. Unless they were drawn at random, this is"
    " biased."
)


class _Checks(NamedTuple):
    """What one model's checked rows allow, in each group."""

    involved: Influence
    units: Values  # the rows or clusters that hold a check
    tuning: Values  # what the slope's having been fitted to them multiplies a variance by
    unseen: Values  # the variance of the judge's errors that they may have missed


def _checks(metric: Metric, sample: AuditedSample) -> _Checks:
    involved, rows = Influence(sample, checked), sample.effective_size()
    if sample.clustered:
        count = units.of_clusters(involved, None, involved).count
    else:
        count = units.of_rows(involved, None, involved)[0].count
    slope = sample.fixed(tuned_slope) * sample.uses_judge()
    explained, unchecked = slope**2 * judge_variance(sample), 1 - sample.mean(checked)
    # An error spans 0 to 1, or two standard deviations, as far as the estimate leans on the judge.
    squared_error = 4 * explained
    if metric.range == UNIT:
        share = checked_mean(sample)
        squared_error = where(slope > 0, np.minimum(explained / (share * (1 - share)), 1), 0.0)
    unseen = tuned.UNSEEN_JUDGE_ERRORS * squared_error * unchecked / rows**2
    return _Checks(involved, count, 1 + where(slope > 0, unchecked / (rows - 2), 0.0), unseen)


def _widened(moments: Spread, checks: _Checks, scale: Values) -> Spread:
    """The spread as one over the checked units, with what they cannot show of the judge."""
    factor = checks.tuning
    return moments._replace(
        squares=moments.squares * factor + checks.unseen / scale / scale,
        cubes=moments.cubes * factor**1.5,
        fourths=moments.fourths * factor**2,
        units=checks.units,
    )


def _share_limits(
    metric: Metric, sample: AuditedSample, value: Values, level: float
) -> tuple[Values, Values]:
    """Wilson's limits, on as many checked rows as would tell as much without the judge."""
    checks, share = _checks(metric, sample), checked_mean(sample)
    powered, alone = (influence(m, sample) for m in (metric, metric._replace(formula=checked_mean)))
    variance = _widened(among_rows(powered), checks, powered.scale).squares * powered.scale**2
    variance_alone = among_rows(alone).squares * alone.scale**2
    mixed = (share > 1e-12) & (share < 1 - 1e-12)
    rows = sample.effective_size()
    worth = np.minimum(rows, share * (1 - share) / variance_alone)
    rows = where(mixed, worth * np.maximum(variance_alone / variance, 1.0), rows)
    z = critical(level)
    if sample.clustered or sample.weights.sampled:
        z = z * cluster_inflation(powered, checks.involved, level, rounding=1e-12)
    return wilson(value * rows, (1 - value) * rows, z)


def _graded_limits(
    metric: Metric, sample: AuditedSample, value: Values, level: float
) -> tuple[Values, Values]:
    checks, influences = _checks(metric, sample), influence(metric, sample)
    moments = _widened(spread(influences, None, checks.involved), checks, influences.scale)
    t = critical(level, moments.df * tuned.SEEN_TAILS)
    ends = np.array([moments.reaches(t), moments.reaches(t, skewed=False)]) * influences.scale
    varies = moments.exceeds_rounding(value, influences.scale)
    return (
        where(varies, value + ends.min(axis=(0, 1)), -np.inf),
        where(varies, value + ends.max(axis=(0, 1)), np.inf),
    )


def _note(sample: AuditedSample) -> Values:
    few = text_where(~sample.uses_judge(), _CHECKED_ALONE)
    variance = judge_variance(sample) / sample.effective_size()
    # Whole clusters may have been drawn, which moves the judge's mean further than rows would.
    apart = (not sample.clustered) & (judge_gap(sample) ** 2 > _SUSPECT_GAP**2 * variance)
    return first_of(few, text_where(apart & (sample.fixed(tuned_slope) > 0), _NOT_RANDOM))


def prediction_powered_interval(
    metric: Metric, sample: AuditedSample, value: Values, settings: Settings
) -> Interval:
    if metric.of_audit is not None:  # no judge predicts it
        return Interval(*_share_limits(metric, sample, value, settings.level), "wilson")
    limits = _share_limits if metric.range == UNIT else _graded_limits
    return Interval(
        *limits(metric, sample, value, settings.level), PREDICTION_POWERED, _note(sample)
    )


def _with_correction(metric: Metric, powered: Influence, share: Values) -> Influence:
    """The influence on the checked rows' mean plus this share of the judge's correction."""
    alone = influence(metric._replace(formula=checked_mean), powered.sample)

    def of(rows: Rows) -> Values:
        base = alone.of(rows)
        return base + rows.weights.grouping.at_rows(share) * (powered.of(rows) - base)

    return powered._replace(of=of)


def paired_error(
    metric: Metric, first: Influence, second: Influence
) -> tuple[Values, Values, Values]:
    """A shift that makes two models' difference more precise, its standard error then, and its df.

    Each slope suits its own mean. Where people score the models alike and the judge does not, the
    corrections add noise to the difference, so the test keeps the share of them that is best.
    """
    assert isinstance(first.sample, AuditedSample)
    assert isinstance(second.sample, AuditedSample)
    pair = first.sample, second.sample
    a, b = (_checks(metric, sample) for sample in pair)
    unseen, tuning = a.unseen + b.unseen, np.maximum(a.tuning, b.tuning)

    def spread_at(share: Values) -> Spread:
        one, other = (_with_correction(metric, each, share) for each in (first, second))
        return spread(one, other, a.involved)

    # The variance is a parabola in the share.
    alone, half, whole = (
        spread_at(np.full(first.sample.shape, share)[()]).squares
        + share**2 * unseen / first.scale / first.scale
        for share in (0.0, 0.5, 1.0)
    )
    curvature = 2 * (alone - 2 * half + whole)
    best = np.clip((alone - whole + curvature) / (2 * curvature), 0, 1)
    # Grades that people never told apart would leave no variance at all.
    share = where((curvature > 0) & ((alone > 1e-12 * whole) | (metric.range == UNIT)), best, 1.0)
    unseen = share**2 * unseen
    if metric.range == UNIT:  # one more row that each alone gets right (Bonett and Price 2012)
        unseen = np.maximum(unseen, sum(sample.effective_size() ** -2.0 for sample in pair))
    both = _Checks(a.involved, np.minimum(a.units, b.units), tuning, unseen)
    moments = _widened(spread_at(share), both, first.scale)
    one, other = (metric(sample) - checked_mean(sample) for sample in pair)
    return (share - 1) * (one - other), np.sqrt(moments.variance) * first.scale, moments.df
