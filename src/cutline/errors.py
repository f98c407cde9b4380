"""What Cutline raises and warns."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice


class InputError(ValueError):
    """The input cannot be evaluated as given. The message says where, why and what to do."""


class TooManyScores(InputError):
    """A table of every distinct score would not fit in memory."""


class CutlineWarning(UserWarning):
    """A result was computed, but it may not mean what it seems to."""


class UndefinedMetricWarning(CutlineWarning):
    """A metric has no value on these rows, so it is NaN."""


def warn(message: str, category: type[Warning] = CutlineWarning) -> None:
    """Warn at the caller's own line, however deep inside Cutline the cause was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("cutline."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def quote(value: object) -> str:
    """A user's value for a message: short, and with control codes spelled out."""
    text = repr(value.item() if hasattr(value, "item") and not hasattr(value, "__len__") else value)
    return text if len(text) <= 60 else f"{text[:45]}…{text[-10:]}"


def one_of(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} or {last}" if first else last


def listing(values: Iterable[object], most: int = 12) -> str:
    shown = [quote(value) for value in islice(values, most + 1)]
    return ", ".join([*shown[:most], "…"] if len(shown) > most else shown)


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, or nothing when none is near."""
    from difflib import get_close_matches

    spellings = {str(item).casefold(): item for item in known}
    nearest = get_close_matches(str(name).casefold(), spellings, n=1)
    return f" Did you mean {quote(spellings[nearest[0]])}?" if nearest else ""
