"""Round numbers, for ticks, the stops of a slider, the edges of bins and thresholds."""

import math
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context

import numpy as np

from cutline.arrays import Floats


def round_steps(low: float, high: float, about: int) -> Floats:
    """About this many round numbers from low to high."""
    rough = (high / about - low / about) or 1.0
    power = math.floor(math.log10(rough))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= rough * 0.999)
    step = factor * 10.0**power
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return np.array([float(f"{count * factor}e{power}") for count in counts])


def first_between(low: float, high: float, candidates: Iterable[float]) -> float:
    """The first candidate that separates the two values as a threshold at `high` does, or `high`."""
    return next((number for number in candidates if low < number <= high), high)


def rounded_down(value: float, above: float, least_digits: int = 1) -> float:
    """The value cut to the fewest significant digits that leave it above a lower one."""
    cuts = (Context(n, ROUND_FLOOR).create_decimal(repr(value)) for n in range(least_digits, 17))
    return first_between(above, value, map(float, cuts))
