"""Which rows count, and how much: alignment, missing values and weights."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers
from cutline.errors import InputError, listing, quote
from cutline.inputs.columns import Column, Key, as_numbers
from cutline.inputs.grouping import UNGROUPED, Grouping
from cutline.inputs.labels import class_key
from cutline.inputs.prevalence import Shift
from cutline.inputs.table import how_many
from cutline.text import say

_FACTORS: tuple[Key, ...] = ("count", "weight")
NO_ROWS_LEFT = "No rows are left: every row is ignored, or has a missing value or a weight of zero."
MOST_COUNTED = 2**53  # past this, float64 cannot count one by one
WEIGHT_RANGE = 1e-40, 1e40  # products of four totals stay finite and above zero


class Weights(NamedTuple):
    """What each row stands for. `mass` is its sampling weight times its count."""

    mass: Floats | None = None
    copies: Floats | None = None  # the count
    sampled: bool = False  # whether sampling weights were given, so totals need not be whole
    clusters: Integers | None = None
    folds: Integers | None = None
    repeats: Floats | None = None  # in how many splits a row was tested; they share its mass
    powers: Floats | None = None  # if its copies' weights differ: their squares, cubes and fourths
    shift: Shift | None = None  # if the classes were rescaled to a stated prevalence
    grouping: Grouping = UNGROUPED

    def take(self, rows: Integers | slice) -> "Weights":
        if self is UNWEIGHTED:
            return self
        taken = (field[rows] if isinstance(field, np.ndarray) else field for field in self[:-1])
        return Weights._make([*taken, self.grouping.take(rows)])

    def only(self, mass: Floats | None) -> "Weights":
        """These masses in the same groups, with nothing else known of the rows."""
        return Weights(mass, grouping=self.grouping)

    def distinct(self) -> Floats | None:
        """How many rows of the input each one stands for, or None if always one."""
        if self.repeats is None:
            return self.copies
        return (1 if self.copies is None else self.copies) / self.repeats

    def within_fold(self) -> "Weights":
        """In any one split a row is tested once, so it has its whole weight."""
        if self.repeats is None or self.mass is None:
            return self
        return self._replace(mass=self.mass * self.repeats, repeats=None)

    def times(self, factors: Floats) -> "Weights":
        return self.only(factors if self.mass is None else factors * self.mass)

    def each(self) -> Floats:
        """The sampling weight of each of a row's copies."""
        assert self.mass is not None
        return self.mass if self.copies is None else self.mass / self.copies

    def squares(self) -> Floats:
        """The sum of those weights' squares, which is what a variance counts."""
        assert self.mass is not None
        if self.powers is not None:
            return self.powers[:, 0]
        return self.mass * self.each() if self.sampled else self.mass

    def moments(self, values: Floats) -> Floats:
        """The sums, over all copies, of the second, third and fourth powers of weight times value."""
        total = self.grouping.total
        if self.powers is not None:
            return np.array(
                [total(values**power, self.powers[:, power - 2]) for power in (2, 3, 4)]
            )
        values = values * self.each() if self.sampled else values
        squares = values * values
        counted = squares if self.copies is None else squares * self.copies
        return np.array([total(counted), total(counted, values), total(counted, squares)])


UNWEIGHTED = Weights()


class LeftOut(NamedTuple):
    """How many rows were left out at the user's word."""

    dropped: int = 0  # for a missing value
    ignored: int = 0  # for their truth

    def plus(self, other: "LeftOut") -> "LeftOut":
        return LeftOut(self.dropped + other.dropped, self.ignored + other.ignored)

    def notes(self) -> list[str]:
        notes: list[str] = []
        if self.dropped:
            notes.append(say("Rows dropped for missing values: {rows:,}.", rows=self.dropped))
        if self.ignored:
            notes.append(say("Rows left out for an ignored truth: {rows:,}.", rows=self.ignored))
        return notes


_NONE_LEFT_OUT = LeftOut()


class Kept(NamedTuple):
    columns: dict[Key, Column]
    weights: Weights = UNWEIGHTED
    rows: Integers | None = None  # where the kept rows were, if any row was left out
    notes: tuple[str, ...] = ()
    left_out: LeftOut = _NONE_LEFT_OUT


def _check_axes(given: Mapping[str, Any]) -> None:
    """Refuse xarray objects whose shared axes differ in their order or their coordinates."""
    named = list(given.items())
    for name, item in named[1:]:
        first_name, first = named[0]
        shared = [axis for axis in first.dims if axis in item.dims]
        indexed = [axis for axis in shared if axis in first.indexes and axis in item.indexes]
        if shared != [axis for axis in item.dims if axis in shared] or not all(
            first.indexes[axis].equals(item.indexes[axis]) for axis in indexed
        ):
            raise InputError(
                "{first_name} and {name} differ in the order or the coordinates of their axes "
                "{shared}. Align them with .transpose() and .reindex_like(), or pass .values to "
                "pair the cells by position.",
                first_name=first_name,
                name=name,
                shared=listing(shared),
            )


def check_indexes(given: Mapping[str, object]) -> None:
    """Refuse objects whose rows are labelled differently: positions would mislead."""
    pandas = sys.modules.get("pandas")
    if (
        pandas is None
        or sum(type(item) is not np.ndarray and item is not None for item in given.values()) < 2
    ):
        return
    if xarray := sys.modules.get("xarray"):
        _check_axes(
            {name: item for name, item in given.items() if isinstance(item, xarray.DataArray)}
        )
    kinds = (pandas.Series, pandas.DataFrame)
    indexed = [(name, item.index) for name, item in given.items() if isinstance(item, kinds)]
    for name, index in indexed[1:]:
        first_name, first = indexed[0]
        if len(index) == len(first) and not index.equals(first):
            row = next((i for i, (a, b) in enumerate(zip(first, index, strict=True)) if a != b), 0)
            raise InputError(
                "{first_name} and {name} have different pandas indexes: row {row} is {first} in "
                "one and {index} in the other. Align them with .reindex(), or pass .to_numpy() to "
                "pair the rows by position.",
                first_name=first_name,
                name=name,
                row=row,
                first=quote(first[row]),
                index=quote(index[row]),
            )


def _holds(column: Column, labels: Sequence[object]) -> Flags:
    """Which rows hold nothing but these labels, in any spelling."""
    keys = set(map(class_key, labels))
    if column.levels is not None:
        by_level = np.array([*(class_key(level) in keys for level in column.levels), False])
        held = by_level.take(column.values, mode="clip")
    else:
        held = np.zeros(column.values.shape, bool)
        for key in keys:
            with suppress(ValueError):  # a word is in no column of numbers
                held |= column.values == (key if isinstance(key, int) else float(str(key)))
    rows = held if held.ndim == 1 else np.asarray(held.all(axis=1))
    missing = column.missing()
    return rows if missing is None else rows & ~missing


def rows_left(
    columns: dict[Key, Column],
    drop_missing: bool | None,
    optional: tuple[Key, ...],
    ignore: Sequence[object] | None = None,
) -> tuple[Integers | None, LeftOut]:
    """The rows that count, unless all do. An ignored row may lack any other value."""
    _check_lengths(*columns.values())
    deleted: Flags | None = None
    ignored = 0
    if ignore:
        truths = [column for key, column in columns.items() if "truth" in (key, key[0])]
        deleted = np.logical_and.reduce([_holds(truth, ignore) for truth in truths])
        ignored = int(np.count_nonzero(deleted))
    for key in filter(columns.__contains__, _FACTORS):
        column = columns[key] = as_numbers(columns[key])
        if not column.extent()[0] > 0:
            zero, missing = column.values == 0, column.missing()
            zero = zero if missing is None else zero & ~missing
            deleted = zero if deleted is None else deleted | zero

    dropped: Flags | None = None
    for key, column in columns.items():
        missing = None if key in optional else column.missing()
        if missing is not None and deleted is not None:
            missing = missing & ~deleted
        if missing is not None and missing.any():
            if not drop_missing:
                raise missing_refusal(column, missing, can_drop=drop_missing is not None)
            dropped = missing if dropped is None else dropped | missing
    if dropped is not None:
        deleted = dropped if deleted is None else deleted | dropped
    if deleted is None or not deleted.any():
        return None, _NONE_LEFT_OUT
    return np.flatnonzero(~deleted), LeftOut(0 if dropped is None else int(dropped.sum()), ignored)


def keep_rows(
    columns: dict[Key, Column],
    *,
    drop_missing: bool | None = None,
    optional: tuple[Key, ...] = (),
    ignore: Sequence[object] | None = None,
) -> Kept:
    """Apply the rules for lengths, weights and missing values to columns that belong together.

    The keys "weight" and "count" are weights. Columns under `optional` keys may lack values.
    `drop_missing` is None where the caller has no such option to offer. Rows whose truth is in
    `ignore` are left out.
    """
    rows, left_out = rows_left(columns, drop_missing, optional, ignore)
    notes = left_out.notes()
    if rows is not None:
        if not len(rows):
            raise InputError(NO_ROWS_LEFT)
        columns = {key: column.take(rows) for key, column in columns.items()}
    if "weight" not in columns and "count" not in columns:
        return Kept(columns, UNWEIGHTED, rows, tuple(notes), left_out)
    weights = _weights(columns.pop("weight", None), columns.pop("count", None), notes)
    return Kept(columns, weights, rows, tuple(notes), left_out)


def row_costs(column: Column, truth: Flags, cell: str) -> Floats:
    """Only the rows of one class can ever land in a cell, so only they need a cost."""
    column, concerned = as_numbers(column), truth == (cell in ("tp", "fn"))
    missing = column.missing()
    if missing is not None and (missing & concerned).any():
        raise missing_refusal(column, missing & concerned)
    costs = np.where(concerned, column.values.astype(np.float64), 0.0)
    if np.isinf(costs).any():
        raise column.refusal(np.isinf(costs), "that is infinite", "Pass finite costs.")
    return costs


def check_counted(rows: float, name: str) -> None:
    if rows > MOST_COUNTED:
        raise InputError(
            "{name} adds up to more than 2**53 rows, the most Cutline counts.", name=name
        )


def _check_lengths(first: Column, *others: Column) -> None:
    for column in others:
        if len(column.values) != len(first.values):
            raise InputError(
                "{first} has {first_rows:,} rows but {column} has {rows:,}. Pass one value of "
                "each for every row.",
                first=first.name,
                first_rows=len(first),
                column=column.name,
                rows=len(column),
            )
    if not first.values.size:
        raise InputError("{first} has no rows, so there is nothing to evaluate.", first=first.name)


def missing_refusal(column: Column, missing: Flags, can_drop: bool = False) -> InputError:
    count = int(np.count_nonzero(missing))
    return InputError(
        "{name} has {count} missing (NaN or empty) value, at {place}. {fix}"
        if count == 1
        else "{name} has {count} missing (NaN or empty) values, the first at {place}. {fix}",
        name=column.name,
        count=how_many(count, column.place),
        place=column.place(int(np.argmax(missing))),
        fix=say("Fill in or remove such rows, or pass drop_missing=True (--drop-missing).")
        if can_drop
        else say("Fill in or remove such rows."),
    )


def _weights(weight: Column | None, count: Column | None, notes: list[str]) -> Weights:
    counts = None
    if count is not None:
        counts = _factor(count)
        if (fractional := counts != np.floor(counts)).any():
            raise count.refusal(
                fractional,
                "that cannot count rows",
                "A count is a whole number; for sampling weights pass weight= (--weight).",
            )
        check_counted(counts.sum(), count.name)
    if weight is None:
        return Weights(counts, counts)
    mass = _factor(weight)
    largest = float(weight.extent()[1])
    if not WEIGHT_RANGE[0] <= largest <= WEIGHT_RANGE[1]:
        mass = mass / largest
        notes.append(
            say("Weighted counts are in units of the largest weight, {unit}.", unit=largest)
        )
    return Weights(mass if counts is None else mass * counts, counts, sampled=True)


def _factor(column: Column) -> Array:
    least, greatest = column.extent()
    if least < 0:
        raise column.refusal(
            column.values < 0, "below zero", "Weights and counts cannot be negative: correct them."
        )
    if greatest == np.inf:
        raise column.refusal(np.isinf(column.values), "that is infinite", "Pass finite weights.")
    return column.values.astype(np.float64, copy=False)
