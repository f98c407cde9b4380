"""Blocks of sorted scores, which split no tie, and the running totals within them."""

from typing import NamedTuple, Protocol

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers, Values, inner
from cutline.summaries.keys import ONE, Order, Run
from cutline.summaries.segments import Segments

_LONG_TIES = 128  # rows a score, on average


class Steps(NamedTuple):
    """Distinct scores, along the last axis. Scores that no positive holds may be left out."""

    gained: Floats | None  # the positives at each score; None when that is always one
    tp: Floats  # the positives at or above it
    fp: Floats  # the negatives at or above it
    fp_above: Floats  # the negatives strictly above it
    positives: Values
    negatives: Values
    segments: Segments | None = None  # of several groups; the class totals are then by step

    def total(self, values: Floats) -> Values:
        """The sum over the steps, or over each group's."""
        if self.segments is None:
            return np.add.reduce(values, -1)
        return self.segments.reduce(np.add, values)

    def positives_held(self) -> Values:
        if self.gained is not None:
            return self.total(self.gained)
        return len(self.tp) if self.segments is None else self.segments.sizes

    def over_positives(self, values: Floats) -> Values:
        if self.gained is None:
            return self.total(values)
        if self.segments is None:
            return inner(self.gained, values)
        return self.total(self.gained * values)

    def largest(self, values: Floats, least: float = 0.0) -> Values:
        """The maximum over the steps, or over each group's, of values that are at least `least`."""
        if self.segments is None:
            return values.max(-1, initial=least)
        return self.segments.reduce(np.maximum, values, least)


def rises(running: Array, start: Values = 0) -> Array:
    """What each entry adds to a running total."""
    added = np.empty_like(running)
    added[..., :1] = running[..., :1] - start
    np.subtract(running[..., 1:], running[..., :-1], out=added[..., 1:])
    return added


def steps_of(
    tp: Floats, fp: Floats, above: tuple[Values, Values], positives: Values, negatives: Values
) -> Steps:
    """Steps at every score, from running totals that continue those `above`."""
    fp_above = np.empty_like(fp)
    fp_above[..., :1], fp_above[..., 1:] = above[1], fp[..., :-1]
    return Steps(rises(tp, above[0]), tp, fp, fp_above, positives, negatives)


class Block(Protocol):
    totals: tuple[float, float]  # its positives and negatives

    def running(self) -> tuple[Array, Array]:
        """Its positives and negatives at or above each of its distinct scores."""

    def scores(self) -> Array:
        """Its distinct scores."""

    def untied(self) -> tuple[Floats | None, Floats, Floats] | None:
        """If no score repeats: each positive's weight, and the running totals at each."""


def _running_counts(positive: Array, ends: Integers | None) -> tuple[Array, Array]:
    """`Block.running` for unweighted rows. NumPy accumulates integers far faster than floats."""
    tp = positive.cumsum(dtype=np.int32)
    if ends is None:
        return tp, np.arange(1, len(tp) + 1, dtype=np.int32) - tp
    tp = tp.take(ends)
    return tp, ends + 1 - tp


def _untied_counts(positive: Flags) -> tuple[None, Floats, Floats]:
    """`Block.untied` for unweighted rows."""
    fp = positive.nonzero()[0].astype(np.float64)
    ranks = np.arange(len(fp) + 1.0)
    fp -= ranks[:-1]
    return None, ranks[1:], fp


class KeyBlock:
    """Unweighted rows, read straight from sorted keys."""

    def __init__(self, run: Run, keys: Array) -> None:
        self._run, self._keys = run, keys
        self._one_tie = keys.item(0) ^ keys.item(-1) <= 1
        self._tied = self._one_tie or _any_tie(keys)
        self._positive = keys.astype(np.uint8)
        self._positive &= ONE[1]
        positives = float(np.count_nonzero(self._positive))
        self.totals = positives, len(keys) - positives

    def _ends(self) -> Integers | None:
        """The last row of each score; None if no score repeats."""
        if not self._tied:
            return None
        keys = self._keys
        last = np.empty(len(keys), bool)
        last[-1] = True
        np.greater(keys[1:] ^ keys[:-1], ONE[keys.itemsize], last[:-1])
        return last.nonzero()[0]

    def running(self) -> tuple[Array, Array]:
        if self._one_tie:
            positives, negatives = self.totals
            return np.array([positives]), np.array([negatives])
        keys, ends = self._keys, self._ends()
        if ends is None or len(ends) * _LONG_TIES > len(keys):
            return _running_counts(self._positive, ends)
        # A tie's positives come last, so a search finds them without reading the rows.
        tp = (ends + 1 - keys.searchsorted(keys.take(ends) | ONE[keys.itemsize])).cumsum()
        return tp, ends + 1 - tp

    def scores(self) -> Array:
        if self._one_tie:
            return self._run.scores(self._keys[:1])
        ends = self._ends()
        return self._run.scores(self._keys if ends is None else self._keys.take(ends))

    def untied(self) -> tuple[None, Floats, Floats] | None:
        return None if self._tied else _untied_counts(self._positive.view(bool))


def _any_tie(keys: Array) -> bool:
    """Whether any two neighbours differ in no more than their labels."""
    if keys.item(0) ^ keys.item(1) <= 1:
        return True
    changes = keys[1:] ^ keys[:-1]
    return bool(changes.item(changes.argmin()) <= 1)


class RowBlock:
    """Rows, with any weights, gathered in the order of their scores."""

    def __init__(
        self, order: Order, span: slice, scores: Array, truth: Flags, mass: Floats | None
    ) -> None:
        self.rows, self._scores, self._last = order.rows[span], scores, order.last[span]
        self.ends = None if self._last.all() else self._last.nonzero()[0]
        self.positive = truth.take(self.rows)
        self._mass = None if mass is None else mass.take(self.rows)
        self.totals = self._totals()

    def _totals(self) -> tuple[Values, Values]:
        if self._mass is None:
            positives = float(np.count_nonzero(self.positive))
            return positives, len(self.rows) - positives
        # Summed as `running` sums them, so that the last running total meets these exactly.
        of_positives, of_negatives = self._by_class(self._mass)
        return of_positives.cumsum()[-1], of_negatives.cumsum()[-1]

    def _by_class(self, mass: Floats) -> tuple[Floats, Floats]:
        positive_mass = mass * self.positive
        return positive_mass, mass - positive_mass

    def running(self) -> tuple[Array, Array]:
        if self._mass is None:
            return _running_counts(self.positive, self.ends)
        tp, fp = (side.cumsum() for side in self._by_class(self._mass))
        return (tp, fp) if self.ends is None else (tp.take(self.ends), fp.take(self.ends))

    def scores(self) -> Array:
        return self._scores[self.rows if self.ends is None else self.rows.take(self.ends)]

    def untied(self) -> tuple[Floats | None, Floats, Floats] | None:
        if self.ends is not None:
            return None
        if self._mass is None:
            return _untied_counts(self.positive)
        at = self.positive.nonzero()[0]
        gained = self._mass.take(at)
        return gained, gained.cumsum(), (self._mass * ~self.positive).cumsum().take(at)
