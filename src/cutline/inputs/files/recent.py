"""The files of the latest sources stay open, so that none is unpacked or drained twice."""

import os
import threading
from pathlib import Path

from cutline.inputs.files.paths import STANDARD_INPUT, Source, existing_paths
from cutline.inputs.files.storage import File, local_file, reading, standard_input

_SOURCES_KEPT = 2  # the predictions and a truth file

_Version = tuple[object, ...]
_recent: dict[str, dict[_Version, File]] = {}
_lock = threading.Lock()


def source_files(source: Source) -> list[File]:
    text = os.fspath(source)
    if text == STANDARD_INPUT:
        return [standard_input()]
    paths = existing_paths(source)
    is_distinct = len({path.name for path in paths}) == len(paths)
    known, opened = _recent.get(text, {}), {}
    for path in paths:
        name = path.name if is_distinct else str(path)
        with reading(str(path)):
            version = _version(path, name)
            file = local_file(path, name, known.get(version))
            # A pipe's times move as it is written, so they count from when it has been drained.
            opened[version if path.is_file() else _version(path, name)] = file
    with _lock:
        _recent.pop(text, None)
        _recent[text] = opened
        if len(_recent) > _SOURCES_KEPT:
            del _recent[next(iter(_recent))]
    files = list(opened.values())
    return [file for file in files if file.start(1)] or files[:1]  # Spark writes empty parts


def _version(path: Path, name: str) -> _Version:
    status = path.stat()
    # File times are coarse, so a quick rewrite to the same size shows only in the content.
    edges = _edges(path, status.st_size) if path.is_file() else None
    times = status.st_mtime_ns, status.st_ctime_ns
    return path.absolute(), name, status.st_ino, status.st_size, times, edges


def _edges(path: Path, size: int, length: int = 1 << 16) -> int:
    with path.open("rb") as stream:
        start = stream.read(length)
        stream.seek(max(size - length, len(start)))
        return hash((start, stream.read(length)))
