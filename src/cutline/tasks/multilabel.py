"""Any number of labels for each row."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from cutline.arrays import Array, Label
from cutline.errors import InputError, listing
from cutline.inputs.classes import (
    check_size,
    in_class_order,
    names_as_classes,
)
from cutline.inputs.columns import Column
from cutline.inputs.labels import (
    merge_classes,
)
from cutline.inputs.multilabel import column_order, distinct_lists, label_matrices, list_flags
from cutline.inputs.predictions import (
    Prediction,
    only_zeros_and_ones,
    scores_prediction,
)
from cutline.inputs.problem import Given, Problem, Target, as_matrix, is_wide, width
from cutline.inputs.rows import Weights
from cutline.samples.classes import ClassSample
from cutline.samples.multilabel import MultilabelSample
from cutline.samples.sample import Sample
from cutline.summaries.rows import LabelRows
from cutline.tasks.classification import refuse_listed_predictions
from cutline.tasks.task import Task
from cutline.text import say


class Multilabel(Task):
    name = "multilabel"
    default_metrics = (
        "accuracy",
        "hamming_loss",
        "f1_macro",
        "f1_micro",
        "roc_auc_macro",
        "average_precision_macro",
    )
    slice_metrics = ("accuracy", "f1_macro", "roc_auc_macro")
    tables = frozenset({"thresholds", "confusion", "classes", "scores"})
    plots: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("roc", "pr", "det", "gain", "lift"), "class_curves"),
        "scores": "score_boxes",
        "compare": "compare",
        "slices": "slices",
        "trend": "trend",
        "box": "score_boxes",
    }
    report = ("class_errors",)
    scores_each_class = True
    cautions = ("one_class_folds", "rare_classes", "weak_slices")
    guard = "balanced_accuracy_macro"
    options = ("threshold", "scale", "classes")
    takes = "a column of truth for each label, or a list of labels for each row"
    several_labels = True

    def read(self, problem: Problem) -> Target:
        truth, columns = problem.truth, problem.single_columns().values()
        if not isinstance(truth, Column) or is_wide(truth):
            flags, labels, matrices = label_matrices(problem)
            order = problem.column_order or column_order(problem, labels)
        elif truth.levels is not None and any(map(Column.holds_lists, (truth, *columns))):
            flags, labels, matrices, order = _from_lists(truth, problem)
        else:
            refuse_listed_predictions(truth, problem)
            raise self.misfit()
        predictions = {}
        for model, matrix in matrices.items():
            if not is_wide(matrix):
                raise InputError(
                    "{matrix} has one value a row, but the truth has {n_labels:,} labels. Pass a "
                    "column for each label.",
                    matrix=matrix.name,
                    n_labels=len(labels),
                )
            scale = problem.scales.get(model)
            scores = scores_prediction(matrix, scale, problem.thresholds.get(model))
            if by_label := problem.label_thresholds.get(model):
                each = by_label.in_order(labels, scores.threshold)
                scores = scores._replace(threshold=None, label_thresholds=each)
            whole = matrix.values.dtype.kind != "f" or only_zeros_and_ones(matrix.values.ravel())
            if scale is None and whole and matrix.in_unit_range():
                scores = scores._replace(kind="labels")
            predictions[model] = scores._replace(columns=order.get(model, tuple(labels)))
        return Target(flags.values, predictions, labels)

    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> ClassSample:
        logits = prediction.kind == "logits"
        return MultilabelSample(
            LabelRows(
                truth,
                prediction.values,
                weights,
                logits,
                prediction.label_thresholds or prediction.threshold,
            )
        )

    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        decided = all(prediction.has_threshold for prediction in predictions)
        return "f1_macro" if decided else "roc_auc_macro"

    def describe(self, sample: Sample, classes: Sequence[str]) -> str:
        return say("{labels:,} labels.", labels=len(classes))


def _from_lists(
    truth: Column, problem: Problem
) -> tuple[Column, list[Label], dict[str, Column], dict[str, tuple[Label, ...]]]:
    """Listed labels as flags, those labels, each model's matrix, and its columns' order as passed."""
    listed = {
        model: column
        for model, column in problem.single_columns().items()
        if column.levels is not None
    }
    seen = _labels_in(truth, *listed.values())
    scored = {
        model: _column_labels(given, problem.classes, seen)
        for model, given in problem.models.items()
        if model not in listed
    }
    labels, matrices = problem.classes or next(iter(scored.values()), seen), {}
    for model, given in problem.models.items():
        if model in listed:
            matrices[model] = list_flags(listed[model], labels)
        elif width(given) == len(scored[model]):
            matrices[model] = in_class_order(given, model, scored[model], labels)
        else:
            name, needed = as_matrix(given, model).name, len(scored[model])
            raise InputError(
                "{name} needs a column for each of the {needed:,} labels.", name=name, needed=needed
            )
    order = {model: tuple(columns) for model, columns in scored.items()}
    return list_flags(truth, labels), labels, matrices, order


def _labels_in(*columns: Column) -> list[Label]:
    """Every label that these columns of lists hold, sorted."""
    labels = {label: None for column in columns for row in distinct_lists(column) for label in row}
    if None in labels or not labels:
        raise InputError(
            "{column} or a model has a missing label in a list, or no labels.",
            column=columns[0].name,
        )
    check_size(len(labels), columns[0].name)
    return merge_classes(list(labels))


def _column_labels(given: Given, stated: list[Label] | None, seen: list[Label]) -> list[Label]:
    """The label of each column of scores: by its name, by `classes`, or by its position."""
    if not isinstance(given, Column):
        stated = names_as_classes(list(given), stated or seen) or stated
    elif given.values.dtype.kind in "iu" and given.extent()[1] > 1:
        raise InputError(
            "{given} holds as many whole numbers in every row, which could be labels or scores. "
            "Pass labels as sets, or scores as floats.",
            given=given.name,
        )
    elif not stated and all(isinstance(label, int) and 0 <= label < width(given) for label in seen):
        return list(range(width(given)))
    if not stated:
        raise InputError(
            "Nothing says which of {seen} each column of scores belongs to. Pass classes= "
            "(--classes) in the columns' order.",
            seen=listing(seen, 6),
        )
    return stated
