"""Metrics of the four counts."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from cutline.arrays import Values
from cutline.formulas.registry import (
    BINARY,
    MULTICLASS,
    MULTILABEL,
    NON_NEGATIVE,
    SIGNED,
    Direction,
    End,
    Metric,
    Parameter,
    Reads,
    Share,
    add,
    metric,
)
from cutline.summaries.counts import Counts

NO_POSITIVES = "no row is truly positive"
NO_NEGATIVES = "no row is truly negative"
NONE_FLAGGED = "no row is predicted positive"
ONE_CLASS = "the rows hold only one class"
ONE_CLASS_ON_A_SIDE = "the truth or the predictions hold only one class"
NO_POSITIVES_AT_ALL = "no row is positive, in truth or in prediction"


def proportion(
    label: str, korean: str, **facts: Any
) -> Callable[[Share], Callable[[Counts], Values]]:
    """Register a part of a whole. Knowing both gives the metric binomial intervals."""

    def register(share: Share) -> Callable[[Counts], Values]:
        def formula(c: Counts) -> Values:
            part, whole = share(c)
            return part / whole

        formula.__name__, formula.__doc__ = share.__name__, share.__doc__
        return metric(Reads.COUNTS, label, korean, share=share, **facts)(formula)

    return register


def _register_count(
    name: str,
    label: str,
    korean: str,
    definition: str,
    direction: Direction,
    best_end: End,
    *aliases: str,
) -> None:
    cell = attrgetter(name)
    add(
        Metric(
            name,
            cell,
            Reads.COUNTS,
            label,
            korean,
            definition,
            share=lambda c: (cell(c), c.total),
            counted=True,
            grows_with_rows=True,
            monotone=True,
            best_end=best_end,
            range=NON_NEGATIVE,
            direction=direction,
            aliases=aliases,
        )
    )


_register_count("tp", "TP", "TP", "Positives predicted positive", "higher", -1, "true_positives")
_register_count("fp", "FP", "FP", "Negatives predicted positive", "lower", 1, "false_positives")
_register_count("fn", "FN", "FN", "Positives predicted negative", "lower", -1, "false_negatives")
_register_count("tn", "TN", "TN", "Negatives predicted negative", "higher", 1, "true_negatives")
_register_count("flagged", "Flagged", "양성 예측 수", "TP + FP", None, 0)


@proportion(
    "Accuracy",
    "정확도",
    aliases=("acc", "subset_accuracy"),
    of_whole_rows=True,
    tasks=(BINARY, MULTICLASS, MULTILABEL),
    plain_mean=True,
)
def accuracy(c: Counts) -> tuple[Values, Values]:
    """Correct predictions / all rows; with several labels, a row is correct if all of them are"""
    return c.correct, c.total


@proportion("Precision", "정밀도", aliases=("ppv",), undefined=NONE_FLAGGED, best_end=1)
def precision(c: Counts) -> tuple[Values, Values]:
    """TP / (TP + FP)"""
    return c.tp, c.flagged


@proportion(
    "Recall",
    "재현율",
    aliases=("sensitivity", "tpr", "hit_rate"),
    undefined=NO_POSITIVES,
    monotone=True,
    best_end=-1,
)
def recall(c: Counts) -> tuple[Values, Values]:
    """TP / (TP + FN)"""
    return c.tp, c.positives


@proportion(
    "Fall-out",
    "위양성률",
    aliases=("fpr", "fallout", "false_positive_rate"),
    direction="lower",
    undefined=NO_NEGATIVES,
    monotone=True,
    best_end=1,
)
def fall_out(c: Counts) -> tuple[Values, Values]:
    """FP / (FP + TN)"""
    return c.fp, c.negatives


@proportion(
    "Specificity", "특이도", aliases=("tnr",), undefined=NO_NEGATIVES, monotone=True, best_end=1
)
def specificity(c: Counts) -> tuple[Values, Values]:
    """TN / (FP + TN)"""
    return c.tn, c.negatives


@proportion("NPV", "음성 예측도", undefined="no row is predicted negative", best_end=-1)
def npv(c: Counts) -> tuple[Values, Values]:
    """TN / (TN + FN)"""
    return c.tn, c.cleared


@proportion(
    "Miss rate",
    "위음성률",
    aliases=("fnr", "false_negative_rate"),
    direction="lower",
    undefined=NO_POSITIVES,
    monotone=True,
    best_end=-1,
)
def miss_rate(c: Counts) -> tuple[Values, Values]:
    """FN / (TP + FN)"""
    return c.fn, c.positives


@proportion("Jaccard", "자카드 지수", aliases=("iou",), undefined=NO_POSITIVES_AT_ALL)
def jaccard(c: Counts) -> tuple[Values, Values]:
    """TP / (TP + FP + FN)"""
    return c.tp, c.flagged + c.fn


@proportion(
    "Flag rate", "양성 예측 비율", aliases=("selection_rate",), direction=None, monotone=True
)
def flag_rate(c: Counts) -> tuple[Values, Values]:
    """(TP + FP) / all rows"""
    return c.flagged, c.total


@proportion("Prevalence", "양성 비율", direction=None, monotone=True)
def prevalence(c: Counts) -> tuple[Values, Values]:
    """(TP + FN) / all rows"""
    return c.positives, c.total


@metric(
    Reads.COUNTS,
    "F{beta}",
    "F{beta}",
    name="f{beta}",
    aliases=("f{beta}_score", "fbeta_{beta}"),
    parameter=Parameter(lambda beta: beta >= 0, "beta must be 0 or more"),
    undefined=NO_POSITIVES_AT_ALL,
)
def f_beta(c: Counts, beta: float) -> Values:
    """(1 + β²) TP / ((1 + β²) TP + β² FN + FP), as in f1, f2 or f0.5"""
    precision_share = 1 / (1 + beta * beta)  # this form holds for an infinite beta too
    return c.tp / (c.tp + (1 - precision_share) * c.fn + precision_share * c.fp)


@metric(
    Reads.COUNTS,
    "Balanced accuracy",
    "균형 정확도",
    class_form="recall_macro",
    undefined=ONE_CLASS,
    tasks=(BINARY, MULTICLASS),
)
def balanced_accuracy(c: Counts) -> Values:
    """The mean recall of the classes: (recall + specificity) / 2"""
    return (recall(c) + specificity(c)) / 2


def _agreement(c: Counts) -> Values:
    return c.over_classes(c.tp * c.tn - c.fp * c.fn)


@metric(
    Reads.COUNTS,
    "MCC",
    "MCC",
    aliases=("matthews", "matthews_corrcoef"),
    tasks=(BINARY, MULTICLASS),
    range=SIGNED,
    undefined=ONE_CLASS_ON_A_SIDE,
)
def mcc(c: Counts) -> Values:
    """(TP·TN − FP·FN) / √((TP + FP)(FN + TN)(TP + FN)(FP + TN))"""
    spreads = c.over_classes(c.flagged * c.cleared) * c.over_classes(c.positives * c.negatives)
    return _agreement(c) / np.sqrt(spreads)


@metric(
    Reads.COUNTS,
    "Kappa",
    "카파",
    aliases=("cohen_kappa",),
    tasks=(BINARY, MULTICLASS),
    range=SIGNED,
    undefined="the truth and the predictions are all one class",
)
def kappa(c: Counts) -> Values:
    """(Accuracy − chance agreement) / (1 − chance agreement)"""
    return 2 * _agreement(c) / c.over_classes(c.flagged * c.negatives + c.positives * c.cleared)


@metric(
    Reads.COUNTS,
    "Youden's J",
    "유덴 지수",
    aliases=("youden_j", "informedness"),
    range=SIGNED,
    undefined=ONE_CLASS,
)
def youden(c: Counts) -> Values:
    """Recall − fall-out"""
    return recall(c) - fall_out(c)


@metric(
    Reads.COUNTS,
    "LR+",
    "양성 우도비",
    aliases=("lr_plus", "lr+", "positive_likelihood_ratio"),
    range=NON_NEGATIVE,
    may_be_infinite=True,
    undefined="the rows hold only one class, or no row is predicted positive",
    best_end=1,
)
def lr_positive(c: Counts) -> Values:
    """Recall / fall-out"""
    return recall(c) / fall_out(c)


@metric(
    Reads.COUNTS,
    "LR−",
    "음성 우도비",
    aliases=("lr_minus", "lr_", "negative_likelihood_ratio"),
    range=NON_NEGATIVE,
    direction="lower",
    may_be_infinite=True,
    undefined="the rows hold only one class, or no row is predicted negative",
    best_end=-1,
)
def lr_negative(c: Counts) -> Values:
    """Miss rate / specificity"""
    return miss_rate(c) / specificity(c)


@metric(
    Reads.COUNTS,
    "DOR",
    "진단 오즈비",
    aliases=("diagnostic_odds_ratio", "odds_ratio"),
    range=NON_NEGATIVE,
    may_be_infinite=True,
    undefined=ONE_CLASS_ON_A_SIDE,
    interval="woolf",
)
def dor(c: Counts) -> Values:
    """The diagnostic odds ratio: (TP · TN) / (FP · FN), which is LR+ / LR−"""
    return lr_positive(c) / lr_negative(c)


@metric(
    Reads.COUNTS,
    "Lift",
    "리프트",
    range=NON_NEGATIVE,
    undefined="no row is predicted positive, or none is truly positive",
    best_end=1,
)
def lift(c: Counts) -> Values:
    """Precision / prevalence"""
    return precision(c) / prevalence(c)


@metric(
    Reads.COUNTS,
    "Net benefit (risk {risk})",
    "순이익 (위험도 {risk})",
    name="net_benefit_{risk}",
    parameter=Parameter(lambda risk: 0 <= risk < 1, "the risk must be from 0 to below 1"),
    range=(-np.inf, 1.0),
    acts_at_parameter=True,
)
def net_benefit(c: Counts, risk: Values) -> Values:
    """(TP − FP · risk / (1 − risk)) / all rows, flagging probabilities of at least that risk"""
    return (c.tp - c.fp * (risk / (1 - risk))) / c.total
