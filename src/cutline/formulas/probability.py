"""Metrics of predicted probabilities. Each is the mean of a per-row loss."""

import math

import numpy as np

from cutline.arrays import Values
from cutline.formulas.registry import BINARY, MULTICLASS, NON_NEGATIVE, Parameter, Reads, metric
from cutline.summaries.rows import BinaryRows, ClassRows
from cutline.summaries.terms import Means


def negative_log_likelihood(rows: BinaryRows | ClassRows) -> Values:
    likelihood = rows.log_likelihood()
    return np.subtract(0.0, likelihood, out=likelihood)


def squared_distance(rows: BinaryRows | ClassRows) -> Values:
    return rows.squared_distance()


@metric(
    Reads.PROBABILITIES,
    "Log loss",
    "로그 손실",
    aliases=("cross_entropy", "logloss"),
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    range=NON_NEGATIVE,
    plain_mean=True,
)
def log_loss(m: Means) -> Values:
    """The mean of −ln(the probability given to the true class)"""
    return m.mean(negative_log_likelihood)


@metric(
    Reads.PROBABILITIES,
    "Log loss (base {base})",
    "로그 손실 (밑 {base})",
    name="log_loss_{base}",
    aliases=("log_loss_base{base}", "log_loss_base_{base}"),
    parameter=Parameter(lambda base: base > 1, "the base must be above 1"),
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    range=NON_NEGATIVE,
)
def log_loss_in_base(m: Means, base: float) -> Values:
    """Log loss in another base, as in log_loss_2 for bits"""
    return log_loss(m) / math.log(base)


@metric(
    Reads.PROBABILITIES,
    "Brier score",
    "브라이어 점수",
    aliases=("brier_score",),
    class_range=(0.0, 2.0),
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    plain_mean=True,
)
def brier(m: Means) -> Values:
    """The mean of (probability − outcome)²; with several classes, summed over them, so up to 2"""
    return m.mean(squared_distance)
