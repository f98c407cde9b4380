"""Metrics that only several classes, or several labels, have."""

import numpy as np

from cutline.arrays import Floats, Values
from cutline.formulas.registry import (
    BINARY,
    MULTICLASS,
    MULTILABEL,
    NON_NEGATIVE,
    SIGNED,
    Parameter,
    Reads,
    metric,
)
from cutline.summaries.rows import BinaryRows, ClassRows, LabelRows
from cutline.summaries.terms import Binned, Means

_ALL_ONE_CLASS = "the truth and the predictions are all one class"


def _distance(rows: ClassRows, power: int) -> Values:
    return np.abs(np.subtract(rows.truth, rows.predicted(), dtype=np.float64)) ** power


def true_class(rows: ClassRows) -> Binned:
    return Binned(np.ones(len(rows.truth)), rows.truth, rows.classes)


def _predicted_class(rows: ClassRows) -> Binned:
    return Binned(np.ones(len(rows.truth)), rows.predicted(), rows.classes)


@metric(
    Reads.LABELS,
    "Kappa (linear)",
    "카파 (선형 가중)",
    tasks=(MULTICLASS,),
    range=SIGNED,
    skill=True,
    undefined=_ALL_ONE_CLASS,
    needs_order=True,
)
def kappa_linear(m: Means) -> Values:
    """Kappa for ordered classes, where an error costs its distance"""
    true, predicted = m.mean(true_class).cumsum(axis=0), m.mean(_predicted_class).cumsum(axis=0)
    # Two classes are as far apart as there are boundaries between them.
    by_chance = (true * (predicted[-1] - predicted) + predicted * (true[-1] - true)).sum(axis=0)
    return 1 - m.mean(_distance, 1) / by_chance


@metric(
    Reads.LABELS,
    "Kappa (quadratic)",
    "카파 (제곱 가중)",
    aliases=("qwk",),
    tasks=(MULTICLASS,),
    range=SIGNED,
    skill=True,
    undefined=_ALL_ONE_CLASS,
    needs_order=True,
)
def kappa_quadratic(m: Means) -> Values:
    """Kappa for ordered classes, where an error costs its squared distance"""
    true, predicted = m.mean(true_class).T, m.mean(_predicted_class).T
    ranks = np.arange(true.shape[-1])
    centre = (predicted * ranks).sum(axis=-1, keepdims=True) / predicted.sum(axis=-1, keepdims=True)
    by_chance = (true + predicted) * (ranks - centre) ** 2
    return 1 - m.mean(_distance, 2) / by_chance.sum(axis=-1)


def chance_in_top(rows: ClassRows, k: float) -> Values:
    """The chance that the true class is among the top k, if ties were broken at random."""
    score = rows.own(rows.pred)[:, None]
    above, tied = (
        np.einsum("ij->i", flags, dtype=np.int32)
        for flags in (rows.pred > score, rows.pred == score)
    )
    return ((k - above) / tied).clip(0, 1)


@metric(
    Reads.SCORES,
    "Top-{k} accuracy",
    "상위 {k}개 정확도",
    name="top_{k}_accuracy",
    aliases=("top-{k}_accuracy", "top{k}_accuracy", "top_{k}", "top{k}"),
    parameter=Parameter(lambda k: k >= 1 and k % 1 == 0, "k must be a whole number from 1"),
    tasks=(MULTICLASS,),
)
def top_k_accuracy(m: Means, k: float) -> Values:
    """How often the true class is among the k most probable; tied classes share the places left"""
    return m.mean(chance_in_top, k)


def _shortfall(rows: BinaryRows | ClassRows) -> Values:
    return np.maximum(1 - rows.margin(), 0)


@metric(
    Reads.SCORES,
    "Hinge loss",
    "힌지 손실",
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    range=NON_NEGATIVE,
)
def hinge_loss(m: Means) -> Values:
    """The mean of max(0, 1 − the true class's margin), for decision values"""
    return m.mean(_shortfall)


def _wrong_share(rows: LabelRows) -> Floats:
    wrong: Floats = (
        np.einsum("ij->i", rows.truth != rows.predicted(), dtype=np.int32) / rows.truth.shape[1]
    )
    return wrong


@metric(
    Reads.LABELS,
    "Hamming loss",
    "해밍 손실",
    aliases=("hamming",),
    tasks=(MULTILABEL,),
    direction="lower",
)
def hamming_loss(m: Means) -> Values:
    """The share of all labels that are wrong"""
    return m.mean(_wrong_share)
