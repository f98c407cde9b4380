"""True and predicted labels as an engine's sample."""

from typing import Any, NamedTuple

import numpy as np

from cutline.engines.binary import BinarySample
from cutline.engines.classes import ClassSample
from cutline.errors import InputError, listing
from cutline.inputs.classes import indicators
from cutline.inputs.labels import Labels, class_key, merge_classes
from cutline.metrics._classes import class_labels, codes_in, in_order, listed, positive_class
from cutline.metrics._shared import Checked, check_same_shape
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows, ClassRows, LabelRows


class Predicted(NamedTuple):
    sample: ClassSample
    classes: list[Any]  # those asked for; they have the sample's first codes

    def counts(self) -> Counts:
        return Counts(*(cell[: len(self.classes)] for cell in self.sample.counts()))


def _both_sides(given: Checked) -> tuple[Labels, Labels, list[Any]]:
    check_same_shape(given.truth, given.pred)
    truth, pred = class_labels(given.truth), class_labels(given.pred)
    if (given.truth.levels is None) != (given.pred.levels is None):
        raise InputError(
            f"{given.truth.name} holds {listing(truth.classes, 4)} but {given.pred.name} holds"
            f" {listing(pred.classes, 4)}: the labels are of different types. Write both the same"
            " way."
        )
    same = truth.classes == pred.classes
    return truth, pred, truth.classes if same else merge_classes(truth.classes, pred.classes)


def _multilabel(given: Checked, labels: Any) -> Predicted:
    check_same_shape(given.truth, given.pred)
    truth, pred = indicators(given.truth), indicators(given.pred)
    columns = list(range(truth.shape[1]))
    if labels is not None:
        chosen = listed(labels)
        if not set(chosen) <= set(columns):
            raise InputError(
                f"With several labels a row, labels must be column numbers from 0 to {columns[-1]},"
                f" not {listing(chosen)}."
            )
        columns = list(map(int, chosen))
        truth, pred = truth[:, columns], pred[:, columns]
    return Predicted(ClassSample(LabelRows(truth, pred, given.weights, False, 0.5)), columns)


def predicted(given: Checked, labels: Any = None) -> Predicted:
    if given.truth.values.ndim == 2:
        return _multilabel(given, labels)
    truth, pred, found = _both_sides(given)
    classes = every = in_order(found) if labels is None else listed(labels)
    if labels is not None:
        asked = set(map(class_key, classes))
        every = classes + [label for label in found if class_key(label) not in asked]
    rows = ClassRows(
        codes_in(truth, every), codes_in(pred, every), given.weights, False, len(every)
    )
    return Predicted(ClassSample(rows), classes)


def binary_counts(given: Checked, pos_label: Any, fix: str, option: str = "pos_label=") -> Counts:
    if given.truth.values.ndim == 2:
        raise InputError(f"y_true has several labels a row. {fix}")
    truth, pred, classes = _both_sides(given)
    if len(classes) > 2:
        raise InputError(
            f"y_true and y_pred hold {len(classes):,} classes: {listing(classes)}. {fix}"
        )
    positive = positive_class(classes, pos_label, option)
    rows = BinaryRows(truth.flags(positive), pred.flags(positive), given.weights)
    return BinarySample(rows, 0.5).counts()


def check_some_are_true(found: Predicted, name: str) -> None:
    if not np.any(found.sample.rows.truth < len(found.classes)):
        raise InputError(
            f"None of labels, {listing(found.classes)}, is in {name}. Correct labels=."
        )
