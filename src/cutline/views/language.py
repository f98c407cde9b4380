"""Sentences in the reader's language."""

import re

from cutline.errors import InputError
from cutline.text import Text, say
from cutline.views.content.document import Beside, Block, Cell, Document, Grid, Line

# The one name in users' data that is ours. In quotes it is there to be typed, so it stays.
_MISSING_SLICE = re.compile(r"\(missing\)(?!')")


def translate(text: str, lang: str) -> str:
    """Only Cutline's own sentences change. Users' names are plain strings, and stay as they are."""
    if lang == "en":
        return text
    if not isinstance(text, Text):
        return _MISSING_SLICE.sub("(결측)", text) if "(missing)" in text else text
    from cutline.views.korean import KOREAN
    from cutline.views.particles import fitted

    if text.korean is not None:
        return text.korean
    if not text.fields:
        return KOREAN.get(text.template, text)
    fields = {name: _field(value, lang) for name, value in text.fields.items()}
    return fitted(KOREAN.get(text.template, text.template), fields).format(**fields)


def _field(value: object, lang: str) -> object:
    if isinstance(value, InputError):
        return translate_message(value, lang)
    return translate(value, lang) if isinstance(value, str) else value


def translate_message(message: str | Exception, lang: str) -> str:
    """A refusal or warning. It is Cutline's own, so a plain string is looked up too."""
    if isinstance(message, Exception):
        first = message.args[0] if message.args else ""
        message = first if isinstance(first, Text) else str(message)
    return str(translate(say(message), lang))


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
