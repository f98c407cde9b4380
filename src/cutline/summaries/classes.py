"""Counts for each class against the rest."""

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values
from cutline.summaries.counts import Counts, count_cells
from cutline.summaries.rows import ClassRows, LabelRows

DENSE_CLASSES = 256  # up to here, one count of every pair of classes is the cheapest
_ROUNDING = 1e-12  # the share by which sums of many weights, added in different orders, can differ


class ClassCounts(Counts):
    """Counts with the classes along the last axis.

    Formulas combine classes only through `over_classes`, which keeps their derivatives cheap.
    """

    @property
    def total(self) -> Values:
        return (self.positives + self.negatives)[..., 0]

    def over_classes(self, values: Values) -> Values:
        return values.sum(axis=-1)


def from_margins(tp: Floats, positives: Floats, flagged: Floats, total: Values) -> ClassCounts:
    fp, fn = np.maximum(flagged - tp, 0), np.maximum(positives - tp, 0)
    tn = total - positives - fp
    return ClassCounts(tp, fp, fn, np.where(tn > _ROUNDING * total, tn, 0.0))


def pair_codes(truth: Integers, predicted: Integers, classes: int) -> Values:
    pairs: Array = truth.astype(np.uint16 if classes <= DENSE_CLASSES else np.int64)
    pairs *= classes
    return np.add(pairs, predicted, out=pairs, casting="unsafe")


def confusion_matrix(rows: ClassRows) -> Array:
    pairs = pair_codes(rows.truth, rows.predicted(), rows.classes)
    return np.bincount(pairs, rows.weights.mass, rows.classes**2).reshape(rows.classes, -1)


def label_margins(rows: LabelRows) -> Array:
    """For each label: its true positives, positives and flagged rows. Blocks of these add up."""
    mass, grouping = rows.weights.mass, rows.weights.grouping
    truth, predicted = (np.ascontiguousarray(flags.T) for flags in (rows.truth, rows.predicted()))
    labels = zip(truth, predicted, strict=True)
    by_label = [count_cells(true, flagged, mass, grouping) for true, flagged in labels]
    tp, fp, fn, _ = np.stack(by_label, axis=-1)
    return np.array([tp, tp + fn, tp + fp])


def class_margins(rows: ClassRows) -> Array:
    """The same for each class."""
    mass, grouping = rows.weights.mass, rows.weights.grouping
    if grouping.codes is None and rows.classes**2 <= min(len(rows.truth), DENSE_CLASSES**2):
        matrix = confusion_matrix(rows)
        return np.array([matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)], np.float64)
    predicted = rows.predicted()
    right = predicted == rows.truth
    counted = (
        (rows.truth, right if mass is None else right * mass),
        (rows.truth, mass),
        (predicted, mass),
    )
    return np.array(
        [grouping.by_bin(codes, weights, rows.classes).T for codes, weights in counted], np.float64
    )
