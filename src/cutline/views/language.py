"""Sentences in the reader's language."""

from cutline.errors import InputError
from cutline.text import Text
from cutline.views.content.document import Beside, Block, Cell, Document, Grid, Line


def translate(text: str, lang: str) -> str:
    """Only Cutline's own sentences change. Users' names are plain strings, and stay as they are."""
    if lang == "en" or not isinstance(text, Text):
        return text
    from cutline.views.korean import KOREAN
    from cutline.views.particles import with_particles

    if text.korean is not None:
        return text.korean
    fields = {
        name: translate_message(value, lang) if isinstance(value, Text | InputError) else value
        for name, value in text.fields.items()
    }
    return with_particles(KOREAN.get(text.template, text.template), fields).format(**fields)


def translate_message(message: str | Exception, lang: str) -> str:
    """A refusal, warning or definition. It is Cutline's own, so a plain string is looked up too."""
    if isinstance(message, Exception):
        return translate_message(message.args[0], lang) if message.args else ""
    if lang == "en" or isinstance(message, Text):
        return translate(message, lang)
    from cutline.views.korean import KOREAN

    return KOREAN.get(message, message)


def _cell(cell: str | Cell, lang: str) -> str | Cell:
    if isinstance(cell, Cell):
        return Cell(translate(cell.text, lang), translate(cell.aside, lang), cell.tone)
    return translate(cell, lang)


def _grid(grid: Grid, lang: str) -> Grid:
    return grid._replace(
        header=[translate(name, lang) for name in grid.header],
        rows=[[_cell(cell, lang) for cell in row] for row in grid.rows],
        title=translate(grid.title, lang),
    )


def _block(block: Block, lang: str) -> Block:
    if isinstance(block, Line):
        return Line(translate(block.text, lang), block.tone)
    if isinstance(block, Beside):
        return Beside([_grid(grid, lang) for grid in block.grids], translate(block.title, lang))
    return _grid(block, lang)


def translated(document: Document, lang: str) -> Document:
    return document if lang == "en" else [_block(block, lang) for block in document]
