"""Where to put a threshold between two neighbouring scores, so that rounding moves no row across it."""

import math
import sys

import numpy as np

from cutline.rounding import first_between

_PLAIN_DIGITS = 6  # a decimal this short reads back the same from any text, and from float32
_LARGEST = sys.float_info.max


def _safe_range(
    cleared: float, flagged: float, dtype: type[np.float32 | np.float16]
) -> tuple[float, float]:
    """What lies between the scores even if they or the threshold become this type, or its text."""
    with np.errstate(over="ignore"):
        low, high = dtype(cleared), dtype(flagged)
        # A threshold under this point would itself round down onto the cleared score.
        halfway = float(low) / 2 + float(np.nextafter(low, high)) / 2
    return max(cleared, halfway), min(flagged, float(high), float(str(high)))


def _shortest_near_middle(low: float, high: float) -> float:
    """The decimal with the fewest digits in the middle half of a range; `high` if there is none."""
    middle, quarter = low / 2 + high / 2, high / 4 - low / 4
    if low < 0 < high and abs(middle) <= quarter:
        return 0.0
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return first_between(low, high, (short for short in rounded if abs(short - middle) <= quarter))


def cutpoint(cleared: float, flagged: float, dtype: np.dtype[np.generic]) -> float:
    """A threshold that separates two scores, however they are later stored.

    Args:
        cleared: The highest score to leave unflagged, or −∞ if there is none.
        flagged: The lowest score to flag.
        dtype: The type that the scores came in.

    Returns:
        `flagged` itself if it is a plain number, such as 0.4 or 37, that no rounding takes below
        itself. Otherwise a short decimal near the middle of the gap.
    """
    if flagged == -math.inf or (isinstance(flagged, int) and abs(flagged) > 2**53):
        return flagged  # such whole numbers are compared exactly, and no float lies near them
    if flagged == math.inf:
        flagged = 1.0 if cleared == -math.inf else min(cleared + (abs(cleared) or 1), _LARGEST)
        if flagged == cleared:
            return math.inf
    if cleared == -math.inf:
        cleared = max(flagged - (abs(flagged) or 1), -_LARGEST)
    low, high = float(cleared), float(flagged)
    for narrow in (np.float32, np.float16) if dtype == np.float16 else (np.float32,):
        safe = _safe_range(low, high, narrow)
        if safe[0] < safe[1]:  # or else this type cannot tell the two scores apart
            low, high = safe
    if high == flagged == float(f"{flagged:.{_PLAIN_DIGITS}g}"):
        return high
    return _shortest_near_middle(low, high)
