"""The numbers behind a box plot."""

from dataclasses import dataclass

import numpy as np

from cutline.arrays import Floats
from cutline.inputs.rows import UNWEIGHTED, Weights
from cutline.summaries.terms import sorted_quantile

_QUARTERS = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class BoxStats:
    """Tukey's box. Whiskers end at the last values inside the fences; outliers lie beyond them."""

    n: int
    q1: float
    median: float
    q3: float
    iqr: float
    lower_fence: float
    upper_fence: float
    lower_whisker: float
    upper_whisker: float
    outliers: list[float]
    n_outliers: int  # counting a row as often as it stands for


def _quartiles(values: Floats, weights: Weights) -> list[float]:
    """Linear between neighbouring values, as NumPy and R do by default; stepped under sampling weights."""
    if weights.mass is not None and weights.sampled and np.ptp(weights.each()) > 0:
        return [float(sorted_quantile(values, weights.mass.cumsum(), share)) for share in _QUARTERS]
    running = None if weights.copies is None else weights.copies.cumsum()
    places = ((len(values) if running is None else running[-1]) - 1) * np.array(_QUARTERS)
    below, above = (
        values[whole.astype(np.intp) if running is None else running.searchsorted(whole, "right")]
        for whole in (np.floor(places), np.ceil(places))
    )
    return np.where(below == above, below, below * (1 - places % 1) + above * (places % 1)).tolist()  # type: ignore[no-any-return]


@np.errstate(invalid="ignore", over="ignore")
def box(values: Floats, weights: Weights = UNWEIGHTED, fence: float = 1.5) -> BoxStats:
    if weights.mass is None:
        values = np.sort(values)
    else:
        order = values.argsort()
        values, weights = values[order], weights.take(order)
    q1, median, q3 = _quartiles(values, weights)
    iqr = q3 - q1 if q3 != q1 else 0.0
    lower, upper = q1 - fence * iqr, q3 + fence * iqr
    first, stop = values.searchsorted(np.fmax(lower, -np.inf)), values.searchsorted(upper, "right")
    distinct = weights.distinct()
    rows, inside = (
        (len(values), int(stop - first))
        if distinct is None
        else (round(distinct.sum()), round(distinct[first:stop].sum()))
    )
    whiskers = min(float(values[first]), q1), max(float(values[stop - 1]), q3)
    return BoxStats(
        rows,
        q1,
        median,
        q3,
        iqr,
        lower,
        upper,
        *whiskers,
        [*values[:first].tolist(), *values[stop:].tolist()],
        rows - inside,
    )
