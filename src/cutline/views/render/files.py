"""Writing a file whole or not at all, and never over an input or a file of another kind."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cutline.errors import InputError, quote
from cutline.text import say

_HTML = b"<!doctype html"
_SIGNATURES = {
    ".html": _HTML, ".htm": _HTML, ".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF",
    ".tif": b"II*\0", ".tiff": b"II*\0",
}  # fmt: skip


def check_destination(path: str | os.PathLike[str], inputs: Iterable[Path]) -> Path:
    target = Path(path).expanduser()
    if target.is_dir() or not target.parent.is_dir():
        problem = "is a folder" if target.is_dir() else "is in a folder that does not exist"
        raise InputError(
            "{path} {problem}. Name a file to write.", path=quote(str(path)), problem=say(problem)
        )
    if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(
            "{path} is an input, which Cutline never writes over. Name another file.",
            path=quote(str(path)),
        )
    return target


def _is_another_kind(target: Path, content: bytes) -> bool:
    """Whether it exists, and neither its name nor its first bytes are like those of `content`."""
    if not target.is_file() or content.startswith(_SIGNATURES.get(target.suffix.lower(), ())):
        return False
    with target.open("rb") as existing:
        return not content.startswith(existing.read(14))


def another_kind(target: Path) -> InputError:
    return InputError(
        "{target} is a file of another kind, which Cutline never writes over. Name another file.",
        target=quote(str(target)),
    )


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the target's place only if the block ends without an error."""
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            with target.open("wb") as file:
                yield file
            return
        final = target.resolve()
        draft = final.with_name(f".cutline-{secrets.token_hex(8)}")
        try:
            draft.touch(final.stat().st_mode & 0o777 if final.exists() else 0o666, exist_ok=False)
            with draft.open("wb") as file:
                yield file
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:  # under the name that was asked for, not the draft's
        raise OSError(error.errno, error.strerror or str(error), str(target)) from None


def write_whole(target: Path, content: bytes) -> Path:
    if _is_another_kind(target, content):
        raise another_kind(target)
    with replacing(target) as file:
        file.write(content)
    return target
