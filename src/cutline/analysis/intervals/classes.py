"""Intervals for metrics of several classes' counts. docs/methods.md gives the reasons."""

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.frames import Interval
from cutline.analysis.intervals.class_influence import ClassResponse
from cutline.analysis.intervals.influence import influence
from cutline.analysis.intervals.means import influence_interval
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import among_rows, inflation
from cutline.arrays import Values
from cutline.formulas import Metric
from cutline.formulas.averages import counted_as_zero
from cutline.inputs.settings import Settings
from cutline.samples.classes import ClassSample
from cutline.samples.merged import merged


def class_counts_interval(
    metric: Metric, sample: ClassSample, value: Values, settings: Settings
) -> Interval:
    """From the influences' variance and skew, widened by the bias that small classes bring."""
    response = ClassResponse(metric, sample)
    base, unpredicted, predicted_once = metric.base, None, None
    if base is not None and metric.average != "micro":
        unpredicted = counted_as_zero(base, sample.counts())
        predicted_once = counted_as_zero(base, response.fewer_predictions())
    influences = influence(metric, sample)
    influences = influences._replace(sample=merged(influences.sample, by_cluster=False))
    found = among_rows(influences).with_unseen(*response.unseen(unpredicted))
    t = critical(settings.level, found.df * tuned.SEEN_TAILS)
    t = t * inflation(metric, sample, settings.level)
    below, above = found.reaches(t)
    # Among uneven units the skew may be one large unit's, so it brings neither limit closer.
    least = np.where(sample.plain(), -np.inf, found.reaches(t, skewed=False)[1])
    below, above = np.minimum(below, -least), np.maximum(above, least)
    if base is not None:
        # The rows say nothing of a never predicted class's precision, though it counts as 0.
        unknown = 0.0 if unpredicted is None else response.gain_if_predicted(unpredicted)
        # The jackknife meets the same drop to 0, which would hide the other classes' upward bias.
        bias, upward = response.bias(), response.bias(predicted_once)
        below = below - np.maximum(np.maximum(bias, upward), 0)
        above = above + np.maximum(np.maximum(-bias, unknown), 0)
    limits = np.array([value + below, value + above])
    varies = found.exceeds_rounding(value)
    if not varies.all():
        limits = np.where(varies, limits, influence_interval(metric, sample, value, settings)[:2])
    return Interval(limits[0], limits[1], "influence")
