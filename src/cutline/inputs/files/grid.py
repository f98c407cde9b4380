"""The fast read of a plain grid: text with one row a line, each with the same number of fields.

Polars pads short rows, and overlooks long rows and stray quotes when it reads only some columns.
So it is given only blocks shown to be plain grids, which costs about a tenth of the read.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.inputs.files.batches import Columns, Place, Stretch, shifted
from cutline.inputs.files.blocks import Block, parsed_blocks
from cutline.inputs.files.decoding import LONGEST_LINE
from cutline.inputs.files.header import Row
from cutline.inputs.files.numbers import EITHER_WAY, are_exact
from cutline.inputs.files.r_text import without_bare_na
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role
from cutline.text import say

_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_PAIRS = {("0", "1"): pl.Int8, ("0.0", "1.0"): pl.Float64, ("-1", "1"): pl.Int8}


class _Parser(NamedTuple):
    """How to take a column out of the file, and which cells that is sure to get right."""

    stored: type[pl.DataType]
    value: pl.Expr | None = None  # as stored
    is_sure: pl.Expr | None = None  # all of them


_TEXT, _FLOAT = _Parser(pl.String), _Parser(pl.Float64)


class Grid:
    def __init__(
        self,
        file: File,
        header_line: int,
        separator: str,
        width: int,
        positions: Mapping[str, int],
        quotes_text: bool,
    ) -> None:
        self.file, self.header_line = file, header_line
        self.separator, self.width, self.positions = separator, width, positions
        self.text = dict.fromkeys(positions.values(), _TEXT)
        self.quotes_text, self.is_exhausted = quotes_text, False

    def read(
        self, roles: Mapping[str, Role], first_rows: Sequence[Row], rows: int
    ) -> Iterator[Stretch]:
        """The rows under the header, up to a block that calls for a walk through the file.

        The first rows only pick a faster parser. Any cell that it does not fit means text again.
        """
        if (start := self._start()) is None:
            return
        likely = {
            at: _likely_parser(at, [row[at] for row in first_rows if at < len(row)], roles[name])
            for name, at in self.positions.items()
        }
        parsers = [likely, self.text] if len(likely) == len(self.positions) else [self.text]
        line = self.header_line + 1
        for stretch in parsed_blocks(self.file, start, partial(self._parse, parsers), rows):
            if stretch is None:
                return
            yield stretch._replace(place=shifted(stretch.place, line))
            line += stretch.height
        self.is_exhausted = True

    def _start(self) -> int | None:
        with self.file.path.open("rb") as stream:
            top = [stream.readline(LONGEST_LINE) for _ in range(self.header_line)]
        # After a lone CR or a quoted newline, these would not be the lines that were counted.
        if self.width < 2 or top[-1].count(b'"') % 2 or any(b"\r" in line[:-2] for line in top):
            return None
        return sum(map(len, top))

    def _parse(self, choices: Sequence[Mapping[int, _Parser]], block: Block) -> Stretch | None:
        # With the newline before it, no block can pass for a byte-order mark or packed data.
        content = block._replace(start=block.start - 1).read()
        if not content.endswith(b"\n") or content.endswith((b"\n\n", b"\n\r\n")):
            if block.stop < self.file.path.stat().st_size:
                return None
            content = content.rstrip(b"\r\n") + b"\n"
        if not _is_grid(content, self.separator, self.width):
            return None
        if self.quotes_text:
            content = without_bare_na(content, self.separator)
        frames = (self._collect(content, parsers) for parsers in choices)
        frame = next((frame for frame in frames if frame is not None), None)
        if frame is None or _has_blank_row(frame):
            return None
        columns = {name: frame[str(at)] for name, at in self.positions.items()}
        is_text = all(dtype == pl.String for dtype in frame.dtypes)
        reread = None if is_text else partial(self._reread, block)
        return Stretch(columns, _lines_of(self.file.name), reread=reread)

    def _reread(self, block: Block) -> Columns:
        stretch = self._parse([self.text], block)
        assert stretch is not None  # unless the file has changed, which the caller checks
        return stretch.columns

    def _collect(self, content: bytes, parsers: Mapping[int, _Parser]) -> pl.DataFrame | None:
        schema = {
            str(at): parsers[at].stored if at in parsers else pl.String for at in range(self.width)
        }
        scan = pl.scan_csv(
            content, has_header=False, skip_lines=1, separator=self.separator, schema=schema
        )
        # Few expressions, as Polars is slow to plan thousands of them.
        stored = [str(at) for at, parser in parsers.items() if parser.value is None]
        values = {str(at): own.value for at, own in parsers.items() if own.value is not None}
        checks = [parser.is_sure for parser in parsers.values() if parser.is_sure is not None]
        with suppress(pl.exceptions.PolarsError):
            is_sure = pl.all_horizontal(checks or True)
            frame = scan.select(pl.col(stored), **values, is_sure=is_sure).collect()
            is_right = frame.drop_in_place(
                "is_sure"
            ).all()  # null, for an empty cell, does not count
            if is_right and all(are_exact(own) for own in frame if own.dtype != pl.String):
                return frame
        return None


def _lines_of(name: str) -> Place:
    return lambda line: say("line {line} of {file}", line=line, file=name)


def _likely_parser(position: int, cells: list[str], role: Role) -> _Parser:
    """Whole numbers are taken from text, since Polars would read the label 007 as 7."""
    if role is Role.LABEL or not all(map(_PLAIN_NUMBER.fullmatch, cells)):
        return _TEXT
    if any(float(cell) % 1 > 0 and not re.match(EITHER_WAY, cell) for cell in cells):
        return _FLOAT
    column = pl.col(str(position))
    for pair, dtype in _PAIRS.items():
        if set(cells).issubset(pair):
            low, high = (pl.lit(int(float(cell)), dtype) for cell in pair)
            value = pl.when(column == pair[0]).then(low).when(column == pair[1]).then(high)
            return _Parser(pl.String, value, value.is_not_null() | column.is_null())
    if not all(cell.lstrip("-").isdigit() for cell in cells):
        return _TEXT
    whole = column.cast(pl.Int64)
    is_unpadded = (column == "0") | ~column.str.starts_with("0")
    return _Parser(pl.String, whole, is_unpadded)


def _has_blank_row(frame: pl.DataFrame) -> bool:
    if any(column.dtype != pl.String and not column.has_nulls() for column in frame):
        return False
    blank = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
    return bool(frame.select(pl.all_horizontal(blank).any()).item())


def _is_grid(content: bytes, separator: str, width: int) -> bool:
    """Whether every line after the opening newline has `width` fields."""
    ends = _field_ends(content, separator)
    if ends is None or ends.head(width + 1).to_list() != [True, *[False] * (width - 1), True]:
        return False
    return ends[width:].equals(ends[: len(ends) - width])


def _field_ends(block: bytes, separator: str) -> pl.Series | None:
    """For each field, whether it ends its line. None if a quote is stray or spans lines."""
    codes = pl.Series(np.frombuffer(block, np.uint8))
    newline = codes == ord("\n")
    mark = newline | (codes == ord(separator))
    if b'"' not in block:
        return newline.filter(mark)

    quote = codes == ord('"')
    mark = mark | quote
    quotes, ends = quote.filter(mark), newline.filter(mark)
    pairs = quotes[1:] & quotes[:-1]
    if 2 * pairs.sum() == quotes.sum() and not (pairs[1:] & pairs[:-1]).any():
        return ends.filter(~quotes)  # as R writes them: nothing between two quotes is a separator

    inside = pl.Series(np.logical_xor.accumulate(quotes.to_numpy()))
    may_open = mark.shift(1, fill_value=True).filter(mark)
    stray = quotes & inside & ~may_open
    may_close = (mark | (codes == ord("\r"))).shift(-1, fill_value=True).filter(mark)
    stray |= quotes & ~inside & ~may_close
    return None if (stray | (ends & inside)).any() else ends.filter(~(inside | quotes))
