"""Telling ranks within each query, of which the lowest is best, from scores."""

import re

import numpy as np

from cutline.arrays import Array, Integers
from cutline.errors import InputError
from cutline.inputs.columns import any_fraction

_RANK_NAME = re.compile(r"(?i)(?<![a-z])(ranks?|position)(?![a-z])|순위")
_NEARLY_ALL = 0.9
_FIRST_ROWS, _FIRST_QUERIES = 100, 200  # enough to tell ranks from scores


def _are_places(values: Array, queries: Integers) -> bool:
    """Whether nearly all are their place in their query, from 0 or 1, however ties were ranked."""
    # A number past the end of its list may stand for an item that was not retrieved.
    placed = values <= np.bincount(queries)[queries]
    pairs = np.column_stack([queries[placed], values[placed]])
    ties, sizes = np.unique(pairs, axis=0, return_counts=True)
    if len(ties) < 1.5 * (queries.max() + 1) or ties[:, 1].max() <= 1:  # constants, or flags
        return False
    if len(np.unique(ties[:, 0])) < _NEARLY_ALL * (queries.max() + 1):
        return False
    before = sizes.cumsum() - sizes
    beyond = ties[:, 1] - (before - before[ties[:, 0].searchsorted(ties[:, 0])])
    fitting = (sizes[(beyond >= first) & (beyond < first + sizes)].sum() for first in (0, 1))
    return bool(max(fitting) >= _NEARLY_ALL * sizes.sum())


def are_ranks(name: str, values: Array, queries: Integers) -> bool:
    """Whether a column is named as ranks, or numbers each query's items."""
    head = values[:_FIRST_ROWS]
    if (head < 0).any() or any_fraction(2.0 * head):  # tied ranks may be halves
        return False
    first = queries < _FIRST_QUERIES
    return bool(_RANK_NAME.search(name)) or _are_places(values[first], queries[first])


def direction_needed(name: str) -> InputError:
    """Read as scores, ranks would give the metrics of each list reversed."""
    return InputError(
        '{name} looks like ranks within each query. If the lowest is best, pass direction="lower"'
        ' (--direction lower). If the highest is, pass direction="higher".',
        name=name,
    )
