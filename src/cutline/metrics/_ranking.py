"""Functions of how scores order the rows."""

from typing import Any

import numpy as np

from cutline.arrays import Array, Flags
from cutline.engines.binary import BinarySample
from cutline.errors import warn
from cutline.formulas import family, lookup, notes
from cutline.inputs.predictions import only_zeros_and_ones
from cutline.metrics._shared import checked, reported, scored
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Tally


def _ranked(y_true: Any, y_score: Any, sample_weight: Any, pos_label: Any) -> BinarySample:
    sample = scored(*checked(y_true, "y_score", y_score, sample_weight), pos_label)
    if only_zeros_and_ones(sample.rows.pred):
        warn(notes.hard_labels("y_score"))
    return sample


def roc_auc_score(
    y_true: Any,
    y_score: Any,
    *,
    average: Any = "macro",
    sample_weight: Any = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: Any = None,
    pos_label: Any = None,
) -> float:
    """The area under the ROC curve; with `max_fpr`, McClish's standardised partial area."""
    metric = (
        lookup("roc_auc") if max_fpr is None else family("partial_auc_mcclish_{limit}").at(max_fpr)
    )
    return reported(metric, _ranked(y_true, y_score, sample_weight, pos_label).value(metric))


def average_precision_score(
    y_true: Any,
    y_score: Any,
    *,
    average: Any = "macro",
    pos_label: Any = 1,
    sample_weight: Any = None,
) -> float:
    """The mean precision at each positive's score, without interpolation."""
    metric = lookup("average_precision")
    return reported(metric, _ranked(y_true, y_score, sample_weight, pos_label).value(metric))


def _only(tally: Tally, interior: Flags) -> Tally:
    """The two ends, and the chosen points between them."""
    if len(tally.thresholds) <= 2:
        return tally
    kept = np.concatenate([[True], interior, [True]]).nonzero()[0]
    return Tally(tally.thresholds.take(kept), Counts(*(cell.take(kept) for cell in tally.counts)))


def _rate(name: str, counts: Counts) -> Array:
    metric = lookup(name)
    values: Array = metric(counts)
    reported(metric, values[0])
    return values


def roc_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = True,
) -> tuple[Array, Array, Array]:
    """Fall-out, recall and thresholds, from the highest threshold down."""
    tally = _ranked(y_true, y_score, sample_weight, pos_label).tally()
    if drop_intermediate:
        tally = _only(
            tally, (np.diff(tally.counts.tp, 2) != 0) | (np.diff(tally.counts.fp, 2) != 0)
        )
    thresholds, counts = tally.with_nothing_flagged().reversed()
    return _rate("fall_out", counts), _rate("recall", counts), thresholds


def precision_recall_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """Precision, recall and ascending thresholds. A last point, (1, 0), has no threshold."""
    tally = _ranked(y_true, y_score, sample_weight, pos_label).tally()
    if drop_intermediate:
        tally = _only(tally, tally.counts.tp[2:] != tally.counts.tp[:-2])
    precision, recall = _rate("precision", tally.counts), _rate("recall", tally.counts)
    return np.append(precision, 1.0), np.append(recall, 0.0), tally.thresholds
