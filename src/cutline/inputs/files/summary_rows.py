"""The rows that people add to a table: units under the header, and totals and subtotals."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from cutline.arrays import Floats
from cutline.errors import InputError, listing
from cutline.inputs.files.header import ROWS_SEARCHED, Row, fold
from cutline.inputs.files.numbers import MISSING
from cutline.inputs.table import Role
from cutline.text import say

_FOOT_ROWS = 7  # statistics and notes may follow the totals
_NUMBER = re.compile(r"[-+−]?(inf|[.,]?[0-9][0-9.,'’ ]*(e[-+]?[0-9]+| ?%)?)")
_TOTAL = re.compile(
    r"\W*((grand |sub ?-?)?totals?|totale|totaal|sum|summe|gesamt|average|avg|mean|overall|count"
    r"|(총 ?)?합 ?계|요약|총 ?[계합]|소 ?계|계|합|(전체 ?)?평 ?균|전 ?체|[合総总總][計计])"
    r"[\W0-9]*(n ?=[\W0-9]*|rows\W*)?"
)
_SUMMARY = r"((sub ?-?)?total|average|[합소총]계|평균|요약)"
_NAMES_A_SUMMARY = re.compile(rf"(^|\s){_SUMMARY}$|^{_SUMMARY}\s|^(all|sum|mean|전체)$")
_UNIT = re.compile(
    r"\([^0-9].*\)|\[[^0-9'\"].*\]|[-–—%]|units?|class|label|category|kg|cm|mm|km|usd|단위.*|범주|등급"
)


def check_margins(
    rows: Sequence[Row],
    positions: Mapping[str, int],
    roles: Mapping[str, Role],
    place: Callable[[int], str],
) -> None:
    """`rows` are a table's first and last rows. Among labels, either margin would be a class.

    `place` says where one of them is, given its index.
    """
    judged = [at for name, at in positions.items() if roles[name] is Role.EITHER]
    if not judged or len(rows) < 3:
        return
    if _holds_units(rows[0], rows[1:], judged):
        raise InputError(
            "The row under the header, at {place}, holds units or more names: {row}. Delete that "
            "row. If it is data, move it further down.",
            place=place(0),
            row=_shown(rows[0]),
        )
    ends = (*range(len(rows))[::-1][:_FOOT_ROWS], 0)
    totals = (at for at in ends if _holds_totals(rows, at, judged))
    if (at := next(chain(totals, _subtotals(rows, judged)), None)) is not None:
        which = "The last row" if at == len(rows) - 1 else "The row"
        where = (
            say(", at {place},", place=place(at))
            if at == len(rows) - 1
            else say(" at {place}", place=place(at))
        )
        raise InputError(
            "{which}{where} holds the totals: {row}. Delete that row, and any other totals or "
            "subtotals. If it is data, move it among the other rows.",
            which=say(which),
            where=where,
            row=_shown(rows[at]),
        )


def _subtotals(rows: Sequence[Row], judged: Sequence[int]) -> Iterator[int]:
    """Rows that are named as a summary, and whose truth and predictions summarise their group."""
    cells = set(chain.from_iterable(rows))
    names = {
        cell for cell in cells if not cell[-2:].isdigit() and _NAMES_A_SUMMARY.search(fold(cell))
    }
    if not names or len(judged) < 2:
        return
    is_named = np.array([not names.isdisjoint(row) for row in rows])
    values = np.array([[_number(row, at) for at in judged] for row in rows])
    if is_named.mean() > 1 / 3:  # too common to follow groups of two rows or more
        return
    largest = np.nan_to_num(np.abs(values[~is_named])).max(axis=0)
    for start, at in pairwise([-1, *np.flatnonzero(is_named).tolist()]):
        group, own = values[start + 1 : at], values[at]
        if len(group) < 2 or np.isnan(own).any():
            continue
        # Classes and small whole numbers agree by chance, so each test asks for more than that.
        is_sum = _agree(own, group.sum(axis=0)) and (np.abs(own) > largest).any()
        is_mean = _agree(own, group.mean(axis=0)) and (own % 1 > 0).all()
        # A long group starts before these rows do, and only the size of its sum shows.
        is_huge = len(rows) > ROWS_SEARCHED and largest.all() and (np.abs(own) > 10 * largest).all()
        if is_huge or ((is_sum or is_mean) and (group != own).any(axis=0).all()):
            yield at


def _agree(shown: Floats, exact: Floats) -> bool:
    return np.allclose(shown, exact, rtol=1e-3)


def _number(row: Row, at: int) -> float:
    try:
        number = float(row[at].replace(",", "."))
    except (IndexError, ValueError):
        return math.nan
    return number if math.isfinite(number) else math.nan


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
    is_pandas_margin = index == len(others) and row[0] == "All" and len(words) == 1
    if is_pandas_margin or all(_is_total(word, others, at) for at, word in words.items()):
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


def _is_total(word: str, others: Sequence[Row], at: int) -> bool:
    """Alone, or beside the name of a group in its column, as in Excel's "North Total"."""
    (before, _, last), (first, _, after) = word.rpartition(" "), word.partition(" ")
    return bool(_TOTAL.fullmatch(word)) or any(
        _TOTAL.fullmatch(total) and group in _column(others, at)
        for total, group in ((last, before), (first, after))
        if group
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
