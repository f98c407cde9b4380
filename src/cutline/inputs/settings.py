"""Options that are not data, checked."""

import math
import re
from collections.abc import Collection
from numbers import Integral, Real
from typing import Literal, NamedTuple, TypeVar

from cutline.errors import InputError, listing, quote, suggestion
from cutline.inputs.prevalence import check_prevalence

Choice = TypeVar("Choice")
LANGUAGES = ("en", "ko")
_SIZE = re.compile(r"([0-9]*\.?[0-9]+) *([kmgt]?)(i?)b?", re.IGNORECASE)
MOST_RESAMPLES = 1_000_000


def check_choice(name: str, value: Choice, allowed: Collection[object]) -> Choice:
    if not (value is None or isinstance(value, str)) or value not in allowed:
        raise InputError(
            "{name} cannot be {value}.{nearest} Choose from {allowed}.",
            name=name,
            value=quote(value),
            nearest=suggestion(value, allowed),
            allowed=listing(allowed, 40),
        )
    return value


def check_whole(name: str, value: object, least: int, most: int) -> int:
    if (
        not isinstance(value, (int, Integral))
        or isinstance(value, bool)
        or not least <= int(value) <= most
    ):
        raise InputError(
            "{name} must be a whole number from {least:,} to {most:,}, not {value}.",
            name=name,
            least=least,
            most=most,
            value=quote(value),
        )
    return int(value)


def check_memory(memory: object) -> int:
    """Bytes, from a number of them or from a size such as "500MB" or "2 GiB"."""
    given, size = memory, _SIZE.fullmatch(memory.strip()) if isinstance(memory, str) else None
    if size:
        power = " kmgt".index(size[2].lower() or " ")
        memory = float(size[1]) * (1024 if size[3] else 1000) ** power
    if not isinstance(memory, Real) or not 1000 <= float(memory) < math.inf:
        raise InputError(
            "memory must be a size with a unit, such as 500MB or 2GB, not {given}.",
            given=quote(given),
        )
    return int(float(memory))


class Settings(NamedTuple):
    level: float = 0.95
    seed: int = 0
    lang: str = "en"
    resamples: int = 1_000
    metrics: tuple[str, ...] = ()  # those to give when none is named, if not the task's
    test_to_train: float | None = None  # the sizes of a split's two sides, where they are known
    implied: tuple[str, ...] = ()  # "weight" or "cluster", if only repeated splits brought them
    prevalence: float | None = None  # the share of positives that every result is for, if stated
    direction: Literal["higher", "lower"] = "higher"  # the better side of scores with no truth

    def with_resamples(self, resamples: object) -> "Settings":
        if resamples == self.resamples:
            return self
        return self._replace(resamples=check_whole("resamples", resamples, 20, MOST_RESAMPLES))


def settings(level: object, seed: object, lang: str, prevalence: object = None) -> Settings:
    check_choice("lang", lang, LANGUAGES)
    if not (isinstance(level, (float, Real)) and 0.5 <= float(level) <= 1 - 1e-9):
        raise InputError(
            "level must be at least 0.5 and below 1, such as 0.95, not {level}.", level=quote(level)
        )
    checked = Settings(float(level), check_whole("seed", seed, 0, 2**64 - 1), lang)
    if prevalence is None:
        return checked
    return checked._replace(prevalence=check_prevalence(prevalence))
