"""Ranking the rows of a store: sort each chunk, regroup by range of score, and rank each range.

A range is a run of ordinary blocks, so every ranking formula works on it as it does in memory.
"""

import math
from collections.abc import Callable
from itertools import accumulate, chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values
from cutline.errors import TooManyScores
from cutline.inputs.columns import extent
from cutline.inputs.rows import Weights
from cutline.storage.store import Pieces, Store, Stored
from cutline.summaries.grouped import GroupedRanking, rank_in_order
from cutline.summaries.keys import Order, Run, descending_order, labelled_keys, widen
from cutline.summaries.ranking import Ranking, Tally, as_thresholds, rank_keys
from cutline.summaries.rows import BinaryRows

Result = TypeVar("Result")

_MARKS_A_RANGE = 256
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly, so alike chunks give unlike marks
_ALWAYS_TALLIED = 100_000


class _Sorted(NamedTuple):
    columns: BinaryRows  # from the highest score down
    places: Integers | None  # where each row of the chunk went, if it must be found again


def _sort(rows: BinaryRows, traced: bool) -> _Sorted:
    scores, mass = widen(rows.pred), rows.weights.mass
    grouping = rows.weights.grouping
    if not traced and grouping.codes is None:
        runs = labelled_keys(scores, rows.truth, extent(scores)[0])
        sides = [((run.keys.astype(np.uint8) & 1).view(bool), run.scores(run.keys)) for run in runs]
        truth, scores = (
            sides[0] if len(sides) == 1 else map(np.concatenate, zip(*sides, strict=True))
        )
        return _Sorted(BinaryRows(truth, scores), None)
    order, places = descending_order(scores, *extent(scores), grouping).rows, None
    if traced:
        places = np.empty(len(order), np.int32)
        places[order] = np.arange(len(order), dtype=np.int32)
    return _Sorted(BinaryRows(rows.truth, scores, rows.weights.only(mass)).take(order), places)


def _positions(rows: BinaryRows) -> Array:
    """Values that fall as sorted rows go on: their scores, or records of their group and score."""
    if (groups := rows.weights.grouping.codes) is None:
        return rows.pred
    positions = np.empty(len(groups), [("group", np.int64), ("score", rows.pred.dtype)])
    positions["group"], positions["score"] = -groups.astype(np.int64), rows.pred
    return positions


def _merge_ties(chunk: _Sorted) -> _Sorted:
    """One weighted row for each score and class, so that no tie can outgrow a range."""
    (truth, _, weights, _), positions = chunk.columns, _positions(chunk.columns)
    opens = np.append(True, positions[1:] != positions[:-1])
    slots = 2 * opens.cumsum() - 2 + truth
    used = np.bincount(slots) > 0
    kept, mass = np.flatnonzero(used), np.bincount(slots, weights.mass).astype(np.float64)
    firsts = chunk.columns.take(np.flatnonzero(opens)[kept // 2])
    rows = BinaryRows(kept % 2 == 1, firsts.pred, firsts.weights.only(mass[kept]))
    if chunk.places is None:
        return _Sorted(rows, None)
    return _Sorted(rows, (used.cumsum(dtype=np.int32) - 1)[slots][chunk.places])


def _bounds(chunks: Store, rows: int, longest: int) -> Values | None:
    """The lowest score of each range but the last, or None if a chunk has a tie of over `longest`."""
    parts = max(math.ceil(rows / chunks.room), min(chunks.workers, rows))
    stride = max(rows // (parts * _MARKS_A_RANGE), 1)

    def marks_of(pair: tuple[int, _Sorted]) -> Array | None:
        positions = _positions(pair[1].columns)
        if (positions[longest:] == positions[:-longest]).any():
            return None
        return np.append(positions[int(pair[0] * _GOLDEN % 1 * stride) :: stride], positions[-1:])

    found = [marks for marks in chunks.numbered().map(marks_of) if marks is not None]
    if len(found) < chunks.count:
        return None
    marks = np.sort(np.concatenate([marks[:-1] for marks in found]))
    least = np.sort(np.concatenate([marks[-1:] for marks in found]))[0]
    bounds = np.unique(marks[np.arange(1, parts) * len(marks) // parts])
    return bounds[bounds.searchsorted(least, "right") :][::-1]


class _Range(NamedTuple):
    """The scores of one range, sorted: as keys, or as rows and their order."""

    keys: tuple[Run, ...]
    rows: tuple[Order, BinaryRows] | None
    edges: Integers  # between the rows that came from each chunk

    def ranking(self) -> Ranking:
        return rank_keys(list(self.keys)) if self.rows is None else rank_in_order(*self.rows)


def _sort_range(part: Pieces, traced: bool) -> _Range:
    truth, scores, weights, _ = part.columns
    if not traced and weights.mass is None and weights.grouping.codes is None:
        return _Range(tuple(labelled_keys(scores, truth, extent(scores)[0])), None, part.edges)
    order = descending_order(scores, *extent(scores), weights.grouping)
    return _Range((), (order, BinaryRows(truth, scores, Weights(weights.mass))), part.edges)


class StoredRanking(Ranking):
    """Holds each block's totals. The blocks themselves exist only while a range is worked on."""

    def __init__(self, store: Store, rows: int, traced: bool) -> None:
        Ranking.__init__(self, [])
        chunks = store.derive(lambda own: _sort(own, traced)).saved()
        longest = max(store.room // (4 * store.count), 1)  # in every chunk, a quarter of a range
        while (bounds := _bounds(chunks, rows, longest)) is None:
            chunks = chunks.derive(_merge_ties).saved()
            longest = rows = chunks.total(lambda chunk: len(chunk.columns.pred))  # no tie is longer

        def edges_of(chunk: _Sorted) -> Values:
            rising = _positions(chunk.columns)[::-1]
            return len(rising) - np.concatenate([[len(rising)], rising.searchsorted(bounds), [0]])

        self._places = chunks.picked(lambda _, chunk: chunk.places)
        ranges = chunks.regrouped(len(bounds) + 1, edges_of)
        self._ranges = ranges.derive(lambda part: _sort_range(part, traced)).saved()
        contents = self._contents
        totals = list(self._ranges.map(lambda part: list(map(contents, part.ranking().blocks))))
        self._firsts = list(accumulate(map(len, totals), initial=0))
        self._add_up(list(chain.from_iterable(totals)))

    def _window(self, index: int, part: _Range) -> Ranking:
        """This ranking, holding the blocks of one range."""
        window = part.ranking()
        window._held = range(*self._firsts[index : index + 2])
        window.blocks = dict(zip(window._held, window.blocks, strict=True))
        window.above, window.positives, window.negatives = (
            self.above,
            self.positives,
            self.negatives,
        )
        return window

    def each_block(self, work: Callable[..., Result], *others: Any) -> list[Result]:
        rankings = (self, *others)

        def of_range(pair: tuple[int, tuple[_Range, ...]]) -> list[Result]:
            first, *rest = (
                own._window(pair[0], part) for own, part in zip(rankings, pair[1], strict=True)
            )
            return first.each_block(work, *rest)

        ranges = self._ranges.beside(*(other._ranges for other in others))
        return list(chain.from_iterable(ranges.numbered().map(of_range)))

    def tally(self) -> Tally:
        most = max(self._ranges.room, _ALWAYS_TALLIED)
        if (distinct := sum(self.each_block(lambda at, own: len(own.blocks[at].scores())))) > most:
            raise TooManyScores(
                "A table of all {distinct:,} distinct scores does not fit in memory= (--memory), "
                "which has room for {most:,}. Pass points= (--points) for an even selection of "
                "them, or name the thresholds.",
                distinct=distinct,
                most=most,
            )
        pieces = self.each_block(lambda at, own: (own.blocks[at].scores(), *own.running(at)))
        scores, tp, fp = (np.concatenate(own)[::-1].copy() for own in zip(*pieces, strict=True))
        return Tally(as_thresholds(scores), self.counts(tp, fp))

    def by_row(self, values_of_block: Callable[[int, Ranking], Floats]) -> Store:
        """A store of the values, in the chunks and the order of the rows that were ranked."""

        def of_range(pair: tuple[int, _Range]) -> Pieces:
            return Pieces(self._window(*pair).by_row(values_of_block), pair[1].edges)

        found = self._ranges.numbered().derive(of_range).saved()
        returned = found.regrouped(self._places.count, lambda part: part.edges)
        return returned.beside(self._places).derive(lambda pair: pair[0].columns.take(pair[1]))


class StoredGroupedRanking(StoredRanking, GroupedRanking):
    """Its ranges cut the order by group and then score, so the passes do not grow with the groups."""

    def __init__(self, store: Store, rows: int, traced: bool, group_count: int) -> None:
        self.group_count = group_count
        super().__init__(store, rows, traced)


def stored_ranking(rows: Stored, traced: bool) -> StoredRanking:
    """A `traced` ranking knows which row is where."""
    if groups := rows.prototype.weights.grouping.groups:
        return StoredGroupedRanking(rows.store, rows.length, traced, groups)
    return StoredRanking(rows.store, rows.length, traced)
