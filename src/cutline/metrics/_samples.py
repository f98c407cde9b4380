"""Classes, and predicted labels or scores, as an engine's sample."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import ArrayLike, Integers, Label
from cutline.errors import InputError, listing, quote, warn
from cutline.inputs.classes import check_classes, check_same_type, indicators, one_hot_codes, recode
from cutline.inputs.columns import Column
from cutline.inputs.labels import (
    Labels,
    binary_pair,
    class_key,
    encode,
    extra_class_refusal,
    merge_classes,
    understood_pair,
)
from cutline.metrics._arguments import Inputs, numbers
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.multilabel import MultilabelSample
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows, ClassRows, LabelRows


def class_labels(column: Column) -> Labels:
    """The column as classes. Fractions are scores or measurements passed by mistake."""
    labels = encode(column)
    if column.values.dtype.kind == "f" and any(type(label) is float for label in labels.classes):
        raise column.refusal(
            np.array([type(label) is float for label in labels.classes])[labels.codes],
            "that is not a whole number, so it does not hold classes",
            "If the arguments are swapped, pass the truth first. To make labels of scores, apply a"
            " threshold.",
        )
    return labels


def in_order(classes: Sequence[Any]) -> list[Label]:
    """Sorted as an estimator's `classes_` are, where the text "10" comes before "2"."""
    return sorted(classes, key=str if any(isinstance(label, str) for label in classes) else None)


def positive_class(classes: list[Label], pos_label: Label, option: str = "pos_label=") -> Label:
    """The class that `pos_label` names. Its default of 1 also means yes, true and the like."""
    if classes == [0, 1] and (pos_label is None or pos_label == 1):
        return classes[1]
    if pos_label == 1 and understood_pair(classes):
        pos_label = None
    positive: Label = binary_pair(classes, pos_label, "y_true", option)[1]
    return positive


def _codes(labels: Labels, classes: Sequence[Label]) -> Integers:
    if labels.classes == classes:
        return labels.codes
    return recode(labels, classes, "missing from labels", "List every class in labels=.")


class Predicted(NamedTuple):
    """Predicted labels. The classes that were asked for have the sample's first codes."""

    sample: ClassSample
    classes: list[Label]

    def counts(self) -> Counts:
        return Counts(*(cell[: len(self.classes)] for cell in self.sample.counts()))


def _both_sides(given: Inputs) -> tuple[Labels, Labels, list[Label]]:
    """The true labels, the predicted labels, and the classes of either."""
    given.check_same_shape()
    truth, pred = class_labels(given.truth), class_labels(given.pred)
    if truth.classes == pred.classes:
        return truth, pred, truth.classes
    check_same_type(truth, pred)
    return truth, pred, merge_classes(truth.classes, pred.classes)


def predicted(given: Inputs, labels: ArrayLike | None = None) -> Predicted:
    asked = None if labels is None else check_classes(labels, "labels")
    if given.truth.values.ndim == 2:
        return _multilabel(given, asked)
    truth, pred, found = _both_sides(given)
    every = in_order(found) if asked is None else asked
    if asked is not None:
        keys = set(map(class_key, asked))
        every = asked + [label for label in found if class_key(label) not in keys]
    rows = ClassRows(_codes(truth, every), _codes(pred, every), given.weights, False, len(every))
    return Predicted(MulticlassSample(rows), asked or every)


def _multilabel(given: Inputs, asked: list[Label] | None) -> Predicted:
    given.check_same_shape()
    truth, pred = indicators(given.truth), indicators(given.pred)
    columns: list[Label] = list(range(truth.shape[1]))
    if asked is not None:
        if not set(asked) <= set(columns):
            raise InputError(
                f"With several labels a row, labels must be column numbers from 0 to {columns[-1]},"
                f" not {listing(asked)}."
            )
        chosen = np.array(asked, int)
        truth, pred, columns = truth[:, chosen], pred[:, chosen], chosen.tolist()
    return Predicted(MultilabelSample(LabelRows(truth, pred, given.weights, False, 0.5)), columns)


def binary_counts(given: Inputs, pos_label: Label, fix: str, option: str = "pos_label=") -> Counts:
    """The four counts of predicted labels. `fix` says what to do with more than two classes."""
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


def _sorted_labels(labels: ArrayLike) -> list[Label]:
    """`labels` beside scores. A scorer's columns are sorted, so any other order has two readings."""
    classes = check_classes(labels, "labels")
    if classes != in_order(classes):
        raise InputError(
            f"labels is [{listing(classes)}], which is not in sorted order, so it is unclear which"
            " class the scores belong to. Sort labels, and pass the columns in that order, as"
            " predict_proba does; a single column is for the last class."
        )
    return classes


def _scored_class(truth: Labels, pos_label: Label, labels: ArrayLike | None) -> Label:
    """The class that one score a row is for. Unless it is named, it is the one a scorer passes."""
    classes = truth.classes
    if len(classes) > 2:
        raise extra_class_refusal(truth, "One score a row serves two classes.")
    if labels is not None:
        classes = _sorted_labels(labels) if pos_label is None else check_classes(labels, "labels")
        if len(classes) != 2:
            raise InputError(
                f"labels holds {listing(classes)}, but one score a row serves two classes."
            )
        _codes(truth, classes)
    if pos_label is not None or len(classes) == 1:
        return positive_class(classes, pos_label, "pos_label=, or list both in labels=")
    last, pair = in_order(classes)[-1], understood_pair(classes)
    if pair and pair[1] != last:
        warn(
            f"The scores are read as those of {quote(last)}, which sorts last, as in scikit-learn."
            f" If they are for {quote(pair[1])}, pass y_true == {quote(pair[1])} as the truth."
        )
    return last


def binary_scores(
    given: Inputs, pos_label: Label = None, labels: ArrayLike | None = None
) -> BinarySample:
    """One score a row, for the positive class."""
    if given.truth.values.ndim == 2:
        given.check_same_shape()
    truth, scores = class_labels(given.truth), numbers(given.pred)
    if pos_label is None and labels is None and truth.classes == [0, 1]:  # the usual call
        flags = truth.codes.view(bool)
    else:
        flags = truth.flags(_scored_class(truth, pos_label, labels))
    return BinarySample(BinaryRows(flags, scores.values, given.weights), bounds=scores.extent())


def class_scores(given: Inputs, labels: ArrayLike | None) -> tuple[ClassSample, list[Label]]:
    """A column of scores for each class, and the classes in the columns' order."""
    truth, width = class_labels(given.truth), given.pred.values.shape[1]
    classes, whole = truth.classes, given.whole_truth
    if len(classes) < width and whole is not None and whole.missing() is None:
        classes = class_labels(whole).classes  # a class keeps its column when its rows weigh zero
    if len(classes) < width == 2:
        classes = list(understood_pair(classes) or classes)
    classes = in_order(classes) if labels is None else _sorted_labels(labels)
    if len(classes) != width:
        raise InputError(
            "{pred} has {width:,} columns, but {source} holds {count:,} classes: {classes}. Pass a"
            " column for each class, and labels=model.classes_.",
            pred=given.pred.name,
            width=width,
            source="y_true" if labels is None else "labels",
            count=len(classes),
            classes=listing(classes),
        )
    rows = ClassRows(_codes(truth, classes), given.pred.values, given.weights, False, width)
    return MulticlassSample(rows), classes


def scored(
    given: Inputs, labels: ArrayLike | None, pos_label: Label = None
) -> BinarySample | ClassSample:
    """One true class a row, as a label or one-hot, with one score or a column for each class."""
    if given.pred.values.ndim == 1:
        return binary_scores(given, pos_label, labels)
    if given.truth.values.ndim == 1:
        return class_scores(given, labels)[0]
    given.check_same_shape()
    fix = "Score several labels a row one column at a time."
    codes = one_hot_codes(indicators(given.truth), given.truth, fix)
    width = given.truth.values.shape[1]
    return MulticlassSample(ClassRows(codes, given.pred.values, given.weights, False, width))
