"""`if`, for results that have an entry for each group."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from cutline.arrays import Values

Record = TypeVar("Record", bound=tuple[Values, ...])


def either(condition: Values, if_so: Callable[[], Record], if_not: Callable[[], Record]) -> Record:
    """In each group, the fields of one named tuple or the other. One that no group needs is not made."""
    condition = np.asarray(condition)
    if condition.all():
        return if_so()
    if not condition.any():
        return if_not()
    first, second = if_so(), if_not()
    fields = zip(first, second, strict=True)
    return type(first)(
        *(a if a is b else np.where(condition, _filled(a, b), _filled(b, a)) for a, b in fields)
    )


def _filled(field: Values, other: Values) -> Values:
    """A table of numbers that only one side has, such as resamples, is NaN on the other side."""
    return np.nan if field is None and np.ndim(other) > 1 else field
