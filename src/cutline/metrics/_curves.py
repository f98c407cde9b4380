"""Values at every threshold."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import numpy as np

from cutline import parallel
from cutline.arrays import Array, ArrayLike, Flags, Floats, Label, inner
from cutline.errors import InputError
from cutline.formulas import lookup
from cutline.inputs.columns import finite_numbers, to_column
from cutline.inputs.labels import extra_class_refusal
from cutline.inputs.rows import check_indexes, keep_rows
from cutline.metrics import _agreement, _rates
from cutline.metrics._arguments import Inputs, is_plain_numbers, numbers, read_scores
from cutline.metrics._samples import class_labels, positive_class
from cutline.metrics._undefined import NAN, ZERO, StandIn, filled, reported
from cutline.samples.binary import BinarySample
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Tally
from cutline.summaries.rows import BinaryRows

# With their default arguments, these are one formula over the counts at every threshold.
_OF_COUNTS: dict[object, str] = {
    _agreement.accuracy_score: "accuracy",
    _agreement.balanced_accuracy_score: "balanced_accuracy",
    _agreement.matthews_corrcoef: "mcc",
    _rates.f1_score: "f1",
    _rates.jaccard_score: "jaccard",
    _rates.precision_score: "precision",
    _rates.recall_score: "recall",
}


def _tally(given: Inputs, pos_label: Label) -> Tally:
    """The counts at every score. A class that is named stands against the rest, however many."""
    truth, scores = class_labels(given.truth), numbers(given.pred)
    if pos_label is None and len(truth.classes) > 2:
        raise extra_class_refusal(truth, "For one class against the rest, pass pos_label=.")
    flags = truth.flags(positive_class(truth.classes, pos_label))
    rows = BinaryRows(flags, scores.values, given.weights)
    return BinarySample(rows, bounds=scores.extent()).tally()


def _only(tally: Tally, interior: Flags) -> Tally:
    """The two ends, and the chosen points between them."""
    if len(tally.thresholds) <= 2:
        return tally
    kept = np.concatenate([[True], interior, [True]]).nonzero()[0]
    return Tally(tally.thresholds.take(kept), Counts(*(cell.take(kept) for cell in tally.counts)))


def _where_recall_moves(tally: Tally) -> Tally:
    return _only(tally, tally.counts.tp[2:] != tally.counts.tp[:-2])


def _rate(name: str, counts: Counts, stand_in: StandIn = NAN) -> Array:
    metric = lookup(name)
    values: Array = metric(counts)
    if math.isnan(values[0]):  # a class is absent, so it has no rate at any threshold
        values.fill(reported(metric, math.nan, stand_in))
    return values


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = True,
) -> tuple[Array, Array, Array]:
    """The ROC curve: recall against fall-out, as the threshold falls.

    Args:
        y_true: The true labels.
        y_score: One score a row, higher for the positive class.
        pos_label: The positive class, against the rest. It is understood for 0/1, yes/no and the
            like.
        sample_weight: A weight for each row. Zero deletes the row.
        drop_intermediate: Whether to leave out points that a plot does not need.

    Returns:
        Three arrays: fall-out, recall and the thresholds. The first threshold is infinity, where
        nothing is predicted positive.

    Examples:
        >>> roc_curve([0, 1, 0, 1], [0.2, 0.4, 0.6, 0.8])[2]
        array([inf, 0.8, 0.6, 0.4, 0.2])
    """
    tally = _tally(read_scores(y_true, y_score, sample_weight, wide=False), pos_label)
    if drop_intermediate:
        tally = _only(
            tally, (np.diff(tally.counts.tp, 2) != 0) | (np.diff(tally.counts.fp, 2) != 0)
        )
    thresholds, counts = tally.with_nothing_flagged().reversed()
    return _rate("fall_out", counts), _rate("recall", counts), thresholds


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """Precision against recall, as the threshold rises.

    Args:
        y_true: The true labels.
        y_score: One score a row, higher for the positive class.
        pos_label: The positive class, against the rest. It is understood for 0/1, yes/no and the
            like.
        sample_weight: A weight for each row. Zero deletes the row.
        drop_intermediate: Whether to leave out points that a plot does not need.

    Returns:
        Three arrays: precision, recall and the thresholds. A last point, with precision 1 and
        recall 0, has no threshold.

    Examples:
        >>> precision_recall_curve([0, 1, 1], [0.5, 0.2, 0.8])[1]
        array([1. , 0.5, 0.5, 0. ])
    """
    tally = _tally(read_scores(y_true, y_score, sample_weight, wide=False), pos_label)
    if drop_intermediate:
        tally = _where_recall_moves(tally)
    precision, recall = _rate("precision", tally.counts), _rate("recall", tally.counts, StandIn(1))
    return np.append(precision, 1.0), np.append(recall, 0.0), tally.thresholds


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Label = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """The detection error tradeoff: miss rate against fall-out, as the threshold rises.

    Args:
        y_true: The true labels.
        y_score: One score a row, higher for the positive class.
        pos_label: The positive class, against the rest. It is understood for 0/1, yes/no and the
            like.
        sample_weight: A weight for each row. Zero deletes the row.
        drop_intermediate: Whether to leave out points that a plot does not need.

    Returns:
        Three arrays: fall-out, miss rate and the thresholds, over the range where one error trades
        for the other.
    """
    tally = _tally(
        read_scores(y_true, y_score, sample_weight, wide=False), pos_label
    ).with_nothing_flagged()
    if drop_intermediate:
        tally = _where_recall_moves(tally)
    last_without_misses = int(np.count_nonzero(tally.counts.fn == 0)) - 1
    first_without_alarms = int(np.count_nonzero(tally.counts.fp > 0))
    span = slice(last_without_misses, max(first_without_alarms, last_without_misses) + 1)
    counts = Counts(*(cell[span] for cell in tally.counts))
    return _rate("fall_out", counts), _rate("miss_rate", counts), tally.thresholds[span]


def confusion_matrix_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label = None,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array, Array, Array, Array]:
    """The four counts at every distinct score.

    Args:
        y_true: The true labels.
        y_score: One score a row, higher for the positive class.
        pos_label: The positive class, against the rest. It is understood for 0/1, yes/no and the
            like.
        sample_weight: A weight for each row. Zero deletes the row.

    Returns:
        Five arrays: TN, FP, FN, TP and the thresholds, from the highest threshold down.
    """
    given = read_scores(y_true, y_score, sample_weight, wide=False)
    thresholds, c = _tally(given, pos_label).reversed()
    if given.unit != 1:
        c = Counts(*(cell * given.unit for cell in c))
    return c.tn, c.fp, c.fn, c.tp, thresholds


def metric_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric_func: Callable[..., object],
    *,
    sample_weight: ArrayLike | None = None,
    metric_params: Mapping[str, object] | None = None,
) -> tuple[Array, Array]:
    """Any function of predicted labels, at every distinct score.

    Args:
        y_true: The true labels, of two classes.
        y_score: One score a row, higher for the positive class.
        metric_func: Called with the truth, and with 1 where `score >= threshold` and 0 elsewhere.
        sample_weight: A weight for each row. Zero deletes the row.
        metric_params: Further keyword arguments for `metric_func`.

    Returns:
        Two arrays: the function's values and the thresholds, from the highest threshold down.
    """
    given = read_scores(y_true, y_score, sample_weight, wide=False)
    truth, scores = class_labels(given.truth), numbers(given.pred).values
    if len(truth.classes) > 2:
        raise extra_class_refusal(truth, "Thresholds serve two classes.")
    rows = BinaryRows(truth.flags(1), scores, given.weights)
    thresholds, counts = BinarySample(rows).tally().reversed()
    name = next((name for known, name in _OF_COUNTS.items() if known is metric_func), None)
    if name and not metric_params and truth.classes == [0, 1]:
        from cutline.analysis.thresholds.curves import along

        metric = lookup(name)
        values = along(counts, [metric])[metric.name]
        return filled(metric, values, ZERO, "thresholds", thresholds), thresholds
    options = dict(metric_params or {})
    if given.weights.mass is not None:
        options["sample_weight"] = given.weights.mass * given.unit
    levels = given.truth.levels
    labels = given.truth.values if levels is None else np.array(levels)[given.truth.values]
    found = [metric_func(labels, (scores >= at).astype(np.int32), **options) for at in thresholds]
    return np.array(found), thresholds


def _trapezoids(x: Floats, y: Floats) -> tuple[float, float, float]:
    """Twice the signed area, and the least and greatest step of x."""

    def of_block(span: slice) -> tuple[float, float, float]:
        widths = x[1:][span] - x[span]
        return inner(widths, y[span]) + inner(widths, y[1:][span]), widths.min(), widths.max()

    with np.errstate(all="ignore"):
        areas, least, greatest = zip(*parallel.each_block(of_block, len(x) - 1, 2), strict=True)
    return float(sum(areas)), min(least), max(greatest)


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """The area under any curve whose x only rises or only falls, by the trapezoid rule.

    Args:
        x: The points' horizontal positions.
        y: Their heights.

    Returns:
        The area, as a float.

    Examples:
        >>> auc([0, 0.5, 1], [0, 1, 1])
        0.75
    """
    across, up = numbers(to_column(x, "x")), numbers(to_column(y, "y"))
    check_indexes({"x": x, "y": y})
    if len(across) != len(up) or len(across) < 2:
        raise InputError(
            "x has {x:,} values and y has {y:,}. Pass both for 2 points or more.",
            x=len(across),
            y=len(up),
        )
    xs, ys = (column.values.astype(np.float64, copy=False) for column in (across, up))
    twice_area, least, greatest = _trapezoids(xs, ys)
    if not (
        math.isfinite(twice_area) and is_plain_numbers(x) and is_plain_numbers(y)
    ):  # else all are finite
        keep_rows({"x": across, "y": up})
        finite_numbers(across)
        finite_numbers(up)
    if least < 0 < greatest:
        raise InputError("x both rises and falls. Sort the points by x.")
    return twice_area / (-2 if least < 0 else 2)
