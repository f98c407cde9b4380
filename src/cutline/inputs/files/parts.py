"""The files of a source, one under another, as one table."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import polars as pl

from cutline.errors import InputError
from cutline.forks import check_polars_can_run
from cutline.inputs.files.batches import Columns, Stretch, in_batches
from cutline.inputs.files.file_cache import source_files
from cutline.inputs.files.formats import Reader, open_reader
from cutline.inputs.files.header import absent, fold
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.paths import Source, partition_values
from cutline.inputs.files.storage import reading
from cutline.inputs.table import Role
from cutline.text import say


def _values_in(path: Path, name_pattern: str | None) -> dict[str, str | None]:
    values = dict(partition_values(path)) if "=" in path.parent.name else {}
    named = re.match(name_pattern, path.name) if name_pattern else None
    return {**values, **named.groupdict()} if named else values


class _Partitioned:
    """A file's own columns, and those that only its path gives."""

    def __init__(self, reader: Reader, values: Mapping[str, str | None]) -> None:
        self.reader = reader
        keys = absent(values, reader.names)
        self.values = {fold(key): values[key] for key in keys}
        self.names = [*reader.names, *keys]

    def estimated_rows(self) -> int:
        return self.reader.estimated_rows()

    def _split(self, wanted: Collection[str]) -> tuple[list[str], dict[str, str | None]]:
        given = {name: self.values[fold(name)] for name in wanted if fold(name) in self.values}
        return [name for name in wanted if name not in given], given

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        stored, given = self._split(wanted)
        return self.reader.types(stored) | dict.fromkeys(given, pl.String())

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        stored, given = self._split(wanted)
        roles = {name: wanted[name] for name in stored}

        def completed(columns: Columns) -> Columns:
            height = len(next(iter(columns.values())))
            return {
                name: pl.repeat(given[name], height, dtype=pl.String, eager=True)
                if name in given
                else columns[name]
                for name in wanted
            }

        # With no column of its own wanted, the file must still say how many rows it has.
        for stretch in self.reader.read(roles or {self.names[0]: Role.LABEL}, rows):
            yield stretch.changed(completed)


class _Only:
    """The rows of a file that have one value in some column."""

    def __init__(self, reader: Reader, column: str, value: str) -> None:
        self.reader, self.names, self.column, self.value = reader, reader.names, column, value

    def estimated_rows(self) -> int:
        return self.reader.estimated_rows()

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        return self.reader.types(wanted)

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        def kept(stretch: Stretch) -> Stretch:
            at, place = (stretch.columns[self.column] == self.value).arg_true(), stretch.place
            chosen = stretch.changed(lambda columns: {name: columns[name][at] for name in wanted})
            return chosen._replace(place=lambda row: place(at[row]))

        return map(kept, self.reader.read({self.column: Role.LABEL, **wanted}, rows))


class Parts:
    def __init__(self, source: Source, hints: Collection[str], options: FileOptions) -> None:
        check_polars_can_run()
        joined = options.all(source)
        namesakes = len({Path(each).name for each in joined}) < len(joined)
        self.readers: dict[str, Reader] = {}
        self.remarks: tuple[str, ...] = ()
        with reading(os.fspath(source)):
            files = source_files(source, full_names=namesakes)
        first = next(iter(files))
        self.name = first.name if len(files) == 1 else os.fspath(source)
        if len(files) > 1:
            self.remarks += (say("{parts} parts", parts=len(files)),)
        for file, path in files.items():
            with reading(file.name):
                reader, remarks = open_reader(file, hints, options)
            if options.only is not None:
                reader = _Only(reader, *options.only)
            values = _values_in(path, options.name_pattern)
            self.readers[file.name] = _Partitioned(reader, values) if values else reader
            self.remarks += remarks
        self.names = self.readers[first.name].names

    def estimated_rows(self) -> int:
        rows = 0
        for name, reader in self.readers.items():
            with reading(name):
                rows += reader.estimated_rows()
        return rows

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        """For each column, a type that holds the values of every part exactly."""
        stored = {name: reader.types(wanted) for name, reader in self.readers.items()}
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
            raise InputError(
                "{name} has a header but no rows. Save it again with its data.", name=self.name
            )

    def _stretches(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        types = self.types(wanted)
        for name, reader in self.readers.items():
            with reading(name):
                differs = len(self.readers) > 1 and reader.types(wanted) != types
                for stretch in reader.read(wanted, rows):
                    if differs:
                        alike = {
                            key: each.cast(types[key]) for key, each in stretch.columns.items()
                        }
                        yield stretch._replace(columns=alike)
                    else:
                        yield stretch


def _common(types: set[pl.DataType]) -> pl.DataType:
    if len(types) == 1:
        return types.pop()
    if all(isinstance(dtype, pl.List) for dtype in types):
        return pl.List(_common({dtype.inner for dtype in types}))  # type: ignore[attr-defined]
    return pl.Float64() if all(dtype.is_float() for dtype in types) else pl.String()
