"""One class of several for each row."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np

from cutline.arrays import Array, Label
from cutline.errors import InputError
from cutline.formatting import percent
from cutline.inputs.classes import (
    check_same_type,
    check_size,
    class_scores,
    column_classes,
    in_class_order,
    near_twins,
    recode,
)
from cutline.inputs.columns import Column
from cutline.inputs.labels import (
    Labels,
    class_key,
    class_order,
    codes_by_key,
    encode,
    merge_classes,
)
from cutline.inputs.masks import Matrix
from cutline.inputs.predictions import Prediction
from cutline.inputs.problem import Problem, Target
from cutline.inputs.rows import Weights
from cutline.samples.classes import ClassSample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.sample import Sample
from cutline.summaries.rows import ClassRows, Rows
from cutline.tasks.classification import EVERY_CLASS, Classification
from cutline.text import say, some


class Multiclass(Classification):
    name = "multiclass"
    default_metrics = (
        "accuracy",
        "balanced_accuracy",
        "f1_macro",
        "f1_weighted",
        "mcc",
        "kappa",
        "roc_auc_macro",
        "log_loss",
        "brier",
    )
    slice_metrics = ("accuracy", "f1_macro", "roc_auc_macro")
    tables = frozenset(
        {"thresholds", "confusion", "confused", "classes", "scores", "rows", "abstention"}
    )
    plots: ClassVar[Mapping[str, str]] = {
        "confusion": "confusion",
        **dict.fromkeys(("roc", "pr", "det", "gain", "lift"), "class_curves"),
        "calibration": "top_class_calibration",
        "scores": "score_boxes",
        "compare": "compare",
        "slices": "slices",
        "trend": "trend",
        "box": "score_boxes",
    }
    report = ("class_errors", "top_class")
    scores_each_class = True
    cautions = ("one_class_folds", "rare_classes", "guessing", "weak_slices", "calibration")
    calibrators = ("temperature",)
    guard = "balanced_accuracy"
    options = ("scale", "classes")
    numbers_are_codes = True

    def read(self, problem: Problem) -> Target:
        truth, problem = self.true_labels(problem)
        check_size(len(truth.classes), truth.column.name)
        scored, labelled, stated = {}, {}, problem.classes
        for model, given in problem.models.items():
            if isinstance(given, Column) and given.values.ndim == 1:
                labelled[model] = _predicted_labels(given, truth)
            else:
                scored[model] = column_classes(given, truth, stated)
        sides = [truth, *labelled.values()]
        classes = stated or next(iter(scored.values()), None)
        classes, ordered = classes or merge_classes(*(side.classes for side in sides)), True
        _check_precision(classes)
        # Beside columns of scores, classes= may only be naming them, so categories' own order wins.
        if not stated or (scored and truth.column.order is not None):
            classes, ordered = _in_order(classes, sides, bool(scored))
        check_size(len(classes), "classes" if stated else "The truth with the predictions")
        unknown = "with no column of scores" if scored and not stated else "not in classes"
        true_codes, predictions = recode(truth, classes, unknown, EVERY_CLASS), {}
        for model, given in problem.models.items():
            if model in scored:
                matrix = in_class_order(given, model, scored[model], classes)
                scores = class_scores(matrix, problem.scales.get(model))
                predictions[model] = scores._replace(columns=tuple(scored[model]))
            else:
                codes = recode(labelled[model], classes, unknown, "Every class needs its place.")
                predictions[model] = Prediction(codes, "labels", None, labelled[model].column.name)
        notes = []
        if twins := near_twins(classes):
            notes = [say("These are counted as different classes: {classes}.", classes=some(twins))]
        return Target(true_codes, predictions, classes, ordered and problem.ordered, notes)

    def is_mask(self, matrix: Matrix) -> bool:
        if not matrix.is_alike():
            return matrix.has_class_axis()
        return (matrix.arguments.ignoring or not matrix.is_scored()) and not matrix.is_one_hot()

    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> ClassSample:
        return MulticlassSample(
            ClassRows(truth, prediction.values, weights, prediction.kind == "logits", classes)
        )

    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        return "accuracy"

    def way_to(self, tasks: Sequence[str]) -> str:
        if "binary" in tasks:
            return " For one class against the rest, pass positive= (--positive)."
        return ""

    def describe(self, sample: Sample, classes: Sequence[str]) -> str:
        assert isinstance(sample, MulticlassSample)
        support = sample.support()
        return say(
            "{classes:,} classes. The largest is {largest}, with {share} of the rows.",
            classes=len(classes),
            largest=classes[int(support.argmax())],
            share=percent(support.max() / support.sum()),
        )

    def row_columns(self, rows: Rows, threshold: float | None) -> dict[str, Array]:
        assert isinstance(rows, ClassRows)
        score = rows.own(rows.pred) if rows.pred.ndim == 2 else np.full(len(rows.truth), np.nan)
        return {"truth": rows.truth, "predicted": rows.predicted(), "score": score.astype(float)}


def _predicted_labels(column: Column, truth: Labels) -> Labels:
    if column.values.dtype.kind == "f" and not any(
        isinstance(label, float) for label in truth.classes
    ):
        fractional = column.values != np.floor(column.values)
        if fractional.any():
            raise column.refusal(
                fractional,
                say(
                    "that cannot be one of the {n_classes:,} classes in {column}",
                    n_classes=len(truth.classes),
                    column=truth.column.name,
                ),
                "Pass predicted labels, or a column of probabilities for each class. For one class"
                " against the rest, pass positive= (--positive); for values, plain numbers and"
                ' task="regression" (--task regression).',
            )
    labels = encode(column)
    check_size(len(labels.classes), column.name)
    check_same_type(truth, labels)
    return labels


def _check_precision(classes: Sequence[Label]) -> None:
    """As a float32, 0.1 is another number than as a float64, and would be another class."""
    fractions = sorted(label for label in classes if isinstance(label, float))
    for low, high in pairwise(fractions):
        if np.float32(low) == np.float32(high):
            raise InputError(
                "The classes {low} and {high} differ only by rounding. Give the truth and the "
                "predictions one type, such as float32, or pass class numbers.",
                low=low,
                high=high,
            )


def _in_order(
    classes: list[Label], sides: Sequence[Labels], scored: bool
) -> tuple[list[Label], bool]:
    """The classes from lowest to highest, and whether anything gives them an order."""
    orders = [side.column.order for side in sides if side.column.order is not None]
    if not orders:
        numbers = all(class_order(label)[0] == 0 for label in classes)
        return sorted(classes, key=class_order) if numbers else classes, numbers
    rank, *others = map(codes_by_key, orders)
    if any(other != rank for other in others) or not rank.keys() >= set(map(class_key, classes)):
        return classes, False
    # An unused category still lies between its neighbours, but it has no scores.
    return sorted(classes, key=lambda label: rank[class_key(label)]) if scored else orders[0], True
