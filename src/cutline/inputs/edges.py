"""Round edges between two values, for ranges that people will read."""

import math

import numpy as np

from cutline.inputs.columns import whole_as_int
from cutline.rounding import first_between


def roundest_number(low: float, high: float) -> float:
    """The number with the fewest digits above `low` and up to `high`. A 5 counts as half of one."""
    if math.isinf(low) or math.isinf(high):
        return high
    largest = math.floor(math.log10(max(abs(low), abs(high), 1e-290)))
    cuts = (
        float(f"{math.floor(high / multiple / 10.0**power) * multiple}e{power}")
        for power in range(largest, largest - 17, -1)
        for multiple in (10, 5)
    )
    return first_between(low, high, cuts)


def roundest_time(low: np.datetime64, high: np.datetime64) -> np.datetime64:
    """The same for times: the start of a year if there is one, or else of a month, and so on."""
    starts = (high.astype(f"datetime64[{unit}]") for unit in ("Y", "M", "D", "h", "m", "s", "ms"))
    return next((start.astype(high.dtype) for start in starts if start > low), high)


def spell_number(number: float) -> str:
    return str(whole_as_int(number) if abs(number) < 1e16 else number)
