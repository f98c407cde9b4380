"""The training and test rows of each split of a cross-validation. Needs scikit-learn."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, Protocol, TypeAlias

import numpy as np

from cutline.arrays import Array, ArrayLike, Integers
from cutline.errors import InputError
from cutline.inputs.columns import to_column
from cutline.inputs.containers import to_array
from cutline.inputs.groups import id_codes


class Splitter(Protocol):
    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


Rows: TypeAlias = ArrayLike | slice
Splits: TypeAlias = int | Splitter | Iterable[tuple[Rows, Rows]] | None


def _row_numbers(given: Rows, rows: int) -> Integers:
    """The rows that a slice, a mask or a list of numbers selects. Repeats are kept."""
    everyone = np.arange(rows)
    if isinstance(given, slice):
        return everyone[given]
    chosen = to_array(given, "cv")
    if len(chosen) == rows > 2 and np.isin(chosen, (0, 1)).all():
        chosen = chosen.astype(bool)  # a mask, since nobody takes two rows over and over
    return everyone[chosen] if chosen.size else everyone[:0]


def _made_by(
    cv: object, X: object, y: Array, usable: Integers, groups: object, classifies: bool
) -> list[tuple[Array, Array]]:
    """A splitter's splits of the usable rows."""
    from sklearn import model_selection
    from sklearn.utils import _safe_indexing

    if groups is not None:
        groups = id_codes(to_column(groups, "groups", any_types=True).take(usable))
    if len(usable) < len(y):
        X, y = _safe_indexing(X, usable), _safe_indexing(y, usable)
    if isinstance(cv, Integral) and groups is not None:
        stratified = classifies and np.ndim(y) == 1
        cv = (model_selection.StratifiedGroupKFold if stratified else model_selection.GroupKFold)(
            cv
        )
    splitter = model_selection.check_cv(cv, y, classifier=classifies)
    return [(usable[train], usable[test]) for train, test in splitter.split(X, y, groups)]


def splits_of(
    cv: Any, X: object, y: Array, usable: Integers, groups: object, classifies: bool
) -> list[tuple[Array, Array]]:
    """Each split's training and test rows, as positions in X, with none outside `usable`."""
    from sklearn.utils import check_consistent_length

    def usable_among(given: Rows) -> Array:
        rows = _row_numbers(given, len(y))
        return rows[np.isin(rows, usable)]

    cv = 5 if cv is None else cv  # as in scikit-learn
    try:
        check_consistent_length(X, y, groups)
        if isinstance(cv, Integral) or hasattr(cv, "split"):
            splits = _made_by(cv, X, y, usable, groups, classifies)
        else:
            splits = [(usable_among(train), usable_among(test)) for train, test in cv]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError("The rows cannot be split this way: {error}", error=error) from error
    if not splits or not all(len(rows) for split in splits for rows in split):
        raise InputError("The rows cannot be split this way: cv must give training and test rows.")
    return splits
