"""Functions of predicted probabilities."""

from typing import Any

from cutline.engines.binary import BinarySample
from cutline.formulas import lookup
from cutline.inputs.columns import Column, as_numbers
from cutline.inputs.labels import encode
from cutline.inputs.predictions import outside_unit_range
from cutline.metrics._shared import checked, reported, scored


def _sample(
    y_true: Any, y_proba: Any, sample_weight: Any, pos_label: Any, labels: Any
) -> BinarySample:
    truth, proba, weights = checked(y_true, "y_proba", y_proba, sample_weight, wide=True)
    if refusal := outside_unit_range(as_numbers(proba), "Apply the sigmoid to logits first."):
        raise refusal
    if pos_label is None and labels is not None:
        pos_label = list(labels)[-1]
    if proba.values.ndim == 2:
        proba = Column(proba.name, proba.values[:, 1])
        pos_label = encode(truth).classes[-1] if pos_label is None else pos_label
    return scored(truth, proba, weights, pos_label, "labels=[negative, positive]")


def log_loss(
    y_true: Any,
    y_proba: Any,
    *,
    normalize: bool = True,
    sample_weight: Any = None,
    labels: Any = None,
) -> float:
    """The mean of −ln(the probability given to the true class), or its sum."""
    sample, metric = _sample(y_true, y_proba, sample_weight, None, labels), lookup("log_loss")
    return reported(metric, sample.value(metric) * (1 if normalize else sample.mass()))


def brier_score_loss(
    y_true: Any,
    y_proba: Any,
    *,
    sample_weight: Any = None,
    pos_label: Any = None,
    labels: Any = None,
    scale_by_half: Any = "auto",
) -> float:
    """The mean squared difference between the probability and the outcome."""
    value = _sample(y_true, y_proba, sample_weight, pos_label, labels).value(lookup("brier"))
    return value if scale_by_half else 2 * value
