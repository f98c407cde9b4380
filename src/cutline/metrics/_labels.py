"""Functions of true and predicted labels."""

import math
from typing import Any

import numpy as np

from cutline.arrays import Array
from cutline.engines.binary import BinarySample
from cutline.errors import InputError, listing
from cutline.formulas import Metric, family, lookup
from cutline.inputs.labels import binary_pair, class_key, encode, merge_classes, understood_pair
from cutline.inputs.settings import check_choice
from cutline.metrics._shared import checked, reported
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows


def _counts(
    y_true: Any, y_pred: Any, sample_weight: Any, pos_label: Any = None
) -> tuple[list[Any], Counts]:
    truth, pred, weights = checked(y_true, "y_pred", y_pred, sample_weight)
    true_labels, predicted = encode(truth), encode(pred)
    classes = merge_classes(true_labels.classes, predicted.classes)
    if len(classes) > 2:
        raise InputError(f"y_true and y_pred hold {listing(classes)}. Pass labels of two classes.")
    if pos_label is None:
        positive = classes[-1]
    else:
        understood = pos_label == 1 and understood_pair(classes)
        _, positive = binary_pair(
            classes, None if understood else pos_label, "y_true", "pos_label="
        )
    rows = BinaryRows(true_labels.flags(positive), predicted.flags(positive), weights)
    return classes, BinarySample(rows, 0.5).counts()


def _score(
    metric: Metric,
    y_true: Any,
    y_pred: Any,
    pos_label: Any,
    average: Any,
    sample_weight: Any,
    zero_division: Any,
) -> float:
    check_choice("average", average, ["binary"])
    value = metric(_counts(y_true, y_pred, sample_weight, pos_label)[1])
    return (
        float(zero_division)
        if math.isnan(value) and zero_division != "warn"
        else reported(metric, value)
    )


def accuracy_score(
    y_true: Any, y_pred: Any, *, normalize: bool = True, sample_weight: Any = None
) -> float:
    """The share of rows predicted correctly, or their number."""
    _, counts = _counts(y_true, y_pred, sample_weight)
    return float(lookup("accuracy")(counts) if normalize else counts.correct)


def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Any = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> float:
    """TP / (TP + FP)."""
    return _score(
        lookup("precision"), y_true, y_pred, pos_label, average, sample_weight, zero_division
    )


def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Any = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> float:
    """TP / (TP + FN)."""
    return _score(
        lookup("recall"), y_true, y_pred, pos_label, average, sample_weight, zero_division
    )


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Any = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> float:
    """The harmonic mean of precision and recall."""
    return _score(lookup("f1"), y_true, y_pred, pos_label, average, sample_weight, zero_division)


def fbeta_score(
    y_true: Any,
    y_pred: Any,
    *,
    beta: float,
    labels: Any = None,
    pos_label: Any = 1,
    average: Any = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> float:
    """The F score in which recall matters `beta` times as much as precision."""
    return _score(
        family("f{beta}").at(beta), y_true, y_pred, pos_label, average, sample_weight, zero_division
    )


def confusion_matrix(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    sample_weight: Any = None,
    normalize: Any = None,
) -> Array:
    """Counts with true classes as rows and predicted classes as columns."""
    check_choice("normalize", normalize, [None, "true", "pred", "all"])
    classes, c = _counts(y_true, y_pred, sample_weight)
    matrix = np.array([[c.tn, c.fp, 0], [c.fn, c.tp, 0], [0, 0, 0]])
    place = {class_key(label): code for code, label in enumerate(classes, 2 - len(classes))}
    order = [place.get(class_key(label), 2) for label in (classes if labels is None else labels)]
    matrix = matrix[np.ix_(order, order)]
    if normalize:
        with np.errstate(invalid="ignore"):
            matrix /= matrix.sum({"true": 1, "pred": 0, "all": None}[normalize], keepdims=True)
    return matrix if normalize or sample_weight is not None else matrix.astype(np.int64)
