"""Parquet and Arrow, whose columns come with their types."""

from collections.abc import Collection, Iterator, Mapping

import polars as pl

from cutline.inputs.files.batches import ALL_ROWS, Stretch, shifted
from cutline.inputs.files.header import locate
from cutline.inputs.files.paths import partition_values
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role

_FEWEST_READ = 1 << 16  # every read decodes whole pages, however few of their rows it keeps


class Columnar:
    def __init__(self, file: File, scan: pl.LazyFrame) -> None:
        self.file, self.scan = file, scan
        stored = scan.collect_schema()
        folders = partition_values(file.path)
        self.from_folders = {key: value for key, value in folders.items() if key not in stored}
        self.schema = {**stored, **dict.fromkeys(self.from_folders, pl.String())}
        self.names = list(self.schema)

    def estimated_rows(self) -> int:
        return int(self.scan.select(pl.len()).collect().item())

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        return {name: self.schema[stored] for name, stored in self._stored(wanted).items()}

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        name, stored = self.file.name, self._stored(wanted)
        from_folders = [
            pl.repeat(value, pl.len(), dtype=pl.String).alias(key)
            for key, value in self.from_folders.items()
        ]
        positions = pl.nth(sorted({self.names.index(each) for each in stored.values()}))
        for start, scan in self._slices(max(rows, _FEWEST_READ)):
            frame = scan.with_columns(from_folders).select(positions).collect()
            columns = {column: frame[each] for column, each in stored.items()}
            yield Stretch(columns, shifted(lambda row: f"row {row + 1} of {name}", start))

    def _slices(self, rows: int) -> Iterator[tuple[int, pl.LazyFrame]]:
        """A query for each slice, as one streaming query would read ahead without a bound."""
        if rows == ALL_ROWS:
            yield 0, self.scan
            return
        for start in range(0, self.estimated_rows(), rows):
            yield start, self.scan.slice(start, rows)

    def _stored(self, wanted: Collection[str]) -> dict[str, str]:
        positions = locate(wanted, self.names, self.file.name)
        return {name: self.names[at] for name, at in positions.items()}
