"""Masks and sequences of tokens become rows, one for each cell."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np

from cutline.arrays import Array, Label
from cutline.errors import InputError
from cutline.inputs.arguments import Named
from cutline.inputs.classes import adds_up_to_one
from cutline.inputs.columns import Column, Key, read_column
from cutline.inputs.containers import label_lists, to_array
from cutline.inputs.rows import check_indexes
from cutline.inputs.sources import ITEM, argument_name

Shape = tuple[int, ...]


class Arguments(NamedTuple):
    """The caller's containers, before they are columns."""

    truth: object
    models: Mapping[str | None, object]
    by_row: Mapping[Key, object]  # weights, slices and the like
    ignoring: bool  # whether some true label is to be left out
    lengths: Sequence[int] = ()  # the cells of each image or sequence, once they are rows


class Matrix(NamedTuple):
    """A truth of two axes, which is a mask or has a column for each label, and the predictions."""

    truth: Array
    predictions: list[Array]
    arguments: Arguments

    def has_class_axis(self) -> bool:
        """Whether some model scores each class in each cell of a truth of labels."""
        deeper = any(pred.ndim > 2 for pred in self.predictions)
        return deeper and not _has_fractions(self.truth[:8])

    def is_alike(self) -> bool:
        """Whether every model has one value for each cell of a truth of labels."""
        alike = all(pred.shape == self.truth.shape for pred in self.predictions)
        return alike and not _has_fractions(self.truth[:8])

    def is_scored(self) -> bool:
        return any(map(_has_fractions, self.predictions))

    def is_one_hot(self) -> bool:
        return _is_one_hot(self.truth, 1)


class CellRules(Protocol):
    """What a task says of a truth with several values for each item."""

    @property
    def several_labels(self) -> bool: ...

    def is_mask(self, matrix: Matrix) -> bool: ...

    def are_sequences(self, rows: Sequence[Sequence[Label]]) -> bool: ...


def _axes(given: object) -> int:
    """How many levels deep an array or nested list goes."""
    if isinstance(given, list | tuple):
        return 1 + (_axes(given[0]) if given else 0)
    return getattr(given, "ndim", 0)


def _name(model: str | None) -> str:
    return argument_name(("pred", model))


def _squeezed(shape: Shape) -> Shape:
    return tuple(length for length in shape if length != 1)


def _without(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


def _by_cell(values: Array, class_axis: int) -> Array:
    return np.moveaxis(values, class_axis, -1).reshape(-1, values.shape[class_axis])


def _is_one_hot(values: Array, axis: int) -> bool:
    if values.dtype.kind not in "biuf" or values.shape[axis] < 2:
        return False
    return all(
        (part.sum(axis=axis) == 1).all() and ((part == 0) | (part == 1)).all()
        for part in (values[:1], values)
    )


def _has_fractions(values: Array) -> bool:
    return values.dtype.kind == "f" and any(
        np.count_nonzero(part > np.floor(part)) for part in (values[:8], values)
    )


def _positive_of_each_output(outputs: Sequence[object], name: str) -> Array:
    """A multi-output predict_proba gives a matrix for each label: absent, then present."""
    matrices = [to_array(output, name) for output in outputs]
    for label, matrix in enumerate(matrices):
        if matrix.shape != (len(matrices[0]), 2):
            raise InputError(
                "{name} has shape {shape} for output {label}, where a label needs two columns, for"
                " 0 and 1. Pass the model to evaluate_fitted, or evaluate the outputs one at a "
                "time.",
                name=name,
                shape=matrix.shape,
                label=label,
            )
    return np.stack([matrix[:, 1] for matrix in matrices], axis=1)


def _outputs_joined(given: Arguments, rows: int | None, labels: int) -> Arguments:
    """With each multi-output predict_proba as one matrix. `rows` is None if it is not yet known."""
    models = dict(given.models)
    for model, outputs in models.items():
        if not isinstance(outputs, list | tuple) or len(outputs) != labels:
            continue
        if _axes(outputs) == 3 and rows in (None, len(outputs[0])):
            models[model] = _positive_of_each_output(outputs, _name(model))
    return given._replace(models=models)


def _flat_prediction(pred: Array, cells: Shape, name: str) -> Array:
    if _squeezed(pred.shape) == _squeezed(cells):
        return pred.ravel()
    axes = [  # those that could run over the classes
        axis
        for axis, length in enumerate(pred.shape)
        if length > 1 and _squeezed(_without(pred.shape, axis)) == _squeezed(cells)
    ]
    if not axes:
        raise InputError(
            "{name} has shape {shape} but the truth has {cells}. Pass the same shape, or that with"
            " one more axis for the classes.",
            name=name,
            shape=pred.shape,
            cells=cells,
        )
    readings = [_by_cell(pred, axis) for axis in axes]
    if len(readings) > 1:
        readings = list(filter(adds_up_to_one, readings))
    if len(readings) != 1:
        raise InputError(
            "{name} has shape {shape}, so the classes could be on axis {axis} or {other_axis}. Pass"
            " truth.ravel() and np.moveaxis(pred, axis, -1).reshape(-1, {classes}).",
            name=name,
            shape=pred.shape,
            axis=axes[0],
            other_axis=axes[-1],
            classes=pred.shape[axes[0]],
        )
    return readings[0]


def _repeated(given: object, key: Key, lengths: Sequence[int]) -> Column:
    """One value for each image or sequence, given to each of its cells."""
    column = read_column(given, argument_name(key), any_types=key not in ("weight", "count"))
    if len(column) != len(lengths):
        return column
    return column.take(np.repeat(np.arange(len(lengths)), lengths))


def _lengths(cells: Shape) -> list[int]:
    return [int(np.prod(cells[1:]))] * cells[0]


def _flat_by_row(given: object, key: Key, cells: Shape) -> Array | Column:
    if _axes(given) < 2:
        return _repeated(given, key, _lengths(cells))
    values = to_array(given, argument_name(key))
    if _squeezed(values.shape) == _squeezed(cells):
        return values.ravel()
    if values.ndim == len(cells) and all(
        length in (1, full) for length, full in zip(values.shape, cells, strict=True)
    ):
        return np.broadcast_to(values, cells).ravel()
    raise InputError(
        "{key} has shape {shape} but the truth has {cells}. Pass one value for each cell, or one "
        "for each item of the first axis.",
        key=argument_name(key),
        shape=values.shape,
        cells=cells,
    )


def _end_to_end(given: Arguments, rows: Sequence[Sequence[Label]]) -> Arguments:
    """Sequences of labels, of any lengths, as one. If the predictions' lengths differ, as given."""
    lengths = list(map(len, rows))

    def chained(values: object) -> list[object] | None:
        lists: Any = values if isinstance(values, list | tuple) else label_lists(values) or ()
        fits = [len(row) if _axes(row) else None for row in lists] == lengths
        return list(chain.from_iterable(lists)) if fits else None

    models = {model: chained(values) for model, values in given.models.items()}
    if None in models.values():
        return given
    by_row = {
        key: chained(values) or _repeated(values, key, lengths)
        for key, values in given.by_row.items()
    }
    return Arguments(list(chain.from_iterable(rows)), models, by_row, given.ignoring, lengths)


def _cell_by_cell(given: Arguments, truth: Array, arrays: Mapping[str | None, Array]) -> Arguments:
    cells = truth.shape
    alike = truth.ndim > 2 and all(pred.shape == cells for pred in arrays.values())
    axis = next((k for k in (1, truth.ndim - 1) if alike and _is_one_hot(truth, k)), None)
    if axis is None:
        flat = truth.ravel()
        models = {
            model: _flat_prediction(pred, cells, _name(model)) for model, pred in arrays.items()
        }
    else:
        flat, cells = _by_cell(truth, axis).argmax(axis=1), _without(cells, axis)
        models = {
            model: _by_cell(pred, axis)
            if _has_fractions(pred) or not _is_one_hot(pred, axis)
            else pred.argmax(axis=axis).ravel()
            for model, pred in arrays.items()
        }
    by_row = {key: _flat_by_row(values, key, cells) for key, values in given.by_row.items()}
    return Arguments(flat, models, by_row, given.ignoring, _lengths(cells))


def _from_array(given: Arguments, rules: CellRules) -> Arguments:
    truth = to_array(given.truth, "truth")
    if truth.size <= len(truth):
        return given._replace(truth=truth)
    # Beside a square truth, a list of matrices may as well hold one for each row of a mask.
    if truth.ndim == 2 and (rules.several_labels or len(truth) != truth.shape[1]):
        given = _outputs_joined(given, *truth.shape)
    if any(_axes(pred) < 2 or label_lists(pred) is not None for pred in given.models.values()):
        return given._replace(truth=truth)
    arrays = {model: to_array(pred, _name(model)) for model, pred in given.models.items()}
    if truth.ndim == 2 and not rules.is_mask(Matrix(truth, list(arrays.values()), given)):
        return Arguments(truth, arrays, given.by_row, given.ignoring)
    if rules.several_labels:
        raise InputError(
            "truth has shape {shape}, but multilabel takes a column for each label. Pass "
            "np.moveaxis(values, axis, -1).reshape(-1, labels) of the truth and the predictions.",
            shape=truth.shape,
        )
    return _cell_by_cell(given, truth, arrays)


def item_numbers(lengths: Sequence[int]) -> Column:
    """Which image or sequence each cell is of. Its cells are related, so it is their cluster."""
    return Column(ITEM, np.repeat(np.arange(len(lengths), dtype=np.int32), lengths))


def as_rows(given: Arguments, rules: CellRules) -> Arguments:
    """The arguments with a row for each cell, if they are masks or sequences."""
    if isinstance(given.truth, Named):
        return _outputs_joined(given, None, len(given.truth))
    lists = label_lists(given.truth)
    if lists is None and _axes(given.truth) < 2:
        return given
    models = {("pred", model): pred for model, pred in given.models.items()}
    every: list[tuple[Key, object]] = [
        ("truth", given.truth),
        *models.items(),
        *given.by_row.items(),
    ]
    check_indexes({argument_name(key): item for key, item in every if type(item) is not np.ndarray})
    if lists is None:
        return _from_array(given, rules)
    rows = [row for row in lists if row is not None]
    sequences = len(rows) == len(lists) and rules.are_sequences(rows)
    return _end_to_end(given, rows) if sequences else given
