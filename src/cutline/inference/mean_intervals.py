"""Intervals for means, quantiles and fits over the rows. docs/methods.md gives the reasons."""

import math
from typing import Any

import numpy as np

from cutline.engines.binary import BinarySample
from cutline.engines.sample import Sample
from cutline.formulas import Metric, Reads
from cutline.formulas.calibration import binned_gap
from cutline.formulas.regression import absolute_error
from cutline.inference.class_influence import ClassResponse
from cutline.inference.distributions import critical
from cutline.inference.influence import Influence, influence
from cutline.inference.proportions import wilson
from cutline.inference.results import Interval
from cutline.inference.spread import (
    SEEN_TAILS,
    among_rows,
    cluster_inflation,
    inflation,
    spread,
)
from cutline.inputs.settings import Settings
from cutline.summaries.rows import BinaryRows
from cutline.summaries.terms import Binned

_FEW_TO_ALL_TIE = 50


def _binned_variance(rows: BinaryRows, bins: int) -> Binned:
    gap = binned_gap(rows, bins)
    return gap._replace(values=gap.values**2)


def bias_aware_interval(
    metric: Metric, sample: BinarySample, value: float, settings: Settings
) -> Interval:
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


def influence_interval(metric: Metric, sample: Any, value: float, settings: Settings) -> Interval:
    own, wider, bias = influence(metric, sample), 1.0, 0.0
    if metric.reads is Reads.CLASS_COUNTS:
        response = ClassResponse(metric, sample)
        found = among_rows(own).with_unseen(*response.unseen())
        bias = response.bias() if metric.base else 0.0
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
    below, above = found.reaches(t, skewed=metric.name != "bias")
    lower, upper = value + below * own.scale, value + above * own.scale
    return Interval(lower - max(bias, 0), upper - min(bias, 0), "influence")


def order_statistic_interval(
    metric: Metric, sample: Sample, value: float, settings: Settings
) -> Interval:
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


def wald_interval(
    metric: Metric, sample: BinarySample, value: float, settings: Settings
) -> Interval:
    """From the likelihood; under weights or clusters, the wider of that and the sandwich's."""
    assert metric.model_variance is not None
    rows = sample.effective_size()
    reach = critical(settings.level) * np.sqrt(metric.model_variance(sample) / rows)
    if not sample.plain():
        found = spread(influence(metric, sample))
        sandwich = critical(settings.level, found.freedom) * math.sqrt(found.variance)
        reach = max(reach * inflation(metric, sample, settings.level), sandwich)
    return Interval(value - reach, value + reach, "wald")
