"""Which kind of problem a truth column and one-column predictions pose."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.errors import InputError, listing
from cutline.inputs.columns import Column
from cutline.inputs.labels import Labels, encode, extra_class_refusal, understood_pair
from cutline.inputs.predictions import is_stray

BINARY, MULTICLASS, MULTILABEL, REGRESSION = TASKS = (
    "binary",
    "multiclass",
    "multilabel",
    "regression",
)
_FEW_CLASSES = 20
_LOOK = 1024
_SETTLE = (
    'If they are right, say what this is with task="multiclass" or task="regression" (--task).'
)


def refuse_strays(labels: Labels, predictions: Sequence[Column]) -> None:
    """Two classes and a few rows of something else, which no model predicts, is a slip."""
    early = np.bincount(labels.codes[:_LOOK])
    whole = labels.column.sizes is None and len(labels.codes) > _LOOK
    if whole and np.sort(early)[:-2].sum() > len(labels.codes) // 100:
        return
    sizes = labels.sizes()
    odd = np.argsort(-sizes, kind="stable")[2:]
    if len(labels.codes) < 5 or not is_stray(int(sizes[odd].sum()), int(sizes.sum())):
        return
    predicted = [encode(column) for column in predictions if not column.has_fractions()]
    if not all(any(own.flags(labels.classes[code]).any() for own in predicted) for code in odd):
        raise extra_class_refusal(labels, f"Correct or remove such rows. {_SETTLE}")


def _whole_number_task(truth: Labels, predictions: Sequence[Column]) -> str:
    classes, rows, name = truth.classes, len(truth.codes), truth.column.name
    if any(map(Column.has_fractions, predictions)):
        look_like_chances = all(
            column.extent()[0] >= 0 and column.extent()[1] <= 1 for column in predictions
        )
        if not look_like_chances:
            if len(classes) <= 4 and np.mean(truth.flags(0) | truth.flags(1)) >= 0.75:
                raise extra_class_refusal(truth, f"Correct or remove such rows. {_SETTLE}")
            return REGRESSION
        raise InputError(
            f"{name} holds {len(classes):,} different whole numbers ({listing(classes, 6)}), but"
            " the predictions look like probabilities. Check that it is the right column. For one"
            " class against the rest, pass positive= (--positive); for a column for each class,"
            " classes= (--classes) in their order; for values, pass"
            ' task="regression" (--task regression).'
        )
    true, predicted = (
        truth.column.values[:100_000].astype(np.float64),
        predictions[0].values[:100_000],
    )
    misses = np.abs(true - predicted)
    span = classes[-1] - classes[0] + 1
    numbered = classes[0] in (-1, 0, 1) and span <= 1.25 * len(classes) + 1
    if numbered and (
        len(classes) <= _FEW_CLASSES or not misses.any() or np.median(misses[misses > 0]) > span / 8
    ):
        return MULTICLASS
    if len(classes) <= min(_FEW_CLASSES, rows / 2) and np.isin(predicted, classes).mean() > 0.9:
        return MULTICLASS
    if np.mean(misses == 0) < 0.5 and (
        len(classes) > rows / 2 or np.isin(predicted, classes).mean() < 0.5 or len(classes) > 10_000
    ):
        return REGRESSION
    raise InputError(
        f"{name} and the predictions hold whole numbers ({listing(classes, 6)}), which could be"
        ' classes or values. Say which with task="multiclass" or task="regression" (--task).'
    )


def infer(
    truth: Column, predictions: Sequence[Column], positive: Any, classes: Any
) -> tuple[str, Labels | None]:
    """The task, and the truth's labels if they had to be worked out on the way."""
    if (
        truth.has_fractions()
        and len(np.unique(truth.values[:_LOOK])) > _FEW_CLASSES
        and positive is None
    ):
        return REGRESSION, None
    labels = encode(truth)
    if len(labels.classes) > 2:
        refuse_strays(labels, predictions)
    if positive is not None or (
        len(labels.classes) <= 2 and classes is not None and len(classes) <= 2
    ):
        return BINARY, labels
    if classes is not None:
        return MULTICLASS, labels
    fractional = any(isinstance(label, float) for label in labels.classes)
    if len(labels.classes) <= 2 and (understood_pair(labels.classes) or not fractional):
        return BINARY, labels
    if truth.levels is not None or any(column.levels is not None for column in predictions):
        return MULTICLASS, labels
    return REGRESSION if fractional else _whole_number_task(labels, predictions), labels
