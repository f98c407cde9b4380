"""Which local files a path, a glob or a folder stands for."""

import os
import re
from glob import glob
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from cutline.errors import InputError, listing, quote, suggestion

Source = str | os.PathLike[str]

STANDARD_INPUT = "-"
_PART = re.compile(
    r"[^._~].*\.(csv|tsv|parquet|pq|arrow|feather|ipc|jsonl|ndjson|json|xlsx)(\.gz)?"
)


def input_paths(source: Source) -> list[Path]:
    """The files that would be read, in order. Standard input and a missing file have none."""
    text = os.path.expanduser(source)  # noqa: PTH111 (leaves an unknown ~name alone)
    if text in (STANDARD_INPUT, "") or "\0" in text:
        return []
    if os.path.isdir(text):  # noqa: PTH112 (false, not an error, for a name that is too long)
        return _parts_in(Path(text))
    if os.path.exists(text):  # noqa: PTH110
        return [Path(text)]
    matches = sorted(map(Path, glob(text, recursive=True)))  # noqa: PTH207 (may be absolute)
    found = (
        part
        for path in matches
        if not path.name.startswith(("_SUCCESS", "~$"))
        for part in (_parts_in(path) if path.is_dir() else [path])
    )
    return list(dict.fromkeys(found))


def _parts_in(folder: Path) -> list[Path]:
    """Markers, checksums and work folders, such as Spark's _SUCCESS, are not parts."""
    return sorted(
        path
        for path in folder.rglob("*")
        if _PART.fullmatch(path.name.lower())
        and not any(step.startswith((".", "_")) for step in path.relative_to(folder).parts)
        and path.is_file()
    )


def partition_values(path: Path) -> dict[str, str | None]:
    """The columns that Spark and Arrow keep in folder names, as in region=north/part-0.parquet."""
    folders = takewhile(lambda name: "=" in name, reversed(path.parent.parts))
    pairs = (unquote(folder).split("=", 1) for folder in folders)
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def existing_paths(source: Source) -> list[Path]:
    paths, text = input_paths(source), os.fspath(source)
    if "://" in text and not paths:
        raise InputError(f"{quote(text)} is a URL. Cutline reads local files: download it first.")
    is_folder = bool(text) and Path(text).is_dir()
    if is_folder and not paths:
        raise InputError(
            f"The folder {text} holds no CSV, Parquet, Arrow, JSON Lines or xlsx file. "
            "Name a file, or a glob such as 'parts/*.txt'."
        )
    if not paths:
        nearby = (path.name for path in Path(text).parent.glob("*"))
        hint = suggestion(Path(text).name, nearby) or " Check the path."
        raise InputError(f"No file matches {text!r}.{hint}")
    kinds = {Path(path.name.lower().removesuffix(".gz")).suffix for path in paths}
    if is_folder and len(kinds) > 1:
        raise InputError(
            f"The folder {text} mixes {listing(sorted(kinds))} files. "
            f"Choose the parts with a glob, such as '{Path(text, '*' + paths[0].suffix)}'."
        )
    return paths
