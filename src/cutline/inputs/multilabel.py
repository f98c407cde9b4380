"""A truth of several columns, or of lists of labels, as a matrix of flags."""

from collections.abc import Sequence

import numpy as np

from cutline.arrays import Label
from cutline.errors import InputError, listing, quote
from cutline.inputs.classes import (
    check_size,
    in_class_order,
    indicators,
    names_as_classes,
    one_hot_codes,
    shared_start,
)
from cutline.inputs.columns import Column
from cutline.inputs.labels import class_key, codes_by_key
from cutline.inputs.predictions import only_zeros_and_ones
from cutline.inputs.problem import Given, Problem, as_matrix, is_wide
from cutline.text import say


def distinct_lists(column: Column) -> list[tuple[Label, ...]]:
    """The list of labels that each of a column's codes stands for."""
    return [level if isinstance(level, tuple) else (level,) for level in column.levels or ()]


def list_flags(column: Column, labels: Sequence[Label]) -> Column:
    """A column for each label, true where a row's list holds it."""
    place = codes_by_key(labels)
    by_list = np.zeros((len(column.levels or ()), len(labels)), bool)
    for code, row in enumerate(distinct_lists(column)):
        for label in row:
            if class_key(label) not in place:
                raise column.refusal(
                    column.values == code,
                    say(
                        "with {label}, which is not among the labels {labels}",
                        label=quote(label),
                        labels=listing(labels, 6),
                    ),
                    "Every label needs its column of scores, and its place in classes= (--classes).",
                )
            by_list[code, place[class_key(label)]] = True
    return column.with_values(by_list[column.values])


def _column_labels(columns: list[Label], labels: list[Label]) -> list[Label]:
    """The label that each column of scores is for, from their names: p_cat goes with cat or is_cat."""
    for start in range(shared_start([str(label) for label in labels]) + 1):
        label_of: dict[Label, Label] = {str(label)[start:]: label for label in labels}
        named = names_as_classes(columns, list(label_of))
        if named is not None and set(named) == label_of.keys():
            return [label_of[core] for core in named]
    raise InputError(
        "The columns {columns} are not named after the labels {labels}. Name them alike, or pass "
        "arrays in one order.",
        columns=listing(columns, 6),
        labels=listing(labels, 6),
    )


def _truth_flags(truth: Given) -> tuple[Column, list[Label]]:
    if not isinstance(truth, Column):
        columns = list(truth.values())
        stacked = np.stack([indicators(column) for column in columns], axis=1)
        return Column("The truth", stacked, place=columns[0].place), list(truth)
    fix = (
        "Check that the truth and the scores are not swapped, and evaluate several outputs one"
        " at a time."
        if truth.has_fractions()
        else "Correct such rows; or pass the numbers of each row's labels as sets; or, for a mask,"
        ' pass task="multiclass".'
    )
    return truth.with_values(indicators(truth, fix)), list(range(truth.values.shape[1]))


def label_matrices(problem: Problem) -> tuple[Column, list[Label], dict[str, Column]]:
    """A truth of several columns as flags, their labels, and each model's columns in that order."""
    flags, names = _truth_flags(problem.truth)
    labels = problem.classes or names
    check_size(len(names), "The truth")
    if len(labels) != len(names):
        raise InputError(
            "classes names {n_labels:,} labels, but the truth has {width:,} columns.",
            n_labels=len(labels),
            width=len(names),
        )
    matrices = {}
    for model, given in problem.models.items():
        listed = isinstance(given, Column) and given.holds_lists()
        matrix = as_matrix(given, model)
        matrix = list_flags(matrix, labels) if listed else matrix
        if is_wide(matrix) and matrix.values.shape != flags.values.shape:
            raise InputError(
                "{matrix} has shape {shape} but the truth has {true_shape}. Pass a column for "
                "each label.",
                matrix=matrix.name,
                shape=matrix.values.shape,
                true_shape=flags.values.shape,
            )
        if isinstance(given, dict) and isinstance(problem.truth, dict):
            matrix = in_class_order(matrix, model, _column_labels(list(given), names), names)
        matrices[model] = matrix
    return flags, labels, matrices


def column_order(problem: Problem, labels: Sequence[Label]) -> dict[str, tuple[Label, ...]]:
    """For each model whose columns are matched to the truth's by name: their labels, as passed."""
    if not isinstance(problem.truth, dict):
        return {}
    label_of = dict(zip(problem.truth, labels, strict=True))
    return {
        model: tuple(label_of[name] for name in _column_labels(list(given), list(label_of)))
        for model, given in problem.models.items()
        if isinstance(given, dict)
    }


def from_one_hot(
    problem: Problem, flags: Column, classes: list[Label], matrices: dict[str, Column]
) -> Problem:
    """The problem with one class a row in the place of its `label_matrices`."""
    fix = 'Correct such rows; or, for any number of labels, pass task="multilabel" (--task multilabel).'

    def as_classes(marks: Column) -> Column:
        codes = one_hot_codes(marks.values.astype(bool, copy=False), marks, fix)
        column = marks.with_values(codes, classes)
        column.encoded = codes, classes  # in the columns' order, even those that no row has
        return column

    truth, models = as_classes(flags), dict(matrices)
    for model, matrix in matrices.items():
        unscaled = is_wide(matrix) and model not in problem.scales
        if unscaled and only_zeros_and_ones(matrix.values.ravel()):
            models[model] = as_classes(matrix)
    ordered = problem.ordered and (bool(problem.classes) or classes == list(range(len(classes))))
    return problem._replace(truth=truth, models=models, classes=classes, ordered=ordered)
