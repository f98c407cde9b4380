"""The fast read of a plain grid: text with one row a line, each with the same number of fields.

Polars pads short rows, and overlooks long rows and stray quotes when it reads only some columns.
So it is given only files shown to be plain grids, which costs about a tenth of the read.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.inputs.files.decoding import LONGEST_LINE
from cutline.inputs.files.header import Row
from cutline.inputs.files.numbers import EITHER_WAY, is_exact
from cutline.inputs.table import Role
from cutline.parallel import each

BLOCK = 1 << 22
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_PAIRS = [("0", "1"), ("0.0", "1.0"), ("-1", "1")]


class _Parser(NamedTuple):
    """How to take a column out of the file, and which cells that is sure to get right."""

    stored: type[pl.DataType]
    value: pl.Expr
    is_sure: pl.Expr


class Grid(NamedTuple):
    path: Path
    header_line: int
    separator: str
    width: int
    height: int

    def read(
        self, positions: Mapping[str, int], roles: Mapping[str, Role], first_rows: Sequence[Row]
    ) -> dict[str, pl.Series] | None:
        """The columns, or None if blank rows or bad bytes call for a walk through the file.

        The first rows only pick a faster parser. Any cell that it does not fit means text again.
        """
        text = {at: _as_text(pl.col(str(at))) for at in positions.values()}
        likely = {
            at: _likely_parser(at, [row[at] for row in first_rows if at < len(row)], roles[name])
            for name, at in positions.items()
        }
        frame = self._collect(likely) if len(likely) == len(positions) else None
        if frame is None:
            frame = self._collect(text)
        if frame is None or _has_blank_row(frame):
            return None
        return {name: frame[str(at)] for name, at in positions.items()}

    def _collect(self, parsers: Mapping[int, _Parser]) -> pl.DataFrame | None:
        schema = {
            str(at): parsers[at].stored if at in parsers else pl.String for at in range(self.width)
        }
        scan = pl.scan_csv(
            self.path,
            has_header=False,
            skip_lines=self.header_line,
            separator=self.separator,
            schema=schema,
            glob=False,
        )
        values = {str(at): parser.value for at, parser in parsers.items()}
        is_sure = pl.all_horizontal(parser.is_sure for parser in parsers.values())
        with suppress(pl.exceptions.PolarsError):
            frame = scan.select(**values, is_sure=is_sure).collect().head(self.height)
            if frame.drop_in_place("is_sure").all():  # null, for an empty cell, does not count
                return frame
        return None


def _as_text(column: pl.Expr) -> _Parser:
    return _Parser(pl.String, column, pl.lit(True))


def _likely_parser(position: int, cells: list[str], role: Role) -> _Parser:
    """Whole numbers are taken from text, since Polars would read the label 007 as 7."""
    column = pl.col(str(position))
    if role is Role.LABEL or not all(map(_PLAIN_NUMBER.fullmatch, cells)):
        return _as_text(column)
    fractions = [cell for cell in cells if float(cell) % 1 > 0]
    if fractions and all(re.match(EITHER_WAY, cell) for cell in fractions):
        return _as_text(column)
    if fractions or role is Role.NUMBER:
        return _Parser(pl.Float64, column, is_exact(column))
    for pair in _PAIRS:
        if set(cells).issubset(pair):
            low, high = (pl.lit(int(float(cell)), pl.Int8) for cell in pair)
            value = pl.when(column == pair[0]).then(low).when(column == pair[1]).then(high)
            return _Parser(pl.String, value, value.is_not_null() | column.is_null())
    is_unpadded = (column == "0") | ~column.str.starts_with("0")
    return _Parser(pl.String, column.cast(pl.Int64), is_unpadded)


def _has_blank_row(frame: pl.DataFrame) -> bool:
    if any(column.dtype != pl.String and not column.has_nulls() for column in frame):
        return False
    blank = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
    return bool(frame.select(pl.all_horizontal(blank).any()).item())


def find_grid(path: Path, header_line: int, separator: str, width: int) -> Grid | None:
    """The grid under the header, if that is all the rest of the file holds."""
    size = path.stat().st_size
    with path.open("rb") as stream:
        top = [stream.readline(LONGEST_LINE) for _ in range(header_line)]
        # A lone CR or a quoted newline would make Polars count these lines in another way.
        if width < 2 or top[-1].count(b'"') % 2 or any(b"\r" in line[:-2] for line in top):
            return None
        edges = [stream.tell()]
        while edges[-1] < size:
            stream.seek(edges[-1] + BLOCK)
            if len(stream.readline(LONGEST_LINE - BLOCK)) == LONGEST_LINE - BLOCK:
                return None
            edges.append(min(stream.tell(), size))

    def height(span: tuple[int, int]) -> int:
        with path.open("rb") as stream:
            stream.seek(span[0])
            block = stream.read(span[1] - span[0])
        if span[1] == size:
            block = block.rstrip(b"\r\n") + b"\n"
        ends = _field_ends(block, separator)
        if ends is None or ends.head(width).arg_true().to_list() != [width - 1]:
            return 0
        return len(ends) // width if ends[width:].equals(ends[: len(ends) - width]) else 0

    heights = each(height, list(pairwise(edges)))
    if not heights or not all(heights):
        return None
    return Grid(path, header_line, separator, width, sum(heights))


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
