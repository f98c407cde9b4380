"""CSV and its kin. Polars reads a plain grid; the csv module walks any other file row by row."""

import io
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec, module_from_spec
from itertools import islice
from types import ModuleType

import polars as pl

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
from cutline.inputs.files.options import SEPARATOR_NAMES, FileOptions
from cutline.inputs.files.r_text import MISSING_MARK, has_row_names, marked_lines, quotes_text
from cutline.inputs.files.records import Record, text_stretches
from cutline.inputs.files.storage import File
from cutline.inputs.files.summary_rows import check_margins
from cutline.inputs.table import Role
from cutline.text import say

_FOOT = 1 << 13
SEPARATORS = ",\t;|"
_NAME_OF = {mark: say(name) for name, mark in SEPARATOR_NAMES.items()}


def _private_csv() -> ModuleType:
    """Our own instance of the csv module's parser, whose limit is otherwise the whole process's."""
    spec = find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(LONGEST_LINE)
    return module


own_csv = _private_csv()


class Delimited:
    def __init__(self, file: File, hints: Collection[str], options: FileOptions) -> None:
        self.file, self.decimal = file, options.decimal
        first_lines = list(islice(lines(file), ROWS_SEARCHED))
        self.separator, top = self._split(first_lines, hints, options.separator)
        if not top:
            raise InputError(
                "{file} is empty. Save the table again, with its header row.", file=file.name
            )
        titles = find_header([cells for _, cells in top], hints)
        self.header_line, self.names = top[titles]
        self.first_rows = [cells for _, cells in top[titles + 1 :]]
        self.first_row_lines = [line for line, _ in top[titles + 1 :]]
        self.quotes_text = quotes_text(first_lines[self.header_line - 1 :], self.separator)
        if self.names[0].startswith("#"):
            self.names = _uncommented(self.names, _usual_width(self.first_rows)[0])
        if has_row_names(self.names, self.first_rows, self.quotes_text, file.name):
            self.names = ["", *self.names]
        self.line_sizes = [len(line.encode()) for line in first_lines]
        self.remarks = title_remarks(titles)
        if self.separator != ("\t" if ".tsv" in file.name.lower() else ","):
            separator = _NAME_OF.get(self.separator, self.separator)
            self.remarks += (say("{separator}-separated", separator=separator),)

    def estimated_rows(self) -> int:
        return max(estimated_lines(self.file) - self.header_line, 0)

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        return dict.fromkeys(wanted, pl.String())

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        positions = locate(wanted, self.names, self.file.name)
        ends = [*self.first_rows, *self._last_rows()]
        check_margins(ends, positions, wanted, partial(self._place_among, len(ends)))
        done = self.header_line
        if self._width() == len(self.names):
            grid = Grid(
                self.file,
                self.header_line,
                self.separator,
                len(self.names),
                positions,
                self.quotes_text,
            )
            roles = dict.fromkeys(wanted, Role.LABEL) if self.decimal == "," else wanted
            for stretch in grid.read(roles, self.first_rows, rows):
                yield stretch._replace(remarks=self.remarks)
                done += stretch.height
            if grid.is_exhausted:
                return

        def place(row: int) -> str:
            return say(
                "line {line} of {file}",
                line=next(islice(self._rows(done), row, None))[0],
                file=self.file.name,
            )

        yield from text_stretches(self._rows(done), positions, place, self.remarks)

    def _split(
        self, first_lines: list[str], hints: Collection[str], given: str | None
    ) -> tuple[str, list[Record]]:
        """The separator, and the first rows as it splits them."""
        used = [mark for mark in SEPARATORS if any(mark in line for line in first_lines)]
        tops = {mark: self._top(first_lines, mark) for mark in given or used or ","}
        if not (
            given or used
        ):  # as np.savetxt and R's write.table separate, unless it is one column
            top = self._top(first_lines, " ")
            if len(top) > 1 and all(len(cells) > 1 for _, cells in top):
                tops[" "] = top
        elif not given and "," not in tops:  # a single column may hold any other mark
            tops = {",": self._top(first_lines, ",")} | tops
        if len(tops) == 1:
            return tops.popitem()
        return max(tops.items(), key=lambda pair: _fitness(pair[1], hints))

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

    def _place_among(self, rows: int, at: int) -> str:
        """Where one of the first and last rows is. There are `rows` of them in all."""
        if at < len(self.first_rows):
            return say("line {line} of {file}", line=self.first_row_lines[at], file=self.file.name)
        blank = f'{self.separator}" \t\r\n'
        numbers = (at for at, line in enumerate(lines(self.file), 1) if line.strip(blank))
        return say("line {line} of {file}", line=deque(numbers, rows - at)[0], file=self.file.name)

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
        reader = own_csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
        line = first_line
        try:
            for cells in reader:
                if not is_blank(cells):
                    yield line, cells
                line = reader.line_num + first_line
        except own_csv.Error as error:
            raise InputError(
                "The row at line {line} of {file} has a badly quoted value ({error}). Put quotes "
                'around the whole value, and write a quote inside it as "".',
                line=line,
                file=self.file.name,
                error=error,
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
        width = self._width()
        text: Iterable[str] = islice(lines(self.file), done - 1, None)
        if self.quotes_text:
            text = marked_lines(text, self.separator)
        records = self._records(text, self.separator, strict=True, first_line=done)
        for line, cells in islice(records, 1, None):
            if len(cells) != width or not is_blank(cells[len(self.names) :]):
                raise self._ragged(line, cells, min(width, len(self.names)))
            if self.quotes_text and MISSING_MARK in cells:
                cells = ["" if cell == MISSING_MARK else cell for cell in cells]
            yield line, cells

    def _ragged(self, line: int, cells: list[str], width: int) -> InputError:
        if len(cells) < len(self.names):
            lacking = quote(self.names[len(cells)].strip())
            fix = say(
                "It ends before column {lacking}: complete the row or delete it.", lacking=lacking
            )
        else:
            fix = say(
                "It goes on after column {name}: put quotes around any value that holds "
                "{separator}, or complete the header. (R leaves its row names out of the "
                "header: write with row.names = FALSE.)",
                name=quote(self.names[-1].strip()),
                separator=quote(self.separator),
            )
        return InputError(
            "The row at line {line} of {file} has {fields} fields, not {width}: {row}. {fix}",
            line=line,
            file=self.file.name,
            fields=len(cells),
            width=width,
            row=quote(self.separator.join(cells).replace(MISSING_MARK, "NA")),
            fix=say(fix),
        )


def _uncommented(names: list[str], width: int) -> list[str]:
    """np.savetxt writes "# " before its header."""
    if names[0] == "#" and len(names) == width + 1:
        return names[1:]
    first = names[0].removeprefix("# ")
    return names if first in names else [first, *names[1:]]


def _usual_width(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it."""
    return max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))


def _fitness(top: list[Record], hints: Collection[str]) -> tuple[int, int, int]:
    """The right separator brings out the requested names, and splits most rows alike."""
    width, alike = _usual_width(cells for _, cells in top if len(cells) > 1)
    found = max(matches((cells for _, cells in top), hints), default=0)
    return found, alike, width
