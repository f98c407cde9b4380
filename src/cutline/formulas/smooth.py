"""The smooth calibration curve, and its mean distance from the diagonal.

The curve is a logistic fit on a restricted cubic spline of logit(p) (Harrell 2015, section 2.4.5).
Loess needs every row at once. This needs only sums, so it serves groups, resamples and stores.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from cutline.arrays import Floats, Values, sigmoid, where
from cutline.formulas.registry import BINARY, MULTICLASS, Reads, metric
from cutline.summaries.rows import BinaryRows, ClassRows
from cutline.summaries.terms import Means

WIDEST_LOGIT = 14.0  # probabilities within a millionth of 0 or 1 are all alike
_KNOTS = (-2.0, -1.0, 0.0, 1.0, 2.0)  # in standard deviations, since ties can merge quantiles
SPLINE_DF = len(_KNOTS)
_PAIRS = np.array(list(combinations_with_replacement(range(SPLINE_DF), 2))).T
# Enough to keep the fit finite where scores are few or separate the classes. The bends get more.
_RIDGE = np.array([1e-8, 1e-6, 1e-4, 1e-4, 1e-4])
_MOST_STEPS = 60


class Spline(NamedTuple):
    """A fitted curve. Groups or resamples are the last axis of a vector and the first of a matrix."""

    centre: Values
    spread: Values
    coefficients: Floats
    information: Floats  # of one row, with the ridge
    score: Floats  # the mean of basis · (outcome − curve), which only the ridge keeps from 0


@np.errstate(divide="ignore")
def forecast_logit(rows: BinaryRows | ClassRows) -> tuple[Floats, Floats, Floats]:
    """The forecast probability, its logit and the outcome."""
    forecast, outcome = rows.forecast()
    logit = np.log(forecast / np.maximum(1 - forecast, 0)).clip(-WIDEST_LOGIT, WIDEST_LOGIT)
    return forecast, logit, outcome.astype(np.float64)


def basis(logit: Floats, centre: Values, spread: Values) -> list[Floats]:
    """A constant, a line, and a bend at each inner knot. Beyond the outer knots all are straight."""
    z = (logit - centre) / spread
    cubes = [(past := np.maximum(z - knot, 0)) * past * past for knot in _KNOTS]
    # With even knots, second differences of the cubes are straight outside three knots.
    bends = [(cubes[k] - 2 * cubes[k + 1] + cubes[k + 2]) / 6 for k in range(SPLINE_DF - 2)]
    return [np.ones(z.shape), z, *bends]


def combination(columns: list[Floats], coefficients: Values) -> Values:
    return sum(column * factor for column, factor in zip(columns, coefficients, strict=True))


def _loss(line: Floats, fitted: Floats, outcome: Floats) -> Values:
    return np.maximum(line, 0) - outcome * line - np.log(np.maximum(fitted, 1 - fitted))


def _forecasts(rows: BinaryRows | ClassRows) -> list[Floats]:
    """The logit, the outcome, and the loss of the forecast as it stands."""
    _, logit, outcome = forecast_logit(rows)
    return [logit, outcome, _loss(logit, sigmoid(logit), outcome)]


def _squared_from(rows: BinaryRows | ClassRows, centre: Values) -> list[Floats]:
    return [np.square(forecast_logit(rows)[1] - centre)]


def _likelihood(
    rows: BinaryRows | ClassRows, centre: Values, spread: Values, *coefficients: Values
) -> list[Floats]:
    """The loss, the score and the information's upper triangle."""
    _, logit, outcome = forecast_logit(rows)
    columns = basis(logit, centre, spread)
    line = combination(columns, coefficients)
    fitted = sigmoid(line)
    miss, variance = outcome - fitted, fitted * (1 - fitted)
    weighted = [variance * column for column in columns]
    products = (
        weighted[first] * columns[second] if first else weighted[second]
        for first, second in _PAIRS.T
    )
    return [
        _loss(line, fitted, outcome),
        miss,
        *(miss * column for column in columns[1:]),
        *products,
    ]


def _solved(information: Floats, vector: Floats) -> Floats:
    return np.asarray(np.linalg.solve(information, vector.T[..., None])[..., 0].T, np.float64)


def fit_spline(mean: Callable[..., Values]) -> Spline:
    """Newton's method from the diagonal, or a flat curve if that fits better.

    `mean` is as in `Means`. A step that raises the loss is halved.
    """
    centre, rate, diagonal_loss = mean(_forecasts)
    spread = np.maximum(np.sqrt(mean(_squared_from, centre)[0]), 1e-6)
    rate = np.clip(rate, 1e-9, 1 - 1e-9)
    ridge = np.multiply.outer(_RIDGE, rate * (1 - rate))
    best, step, least = np.zeros(ridge.shape), np.zeros(ridge.shape), np.inf
    flat = np.log(rate / (1 - rate))
    diagonal = diagonal_loss < _loss(flat, rate, rate)
    step[0], step[1] = where(diagonal, centre, flat), diagonal * spread
    information = np.zeros((*np.shape(rate), SPLINE_DF, SPLINE_DF))
    for _ in range(_MOST_STEPS):
        tried = best + step
        means = mean(_likelihood, centre, spread, *tried)
        loss, score = means[0] + (ridge * tried**2).sum(axis=0) / 2, means[1 : 1 + SPLINE_DF]
        information[..., *_PAIRS] = information[..., *_PAIRS[::-1]] = means[1 + SPLINE_DF :].T
        information[..., range(SPLINE_DF), range(SPLINE_DF)] += ridge.T
        slope = score - ridge * tried
        onward, better = _solved(information, slope), ~(loss > least * (1 + 1e-12))
        best, least = where(better, tried, best), where(better, loss, least)
        moving = ~better | ((onward * slope).sum(axis=0) > 1e-14 * rate * (1 - rate))
        if not np.any(moving):
            break
        step = where(better, onward, step / 2) * moving
    return Spline(centre, spread, tried, information, score)


def _gap_slopes(
    rows: BinaryRows | ClassRows, centre: Values, spread: Values, *coefficients: Values
) -> list[Floats]:
    """The derivative of |curve − forecast| by each coefficient."""
    forecast, logit, _ = forecast_logit(rows)
    columns = basis(logit, centre, spread)
    fitted = sigmoid(combination(columns, coefficients))
    slope = np.sign(fitted - forecast) * fitted * (1 - fitted)
    return [slope * column for column in columns]


def _gap(rows: BinaryRows | ClassRows, centre: Values, spread: Values, *factors: Values) -> Values:
    """|curve − forecast|, plus what the row adds to its mean by moving the curve."""
    forecast, logit, outcome = forecast_logit(rows)
    columns = basis(logit, centre, spread)
    fitted = sigmoid(combination(columns, factors[:SPLINE_DF]))
    return abs(fitted - forecast) + combination(columns, factors[SPLINE_DF:]) * (outcome - fitted)


def _linearised(m: Means) -> tuple[list[Values], Values]:
    """The arguments of `_gap`, and the mean of its second part, which is no part of the value."""
    spline = fit_spline(m.mean)
    curve = [spline.centre, spline.spread, *spline.coefficients]
    factors = _solved(spline.information, m.mean(_gap_slopes, *curve))
    return [*curve, *factors], (factors * spline.score).sum(axis=0)


# Austin and Steyerberg (2019), Statistics in Medicine 38:4051-4065.
@metric(
    Reads.PROBABILITIES,
    "ICI",
    "ICI",
    aliases=("integrated_calibration_index",),
    tasks=(BINARY, MULTICLASS),
    direction="lower",
    interval="bias_aware",
    smoothing_df=SPLINE_DF,
)
def ici(m: Means) -> Values:
    """The mean |smooth calibration curve − probability| (of the top class), with no bins"""
    arguments, offset = m.fixed(_linearised)
    return m.mean(_gap, *arguments) - offset
