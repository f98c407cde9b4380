"""Writing a file whole or not at all, and never over an input."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from cutline.errors import InputError, quote


def check_destination(path: str | os.PathLike[str], inputs: Iterable[Path]) -> Path:
    target = Path(path).expanduser()
    if target.is_dir() or not target.parent.is_dir():
        problem = "is a folder" if target.is_dir() else "is in a folder that does not exist"
        raise InputError(f"{quote(str(path))} {problem}. Name a file to write.")
    if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(
            f"{quote(str(path))} is an input, which Cutline never writes over. Name another file."
        )
    return target


def write_whole(target: Path, content: bytes) -> Path:
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            target.write_bytes(content)
            return target
        final = target.resolve()
        draft = final.with_name(f".cutline-{secrets.token_hex(8)}")
        try:
            draft.touch(final.stat().st_mode & 0o777 if final.exists() else 0o666, exist_ok=False)
            draft.write_bytes(content)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{quote(str(target))} cannot be written: {error.strerror}.") from None
    return target
