"""What is asked of a file or frame, and what comes back."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, NamedTuple

from cutline.errors import InputError, quote
from cutline.text import in_plural, say


class Role(Enum):
    """How a column's text is to be read."""

    NUMBER = "number"
    LABEL = "label"
    EITHER = "either"  # truth and predictions hold numbers in one task and labels in another


def row_number(row: int) -> str:
    return say("row {row}", row=row)


class AmongSome:
    """Points at a row among only some of the input's rows, so a count of faults may be short."""

    def __init__(self, place: Callable[[int], str]) -> None:
        self._place = place

    def __call__(self, row: int) -> str:
        return self._place(row)


def how_many(found: int, place: Callable[[int], str]) -> str:
    return say("at least {found:,}", found=found) if isinstance(place, AmongSome) else f"{found:,}"


def bad_values(
    name: str, count: int, first: object, row: int, place: Callable[[int], str], why: str, fix: str
) -> InputError:
    """A refusal that counts a column's bad values. `why` is said of one, as "that is infinite"."""
    facts = {"name": name, "count": how_many(count, place), "place": place(row), "fix": say(fix)}
    if count == 1:
        return InputError(
            "{name} has {count} value {problem}: {value} at {place}. {fix}",
            problem=say(why),
            value=quote(first),
            **facts,
        )
    return InputError(
        "{name} has {count} values {problem}: the first is {value} at {place}. {fix}",
        problem=in_plural(why),
        value=quote(first),
        **facts,
    )


class Table(NamedTuple):
    columns: Mapping[str, Any]  # under the names that were asked for
    name: str = ""
    place: Callable[[int], str] = row_number  # where a row is, for messages: "line 14 of a.csv"
    remarks: tuple[str, ...] = ()  # anything unusual about how it was read
