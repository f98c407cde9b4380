"""Rows that are well formed, and would pass for data, but are not."""

from collections.abc import Sequence
from math import isclose

import polars as pl

from cutline.errors import InputError, listing
from cutline.inputs.table import Table


def check_single_header(table: Table) -> None:
    """Among labels, the header of a second file pasted underneath would pass for a class."""
    columns = table.columns
    if len(columns) < 2 or any(column.dtype != pl.String for column in columns.values()):
        return
    repeats = pl.select(pl.all_horizontal(cells == name for name, cells in columns.items()))
    if len(rows := repeats.to_series().arg_true()):
        raise InputError(
            f"The header ({listing(columns)}) comes again at {table.place(rows[0])}. "
            "Delete that row, or pass the parts as a glob."
        )


def check_no_totals(table: Table, names: Sequence[str]) -> None:
    """Among quantities, a row of sums would pass for an outlier. Among classes it stands out."""
    columns = [table.columns[name] for name in names]
    if len(columns) > 1 and all(map(_are_quantities, columns)) and all(map(_ends_in_sum, columns)):
        raise InputError(
            f"The last row, at {table.place(len(columns[0]) - 1)}, holds the totals of "
            f"{listing(names)}: {listing(column[-1] for column in columns)}. Delete that row."
        )


def _are_quantities(column: pl.Series) -> bool:
    return column.dtype.is_numeric() and column.tail(100).n_unique() > 4


def _ends_in_sum(column: pl.Series) -> bool:
    return bool(column[-1]) and isclose(
        column[-1], column[:-1].cast(pl.Float64).sum(), rel_tol=1e-4
    )
