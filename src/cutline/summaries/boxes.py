"""The numbers behind a box plot."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from cutline.arrays import Floats
from cutline.formatting import number
from cutline.inputs.rows import UNWEIGHTED, Weights
from cutline.summaries.terms import sorted_quantile
from cutline.text import Text, joined, say

QUARTERS = np.array([0.25, 0.5, 0.75])
_OUTLIERS_SHOWN = 10


def _brief(value: float) -> str:
    """A box is made of the data's own values, and whole ones need no decimals."""
    return number(value, 0 if value % 1 == 0 and abs(value) < 1e12 else 4)


@dataclass(frozen=True, repr=False)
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

    def _description(self) -> Text:
        outliers = list(map(_brief, self.outliers[:_OUTLIERS_SHOWN]))
        if len(self.outliers) > _OUTLIERS_SHOWN:
            outliers.append("…")
        text = say(
            "Median {median} (n = {n:,})\nQuartiles {q1} to {q3} (IQR {iqr})\n"
            "Whiskers {lower_whisker} to {upper_whisker}\nFences {lower_fence} to {upper_fence}\n"
            "Outliers {n_outliers:,}",
            n=self.n,
            n_outliers=self.n_outliers,
            **{f.name: _brief(getattr(self, f.name)) for f in fields(self) if f.type is float},
        )
        return joined([text, "; ".join(outliers)], ": ") if outliers else text

    def __repr__(self) -> str:
        return str(self._description())


class Tails(NamedTuple):
    """How some rows lie about the fences."""

    rows: float
    inside: float
    least: float  # of those inside
    greatest: float
    outliers: Floats


def tails(values: Floats, weights: Weights, lower: float, upper: float) -> Tails:
    beyond, distinct = (values < lower) | (values > upper), weights.distinct()
    inside = values[~beyond]
    return Tails(
        len(values) if distinct is None else distinct.sum(),
        len(inside) if distinct is None else distinct[~beyond].sum(),
        inside.min(initial=np.inf),
        inside.max(initial=-np.inf),
        np.sort(values[beyond]),
    )


def uneven(least: float, greatest: float) -> bool:
    """Whether weights differ by more than the rounding that dividing out a `count` leaves."""
    return bool(least < greatest * (1 - 1e-12))


def quartiles(values: Floats, running: Floats | None, stepped: bool) -> list[float]:
    """Linear between neighbouring values, as NumPy and R do by default; stepped under sampling weights."""
    if stepped and running is not None:
        return [float(sorted_quantile(values, running, share)) for share in QUARTERS]
    places = ((len(values) if running is None else running[-1]) - 1) * QUARTERS
    below, above = (
        values[whole.astype(np.intp) if running is None else running.searchsorted(whole, "right")]
        for whole in (np.floor(places), np.ceil(places))
    )
    return np.where(below == above, below, below * (1 - places % 1) + above * (places % 1)).tolist()  # type: ignore[no-any-return]


def box_around(
    quarters: list[float], fence: float, tails_of: Callable[[float, float], list[Tails]]
) -> BoxStats:
    q1, median, q3 = quarters
    iqr = q3 - q1 if q3 != q1 else 0.0
    lower, upper = q1 - fence * iqr, q3 + fence * iqr
    rows, inside, least, greatest, outliers = zip(*tails_of(lower, upper), strict=True)
    return BoxStats(
        round(sum(rows)),
        q1,
        median,
        q3,
        iqr,
        lower,
        upper,
        float(min(*least, q1)),
        float(max(*greatest, q3)),
        np.sort(np.concatenate(outliers)).tolist(),
        round(sum(rows)) - round(sum(inside)),
    )


@np.errstate(invalid="ignore", over="ignore")
def box(values: Floats, weights: Weights = UNWEIGHTED, fence: float = 1.5) -> BoxStats:
    stepped = weights.sampled and uneven((each := weights.each()).min(), each.max())
    if (steps := weights.mass if stepped else weights.copies) is None:
        quarters = quartiles(np.sort(values), None, stepped)
    else:
        order = values.argsort()
        quarters = quartiles(values[order], steps[order].cumsum(), stepped)
    return box_around(quarters, fence, lambda *fences: [tails(values, weights, *fences)])
