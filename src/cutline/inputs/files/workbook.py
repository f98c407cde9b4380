"""Spreadsheets, cell for cell."""

import re
import zipfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import reduce
from itertools import islice
from typing import NamedTuple

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cutline.errors import InputError, listing, quote, suggestion
from cutline.inputs.files.batches import Stretch
from cutline.inputs.files.header import (
    ROWS_SEARCHED,
    absent,
    find_header,
    fold,
    is_blank,
    locate,
    title_remarks,
)
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.records import Record, text_stretches
from cutline.inputs.files.storage import File
from cutline.inputs.files.summary_rows import check_margins
from cutline.inputs.table import Role
from cutline.text import say

MOST_UNPACKED = 1 << 30
MOST_CELLS = 100_000_000  # calamine holds a sheet's whole rectangle, empty cells too
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"')


class _Sheet(NamedTuple):
    cells: CalamineSheet
    titles: int
    names: list[str]


class Workbook:
    def __init__(self, file: File, hints: Collection[str], options: FileOptions) -> None:
        self.file, self.decimal = file, options.decimal or "."
        try:
            _check_size(file)
            with file.path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
                self.is_one_of_several = len(book.sheet_names) > 1
                names = self._sheet_names(book, options.sheet)
                offered = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
                self.sheet = self._choose(offered, hints)
        except (CalamineError, zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
            raise InputError(
                "{file} is not a workbook that can be opened ({error}). Save it again as xlsx, "
                "with no password.",
                file=file.name,
                error=error,
            ) from None
        self.names = self.sheet.names

    def estimated_rows(self) -> int:
        return max(self.sheet.cells.height - self.sheet.titles - 1, 0)

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        return dict.fromkeys(wanted, pl.String())

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        cells, titles, names = self.sheet
        where = say("sheet {sheet} of {file}", sheet=quote(cells.name), file=self.file.name)

        def records() -> Iterator[Record]:
            return islice(_records(cells, self.decimal), titles + 1, None)

        def place(row: int) -> str:
            return say("row {row} of {file}", row=next(islice(records(), row, None))[0], file=where)

        positions = locate(wanted, names, f"The {where}")
        remarks = (say("sheet {sheet}", sheet=cells.name),) * self.is_one_of_several

        def checked() -> Iterator[Record]:
            rest, last = records(), deque[Record](maxlen=ROWS_SEARCHED)
            yield from (first := list(islice(rest, ROWS_SEARCHED)))
            for record in rest:
                last.append(record)
                yield record
            if ends := [*first, *last]:
                cells = [row for _, row in ends]
                check_margins(
                    cells,
                    positions,
                    wanted,
                    lambda at: say("row {row} of {file}", row=ends[at][0], file=where),
                )

        return text_stretches(checked(), positions, place, remarks + title_remarks(titles))

    def _sheet_names(self, book: CalamineWorkbook, sheet: str | int | None) -> list[str]:
        if sheet is None:
            return [
                each.name
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
        names = book.sheet_names
        known = {str(at): name for at, name in enumerate(names, 1)}
        if isinstance(sheet, str):
            known |= {fold(name): name for name in names}
        if (key := fold(str(sheet))) not in known:
            raise InputError(
                "{file} has no sheet {sheet}.{nearest} Pass one of {names}, or its position from "
                "1, as sheet= (--sheet).",
                file=self.file.name,
                sheet=quote(sheet),
                nearest=suggestion(sheet, names),
                names=listing(names),
            )
        return [known[key]]

    def _choose(self, offered: Iterator[CalamineSheet], hints: Collection[str]) -> _Sheet:
        """The one sheet that has the requested columns, or else the nearest to it."""
        sheets = []
        for cells in offered:
            if top := [row for _, row in islice(_records(cells), ROWS_SEARCHED)]:
                titles = find_header(top, hints)
                sheets.append(_Sheet(cells, titles, top[titles]))
        if not sheets:
            raise InputError(
                "{file} is empty. Check the file, and sheet= (--sheet).", file=self.file.name
            )
        counts = [len(hints) - len(absent(hints, sheet.names)) for sheet in sheets]
        found = max(counts)
        nearest = [sheet for sheet, count in zip(sheets, counts, strict=True) if count == found]
        rivals = [sheet.cells.name for sheet in nearest]
        if found and len(rivals) > 1:
            raise InputError(
                "Several sheets of {file} have these columns: {rivals}. Choose one with sheet= "
                "(--sheet).",
                file=self.file.name,
                rivals=listing(rivals),
            )
        return max(nearest, key=lambda sheet: sheet.cells.height)


def _records(sheet: CalamineSheet, decimal: str = ".") -> Iterator[Record]:
    if sheet.start is None:
        return
    rows: Iterator[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        if not is_blank(cells := [_text(cell, decimal) for cell in row]):
            yield number, cells


def _text(cell: object, decimal: str) -> str:
    """A float's shortest spelling reads back as the same float."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_size(file: File) -> None:
    if file.start(2) != b"PK":
        return
    with zipfile.ZipFile(file.path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            raise InputError(
                "{file} unpacks to over {most_unpacked:,} MiB, the limit for a workbook. Save the "
                "sheet as CSV.",
                file=file.name,
                most_unpacked=MOST_UNPACKED >> 20,
            )
        for name in archive.namelist():
            with archive.open(name) as member:
                last = _LAST_CELL.search(member.read(4096))
            if last:
                width = reduce(lambda total, letter: 26 * total + letter - 64, last[1], 0)
                if width * int(last[2]) > MOST_CELLS:
                    raise InputError(
                        "A sheet of {file} reaches cell {last}, past the limit of {most_cells:,} "
                        "cells. Delete the unused rows and columns.",
                        file=file.name,
                        last=(last[1] + last[2]).decode(),
                        most_cells=MOST_CELLS,
                    )
