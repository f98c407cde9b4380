"""Columns that are asked for after the evaluation was made, such as costs and features."""

from collections.abc import Iterable, Mapping
from copy import copy

from cutline.arrays import Integers
from cutline.errors import InputError, quote
from cutline.inputs.arguments import Reading
from cutline.inputs.columns import Column, Key
from cutline.inputs.queries import Queries
from cutline.inputs.rows import check_indexes
from cutline.inputs.sources import Frame, argument_name, change_guard, column_names, gather, is_path


class FurtherColumns:
    """Reads them from `data` by name, or takes their values, and keeps the rows that count.

    Args:
        data: The evaluation's frame or path, if it had one.
        reading: How to read the path.
        indexed: The frame or the truth, whose rows may have pandas labels.
        rows: The length of the input, or 0 if its rows are not held.
        positions: Where the rows that count were in the input, if some were left out.
        used: The evaluation's own columns, by their roles.
        queries: How those rows make queries, if each query counts as one row.
    """

    def __init__(
        self,
        data: object,
        reading: Reading,
        indexed: Frame,
        rows: int,
        positions: Integers | None,
        used: Mapping[Key, object],
        queries: Queries | None = None,
    ) -> None:
        self._queries = queries
        self._data, self._reading, self._rows, self._positions = data, reading, rows, positions
        self._indexed = indexed if hasattr(indexed, "iloc") else None  # only pandas labels its rows
        self._index = None if self._indexed is None else indexed.index
        self._used = {} if data is None else {k: v for k, v in used.items() if isinstance(v, str)}
        self._turns: Integers | None = None
        self._costs: dict[str, Column] = {}
        self._check_unchanged = change_guard(data, reading) if is_path(data) else None

    def stacked(self, turns: Integers) -> "FurtherColumns":
        """For cross-validation, whose rows are these rows of the input, split after split."""
        other = copy(self)
        other._turns = turns
        return other

    def with_table(self, data: object, arguments: Mapping[str, object]) -> "FurtherColumns":
        """For an evaluation that was given the values of the columns that these arguments name."""
        other = copy(self)
        other._data, other._check_unchanged = (
            data,
            change_guard(data, {}) if is_path(data) else None,
        )
        other._used = {(role,): name for role, name in arguments.items() if isinstance(name, str)}
        return other

    def unused(self) -> list[str]:
        """The columns of `data` that have no role in the evaluation, other than to slice by."""
        if self._data is None:
            return []
        roles = {name for key, name in self._used.items() if key[0] != "by"}
        names = [name for name in column_names(self._data, self._reading) if isinstance(name, str)]
        if is_path(self._data):  # a file's names match whatever their case and spacing
            from cutline.inputs.files.header import fold

            folded = {fold(name) for name in roles - set(names)}
            roles |= {name for name in names if fold(name) in folded}
        return [name for name in names if name not in roles]

    def __call__(self, values: object) -> Column:
        """Each row's cost, from a column's name or its values."""
        if not self._rows:
            raise InputError(
                "Costs for each row need the rows. Give each cell's cost as one number."
            )
        if not isinstance(values, str):
            return self.read({"cost": values})["cost"]
        if values not in self._costs:
            self._costs[values] = self.read({"cost": values})["cost"]
        return self._costs[values]

    def read(self, wanted: Mapping[Key, object]) -> dict[Key, Column]:
        """A column for each key, which is a role as in `gather`, from its name or its values."""
        named = {key: name for key, name in wanted.items() if isinstance(name, str)}
        arrays = {key: values for key, values in wanted.items() if key not in named}
        check_indexes(
            {"truth": self._indexed} | {argument_name(key): arrays[key] for key in arrays}
        )
        columns = gather(arrays, None, {})[0]
        if named:
            self._check_table(named.values())
            columns |= gather(named, self._data, self._reading)[0]
        return {key: self._rows_that_count(columns[key]) for key in wanted}

    def _check_table(self, names: Iterable[str]) -> None:
        if self._data is None:
            raise InputError(
                "{names} names a column, but this evaluation has no table: it was made without "
                "data=, or pickled without its frame. Pass the column's values.",
                names=quote(next(iter(names))),
            )
        if self._check_unchanged is not None:
            self._check_unchanged()
        if self._indexed is not None and not self._indexed.index.equals(self._index):
            raise InputError("The rows of data have changed since evaluate. Evaluate it again.")

    def _rows_that_count(self, column: Column) -> Column:
        if self._turns is not None and len(column) > self._turns.max():
            column = column.take(self._turns)
        elif self._turns is not None:
            raise InputError(
                "{column} has {rows:,} rows, which is fewer than the truth has.",
                column=column.name,
                rows=len(column),
            )
        if len(column) != self._rows:
            raise InputError(
                "{column} has {length:,} rows but the truth has {rows:,}.",
                column=column.name,
                length=len(column),
                rows=self._rows,
            )
        column = column if self._positions is None else column.take(self._positions)
        return column if self._queries is None else self._queries.one_each(column)

    def __getstate__(self) -> dict[str, object]:
        """A frame's other columns may be large or private, so only its index goes along."""
        index = self._index
        return self.__dict__ | {
            "_data": self._data if is_path(self._data) else None,
            "_indexed": None if index is None else index.to_frame().iloc[:, :0].copy(),
            "_costs": {},
        }


NO_ROWS = FurtherColumns(None, {}, None, 0, None, {})
