"""The rows that people add around a table: units under the header, and totals at either end."""

import re
from collections.abc import Callable, Mapping, Sequence

from cutline.errors import InputError, listing
from cutline.inputs.files.header import Row, fold
from cutline.inputs.files.numbers import MISSING
from cutline.inputs.table import Role

_FOOT_ROWS = 7  # statistics and notes may follow the totals
_NUMBER = re.compile(r"[-+−]?(inf|[.,]?[0-9][0-9.,'’ ]*(e[-+]?[0-9]+| ?%)?)")
_TOTAL = re.compile(
    r"\W*((grand |sub ?-?)?totals?|totale|totaal|sum|summe|gesamt|average|avg|mean|overall|count"
    r"|(총 ?)?합 ?계|총 ?[계합]|소 ?계|계|합|(전체 ?)?평 ?균|전 ?체|[合総总總][計计])"
    r"[\W0-9]*(n ?=[\W0-9]*|rows\W*)?"
)
_UNIT = re.compile(
    r"\([^0-9].*\)|\[[^0-9'\"].*\]|[-–—%]|units?|class|label|category|kg|cm|mm|km|usd|단위.*|범주|등급"
)


def check_margins(
    rows: Sequence[Row],
    positions: Mapping[str, int],
    roles: Mapping[str, Role],
    first_place: str,
    place_from_foot: Callable[[int], str],
) -> None:
    """`rows` are a table's first and last rows. Among labels, either margin would be a class."""
    judged = [at for name, at in positions.items() if roles[name] is Role.EITHER]
    if not judged or len(rows) < 3:
        return
    if _holds_units(rows[0], rows[1:], judged):
        raise InputError(
            f"The row under the header, at {first_place}, holds units or more names: "
            f"{_shown(rows[0])}. Delete that row. If it is data, move it further down."
        )
    for at in (*range(-1, -len(rows), -1)[:_FOOT_ROWS], 0):
        if _holds_totals(rows, at % len(rows), judged):
            place = place_from_foot(-at) if at else first_place
            which = f"The last row, at {place}," if at == -1 else f"The row at {place}"
            raise InputError(
                f"{which} holds the totals: {_shown(rows[at])}. Delete that row. If it is data, move"
                " it among the other rows."
            )


def _holds_units(row: Row, others: Sequence[Row], judged: Sequence[int]) -> bool:
    filled = {at: cell for at, cell in enumerate(map(fold, row)) if cell}
    # A dash says "no unit" among units, but is a missing value among data.
    words = filled if all(map(_UNIT.fullmatch, filled.values())) else _words(row)
    named = [at for at in judged if at in words]
    if not named or _is_seen({words[at] for at in named}, others, judged):
        return False
    if all(_UNIT.fullmatch(words[at]) for at in named):
        return not any(_UNIT.fullmatch(cell) for cell in _column(others, named[0]))
    if any(_NUMBER.fullmatch(fold(cell)) for cell in row):
        return False
    return any(_is_all_numbers(_column(others, at)) for at in words)


def _holds_totals(rows: Sequence[Row], index: int, judged: Sequence[int]) -> bool:
    words = _words(row := rows[index])
    if not words or len(row) <= max(judged):
        return False
    others = [*rows[:index], *rows[index + 1 :]]
    if all(map(_TOTAL.fullmatch, words.values())):
        return not _is_seen(set(words.values()), others, [*words, *judged]) and any(
            fold(row[at]) not in _column(others, at) for at in judged
        )
    # In any language: a new word in one column of words, and a number in another.
    numbers = [at for at in judged if _NUMBER.fullmatch(fold(row[at]))]
    return (
        index == len(others)
        and len(words) == 1
        and words.keys() <= set(judged)
        and any(_is_all_words(_column(others, at)) for at in numbers)
        and not _is_seen(set(words.values()), others, judged)
    )


def _words(row: Row) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(map(fold, row)) if _is_word(cell)}


def _is_word(cell: str) -> bool:
    return not (_NUMBER.fullmatch(cell) or re.match(MISSING, cell))


def _column(rows: Sequence[Row], at: int) -> set[str]:
    return set(map(fold, {row[at] for row in rows if at < len(row)}))


def _is_seen(cells: set[str], rows: Sequence[Row], positions: Sequence[int]) -> bool:
    return any(cells & _column(rows, at) for at in positions)


def _is_all_numbers(cells: set[str]) -> bool:
    return any(map(_NUMBER.fullmatch, cells)) and not any(map(_is_word, cells))


def _is_all_words(cells: set[str]) -> bool:
    return any(map(_is_word, cells)) and not any(map(_NUMBER.fullmatch, cells))


def _shown(row: Row) -> str:
    return listing(cell.strip() for cell in row if cell.strip())
