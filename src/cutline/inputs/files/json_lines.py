"""JSON Lines: one object a line. Values are read as text, so no type is guessed."""

import json
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.files.batches import Stretch, shifted
from cutline.inputs.files.blocks import Block, estimated_lines, parsed_blocks
from cutline.inputs.files.decoding import lines
from cutline.inputs.files.header import ROWS_SEARCHED, locate, matches
from cutline.inputs.files.records import text_stretches
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role


class JsonLines:
    def __init__(self, file: File) -> None:
        self.file = file
        self.names = self._keys(ROWS_SEARCHED)

    def estimated_rows(self) -> int:
        return estimated_lines(self.file)

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        names = self.names
        if not all(matches(names, [name]) for name in wanted):
            names = self._keys(100 * ROWS_SEARCHED)  # some writers leave out null values
        keys = {name: names[at] for name, at in locate(wanted, names, self.file.name).items()}
        self._check_plain(keys.values())
        done = 0
        for frame in parsed_blocks(self.file, 0, partial(_parse, keys.values()), rows):
            if frame is None:
                records = (
                    (line, [_text(row.get(key)) for key in keys.values()])
                    for line, row in self._rows(done)
                )
                positions = {name: at for at, name in enumerate(keys)}
                yield from text_stretches(records, positions, shifted(self._place, done))
                return
            columns = {name: frame[key] for name, key in keys.items()}
            yield Stretch(columns, shifted(self._place, done))
            done += frame.height

    def _check_plain(self, keys: Collection[str]) -> None:
        """As text, each different list would be a class."""
        for line, row in islice(self._rows(), ROWS_SEARCHED):
            for key in keys:
                if isinstance(row.get(key), list | dict):
                    raise InputError(
                        f"Column {quote(key)} has {quote(json.dumps(row[key], ensure_ascii=False))} at"
                        f" line {line} of {self.file.name}, which is several values. Give each class"
                        " or label a key of its own."
                    )

    def _keys(self, rows: int) -> list[str]:
        return list({key: None for _, row in islice(self._rows(), rows) for key in row})

    def _place(self, row: int) -> str:
        return f"line {next(islice(self._lines(), row, None))[0]} of {self.file.name}"

    def _lines(self) -> Iterator[tuple[int, str]]:
        return ((line, text) for line, text in enumerate(lines(self.file), 1) if text.strip())

    def _rows(self, skipped: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, text in islice(self._lines(), skipped, None):
            try:
                row = json.loads(text)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise InputError(
                    f"The row at line {line} of {self.file.name} is not a JSON object: "
                    f"{quote(text.strip())}. Write one whole object on each line."
                )
            yield line, row


def _parse(keys: Collection[str], block: Block) -> pl.DataFrame | None:
    try:
        return pl.scan_ndjson(block.read(), schema=dict.fromkeys(keys, pl.String)).collect()
    except pl.exceptions.PolarsError:  # Polars names no line, and rejects Python's NaN
        return None


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()  # JSON allows half a character
    return "" if value is None or value != value else json.dumps(value)
