"""A metric's value with its interval."""

from dataclasses import dataclass
from typing import NamedTuple

from cutline.arrays import Values
from cutline.formatting import number


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Estimate:
    """One metric of one model, with its confidence interval.

    It formats, rounds, compares and hashes as its `value`: `f"{auc:.3f}"`, `round(auc, 2)` and
    `auc > 0.8` all work. Whether a difference is real is a question for `Evaluation.compare`.

    Attributes:
        model: The model's name.
        slice: The slice's name, or None for the whole data.
        metric: The metric's name.
        value: The metric on these rows. NaN where it is undefined.
        lower: The lower confidence limit. None where no interval was computed.
        upper: The upper confidence limit.
        method: The interval's method.
        n: The number of rows.
        note: Why the value is NaN, or why to doubt it.
    """

    model: str
    slice: str | None
    metric: str
    value: float
    lower: float | None
    upper: float | None
    method: str | None
    n: int
    note: str | None

    def __repr__(self) -> str:
        return self._text(self.metric)

    def _text(self, metric: str) -> str:
        place = "" if self.slice is None else f" in {self.slice!r}"
        details = f"n = {self.n:,}"
        if self.lower is not None and self.lower == self.lower:
            details = f"{number(self.lower)} to {number(self.upper)}, {self.method}, {details}"
        text = f"{metric} of {self.model!r}{place}: {number(self.value)} ({details})"
        return f"{text}. {self.note}" if self.note else text

    def __float__(self) -> float:
        return float(self.value)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __hash__(self) -> int:
        return hash(self.value)

    # Against another Estimate, float's comparison defers to that one's reflected method.
    def __eq__(self, other: object) -> bool:
        return self.value == other

    def __lt__(self, other: "float | Estimate") -> bool:
        return self.value < other

    def __le__(self, other: "float | Estimate") -> bool:
        return self.value <= other

    def __gt__(self, other: "float | Estimate") -> bool:
        return self.value > other

    def __ge__(self, other: "float | Estimate") -> bool:
        return self.value >= other


class Estimates(NamedTuple):
    """The fields of `Estimate` for one metric on many slices or classes, as arrays of one shape.

    The limits are None where no interval was computed. A method or note may be one for all.
    """

    metric: str
    value: Values
    lower: Values
    upper: Values
    method: Values
    n: Values
    note: Values
