"""Functions of predicted values, for one output or several."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import ArrayLike, Floats
from cutline.errors import InputError
from cutline.formulas import Metric, lookup, regression
from cutline.inputs.columns import Column, check_times, finite_numbers, to_column
from cutline.inputs.rows import check_indexes
from cutline.inputs.settings import check_choice
from cutline.metrics._arguments import (
    Inputs,
    Score,
    is_plain_numbers,
    numbers,
    read,
    with_parameter,
)
from cutline.metrics._undefined import StandIn, filled, reported
from cutline.parallel import BLOCK
from cutline.samples.sample import Sample
from cutline.summaries.rows import Chosen, ValueRows

Multioutput: TypeAlias = Literal["raw_values", "uniform_average", "variance_weighted"] | ArrayLike


class _Unset(int):
    """Equal to scikit-learn's default of True, but distinct from a True that the caller passes."""

    def __repr__(self) -> str:
        return "<unset>"


_UNSET = _Unset(True)


class _WidenedInBlocks(ValueRows):
    """Numbers of any type, which formulas get in float64 with no copy of the whole."""

    def take(self, rows: Chosen) -> ValueRows:
        truth, pred = (
            side[rows].astype(np.float64, copy=False) for side in (self.truth, self.pred)
        )
        return ValueRows(truth, pred, self.weights.take(rows))


class _Outputs(NamedTuple):
    """A metric's value for each output, and the sample that gave it."""

    metric: Metric
    samples: list[Sample]
    values: list[float]

    def combined(
        self,
        multioutput: Multioutput | None,
        stand_in: Callable[[Sample], float] = lambda _: math.nan,
        warns: bool = True,
    ) -> Score:
        """The values or their mean. `stand_in` finds scikit-learn's number for an undefined one."""
        metric, samples, values = self
        if isinstance(multioutput, str) or multioutput is None:
            if len(values) == 1 and multioutput == "uniform_average" and math.isfinite(values[0]):
                return values[0]
            check_choice("multioutput", multioutput, ["raw_values", "uniform_average"])
            weights = np.ones(len(values))
        else:
            weights = _output_weights(multioutput, len(values))
        counted = np.flatnonzero(weights)
        others = np.array([stand_in(samples[i]) if math.isnan(values[i]) else 0 for i in counted])
        chosen = StandIn(others, warns or bool(np.isnan(others).any()))
        each = filled(
            metric, np.take(values, counted), chosen, "outputs" if len(values) > 1 else "", counted
        )
        is_raw = isinstance(multioutput, str) and multioutput == "raw_values"
        return each if is_raw else float(np.average(each, weights=weights[counted]))


def _output_weights(multioutput: ArrayLike, outputs: int) -> Floats:
    column = to_column(multioutput, "multioutput")
    if len(column) != outputs or (weights := finite_numbers(column)).min() < 0 or not weights.any():
        raise InputError(
            f"multioutput must hold a weight for each of the {outputs:,} outputs: none negative,"
            " and not all zero."
        )
    return weights


def _of_inputs(metric: Metric, given: Inputs) -> _Outputs:
    truth, pred = given.truth.values, given.pred.values
    kind: type[ValueRows] = _WidenedInBlocks
    if len(truth) <= BLOCK:  # one block is read as it is, without being taken
        kind = ValueRows
        truth, pred = truth.astype(np.float64, copy=False), pred.astype(np.float64, copy=False)
    pairs = [(truth, pred)] if truth.ndim == 1 else zip(truth.T, pred.T, strict=True)
    samples = [Sample(kind(true, predicted, given.weights)) for true, predicted in pairs]
    return _Outputs(metric, samples, [sample.value(metric) for sample in samples])


def _outputs(
    metric: Metric,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    check_domain: Callable[[Inputs], None] = lambda _: None,
    check_first: bool = False,
    wide: bool = True,
) -> _Outputs:
    """The metric for each output, refusing values that are missing, infinite or outside its domain.

    In most formulas such a value makes the result NaN or infinite. So a finite result proves the
    inputs sound, which saves a pass over them. The other formulas must `check_first`.
    """
    if (
        sample_weight is None
        and not check_first
        and is_plain_numbers(y_true)
        and is_plain_numbers(y_pred)
    ):
        check_indexes({"y_true": y_true, "y_pred": y_pred})
        truth, pred = to_column(y_true, "y_true", wide=wide), to_column(y_pred, "y_pred", wide=wide)
        if truth.values.size and truth.values.shape == pred.values.shape:
            outputs = _of_inputs(metric, Inputs(truth, pred))
            if all(map(math.isfinite, outputs.values)):
                return outputs
    given = read(y_true, y_pred, sample_weight, wide=wide)
    check_times(given.truth, given.pred)
    given = given._replace(truth=numbers(given.truth), pred=numbers(given.pred))
    given.check_same_shape()
    for column in (given.truth, given.pred):
        if not all(map(math.isfinite, column.extent())):
            finite_numbers(column)
    check_domain(given)
    return _of_inputs(metric, given)


def _check_above(column: Column, floor: float, or_equal: bool = False) -> None:
    too_low = np.less if or_equal else np.less_equal
    if too_low(column.extent()[0], floor):
        problem = f"{'below' if or_equal else 'at or below'} {floor:g}"
        raise column.refusal(
            too_low(column.values, floor), problem, "The metric has no meaning there."
        )


def _check_logarithms(given: Inputs) -> None:
    _check_above(given.truth, -1)
    _check_above(given.pred, -1)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The mean of |prediction − truth|.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".

    Examples:
        >>> mean_absolute_error([1, 2, 3, 4], [1, 2, 3, 6])
        0.5
    """
    return _outputs(lookup("mae"), y_true, y_pred, sample_weight).combined(multioutput)


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The mean of (prediction − truth)².

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".

    Examples:
        >>> mean_squared_error([1, 2, 3, 4], [1, 2, 3, 6])
        1.0
    """
    return _outputs(lookup("mse"), y_true, y_pred, sample_weight).combined(multioutput)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The square root of the mean squared error, taken for each output.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".

    Examples:
        >>> root_mean_squared_error([1, 2, 3, 4], [1, 2, 3, 6])
        1.0
    """
    return _outputs(lookup("rmse"), y_true, y_pred, sample_weight).combined(multioutput)


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The mean of (ln(1 + prediction) − ln(1 + truth))², for values above −1.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """
    outputs = _outputs(lookup("msle"), y_true, y_pred, sample_weight, _check_logarithms)
    return outputs.combined(multioutput)


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The square root of the mean squared logarithmic error, taken for each output.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """
    outputs = _outputs(lookup("rmsle"), y_true, y_pred, sample_weight, _check_logarithms)
    return outputs.combined(multioutput)


def _floored_percentage(rows: ValueRows) -> Floats:
    return regression.absolute_error(rows) / np.maximum(np.abs(rows.truth), math.ulp(1))


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The mean of |prediction − truth| / |truth|, as a fraction: 0.1 is 10%.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values". A true value
        of 0 is taken as 2.2e-16, with a warning.

    Examples:
        >>> mean_absolute_percentage_error([1, 2, 3, 4], [1, 2, 3, 6])
        0.125
    """
    outputs = _outputs(lookup("mape"), y_true, y_pred, sample_weight)
    return outputs.combined(multioutput, lambda sample: sample.mean(_floored_percentage))


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    multioutput: Multioutput = "uniform_average",
    sample_weight: ArrayLike | None = None,
) -> Score:
    """The median of |prediction − truth|.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".
        sample_weight: A weight for each row. Zero deletes the row.

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """
    outputs = _outputs(lookup("median_error"), y_true, y_pred, sample_weight, check_first=True)
    return outputs.combined(multioutput)


def max_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The largest |prediction − truth|, for one output.

    Args:
        y_true: The true values.
        y_pred: The predicted values, in the same shape.

    Returns:
        A float from 0, which is best.
    """
    metric = lookup("max_error")
    return reported(metric, _outputs(metric, y_true, y_pred, None, wide=False).values[0])


def mean_pinball_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    alpha: float = 0.5,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """The loss of predictions of a quantile.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        alpha: The quantile that is predicted, from 0 to 1.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """
    metric = with_parameter("pinball_{quantile}", "alpha", alpha)
    return _outputs(metric, y_true, y_pred, sample_weight).combined(multioutput)


def _tweedie(
    name: str, power: float, y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None
) -> float:
    def check_domain(given: Inputs) -> None:
        if power >= 1:
            _check_above(given.truth, 0, or_equal=power < 2)
        if power != 0:
            _check_above(given.pred, 0)

    metric = with_parameter(name, "power", power)
    check_first = power not in (0, 1, 2)  # other powers can turn an infinity into a finite term
    outputs = _outputs(metric, y_true, y_pred, sample_weight, check_domain, check_first, wide=False)
    return reported(metric, outputs.values[0])


def mean_tweedie_deviance(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
) -> float:
    """The mean deviance of one output, whose variance grows as a power of its mean.

    Args:
        y_true: The true values.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        power: At most 0 or at least 1: 0 is normal, 1 is Poisson and 2 is gamma.

    Returns:
        A float from 0, which is best.
    """
    return _tweedie("tweedie_{power}", power, y_true, y_pred, sample_weight)


def mean_poisson_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Tweedie deviance with power 1, for counts and positive predictions.

    Args:
        y_true: The true values.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.

    Returns:
        A float from 0, which is best.
    """
    return _tweedie("tweedie_{power}", 1, y_true, y_pred, sample_weight)


def mean_gamma_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Tweedie deviance with power 2, for positive amounts.

    Args:
        y_true: The true values.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.

    Returns:
        A float from 0, which is best.
    """
    return _tweedie("tweedie_{power}", 2, y_true, y_pred, sample_weight)


def d2_tweedie_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
) -> float:
    """1 − Tweedie deviance / that of always predicting the truth's mean.

    Args:
        y_true: The true values.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        power: At most 0 or at least 1: 0 is normal, 1 is Poisson and 2 is gamma.

    Returns:
        A float of at most 1, which is best; NaN for a constant truth.
    """
    return _tweedie("d2_tweedie_{power}", power, y_true, y_pred, sample_weight)


def _is_perfect(sample: Sample, loss: Metric) -> float:
    """scikit-learn's skill where the baseline loses nothing: 1 or 0, and NaN for a single row."""
    return float(sample.value(loss) == 0) if sample.length > 1 else math.nan


def _standard_deviation(sample: Sample) -> float:
    """Of the truth. It is the RMSE of predicting the mean, which is safe from overflow."""
    mean = np.broadcast_to(sample.mean(regression.truth), sample.length)
    return float(sample.holding(lambda _: mean).value(lookup("rmse")))


def _share_of_variance(
    outputs: _Outputs,
    multioutput: Multioutput | None,
    force_finite: int,
    stand_in: Callable[[Sample], float],
) -> Score:
    by_variance = isinstance(multioutput, str) and multioutput == "variance_weighted"
    if by_variance or multioutput is None:
        multioutput = "uniform_average"
    if by_variance and len(outputs.values) > 1 and not (constant := np.isnan(outputs.values)).all():
        spreads = np.where(constant, 0, list(map(_standard_deviation, outputs.samples)))
        multioutput = np.square(spreads / spreads.max())
    if not force_finite:
        return outputs.combined(multioutput)
    return outputs.combined(multioutput, stand_in, warns=force_finite is _UNSET)


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
    force_finite: int = _UNSET,
) -> Score:
    """The coefficient of determination: 1 − MSE / the variance of the truth.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, "variance_weighted", a weight for
            each, or "raw_values".
        force_finite: Whether a constant truth gives 1 for a perfect fit, and otherwise 0, rather
            than NaN. By default it does, with a warning.

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values". 1 is best,
        and 0 is as good as predicting the mean.

    Examples:
        >>> r2_score([1, 2, 3, 4], [1, 2, 3, 5])
        0.8
    """
    outputs, loss = _outputs(lookup("r2"), y_true, y_pred, sample_weight), lookup("max_error")
    return _share_of_variance(outputs, multioutput, force_finite, lambda s: _is_perfect(s, loss))


def explained_variance_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
    force_finite: int = _UNSET,
) -> Score:
    """1 − the variance of the errors / the variance of the truth. Unlike R², it ignores bias.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, "variance_weighted", a weight for
            each, or "raw_values".
        force_finite: Whether a constant truth gives 1 for a perfect fit, and otherwise 0, rather
            than NaN. By default it does, with a warning.

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """

    def has_equal_errors(sample: Sample) -> float:
        return float(np.ptp(sample.each_row(regression.error)) == 0)

    outputs = _outputs(lookup("explained_variance"), y_true, y_pred, sample_weight)
    return _share_of_variance(outputs, multioutput, force_finite, has_equal_errors)


def d2_pinball_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    alpha: float = 0.5,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """1 − pinball loss / that of always predicting the truth's own quantile.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        alpha: The quantile that is predicted, from 0 to 1.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """
    metric = with_parameter("d2_pinball_{quantile}", "alpha", alpha)
    return _outputs(metric, y_true, y_pred, sample_weight).combined(
        multioutput, lambda s: _is_perfect(s, with_parameter("pinball_{quantile}", "alpha", alpha))
    )


def d2_absolute_error_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> Score:
    """1 − MAE / that of always predicting the truth's median.

    Args:
        y_true: The true values, with a column for each output if there are several.
        y_pred: The predicted values, in the same shape.
        sample_weight: A weight for each row. Zero deletes the row.
        multioutput: "uniform_average" for the mean over outputs, a weight for each, or
            "raw_values".

    Returns:
        A float, or an array with one for each output if `multioutput` is "raw_values".
    """
    return d2_pinball_score(y_true, y_pred, sample_weight=sample_weight, multioutput=multioutput)
