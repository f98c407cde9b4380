"""Bytes become lines of UTF-8."""

import codecs
from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import inf

from cutline.errors import InputError
from cutline.inputs.files.storage import CHUNK, File, spool
from cutline.text import say

ENCODINGS = ["utf_8", "utf_16", "cp949"]  # with CP1252 added, files with little Korean garble
LONGEST_LINE = 1 << 24
_SAMPLE, _SAMPLES_SEARCHED = 1 << 18, 128
_FIX = "Pass its encoding as encoding= (--encoding), such as cp1252, or save it as CSV UTF-8."


def as_utf8(file: File, encoding: str | None) -> tuple[File, tuple[str, ...]]:
    """The file in UTF-8, and a remark if it was not."""
    if encoding not in file.in_utf8:
        file.in_utf8[encoding] = _recoded(file, codecs.lookup(encoding or _detect(file)).name)
    text, remarks = file.in_utf8[encoding]
    return text or file, remarks


def _recoded(file: File, encoding: str) -> tuple[File | None, tuple[str, ...]]:
    if encoding.startswith("utf-8"):
        return None, ()
    text = spool((chunk.encode() for chunk in _decoded(file, encoding)), file.name)
    return text, (say("encoding {encoding}", encoding=encoding.upper()),)


def lines(file: File) -> Iterator[str]:
    """The lines of a UTF-8 file, each with its ending, whichever that is."""
    try:
        with file.path.open(encoding="utf-8-sig", newline="") as stream:
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), ""), 1):
                if len(line) == LONGEST_LINE:
                    raise InputError(
                        f"Line {number} of {file.name} reaches the limit of {LONGEST_LINE:,} "
                        "characters. Save one row a line, without the longest columns."
                    )
                yield line
    except UnicodeError:
        raise _undecodable(file, "utf-8") from None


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
            f"{file.name} has NUL bytes, and is not Parquet, Arrow or a workbook. "
            "If it is text, pass its encoding as encoding= (--encoding), such as utf-16-le."
        )
    if encoding is None:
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


def _decoded(file: File, encoding: str) -> Iterator[str]:
    try:
        with file.path.open(encoding=encoding, newline="") as stream:
            yield from iter(partial(stream.read, CHUNK), "")
    except UnicodeError:
        raise _undecodable(file, encoding) from None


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
    return InputError(f"Line {line} of {file.name} is not {encoding.upper()} text. {_FIX}")
