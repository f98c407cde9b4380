"""Numbers and times in bins: between edges, in equal shares, or by calendar period.

A binned column holds its bins' names, which mean the same in every batch of rows.
"""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from itertools import pairwise
from numbers import Integral, Real
from typing import NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Array, Floats, Integers, code_type
from cutline.errors import InputError, listing, one_of, quote, suggestion
from cutline.inputs.columns import Column, Key, as_numbers, to_column, whole_as_int
from cutline.inputs.edges import roundest_number, roundest_time, spell_number
from cutline.inputs.labels import distinct_numbers
from cutline.inputs.table import Role
from cutline.inputs.times import Clock, is_typed_time
from cutline.text import say

Place: TypeAlias = Callable[[int], str]
PERIODS = {"hour": "h", "day": "D", "week": "D", "month": "M", "quarter": "M", "year": "Y"}
MOST_SHARES = 10_000
_KINDS = say(
    "Pass edges such as [18, 40, 65], a number of equal shares such as 4, or a period: {periods}.",
    periods=one_of(list(PERIODS)),
)


class Period(NamedTuple):
    """Periods of the calendar. Weeks start on Monday."""

    unit: str
    clock: Clock
    role: Role = Role.LABEL

    def read(self, values: object, name: str, place: Place) -> Column:
        times = self.clock.read(values, name, place)
        missing = np.isnat(times)
        starts = times[~missing].astype(f"datetime64[{PERIODS[self.unit]}]")
        if self.unit == "week":
            starts -= (starts.view(np.int64) + 3) % 7  # NumPy's day 0 was a Thursday
        elif self.unit == "quarter":
            starts -= starts.view(np.int64) % 3
        codes = np.zeros(len(times), np.int32)
        if not len(starts):
            return Column(name, codes, [], missing, place, time="date")
        codes[~missing], distinct = distinct_numbers(starts.view(np.int64))
        return Column(
            name, codes, self._names(distinct.view(starts.dtype)), missing, place, time="date"
        )

    def _names(self, starts: Array) -> list[str]:
        match self.unit:
            case "hour":
                return [f"{start}:00".replace("T", " ") for start in starts]
            case "week":
                return [f"{start}/{start + np.timedelta64(6, 'D')}" for start in starts]
            case "quarter":
                return [f"{start.year}-Q{(start.month + 2) // 3}" for start in starts.tolist()]
        return list(map(str, starts))


class Edges(NamedTuple):
    """Ranges that hold their lower edge, with an open one at each end."""

    edges: Array  # numbers, or times
    variable: str  # what the ranges' names call the value
    clock: Clock

    @property
    def role(self) -> Role:
        return Role.LABEL if self.edges.dtype.kind == "M" else Role.NUMBER

    def read(self, values: object, name: str, place: Place) -> Column:
        if self.edges.dtype.kind == "M":
            return self.cut(_times(self.clock, values, name, place))
        if is_typed_time(values):
            raise InputError(
                '{name} holds times. Give its edges as times too, as "2024-01-31".', name=name
            )
        return self.cut(_numbers(values, name, place))

    def cut(self, column: Column) -> Column:
        values, edges = column.values, self.edges
        if values.dtype.kind == "f":  # a float32's 0.7 is below 0.7, but is meant to be on the edge
            with np.errstate(over="ignore"):
                edges = edges.astype(values.dtype)
        codes = edges.searchsorted(values, side="right").astype(code_type(len(edges) + 1))
        names, missing = self._names(), column.missing()
        binned = Column(column.name, codes, names, missing, column.place, order=[*names])
        return binned.without_unused_levels()

    def _names(self) -> list[str]:
        texts, x = _spelled(self.edges), self.variable
        if not texts:
            return [f"any {x}"]
        between = [f"{low} <= {x} < {high}" for low, high in pairwise(texts)]
        return [f"{x} < {texts[0]}", *between, f"{x} >= {texts[-1]}"]


class Shares(NamedTuple):
    """Ranges with equal shares of the rows, as nearly as ties allow. They need all the rows."""

    shares: int
    variable: str
    role: Role = Role.EITHER

    def read(self, values: object, name: str, place: Place) -> Column:
        """The numbers or times themselves, for `cut` once it is known which rows count."""
        if not is_typed_time(values):
            values = column = to_column(values, name, any_types=True)
            first = str(column.levels[0]) if column.levels else ""
            if column.time != "date" and sum(map(first.count, "-/.년월")) < 2:
                return _numbers(column, name, place)
        return _times(Clock(), values, name, place)

    def cut(self, column: Column, rows: Integers | None, mass: Floats | None) -> Column:
        """`rows` are those that count, if not all do, and `mass` is every row's weight."""
        counted = np.ones(len(column), bool) if rows is None else np.zeros(len(column), bool)
        if rows is not None:
            counted[rows] = True
        if (missing := column.missing()) is not None:
            counted &= ~missing
        edges = share_edges(
            column.values[counted], self.shares, None if mass is None else mass[counted]
        )
        return Edges(edges, self.variable, Clock()).cut(column)


Bins: TypeAlias = Period | Edges | Shares


def share_edges(values: Array, shares: int, mass: Floats | None = None) -> Array:
    """Round edges that part the values most evenly. Equal values are never parted."""
    if mass is None:
        distinct, sizes = np.unique(values, return_counts=True)
    else:
        distinct, inverse = np.unique(values, return_inverse=True)
        sizes = np.bincount(inverse, mass)
    if len(distinct) < 2:
        return distinct[:0]
    below = np.cumsum(sizes) / sizes.sum()
    # Each share ends at the gap between two values that is nearest to where it should.
    halfway = ((below[:-2] + below[1:-1]) / 2).round(12)
    gaps = np.unique(halfway.searchsorted((np.arange(1, shares) / shares).round(12)))
    return np.array([_round_edge(distinct[gap], distinct[gap + 1]) for gap in gaps])


def _round_edge(below: np.generic, above: np.generic) -> object:
    """A short number or time that is over `below`, and at most `above`."""
    if isinstance(below, np.datetime64) and isinstance(above, np.datetime64):
        return roundest_time(below, above)
    low, high = below.item(), above.item()
    if isinstance(below, np.floating) and below.itemsize < 8:
        # An edge is rounded to the values' own type, and must not land on `below`.
        low, high = low / 2 + float(np.nextafter(below, above)) / 2, float(str(above))
    edge = roundest_number(low, high)
    return whole_as_int(edge) if abs(edge) < 2**53 else high


def _spelled(edges: Array) -> list[str]:
    if edges.dtype.kind != "M":
        return [spell_number(edge) for edge in edges.tolist()]
    units = (edges.astype(f"datetime64[{unit}]") for unit in ("D", "m", "s", "ms", "us"))
    shortest = next(rounded for rounded in units if (rounded == edges).all())
    return [str(edge).replace("T", " ") for edge in shortest]


def _times(clock: Clock, values: object, name: str, place: Place) -> Column:
    times = clock.read(values, name, place)
    return Column(name, times, absent=np.isnat(times), place=place)


def _numbers(values: object, name: str, place: Place) -> Column:
    column = to_column(values, name, any_types=True)
    column.place = place
    return as_numbers(column, "Only numbers and times can be put in bins.")


def check_bins(bins: object, variable: str) -> Bins:
    """One column's bins, from edges, a number of shares or a period."""
    if isinstance(bins, str):
        unit, _, zone = bins.strip().partition(" ")
        if unit not in PERIODS:
            raise InputError(
                "bins has no period {unit}.{nearest} {kinds}",
                unit=quote(unit),
                nearest=suggestion(unit, PERIODS),
                kinds=say(_KINDS),
            )
        return Period(unit, Clock(zone.strip() or None))
    if isinstance(bins, Integral) and not isinstance(bins, bool):
        if not 2 <= int(bins) <= MOST_SHARES:
            raise InputError(
                "bins takes from 2 to {most_shares:,} equal shares, not {bins}. One edge is "
                "written [{bins}] (--bins {variable}={bins},).",
                most_shares=MOST_SHARES,
                bins=bins,
                variable=variable,
            )
        return Shares(int(bins), variable)
    if not isinstance(bins, Iterable) or isinstance(bins, Mapping | bytes):
        raise InputError("bins cannot be {bins}. {kinds}", bins=quote(bins), kinds=say(_KINDS))
    return Edges(_check_edges(list(bins)), variable, Clock())


def _check_edges(stated: list[object]) -> Array:
    edges: Array
    if all(isinstance(edge, Real) for edge in stated):
        edges = np.array(stated)
        edges = edges if edges.dtype.kind in "iu" else np.array([float(str(x)) for x in stated])
    elif all(isinstance(edge, str | date | np.datetime64) for edge in stated):
        if any(getattr(edge, "tzinfo", None) for edge in stated):
            raise InputError("Edges are read on the column's own clock. Give them no time zone.")
        edges = Clock().read(list(map(str, stated)), "bins", lambda row: f"edge {row + 1}")
    else:
        raise InputError(
            "bins has the edges {stated}, which are not all numbers or all times.",
            stated=listing(stated),
        )
    rising = (edges[1:] > edges[:-1]).all() and not np.isnan(edges).any()
    edges = edges[np.isfinite(edges)]  # both ends are open anyway
    if not (rising and len(edges)):
        raise InputError(
            "bins needs edges that rise, such as 18, 40, 65, not [{stated}].",
            stated=listing(stated),
        )
    return edges


def bins_by_key(bins: object, names: Mapping[Key, str | None]) -> dict[Key, Bins]:
    """The bins of each `by` or `cluster` column that has some. `names` holds what each is called.

    A lone column also answers to its role, "by" or "cluster", which overrides its name.
    """
    if not names:
        raise InputError("bins= (--bins) needs a column in by= (--by) or cluster= (--cluster).")
    keys_of: dict[str, list[Key]] = {}
    for key, name in names.items():
        if name is not None:
            keys_of.setdefault(name, []).append(key)
    for role in ("by", "cluster"):
        if len(keys := [key for key in names if role in (key, key[0])]) == 1:
            keys_of.setdefault(role, keys)
    if not isinstance(bins, Mapping):
        if len(names) > 1:
            raise InputError(
                "Say which of {columns} the bins are for, as bins={{name: ...}} (--bins NAME=...).",
                columns=listing(keys_of),
            )
        bins = {next(iter(keys_of)): bins}
    stated = {str(name): value for name, value in bins.items()}
    if unknown := [name for name in stated if name not in keys_of]:
        raise InputError(
            "bins names {unknown}, which is not in by= (--by) or cluster= (--cluster).{nearest} It"
            " may name {columns}.",
            unknown=quote(unknown[0]),
            nearest=suggestion(unknown[0], keys_of),
            columns=listing(keys_of),
        )
    return {
        key: check_bins(stated[name], names[key] or "x")
        for name, keys in keys_of.items()
        if name in stated
        for key in keys
    }
