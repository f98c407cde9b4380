"""The files of a source, one under another, as one table."""

import os
from bisect import bisect_right
from collections.abc import Collection, Mapping
from itertools import accumulate
from pathlib import Path

import polars as pl

from cutline.errors import InputError
from cutline.inputs.files.formats import Reader, open_reader
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.paths import STANDARD_INPUT, Source, existing_paths
from cutline.inputs.files.storage import File, local_file, reading, standard_input
from cutline.inputs.table import Role, Table
from cutline.text import say


class Parts:
    def __init__(self, source: Source, hints: Collection[str], options: FileOptions) -> None:
        self.readers: dict[str, Reader] = {}
        self.remarks: tuple[str, ...] = ()
        with reading(os.fspath(source)):
            files = _files(source)
        self.name = files[0].name if len(files) == 1 else os.fspath(source)
        if len(files) > 1:
            self.remarks += (say("{parts} parts", parts=len(files)),)
        for file in files:
            with reading(file.name):
                self.readers[file.name], remarks = open_reader(file, hints, options)
            self.remarks += remarks
        self.names = self.readers[files[0].name].names

    def read(self, wanted: Mapping[str, Role]) -> Table:
        tables = self._read_each(wanted)
        if not tables:
            raise InputError(f"{self.name} has a header but no rows. Save it again with its data.")
        if any(len({table.columns[name].dtype for table in tables}) > 1 for name in wanted):
            # Numbers in one part may be labels in the whole, so all go back to how they were typed.
            tables = self._read_each(dict.fromkeys(wanted, Role.LABEL))
        starts = [0, *accumulate(map(_height, tables))]

        def place(row: int) -> str:
            part = bisect_right(starts, row) - 1
            return tables[part].place(row - starts[part])

        with reading(self.name):
            columns = {name: _stack([table.columns[name] for table in tables]) for name in wanted}
        tables = [table._replace(columns={}) for table in tables]  # `place` must not hold the text
        remarks = [*self.remarks, *(remark for table in tables for remark in table.remarks)]
        return Table(columns, self.name, place, tuple(dict.fromkeys(remarks)))

    def _read_each(self, wanted: Mapping[str, Role]) -> list[Table]:
        tables = []
        for name, reader in self.readers.items():
            with reading(name):
                tables.append(reader.read(wanted))
        return [table for table in tables if _height(table)]


def _files(source: Source) -> list[File]:
    if os.fspath(source) == STANDARD_INPUT:
        return [standard_input()]
    paths = existing_paths(source)
    is_distinct = len({path.name for path in paths}) == len(paths)

    def opened(path: Path) -> File:
        with reading(str(path)):
            return local_file(path, path.name if is_distinct else str(path))

    files = list(map(opened, paths))
    return [file for file in files if file.start(1)] or files[:1]  # Spark writes empty parts


def _height(table: Table) -> int:
    return max(map(len, table.columns.values()), default=0)


def _stack(pieces: list[pl.Series]) -> pl.Series:
    if len({piece.dtype for piece in pieces}) > 1:
        exact = pl.Float64 if all(piece.dtype.is_float() for piece in pieces) else pl.String
        pieces = [piece.cast(exact) for piece in pieces]
    return pl.concat(pieces, rechunk=False)
