"""The files of a source, one under another, as one table."""

import os
from collections.abc import Collection, Iterator, Mapping

import polars as pl

from cutline.errors import InputError
from cutline.inputs.files.batches import Stretch, in_batches
from cutline.inputs.files.columnar import Columnar
from cutline.inputs.files.formats import Reader, open_reader
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.paths import Source
from cutline.inputs.files.recent import source_files
from cutline.inputs.files.storage import reading
from cutline.inputs.table import Role
from cutline.text import say


class Parts:
    def __init__(self, source: Source, hints: Collection[str], options: FileOptions) -> None:
        self.readers: dict[str, Reader] = {}
        self.remarks: tuple[str, ...] = ()
        with reading(os.fspath(source)):
            files = source_files(source)
        self.name = files[0].name if len(files) == 1 else os.fspath(source)
        if len(files) > 1:
            self.remarks += (say("{parts} parts", parts=len(files)),)
        for file in files:
            with reading(file.name):
                self.readers[file.name], remarks = open_reader(file, hints, options)
            self.remarks += remarks
        self.names = self.readers[files[0].name].names

    def estimated_rows(self) -> int:
        rows = 0
        for name, reader in self.readers.items():
            with reading(name):
                rows += reader.estimated_rows()
        return rows

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        """For each column, a type that holds the values of every part exactly."""
        text: dict[str, pl.DataType] = dict.fromkeys(wanted, pl.String())
        stored = {
            name: reader.types(wanted) if isinstance(reader, Columnar) else text
            for name, reader in self.readers.items()
        }
        if any(types != stored[next(iter(stored))] for types in stored.values()):
            with reading(self.name):  # a part with no rows may have been saved with any types
                filled = [name for name in stored if self.readers[name].estimated_rows()]
            stored = {name: stored[name] for name in filled} or stored
        return {name: _common({types[name] for types in stored.values()}) for name in wanted}

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        """Batches of `rows` rows, the last of which may be shorter."""
        is_empty = True
        with reading(self.name):
            for batch in in_batches(self._stretches(wanted, rows), rows):
                is_empty = False
                yield batch._replace(remarks=(*self.remarks, *batch.remarks))
        if is_empty:
            raise InputError(f"{self.name} has a header but no rows. Save it again with its data.")

    def _stretches(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        types = self.types(wanted)
        for name, reader in self.readers.items():
            with reading(name):
                for stretch in reader.read(wanted, rows):
                    if isinstance(reader, Columnar) and reader.types(wanted) != types:
                        alike = {
                            key: each.cast(types[key]) for key, each in stretch.columns.items()
                        }
                        yield stretch._replace(columns=alike)
                    else:
                        yield stretch


def _common(types: set[pl.DataType]) -> pl.DataType:
    if len(types) == 1:
        return types.pop()
    return pl.Float64() if all(dtype.is_float() for dtype in types) else pl.String()
