"""Columns that come in batches, and the few rows that let each batch be read as the whole would be.

The rules look at which values a column holds. Those rows show every label and extreme, so with them
set before it, any batch gets the same classes, scales and codes.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from cutline.arrays import Array, Flags, Integers, Label, code_type
from cutline.errors import InputError
from cutline.inputs.classes import MOST_CLASSES
from cutline.inputs.columns import Column, Key, Time, check_times
from cutline.inputs.labels import class_key, distinct_numbers, encode, encode_numbers, id_key
from cutline.inputs.table import AmongSome

Columns: TypeAlias = dict[Key, Column]
Sizes: TypeAlias = dict[Key, Counter[Label]]
_Key = TypeVar("_Key", bound=Key)

SAMPLED_ROWS = 1 << 14  # tell classes from values, where both are whole numbers
_FEW_VALUES = 20


def _some_row(row: int) -> str:
    return "one of the rows"


_UNPLACED = AmongSome(_some_row)


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


class Packed(NamedTuple):
    """A column as a tuple, which a store can hold."""

    name: str
    values: Array
    texts: Array  # the levels and their order, pickled, since only arrays leave memory
    absent: Flags | None
    place: Callable[[int], str]
    time: Time | None

    def unpacked(self) -> Column:
        levels, order = pickle.loads(self.texts.data)
        return Column(self.name, self.values, levels, self.absent, self.place, order, self.time)


def packed(columns: Mapping[_Key, Column], ids: Collection[Key] = ()) -> dict[_Key, Packed]:
    """The columns under `ids` may hold any number of texts."""
    tuples = {}
    for key, column in columns.items():
        values = column.values
        if key not in ids and len(column.levels or ()) > MOST_CLASSES:
            raise InputError(
                "{column} holds over {most_classes:,} different texts, the most classes there can "
                "be. Check that it is not an id, nor numbers kept as text.",
                column=column.name,
                most_classes=MOST_CLASSES,
            )
        if values.dtype.kind == "i" and max(map(abs, column.extent())) < 128:
            values = values.astype(np.int8)
        texts = np.frombuffer(pickle.dumps((column.levels, column.order)), np.uint8)
        tuples[key] = Packed(
            column.name, values, texts, column.missing(), column.place, column.time
        )
    return tuples


def unpacked(columns: Mapping[_Key, Packed]) -> dict[_Key, Column]:
    return {key: column.unpacked() for key, column in columns.items()}


def taken(columns: Columns, rows: Integers) -> Columns:
    """Copies of these rows, which keep nothing of the rest alive."""
    copies = {key: column.take(rows) for key, column in columns.items()}
    for column in copies.values():
        column.place = _UNPLACED
    return copies


def distinct_rows(columns: Columns, keys: Iterable[Key]) -> tuple[Integers, Integers]:
    """One of each set of rows that are alike under these keys, and which set each row is in."""
    codes: Integers = np.zeros(length(columns), np.uint8)
    for column in (columns[key] for key in keys):
        values, levels = distinct_numbers(column.values)
        if codes.any():
            values = distinct_numbers(codes.astype(np.int64) * len(levels) + values)[0]
        codes = values
        if (missing := column.missing()) is not None:
            codes = distinct_numbers(2 * codes.astype(np.int64) + missing)[0]
    rows = np.empty(int(codes.max()) + 1, np.intp)
    rows[codes] = np.arange(len(codes))
    return rows, codes


def id_keys(column: Column) -> tuple[Integers, list[str | None]]:
    """Codes into keys that are the same in every batch. The last key is None, for missing ids."""
    if not len(column):
        return np.empty(0, np.intp), [None]
    codes, levels = _as_levels(column, missing := column.missing())
    if missing is not None:
        codes = np.where(missing, np.intp(len(levels)), codes)
    return codes, [*map(id_key, levels), None]


def _is_blank(column: Column, missing: Flags | None) -> bool:
    return not len(column) if missing is None else bool(missing.all())


def _as_levels(column: Column, missing: Flags | None) -> tuple[Integers, list[Label]]:
    """Beside text, a number is a label too."""
    if column.levels is not None:
        return column.values, column.levels
    codes = np.zeros(len(column), np.intp)
    if _is_blank(column, missing):
        return codes, []
    present = slice(None) if missing is None else ~missing
    codes[present], numbers = encode_numbers(column.values[present])
    return codes, list(map(str, numbers))


def _numbers_end_to_end(
    pieces: Sequence[Column], missing: Sequence[Flags | None], like: Column
) -> Array:
    """A piece whose every value is missing has no say in the type or the width."""
    arrays = [
        np.zeros((len(piece), *like.values.shape[1:]), bool)
        if _is_blank(piece, gap)
        else piece.values
        for piece, gap in zip(pieces, missing, strict=True)
    ]
    return np.concatenate(arrays)


def _end_to_end(pieces: Sequence[Column], place: Callable[[int], str]) -> Column:
    name, missing = pieces[0].name, [piece.missing() if len(piece) else None for piece in pieces]
    present = [
        piece for piece, gap in zip(pieces, missing, strict=True) if not _is_blank(piece, gap)
    ]
    present = present or [pieces[0]]
    if len({piece.values.shape[1:] for piece in present}) > 1:
        raise InputError(
            "{name} has more values in some rows than in others. Make them alike.", name=name
        )
    absent = None
    if any(gap is not None for gap in missing):
        absent = np.concatenate(
            [
                np.zeros(len(piece), bool) if gap is None else gap
                for piece, gap in zip(pieces, missing, strict=True)
            ]
        )
    check_times(*present)
    order, time = present[0].order, present[0].time
    if any(piece.order != order for piece in present):
        order = None
    if all(piece.levels is None for piece in pieces):
        numbers = _numbers_end_to_end(pieces, missing, present[0])
        whole = [piece for piece in pieces if len(piece) and piece.values.dtype.kind in "iu"]
        if numbers.dtype.kind == "f" and any(
            max(map(abs, piece.extent())) > 2**53 for piece in whole
        ):
            raise InputError(
                "{name} holds floats, and integers that a float would round. Give it one type.",
                name=name,
            )
        return Column(name, numbers, None, absent, place, order, time)
    code_of: dict[Label, int] = {}
    values = []
    for codes, levels in map(_as_levels, pieces, missing):
        new_codes = [code_of.setdefault(level, len(code_of)) for level in levels]
        values.append(np.array([*new_codes, 0], code_type(len(code_of))).take(codes, mode="clip"))
    return Column(name, np.concatenate(values), list(code_of), absent, place, order, time)


def concatenated(batches: Sequence[Columns], place: Callable[[int], str] = _UNPLACED) -> Columns:
    """The batches as one. `place` describes a row of it, for messages."""
    return {key: _end_to_end([batch[key] for batch in batches], place) for key in batches[0]}


def _one_of_each(values: Array) -> Integers:
    """A row for each distinct value, or for more of them than there can be classes."""
    for part in (values[:1024], values[: 4 * MOST_CLASSES], values):
        distinct, rows = np.unique(part, return_index=True)
        if len(rows) > MOST_CLASSES or len(part) == len(values):
            break
        if values.dtype.kind != "f" and int(values.max()) - int(values.min()) < len(distinct):
            break
    return rows[: MOST_CLASSES + 1]


def _first_fraction(values: Array) -> list[int]:
    for part in (values[:1024], values) if values.dtype.kind == "f" else ():
        if (fractional := part != np.floor(part)).any():
            return [int(fractional.argmax())]
    return []


def representative_rows(columns: Columns, slicers: Sequence[Key] = ()) -> Integers:
    """A row of each label and extreme. Fractions come first, where the rules look for them."""
    fractions: list[int] = []
    rest: list[Integers] = []
    for key, column in columns.items():
        if key in slicers:
            continue
        values = column.values
        rest.append(np.array([values.argmin(), values.argmax()]) // values[0].size)
        if values.ndim == 1 and key not in ("weight", "count"):
            fractions += (fraction := _first_fraction(values))
            if not fraction or len(np.unique(values[:1024])) <= _FEW_VALUES:
                rest.append(_one_of_each(values))
    truths = [column for key, column in columns.items() if key == "truth" or key[0] == "truth"]
    if len(truths) > 1 or any(
        column.values.ndim > 1 for column in truths
    ):  # one-hot, or multilabel?
        marks = sum(column.values.reshape(len(column), -1).sum(axis=1) for column in truths)
        rest.append(np.array([np.argmin(marks), np.argmax(marks)]))
    return np.concatenate([np.array(fractions, np.intp), np.unique(np.concatenate(rest))])


def label_sizes(columns: Columns, counts: Array | None = None) -> Sizes:
    """For the truth and the predictions that may be labels, how many rows hold each."""
    by_column: Sizes = {}
    for key, column in columns.items():
        judged = (key == "truth" or key[0] == "pred") and column.values.ndim == 1
        if judged and not column.has_fractions():
            labels = encode(column)
            if len(labels.classes) <= MOST_CLASSES:
                sizes = labels.sizes() if counts is None else np.bincount(labels.codes, counts)
                by_column[key] = Counter(
                    dict(zip(map(class_key, labels.classes), sizes.tolist(), strict=True))
                )
    return by_column


def added(first: Sizes, second: Sizes) -> Sizes:
    """The sizes in two batches together, for the columns that may still hold labels."""
    both = {key: first[key] + second[key] for key in first.keys() & second.keys()}
    return {key: sizes for key, sizes in both.items() if len(sizes) <= MOST_CLASSES}


def standing_for(columns: Columns, sizes: Sizes) -> Columns:
    """These few rows, marked with how common each label is among all the rows."""
    for key, counter in sizes.items():
        columns[key].sizes = counter
    return columns
