"""What is asked of a file or frame, and what comes back."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, NamedTuple


class Role(Enum):
    """How a column's text is to be read."""

    NUMBER = "number"
    LABEL = "label"
    EITHER = "either"  # truth and predictions hold numbers in one task and labels in another


def row_number(row: int) -> str:
    return f"row {row}"


class AmongSome:
    """Points at a row among only some of the input's rows, so a count of faults may be short."""

    def __init__(self, place: Callable[[int], str]) -> None:
        self._place = place

    def __call__(self, row: int) -> str:
        return self._place(row)


def how_many(found: int, place: Callable[[int], str]) -> str:
    return f"{'at least ' * isinstance(place, AmongSome)}{found:,}"


class Table(NamedTuple):
    columns: Mapping[str, Any]  # under the names that were asked for
    name: str = ""
    place: Callable[[int], str] = row_number  # where a row is, for messages: "line 14 of a.csv"
    remarks: tuple[str, ...] = ()  # anything unusual about how it was read
