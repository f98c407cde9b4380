"""Users' own metrics: formulas over the counts, and losses for each row."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from cutline.arrays import Array, Floats, Values
from cutline.errors import InputError, quote
from cutline.formulas.registry import (
    BINARY,
    MULTICLASS,
    REGRESSION,
    UNBOUNDED,
    Direction,
    Metric,
    Reads,
    add,
    lookup,
)
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows, ClassRows, ValueRows
from cutline.summaries.terms import Means

Range: TypeAlias = tuple[float, float]
CountFormula = TypeVar("CountFormula", bound=Callable[[Counts], ArrayLike])
Loss = TypeVar("Loss", bound=Callable[[Array, Array], ArrayLike])

_TABLE_COLUMNS = ("model", "slice", "threshold", "class", "n")
_ROWS_TRIED_ALONE = 3


@overload
def register_metric(
    formula: CountFormula,
    /,
    *,
    name: str | None = ...,
    direction: Direction = ...,
    range: Range = ...,
    label: str | None = ...,
) -> CountFormula: ...
@overload
def register_metric(
    *,
    name: str | None = ...,
    direction: Direction = ...,
    range: Range = ...,
    label: str | None = ...,
) -> Callable[[CountFormula], CountFormula]: ...
def register_metric(
    formula: CountFormula | None = None,
    /,
    *,
    name: str | None = None,
    direction: Direction = "higher",
    range: Range = UNBOUNDED,
    label: str | None = None,
) -> CountFormula | Callable[[CountFormula], CountFormula]:
    """Register a formula over the counts, so that its name works wherever a built-in one does.

        @cutline.register_metric(direction="lower")
        def review_hours(c):
            return 0.25 * (c.tp + c.fp)

    Args:
        formula: Takes a `Counts` (`tp`, `fp`, `fn`, `tn`). The cells may be arrays, so it uses
            NumPy's functions rather than `if`.
        name: The metric's name, if not the function's. One of your own is replaced.
        direction: Which way is better, or None for neither.
        range: The least and greatest possible value. Intervals stay within it.
        label: What tables and plots call it, if not its name.

    Returns:
        The formula, unchanged; or without one, a decorator.
    """

    def register(formula: CountFormula) -> CountFormula:
        entry = _described(formula, name, direction, range, label)
        broadcast = partial(_broadcast, formula)
        try:
            with np.errstate(all="ignore"):
                # Large counts, on which a smoothed rate such as (tp + 1) / (total + 2) is settled.
                cells = 1e6 * np.arange(1.0, 13.0).reshape(4, 3)
                value, doubled = (np.abs(broadcast(Counts(*cells * k))) for k in (1, 2))
                entry = entry._replace(grows_with_rows=bool(np.any(doubled > 1.25 * value + 1e-9)))
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"The formula for {entry.name} must take one argument, with .tp, .fp, .fn and .tn,"
                " and work when they are arrays (np.where for `if`, np.sqrt for math.sqrt). It"
                f" raised: {error}"
            ) from error
        add(entry._replace(formula=broadcast, undefined="its formula has no value on these counts"))
        return formula

    return register if formula is None else register(formula)


def _broadcast(formula: Callable[[Counts], ArrayLike], counts: Counts) -> Values:
    return np.add(formula(counts), np.zeros_like(counts.tp))


@overload
def register_loss(
    loss: Loss,
    /,
    *,
    name: str | None = ...,
    direction: Direction = ...,
    range: Range = ...,
    label: str | None = ...,
    scores: bool = ...,
) -> Loss: ...
@overload
def register_loss(
    *,
    name: str | None = ...,
    direction: Direction = ...,
    range: Range = ...,
    label: str | None = ...,
    scores: bool = ...,
) -> Callable[[Loss], Loss]: ...
def register_loss(
    loss: Loss | None = None,
    /,
    *,
    name: str | None = None,
    direction: Direction = "lower",
    range: Range = UNBOUNDED,
    label: str | None = None,
    scores: bool = False,
) -> Loss | Callable[[Loss], Loss]:
    """Register a loss for each row. Its weighted mean becomes a metric, with intervals and tests.

        @cutline.register_loss(direction="lower")
        def huber(truth, pred):
            error = np.abs(pred - truth)
            return np.where(error < 1, error**2 / 2, error - 0.5)

    Args:
        loss: Takes read-only arrays of the truth and the predictions, and returns a number for each
            row. It gets a block of rows at a time, so a row's loss must depend on that row alone.
            In regression, both hold values. With two classes, the truth is 1 for a positive and 0
            otherwise, beside the probability of a positive. With more, it is the index of the true
            class, beside a column of probabilities for each class.
        name: The metric's name, if not the function's. One of your own is replaced.
        direction: Which way is better, or None for neither.
        range: The least and greatest possible loss. Intervals stay within it.
        label: What tables and plots call it, if not its name.
        scores: Pass a classifier's scores as they are, such as logits or decision values, in the
            place of probabilities.

    Returns:
        The function, unchanged; or without one, a decorator.
    """

    def register(loss: Loss) -> Loss:
        entry = _described(loss, name, direction, range, label)
        term = _RowLoss(entry.name, loss, entry.range, scores)
        entry = entry._replace(
            formula=term.mean_over,
            reads=Reads.SCORES if scores else Reads.PROBABILITIES,
            undefined="its function has no value for some row",
            tasks=(REGRESSION, BINARY, MULTICLASS),
            plain_mean=True,
            summed=(term,),
        )
        add(entry)
        return loss

    return register if loss is None else register(loss)


@dataclass(frozen=True, eq=False)
class _RowLoss:
    """A user's function as a term, which checks what the function returns."""

    name: str
    function: Callable[[Array, Array], ArrayLike]
    range: Range
    takes_scores: bool

    def mean_over(self, means: Means) -> Values:
        return means.mean(self)

    @np.errstate(all="ignore")
    def _gives(self, truth: Array, pred: Array, losses: Array) -> bool:
        try:
            return np.allclose(self.function(truth, pred), losses, 1e-4, 1e-7, equal_nan=True)
        except (ValueError, IndexError):  # as when it reads an outside array of all the rows
            return False

    def __call__(self, rows: BinaryRows | ClassRows | ValueRows) -> Floats:
        truth = rows.truth.astype(np.intp if isinstance(rows, ClassRows) else np.float64)
        pred = rows.pred if self.takes_scores or isinstance(rows, ValueRows) else rows.probability()
        pred = np.asarray(pred, np.float64).view()
        pred.flags.writeable = False  # it may be the user's own array, or be read again
        try:
            with np.errstate(all="ignore"):
                losses = np.asarray(self.function(truth, pred))
        except (TypeError, ValueError, IndexError) as error:
            raise InputError(
                f"The loss {self.name} must take two arrays and leave them unchanged (np.where for"
                f" `if`, np.log for math.log). On a truth of shape {truth.shape} and predictions of"
                f" shape {pred.shape} it raised: {error}"
            ) from error
        if losses.shape != truth.shape or losses.dtype.kind not in "biuf":
            raise InputError(
                f"The loss {self.name} must return one number for each row, not their mean. For"
                f" {len(truth):,} rows it returned shape {losses.shape}, of type {losses.dtype}."
            )
        few = slice(_ROWS_TRIED_ALONE)
        if len(truth) > few.stop and not self._gives(truth[few], pred[few], losses[few]):
            raise InputError(
                f"The loss {self.name} gives a row another value beside other rows, so it would"
                " change with the slices and blocks. Use only a row's own truth and prediction:"
                " compute a constant such as truth.mean() outside the function."
            )
        low, high = self.range
        if self.range != UNBOUNDED and (outside := (losses < low) | (losses > high)).any():
            raise InputError(
                f"The loss {self.name} returned {losses[outside][0]:g}, which is outside its range,"
                f" {low:g} to {high:g}."
            )
        return losses.astype(np.float64)


def _described(
    function: Callable[..., object],
    name: str | None,
    direction: Direction,
    range: Range,
    label: str | None,
) -> Metric:
    """A metric with the checked facts that a user gave."""
    if not callable(function):
        raise InputError(
            f"Registering a metric takes a function. To name it, pass name={quote(function)}."
        )
    name = name or str(getattr(function, "__name__", ""))
    _check_name(name)
    if direction not in ("higher", "lower", None):
        raise InputError(f'direction must be "higher", "lower" or None, not {quote(direction)}.')
    try:
        low, high = map(float, range)
    except (TypeError, ValueError):
        low = high = np.nan
    if not low < high:
        raise InputError(f"range must be a least and a greatest value, not {quote(range)}.")
    definition = (function.__doc__ or "").strip().partition("\n")[0] or "Your own formula"
    shown = label or name
    entry = Metric(name, function, Reads.COUNTS, shown, shown, definition)
    return entry._replace(direction=direction, range=(low, high), built_in=False)


def _check_name(name: str) -> None:
    if not (re.fullmatch(r"[^\W\d][\w.]*", name) and name == name.lower()):
        raise InputError(f"{quote(name)} cannot name a metric. Pass name= in snake case.")
    try:
        taken = lookup(name).built_in
    except InputError:
        taken = name in _TABLE_COLUMNS
    if taken:
        raise InputError(f"The name {quote(name)} is built in. Pass another with name=.")
