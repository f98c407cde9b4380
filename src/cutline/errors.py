"""What Cutline raises and warns."""

import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from itertools import islice

from cutline.text import Text, joined, say

# Set for the length of a call whose language is not English.
warning_translator: ContextVar[Callable[[str], str]] = ContextVar("translator", default=str)


class InputError(ValueError):
    """The input cannot be evaluated as given. The message says where, why and what to do."""

    def __init__(self, *args: object, **fields: object) -> None:
        """With `fields`, the message is a template for `say`, so that it can be translated."""
        super().__init__(*([say(str(args[0]), **fields)] if fields else args))

    def __reduce__(self) -> tuple[object, ...]:
        """Without the fields, which may hold anything of the user's."""
        args = (str(arg) if isinstance(arg, Text) else arg for arg in self.args)
        return ValueError.__new__, (type(self), *args), vars(self)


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
    warnings.warn(warning_translator.get()(message), category, stacklevel=level)


def quote(value: object) -> str:
    """A user's value for a message: short, and with control codes spelled out."""
    text = repr(value.item() if hasattr(value, "item") and not hasattr(value, "__len__") else value)
    return text if len(text) <= 60 else f"{text[:45]}…{text[-10:]}"


def one_of(names: Sequence[str]) -> str:
    *first, last = names
    return say("{first} or {last}", first=joined(first), last=last) if first else last


def listing(values: Iterable[object], most: int = 12) -> str:
    shown = [quote(value) for value in islice(values, most + 1)]
    return ", ".join([*shown[:most], "…"] if len(shown) > most else shown)


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, or nothing when none is near."""
    from difflib import get_close_matches
    from unicodedata import normalize

    def letters(text: object) -> str:
        return normalize("NFD", str(text).casefold())  # a Hangul syllable is two or three letters

    spellings = {letters(item): item for item in known}
    nearest = get_close_matches(letters(name), spellings, n=1)
    return say(" Did you mean {name}?", name=quote(spellings[nearest[0]])) if nearest else ""
