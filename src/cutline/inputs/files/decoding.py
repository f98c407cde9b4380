"""Bytes become lines of UTF-8."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from math import inf
from typing import TextIO

from cutline.errors import InputError
from cutline.inputs.files.storage import CHUNK, File, spool
from cutline.text import say

ENCODINGS = ["utf_8", "utf_16", "cp949"]  # with CP1252 added, files with little Korean garble
# Other code pages often pass for CP949 too, as Hanja and rare syllables: Women’s becomes Women뭩.
_EVERYDAY_HANGUL = re.compile(rb"(?:[\0-\x7f]|(?![\xb0-\xc8][\xa1-\xfe])..)*+..", re.DOTALL)
LONGEST_LINE = 1 << 24
_SAMPLE, _SAMPLES_SEARCHED = 1 << 18, 128
_FIX = (
    "Pass its encoding as encoding= (--encoding), such as cp1252 (Western), cp949 (Korean), cp932 "
    "(Japanese) or cp1251 (Russian), or save it as CSV UTF-8."
)


def as_utf8(file: File, encoding: str | None) -> tuple[File, tuple[str, ...]]:
    """The file in UTF-8, and a remark if it was not."""
    if encoding not in file.in_utf8:
        file.in_utf8[encoding] = _recoded(file, codecs.lookup(encoding or _detect(file)).name)
    text, remarks = file.in_utf8[encoding]
    return text or file, remarks


def _recoded(file: File, encoding: str) -> tuple[File | None, tuple[str, ...]]:
    if encoding.startswith("utf-8"):
        return None, ()
    with text_stream(file, encoding) as stream:
        text = spool(map(str.encode, iter(partial(stream.read, CHUNK), "")), file.name)
    return text, (say("encoding {encoding}", encoding=encoding.upper()),)


@contextmanager
def text_stream(file: File, encoding: str = "utf-8-sig") -> Iterator[TextIO]:
    """The file as text, with its line endings as they are."""
    try:
        with file.path.open(encoding=encoding, newline="") as stream:
            yield stream
    except UnicodeError:
        raise _undecodable(file, encoding.removesuffix("-sig")) from None


def lines(file: File) -> Iterator[str]:
    """The lines of a UTF-8 file, each with its ending, whichever that is."""
    with text_stream(file) as stream:
        for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise InputError(
                    "Line {number} of {file} reaches the limit of {longest_line:,} characters. "
                    "Save one row a line, without the longest columns.",
                    number=number,
                    file=file.name,
                    longest_line=LONGEST_LINE,
                )
            yield line


def _detect(file: File) -> str:
    sample = _sample(file)
    if not sample:
        return "utf-8"
    from charset_normalizer import from_bytes

    # No threshold: a table of numbers is not prose, and would be judged a mess.
    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=inf, enable_fallback=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    encoding = next((name for name in ENCODINGS if name in possible), None)
    if b"\0" in sample[:512] and encoding != "utf_16":
        raise InputError(
            "{file} has NUL bytes, and is not Parquet, Arrow or a workbook. If it is text, pass "
            "its encoding as encoding= (--encoding), such as utf-16-le.",
            file=file.name,
        )
    if encoding is None or (encoding == "cp949" and not _EVERYDAY_HANGUL.match(sample)):
        raise _undecodable(file, "utf-8")
    return encoding


def _sample(file: File) -> bytes:
    """The first stretch that is more than ASCII, as only that can tell encodings apart."""
    with file.path.open("rb") as stream:
        for block in islice(iter(partial(stream.read, _SAMPLE), b""), _SAMPLES_SEARCHED):
            if b"\0" in block[:512]:
                return block
            if not block.isascii():
                return block + stream.readline(LONGEST_LINE)
    return b""


def _undecodable(file: File, encoding: str) -> InputError:
    line = 1
    try:
        with file.path.open(encoding=encoding, errors="replace") as stream:
            while chunk := stream.read(CHUNK):
                sound, damage, _ = chunk.partition("\ufffd")
                line += sound.count("\n")
                if damage:
                    break
    except UnicodeError:  # UTF-16 refuses to start without its byte-order mark
        line = 1
    return InputError(
        "Line {line} of {file} is not {encoding} text. {fix}",
        line=line,
        file=file.name,
        encoding=encoding.upper(),
        fix=say(_FIX),
    )
