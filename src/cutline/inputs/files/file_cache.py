"""The files of the latest sources stay open, so that none is unpacked or drained twice."""

import os
import threading
from pathlib import Path

from cutline.inputs.files.changes import Version, version
from cutline.inputs.files.paths import STANDARD_INPUT, Source, existing_paths
from cutline.inputs.files.storage import File, local_file, reading, standard_input

_SOURCES_KEPT = 2  # the predictions and a truth file

_recent: dict[str, dict[tuple[Path, str, Version], File]] = {}
_lock = threading.Lock()


def source_files(source: Source, full_names: bool = False) -> dict[File, Path]:
    """Each file of the source, ready to read, and the path at which it was found."""
    text = os.fspath(source)
    if text == STANDARD_INPUT:
        return {standard_input(): Path()}
    paths = existing_paths(source)
    is_distinct = not full_names and len({path.name for path in paths}) == len(paths)
    known, opened = _recent.get(text, {}), {}
    for path in paths:
        name = path.name if is_distinct else str(path)
        with reading(str(path)):
            key = path.absolute(), name, version(path)
            file = local_file(path, name, known.get(key))
            # A pipe's times move as it is written, so they count from when it has been drained.
            opened[key if path.is_file() else (*key[:2], version(path))] = file
    with _lock:
        _recent.pop(text, None)
        _recent[text] = opened
        if len(_recent) > _SOURCES_KEPT:
            del _recent[next(iter(_recent))]
    files = [(file, path) for (path, _, _), file in opened.items()]
    # Spark writes empty parts.
    return dict([pair for pair in files if pair[0].start(1)] or files[:1])
