"""Documents in a terminal."""

from dataclasses import dataclass
from io import StringIO

from rich import box
from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from cutline.views.content.document import Beside, Cell, Document, Grid, Line, as_cell, visible

PAGE_WIDTH = 100  # where there is no terminal to ask
_STYLES = {
    "": "",
    "strong": "bold",
    "quiet": "dim",
    "good": "bold green",
    "bad": "bold red",
    "caution": "yellow",
}
_WIDEST_NAME, _SHORT_NAME = 36, 12


def _text(cell: str | Cell) -> Text:
    cell = as_cell(cell)
    text = Text.assemble((visible(cell.text), _STYLES.get(cell.tone, "")))
    return text.append(f" {visible(cell.aside)}", "dim") if cell.aside else text


def _tables(grid: Grid, width: int) -> list[Table]:
    """The grid, continued in further tables rather than cut off where it is too wide."""
    rows = [[_text(cell) for cell in row] for row in grid.rows]
    widths = [
        max(min(cell_len(visible(name)), _WIDEST_NAME), *(row[column].cell_len for row in rows), 0)
        for column, name in enumerate(grid.header)
    ]
    if sum(widths) + 2 * (len(widths) - 1) > width:  # names wrap only for lack of room
        room = width - sum(wide + 2 for wide in widths[grid.keys :])
        longest = max(room, _SHORT_NAME) if grid.spare_note else _WIDEST_NAME
        widths[: grid.keys] = [min(wide, longest) for wide in widths[: grid.keys]]
    keys = list(range(grid.keys))
    pages = [keys.copy()]
    for column in range(grid.keys, len(widths)):
        needed = sum(widths[shown] + 2 for shown in pages[-1]) + widths[column]
        if needed > width and pages[-1] != keys and not grid.prose:
            pages.append(keys.copy())
        pages[-1].append(column)
    tables = []
    for page in pages:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for column in page:
            table.add_column(
                Text(visible(grid.header[column])),
                justify="left" if column < grid.keys or grid.prose else "right",
                overflow="fold",
                max_width=None if grid.prose else widths[column],
                no_wrap=grid.prose and column < grid.keys,
            )
        for row in rows:
            table.add_row(*(row[column] for column in page))
        tables.append(table)
    return tables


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
