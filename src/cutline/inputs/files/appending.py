"""A copy of a table's file with more columns, in which everything else stays as it was."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from errno import EIO
from functools import partial
from io import StringIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, TextIO

import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.files.columnar import Columnar, any_time_zone
from cutline.inputs.files.decoding import LONGEST_LINE, text_stream
from cutline.inputs.files.delimited import Delimited, own_csv
from cutline.inputs.files.file_cache import source_files
from cutline.inputs.files.formats import open_reader
from cutline.inputs.files.header import is_blank
from cutline.inputs.files.json_lines import JsonLines
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.paths import Source
from cutline.inputs.files.storage import reading

_CHARACTERS_AT_ONCE = 1 << 20
_LINE, _ADDITION = pl.col("line"), pl.col("addition")
_SPACE = r"\s\x1c-\x1f"  # all that Python takes for space
_TEXT, _JSON = (".csv", ".tsv", ".txt"), (".json", ".jsonl", ".ndjson")
_PARQUET, _ARROW = (".parquet", ".pq"), (".arrow", ".feather", ".ipc")
_NEVER_WRITTEN = (".xlsx", ".xls", ".gz", ".bz2", ".xz", ".zst", ".zip")


def _blocks(stream: TextIO) -> Iterator[pl.Series]:
    """Whole lines, with their endings. One that is too long is refused as its row is read."""
    while text := stream.read(_CHARACTERS_AT_ONCE) + stream.readline(LONGEST_LINE):
        if "\r" in text and text.count("\r") > text.count("\r\n"):  # old Mac line endings
            yield pl.Series(StringIO(text, newline="").readlines())
        else:
            yield pl.Series([text]).str.split("\n", inclusive=True).item()


def _escaped(separator: str) -> str:
    return rf"\x{ord(separator):02x}"


def _may_not_be_a_row(line: pl.Series, separator: str) -> pl.Series:
    """Lines whose quotes may leave a value open, or hold nothing but blanks."""
    mark = _escaped(separator)
    cell = rf'(?: *"(?:[^"]|"")*"|[^"{mark}]*)'
    is_closed = line.str.contains(rf"^{cell}(?:{mark}{cell})*[\r\n]*$")
    is_filled = line.str.contains(f'[^{_SPACE}"{mark}]')
    return ~(is_closed & is_filled)


def _write_text(pieces: pl.Series, out: BinaryIO) -> None:
    out.write(pieces.str.join().cast(pl.Binary).item())


class Copy:
    """One format's way to add columns."""

    suffixes: tuple[str, ...]
    is_text = True
    is_spreadsheet = False  # whether text in a cell could be run as a formula

    def __init__(self, name: str, names: Sequence[str]) -> None:
        self.name, self.names = name, names

    def check_name(self, target: Path) -> None:
        known = (*_TEXT, *_JSON, *_PARQUET, *_ARROW, *_NEVER_WRITTEN)
        if target.suffix.lower() in set(known) - set(self.suffixes):
            raise InputError(
                "The output keeps the format of {name}, uncompressed, so it cannot be {target}. "
                "End its name with {suffix}.",
                name=self.name,
                target=quote(target.name),
                suffix=self.suffixes[0],
            )

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        """`added` has the new columns of every row, in batches."""
        raise NotImplementedError

    def _extended(
        self,
        blocks: Iterable[tuple[pl.Series, pl.Series]],
        additions: Iterator[pl.Series],
        extended: pl.Expr,
    ) -> Iterator[pl.Series]:
        """Each block of lines, with the next additions on those that are flagged as ending a row."""
        waiting = pl.Series(dtype=pl.String)
        for text, ends_row in blocks:
            rows = ends_row.arg_true()
            while len(waiting) < len(rows) and (more := next(additions, None)) is not None:
                waiting = pl.concat([waiting, more])
            if len(waiting) < len(rows):
                break
            pairs = pl.DataFrame({"line": text.filter(ends_row), "addition": waiting[: len(rows)]})
            changed, waiting = pairs.select(extended).to_series(), waiting[len(rows) :]
            yield changed if len(rows) == len(text) else text.scatter(rows, changed)
        else:
            if not len(waiting) and not any(map(len, additions)):
                return
        raise InputError("The rows of {name} cannot be told apart. Save it again.", name=self.name)


class _DelimitedCopy(Copy):
    suffixes, is_spreadsheet = _TEXT, True

    def __init__(self, reader: Delimited, was_recoded: bool) -> None:
        super().__init__(reader.file.name, reader.names)
        self.reader = reader
        # Without the mark, Excel would read UTF-8 in the code page that the input had.
        self.is_marked = was_recoded or reader.file.start(3) == BOM_UTF8

    def _lines(self, stream: TextIO) -> Iterator[tuple[pl.Series, pl.Series]]:
        """Blocks of lines as they were typed, and whether each ends the header or a row."""
        separator, text = self.reader.separator, iter(partial(stream.readline, LONGEST_LINE), "")
        titles = pl.Series(list(islice(text, self.reader.header_line - 1)), dtype=pl.String)
        yield titles, titles.is_null()

        def onward(block: list[str], start: int) -> Iterator[str]:
            """A quoted value may go on over further lines, and past the block."""
            yield from map(block.__getitem__, range(start, len(block)))
            for line in text:
                block.append(line)
                yield line

        for typed in _blocks(stream):
            quoted = typed.str.contains('"', literal=True).arg_true()
            starts = quoted.filter(_may_not_be_a_row(typed[quoted], separator)).to_list()
            block, end = typed.to_list() if starts else [], 0
            no_rows: list[int] = []  # blank records, and the lines of any record before its last
            for start in starts:
                if start < end:
                    continue
                records = own_csv.reader(
                    onward(block, start), delimiter=separator, skipinitialspace=True
                )
                end = start
                for cells in records:
                    first, end = end, start + records.line_num
                    no_rows += range(first, end if is_blank(cells) else end - 1)
                    if end == len(block) or '"' not in block[end]:
                        break
            typed = typed.append(pl.Series(block[len(typed) :], dtype=pl.String))
            filled = typed.str.contains(f"[^{_SPACE}{_escaped(separator)}]")
            yield typed, filled.scatter(no_rows, False) if no_rows else filled

    def _additions(self, added: Iterable[pl.DataFrame]) -> Iterator[pl.Series]:
        """For the header and then each row. Only one of them may have had a trailing separator."""
        separator, rows = self.reader.separator, self.reader.first_rows
        surplus = len(rows[0]) - len(self.names) if rows else 0

        def joined(cells: pl.DataFrame, lacking: int) -> pl.Series:
            cells, text = cells.cast(pl.String).fill_null(""), pl.all()
            needs_quotes = text.str.contains_any([separator, '"', "\n", "\r"])
            if cells.select(pl.any_horizontal(needs_quotes).any()).item():
                in_quotes = ('"' + text.str.replace_all('"', '""') + '"').name.keep()
                cells = cells.select(
                    pl.when(needs_quotes).then(in_quotes).otherwise(text).name.keep()
                )
            line = separator * (1 + max(lacking, 0)) + pl.concat_str(pl.all(), separator=separator)
            return cells.select(line).to_series()

        for batch, frame in enumerate(added):
            if not batch:
                yield joined(pl.DataFrame([frame.columns], orient="row"), surplus)
            yield joined(frame, -surplus)

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        cells = _LINE.str.strip_chars_end("\r\n")
        extended = pl.concat_str(cells, _ADDITION, _LINE.str.strip_prefix(cells))
        if self.is_marked:
            out.write(BOM_UTF8)
        with text_stream(self.reader.file) as stream:
            for block in self._extended(self._lines(stream), self._additions(added), extended):
                _write_text(block, out)


class _JsonCopy(Copy):
    suffixes = _JSON

    def __init__(self, reader: JsonLines) -> None:
        super().__init__(
            reader.file.name,
            list(dict.fromkeys([*reader.names, *(keys[0] for keys in reader.keys)])),
        )
        self.reader = reader

    def _lines(self) -> Iterator[tuple[pl.Series, pl.Series]]:
        with text_stream(self.reader.file) as stream:
            for typed in _blocks(stream):
                yield typed, typed.str.contains(f"[^{_SPACE}]")

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        objects = (pl.Series([frame.write_ndjson()]).str.split("\n").item()[:-1] for frame in added)
        closed = _LINE.str.strip_chars_end()
        extended = pl.concat_str(
            closed.str.strip_suffix("}"),
            pl.lit(","),
            _ADDITION.str.strip_prefix("{"),
            _LINE.str.strip_prefix(closed),
        )
        for index, block in enumerate(self._extended(self._lines(), objects, extended)):
            if self.reader.unit == "line":
                _write_text(block, out)
            else:
                out.write(b",\n" if index else b"[\n")
                _write_text(block.str.strip_suffix("\n").str.join(",\n"), out)
        if self.reader.unit != "line":
            out.write(b"\n]\n")


class _ColumnarCopy(Copy):
    is_text = False

    def __init__(self, reader: Columnar) -> None:
        super().__init__(reader.file.name, reader.names)
        self.reader = reader
        self.suffixes = _PARQUET if reader.file.start(4) == b"PAR1" else _ARROW

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        """By way of parts, since the new columns are made outside any query."""
        with TemporaryDirectory(prefix="cutline-") as folder:
            parts: list[Path] = []
            with reading(self.name):
                scan, start = self.reader.with_orders(), 0
            for frame in added:
                parts.append(Path(folder, str(len(parts))))
                with any_time_zone():
                    with reading(self.name):
                        rows = scan.slice(start, len(frame)).collect()
                    rows.hstack(frame).write_ipc(parts[-1], compression="lz4")
                start += len(frame)
            with any_time_zone():
                whole = pl.scan_ipc(parts, glob=False)
                try:
                    if self.suffixes == _PARQUET:
                        whole.sink_parquet(out)
                    else:
                        whole.sink_ipc(out, compat_level=pl.CompatLevel.oldest())
                except pl.exceptions.ComputeError as error:  # as Polars reports a full disk
                    raise OSError(EIO, str(error).rpartition("IO error: ")[2]) from None


def open_copy(source: Source, hints: Collection[str], options: FileOptions) -> Copy:
    """`hints` are names that the header may have."""
    with reading(str(source)):
        file, *others = source_files(source)
        if others:
            raise InputError(
                "{source} has {parts:,} parts. Name one file at a time.",
                source=source,
                parts=len(others) + 1,
            )
        reader, recoded = open_reader(file, hints, options)
    match reader:
        case Delimited():
            return _DelimitedCopy(reader, bool(recoded))
        case JsonLines():
            return _JsonCopy(reader)
        case Columnar():
            return _ColumnarCopy(reader)
    raise InputError(
        "{file} is a workbook, whose formulas and formats a copy would lose. Save the sheet as "
        "CSV.",
        file=file.name,
    )
