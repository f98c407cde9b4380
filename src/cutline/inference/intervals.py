"""Which interval a metric gets, and how each is made. docs/methods.md gives the reasons."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Values
from cutline.engines.binary import BinarySample
from cutline.engines.sample import Sample
from cutline.errors import InputError
from cutline.formulas import Metric, Reads, lookup
from cutline.formulas.calibration import binned_gap
from cutline.formulas.regression import absolute_error
from cutline.inference import resampling
from cutline.inference.class_influence import ClassResponse, shares_of_classes
from cutline.inference.distributions import critical
from cutline.inference.influence import Influence, by_cell, influence, rank_response
from cutline.inference.proportions import evidence, mover, wilson
from cutline.inference.spread import (
    SEEN_TAILS,
    among_rows,
    cluster_inflation,
    delong_variance,
    spread,
    unbiased,
)
from cutline.inputs.settings import Settings, check_choice
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows
from cutline.summaries.terms import Binned
from cutline.text import say

# Set so that every cell of the simulation study covers.
_PRIOR_ROWS, _CAUTION = 2.0, 0.55
_FEW_TO_ALL_TIE = 50


class Interval(NamedTuple):
    lower: float
    upper: float
    method: str
    note: str | None = None


def methods_for(metric: Metric) -> list[str]:
    """The methods that suit a metric, the default first."""
    if metric.share is not None:
        return ["wilson", "clopper_pearson", "bootstrap"]
    if metric.reads is Reads.COUNTS:
        return ["mover", "bootstrap"]
    if metric.name in ("roc_auc", "gini"):
        return ["score", "delong", "bootstrap"]
    ranks = metric.reads in (Reads.RANKING, Reads.CLASS_RANKINGS)
    return [metric.interval or ("score" if ranks else "influence"), "bootstrap"]


def method_for(metric: Metric, asked: str, strict: bool) -> str:
    """The method asked for. In a table of metrics, those that it does not suit keep their default."""
    check_choice("interval", asked, ["auto", "wilson", "clopper_pearson", "mover", *_ONE_BY_ONE])
    suited = methods_for(metric)
    if asked != "auto" and asked not in suited and strict:
        raise InputError(
            f"The {asked} interval does not suit {metric.name}. Choose from {', '.join(suited)}."
        )
    return asked if asked in suited else suited[0]


def inflation(metric: Metric, sample: Any, level: float) -> float:
    """How many times wider this metric's interval is for clustering."""
    if not sample.clustered:
        return 1.0
    involved = None
    if metric.reads is Reads.COUNTS:
        generic = np.array([2.0, 3.0, 5.0, 7.0])
        tried = metric(Counts(*(generic + np.eye(5, 4)).T))
        matters = np.ones(4) if metric.counted else (tried[:4] != tried[4]).astype(np.float64)
        involved = by_cell(sample, matters) if matters @ sample.counts() > 0 else None
    # Each class of an average has fewer clusters than the whole, which only the tails reveal.
    return cluster_inflation(
        influence(metric, sample), involved, level, by_tails=metric.reads is Reads.CLASS_RANKINGS
    )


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
    if metric.share is None:
        return mover(metric, counts, squares, z)
    found = evidence(metric.share, counts, squares)
    lower, upper = (
        found.wilson(z) if method == "wilson" else found.shrunk(wider**2).clopper_pearson(level)
    )
    return (lower * counts.total, upper * counts.total) if metric.counted else (lower, upper)


def _of_counts(metric: Metric, samples: Sequence[Any], method: str, level: float) -> list[Interval]:
    counts = Counts(*np.transpose([sample.counts() for sample in samples]))
    squares = None
    if samples[0].weights.sampled:
        squares = Counts(*np.transpose([sample.squared().counts() for sample in samples]))
    wider = np.array([inflation(metric, sample, level) for sample in samples])
    lower, upper = count_limits(metric, counts, squares, method, level, wider)
    return [
        Interval(*limits, method) for limits in zip(lower.tolist(), upper.tolist(), strict=True)
    ]


def _rank_variance(metric: Metric, sample: BinarySample) -> float:
    response, factor = rank_response(metric, sample.ranking())
    return unbiased(response.squares(sample.squared().ranking()) * factor**2, sample.class_sizes())


def _span(metric: Metric) -> tuple[float, float]:
    """The least and greatest value that a ranking metric can take."""
    if not metric.arguments:
        return metric.range
    limit = metric.arguments[0]
    return (0.0, limit) if "mcclish" not in metric.name else ((1 - limit) / (2 - limit), 1.0)


def _cautious(metric: Metric, sizes: Values, totals: Values) -> Values:
    """A generous variance, over θ(1 − θ), from the effective rows and the weight of each class."""
    positives, negatives = sizes
    if metric.name != "average_precision":
        return _CAUTION * (
            1 / positives + 1 / (negatives * (metric.arguments[0] if metric.arguments else 1))
        )
    # A negative that outweighs the positives, and is not yet seen among them, lowers precision.
    heavier = np.fmax(totals[1] / negatives / (totals[0] / positives), 1.0)
    return (2 * heavier - 1) / positives


def _rank_evidence(metric: Metric, sample: Any) -> tuple[float, float, float]:
    """The influence variance, the cautious one, and the most rows that could be out of order."""
    if metric.base is None:
        sizes = sample.class_sizes()
        return (
            _rank_variance(metric, sample),
            _cautious(metric, sizes, sample.counts(-math.inf)[:2]),
            min(sizes),
        )
    totals, squares = (
        np.array([own.support(), own.mass() - own.support()]) for own in (sample, sample.squared())
    )
    if metric.average == "micro":
        totals, squares, shares = totals.sum(axis=1), squares.sum(axis=1), np.ones(())
    else:
        shares = shares_of_classes(metric, sample)
    cautious = np.nansum(
        shares**2 * np.where(shares > 0, _cautious(metric.base, totals**2 / squares, totals), 0)
    )
    return among_rows(influence(metric, sample)).variance, cautious, sample.effective_size() / 2


def _score(metric: Metric, sample: Any, value: float, settings: Settings) -> Interval:
    """Wilson's interval on an effective number of rows, found from the influence variance.

    That variance is too small when few rows are out of order, so it counts for as many such rows
    as were seen, beside `_PRIOR_ROWS` at a cautious variance.
    """
    low, high = _span(metric.base or metric)
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    variance, per_row, most = _rank_evidence(metric, sample)
    # Each positive counts toward its own precision, a flattery that averaging classes never dilutes.
    flattery = 0.0
    if (
        metric.base is not None
        and metric.base.name == "average_precision"
        and metric.average != "micro"
    ):
        flattery = 1.5 * (1 - share) * per_row * sample.classes
    if 0 < share < 1 and variance >= 0:
        observed = variance / (high - low) ** 2 / (share * (1 - share))
        seen = min(min(share, 1 - share) / max(observed, 1e-300), most)
        per_row = (seen * observed + _PRIOR_ROWS * per_row) / (seen + _PRIOR_ROWS)
    z = critical(settings.level) * inflation(metric, sample, settings.level)
    lower, upper = wilson(share / per_row, (1 - share) / per_row, z)
    return Interval(low + (high - low) * (lower - flattery), low + (high - low) * upper, "score")


def _delong(metric: Metric, sample: BinarySample, value: float, settings: Settings) -> Interval:
    variance = (
        delong_variance(sample, influence(metric, sample))[0]
        if sample.clustered
        else _rank_variance(metric, sample)
    )
    reach, note = critical(settings.level) * math.sqrt(variance), None
    if not reach > 0:
        note = say(
            "DeLong's variance is zero or undefined here. The default interval holds up better."
        )
    return Interval(value - reach, value + reach, "delong", note)


def _kolmogorov(metric: Metric, sample: Any, value: float, settings: Settings) -> Interval:
    """Below, the bound on how far two empirical distributions stray; above, a pointwise one."""
    if metric.base is not None:  # each class's maximum is biased upward, so reaches are averaged
        if metric.average == "micro":
            return _kolmogorov(metric.base, sample.flattened(), value, settings)
        shares = shares_of_classes(metric, sample)
        codes = np.flatnonzero(shares).tolist()
        each = [_kolmogorov(metric.base, sample.column(code), value, settings) for code in codes]
        lower, upper = shares[codes] @ np.array([own[:2] for own in each])
        return Interval(lower, upper, "kolmogorov")
    widest = _widest_threshold(sample)
    error = math.sqrt(np.sum(1 / sample.class_sizes())) * inflation(
        lookup("youden"), widest, settings.level
    )
    straying = math.sqrt(-math.log((1 - settings.level) / 2) / 2)
    return Interval(
        value - straying * error, value + critical(settings.level) * error / 2, "kolmogorov"
    )


def _widest_threshold(sample: BinarySample) -> BinarySample:
    if not sample.clustered:
        return sample
    thresholds, counts = sample.tally()
    return sample.at(thresholds[np.abs(lookup("youden")(counts)).argmax()].item())


def _binned_variance(rows: BinaryRows, bins: int) -> Binned:
    gap = binned_gap(rows, bins)
    return gap._replace(values=gap.values**2)


def _bias_aware(metric: Metric, sample: BinarySample, value: float, settings: Settings) -> Interval:
    """Noise alone gives each bin a gap, so the lower limit first takes off what noise would add."""
    bins = int(metric.arguments[0]) if metric.arguments else 10
    rows = sample.effective_size()
    gaps, variances = (
        sample.mean(binned_gap, bins),
        sample.squared().mean(_binned_variance, bins) / rows,
    )
    errors = np.sqrt(variances) * (wider := inflation(metric, sample, settings.level))
    noise = math.sqrt(2 / math.pi) * errors[np.abs(gaps) < 3.1 * errors].sum()
    reach = critical(settings.level) * wider * math.sqrt(variances.sum() + rows**-2)
    return Interval(value - noise - reach, value + reach, "bias_aware")


def unseen_class_errors(metric: Metric, sample: Any) -> Values:
    return ClassResponse(metric, sample.counts()).unseen(sample.squared().mass() / sample.mass())


def _influence(metric: Metric, sample: Any, value: float, settings: Settings) -> Interval:
    """A score-type interval: the variance grows toward the side to which influences are skewed."""
    own, wider = influence(metric, sample), 1.0
    if metric.reads is Reads.CLASS_COUNTS:
        found = among_rows(own).with_unseen(unseen_class_errors(metric, sample))
        wider = inflation(metric, sample, settings.level)
    else:
        found = spread(own)
    t = critical(settings.level, found.freedom * SEEN_TAILS) * wider
    if metric.skill and value < 1:  # a ratio is closer to normal on the log scale
        factor = np.exp(
            t * np.fmax(math.sqrt(found.variance) * own.scale / (1 - value), 2 / found.units)
        )
        return Interval(1 - (1 - value) * factor, 1 - (1 - value) / factor, "influence")
    if not found.variance > (1e-13 * value / own.scale) ** 2 / found.units:
        # No row differed, but a share of unseen rows could lie anywhere in the range.
        unseen = wilson(0.0, found.units, critical(settings.level))[1]
        lower, upper = (value + unseen * (bound - value) for bound in metric.range)
        return Interval(lower, upper, "influence")
    shift = t * t * found.cubes / found.squares / 2 * (metric.name != "bias")
    reach = math.sqrt(t * t * found.variance + shift * shift)
    return Interval(
        value + (shift - reach) * own.scale, value + (shift + reach) * own.scale, "influence"
    )


def _order_statistic(metric: Metric, sample: Sample, value: float, settings: Settings) -> Interval:
    """Woodruff's: the interval for the share of errors below the median, read off their quantiles."""
    rows, z = sample.effective_size(), critical(settings.level)
    if sample.clustered:
        z *= cluster_inflation(
            Influence(sample, lambda own: np.sign(absolute_error(own) - value)),
            None,
            settings.level,
        )
    reach = z / 2 / math.sqrt(rows) + 0.5 / rows
    if reach >= 0.5:
        return Interval(0.0, math.inf, "order_statistic")
    lower, upper = (sample.quantile(absolute_error, 0.5 + side * reach) for side in (-1, 1))
    return Interval(
        lower, math.inf if lower == upper and rows < _FEW_TO_ALL_TIE else upper, "order_statistic"
    )


def _wald(metric: Metric, sample: BinarySample, value: float, settings: Settings) -> Interval:
    """From the likelihood; under weights or clusters, the wider of that and the sandwich's."""
    assert metric.model_variance is not None
    rows = sample.effective_size()
    reach = critical(settings.level) * np.sqrt(metric.model_variance(sample) / rows)
    if not sample.plain():
        found = spread(influence(metric, sample))
        sandwich = critical(settings.level, found.freedom) * math.sqrt(found.variance)
        reach = max(reach * inflation(metric, sample, settings.level), sandwich)
    return Interval(value - reach, value + reach, "wald")


def _bootstrap(metric: Metric, sample: BinarySample, value: float, settings: Settings) -> Interval:
    values = resampling.replicates(metric, sample, settings.resamples, settings.seed)
    lower, upper = resampling.percentiles(values, settings.level)
    if not lower < upper:
        default = intervals(metric, [sample], [value], methods_for(metric)[0], settings)[0]
        return default._replace(
            note=say("The resamples do not vary, so this is the default interval.")
        )
    if metric.interval == "bias_aware":  # resampling adds noise, and so more of the same bias
        lower = min(lower, _bias_aware(metric, sample, value, settings).lower)
    undefined = float(np.isnan(values).mean())
    note = say("Undefined in {share:.1%} of resamples, which are left out.", share=undefined)
    return Interval(lower, upper, "bootstrap", note if undefined else None)


_ONE_BY_ONE: dict[str, Callable[[Metric, Any, float, Settings], Interval]] = {
    "score": _score,
    "delong": _delong,
    "kolmogorov": _kolmogorov,
    "bias_aware": _bias_aware,
    "influence": _influence,
    "wald": _wald,
    "order_statistic": _order_statistic,
    "lower_bound": lambda metric, sample, value, settings: Interval(value, math.inf, "lower_bound"),
    "bootstrap": _bootstrap,
}


def intervals(
    metric: Metric,
    samples: Sequence[Any],
    values: Sequence[float],
    method: str,
    settings: Settings,
) -> list[Interval]:
    """An interval for each sample, inside the metric's range and around its value."""
    finite = [index for index, value in enumerate(values) if math.isfinite(value)]
    results = [Interval(math.nan, math.nan, method)] * len(values)
    if not finite:
        return results
    with np.errstate(all="ignore"):
        if method in _ONE_BY_ONE:
            found = [
                _ONE_BY_ONE[method](metric, samples[index], values[index], settings)
                for index in finite
            ]
        else:
            found = _of_counts(metric, [samples[index] for index in finite], method, settings.level)
    low, high = metric.range
    for index, (lower, upper, name, note) in zip(finite, found, strict=True):
        if samples[index].clustered and not name.endswith("_clustered"):
            name += "_clustered"
        results[index] = Interval(
            float(min(max(lower, low), values[index])),
            float(max(min(upper, high), values[index])),
            name,
            note,
        )
    return results
