"""Precision, recall and their kin: for the positive class, for each class, or averaged."""

from collections.abc import Collection
from typing import Any

from cutline.arrays import Values
from cutline.formulas import Metric, lookup
from cutline.metrics._averaging import averaging, replacement_for
from cutline.metrics._shared import checked, member


def _score(
    metric: Metric,
    y_true: Any,
    y_pred: Any,
    labels: Any,
    pos_label: Any,
    average: str | None,
    sample_weight: Any,
    zero_division: Any,
) -> Values:
    given = checked(y_true, y_pred, sample_weight, wide=True)
    return averaging(given, labels, pos_label, average).score(
        metric, replacement_for(zero_division)
    )


def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> Values:
    """TP / (TP + FP)."""
    metric = lookup("precision")
    return _score(metric, y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)


def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> Values:
    """TP / (TP + FN)."""
    metric = lookup("recall")
    return _score(metric, y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> Values:
    """The harmonic mean of precision and recall."""
    metric = lookup("f1")
    return _score(metric, y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)


def fbeta_score(
    y_true: Any,
    y_pred: Any,
    *,
    beta: float,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> Values:
    """The F score in which recall matters `beta` times as much as precision."""
    metric = member("f{beta}", "beta", beta)
    return _score(metric, y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)


def jaccard_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = "binary",
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> Values:
    """TP / (TP + FP + FN)."""
    metric = lookup("jaccard")
    return _score(metric, y_true, y_pred, labels, pos_label, average, sample_weight, zero_division)


def precision_recall_fscore_support(
    y_true: Any,
    y_pred: Any,
    *,
    beta: float = 1.0,
    labels: Any = None,
    pos_label: Any = 1,
    average: str | None = None,
    warn_for: Collection[str] = ("precision", "recall", "f-score"),
    sample_weight: Any = None,
    zero_division: Any = "warn",
) -> tuple[Values, Values, Values, Values]:
    """Precision, recall, the F score and each class's size, which is None for an average."""
    replacement, f_score = replacement_for(zero_division), member("f{beta}", "beta", beta)
    given = checked(y_true, y_pred, sample_weight, wide=True)
    over = averaging(given, labels, pos_label, average)
    return (
        over.score(lookup("precision"), replacement, "precision" in warn_for),
        over.score(lookup("recall"), replacement, "recall" in warn_for),
        over.score(f_score, replacement, "f-score" in warn_for),
        None if average else given.counted(over.counts.positives),
    )
