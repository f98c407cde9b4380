"""The many ways to say which models, and which of their columns, are meant."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard, TypeVar

import numpy as np

from cutline.arrays import Label
from cutline.errors import InputError, listing, quote
from cutline.inputs.settings import check_choice
from cutline.inputs.sources import column_names, is_path
from cutline.text import say

MOST_MODELS = 1_000
UNNAMED = "model"
Reading: TypeAlias = Mapping[str, object]  # the options that say how to read a file
Value = TypeVar("Value")


class Named(dict[Label, Any]):
    """Several columns that belong together, by name: one for each class or label."""


class Matched(Named):
    """The columns that a pattern matched, by the text that stood for its star."""


def is_name_list(value: object) -> TypeGuard[Sequence[str]]:
    return isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)


def _distinct(pairs: Sequence[tuple[Value, object]], what: str) -> dict[Value, object]:
    by_name = dict(pairs)
    if len(by_name) < len(pairs):
        ((twice, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise InputError(
            "{what} names {twice} twice. Give each once.", what=say(what), twice=quote(twice)
        )
    return by_name


def _members(given: Any, data: object) -> list[tuple[Label, object]] | None:
    """The names and columns in a list of names, a dict or a frame; None for anything else."""
    if type(given) is np.ndarray:
        return None
    if data is not None and is_name_list(given):
        return [(name, name) for name in given]
    if isinstance(given, Mapping):
        return list(given.items())
    if hasattr(given, "columns"):
        return [(name, given[name]) for name in getattr(given, "column_names", given.columns)]
    return None


def _matched(pattern: str, names: Sequence[object]) -> Matched | str:
    start, end = pattern.split("*")
    matched = Matched(
        (name[len(start) : len(name) - len(end)], name)
        for name in names
        if isinstance(name, str) and len(name) >= len(pattern)
        if name.startswith(start) and name.endswith(end)
    )
    if not matched:
        raise InputError(
            "No column matches {pattern}. The columns are {names}.",
            pattern=quote(pattern),
            names=listing(names, 40),
        )
    return matched if len(matched) > 1 else str(*matched.values())


def columns_of(given: object, data: object, reading: Reading, what: str) -> object:
    """`Named` columns for a frame, a dict, a list of names or a pattern such as "p_*"; else as given."""
    if data is not None and isinstance(given, str) and given.count("*") == 1:
        names = column_names(data, reading)
        return given if given in names else _matched(given, names)
    if (pairs := _members(given, data)) is None:
        return given
    return pairs[0][1] if len(pairs) == 1 else Named(_distinct(pairs, what))


def models_of(pred: object, data: object, reading: Reading) -> dict[str | None, object]:
    """Each model's name and columns. A lone array has no name of its own."""
    pairs = _members([pred] if data is not None and isinstance(pred, str) else pred, data)
    if pairs is None:
        return {None: pred}
    if not pairs:
        raise InputError("pred names 0 models. Pass at least one.")
    models: list[tuple[str | None, object]] = []
    for name, given in pairs:
        columns = columns_of(given, data, reading, say("Model {name}", name=quote(name)))
        if name is given and isinstance(columns, Matched):
            name = str(name).replace("*", "").strip("_.- ") or UNNAMED
        elif name is given and isinstance(columns, str):  # a pattern may match just one column
            name = columns
        models.append((str(name), columns))
    return _distinct(models, "pred")


def with_a_file_each(
    pred: object, data: object, reading: Reading
) -> tuple[object, object, Reading]:
    """Where `data` is a dict of files, the models and how to read them; or else these as given."""
    if data is None or not (
        isinstance(data, Mapping) and data and all(map(is_path, data.values()))
    ):
        return pred, data, reading
    files = {str(model): file for model, file in data.items()}
    columns = dict.fromkeys(files, pred)
    if isinstance(pred, Mapping):
        columns = {str(model): names for model, names in pred.items()}
    if columns.keys() != files.keys() or not all(
        isinstance(names, str) or is_name_list(names) for names in columns.values()
    ):
        raise InputError(
            "With a file for each model, name the column of predictions that every file has, or "
            "give a dict of each one's own: {files}.",
            files=listing(files),
        )
    return columns, next(iter(files.values())), {**reading, "model_files": files}


def slicers_of(by: object, data: object) -> dict[str | None, object]:
    """The columns of `by` or `cluster`, by name. A lone one has none."""
    if by is None:
        return {}
    if isinstance(by, Mapping):
        return dict(by)
    if data is not None and is_name_list(by):
        return {name: name for name in by}
    return {None: by}


def by_model(
    option: object, name: str, models: Collection[str], check: Callable[[Any], Value]
) -> dict[str, Value]:
    """An option that is one value for all models, or a dict of some models' own."""
    if option is None:
        return {}
    if not isinstance(option, Mapping):
        return dict.fromkeys(models, check(option))
    for model in option:
        check_choice(say("A model in {name}", name=name), str(model), models)
    return {str(model): check(value) for model, value in option.items()}
