"""Scores that do not simply rise with the positive class: low ones mean it, or they are categories.

Reading turns them into numbers that do, and samples, formulas and searches know only those. A
threshold comes in through `Marker.inward`, and a threshold or score goes out through `outward`.
"""

import math
from typing import Literal, NamedTuple, TypeAlias, TypeVar, cast
from unicodedata import normalize

from cutline.arrays import Array
from cutline.errors import InputError, listing, quote

Direction: TypeAlias = Literal["higher", "lower"]
_Scores = TypeVar("_Scores", bound=float | Array | None)


class Marker(NamedTuple):
    """How one model's scores are read.

    Attributes:
        direction: Which scores mean positive.
        categories: Their names from lowest to highest, if they are ordered categories. As numbers,
            they count from 1.
    """

    direction: Direction = "higher"
    categories: tuple[str, ...] = ()

    @property
    def is_lower(self) -> bool:
        return self.direction == "lower"

    @property
    def sign(self) -> str:
        """How a positive score compares with the threshold."""
        return "≤" if self.is_lower else "≥"

    def outward(self, ranked: _Scores) -> _Scores:
        """Ranked scores or thresholds, in the model's own units."""
        if ranked is None or not self.is_lower:
            return ranked
        return cast("_Scores", 0 - ranked)  # unlike negation, this never gives -0.0

    def inward(self, threshold: float) -> float:
        """A threshold in the model's own units, as it applies to the ranked scores."""
        return self.outward(threshold)

    def outward_range(self, lower: float, upper: float) -> tuple[float, float]:
        first, second = sorted(map(self.outward, (lower, upper)))
        return first, second

    def number_of(self, threshold: object) -> float:
        """A category's number, from its name or from that number as the tables give it.

        An integer is read only as a name, since among "0", "1+" and "2+" a 2 does not mean "1+".
        """
        if (name := normalize("NFC", str(threshold)).strip()) in self.categories:
            return self.categories.index(name) + 1.0
        if isinstance(threshold, float) and (threshold.is_integer() or math.isinf(threshold)):
            return threshold
        raise InputError(
            "The threshold {threshold} is not one of the model's categories: {categories}. Name "
            "one, and give any other model its own.",
            threshold=quote(threshold),
            categories=listing(self.categories, 20),
        )

    def category(self, threshold: float | None) -> str | None:
        """The last category that a threshold in the model's own units flags, if there is one."""
        if threshold is None or not self.categories:
            return None
        count = len(self.categories)
        if self.is_lower:
            return (
                self.categories[math.floor(min(threshold, count)) - 1] if threshold >= 1 else None
            )
        return self.categories[math.ceil(max(threshold, 1)) - 1] if threshold <= count else None


PLAIN = Marker()
