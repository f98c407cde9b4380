"""Metrics of predicted values. Squares are taken about a centre, and in a unit that keeps them finite."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cutline.arrays import Floats, Values
from cutline.formulas.registry import (
    NON_NEGATIVE,
    REGRESSION,
    SIGNED,
    UNBOUNDED,
    Parameter,
    Reads,
    metric,
)
from cutline.summaries.rows import ValueRows
from cutline.summaries.terms import Means, Squared, Term

CONSTANT_TRUTH = "every true value is the same"
AT_MOST_ONE = (-np.inf, 1.0)
SHARE = Parameter(lambda share: 0 <= share <= 1, "the quantile must be from 0 to 1")
POWER = Parameter(
    lambda power: power <= 0 or power >= 1, "the power must be at most 0 or at least 1"
)
OUTSIDE_DOMAIN = "a value is too low for this power"

regression = partial(metric, Reads.VALUES, tasks=(REGRESSION,))
loss = partial(regression, direction="lower", range=NON_NEGATIVE)


def truth(rows: ValueRows) -> Floats:
    return rows.truth


def prediction(rows: ValueRows) -> Floats:
    return rows.pred


def error(rows: ValueRows) -> Floats:
    return rows.pred - rows.truth


def absolute_error(rows: ValueRows) -> Floats:
    errors = error(rows)
    return np.abs(errors, out=errors)


def true_size(rows: ValueRows) -> Floats:
    return np.abs(rows.truth)


def _all(flags: Values) -> bool:
    return bool(flags.all() if flags.ndim else flags)


def _is_one(unit: Values) -> bool:
    return isinstance(unit, float) and unit == 1


def squared_error(rows: ValueRows, unit: Values) -> Squared:
    return Squared(error(rows) if _is_one(unit) else error(rows) / unit)


def unit_of(m: Means) -> Values:
    """1, unless squares would overflow or vanish; then a power of two near the largest error."""
    squares = m.mean(squared_error, 1.0)
    if _all((squares > 1e-200) & (squares < 1e200)):
        return 1.0
    largest = m.quantile(absolute_error, 1)
    return np.ldexp(0.5, np.frexp(np.where(largest > 0, largest, m.quantile(true_size, 1)))[1])[()]


def about(
    rows: ValueRows, term: Callable[[ValueRows], Floats], centre: Values, unit: Values
) -> list[Term]:
    deviations = term(rows) - centre
    if not _is_one(unit):
        deviations = deviations / unit  # not in place: each resample may have its own unit
    return [deviations, Squared(deviations)]


def _centre(m: Means, term: Callable[[ValueRows], Floats]) -> Values:
    return m.mean(term)


def pivot_of(m: Means, term: Callable[[ValueRows], Floats]) -> Values:
    """Any value near the mean serves, and the first rows usually give one without a pass."""
    guess = m.head_mean(term)
    offset, square = m.mean(about, term, guess, m.fixed(unit_of))
    return guess if _all(offset * offset < square / 2) else m.mean(term)


def _variance(m: Means, term: Callable[[ValueRows], Floats]) -> Values:
    """In the unit squared. What is only the centre's rounding error counts as none."""
    offset, square = m.mean(about, term, m.fixed(pivot_of, term), m.fixed(unit_of))
    variance = square - offset * offset
    return variance * (variance.real >= 1e-9 * square.real)


def _mean_square(m: Means) -> Values:
    return m.mean(squared_error, m.fixed(unit_of))


def _finite(value: Values) -> Values:
    return value + 0 * value  # turns an infinity into NaN


def skill(lost: Values, by_baseline: Values) -> Values:
    """The share of a baseline's loss that a model avoids."""
    return 1 - lost / by_baseline + 0 / by_baseline


@loss(
    "MAE",
    "평균 절대 오차",
    aliases=("mean_absolute_error",),
    plain_mean=True,
    summed=(absolute_error,),
)
def mae(m: Means) -> Values:
    """The mean of |prediction − truth|"""
    return m.mean(absolute_error)


@loss("MSE", "평균 제곱 오차", aliases=("mean_squared_error",), plain_mean=True, summed=())
def mse(m: Means) -> Values:
    """The mean of (prediction − truth)²"""
    return _mean_square(m) * m.fixed(unit_of) * m.fixed(unit_of)


@loss("RMSE", "평균 제곱근 오차", aliases=("root_mean_squared_error",), summed=())
def rmse(m: Means) -> Values:
    """√MSE"""
    return np.sqrt(_mean_square(m)) * m.fixed(unit_of)


@regression(
    "R²",
    "결정 계수",
    aliases=("r2_score", "r_squared"),
    range=AT_MOST_ONE,
    skill=True,
    undefined=CONSTANT_TRUTH,
    summed=(),
)
def r2(m: Means) -> Values:
    """1 − MSE / the variance of the truth"""
    return skill(_mean_square(m), _variance(m, truth))


@regression(
    "Explained variance",
    "설명 분산",
    range=AT_MOST_ONE,
    skill=True,
    undefined=CONSTANT_TRUTH,
    summed=(),
)
def explained_variance(m: Means) -> Values:
    """1 − the variance of the errors / the variance of the truth"""
    return skill(_variance(m, error), _variance(m, truth))


@regression(
    "Bias (prediction − truth)",
    "편향 (예측 − 실제)",
    aliases=("mean_error",),
    direction=None,
    range=UNBOUNDED,
    summed=(),
)
def bias(m: Means) -> Values:
    """The mean of prediction − truth, so the mean residual with its sign reversed"""
    return m.mean(error)


@loss(
    "Median absolute error",
    "중앙 절대 오차",
    aliases=("median_absolute_error", "median_ae", "medae"),
    interval="order_statistic",
)
def median_error(m: Means) -> Values:
    """The median of |prediction − truth|"""
    return m.quantile(absolute_error, 0.5)


@loss("Max error", "최대 오차", interval="lower_bound", summed=())
def max_error(m: Means) -> Values:
    """The largest |prediction − truth|"""
    return m.quantile(absolute_error, 1)


def _relative_error(rows: ValueRows) -> Values:
    return absolute_error(rows) / true_size(rows)


@loss(
    "MAPE",
    "MAPE",
    aliases=("mean_absolute_percentage_error",),
    undefined="a true value is 0",
    summed=(_relative_error,),
)
def mape(m: Means) -> Values:
    """The mean of |prediction − truth| / |truth|, as a fraction: 0.1 is 10%"""
    return _finite(m.mean(_relative_error))


def _error_and_size(rows: ValueRows) -> list[Term]:
    return [absolute_error(rows), true_size(rows)]


@loss(
    "WAPE",
    "가중 절대 백분율 오차",
    aliases=("wmape", "weighted_absolute_percentage_error"),
    undefined="every true value is 0",
    summed=(_error_and_size,),
)
def wape(m: Means) -> Values:
    """The sum of |prediction − truth| / the sum of |truth|, as a fraction: 0.1 is 10%"""
    mean_error, mean_size = m.mean(_error_and_size)
    return _finite(mean_error / mean_size)


def _symmetric_error(rows: ValueRows) -> Values:
    return absolute_error(rows) / (true_size(rows) / 2 + np.abs(rows.pred) / 2)


@regression(
    "sMAPE",
    "sMAPE",
    direction="lower",
    range=(0.0, 2.0),
    undefined="a true value and its prediction are both 0",
    summed=(_symmetric_error,),
)
def smape(m: Means) -> Values:
    """The mean of |prediction − truth| / the mean of their sizes, as a fraction"""
    return m.mean(_symmetric_error)


def _squared_log_error(rows: ValueRows) -> Values:
    return np.square(np.log1p(rows.pred) - np.log1p(rows.truth))


@loss(
    "MSLE",
    "MSLE",
    aliases=("mean_squared_log_error",),
    undefined="a value is -1 or less",
    summed=(_squared_log_error,),
)
def msle(m: Means) -> Values:
    """The mean of (ln(1 + prediction) − ln(1 + truth))²"""
    return _finite(m.mean(_squared_log_error))


@loss(
    "RMSLE",
    "RMSLE",
    aliases=("root_mean_squared_log_error",),
    undefined="a value is -1 or less",
    summed=(_squared_log_error,),
)
def rmsle(m: Means) -> Values:
    """√MSLE"""
    return np.sqrt(msle(m))


def _predicted(rows: ValueRows, constant: Values | None) -> Values:
    return rows.pred if constant is None else constant


def _pinball(rows: ValueRows, share: float, constant: Values | None = None) -> Values:
    under = rows.truth - _predicted(rows, constant)
    return np.maximum(share * under, (share - 1) * under)


@loss(
    "Pinball loss ({quantile})",
    "핀볼 손실 ({quantile})",
    name="pinball_{quantile}",
    parameter=SHARE,
    summed=(_pinball,),
)
def pinball(m: Means, share: float) -> Values:
    """The loss of a predicted quantile, as in pinball_0.9"""
    return m.mean(_pinball, share)


def _true_quantile(m: Means, share: float) -> Values:
    return m.quantile(truth, share)


@regression(
    "D² (pinball {quantile})",
    "D² (핀볼 {quantile})",
    name="d2_pinball_{quantile}",
    parameter=SHARE,
    range=AT_MOST_ONE,
    skill=True,
    undefined=CONSTANT_TRUTH,
)
def d2_pinball(m: Means, share: float) -> Values:
    """1 − pinball loss / that of always predicting the truth's own quantile"""
    return skill(pinball(m, share), m.mean(_pinball, share, m.fixed(_true_quantile, share)))


def _deviance(rows: ValueRows, power: float, constant: Values | None = None) -> Values:
    actual, expected = rows.truth, _predicted(rows, constant)
    if power == 0:
        return np.square(expected - actual)
    ratio = actual / expected
    if power == 1:
        half = actual * np.log(ratio + (actual == 0)) - actual + expected
    elif power == 2:
        half = ratio - 1 - np.log(ratio)
    else:
        saturated = (np.maximum(actual, 0) if power < 0 else actual) ** (2 - power) / (
            (1 - power) * (2 - power)
        )
        half = saturated + expected ** (2 - power) * (1 / (2 - power) - ratio / (1 - power))
    allowed = (expected > 0) & ((actual >= 0 if power < 2 else actual > 0) | (power < 0))
    return 2 * half if allowed.all() else np.where(allowed, 2 * half, np.nan)


@loss(
    "Tweedie deviance ({power})",
    "트위디 이탈도 ({power})",
    name="tweedie_{power}",
    aliases=("tweedie_deviance_{power}",),
    parameter=POWER,
    undefined=OUTSIDE_DOMAIN,
    summed=(_deviance,),
)
def tweedie(m: Means, power: float) -> Values:
    """The mean Tweedie deviance, as in tweedie_1.5"""
    return m.mean(_deviance, power)


@loss(
    "Poisson deviance",
    "포아송 이탈도",
    undefined="a prediction is 0 or less, or a true value is negative",
    summed=(_deviance, 1),
)
def poisson_deviance(m: Means) -> Values:
    """Tweedie deviance with power 1, for counts"""
    return tweedie(m, 1)


@loss("Gamma deviance", "감마 이탈도", undefined="a value is 0 or less", summed=(_deviance, 2))
def gamma_deviance(m: Means) -> Values:
    """Tweedie deviance with power 2, for positive amounts"""
    return tweedie(m, 2)


@regression(
    "D² (Tweedie {power})",
    "D² (트위디 {power})",
    name="d2_tweedie_{power}",
    parameter=POWER,
    range=AT_MOST_ONE,
    skill=True,
    undefined=f"{CONSTANT_TRUTH}, or {OUTSIDE_DOMAIN}",
)
def d2_tweedie(m: Means, power: float) -> Values:
    """1 − Tweedie deviance / that of always predicting the mean"""
    varies = _variance(m, truth).real > 0
    return skill(tweedie(m, power), m.mean(_deviance, power, m.fixed(_centre, truth)) * varies)


@regression(
    "Concordance",
    "일치 상관 계수",
    aliases=("ccc",),
    range=SIGNED,
    skill=True,
    undefined="the truth and the predictions are all one value",
    summed=(),
)
def concordance(m: Means) -> Values:
    """Lin's coefficient: 1 − MSE / what it would be if truth and prediction were unrelated"""
    offset = bias(m) / m.fixed(unit_of)
    return skill(_mean_square(m), _variance(m, truth) + _variance(m, prediction) + offset * offset)
