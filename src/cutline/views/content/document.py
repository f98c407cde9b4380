"""What to show, apart from how: the terminal, Markdown and notebooks all render these blocks."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    text: str
    tone: str = ""  # "", "strong", "quiet", "good", "bad" or "caution"


class Cell(NamedTuple):
    text: str
    aside: str = ""  # shown quietly after the text
    tone: str = ""


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    title: str = ""
    keys: int = 1  # leading columns that name a row
    prose: bool = False  # whether the other columns are sentences rather than numbers
    spare_note: str = ""  # if given, a narrow terminal drops the last column and says this

    def without(self, *columns: int) -> "Grid":
        kept = [column for column in range(len(self.header)) if column not in columns]
        return self._replace(
            header=[self.header[column] for column in kept],
            rows=[[row[column] for column in kept] for row in self.rows],
            keys=sum(column < self.keys for column in kept),
        )


class Beside(NamedTuple):
    grids: Sequence[Grid]
    title: str = ""


Block: TypeAlias = Line | Grid | Beside
Document: TypeAlias = list[Block]


def as_cell(cell: str | Cell) -> Cell:
    return cell if isinstance(cell, Cell) else Cell(cell)


def map_texts(document: Document, change: Callable[[str], str]) -> Document:
    """The same blocks, with a change made to each of their texts."""

    def of_cell(cell: str | Cell) -> str | Cell:
        if isinstance(cell, Cell):
            return Cell(change(cell.text), change(cell.aside), cell.tone)
        return change(cell)

    def of_grid(grid: Grid) -> Grid:
        return grid._replace(
            header=list(map(change, grid.header)),
            rows=[list(map(of_cell, row)) for row in grid.rows],
            title=change(grid.title),
            spare_note=change(grid.spare_note),
        )

    def of_block(block: Block) -> Block:
        if isinstance(block, Line):
            return Line(change(block.text), block.tone)
        if isinstance(block, Beside):
            return Beside(list(map(of_grid, block.grids)), change(block.title))
        return of_grid(block)

    return list(map(of_block, document))


def visible(text: str) -> str:
    """Spell out control codes, so that users' text cannot move a cursor or reorder a line."""
    return _INVISIBLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
