"""A prevalence that is stated, for rows that were sampled at another."""

from numbers import Real
from typing import NamedTuple

from cutline.errors import InputError, quote

_LEAST = 1e-9  # any rarer, and one class's weight is lost in the rounding of the other's


class Shift(NamedTuple):
    """How the two classes' weights were rescaled, so that the positives have a stated share."""

    prevalence: float
    sampled: float  # the positives' share of the weight before
    weighted: bool  # whether the rows had sampling weights before
    length: int  # of all the rows, the only set of them whose class totals are fixed

    @property
    def factors(self) -> tuple[float, float]:
        """For the negatives and the positives. The total weight stays as it was."""
        return (1 - self.prevalence) / (1 - self.sampled), self.prevalence / self.sampled


def check_prevalence(prevalence: object) -> float:
    if not (isinstance(prevalence, Real) and _LEAST <= float(prevalence) <= 1 - _LEAST):
        raise InputError(
            "prevalence is the share of positives, so it must be above 0 and below 1 (by at least "
            "1e-9), such as 0.02 for 2%, not {prevalence}.",
            prevalence=quote(prevalence),
        )
    return float(prevalence)
