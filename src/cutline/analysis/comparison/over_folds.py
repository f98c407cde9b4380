"""A metric's value in each fold, and the test of a difference over the folds."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.analysis.comparison.paired import UNTESTABLE, Paired
from cutline.analysis.intervals.methods import default_method
from cutline.arrays import Floats
from cutline.formulas import Metric
from cutline.inputs.settings import Settings
from cutline.samples.classifier import ClassifierSample
from cutline.samples.prevalence import ignores_prevalence
from cutline.samples.sample import Sample

_FEWEST_IN_A_FOLD = 10


def fold_means(metric: Metric, samples: Sequence[Sample]) -> Floats | None:
    """Values of shape (models, folds), or None where the folds' own values would mislead."""
    sizes = [fold.size() for fold in samples[0].folds().values()]
    # On a few rows RMSE turns into MAE, and R² or ECE into noise. Plain means stay what they are.
    fewest = 1 if metric.plain_mean else _FEWEST_IN_A_FOLD
    if len(sizes) < 2 or min(sizes) < fewest:
        return None
    if default_method(*samples[0].suited(metric)) in ("bias_aware", *UNTESTABLE):
        return None
    values = np.array(
        [[fold.value(metric) for fold in sample.folds().values()] for sample in samples]
    )
    return values if np.isfinite(values).all() else None


def hidden_by_strata(metric: Metric, sample: Sample) -> bool:
    """Whether the metric varies with the classes' shares, which stratified folds all have alike."""
    return isinstance(sample, ClassifierSample) and not ignores_prevalence(metric)


def resampled_t(by_fold: Floats, sample: Sample, settings: Settings) -> Paired:
    """Nadeau and Bengio's correction: splits share training rows, so more of them help only so far."""
    ratio = settings.test_to_train
    if ratio is None:
        # A cluster that is in several folds is a row of repeated splits.
        units = Sample.cluster_count if sample.clustered else Sample.size
        tested = np.mean([units(fold) for fold in sample.folds().values()])
        ratio = min(float(tested / max(units(sample) - tested, 1)), 1.0)
    error = math.sqrt((1 / len(by_fold) + ratio) * by_fold.var(ddof=1))
    return Paired(float(by_fold.mean()), error, len(by_fold) - 1, "resampled_t")
