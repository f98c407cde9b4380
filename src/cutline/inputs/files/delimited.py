"""CSV and its kin. Polars reads a plain grid; the csv module walks any other file row by row."""

import csv
import io
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from cutline.errors import InputError, quote
from cutline.inputs.files.batches import Stretch
from cutline.inputs.files.blocks import Block, estimated_lines
from cutline.inputs.files.decoding import LONGEST_LINE, lines
from cutline.inputs.files.grid import Grid
from cutline.inputs.files.header import (
    ROWS_SEARCHED,
    find_header,
    is_blank,
    locate,
    matches,
    title_remarks,
)
from cutline.inputs.files.margins import check_margins
from cutline.inputs.files.options import SEPARATOR_NAMES, FileOptions
from cutline.inputs.files.records import Record, text_stretches
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role
from cutline.text import say

_FOOT = 1 << 13
SEPARATORS = ",\t;|"
_NAME_OF = {mark: say(name) for name, mark in SEPARATOR_NAMES.items()}


class Delimited:
    def __init__(self, file: File, hints: Collection[str], options: FileOptions) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        self.file, self.decimal = file, options.decimal
        first_lines = list(islice(lines(file), ROWS_SEARCHED))
        tops = {mark: self._top(first_lines, mark) for mark in options.separator or SEPARATORS}
        self.separator = max(tops, key=lambda mark: _fitness(tops[mark], hints))
        if not (top := tops[self.separator]):
            raise InputError(f"{file.name} is empty. Save the table again, with its header row.")
        titles = find_header([cells for _, cells in top], hints)
        self.header_line, self.names = top[titles]
        self.first_rows = [cells for _, cells in top[titles + 1 :]]
        self.first_line = top[titles + 1][0] if self.first_rows else 0
        self.line_sizes = [len(line.encode()) for line in first_lines]
        self.remarks = title_remarks(titles)
        if self.separator != ("\t" if ".tsv" in file.name.lower() else ","):
            separator = _NAME_OF.get(self.separator, self.separator)
            self.remarks += (say("{separator}-separated", separator=separator),)

    def estimated_rows(self) -> int:
        return max(estimated_lines(self.file) - self.header_line, 0)

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        positions = locate(wanted, self.names, self.file.name)
        check_margins(
            [*self.first_rows, *self._last_rows()],
            positions,
            wanted,
            f"line {self.first_line} of {self.file.name}",
            self._place_from_foot,
        )
        done = self.header_line
        if self._width() == len(self.names):
            grid = Grid(self.file, self.header_line, self.separator, len(self.names), positions)
            roles = dict.fromkeys(wanted, Role.LABEL) if self.decimal == "," else wanted
            for stretch in grid.read(roles, self.first_rows, rows):
                yield stretch._replace(remarks=self.remarks)
                done += stretch.height
            if grid.is_exhausted:
                return

        def place(row: int) -> str:
            return f"line {next(islice(self._rows(done), row, None))[0]} of {self.file.name}"

        yield from text_stretches(self._rows(done), positions, place, self.remarks)

    def _last_rows(self) -> list[list[str]]:
        """Some rows from the foot of the file, none of which is among the first rows."""
        if len(self.line_sizes) < ROWS_SEARCHED:
            return []
        size, read = self.file.path.stat().st_size, sum(self.line_sizes) - 1
        length = _FOOT + 4 * max(self.line_sizes)
        while True:  # a spreadsheet may leave thousands of empty rows at the foot
            start = max(read, size - length)
            text = Block(self.file, start, size).read().decode(errors="replace")
            rows = self._top(io.StringIO(text, newline="").readlines()[1:], self.separator)
            if rows or start == read or length > LONGEST_LINE:
                return [cells for _, cells in rows]
            length *= 4

    def _place_from_foot(self, rows: int) -> str:
        blank = f'{self.separator}" \t\r\n'
        numbers = (at for at, line in enumerate(lines(self.file), 1) if line.strip(blank))
        return f"line {deque(numbers, rows)[0]} of {self.file.name}"

    def _top(self, first_lines: list[str], separator: str) -> list[Record]:
        """Lenient, as the separator may be the wrong one and the last row cut off."""
        top: list[Record] = []
        with suppress(InputError):
            top.extend(self._records(first_lines, separator, strict=False))
        return top

    def _records(
        self, text: Iterable[str], separator: str, strict: bool, first_line: int = 1
    ) -> Iterator[Record]:
        """Each row that is not blank, with the line on which it starts."""
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
        line = first_line
        try:
            for cells in reader:
                if not is_blank(cells):
                    yield line, cells
                line = reader.line_num + first_line
        except csv.Error as error:
            raise InputError(
                f"The row at line {line} of {self.file.name} has a badly quoted value ({error}). "
                'Put quotes around the whole value, and write a quote inside it as "".'
            ) from None

    def _width(self) -> int:
        """The fields of a row. A separator may trail on all rows, but not on some."""
        named = width = len(self.names)
        while not self.names[named - 1].strip():
            named -= 1
        if all(len(row) >= named and is_blank(row[named:]) for row in self.first_rows):
            return _usual_width(self.first_rows)[0] or width
        return width

    def _rows(self, done: int) -> Iterator[Record]:
        """The rows under the one that starts on line `done`, which is the header or a row."""
        width, text = self._width(), islice(lines(self.file), done - 1, None)
        records = self._records(text, self.separator, strict=True, first_line=done)
        for line, cells in islice(records, 1, None):
            if len(cells) != width or not is_blank(cells[len(self.names) :]):
                raise self._ragged(line, cells, min(width, len(self.names)))
            yield line, cells

    def _ragged(self, line: int, cells: list[str], width: int) -> InputError:
        if len(cells) < len(self.names):
            lacking = quote(self.names[len(cells)].strip())
            fix = f"It ends before column {lacking}: complete the row or delete it."
        else:
            fix = (
                f"It goes on after column {quote(self.names[-1].strip())}: put quotes around any "
                f"value that holds {quote(self.separator)}, or complete the header."
            )
        fields = "1 field" if len(cells) == 1 else f"{len(cells)} fields"
        return InputError(
            f"The row at line {line} of {self.file.name} has {fields}, not {width}: "
            f"{quote(self.separator.join(cells))}. {fix}"
        )


def _usual_width(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it."""
    return max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))


def _fitness(top: list[Record], hints: Collection[str]) -> tuple[int, int, int]:
    """The right separator brings out the requested names, and splits most rows alike."""
    width, alike = _usual_width(cells for _, cells in top if len(cells) > 1)
    found = max((matches(cells, hints) for _, cells in top), default=0)
    return found, alike, width
