"""A JSON array becomes JSON Lines, an item at a time, so that it need not fit in memory."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from cutline.errors import InputError
from cutline.inputs.files.decoding import LONGEST_LINE, text_stream
from cutline.inputs.files.storage import CHUNK, File, spool

_GAP = re.compile(r"\s*([\[,\]]?)\s*")


def as_json_lines(file: File) -> File:
    """A copy with each item on a line of its own."""
    if file.in_lines is None:
        with text_stream(file) as stream:
            file.in_lines = spool(_items(stream, file.name), file.name)
    return file.in_lines


def _items(stream: TextIO, name: str) -> Iterator[bytes]:
    decoder, text, done, items = json.JSONDecoder(), "", 0, 0
    while True:
        gap = _GAP.match(text, done)
        assert gap is not None
        stop = (
            _end_of_value(decoder, text, gap.end()) if gap[1] == ("," if items else "[") else None
        )
        if stop is not None:
            item = text[gap.end() : stop]  # JSON has no line breaks inside its strings
            yield item.replace("\n", " ").replace("\r", " ").encode() + b"\n"
            done, items = stop, items + 1
        elif len(text) - done < LONGEST_LINE and (more := stream.read(CHUNK)):
            text, done = text[done:] + more, 0
        elif gap[1] == "]" and gap.end() == len(text):
            return
        else:
            raise InputError(
                "The JSON array in {name} is broken or cut short after {items:,} whole items, or "
                "the next is over {longest_line:,} characters long. Save it again.",
                name=name,
                items=items,
                longest_line=LONGEST_LINE,
            )


def _end_of_value(decoder: json.JSONDecoder, text: str, start: int) -> int | None:
    try:
        return decoder.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None
