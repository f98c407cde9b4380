"""Which task the columns pose, where the caller names none. Only this file knows of several."""

from collections.abc import Sequence

import numpy as np

from cutline.arrays import Label
from cutline.errors import InputError, listing
from cutline.inputs import doubts
from cutline.inputs.classes import adds_up_to_one
from cutline.inputs.columns import FIRST_ROWS, Column, read_column
from cutline.inputs.doubts import CORRECT_STRAYS, FEW_CLASSES
from cutline.inputs.labels import Labels, encode, extra_class_refusal, understood_pair
from cutline.inputs.masks import Matrix
from cutline.inputs.multilabel import column_order, distinct_lists, from_one_hot, label_matrices
from cutline.inputs.predictions import is_stray
from cutline.inputs.problem import Problem, is_wide, width
from cutline.tasks.binary import Binary
from cutline.tasks.classification import refuse_listed_predictions, with_ignored_classes
from cutline.tasks.multiclass import Multiclass
from cutline.tasks.multilabel import Multilabel
from cutline.tasks.regression import Regression
from cutline.tasks.task import Task
from cutline.text import say

BINARY, MULTICLASS, MULTILABEL, REGRESSION = Binary(), Multiclass(), Multilabel(), Regression()
_IF_VALUES = 'If the truth holds values, pass task="regression" (--task regression).'
_SETS_OR_TOKENS = (
    'For sets of labels, pass task="multilabel" (--task multilabel). For sequences of tokens, pass'
    ' task="multiclass" and a predicted label for each token, as lists or with a row for each.'
)
_NARROW = 16  # with fewer columns, a tall matrix holds several outputs as often as it is a mask


def identify(problem: Problem) -> tuple[Task, Problem]:
    """The task, and the problem with whatever was learned on the way."""
    truth = problem.truth
    if not isinstance(truth, Column) or is_wide(truth):
        flags, labels, matrices = label_matrices(problem)
        if not _is_one_hot(flags, list(matrices.values()), problem):
            problem = problem._replace(column_order=column_order(problem, labels))
            return MULTILABEL, problem._replace(truth=flags, models=matrices, classes=labels)
        return _by_classes(len(labels), problem), from_one_hot(problem, flags, labels, matrices)
    columns = list(problem.single_columns().values())
    if truth.holds_lists():
        _refuse_sequences(truth, columns)
        return MULTILABEL, problem
    refuse_listed_predictions(truth, problem)
    if len(columns) < len(problem.models):
        return _by_classes(width(next(filter(is_wide, problem.models.values()))), problem), problem
    problem = with_ignored_classes(truth, problem)
    return _task_of_columns(truth, columns, problem.positive, problem.classes), problem


class UnnamedTask:
    """Tells masks and sequences from rows of several labels, as a task that was named would."""

    several_labels = False

    def are_sequences(self, rows: Sequence[Sequence[Label]]) -> bool:
        """A set repeats no label, though a slip may."""
        repeats = sum(len(set(row)) < len(row) for row in rows)
        return repeats > 0 and not (len(rows) >= 5 and is_stray(repeats, len(rows)))

    def is_mask(self, matrix: Matrix) -> bool:
        truth, given = matrix.truth, matrix.arguments
        rows, columns = truth.shape
        for values, pred in zip(given.models.values(), matrix.predictions, strict=True):
            if isinstance(values, list | tuple) and pred.shape == (columns, rows, 2):
                raise InputError(
                    "pred could hold a matrix for each label, or one for each row of a mask. Say"
                    ' which with task="multilabel" or task="binary".'
                )
        if matrix.has_class_axis():
            return True
        if not (_holds_classes(matrix) and matrix.is_alike()):
            _refuse_batches(matrix)
            return False
        if columns < min(rows, _NARROW):
            raise InputError(
                "truth has shape {shape}, which could be a mask or several outputs. Pass "
                'task="multiclass" or task="binary" for a mask; for labels that are present or '
                "absent, pass 0 and 1 and no ignore=; evaluate other outputs one at a time.",
                shape=truth.shape,
            )
        return True


def _holds_classes(matrix: Matrix) -> bool:
    """Whether the cells could not be flags, nor lists of labels."""
    if matrix.arguments.ignoring:
        return not matrix.is_one_hot()
    if matrix.is_scored():
        return False
    if isinstance(matrix.truth.flat[0], str):
        return True
    truth = read_column(matrix.truth, "truth")  # None becomes NaN
    values = truth.values
    if truth.in_unit_range() or not ((values < 0) | (values > 1)).any() or (abs(values) == 1).all():
        return False
    return bool((np.diff(np.sort(values, axis=1)) == 0).any())  # a list of labels repeats none


def _refuse_batches(matrix: Matrix) -> None:
    """A list of arrays is what a loop over batches collects, as well as a loop over rows."""
    given, shape = matrix.arguments.truth, matrix.truth.shape
    piecewise = isinstance(given, list | tuple) and hasattr(given[0], "ndim")
    if piecewise and all(p.shape == shape for p in matrix.predictions) and not matrix.is_one_hot():
        raise InputError(
            "truth is a list of {arrays:,} arrays of {length:,} values, which could be "
            "batches of rows, or rows of several labels. Join batches with np.concatenate or "
            'torch.cat; for labels, pass task="multilabel".',
            arrays=shape[0],
            length=shape[1],
        )


def _refuse_sequences(truth: Column, predictions: Sequence[Column]) -> None:
    """Lists are not plainly sets if a label repeats, or if only their order tells some apart."""
    true_lists = distinct_lists(truth)
    repeats = np.array([len(set(row)) < len(row) for row in true_lists])
    if repeats.any():
        raise truth.refusal(repeats[truth.values], "in which a label repeats", _SETS_OR_TOKENS)
    for column in filter(Column.holds_lists, predictions):
        lists = distinct_lists(column)
        codes = zip(*(side.values[:FIRST_ROWS].tolist() for side in (truth, column)), strict=True)
        pairs = [(true_lists[true], lists[pred]) for true, pred in set(codes)]
        aligned = all(len(true) == len(pred) for true, pred in pairs)
        if aligned and any(true != pred and set(true) == set(pred) for true, pred in pairs):
            raise InputError(
                "{column} has as many labels as {truth} in each row, at times the same ones in "
                "another order. {sets_or_tokens}",
                column=column.name,
                truth=truth.name,
                sets_or_tokens=say(_SETS_OR_TOKENS),
            )


def _by_classes(classes: int, problem: Problem) -> Task:
    return BINARY if classes == 2 or problem.positive is not None else MULTICLASS


def _is_one_hot(flags: Column, matrices: Sequence[Column], problem: Problem) -> bool:
    """Whether each row has one class, which the highest score predicts, rather than any labels."""
    if problem.positive is not None or not all(map(is_wide, matrices)):
        return True
    marks = flags.values
    if (
        problem.thresholds
        or problem.label_thresholds
        or any(part.sum(axis=1).max() > 1 for part in (marks[:16], marks))
    ):
        return False
    scored = [matrix for matrix in matrices if matrix.has_fractions()]
    logits = "logit" in problem.scales.values()
    if scored and not logits and all(adds_up_to_one(matrix.values) for matrix in scored):
        return True
    unbounded = logits or not all(map(Column.in_unit_range, scored))
    if unbounded and np.count_nonzero(marks) == len(marks):
        task = _by_classes(width(flags), problem).name
        raise InputError(
            "The truth has one label in every row, and the scores do not say whether a row could "
            'have more. Pass task="{task}" (--task {task}) if the highest score wins, or '
            'task="multilabel" if each label is decided alone.',
            task=task,
        )
    return False


def _task_of_columns(
    truth: Column, predictions: Sequence[Column], positive: Label, classes: Sequence[Label] | None
) -> Task:
    """The task where the truth and every model have one value a row."""
    if positive is None and classes is None and truth.time:
        return REGRESSION
    measured = positive is None and truth.has_fractions()
    if measured and truth.distinct_at_first() > FEW_CLASSES:
        doubts.refuse_swapped(truth, predictions, _IF_VALUES)
        return REGRESSION
    labels = encode(truth)
    few = len(labels.classes) <= 2
    if classes is not None:
        if not few:
            doubts.refuse_strays(labels, predictions)
        return BINARY if positive is not None or (few and len(classes) <= 2) else MULTICLASS
    if not few:
        return _task_of_many(labels, predictions, positive)
    if positive is not None or understood_pair(labels.classes):
        return BINARY
    if any(isinstance(label, float) for label in labels.classes):
        doubts.refuse_swapped(truth, predictions, _IF_VALUES)
        return REGRESSION
    return MULTICLASS if len(truth.order or ()) > 2 and predictions[0].order else BINARY


def _task_of_many(labels: Labels, predictions: Sequence[Column], positive: Label) -> Task:
    """The task where the truth has more than two values, and no list of classes was given."""
    truth = labels.column
    if truth.levels is None:
        doubts.refuse_far_label(labels, predictions)
    if truth.order is None:
        doubts.refuse_missing_words(labels, predictions, positive)
    doubts.refuse_strays(labels, predictions)
    fractional = any(isinstance(label, float) for label in labels.classes)
    many = len(labels.classes) > FEW_CLASSES
    if (many or fractional) if positive is None else (many and fractional):
        doubts.refuse_swapped(truth, predictions, "Otherwise, pass task= (--task).")
    if positive is not None:
        return BINARY
    if truth.order is not None and not any(map(Column.has_fractions, predictions)):
        return MULTICLASS
    if any(column.levels is not None for column in (truth, *predictions)):
        doubts.refuse_text_values(labels, predictions)
        return MULTICLASS
    if fractional or any(column.time for column in predictions):
        return REGRESSION
    task = _whole_number_task(labels, predictions)
    if task is MULTICLASS:
        doubts.refuse_unlabelled(labels, predictions)
    return task


def _whole_number_task(truth: Labels, predictions: Sequence[Column]) -> Task:
    classes: list[int] = truth.classes
    rows, name = len(truth.codes), truth.column.name
    if any(map(Column.has_fractions, predictions)):
        if not all(map(Column.in_unit_range, predictions)):
            if len(classes) <= 4 and np.mean(truth.flags(0) | truth.flags(1)) >= 0.75:
                raise extra_class_refusal(truth, CORRECT_STRAYS)
            return REGRESSION
        raise InputError(
            "{name} holds {n_classes:,} different whole numbers ({classes}), but the predictions "
            "look like probabilities. Check that it is the right column. For one class against the"
            " rest, pass positive= (--positive); for a column for each class, classes= (--classes)"
            " in their order; to leave a label out, ignore= (--ignore); for values, "
            'task="regression" (--task regression).',
            name=name,
            n_classes=len(classes),
            classes=listing(classes, 6),
        )
    span = classes[-1] - classes[0] + 1
    numbered = classes[0] in (-1, 0, 1) and span <= 1.25 * len(classes) + 1
    if numbered and len(classes) <= FEW_CLASSES:
        return MULTICLASS
    predicted = predictions[0].values[:100_000]
    misses = np.abs(truth.column.values[:100_000].astype(np.float64) - predicted)
    if numbered and (not misses.any() or np.median(misses[misses > 0]) > span / 8):
        return MULTICLASS
    if len(classes) <= min(FEW_CLASSES, rows / 2) and np.isin(predicted, classes).mean() > 0.9:
        return MULTICLASS
    if np.mean(misses == 0) < 0.5 and (
        len(classes) > rows / 2 or np.isin(predicted, classes).mean() < 0.5 or len(classes) > 10_000
    ):
        return REGRESSION
    raise InputError(
        "{name} and the predictions hold whole numbers ({classes}), which could be classes or "
        'values. Say which with task="multiclass" or task="regression" (--task).',
        name=name,
        classes=listing(classes, 6),
    )
