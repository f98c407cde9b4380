"""Parquet and Arrow, whose columns come with their types."""

from collections.abc import Mapping

import polars as pl

from cutline.inputs.files.header import locate
from cutline.inputs.files.paths import partition_values
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role, Table


class Columnar:
    def __init__(self, file: File, scan: pl.LazyFrame) -> None:
        stored = scan.collect_schema()
        from_folders = (
            pl.repeat(value, pl.len(), dtype=pl.String).alias(key)
            for key, value in partition_values(file.path).items()
            if key not in stored
        )
        self.file, self.scan = file, scan.with_columns(from_folders)
        self.names = self.scan.collect_schema().names()

    def read(self, wanted: Mapping[str, Role]) -> Table:
        name, positions = self.file.name, locate(wanted, self.names, self.file.name)
        frame = self.scan.select(pl.nth(sorted(set(positions.values())))).collect()
        columns = {column: frame[self.names[at]] for column, at in positions.items()}
        return Table(columns, name, lambda row: f"row {row + 1} of {name}")
