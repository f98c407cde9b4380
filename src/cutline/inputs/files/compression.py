"""Compressed files, known by their first bytes, as streams of what they hold."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from cutline.errors import InputError, listing

Stream = IO[bytes] | BufferedIOBase
_WORKBOOK_MEMBERS = ("xl/", "[Content_Types].xml", "mimetype")


@contextmanager
def _damage_as_os_error(*errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise OSError(str(error)) from None


def _gzip(path: Path, name: str) -> Iterator[Stream]:
    import gzip

    with gzip.open(path) as stream:
        yield stream


def _bzip2(path: Path, name: str) -> Iterator[Stream]:
    import bz2

    with bz2.open(path) as stream:
        yield stream


def _xz(path: Path, name: str) -> Iterator[Stream]:
    import lzma

    with _damage_as_os_error(lzma.LZMAError), lzma.open(path) as stream:
        yield stream


def _zstd(path: Path, name: str) -> Iterator[Stream]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    with _damage_as_os_error(zstd.ZstdError), zstd.open(path) as stream:
        yield stream


def _zip(path: Path, name: str) -> Iterator[Stream | None]:
    import lzma
    import zipfile

    with _damage_as_os_error(zipfile.BadZipFile, lzma.LZMAError), zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.namelist()
            if not member.endswith("/") and not Path(member).name.startswith(".")  # macOS adds some
        ]
        if any(member.startswith(_WORKBOOK_MEMBERS) for member in members):
            yield None
            return
        if len(members) != 1:
            raise InputError(
                "{name} is a zip archive of {n_members:,} files ({members}). Unpack it, and name "
                "the table or a glob of its parts.",
                name=name,
                n_members=len(members),
                members=listing(members, 6),
            )
        try:
            stream = archive.open(members[0])
        except RuntimeError:
            raise InputError(
                "{name} has a password, or a compression that Python lacks. Unpack it first.",
                name=name,
            ) from None
        with stream:
            yield stream


_OPENERS: dict[bytes, Callable[[Path, str], Iterator[Stream | None]]] = {
    rb"\x1f\x8b": _gzip,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": _bzip2,
    rb"\xfd7zXZ\0": _xz,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _zstd,
    rb"PK\x03\x04": _zip,
}


@contextmanager
def decompressed(path: Path, name: str) -> Iterator[Stream | None]:
    """What a compressed file holds, or None for any other file. A workbook is not unpacked."""
    with path.open("rb") as stream:
        start = stream.read(16)
    opener = next((opener for magic, opener in _OPENERS.items() if re.match(magic, start)), None)
    if opener is None:
        yield None
    else:
        with contextmanager(opener)(path, name) as content:
            yield content
