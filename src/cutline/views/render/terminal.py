"""Documents in a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from typing import NamedTuple, TypeAlias

from rich import box
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from cutline.views.content.document import Beside, Cell, Document, Grid, Line, as_cell, visible

PAGE_WIDTH = 100  # where there is no terminal to ask
_STYLES = {
    "strong": Style(bold=True),
    "quiet": Style(dim=True),
    "good": Style(bold=True, color="green"),
    "bad": Style(bold=True, color="red"),
    "caution": Style(color="yellow"),
}
_WIDEST_NAME, _SHORT_NAME, _NARROWEST = 36, 12, 2  # a Korean letter is two columns wide
_GAP = Segment("  ")
_Styled: TypeAlias = list[Segment]


def _styled(cell: str | Cell) -> _Styled:
    cell = as_cell(cell)
    text = Segment(visible(cell.text), _STYLES.get(cell.tone))
    return [text, Segment(f" {visible(cell.aside)}", _STYLES["quiet"])] if cell.aside else [text]


class _Column(NamedTuple):
    cells: list[_Styled]  # the heading comes first
    lengths: list[int]
    width: int
    flush_left: bool
    wraps: bool

    def lines(self, console: Console, row: int) -> list[_Styled]:
        """One cell, padded to the column's width, on as many lines as it needs."""
        cell = self.cells[row]
        if (length := self.lengths[row]) <= self.width:
            return [self.padded(cell, length)]
        text = Text.assemble(*((part.text, part.style or "") for part in cell))
        lines = text.wrap(console, self.width, overflow="fold")
        for line in lines:
            line.rstrip()
        return [self.padded(list(line.render(console)), line.cell_len) for line in lines]

    def padded(self, line: _Styled, length: int) -> _Styled:
        if length == self.width:
            return line
        room = Segment(" " * (self.width - length))
        return [*line, room] if self.flush_left else [room, *line]


def _table_width(columns: Sequence[_Column]) -> int:
    return sum(column.width + len(_GAP.text) for column in columns) - len(_GAP.text)


@dataclass(frozen=True)
class _Table:
    """Columns side by side. Rich's own table measures and wraps every cell, which takes seconds."""

    columns: Sequence[_Column]

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(_table_width(self.columns), _table_width(self.columns))

    def _fitted(self, width: int) -> list[_Column]:
        """The widest columns that may wrap give way, and then the others."""
        columns = list(self.columns)
        for _ in range(_table_width(columns) - width):
            ranks = [(c.wraps and c.width > _NARROWEST, c.width) for c in columns]
            at = ranks.index(max(ranks))
            if columns[at].width > _NARROWEST:
                columns[at] = columns[at]._replace(width=columns[at].width - 1)
        return columns

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns, segments = self._fitted(options.max_width), []
        for row in range(len(columns[0].cells)):
            cells = [column.lines(console, row) for column in columns]
            height = max(map(len, cells))
            for column, lines in zip(columns, cells, strict=True):
                while len(lines) < height:  # headings rest on the rule
                    lines.insert(len(lines) if row else 0, column.padded([], 0))
            for line in zip(*cells, strict=True):
                segments += [part for cell in line for part in (_GAP, *cell)][1:]
                segments.append(Segment.line())
            if row == 0:
                rule = box.SIMPLE_HEAD.substitute(options).head_row_horizontal
                segments += [Segment(rule * _table_width(columns)), Segment.line()]
        yield Segments(segments)


def _tables(grid: Grid, width: int) -> list[_Table]:
    """The grid, continued in further tables rather than cut off where it is too wide."""
    columns = []
    for index, name in enumerate(grid.header):
        cells = [_styled(Cell(name, tone="strong")), *(_styled(row[index]) for row in grid.rows)]
        lengths = list(map(Segment.get_line_length, cells))
        widest = max([lengths[0] if grid.prose else min(lengths[0], _WIDEST_NAME), *lengths[1:]])
        is_key = index < grid.keys
        columns.append(
            _Column(cells, lengths, widest, is_key or grid.prose, not (is_key and grid.prose))
        )
    if grid.prose:
        return [_Table(columns)]
    keys = columns[: grid.keys]
    if _table_width(columns) > width:  # names wrap only for lack of room
        room = width - _table_width(columns[grid.keys :]) - len(_GAP.text)
        longest = max(room, _SHORT_NAME) if grid.spare_note else _WIDEST_NAME
        keys = [key._replace(width=min(key.width, longest)) for key in keys]
    pages = [keys.copy()]
    for column in columns[grid.keys :]:
        if _table_width([*pages[-1], column]) > width and len(pages[-1]) > len(keys):
            pages.append(keys.copy())
        pages[-1].append(column)
    return list(map(_Table, pages))


@dataclass(frozen=True)
class Page:
    """A document that Rich can print, at whatever width it has."""

    document: Document

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for previous, block in zip([None, *self.document], self.document, strict=False):
            follows_on = isinstance(block, Line) and block.tone not in ("strong", "good", "bad")
            if previous is not None and not (follows_on and isinstance(previous, Line)):
                yield ""
            if isinstance(block, Line):
                yield Text(visible(block.text), _STYLES.get(block.tone, ""))
                continue
            if block.title:
                yield Text(visible(block.title), "bold")
            if isinstance(block, Beside):
                tables = [t for grid in block.grids for t in _tables(grid, options.max_width)]
                yield Columns(tables, padding=(1, 5))
                continue
            tables = _tables(block, options.max_width)
            if shortened := len(tables) > 1 and block.spare_note:
                tables = _tables(block.without(len(block.header) - 1), options.max_width)
            for index, table in enumerate(tables):
                if index:
                    yield ""
                yield table
            if shortened:
                yield Text(shortened, _STYLES["quiet"])


def plain(document: Document) -> str:
    text = StringIO()
    console = Console(file=text, width=PAGE_WIDTH, color_system=None, force_jupyter=False)
    console.print(Page(document))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
