"""Two classes, or one class against the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeAlias

import numpy as np

from cutline.arrays import Array, Flags, Label
from cutline.errors import InputError, listing, quote
from cutline.formatting import percent
from cutline.inputs.classes import (
    check_size,
    class_scores,
    column_classes,
    in_class_order,
    recode,
    score_difference,
)
from cutline.inputs.columns import Column, any_fraction, as_numbers
from cutline.inputs.labels import (
    UNDERSTOOD_PAIRS,
    Labels,
    binary_pair,
    class_key,
    encode,
    extra_class_refusal,
    merge_classes,
    understood_pair,
)
from cutline.inputs.markers import categories_of, marker_prediction
from cutline.inputs.masks import Matrix
from cutline.inputs.predictions import (
    DEFAULT_THRESHOLDS,
    Prediction,
    is_stray,
    only_zeros_and_ones,
    refuse_undefined,
    scores_prediction,
)
from cutline.inputs.problem import Given, Problem, Target
from cutline.inputs.rows import Weights
from cutline.marker import PLAIN, Marker
from cutline.samples.multiclass import TwoClassSample
from cutline.samples.sample import Sample
from cutline.summaries.counts import flag
from cutline.summaries.rows import BinaryRows, Rows
from cutline.tasks.classification import EVERY_CLASS, Classification
from cutline.text import say

Pair: TypeAlias = tuple[Label, Label]  # the negative class, or None for several, then the positive


class Binary(Classification):
    name = "binary"
    default_metrics = (
        "accuracy",
        "precision",
        "recall",
        "fall_out",
        "specificity",
        "f1",
        "mcc",
        "roc_auc",
        "average_precision",
        "log_loss",
        "brier",
    )
    slice_metrics = ("roc_auc", "f1", "recall", "precision")
    tables = frozenset(
        {
            "thresholds",
            "gains",
            "choice",
            "abstention",
            "band",
            "confusion",
            "classes",
            "scores",
            "rows",
            "brier",
            "net_benefit",
        }
    )
    plots: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("roc", "pr", "det", "gain", "lift"), "curve"),
        "thresholds": "thresholds",
        "confusion": "confusion",
        "calibration": "calibration",
        "scores": "histogram",
        "decision": "decision",
        "compare": "compare",
        "slices": "slices",
        "trend": "trend",
        "box": "score_boxes",
    }
    report = ("explorer", "label_errors", "risks")
    cautions = (
        "one_class_folds",
        "rare_classes",
        "reversed",
        "guessing",
        "weak_slices",
        "event_rate",
        "risk_calibration",
    )
    calibrators = ("platt", "isotonic")
    guard = "balanced_accuracy"
    options = ("positive", "threshold", "scale", "classes", "prevalence", "direction")

    def read(self, problem: Problem) -> Target:
        truth, problem = self.true_labels(problem)
        classes, name = problem.classes or truth.classes, truth.column.name
        if problem.classes:
            recode(truth, classes, "not in classes", EVERY_CLASS)
        if len(classes) > 2 and problem.positive is None:
            fix = (
                "A binary task has two classes: correct such rows, leave them out with ignore="
                " (--ignore), or name one class against the rest with positive= (--positive)."
            )
            raise extra_class_refusal(truth, fix) if len(truth.classes) > 2 else InputError(fix)
        check_size(len(classes), "classes" if problem.classes else name)
        negative, positive = binary_pair(classes, problem.positive, name)
        pair = (negative if len(classes) <= 2 else None, positive)
        predictions = {
            model: _from_one_column(given, model, pair, classes, problem)
            if isinstance(given, Column) and given.values.ndim == 1
            else _from_class_columns(given, model, truth, positive, problem)
            for model, given in problem.models.items()
        }
        return Target(truth.flags(positive), predictions, pair, problem.ordered)

    def is_mask(self, matrix: Matrix) -> bool:
        if not matrix.is_alike():
            return matrix.has_class_axis()
        return matrix.truth.shape[1] > 2 or not matrix.is_one_hot()

    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> TwoClassSample:
        rows = BinaryRows(truth, prediction.values, weights, prediction.kind == "logits")
        risks = prediction.kind in ("probabilities", "logits")
        return TwoClassSample(rows, prediction.threshold, risks=risks)

    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        scored = all(prediction.kind != "labels" for prediction in predictions)
        return "roc_auc" if scored and rankable else "accuracy"

    def describe(self, sample: Sample, classes: Sequence[str]) -> str:
        assert isinstance(sample, TwoClassSample)
        negatives, positives = sample.support()
        return say(
            "Positive class {positive}, prevalence {share}.",
            positive=classes[1],
            share=percent(positives / (negatives + positives)),
        )

    def row_columns(self, rows: Rows, threshold: float | None) -> dict[str, Array]:
        columns: dict[str, Array] = {"truth": rows.truth.view(np.uint8)}
        columns["score"] = rows.pred.astype(np.float64)
        if threshold is not None:
            columns["threshold"] = np.full(len(rows.truth), threshold, np.float64)
            columns["predicted"] = flag(rows.pred, threshold).view(np.uint8)
        return columns


def _from_class_columns(
    given: Given, model: str, truth: Labels, positive: Label, problem: Problem
) -> Prediction:
    """One class's scores out of a column for each class."""
    if problem.markers and problem.markers.get(model, PLAIN).is_lower:
        raise InputError(
            'direction="lower" is for one score a row, and model {model} has a column for each'
            " class. Pass the positive class's column alone.",
            model=quote(model),
        )
    of_columns = column_classes(given, truth, problem.classes)
    classes = merge_classes(of_columns, truth.classes)
    others = [label for label in classes if class_key(label) != class_key(positive)]
    matrix = in_class_order(given, model, of_columns, [*others, positive])
    every = class_scores(matrix, problem.scales.get(model))
    scores, usual = every.values[:, -1], DEFAULT_THRESHOLDS.get(every.kind)
    if every.kind == "logits":
        scores = scores - np.logaddexp.reduce(every.values[:, :-1].astype(np.float64), axis=1)
    elif every.kind == "scores" and len(others) == 1:
        scores, usual = score_difference(every.values), 0.0  # the higher score wins
    if every.kind != "probabilities":
        refuse_undefined(matrix.with_values(scores))
    threshold = problem.thresholds.get(model, usual)
    return every._replace(values=scores, threshold=threshold, columns=tuple(of_columns))


def _from_one_column(
    column: Column, model: str, pair: Pair, classes: Sequence[Label], problem: Problem
) -> Prediction:
    """Predicted labels if the column can hold them, and otherwise scores."""
    scale, threshold = problem.scales.get(model), problem.thresholds.get(model)
    if problem.markers and (marker := problem.markers.get(model, PLAIN)) != PLAIN:
        return marker_prediction(column, marker, scale, threshold)
    # A threshold says that numbers are scores, unless they are 0 and 1, which read the same.
    numeric = column.levels is None
    if scale is None and (threshold is None or not numeric or only_zeros_and_ones(column.values)):
        flags = (
            _as_labels(column, pair, problem.task_named)
            if len(classes) <= 2
            else _one_of_many(column, pair[1], classes)
        )
        if flags is not None:
            return Prediction(flags, "labels", 0.5 if threshold is None else threshold, column.name)
    if column.order is not None and (categories := categories_of(column)):
        marker = Marker(categories=categories)
        at = None if threshold is None else marker.number_of(threshold)
        return marker_prediction(column, marker, scale, at)
    if not numeric:
        fix = say(
            "Pass scores, or labels among the true classes: {classes}. If these are ordered"
            " categories, list them from lowest to highest with categories= (--categories).",
            classes=listing(classes),
        )
        column = as_numbers(column, fix)
    return scores_prediction(column, scale, threshold)


def _predicted_flags(labels: Labels, pair: Pair) -> Flags | None:
    """Predicted labels as flags, or None if they are not labels of these two classes."""
    negative, positive = keys = [class_key(label) for label in pair]
    others = {class_key(label) for label in labels.classes} - {positive}
    text = labels.column.levels is not None
    if others <= {negative} or (negative is None and text and len(others) == 1):
        return labels.flags(positive)
    spelled = understood_pair(labels.classes)
    if spelled is None:
        return None
    # Another understood spelling, such as true/false for yes/no, keeps its own meaning.
    return labels.flags(spelled[0] if (keys[1], keys[0]) in UNDERSTOOD_PAIRS else spelled[1])


def _few_besides(labels: Labels, pair: Pair) -> bool:
    sizes, keys = labels.sizes(), list(map(class_key, pair))
    odd = [class_key(label) not in keys for label in labels.classes]
    return is_stray(int(sizes[odd].sum()), int(sizes.sum()))


def _mostly_differ(values: Array) -> bool:
    """A short cut for whole-number scores: rows from all over do not gather on two values."""
    spread = values[:: len(values) // 64 + 1].tolist()
    sizes = sorted(Counter(spread).values())
    return len(sizes) > 3 and 2 * sum(sizes[-2:]) < len(spread)


def _as_labels(column: Column, pair: Pair, task_named: bool) -> Flags | None:
    if any_fraction(column.values[:64]):
        return None
    if column.levels is None and column.sizes is None and _mostly_differ(column.values):
        return None
    labels = encode(column)
    flags = _predicted_flags(labels, pair)
    if flags is not None:
        return flags
    known = labels.flags(pair[0]) | labels.flags(pair[1])
    classes = listing(label for label in pair if label is not None)
    if column.order is not None and column.levels is not None:
        return None  # such as no, maybe and yes
    if column.levels is not None and known.any():
        raise column.refusal(
            ~known, say("other than the true classes, {classes}", classes=classes), "Correct it."
        )
    outside = column.levels is None and not column.in_unit_range()
    if outside and not task_named and len(column) > 4 and _few_besides(labels, pair):
        raise column.refusal(
            ~known,
            say("other than the labels {classes}", classes=classes),
            'Correct it; or, if these are scores, pass task="binary" (--task binary).',
        )
    return None


def _one_of_many(column: Column, positive: Label, classes: Sequence[Label]) -> Flags | None:
    """Flags from predicted labels of several classes, or None if the column holds scores."""
    if column.has_fractions():
        return None
    labels = encode(column)
    known = set(map(class_key, classes)) & set(map(class_key, labels.classes))
    return labels.flags(positive) if 2 * len(known) > len(labels.classes) else None
