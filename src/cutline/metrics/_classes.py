"""Which classes there are, in which order, and which one is positive."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.arrays import Integers
from cutline.errors import InputError, listing, quote
from cutline.inputs.classes import recode
from cutline.inputs.columns import Column
from cutline.inputs.labels import Labels, binary_pair, class_key, encode, understood_pair


def class_labels(column: Column) -> Labels:
    """The column as classes. Fractions are scores or measurements passed by mistake."""
    labels = encode(column)
    if column.values.dtype.kind == "f" and any(type(label) is float for label in labels.classes):
        raise column.refusal(
            np.array([type(label) is float for label in labels.classes])[labels.codes],
            "that is not a whole number, so it does not hold classes",
            "Pass labels; for scores, apply a threshold first.",
        )
    return labels


def in_order(classes: Sequence[Any]) -> list[Any]:
    """Sorted as an estimator's `classes_` are, where the text "10" comes before "2"."""
    return sorted(classes, key=str if any(isinstance(label, str) for label in classes) else None)


def listed(labels: Any) -> list[Any]:
    """The `labels` argument."""
    if isinstance(labels, str) or not hasattr(labels, "__iter__"):
        raise InputError(f"labels must be a list of the classes, not {quote(labels)}.")
    classes = [label.item() if isinstance(label, np.generic) else label for label in labels]
    if not classes or len(set(map(class_key, classes))) < len(classes):
        raise InputError(f"labels must name each class once, but it is [{listing(classes)}].")
    return classes


def codes_in(labels: Labels, classes: Sequence[Any]) -> Integers:
    return recode(labels, classes, "missing from labels", "List every class in labels=.")


def called_by_scorer() -> bool:
    """Whether a scikit-learn scorer made this call.

    It orders columns by the sorted classes, and hands over the last one's scores for two classes,
    but no argument says so. Knowing the caller names the classes without a guess.
    """
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("cutline.metrics"):
        frame = frame.f_back
    return frame.f_globals.get("__name__") == "sklearn.metrics._scorer"


def column_order(labels: Any) -> list[Any]:
    classes = listed(labels)
    return in_order(classes) if called_by_scorer() else classes


def positive_class(classes: list[Any], pos_label: Any, option: str = "pos_label=") -> Any:
    """The positive one of at most two classes."""
    if classes == [0, 1] and (pos_label is None or pos_label == 1):
        return classes[1]
    if pos_label is None and len(classes) == 2 and called_by_scorer():
        return in_order(classes)[1]
    if pos_label == 1 and understood_pair(classes):
        pos_label = None
    return binary_pair(classes, pos_label, "y_true", option)[1]
