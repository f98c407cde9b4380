"""A file's columns, for when there is no evaluation of it."""

from collections.abc import Mapping
from pathlib import Path

from cutline.arrays import Floats
from cutline.inputs import sources
from cutline.inputs.columns import finite_numbers
from cutline.inputs.rows import keep_rows


def column_names(file: str, reading: Mapping[str, str]) -> list[str]:
    """The names in a file's header. `reading` holds options of `evaluate`, such as `sheet`."""
    return list(map(str, sources.column_names(file, reading)))


def model_names(files: list[str]) -> list[str]:
    """A name for each file's model: the file's own, or else its folder's, or else the whole path."""
    from cutline.inputs.files.harness import is_log_name

    stems = [Path(file).name.removesuffix(".gz").rsplit(".", 1)[0] for file in files]
    folders = [Path(file).absolute().parent.name for file in files]
    choices = (folders, stems) if all(map(is_log_name, stems)) else (stems, folders)
    return next((names for names in choices if len(set(names)) == len(files)), files)


def read_numbers(
    file: str, column: str, reading: Mapping[str, str]
) -> tuple[Floats, tuple[Path, ...]]:
    """One column of numbers, and the files that it came from."""
    columns, _ = sources.gather({"pred": column}, file, reading)
    return finite_numbers(keep_rows(columns).columns["pred"]), sources.files_of(file, reading)
