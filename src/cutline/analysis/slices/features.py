"""Columns as bins, and the conditions on them that rules are made of."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers
from cutline.errors import InputError
from cutline.inputs.columns import Column
from cutline.inputs.edges import roundest_number, roundest_time, spell_number
from cutline.inputs.labels import encode_numbers
from cutline.inputs.times import Clock, is_written_time
from cutline.text import say

FEWEST_IN_A_RULE = 20  # rows, searched and held out together
_MOST_LEVELS = 250  # so that a bin's number fits a byte
_FEW_NUMBERS = 32  # up to this many different numbers each get a bin, since they may be codes
_LONGEST_CODE = 8  # characters; longer fractions were computed, and get round edges between them
_GLANCE = 4_000  # rows, which suffice to place the edges
_EDGE_SHARES = np.array([0.02, 0.06, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 0.94, 0.98])
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key|code))$|[a-z](Id|ID)$|(번호|아이디|코드)$")


def _roundest_time(low: float, high: float) -> float:
    """Of seconds since 1970."""
    first, last = (np.datetime64(math.floor(seconds), "s") for seconds in (low, high))
    return float(roundest_time(first, last).astype(np.int64)) if first < last else high


def _spell_time(seconds: float) -> str:
    text = str(np.datetime64(math.floor(seconds), "s"))
    return text.replace("T", " ").removesuffix(":00").removesuffix(" 00:00")


def _spell_duration(seconds: float) -> str:
    return f"{spell_number(seconds)} s"


class Feature(NamedTuple):
    """A column as numbers, NaN where missing. Levels are numbered from 0, and each is a bin."""

    name: str
    values: Array
    edges: Sequence[float]  # each bin runs from one edge to below the next
    levels: Sequence[str] = ()  # a number past them stands for all the rare levels
    ordered: bool = True
    spell: Callable[[float], str] = spell_number
    roundest: Callable[[float, float], float] = roundest_number

    @property
    def bins(self) -> int:
        """The last is for missing values."""
        return len(self.edges) + 2

    def codes(self, rows: Integers) -> Integers:
        """The bin of each of these rows."""
        values, last = self.values.take(rows), self.bins - 1
        if self.levels:
            codes: Integers = np.fmin(values, last).astype(np.uint8)
            return codes
        codes = np.isnan(values) * np.uint8(last)
        for edge in self.edges:  # several times faster than a binary search
            codes += (values >= edge).view(np.uint8)
        return codes

    def spans(self) -> list[tuple[int, int]]:
        """The runs of bins that a condition may name: one bin, or all from one end to an edge."""
        last = self.bins - 1
        named = len(self.levels) or last
        spans = [(start, start + 1) for start in (*range(named), last)]
        if self.ordered:
            spans += [(0, stop) for stop in range(2, last)]
            spans += [(start, last) for start in range(1, last - 1)]
        return spans

    def condition(self, start: int, stop: int) -> "Condition":
        if start == self.bins - 1:
            return Condition(self, math.nan, math.nan)
        bounds = [-math.inf, *self.edges, math.inf]
        return Condition(self, bounds[start], bounds[stop])


class Condition(NamedTuple):
    """That a feature is at least `low` and below `high`, or is missing if both are NaN."""

    feature: Feature
    low: float
    high: float

    def holds(self, rows: Integers | slice) -> Flags:
        values = self.feature.values[rows]
        if math.isnan(self.low):
            missing: Flags = np.isnan(values)
            return missing
        above = values >= self.low
        return above if self.high == math.inf else above & (values < self.high)

    def text(self) -> str:
        feature, low, high = self
        name, levels = feature.name, feature.levels
        if math.isnan(low):
            return say("{name} is missing", name=name)
        if levels:
            first, last = levels[int(max(low, 0))], levels[int(min(high, len(levels))) - 1]
            if first == last:
                return f"{name} = {first}"
            below = "<="
        else:
            first, last = (feature.spell(end) if math.isfinite(end) else "" for end in (low, high))
            below = "<"
        if math.isinf(low) and math.isinf(high):
            return say("{name} is not missing", name=name)
        if high == math.inf:
            return f"{name} >= {first}"
        return f"{name} {below} {last}" if math.isinf(low) else f"{first} <= {name} {below} {last}"


def _as_floats(values: Array, missing: Flags | None) -> Array:
    floats = values if values.dtype.kind == "f" else values.astype(np.float64)
    return floats if missing is None else np.where(missing, np.nan, floats)


def glanced_rows(length: int) -> Integers:
    """A few thousand of the rows. A prime step is not likely to follow a table's pattern."""
    return np.arange(length) if length <= _GLANCE else np.arange(_GLANCE) * 1_000_003 % length


def _glance(values: Array) -> Array:
    """Some of the finite values, in order."""
    some = values[glanced_rows(len(values))]
    return np.sort(some[np.isfinite(some)])


def _binned(feature: Feature, ascending: Array) -> Feature:
    """With round edges near fixed quantiles, which are finer in the tails."""
    slack = np.minimum(_EDGE_SHARES, 1 - _EDGE_SHARES).clip(max=0.1) / 5
    ends = (np.array([_EDGE_SHARES - slack, _EDGE_SHARES + slack]) * len(ascending)).astype(np.intp)
    # Where one value fills the whole window, the edge goes between it and the next.
    following = ascending.searchsorted(ascending[ends[0]], "right").clip(max=len(ascending) - 1)
    lows, highs = ascending[ends[0]].tolist(), ascending[np.maximum(ends[1], following)].tolist()
    edges = {feature.roundest(low, high) for low, high in zip(lows, highs, strict=True)}
    return feature._replace(edges=sorted(edge for edge in edges if edge > ascending[0]))


def _numbered(column: Column) -> tuple[Array, list[str]]:
    """Each row's level, NaN where missing, and the levels' names in any order that they have."""
    missing = column.missing()
    if column.levels is not None:
        return _as_floats(column.values, missing), [str(level) for level in column.levels]
    present = slice(None) if missing is None else ~missing
    codes, numbers = encode_numbers(column.values[present])
    values = np.full(len(column), np.nan, np.float32)
    values[present] = codes
    kind = column.values.dtype.type  # NumPy's own text, since a float32's 0.1 is not 0.1000000015
    return values, [str(kind(n) if isinstance(n, float) else n) for n in numbers]


def _renumbered(values: Array, numbers: Floats) -> Array:
    return np.append(numbers, np.nan).take(np.fmin(values, len(numbers)).astype(np.intp))


def _categories(name: str, column: Column, copies: Floats | None, named: bool) -> Feature | None:
    """The commonest levels, in no order."""
    values, levels = _numbered(column)
    sizes = np.bincount(np.fmin(values, len(levels)).astype(np.intp), copies, len(levels) + 1)[:-1]
    common = np.argsort(-sizes, kind="stable")[:_MOST_LEVELS]
    common = common[sizes[common] >= FEWEST_IN_A_RULE]
    are_ids = 2 * sizes[sizes >= FEWEST_IN_A_RULE].sum() < sizes.sum() or (
        len(levels) > _MOST_LEVELS and _ID_NAME.search(name)
    )
    if not len(common) or (are_ids and not named):
        return None
    numbers = np.full(len(levels), len(common), np.float64)
    numbers[common] = np.arange(len(common))
    names = [levels[level] for level in common]
    return Feature(name, _renumbered(values, numbers), range(1, len(names) + 1), names, False)


def _of_levels(name: str, column: Column, copies: Floats | None, named: bool) -> Feature | None:
    levels, order = column.levels or [], column.order
    if order is not None and len(order) <= _MOST_LEVELS:
        ranks = np.array([order.index(level) for level in levels], np.float64)
        values = _renumbered(_numbered(column)[0], ranks)
        return Feature(name, values, range(1, len(order)), [str(level) for level in order])
    if (seconds := _seconds(name, levels, named and len(levels) > _MOST_LEVELS)) is None:
        return _categories(name, column, copies, named)
    values = _renumbered(_as_floats(column.values, column.missing()), seconds)
    feature = Feature(name, values, (), spell=_spell_time, roundest=_roundest_time)
    return _binned(feature, _glance(values))


def _seconds(name: str, levels: Sequence[object], refuse: bool) -> Floats | None:
    """The levels as times on their own clock, if they are. Unclear ones may be refused."""
    if not is_written_time(str(levels[0])):  # ids stop here, before a million are parsed
        return None
    try:
        times = Clock().read(list(map(str, levels)), name, str)
    except InputError:
        if refuse:
            raise
        return None
    seconds: Floats = np.floor((times - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    return seconds


def has_unclear_dates(column: Column) -> bool:
    """Of a column that gave no feature: whether that is for dates that could not be read."""
    return bool(column.levels and is_written_time(str(column.levels[0])))


def _counts_rows(column: Column) -> bool:
    """Whether these whole numbers are all different and close together, as row numbers are."""
    low, high = column.extent()
    if column.has_fractions() or not high - low < 2 * len(column):
        return False
    return len(np.unique(column.values)) == len(column)


def feature_of(name: str, column: Column, copies: Floats | None, named: bool) -> Feature | None:
    """The column in bins, or None if it cannot set any rows apart.

    Args:
        name: What rules will call it.
        column: Its values.
        copies: How many rows each row stands for.
        named: Whether the user chose it. If not, ids and free text give None.
    """
    missing = column.missing()
    if column.values.ndim > 1 or column.holds_lists() or (missing is not None and missing.all()):
        return None
    if column.levels is not None:
        return _of_levels(name, column, copies, named)
    if _ID_NAME.search(name) and not column.has_fractions():
        return _categories(name, column, copies, named)
    values = _as_floats(column.values, missing)
    ascending = _glance(values)
    if np.count_nonzero(np.diff(ascending)) < _FEW_NUMBERS:
        numbers, levels = _numbered(column)
        if len(levels) <= _MOST_LEVELS:
            if column.has_fractions() and not column.time and max(map(len, levels)) > _LONGEST_CODE:
                steps = pairwise(np.unique(values[~np.isnan(values)]).tolist())
                return Feature(name, values, [roundest_number(*step) for step in steps])
            if column.time == "duration":
                levels = [_spell_duration(float(level)) for level in levels]
            return Feature(name, numbers, range(1, len(levels)), levels)
    if not len(ascending) or (not named and copies is None and _counts_rows(column)):
        return None
    spell = _spell_duration if column.time == "duration" else spell_number
    return _binned(Feature(name, values, (), spell=spell), ascending)
