"""Sentences about the size of a sample, for a task whose units are queries rather than rows."""

import re
from functools import partial

from cutline.text import Text, say
from cutline.views.content.document import Document, map_texts
from cutline.views.language import translate

# Where "rows" are the units of a test. Elsewhere they are a file's or a table's, and stay rows.
_OF_UNITS = re.compile(
    r"(?i)(these|same|few|many|more|other|neighbouring|all the|thirds of the|show the) rows"
    r"|rows (like|enough|and clusters)|at hand|too small to|^rows($| \()"
    r"|^(about |with only )?\{rows:,\} rows($|,| in \{c)|^without \{rows:,\} rows of"
)
_ROWS = re.compile(r"(?<!\{)\b[Rr]ows\b")
_KOREAN_ROWS = re.compile(r"(\{rows:,\})?(?<![가-힣])행(으로|[이을은과]\b)?")


def _korean(match: re.Match[str]) -> str:
    from cutline.views.particles import particle

    noun = f"쿼리 {match[1]}개" if match[1] else "쿼리"
    return noun + particle(noun, match[2]) if match[2] else noun


def text_in(unit: str, text: str) -> str:
    """One of Cutline's own sentences, in terms of a task's unit. Users' names stay as they are."""
    if unit == "rows" or not isinstance(text, Text) or text.korean is not None:
        return text
    fields = {
        name: text_in(unit, value) if isinstance(value, Text) else value
        for name, value in text.fields.items()
    }
    if not _OF_UNITS.search(text.template):
        return say(text.template, **fields)
    from cutline.views.korean import KOREAN

    english = _ROWS.sub(lambda word: unit if word[0] == "rows" else unit.title(), text.template)
    korean = _KOREAN_ROWS.sub(_korean, KOREAN.get(text.template, english))
    reworded = say(english, **fields)
    reworded.korean = translate(say(korean, **fields), "ko")
    return reworded


def document_in(unit: str, document: Document) -> Document:
    return document if unit == "rows" else map_texts(document, partial(text_in, unit))
