"""The table of precision, recall and F1 for each class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.errors import InputError, warn
from cutline.formulas import lookup
from cutline.inputs.settings import check_whole
from cutline.metrics._averaging import averaging_of, replacement_for
from cutline.metrics._predicted import Predicted, predicted
from cutline.metrics._shared import Checked, checked

HEADINGS = ("precision", "recall", "f1-score", "support")
Line = tuple[str, Sequence[Any]]


def _spellings(given: Checked, found: Predicted, originals: tuple[Any, Any]) -> list[Any]:
    """The classes as the caller wrote them, before 1.0 became 1 and text lost its spaces."""
    if found.sample.multilabel:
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
                cell = cells[row if given.rows is None else int(given.rows[row])]
                spellings[code] = cell if isinstance(cell, str) else spellings[code]
    return spellings


def _text(sections: Sequence[Sequence[Line]], digits: int) -> str:
    width = max(digits, *(len(name) for section in sections for name, _ in section))

    def line(name: str, cells: Sequence[str]) -> str:
        return f"{name:>{width}}  {' '.join(cell.rjust(9) for cell in cells)}\n"

    def shown(values: Sequence[Any]) -> list[str]:
        *rates, support = values
        return [*("" if rate is None else f"{rate:.{digits}f}" for rate in rates), str(support)]

    blocks = ["".join(line(name, shown(values)) for name, values in part) for part in sections]
    return "\n".join([line("", HEADINGS), *blocks])


def classification_report(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    target_names: Any = None,
    sample_weight: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: Any = "warn",
) -> Any:
    """Precision, recall, F1 and size for each class, then their averages, as text or a dict."""
    digits, replacement = check_whole("digits", digits, 0, 1000), replacement_for(zero_division)
    given = checked(y_true, y_pred, sample_weight, wide=True)
    found = predicted(given, labels)
    if target_names is None:
        target_names = (
            found.classes if labels is not None else _spellings(given, found, (y_true, y_pred))
        )
    names = list(map(str, target_names))
    if len(names) != len(found.classes):
        mismatch = f"target_names has {len(names):,} names for {len(found.classes):,} classes."
        if labels is None:
            raise InputError(f"{mismatch} Pass labels= to say which classes they name.")
        warn(mismatch)

    def scores(average: str | None) -> list[Any]:
        over = averaging_of(given, found, average)
        warns = average in ("macro", "samples")  # these name every class and row that lacks a value
        return [
            over.score(lookup(name), replacement, warns) for name in ("precision", "recall", "f1")
        ]

    support = given.counted(found.counts().positives)
    total, multilabel = support.sum(), found.sample.multilabel
    classes: list[Line] = list(zip(names, zip(*scores(None), support, strict=True), strict=False))
    averages: list[Line] = [
        (f"{average} avg", [*scores(average), total])
        for average in ("micro", "macro", "weighted", "samples")[: 3 + multilabel]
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
