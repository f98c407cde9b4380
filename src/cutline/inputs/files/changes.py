"""The check that files are still as they were, so that no result blends two versions of them."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cutline.errors import InputError
from cutline.inputs.files.paths import Source, input_paths
from cutline.inputs.files.storage import reading

Version = tuple[int | None, ...]
_EDGE = 1 << 16


def version(path: Path) -> Version:
    """Differs once the file has been written to or replaced."""
    status = path.stat()
    # File times are coarse, so a quick rewrite to the same size shows only in the content.
    edges = _edges(path, status.st_size) if path.is_file() else None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, edges


def _edges(path: Path, size: int) -> int:
    with path.open("rb") as stream:
        start = stream.read(_EDGE)
        stream.seek(max(size - _EDGE, len(start)))
        return zlib.crc32(stream.read(_EDGE), zlib.crc32(start))


class Snapshot:
    """Which files some sources stand for now, and the version of each."""

    def __init__(self, *sources: Source) -> None:
        self._sources = sources
        self._versions = self._current()

    def _current(self) -> set[tuple[Path, Version]]:
        found = set()
        for source in self._sources:
            for path in input_paths(source):
                with reading(str(path)):
                    if path.is_file():  # a pipe is copied, and the copy cannot change
                        found.add((path.absolute(), version(path)))
        return found

    def check(self) -> None:
        """Refuse if any file has changed, come or gone."""
        if differing := self._current() ^ self._versions:
            raise InputError(
                "{file} has changed since Cutline began to read it, or the working folder "
                "has. Evaluate it again once nothing is writing to it.",
                file=min(path for path, _ in differing),
            ) from None

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Check after a read, and after one that fails, since a change may well be the cause."""
        try:
            yield
        except Exception:
            self.check()
            raise
        self.check()
