"""Metrics of whether probabilities mean what they say."""

import numpy as np

from cutline.arrays import Floats, Integers, Values, sigmoid, where
from cutline.formulas.registry import (
    BINARY,
    MULTICLASS,
    NON_NEGATIVE,
    UNBOUNDED,
    Parameter,
    Reads,
    metric,
)
from cutline.summaries.rows import BinaryRows, ClassRows
from cutline.summaries.terms import Binned, Means

MOST_BINS = 1_000
NO_SLOPE = (
    "a true class was given a probability of exactly 0, or the scores are constant or separate "
    "the classes"
)
NO_SHIFT = "no shift of the logits makes the predicted rate equal the observed one"
NONE_EXPECTED = "every probability is 0"
_MOST_STEPS, _WIDEST_SHIFT = 60, 1_000.0


def bin_of(probability: Floats, bins: int) -> Integers:
    """Equal-width bins that hold their lower edge, as a threshold does. The last also holds 1."""
    edge = probability * bins
    index = np.rint(edge, out=edge).astype(np.int16)  # of the nearest edge
    edge /= bins
    index -= probability < edge
    return np.minimum(index, bins - 1, out=index)


def binned_gap(rows: BinaryRows | ClassRows, bins: int) -> Binned:
    confidence, outcome = rows.forecast()
    return Binned(outcome - confidence, bin_of(confidence, bins), bins)


@metric(
    Reads.PROBABILITIES,
    "ECE ({bins} bins)",
    "ECE (구간 {bins}개)",
    name="ece_{bins}",
    parameter=Parameter(
        lambda bins: bins % 1 == 0 and 1 <= bins <= MOST_BINS,
        "the bins must number from 1 to 1,000",
    ),
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    interval="bias_aware",
)
def ece_in_bins(m: Means, bins: float) -> Values:
    """ECE with another number of bins, as in ece_15"""
    gaps = m.mean(binned_gap, int(bins))
    # A gap that is only rounding has no sign, or its rows' influences would be a toss-up.
    signs = np.sign(gaps.real) * (np.abs(gaps.real) > 1e-15)
    return (gaps * signs).sum(axis=0)  # |gap|, in a form that can be differentiated


@metric(
    Reads.PROBABILITIES,
    "ECE",
    "ECE",
    aliases=("expected_calibration_error",),
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    interval="bias_aware",
)
def ece(m: Means, bins: float = 10) -> Values:
    """The size-weighted mean |observed rate − probability| over 10 equal bins (of the top class)"""
    return ece_in_bins(m, bins)


def _observed_and_expected(rows: BinaryRows) -> list[Floats]:
    return [rows.truth.astype(np.float64), rows.probability()]


@metric(
    Reads.PROBABILITIES,
    "O/E ratio",
    "O/E 비",
    aliases=("observed_expected_ratio",),
    direction=None,
    range=NON_NEGATIVE,
    undefined=NONE_EXPECTED,
)
def oe_ratio(m: Means) -> Values:
    """Observed positives over the sum of the probabilities; ideally 1, and less if risks are too high"""
    observed, expected = m.mean(_observed_and_expected)
    return observed / where(expected.real > 0, expected, np.nan)


def intercept_terms(rows: BinaryRows, intercept: Values) -> list[Floats]:
    """The score and information of truth ~ intercept + logit. No shift moves a certain row."""
    fitted = sigmoid(rows.logit() + intercept)
    return [rows.truth - fitted, fitted * (1 - fitted)]


def logistic_terms(rows: BinaryRows, intercept: Values, slope: Values) -> list[Floats]:
    """The score and information of truth ~ intercept + slope · logit.

    At any positive slope, a row that is certain and right adds nothing, and one that is certain
    and wrong has no likelihood, which leaves the fit undefined.
    """
    logit = rows.logit()
    counted = np.isfinite(logit)
    if any_certain := not counted.all():
        logit = np.where(counted, logit, np.where((logit > 0) == rows.truth, 0.0, np.nan))
    fitted = sigmoid(slope * logit + intercept)
    miss, spread = rows.truth - fitted, fitted * (1 - fitted)
    if any_certain:
        miss, spread = miss * counted, spread * counted
    mixed = spread * logit
    return [miss, miss * logit, spread, mixed, mixed * logit]


def _newton(
    m: Means, intercept: Values, slope: Values, free_slope: bool
) -> tuple[Values, Values, Values]:
    """The step in the intercept and in the slope, and n times the variance of the last one free."""
    if not free_slope:
        by_intercept, flat = m.mean(intercept_terms, intercept)
        return by_intercept / flat, 0 * flat, 1 / flat
    by_intercept, by_slope, flat, mixed, steep = m.mean(logistic_terms, intercept, slope)
    determinant = flat * steep - mixed * mixed
    determinant = np.where(determinant.real > 1e-12 * (flat * steep).real, determinant, np.nan)
    return (
        (steep * by_intercept - mixed * by_slope) / determinant,
        (flat * by_slope - mixed * by_intercept) / determinant,
        flat / determinant,
    )


def _fit(
    m: Means, free_slope: bool, start: tuple[float, float] | None = None, tolerance: float = 1e-7
) -> tuple[Values, Values]:
    """Newton's method. A free slope starts flat, where no probability has saturated yet."""
    intercept: Values
    slope: Values
    intercept, slope = start or (0.0, 0.0 if free_slope else 1.0)
    low: Values = -_WIDEST_SHIFT
    high: Values = _WIDEST_SHIFT
    for _ in range(_MOST_STEPS):
        across, along = _newton(m, intercept, slope, free_slope)[:2]
        moving = np.maximum(abs(across), abs(along) / (1 + abs(slope))) > tolerance
        if not np.any(moving):
            break
        proposed = intercept + across
        if not free_slope:  # saturated probabilities make steps overshoot, so keep a bracket
            low, high = np.where(across > 0, intercept, low), np.where(across < 0, intercept, high)
            proposed = where((low <= proposed) & (proposed <= high), proposed, (low + high) / 2)
        intercept, slope = where(moving, proposed, intercept), where(moving, slope + along, slope)
    return np.where(moving, np.nan, intercept)[()], np.where(moving, np.nan, slope)[()]


def logistic_fit(m: Means, start: tuple[float, float] | None = None) -> tuple[float, float]:
    """The intercept and slope of truth ~ logit on one whole sample, or NaN if there are none."""
    intercept, slope = _fit(m, True, start, 1e-4)  # the last step squares the error
    across, along, _ = _newton(m, intercept, slope, True)
    return float(intercept + across), float(slope + along)


def _fitted(m: Means, free_slope: bool) -> tuple[Values, Values]:
    """The coefficient and n times its variance. The last step is what shows each row's influence."""
    intercept, slope = m.fixed(_fit, free_slope)
    across, along, variance = _newton(m, intercept, slope, free_slope)
    return slope + along if free_slope else intercept + across, variance


@metric(
    Reads.PROBABILITIES,
    "Calibration intercept",
    "보정 절편",
    direction=None,
    range=UNBOUNDED,
    undefined=NO_SHIFT,
    interval="sandwich",
    model_variance=lambda m: _fitted(m, False)[1],
)
def calibration_intercept(m: Means) -> Values:
    """The intercept of a logistic fit on logit(p) with the slope held at 1; ideally 0"""
    return _fitted(m, False)[0]


@metric(
    Reads.PROBABILITIES,
    "Calibration slope",
    "보정 기울기",
    direction=None,
    range=UNBOUNDED,
    undefined=NO_SLOPE,
    interval="sandwich",
    model_variance=lambda m: _fitted(m, True)[1],
)
def calibration_slope(m: Means) -> Values:
    """The slope of a logistic fit of the truth on logit(p); ideally 1, and less if overconfident"""
    return _fitted(m, True)[0]
