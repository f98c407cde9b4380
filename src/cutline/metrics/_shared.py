"""Arguments in and values out, the same way for every plain function."""

import math
from typing import Any

from cutline.engines.binary import BinarySample
from cutline.errors import UndefinedMetricWarning, warn
from cutline.formulas import Metric, notes
from cutline.inputs.columns import Column, as_numbers, to_column
from cutline.inputs.labels import binary_pair, encode, extra_class_refusal
from cutline.inputs.rows import Weights, check_indexes, keep_rows
from cutline.summaries.rows import BinaryRows


def checked(
    y_true: Any, name: str, y_other: Any, sample_weight: Any, wide: bool = False
) -> tuple[Column, Column, Weights]:
    columns = {"truth": to_column(y_true, "y_true"), "pred": to_column(y_other, name, wide=wide)}
    if sample_weight is not None:
        columns["weight"] = to_column(sample_weight, "sample_weight")
    check_indexes({"y_true": y_true, name: y_other, "sample_weight": sample_weight})
    kept = keep_rows(columns)
    return kept.columns["truth"], kept.columns["pred"], kept.weights


def scored(
    truth: Column, scores: Column, weights: Weights, pos_label: Any, option: str = "pos_label="
) -> BinarySample:
    labels, scores = encode(truth), as_numbers(scores)
    if len(labels.classes) > 2:
        raise extra_class_refusal(labels, "This function takes two classes.")
    _, positive = binary_pair(labels.classes, pos_label, truth.name, option)
    return BinarySample(
        BinaryRows(labels.flags(positive), scores.values, weights), bounds=scores.extent()
    )


def reported(metric: Metric, value: float) -> float:
    """The value, with a warning if it is not a finite number."""
    if not math.isfinite(value):
        warn(
            f"{metric.name} is {value}. {notes.about_value(metric, value)}", UndefinedMetricWarning
        )
    return float(value)
