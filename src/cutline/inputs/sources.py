"""From the arguments of `evaluate` to columns, whether they are values or names in `data`."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from cutline.errors import InputError, listing, quote, suggestion
from cutline.forks import check_polars_can_run
from cutline.inputs.columns import Column, Key, to_column
from cutline.inputs.rows import check_indexes
from cutline.inputs.table import Role, Table
from cutline.text import say

if TYPE_CHECKING:
    from cutline.inputs.bins import Bins

BinsByKey: TypeAlias = Mapping[Key, "Bins"]
Frame: TypeAlias = Any  # a table of any library, known only by what it can do
Reading: TypeAlias = Mapping[str, Any]  # the options that say how to read a file

ITEM = "item"  # the key of the number of each cell's image or sequence
ROLES = {
    "truth": Role.EITHER,
    "pred": Role.EITHER,
    "audited": Role.EITHER,
    "weight": Role.NUMBER,
    "count": Role.NUMBER,
    "cost": Role.NUMBER,
    "features": Role.EITHER,
    "by": Role.LABEL,
    ITEM: Role.LABEL,
    "cluster": Role.LABEL,
    "fold": Role.LABEL,
    "query": Role.LABEL,
}


_NO_TABLE = Table({})
NO_BINS: BinsByKey = {}


def is_path(data: object) -> TypeGuard[str | os.PathLike[str]]:
    return data is not None and isinstance(data, (str, os.PathLike))


def column_names(data: Frame, reading: Reading) -> list[str]:
    if is_path(data):
        from cutline.inputs import files

        return files.column_names(data, files.FileOptions(**reading))
    if isinstance(data, Mapping):
        return list(data)
    if is_spark(data):  # under Spark Connect, any attribute reads as a column
        return list(data.columns)
    if hasattr(data, "collect_schema"):
        return list(data.collect_schema())
    names = getattr(data, "column_names", None) or getattr(data, "columns", None)
    if names is None:
        names = getattr(getattr(data, "dtype", None), "names", None)
    if names is None:
        raise InputError(
            "data is a {kind}. Pass a path, or a pandas, Polars, Arrow or Spark table.",
            kind=type(data).__name__,
        )
    return list(names)


def is_spark(data: object) -> bool:
    return type(data).__module__.startswith("pyspark.sql")


def check_names(data: object, wanted: Iterable[str]) -> None:
    names = Counter(column_names(data, {}))
    for name in wanted:
        if name not in names:
            raise InputError(
                "data has no column {name}.{nearest} Its columns are {names}.",
                name=quote(name),
                nearest=suggestion(name, names),
                names=listing(names, 40),
            )
        if names[name] > 1:
            raise InputError(
                "data has several columns named {name}. Rename all but one.", name=quote(name)
            )


def _from_frame(data: Frame, wanted: Mapping[str, Role]) -> Table:
    check_names(data, wanted)
    polars = sys.modules.get("polars")
    if polars and isinstance(data, polars.LazyFrame):
        check_polars_can_run()
        data = data.select(polars.selectors.by_name(wanted)).collect()
    return Table({name: data[name] for name in wanted})


def read(data: object, wanted: Mapping[str, Role], reading: Reading, truth: object) -> Table:
    if not is_path(data):
        return _from_frame(data, wanted)
    from cutline.inputs import files

    truth_column = truth if isinstance(truth, str) else None
    return files.read_table(data, wanted, files.FileOptions(**reading), truth_column)


def _role(key: Key) -> Role:
    return ROLES[key if isinstance(key, str) else str(key[0])]


def named_roles(arguments: Mapping[Key, object], bins: BinsByKey = NO_BINS) -> dict[str, Role]:
    """The columns that the arguments name, and how each is to be read."""
    wanted: dict[str, Role] = {}
    for key, name in arguments.items():
        if isinstance(name, str):
            wanted.setdefault(name, bins[key].role if key in bins else _role(key))
    if not wanted:
        raise InputError("With data=, pass the names of its columns as truth and pred.")
    return wanted


def columns_in(
    table: Table, arguments: Mapping[Key, object], bins: BinsByKey = NO_BINS
) -> dict[Key, Column]:
    """A column for each argument. A key is a role, or a role and names, as ("pred", "old")."""
    columns, containers = {}, {}
    for key, values in arguments.items():
        name = argument_name(key)
        if table.columns and isinstance(values, str):
            name, values = say("Column {name}", name=quote(values)), table.columns[values]
        containers[name] = values
        if key in bins:
            columns[key] = bins[key].read(values, name, table.place)
            continue
        role = _role(key)
        columns[key] = to_column(
            values, name, wide=role is Role.EITHER, any_types=role is Role.LABEL
        )
        columns[key].place = table.place
    check_indexes(containers)
    return columns


def check_reading(data: object, reading: Reading) -> None:
    if reading and not is_path(data):
        fix = " Pass the files' paths, or join the tables first." if "on" in reading else ""
        raise InputError(
            "{reading} says how to read a file, but data is not a path.{fix}",
            reading=next(iter(reading)),
            fix=say(fix),
        )


def _with_truth_apart(arguments: Mapping[Key, object]) -> dict[Key, object]:
    """A name that the truth shares with a prediction means the truth file's column for the truth."""
    from cutline.inputs.files import in_truth_file
    from cutline.inputs.files.header import fold

    named = {key: name for key, name in arguments.items() if isinstance(name, str)}
    true = {key: name for key, name in named.items() if key == "truth" or key[0] == "truth"}
    others = {fold(name) for key, name in named.items() if key not in true}
    return {
        **arguments,
        **{key: in_truth_file(name) for key, name in true.items() if fold(name) in others},
    }


def _with_models_apart(arguments: Mapping[Key, object]) -> dict[Key, object]:
    """A model's columns are those of its own file."""
    from cutline.inputs.files import in_model_file

    return {
        key: in_model_file(name, str(key[1]))
        if key[0] in ("pred", "audited") and isinstance(name, str)
        else name
        for key, name in arguments.items()
    }


def gather(
    arguments: Mapping[Key, object],
    data: object,
    reading: Reading,
    bins: BinsByKey = NO_BINS,
) -> tuple[dict[Key, Column], Table]:
    check_reading(data, reading)
    table = _NO_TABLE
    if "truth_file" in reading:
        arguments = _with_truth_apart(arguments)
    if "model_files" in reading:
        arguments = _with_models_apart(arguments)
    if data is not None:
        table = read(data, named_roles(arguments, bins), reading, arguments.get("truth"))
    return columns_in(table, arguments, bins), table


def argument_name(key: Key) -> str:
    if isinstance(key, str):
        return key
    argument = str(key[0])
    for name in key[1:]:
        if name is not None:
            argument += f"[{quote(name)}]"
    return argument


def files_of(data: object, reading: Reading) -> tuple[Path, ...]:
    if not is_path(data):
        return ()
    from cutline.inputs.files import FileOptions, input_paths

    sources = FileOptions(**reading).all(data)
    return tuple(path.absolute() for source in sources for path in input_paths(source))


def change_guard(data: object, reading: Reading) -> Callable[[], None]:
    """A check, for before a further column is read, that the files are still as they are now."""
    if not is_path(data):
        return _nothing_to_check
    from cutline.inputs.files import FileOptions, Snapshot

    return Snapshot(*FileOptions(**reading).all(data)).check


def _nothing_to_check() -> None:
    """A frame has no files."""
