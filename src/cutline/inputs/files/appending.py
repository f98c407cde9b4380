"""A copy of a table's file with more columns, in which everything else stays as it was."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.files.columnar import Columnar, any_time_zone
from cutline.inputs.files.decoding import lines
from cutline.inputs.files.delimited import Delimited, own_csv
from cutline.inputs.files.file_cache import source_files
from cutline.inputs.files.formats import open_reader
from cutline.inputs.files.header import is_blank
from cutline.inputs.files.json_lines import JsonLines
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.paths import Source
from cutline.inputs.files.storage import reading

_LINES_AT_ONCE = 1 << 10
_TEXT, _JSON = (".csv", ".tsv", ".txt"), (".json", ".jsonl", ".ndjson")
_PARQUET, _ARROW = (".parquet", ".pq"), (".arrow", ".feather", ".ipc")
_NEVER_WRITTEN = (".xlsx", ".xls", ".gz", ".bz2", ".xz", ".zst", ".zip")


def _write_lines(text: Iterator[str], out: BinaryIO) -> None:
    while some := "".join(islice(text, _LINES_AT_ONCE)):
        out.write(some.encode())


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

    def _beside(
        self, records: Iterable[tuple[str, bool]], additions: Iterator[str]
    ) -> Iterator[tuple[str, str | None]]:
        """Each piece of the file with its addition, or with None if it is no row."""
        for text, is_row in records:
            if not is_row:
                yield text, None
            elif (addition := next(additions, None)) is None:
                break
            else:
                yield text, addition
        else:
            if next(additions, None) is None:
                return
        raise InputError("The rows of {name} cannot be told apart. Save it again.", name=self.name)


class _DelimitedCopy(Copy):
    suffixes, is_spreadsheet = _TEXT, True

    def __init__(self, reader: Delimited, was_recoded: bool) -> None:
        super().__init__(reader.file.name, reader.names)
        self.reader = reader
        # Without the mark, Excel would read UTF-8 in the code page that the input had.
        self.is_marked = was_recoded or reader.file.start(3) == BOM_UTF8

    def _records(self) -> Iterator[tuple[str, bool]]:
        """Each record as it was typed, and whether it is the header or a row."""
        separator, text = self.reader.separator, lines(self.reader.file)
        yield from ((title, False) for title in islice(text, self.reader.header_line - 1))
        typed: list[str] = []

        def noted(first: str) -> Iterator[str]:
            for line in chain([first], text):
                typed.append(line)
                yield line

        for line in text:
            if '"' not in line:
                yield line, bool(line.replace(separator, "").strip())
                continue
            typed.clear()  # a quoted value may go on over further lines
            cells = next(own_csv.reader(noted(line), delimiter=separator, skipinitialspace=True))
            yield "".join(typed), not is_blank(cells)

    def _additions(self, added: Iterable[pl.DataFrame]) -> Iterator[str]:
        """For the header and then each row. Only one of them may have had a trailing separator."""
        separator, rows = self.reader.separator, self.reader.first_rows
        surplus = len(rows[0]) - len(self.names) if rows else 0

        def joined(cells: pl.DataFrame, lacking: int) -> list[str]:
            text = pl.all().cast(pl.String).fill_null("")
            needs_quotes = text.str.contains_any([separator, '"', "\n", "\r"])
            in_quotes = ('"' + text.str.replace_all('"', '""') + '"').name.keep()
            cells = cells.select(pl.when(needs_quotes).then(in_quotes).otherwise(text).name.keep())
            line = separator * (1 + max(lacking, 0)) + pl.concat_str(pl.all(), separator=separator)
            return cells.select(line).to_series().to_list()

        for batch, frame in enumerate(added):
            if not batch:
                yield from joined(pl.DataFrame([frame.columns], orient="row"), surplus)
            yield from joined(frame, -surplus)

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        def extended() -> Iterator[str]:
            for text, addition in self._beside(self._records(), self._additions(added)):
                if addition is None:
                    yield text
                else:
                    cells = text.rstrip("\r\n")
                    yield cells + addition + text[len(cells) :]

        if self.is_marked:
            out.write(BOM_UTF8)
        _write_lines(extended(), out)


class _JsonCopy(Copy):
    suffixes = _JSON

    def __init__(self, reader: JsonLines) -> None:
        super().__init__(
            reader.file.name,
            list(dict.fromkeys([*reader.names, *(keys[0] for keys in reader.keys)])),
        )
        self.reader = reader

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        records = ((line, not line.isspace()) for line in lines(self.reader.file))
        objects = (line for frame in added for line in frame.write_ndjson().split("\n")[:-1])

        def extended() -> Iterator[str]:
            for text, addition in self._beside(records, objects):
                members, _, end = text.rpartition("}")
                yield text if addition is None else f"{members},{addition[1:]}{end}"

        if self.reader.unit == "line":
            _write_lines(extended(), out)
        else:
            items = (("," if at else "[") + "\n" + item[:-1] for at, item in enumerate(extended()))
            _write_lines(chain(items, ["\n]\n"]), out)


class _ColumnarCopy(Copy):
    is_text = False

    def __init__(self, reader: Columnar) -> None:
        super().__init__(reader.file.name, reader.names)
        self.scan = reader.scan
        self.suffixes = _PARQUET if reader.file.start(4) == b"PAR1" else _ARROW

    def write(self, added: Iterable[pl.DataFrame], out: BinaryIO) -> None:
        """By way of parts, since the new columns are made outside any query."""
        with TemporaryDirectory(prefix="cutline-") as folder:
            parts: list[Path] = []
            start = 0
            for frame in added:
                parts.append(Path(folder, str(len(parts))))
                with any_time_zone():
                    with reading(self.name):
                        rows = self.scan.slice(start, len(frame)).collect()
                    rows.hstack(frame).write_ipc(parts[-1], compression="lz4")
                start += len(frame)
            with any_time_zone():
                whole = pl.scan_ipc(parts, glob=False)
                if self.suffixes == _PARQUET:
                    whole.sink_parquet(out)
                else:
                    whole.sink_ipc(out, compat_level=pl.CompatLevel.oldest())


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
