"""Pipes and compressed files become plain files on disk, so that every reader can seek and read twice."""

import errno
import os
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from polars.exceptions import PanicException, PolarsError

from cutline.errors import InputError
from cutline.inputs.files.compression import Stream, decompressed
from cutline.text import say

CHUNK = 1 << 20
FREELY_UNPACKED = 1 << 30  # past this size, a compressed file may grow only so many times
MOST_GROWTH = 200
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class File:
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.in_utf8: dict[str | None, tuple[File | None, tuple[str, ...]]] = {}  # by encoding
        self.in_lines: File | None = None  # a JSON array, with an item on each line

    def start(self, size: int) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Whatever the system or a library says of a bad file becomes a refusal."""
    try:
        yield
    except (OSError, EOFError, zlib.error, PolarsError, PanicException) as error:
        raise _unreadable(name, error) from None


def _unreadable(name: str, error: BaseException) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError("{name} cannot be read: {strerror}.", name=name, strerror=error.strerror)
    reason = str(error).partition("\n")[0][:120].rstrip(".")
    return InputError(
        "{name} is damaged or cut short ({reason}). Save or copy it again.",
        name=name,
        reason=say(reason),
    )


def spool(chunks: Iterable[bytes], name: str) -> File:
    """A private temporary file that lasts as long as anything may still look up a line in it."""
    try:
        descriptor, path = tempfile.mkstemp(prefix="cutline-")
    except OSError as error:
        raise _no_room(name, error) from None
    file = File(Path(path), name)
    remove = weakref.finalize(file, file.path.unlink, missing_ok=True)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.writelines(chunks)
    except BaseException as error:
        remove()  # now, since a traceback may keep the file alive for long
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise _no_room(name, error) from None
        raise
    return file


def _no_room(name: str, error: OSError) -> InputError:
    return InputError(
        "{name} cannot be copied to the temporary folder {tempdir} ({strerror}). Make room there, "
        "or set TMPDIR to a folder that has room.",
        name=name,
        tempdir=tempfile.tempdir or "",
        strerror=error.strerror,
    )


def local_file(path: Path, name: str, known: File | None) -> File:
    """`known` is the file as it was last opened, if it shows no change since."""
    if path.is_file():
        return known or _unpacked(File(path.absolute(), name))
    if known is None or not path.is_fifo():
        with path.open("rb") as pipe:
            return _unpacked(spool(_chunks(pipe), name))
    # A pipe that was drained has more only if a new writer is there. None is waited for.
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        os.set_blocking(pipe.fileno(), True)
        return _unpacked(spool(_chunks(pipe), name)) if pipe.peek(1) else known


def standard_input() -> File:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    return _drained(sys.stdin)


@lru_cache(1)  # the stream passes once, but its names may be asked for before its rows
def _drained(stream: Any) -> File:
    chunks = _chunks(stream.buffer) if hasattr(stream, "buffer") else [stream.read().encode()]
    return _unpacked(spool(chunks, "standard input"))


def _chunks(stream: Stream) -> Iterator[bytes]:
    return iter(partial(stream.read, CHUNK), b"")


def _unpacked(file: File) -> File:
    with decompressed(file.path, file.name) as content:
        return file if content is None else spool(_within_limit(content, file), file.name)


def _within_limit(content: Stream, packed: File) -> Iterator[bytes]:
    room = max(FREELY_UNPACKED, MOST_GROWTH * packed.path.stat().st_size)
    for chunk in _chunks(content):
        if (room := room - len(chunk)) < 0:
            raise InputError(
                "{packed} unpacks to over {most_growth} times its size. If it is a table, unpack "
                "it first.",
                packed=packed.name,
                most_growth=MOST_GROWTH,
            )
        yield chunk
