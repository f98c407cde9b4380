"""The table of precision, recall and F1 for each class."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cutline.arrays import ArrayLike, Label, Values
from cutline.errors import InputError, warn
from cutline.formulas import lookup
from cutline.inputs.settings import check_whole
from cutline.metrics._arguments import Average, Inputs, read
from cutline.metrics._rates import over_classes
from cutline.metrics._samples import Predicted, predicted
from cutline.metrics._undefined import StandIn, ZeroDivision, for_zero_division
from cutline.samples.multilabel import MultilabelSample
from cutline.text import say

HEADINGS = ("precision", "recall", "f1-score", "support")
Line = tuple[str, Sequence[Values]]


def _spellings(given: Inputs, found: Predicted, originals: tuple[Any, Any]) -> list[Label]:
    """The classes as the caller wrote them, before 1.0 became 1 and text lost its spaces."""
    if isinstance(found.sample, MultilabelSample):
        return found.classes
    if given.truth.levels is None:
        # As in scikit-learn, the predictions' type counts only if they bring a class of their own.
        common = given.truth.values.dtype
        if not found.sample.counts().positives.all():
            common = np.result_type(common, given.pred.values)
        return [common.type(label) for label in found.classes]
    spellings = list(found.classes)
    for codes, original in zip(found.sample.rows[1::-1], originals[::-1], strict=True):
        cells = getattr(original, "iloc", original)
        if not hasattr(cells, "__getitem__") or len(getattr(original, "shape", [0])) > 1:
            continue
        for code in range(len(spellings)):
            if codes[row := int((codes == code).argmax())] == code:
                cell = cells[int(given.row_numbers()[row])]
                spellings[code] = cell if isinstance(cell, str) else spellings[code]
    return spellings


def _text(sections: Sequence[Sequence[Line]], digits: int) -> str:
    width = max(digits, *(len(name) for section in sections for name, _ in section))

    def line(name: str, cells: Sequence[str]) -> str:
        return f"{name:>{width}}  {' '.join(cell.rjust(9) for cell in cells)}\n"

    def shown(values: Sequence[Values]) -> list[str]:
        *rates, support = values
        return [*("" if rate is None else f"{rate:.{digits}f}" for rate in rates), str(support)]

    blocks = ["".join(line(name, shown(values)) for name, values in part) for part in sections]
    return "\n".join([line("", HEADINGS), *blocks])


def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    target_names: Iterable[object] | None = None,
    sample_weight: ArrayLike | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: ZeroDivision = "warn",
) -> str | dict[str, float | dict[str, float]]:
    """Precision, recall, F1 and support for each class, then their averages.

    Args:
        y_true: The true labels, or a 0/1 matrix with a column for each label.
        y_pred: The predicted labels, in the same form.
        labels: The classes to include, in order. By default, all that occur, sorted.
        target_names: A name to show for each class.
        sample_weight: A weight for each row. Zero deletes the row.
        digits: The decimals shown in the text.
        output_dict: Whether to return a dict, with unrounded values.
        zero_division: The value where there is nothing to divide by: 0, 1, or NaN, which is left
            out of an average. "warn" gives 0 with a warning.

    Returns:
        A table as text, or a dict with an entry for each of its lines.

    Examples:
        >>> classification_report([0, 1, 1, 1], [0, 0, 1, 1], output_dict=True)["accuracy"]
        0.75
    """
    digits, stand_in = check_whole("digits", digits, 0, 1000), for_zero_division(zero_division)
    given = read(y_true, y_pred, sample_weight)
    found = predicted(given, labels)
    if target_names is None:
        target_names = (
            found.classes if labels is not None else _spellings(given, found, (y_true, y_pred))
        )
    names = list(map(str, target_names))
    if len(names) != len(found.classes):
        mismatch = say(
            "target_names has {names:,} names for {classes:,} classes.",
            names=len(names),
            classes=len(found.classes),
        )
        if labels is None:
            raise InputError(f"{mismatch} Pass labels= to say which classes they name.")
        warn(mismatch)

    def scores(average: Average) -> list[Values]:
        over = over_classes(given, found, average)
        # These two name every class and row that lacks a value, so the others need not.
        chosen = StandIn(stand_in.value, stand_in.warns and average in (None, "samples"))
        return [over.score(lookup(name), chosen) for name in ("precision", "recall", "f1")]

    support = given.counted(found.counts().positives)
    total, multilabel = support.sum(), isinstance(found.sample, MultilabelSample)
    classes: list[Line] = list(zip(names, zip(*scores(None), support, strict=True), strict=False))
    kinds: list[Average] = ["micro", "macro", "weighted", "samples"]
    averages: list[Line] = [
        (f"{kind} avg", [*scores(kind), total]) for kind in kinds[: 4 if multilabel else 3]
    ]
    if not multilabel and len(found.classes) == found.sample.classes:
        averages[0] = "accuracy", [None, None, averages[0][1][0], total]
    if not output_dict:
        return _text([classes, averages], digits)
    return {
        name: values[2]
        if values[0] is None
        else dict(zip(HEADINGS, map(float, values), strict=True))
        for name, values in classes + averages
    }
