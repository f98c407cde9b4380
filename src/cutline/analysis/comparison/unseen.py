"""What rows that a sample happens to lack would add to the error of a paired difference."""

import math
from typing import cast

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.intervals.class_influence import (
    averaged_classes,
    shares_of_classes,
)
from cutline.analysis.intervals.influence import (
    count_slopes,
)
from cutline.analysis.intervals.proportions import typical_weights
from cutline.arrays import Floats, Values
from cutline.formulas import Metric
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.sample import Sample
from cutline.summaries.counts import Counts


def unseen_disagreement(metric: Metric, sample: BinarySample) -> Values:
    """One model's half of the variance that one more disagreement in each class would add.

    After Bonett and Price (2012), Journal of Educational and Behavioral Statistics 37:479-488.
    """
    counts = sample.counts()
    padded = Counts(*(np.array(counts) + 1e-3 * counts.total / sample.size()))
    tp, fp, fn, tn = count_slopes(metric, padded)
    weight = typical_weights(counts, sample.squared().counts())
    return ((weight.tp * (tp - fn)) ** 2 + (weight.fp * (fp - tn)) ** 2) / 2


def _unseen_negative(sample: BinarySample, values: Floats) -> Values:
    """What part of a negative above every positive would take from two models' average precisions.

    In weighted case-control data one negative outweighs many positives, and a sample often lacks it.
    If its extra weight is x of theirs, precision at recall r falls by x / (r + x): x ln(1 + 1/x) on
    average.
    """
    counts = sample.counts(-math.inf)
    positive, negative = np.array(counts[:2]) / sample.class_sizes()
    x = np.maximum((negative - positive) / counts.positives * tuned.UNSEEN_NEGATIVE, 1e-300)
    # The loss is at the top, where precision is above its average: about its root.
    return np.sqrt(values.mean(axis=0)) * x * np.log1p(1 / x)


def unseen_negatives(metric: Metric, first: Sample, second: Sample) -> Values:
    """`_unseen_negative` for two classes, or for each class of an average."""
    base = metric.base or metric

    def of_binary(*pair: BinarySample) -> Values:
        return _unseen_negative(pair[0], np.array([sample.value(base) for sample in pair]))

    if isinstance(first, BinarySample):
        return of_binary(first, cast(BinarySample, second))
    one, other = cast(ClassSample, first), cast(ClassSample, second)
    if metric.average == "micro":
        return of_binary(one.flattened(), other.flattened())
    shares = shares_of_classes(metric, one)
    by_class = [
        shares[..., code] * of_binary(one.column(code), other.column(code))
        for code in averaged_classes(shares)
    ]
    return tuned.UNSEEN_IN_AN_AVERAGE * np.sqrt(np.nansum(np.square(by_class), axis=0))
