"""Which interval a metric gets. docs/methods.md gives the reasons."""

import math
from collections.abc import Callable
from typing import cast

import numpy as np

from cutline.analysis.frames import Interval
from cutline.analysis.intervals import bootstrap
from cutline.analysis.intervals.audited import prediction_powered_interval
from cutline.analysis.intervals.classes import class_counts_interval
from cutline.analysis.intervals.ece import bias_aware_interval
from cutline.analysis.intervals.means import (
    influence_interval,
    order_statistic_interval,
    sandwich_interval,
    wald_interval,
)
from cutline.analysis.intervals.odds import woolf
from cutline.analysis.intervals.profile import profile_interval
from cutline.analysis.intervals.proportions import evidence, mover
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.ranks import delong_interval, kolmogorov_interval, score_interval
from cutline.analysis.intervals.variance import inflation
from cutline.arrays import Values, anywhere
from cutline.errors import InputError
from cutline.formulas import Metric, Reads
from cutline.formulas.notes import by_group
from cutline.formulas.registry import OF_RANKS, OF_ROWS, UNBOUNDED
from cutline.formulas.tracing import TracedMeans, trace_ranking
from cutline.inputs.settings import Settings, check_choice
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.sample import Sample
from cutline.summaries.counts import Counts
from cutline.text import Text, say

_CANNOT_RESAMPLE = say("No interval: this metric needs the bootstrap, and so every row in memory.")
_READS_EXTREME = say("No limits: this metric reads an extreme, which a sample cannot bound.")
_CONSTANT = say("No limits: the resamples do not vary.")
_CONSTANT_SO_DEFAULT = say("The resamples do not vary, so this is the default interval.")


def methods_for(metric: Metric) -> list[str]:
    """The methods that suit a metric, the default first."""
    if metric.share is not None:
        return ["wilson", "clopper_pearson", "bootstrap"]
    if metric.reads is Reads.COUNTS:
        return [*filter(None, [metric.interval]), "mover", "bootstrap"]
    if metric.model_variance is not None:
        return ["sandwich", "wald", "bootstrap"]
    if metric.interval or metric.reads not in OF_RANKS:
        return [metric.interval or "influence", "bootstrap"]
    traced = trace_ranking(metric.base or metric)
    if traced.counts_pairs and metric.base is None:
        return ["score", "delong", "bootstrap"]
    if traced.has_influence:
        return ["score" if traced.weights else "influence", "bootstrap"]
    return ["bootstrap"]


def default_method(metric: Metric, sample: Sample) -> str:
    """The first of `methods_for`, unless the formula reads a quantile, which has no influence."""
    method = methods_for(metric)[0]
    if method != "influence" or metric.reads not in OF_ROWS:
        return method
    traced = TracedMeans(sample)
    with np.errstate(all="ignore"):
        value = metric.formula(traced, *metric.arguments)
    shares = [share for _, share in traced.quantiles]
    if not shares:
        return method
    if len(shares) == 1 and any(value is quantile for quantile in traced.quantiles.values()):
        return "lower_bound" if shares == [1] else "order_statistic"
    # No resample goes past the sample's extremes, so the bootstrap fails for them too.
    return "none" if 0 in shares or 1 in shares else "bootstrap"


def method_for(metric: Metric, requested: str, strict: bool) -> str:
    """The method asked for. In a table of metrics, those that it does not suit keep their default."""
    check_choice(
        "interval", requested, ["auto", "wilson", "clopper_pearson", "mover", "woolf", *_METHODS]
    )
    suited = methods_for(metric)
    if requested != "auto" and requested not in suited and strict:
        raise InputError(
            "The {requested} interval does not suit {metric}. Choose from {suited}.",
            requested=requested,
            metric=metric.name,
            suited=", ".join(suited),
        )
    return requested if requested in suited else suited[0]


def count_limits(
    metric: Metric,
    counts: Counts,
    squares: Counts | None,
    method: str,
    level: float,
    wider: Values = 1.0,
) -> tuple[Values, Values]:
    """Limits for any number of count tables at once."""
    z = critical(level) * wider
    if method == "woolf":
        return woolf(counts, squares, z)
    if metric.share is None:
        return mover(metric, counts, squares, z)
    proportion = evidence(metric.share, counts, squares)
    lower, upper = (
        proportion.wilson(z)
        if method == "wilson"
        else proportion.shrunk(wider**2).clopper_pearson(level)
    )
    return (lower * counts.total, upper * counts.total) if metric.counted else (lower, upper)


def _of_counts(metric: Metric, sample: BinarySample, method: str, level: float) -> Interval:
    squares = sample.squared().counts() if sample.weights.sampled else None
    wider = inflation(metric, sample, level)
    return Interval(*count_limits(metric, sample.counts(), squares, method, level, wider), method)


def _has_limits(metric: Metric, value: Values) -> Values:
    can_bound_infinity = metric.may_be_infinite and metric.reads is Reads.COUNTS
    return value > -math.inf if can_bound_infinity else abs(value) < math.inf


def _left_out(share: float) -> Text:
    return say("Undefined in {share:.1%} of resamples, which are left out.", share=share)


def _bootstrap(metric: Metric, sample: Sample, value: Values, settings: Settings) -> Interval:
    default_name = default_method(metric, sample)
    if default_name == "bootstrap" and not bootstrap.can_resample(sample):
        return Interval(math.nan, math.nan, "none", _CANNOT_RESAMPLE)
    groups, found = np.flatnonzero(_has_limits(metric, value)), np.zeros((3, np.size(value)))
    drawn = bootstrap.replicates(metric, sample, groups, settings.resamples, settings.seed)
    for group, values in zip(groups, drawn, strict=True):
        found[:, group] = *bootstrap.percentiles(values, settings.level), np.isnan(values).mean()
    lower, upper, undefined = found.reshape(3, *sample.shape)
    varies = lower < upper
    if metric.interval == "bias_aware":  # resampling adds noise, and so more of the same bias
        lower = np.fmin(lower, bias_aware_interval(metric, sample, value, settings).lower)
    resampled = Interval(lower, upper, "bootstrap", by_group(_left_out, undefined, undefined > 0))
    if np.count_nonzero(varies) == len(groups):
        return resampled
    if default_name == "bootstrap":
        return resampled.where(varies, Interval(*UNBOUNDED, "bootstrap", _CONSTANT))
    default = _unclipped(metric, sample, value, default_name, settings)
    return resampled.where(varies, default._replace(note=_CONSTANT_SO_DEFAULT))


def _from_influences(metric: Metric, sample: Sample, value: Values, settings: Settings) -> Interval:
    if metric.reads is Reads.CLASS_COUNTS:
        return class_counts_interval(metric, cast(ClassSample, sample), value, settings)
    return influence_interval(metric, sample, value, settings)


_METHODS: dict[str, Callable[..., Interval]] = {
    "score": score_interval,
    "delong": delong_interval,
    "kolmogorov": kolmogorov_interval,
    "profile": profile_interval,
    "bias_aware": bias_aware_interval,
    "influence": _from_influences,
    "prediction_powered": prediction_powered_interval,
    "sandwich": sandwich_interval,
    "wald": wald_interval,
    "order_statistic": order_statistic_interval,
    "lower_bound": lambda metric, sample, value, settings: Interval(value, math.inf, "lower_bound"),
    "bootstrap": _bootstrap,
}


def _unclipped(
    metric: Metric, sample: Sample, value: Values, method: str, settings: Settings
) -> Interval:
    if method == "none":
        return Interval(*UNBOUNDED, method, _READS_EXTREME)
    if method in _METHODS:
        return _METHODS[method](metric, sample, value, settings)
    return _of_counts(metric, cast(BinarySample, sample), method, settings.level)


@np.errstate(all="ignore")
def intervals(
    metric: Metric, sample: Sample, value: Values, method: str, settings: Settings
) -> Interval:
    """An interval for each group of the sample, inside the metric's range and around its value.

    A group whose value is NaN gets NaN limits, and is not resampled.
    """
    value = value if sample.shape else np.float64(value)
    defined = _has_limits(metric, value)
    if not anywhere(defined):
        nowhere = np.full(sample.shape, math.nan) if sample.shape else math.nan
        return Interval(nowhere, nowhere, method)
    traced = default_method(metric, sample) if method == "influence" else method
    lower, upper, name, note = _unclipped(metric, sample, value, traced, settings)
    if sample.clustered:
        name = name + "_clustered"
    least, most = (np.minimum, np.maximum) if sample.shape else (min, max)
    lower = least(most(lower, metric.range[0]), value)
    upper = most(least(upper, metric.range[1]), value)
    if not sample.shape:
        return Interval(float(lower), float(upper), name, note)
    return Interval(lower, upper, name, note).where(defined, Interval(math.nan, math.nan, method))
