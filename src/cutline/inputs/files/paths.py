"""Which local files a path, a glob or a folder stands for."""

import os
import re
from collections import Counter
from glob import glob
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from cutline.errors import InputError, listing, quote, suggestion
from cutline.inputs.files.storage import reading
from cutline.text import say

Source = str | os.PathLike[str]

STANDARD_INPUT = "-"
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zstd?|zip)$")
_NO_TABLE = re.compile(
    r"(readme|licen[cs]e)\b.*|success|thumbs\.db|.*\.(md|html|pdf|png|svg|py|ipynb|ya?ml|crc|ini)"
)
# Where each format keeps the record of which of its files are current.
_TABLE_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}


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


def _parts_in(folder: Path, above: tuple[Path, ...] = ()) -> list[Path]:
    """Every file but documents, markers and work files, such as Spark's _SUCCESS."""
    if (real := folder.resolve()) in above:  # a link back to a folder that is being listed
        return []
    with reading(f"The folder {folder}"):
        entries = sorted(path for path in folder.iterdir() if not _is_hidden(path.name))
    parts = []
    for path in entries:
        if path.is_dir():
            parts += _parts_in(path, (*above, real))
        elif not _NO_TABLE.fullmatch(path.name.lower()):
            parts.append(path)
    return parts


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or (name.startswith("_") and "=" not in name)


def partition_values(path: Path) -> dict[str, str | None]:
    """The columns that Spark and Arrow keep in folder names, as in region=north/part-0.parquet."""
    folders = takewhile(lambda name: "=" in name, reversed(path.parent.parts))
    pairs = (unquote(folder).split("=", 1) for folder in folders)
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def existing_paths(source: Source) -> list[Path]:
    paths, text = input_paths(source), os.fspath(source)
    if "://" in text and not paths:
        raise InputError(
            "{text} is a URL. Cutline reads local files: download it first.", text=quote(text)
        )
    is_folder = bool(text) and Path(text).is_dir()
    if is_folder and not paths:
        raise InputError(
            "The folder {text} holds no CSV, Parquet, Arrow, JSON or xlsx file. Name a file.",
            text=text,
        )
    if not paths:
        nearby = (path.name for path in Path(text).parent.glob("*"))
        hint = suggestion(Path(text).name, nearby) or " Check the path."
        raise InputError("No file matches {text!r}.{hint}", text=text, hint=say(hint))
    if is_folder or len(paths) > 1:
        _check_no_table_log(paths)
    if is_folder:
        _check_one_kind(text, paths)
    return paths


def _check_no_table_log(paths: list[Path]) -> None:
    """The folder of a Delta table, or its like, still holds rows that were deleted or replaced."""
    folders = {path.absolute().parent for path in paths}
    for folder in sorted({above for own in folders for above in (own, *own.parents)}):
        for log, kind in _TABLE_LOGS.items():
            if any(folder.glob(log)):
                raise InputError(
                    "{folder} is a table in the {kind} format, whose files may hold deleted or "
                    "replaced rows. Load it with a {kind} reader, and pass the frame as data= or "
                    "save it as Parquet.",
                    folder=folder,
                    kind=kind,
                )


def _check_one_kind(folder: str, paths: list[Path]) -> None:
    """A file of another kind, or a part's compressed twin, may be a copy of the same rows."""
    unpacked: dict[Path, Path] = {}
    ((kind, _),) = Counter(_unpacked_name(path).suffix.lower() for path in paths).most_common(1)
    typical = next(path for path in paths if _unpacked_name(path).suffix.lower() == kind)
    for path in paths:
        name = _unpacked_name(path)
        other = unpacked.setdefault(name, path) if name.suffix.lower() == kind else typical
        if other != path:
            raise InputError(
                "The folder {folder} mixes files such as {files}, which may not all be parts of "
                'one table. Choose the parts with a glob, such as "{glob}".',
                folder=folder,
                files=listing([other.name, path.name]),
                glob=Path(folder, "*" + other.suffix),
            )


def _unpacked_name(path: Path) -> Path:
    return path.with_name(_COMPRESSED.sub("", path.name))
