"""Per-row terms, and what formulas can ask about them."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values, inner
from cutline.inputs.grouping import UNGROUPED, Grouping
from cutline.summaries.rows import Rows


class Means(Protocol):
    """What formulas of per-row terms read. A term is `term(rows, *arguments)`.

    With groups or resamples, results gain a last axis. An argument that has that axis reaches the
    term in a shape that broadcasts against the rows.
    """

    def mean(self, term: Callable[..., Any], *arguments: Any) -> Values:
        """The term's weighted mean."""

    def quantile(self, term: Callable[..., Floats], share: float) -> Values:
        """The term's weighted quantile; halfway between two values where it falls between them."""

    def head_mean(self, term: Callable[..., Floats]) -> float:
        """The term's plain mean over the first few rows."""

    def fixed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function(self, *arguments)`: a pivot, such as a centre, that no row's influence moves."""


class Binned(NamedTuple):
    """A term that each row adds to one bin of several."""

    values: Floats
    bin: Integers
    bins: int


class Squared(NamedTuple):
    """The squares of some values, which can be summed without being stored."""

    values: Floats


Term: TypeAlias = Floats | Binned | Squared | list[Any]  # a list is several terms found together


def weighted_total(term: Term, mass: Floats | None) -> Values:
    """A term summed over rows. Masses of shape (resamples, rows) add a last axis."""
    if isinstance(term, list):
        return np.array([weighted_total(part, mass) for part in term])
    if isinstance(term, Squared):
        return (
            inner(term.values, term.values)
            if mass is None
            else weighted_total(np.square(term.values), mass)
        )
    if isinstance(term, Binned):
        weighted = term.values if mass is None else term.values * mass
        if weighted.ndim == 1:
            return np.bincount(term.bin, weighted, term.bins)
        return np.transpose([np.bincount(term.bin, row, term.bins) for row in weighted])
    if mass is None:
        return np.add.reduce(term, -1)
    total = inner(term, mass)
    if mass.ndim == 2 and np.isnan(total).any():  # a row that was not drawn adds 0, not 0 · ∞
        return np.where(mass > 0, term * mass, 0).sum(axis=-1)
    return total


def grouped_total(term: Term, mass: Floats | None, grouping: Grouping) -> Values:
    """A term summed over each group's rows."""
    if grouping.codes is None:
        return weighted_total(term, mass)
    if isinstance(term, list):
        return np.array([grouped_total(part, mass, grouping) for part in term])
    if isinstance(term, Binned):
        weighted = term.values if mass is None else term.values * mass
        return grouping.by_bin(term.bin, weighted, term.bins)
    return grouping.total(np.square(term.values) if isinstance(term, Squared) else term, mass)


class ByGroup:
    """An argument with an entry for each group, such as a centre, in a form that can be a key."""

    def __init__(self, values: Array) -> None:
        self.values, self._bytes = values, values.tobytes()

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByGroup) and self._bytes == other._bytes


def hashable(arguments: Iterable[Values]) -> tuple[Hashable, ...]:
    return tuple([ByGroup(one) if isinstance(one, np.ndarray) else one for one in arguments])


def term_at(rows: Rows, term: Callable[..., Term], *arguments: Hashable) -> Term:
    """The term on some rows, each under its own group's `hashable` arguments."""
    if rows.weights.grouping.codes is None:
        return term(rows, *arguments)
    at_rows = rows.weights.grouping.at_rows
    return term(
        rows, *(at_rows(one.values) if isinstance(one, ByGroup) else one for one in arguments)
    )


def combined(term: Term, slopes: Values, grouping: Grouping = UNGROUPED) -> Values:
    """For each row, the sum of a term's parts, each times its slope."""
    if isinstance(term, list):
        parts = zip(slopes, term, strict=True)
        return sum(combined(part, slope, grouping) for slope, part in parts)
    if isinstance(term, Binned):
        return grouping.pick(slopes, term.bin) * term.values
    if isinstance(term, Squared):
        return grouping.at_rows(slopes) * term.values * term.values
    return grouping.at_rows(slopes) * term


def sorted_quantile(values: Floats, running: Floats, share: float) -> Values:
    """The quantile of sorted values, from their running weights (one row of them a resample)."""
    target, slack = share * running[..., -1:], 4 * np.spacing(running[..., -1:])
    below = np.count_nonzero(running < np.maximum(target - slack, 5e-324), axis=-1)
    above = np.count_nonzero(running <= target + slack, axis=-1)
    return midpoint(values[below], values[np.where(above < len(values), above, below)])


def quantile(values: Floats, mass: Floats | None, share: float) -> Values:
    if mass is not None:
        order = values.argsort()
        return sorted_quantile(values[order], mass[order].cumsum(), share)
    place = share * len(values)
    between = abs(place - round(place)) < 1e-9 and 0 < round(place) < len(values)
    index = round(place) if between else min(int(place), len(values) - 1)
    parted = np.partition(values, index)
    return midpoint(parted[:index].max(), parted[index]) if between else parted[index]


def midpoint(low: Values, high: Values) -> Values:
    return low / 2 + high / 2
