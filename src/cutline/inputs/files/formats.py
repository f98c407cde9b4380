"""A file's first bytes, not its name, say which reader it needs."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Mapping
from typing import Protocol

import polars as pl

from cutline.errors import InputError
from cutline.inputs.files.batches import Stretch
from cutline.inputs.files.columnar import Columnar
from cutline.inputs.files.decoding import as_utf8
from cutline.inputs.files.delimited import Delimited
from cutline.inputs.files.json_array import as_json_lines
from cutline.inputs.files.json_lines import JsonLines
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.ordered import arrow_order, parquet_order
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role

_OTHER_FORMATS = {
    rb"\x93NUMPY": "a NumPy array (.npy or .npz)",
    rb"ORC[\0-\x08\x0a-\x1f\x80-\xff]|ORC..\0": "an ORC file",
    rb"Obj\x01": "an Avro file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"SQLite format 3\0": "an SQLite database",
    rb"(RDX[23]\n)?X\n\0\0\0": "a file of R's (.rds or .RData)",
    rb".{257}ustar[\0 ]": "a tar archive",
}


class Reader(Protocol):
    names: list[str]

    def estimated_rows(self) -> int: ...

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        """How each column is stored. Text is String, even where a stretch has parsed it."""

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        """The wanted columns in stretches of any size, with about `rows` rows in hand at a time."""


def open_reader(
    file: File, hints: Collection[str], options: FileOptions
) -> tuple[Reader, tuple[str, ...]]:
    """A reader, and any remark on the encoding. `hints` are names that the header may have."""
    start = file.start(512)
    if start.startswith(b"PAR1") and not start[4:8].decode("latin-1").isprintable():
        return Columnar(file, lambda: pl.scan_parquet(file.path, glob=False), parquet_order), ()
    if start.startswith(b"ARROW1\0"):
        return Columnar(file, lambda: pl.scan_ipc(file.path, glob=False), arrow_order), ()
    if start.startswith(b"\xff\xff\xff\xff"):
        with file.path.open("rb") as stream:
            return Columnar(file, lambda: pl.read_ipc_stream(stream).lazy()), ()
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from cutline.inputs.files.workbook import Workbook

        return Workbook(file, hints, options), ()
    for magic, kind in _OTHER_FORMATS.items():
        if re.match(magic, start, re.DOTALL):
            raise InputError(
                "{file} is {kind}, which Cutline does not read. Save its table as Parquet or CSV, "
                "or load it in Python and pass the columns to cutline.evaluate.",
                file=file.name,
                kind=kind,
            )

    text, remarks = as_utf8(file, options.encoding)
    start = text.start(1024).removeprefix(BOM_UTF8)
    if re.match(rb"\s*\[\s*[{\[]", start):
        return JsonLines(as_json_lines(text), hints, "item"), remarks
    # A comment on top is refused as JSON, rather than taken for a header.
    is_json = re.match(rb'\s*([#/`].*\s+)?(\[\s*)?\{\s*["}]', start)
    return JsonLines(text, hints) if is_json else Delimited(text, hints, options), remarks
