"""Results as Polars frames."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, get_type_hints

import numpy as np

from cutline.arrays import Array, Values, where
from cutline.forks import check_polars_can_run
from cutline.formulas.notes import text_where
from cutline.studies.study import Part, Study
from cutline.text import say

if TYPE_CHECKING:
    import polars as pl


class Interval(NamedTuple):
    """Limits with a sample's shape. The method and note are one for all, or arrays of that shape."""

    lower: Values
    upper: Values
    method: Values
    note: Values = None

    def where(self, condition: Values, otherwise: "Interval") -> "Interval":
        """This interval for the groups that meet the condition, and the other for the rest."""
        return Interval(
            where(condition, self.lower, otherwise.lower),
            where(condition, self.upper, otherwise.upper),
            text_where(condition, self.method, otherwise.method),
            text_where(condition, self.note, otherwise.note),
        )


@cache
def _fields(kind: type) -> Mapping[str, object]:
    """A result class's fields and their types, inherited ones first."""
    return get_type_hints(kind)


def frame_of(records: Sequence[object], kind: type) -> "pl.DataFrame":
    """A table with a column for each field of a result class."""
    fields = _fields(kind)
    return frame_from({name: [getattr(row, name) for row in records] for name in fields}, kind)


def frame_from(columns: Mapping[str, "Array | list[object]"], kind: type) -> "pl.DataFrame":
    """The same, from the columns. A field that has no column is left out."""
    import polars as pl

    types = {float: pl.Float64, int: pl.Int64, str: pl.String, bool: pl.Boolean}
    schema = {
        name: types[getattr(hint, "__args__", [hint])[0]]
        for name, hint in _fields(kind).items()
        if name in columns
    }
    # Polars would keep an array of objects as objects.
    listed = {
        name: list(columns[name]) if schema[name] == pl.String else columns[name] for name in schema
    }
    return pl.DataFrame(listed, schema)


def frame_by_part(
    parts: Sequence[Part], lengths: Sequence[int], columns: Mapping[str, "Array | pl.Series"]
) -> "pl.DataFrame":
    """A table whose rows belong to each part in turn, led by the part's model and slice."""
    import polars as pl

    check_polars_can_run()
    series = [pl.Series(name, values) for name, values in columns.items()]
    keys: dict[str, list[str | None]] = {
        "model": [part.model for part in parts],
        "slice": [part.slice for part in parts],
    }
    if len(parts) == 1:  # a constant column takes no memory
        if lengths[0] <= 4096:  # a query's set-up would cost more than the repeats
            first = (pl.Series(key, names, pl.String) for key, names in keys.items())
            return pl.DataFrame([*(key.new_from_index(0, lengths[0]) for key in first), *series])
        return pl.DataFrame(series).select(
            *(pl.lit(names[0], pl.String).alias(key) for key, names in keys.items()), pl.all()
        )
    owner = np.repeat(np.arange(len(parts), dtype=np.uint32), lengths)
    return pl.DataFrame(keys, dict.fromkeys(keys, pl.String))[owner].hstack(series)


def joined(arrays: Sequence[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def stacked(parts: Sequence[Part], tables: Sequence[Mapping[str, Array]]) -> "pl.DataFrame":
    """One table from each part's own columns."""
    columns = {name: joined([table[name] for table in tables]) for name in tables[0]}
    return frame_by_part(parts, [len(next(iter(table.values()))) for table in tables], columns)


def class_labels(study: Study) -> tuple[str, ...]:
    """Each class as text. A negative class with no name of its own is "not" the positive one."""
    classes = study.dataset.classes
    return tuple(
        say("not {positive}", positive=str(classes[1])) if label is None else str(label)
        for label in classes
    )


def class_names(study: Study) -> "pl.Series":
    """The classes as a column, in the type they came in where they share one."""
    import polars as pl

    classes = study.dataset.classes
    if len({type(label) for label in classes}) == 1 and isinstance(classes[0], int | float | str):
        return pl.Series(classes, strict=False)
    return pl.Series(class_labels(study), dtype=pl.String)
