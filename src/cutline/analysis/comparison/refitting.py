"""Intervals for pooled out-of-fold predictions, which also vary with the rows that were fitted."""

import math

import numpy as np

from cutline.analysis.frames import Interval
from cutline.analysis.intervals.methods import intervals
from cutline.analysis.intervals.quantiles import critical, two_sided_p
from cutline.arrays import Values, where
from cutline.formulas import Metric
from cutline.inputs.settings import Settings
from cutline.samples.classes import PredictedClass
from cutline.samples.sample import Sample
from cutline.studies.study import Study

_SMALLEST_ALPHA = 1e-14  # any less, and 1 − alpha rounds to 1


def refitting_inflation(study: Study) -> float:
    """How many times larger a standard error is for the folds' having shared training rows.

    Nadeau and Bengio (2003) multiply the variance of a mean of k folds by 1 + k × test / train.
    Repeated splits test no new rows, so they count as one round of folds.
    """
    folds, ratio = len(study.dataset.folds), study.settings.test_to_train
    if folds < 2:
        return 1.0
    ratio = 1 / (folds - 1) if ratio is None else ratio
    return math.sqrt(1 + min(folds * ratio, 1 + ratio))


def refitting_level(study: Study, level: float) -> float:
    """The level whose interval is wider than this one's by `refitting_inflation`."""
    if (inflation := refitting_inflation(study)) == 1:
        return level
    return 1 - max(two_sided_p(inflation * critical(level)), _SMALLEST_ALPHA)


def _error_among_folds(metric: Metric, sample: Sample, settings: Settings) -> float:
    from cutline.analysis.comparison.over_folds import fold_means, resampled_t

    by_fold = fold_means(metric, [sample])
    return 0.0 if by_fold is None else resampled_t(by_fold[0], sample, settings).error


def pooled_intervals(
    study: Study, metric: Metric, sample: Sample, value: Values, method: str, settings: Settings
) -> Interval:
    """`intervals`, allowing for refitting where the study has folds."""
    if (level := refitting_level(study, settings.level)) == settings.level:
        return intervals(metric, sample, value, method, settings)
    lower, upper, _, note = intervals(metric, sample, value, method, settings._replace(level=level))
    # Folds can differ by more than their rows explain, as when each is a site or a period.
    # A predicted class knows its counts in all the rows only.
    if not isinstance(sample, PredictedClass):
        errors = np.zeros(sample.shape)
        for group in np.flatnonzero(np.isfinite(value)):
            errors.flat[group] = _error_among_folds(metric, sample.split()[group], settings)
        # The normal quantile suffices: the interval above guards against folds alike by chance.
        reach, (low, high) = critical(settings.level) * errors, metric.range
        lower = where(reach > 0, np.minimum(lower, np.maximum(value - reach, low)), lower)
        upper = where(reach > 0, np.maximum(upper, np.minimum(value + reach, high)), upper)
    name = "cross_validated_clustered" if sample.clustered else "cross_validated"
    if not sample.shape:
        return Interval(float(lower), float(upper), name, note)
    return Interval(lower, upper, name, note)
