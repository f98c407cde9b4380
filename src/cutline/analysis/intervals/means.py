"""Intervals for means, quantiles and fits over the rows. docs/methods.md gives the reasons."""

import math

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.frames import Interval
from cutline.analysis.intervals.influence import Influence, influence
from cutline.analysis.intervals.proportions import wilson
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.tails import (
    heavy_tail_limits,
    two_tailed_extension,
    uneven_extension,
    with_wrong_label,
)
from cutline.analysis.intervals.variance import (
    Spread,
    cluster_inflation,
    spread,
)
from cutline.arrays import Floats, Values, anywhere, where
from cutline.formulas import Metric, Reads
from cutline.formulas.notes import text_where
from cutline.formulas.probability import squared_distance
from cutline.formulas.registry import NON_NEGATIVE, UNBOUNDED
from cutline.formulas.tracing import trace_means
from cutline.inputs.settings import Settings
from cutline.samples.binary import BinarySample
from cutline.samples.sample import Sample
from cutline.summaries.rows import Rows
from cutline.text import say

_TOO_FEW_ERRORS = say("No limits: too few rows are wrong to bound the calibration fit.")
_NO_UPPER_LIMIT = say(
    "No upper limit: some probabilities are exactly 0 or 1, and one such row that is wrong would "
    "make this infinite."
)


def _limits_about_zero(
    metric: Metric, influences: Influence, moments: Spread, t: Values, level: float
) -> tuple[Values, Values]:
    """Limits that allow for whichever unseen rows could move this kind of metric most."""
    tried: list[tuple[Values, Values]] = [moments.reaches(t)]
    if metric.range == UNBOUNDED:  # with two tails, the skew may be chance
        tried.append(moments.reaches(t, skewed=False))
    if metric.reads is Reads.PROBABILITIES:
        doubted = with_wrong_label(moments, influences)
        # A loss can only rise without limit, but a coefficient can go either way.
        least, finite = -math.inf if metric.range == UNBOUNDED else 0.0, np.isfinite(doubted.cubes)
        below, above = doubted.reaches(critical(level))
        tried.append((where(finite, below, least), where(finite, above, math.inf)))
    elif metric.range == NON_NEGATIVE or metric.direction is not None:
        if metric.range[1] == math.inf:
            tried.append(heavy_tail_limits(moments, t))
        if metric.range[0] == -math.inf:
            below, above = heavy_tail_limits(moments._replace(cubes=-moments.cubes), t)
            tried.append((-above, -below))
    ends: Floats = np.array(tried)
    below, above = ends.min(axis=(0, 1)), ends.max(axis=(0, 1))
    if metric.direction == "lower" and metric.range[1] == math.inf:
        above += uneven_extension(moments, t)
    if metric.direction == "higher" and metric.range[0] == -math.inf:
        below -= uneven_extension(moments, t)
    return below, above


def _skill_limits(
    metric: Metric, influences: Influence, moments: Spread, t: Values, value: Values
) -> tuple[Values, Values]:
    """For 1 − a ratio of losses, which is closer to normal on the log scale."""
    ratio, unit = 1 - value, influences.scale / (1 - value)
    margin = t * np.fmax(np.sqrt(moments.variance) * unit, 2 / moments.units)
    most, least = np.exp(margin), np.exp(-margin)
    if metric.reads is Reads.VALUES:
        extension = where(moments.squares > 0, two_tailed_extension(moments, t) * unit, 0.0)
        most, least = most + extension, least / (1 + extension * (moments.cubes > 0))
    return 1 - ratio * most, 1 - ratio * least


def spread_and_scale(
    metric: Metric, sample: Sample, influences: Influence | None = None
) -> tuple[Spread, Values]:
    """The spread of the metric's influences, and its unit. Intervals at every level share them."""

    def measure() -> tuple[Spread, Values]:
        measured = influences or influence(metric, sample)
        return spread(measured), measured.scale

    return sample.remember(("spread", metric), measure)


def influence_interval(
    metric: Metric, sample: Sample, value: Values, settings: Settings
) -> Interval:
    influences = influence(metric, sample)
    moments, _ = spread_and_scale(metric, sample, influences)
    t = critical(settings.level, moments.df * tuned.SEEN_TAILS)
    varies = moments.exceeds_rounding(value, influences.scale)
    lower = upper = value
    if sample.shape or not varies or metric.of_question:
        # Where no row differed, a share of unseen rows could lie anywhere in the range.
        unseen = wilson(0.0, moments.units, critical(settings.level))[1]
        lower, upper = (value + unseen * (bound - value) for bound in metric.range)
    if metric.skill:
        least, most = _skill_limits(metric, influences, moments, t, value)
        lower, upper = where(value < 1, least, lower), where(value < 1, most, upper)
        varies = varies & (value >= 1)
    if not anywhere(varies):
        return Interval(lower, upper, "influence")
    below, above = _limits_about_zero(metric, influences, moments, t, settings.level)
    is_open = varies & (above == math.inf) if metric.reads is Reads.PROBABILITIES else False
    least, most = value + below * influences.scale, value + above * influences.scale
    if metric.of_question:  # values just under 1 vary, yet say nothing of questions that never pass
        least, most = np.minimum(least, lower), np.maximum(most, upper)
    return Interval(
        where(varies, least, lower),
        where(varies, most, upper),
        "influence",
        text_where(is_open, _NO_UPPER_LIMIT),
    )


def order_statistic_interval(
    metric: Metric, sample: Sample, value: Values, settings: Settings
) -> Interval:
    """The interval for the share of rows below a quantile, read off their quantiles.

    Woodruff (1952), JASA 47:635-646, with Cornish and Fisher's term for the binomial's skew.
    """
    [(term, share)] = trace_means(metric, sample).quantiles
    rows, z = sample.effective_size(), critical(settings.level)

    def side(block: Rows) -> Values:
        return np.sign(term(block) - block.weights.grouping.at_rows(value)) - (1 - 2 * share)

    def quantile_at(end: Values, beyond: float) -> Values:
        inside = (end > 0) & (end < 1)
        return where(inside, sample.quantile(term, where(inside, end, share)), beyond)

    if sample.clustered:
        z = z * cluster_inflation(Influence(sample, side), None, settings.level)
    centre = share + (z * z - 1) * (1 - 2 * share) / (6 * rows)
    reach = z * np.sqrt(share * (1 - share) / rows) + 0.5 / rows
    lower, upper = quantile_at(centre - reach, -math.inf), quantile_at(centre + reach, math.inf)
    upper = where((lower == upper) & (rows < tuned.FEW_TO_ALL_TIE), math.inf, upper)
    return Interval(lower, upper, "order_statistic")


def sandwich_interval(
    metric: Metric, sample: BinarySample, value: Values, settings: Settings
) -> Interval:
    """For a fitted coefficient, from the sandwich variance, which holds when the fit is a poor one.

    White (1982), Econometrica 50:1-25.
    """
    errors = sample.mean(squared_distance) * sample.effective_size()
    too_few = errors < tuned.FEWEST_ERRORS - 1e-9  # round scores can add up to just that
    if np.all(too_few):
        return Interval(-math.inf, math.inf, "sandwich", _TOO_FEW_ERRORS)
    influences = influence(metric, sample)
    moments = spread(influences)
    t = critical(settings.level, moments.df)
    below, above = _limits_about_zero(metric, influences, moments, t, settings.level)
    return Interval(
        where(too_few, -math.inf, value + below),
        where(too_few, math.inf, value + above),
        "sandwich",
        text_where(too_few, _TOO_FEW_ERRORS),
    )


def wald_interval(
    metric: Metric, sample: BinarySample, value: Values, settings: Settings
) -> Interval:
    """From the likelihood, as R's glm gives it. Weights and clusters have none, so get the sandwich."""
    assert metric.model_variance is not None
    reach = critical(settings.level) * np.sqrt(metric.model_variance(sample) / sample.size())
    wald, plain = Interval(value - reach, value + reach, "wald"), sample.plain()
    if np.all(plain):
        return wald
    return wald.where(plain, sandwich_interval(metric, sample, value, settings))
