"""Sentences in the reader's language."""

import re
from typing import TYPE_CHECKING

from cutline.errors import InputError
from cutline.text import Text, say
from cutline.views.content.document import Document, map_texts

if TYPE_CHECKING:
    from cutline.formulas import Metric

# The one name in users' data that is ours. In quotes it is there to be typed, so it stays.
_MISSING_SLICE = re.compile(r"\(missing\)(?!')")


def translate(text: str, lang: str, in_message: bool = False) -> str:
    """Only Cutline's own sentences change. Users' names are plain strings, and stay as they are.

    A refusal quotes users' names, so there a bare phrase such as "standard input" is ours too.
    """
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
    fields = {name: _field(value, lang, in_message) for name, value in text.fields.items()}
    return fitted(KOREAN.get(text.template, text.template), fields).format(**fields)


def names_in(metric: "Metric", lang: str) -> list[str]:
    """A metric's aliases, after any names that it has in this language."""
    from cutline.formulas.registry import KOREAN_SYNONYMS

    if lang == "en":
        return list(metric.aliases)
    korean = [metric.korean, *(s for s, usual in KOREAN_SYNONYMS.items() if usual == metric.korean)]
    return [*(name for name in korean if not name.isascii()), *metric.aliases]


def _field(value: object, lang: str, in_message: bool) -> object:
    if isinstance(value, InputError):
        return translate_message(value, lang)
    if not isinstance(value, str):
        return value
    return translate(say(value) if in_message and " " in value else value, lang, in_message)


def translate_message(message: str | Exception, lang: str) -> str:
    """A refusal, warning or definition: Cutline's own, so a plain string is looked up too."""
    if isinstance(message, Exception):
        first = message.args[0] if message.args else ""
        message = first if isinstance(first, Text) else str(message)
    return str(translate(say(message), lang, in_message=True))


def translated(document: Document, lang: str) -> Document:
    return document if lang == "en" else map_texts(document, lambda text: translate(text, lang))
