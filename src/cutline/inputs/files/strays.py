"""Rows that are well formed, and would pass for data, but are not."""

from collections.abc import Iterable, Iterator, Mapping
from math import isclose

import polars as pl

from cutline.errors import InputError, listing
from cutline.inputs.table import Role, Table

_RECENT = 100


def without_strays(
    tables: Iterable[Table], roles: Mapping[str, Role], rows: int
) -> Iterator[Table]:
    """The tables, which follow one another and have `rows` rows each until the last."""
    sums = {name: _Sum() for name, role in roles.items() if role is Role.EITHER}
    totals = None
    for table in tables:
        _check_single_header(table)
        totals = _totals_refusal(table, sums)
        if len(next(iter(table.columns.values()))) == rows:
            for name, each in sums.items():
                each.add(table.columns[name])
        yield table
    if totals:
        raise totals


def _check_single_header(table: Table) -> None:
    """Among labels, the header of a second file pasted underneath would pass for a class."""
    columns = table.columns
    if len(columns) < 2 or any(column.dtype != pl.String for column in columns.values()):
        return
    repeats = pl.select(pl.all_horizontal(cells == name for name, cells in columns.items()))
    if len(rows := repeats.to_series().arg_true()):
        raise InputError(
            "The header ({columns}) comes again at {place}. Delete that row, or pass the parts as "
            "a glob.",
            columns=listing(columns),
            place=table.place(rows[0]),
        )


class _Sum:
    """The total and the last values of a column's earlier batches."""

    def __init__(self) -> None:
        self.total, self.recent = 0.0, pl.Series(dtype=pl.Float64)

    def add(self, column: pl.Series) -> None:
        if column.dtype.is_numeric():
            self.total += _total(column)
            self.recent = pl.Series(self._recent_with(column).to_list(), dtype=pl.Float64)

    def are_quantities(self, column: pl.Series) -> bool:
        return column.dtype.is_numeric() and self._recent_with(column).n_unique() > 4

    def ends(self, column: pl.Series) -> bool:
        last = column[-1]
        return bool(last) and isclose(last, self.total + _total(column[:-1]), rel_tol=1e-4)

    def _recent_with(self, column: pl.Series) -> pl.Series:
        return pl.concat([self.recent, column.tail(_RECENT).cast(pl.Float64)]).tail(_RECENT)


def _total(column: pl.Series) -> float:
    """By way of the mean, which is a float: a sum of integers could wrap round."""
    mean = column.mean()
    return mean * column.count() if isinstance(mean, float) else 0.0


def _totals_refusal(table: Table, sums: Mapping[str, _Sum]) -> InputError | None:
    """Among quantities, a row of sums would pass for an outlier. Among classes it stands out."""
    columns = [table.columns[name] for name in sums]
    for test in (_Sum.are_quantities, _Sum.ends):
        if len(columns) < 2 or not all(map(test, sums.values(), columns)):
            return None
    return InputError(
        "The last row, at {place}, holds the totals of {sums}: {totals}. Delete that row.",
        place=table.place(len(columns[0]) - 1),
        sums=listing(sums),
        totals=listing(column[-1] for column in columns),
    )
