"""Parquet and Arrow, whose columns come with their types."""

import os
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from cutline.inputs.files.batches import ALL_ROWS, Stretch, shifted
from cutline.inputs.files.header import locate
from cutline.inputs.files.pandas_types import plain, plain_type
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role
from cutline.text import say

_FEWEST_READ = 1 << 16  # every read decodes whole pages, however few of their rows it keeps
_ANY_ZONE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"
_setting = threading.Lock()


@contextmanager
def any_time_zone() -> Iterator[None]:
    """Polars panics on a zone such as +05:30, even in an unused column, and has only this switch."""
    with _setting:
        was_unset = _ANY_ZONE not in os.environ
        os.environ.setdefault(_ANY_ZONE, "1")
        try:
            yield
        finally:
            if was_unset:
                del os.environ[_ANY_ZONE]


class Columnar:
    def __init__(
        self,
        file: File,
        scan: Callable[[], pl.LazyFrame],
        order: Callable[[Path, str], pl.Enum | None] | None = None,
    ) -> None:
        """`order` finds a column's ordered categories, if the format can have them."""
        self.file, self._order = file, order
        self._checked: set[str] = set()
        with any_time_zone():
            self.scan = scan()
            self.schema = dict(self.scan.collect_schema())
        self.names = list(self.schema)

    def estimated_rows(self) -> int:
        with any_time_zone():
            return int(self.scan.select(pl.len()).collect().item())

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        stored = self._stored(wanted)
        return {name: plain_type(self.schema[self.names[at]]) for name, at in stored.items()}

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        name, stored = self.file.name, self._stored(wanted)
        positions = pl.nth(sorted(set(stored.values())))
        has_lists = any(self.schema[self.names[at]].is_nested() for at in stored.values())
        for start, scan in self._slices(rows if has_lists else max(rows, _FEWEST_READ)):
            with any_time_zone():
                frame = scan.select(positions).collect()
                columns = {
                    column: self._column(frame, self.names[at]) for column, at in stored.items()
                }
            yield Stretch(
                columns,
                shifted(lambda row: say("row {row} of {file}", row=row + 1, file=name), start),
            )

    def _slices(self, rows: int) -> Iterator[tuple[int, pl.LazyFrame]]:
        """A query for each slice, as one streaming query would read ahead without a bound."""
        if rows == ALL_ROWS:
            yield 0, self.scan
            return
        for start in range(0, self.estimated_rows(), rows):
            yield start, self.scan.slice(start, rows)

    def _stored(self, wanted: Collection[str]) -> dict[str, int]:
        """Where these columns are. Those with ordered categories are read as such from now on."""
        stored = locate(wanted, self.names, self.file.name)
        self._find_orders({self.names[at] for at in stored.values()})
        return stored

    def with_orders(self) -> pl.LazyFrame:
        """Every column, and ordered categories as such."""
        self._find_orders(set(self.names))
        return self.scan.cast(
            {name: dtype for name, dtype in self.schema.items() if isinstance(dtype, pl.Enum)}
        )

    def _find_orders(self, names: set[str]) -> None:
        for name in names - self._checked:
            self._checked.add(name)
            if self._order and self.schema[name] == pl.Categorical:
                self.schema[name] = self._order(self.file.path, name) or self.schema[name]

    def _column(self, frame: pl.DataFrame, name: str) -> pl.Series:
        dtype = self.schema[name]
        return frame[name].cast(dtype) if isinstance(dtype, pl.Enum) else plain(frame[name])
