"""Rows from the highest score down, as blocks of running totals.

A block needs nothing from the others but the totals above it, so any number of threads can
work through them, and no block ever splits a tie.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Array, Flags, Floats, Values
from cutline.parallel import each
from cutline.summaries.blocks import Block, KeyBlock, RowBlock, Steps, rises, steps_of
from cutline.summaries.counts import Counts
from cutline.summaries.keys import Order, Run, tie_safe_edges

Result = TypeVar("Result")


class Tally(NamedTuple):
    """The counts at every distinct score, in ascending order of score."""

    thresholds: Array
    counts: Counts

    def with_nothing_flagged(self) -> "Tally":
        """One more entry, above every score. If a score is infinite, its threshold is NaN."""
        beyond = np.nan if self.thresholds[-1] == np.inf else np.inf
        ends = (0.0, 0.0, self.counts.tp[0], self.counts.fp[0])
        return Tally(np.append(self.thresholds, beyond), Counts(*map(np.append, self.counts, ends)))

    def reversed(self) -> "Tally":
        return Tally(self.thresholds[::-1], Counts(*(cell[::-1] for cell in self.counts)))


def as_thresholds(scores: Array) -> Array:
    """In float64, unless that would round a large whole number."""
    exact = scores.dtype.kind == "f" or max(int(scores.max()), -int(scores.min())) <= 2**53
    return scores.astype(np.float64, copy=False) if exact else scores


class Ranking:
    """What ranking formulas read: class totals, and sums or maxima of a term over the steps."""

    def __init__(self, blocks: Sequence[Block], threads: bool = True) -> None:
        self.blocks: Any = blocks
        self._threads, self._held = threads, range(len(blocks))
        self._known: dict[Any, Values] = {}
        Ranking._add_up(self, [block.totals for block in blocks])

    @staticmethod
    def _contents(block: Any) -> Values:
        """What `_add_up` needs to know of a block."""
        return block.totals

    def _add_up(self, contents: Sequence[Values]) -> None:
        self.above: Any = [above := (0.0, 0.0)]
        for positives, negatives in contents:
            self.above.append(above := (above[0] + positives, above[1] + negatives))
        self.positives: Values = np.float64(above[0])
        self.negatives: Values = np.float64(above[1])

    def at_steps(self, index: int, steps: Steps, values: Values) -> Values:
        """For each of a block's steps, its group's entry of the values."""
        return values

    def combined(self, of_blocks: Sequence[Values], how: np.ufunc = np.add) -> Values:
        """The sum or maximum of what each block's steps came to."""
        return reduce(how, of_blocks)

    def steps(self, index: int, every_score: bool = False) -> Steps:
        block, above = self.blocks[index], self.above[index]
        if not every_score and (untied := block.untied()) is not None:
            gained, tp, fp = untied
            if index:
                tp += above[0]
                fp += above[1]
            return Steps(gained, tp, fp, fp, self.positives, self.negatives)
        return steps_of(*self.running(index), above, self.positives, self.negatives)

    def running(self, index: int) -> tuple[Floats, Floats]:
        """All the positives and negatives at or above each distinct score of a block."""
        (tp, fp), above = self.blocks[index].running(), self.above[index]
        return tp + above[0], fp + above[1]

    def each_block(self, work: Callable[..., Result], *others: Any) -> list[Result]:
        """`work(index, ranking, *others)`, where the rankings are sure to hold that block.

        The others rank the same rows under other weights.
        """
        if not self._threads:
            return [work(index, self, *others) for index in self._held]
        return each(lambda index: work(index, self, *others), self._held)

    def scan(self, work: Callable[[Steps], Result]) -> list[Result]:
        return self.each_block(lambda index, own: work(own.steps(index)))

    def sum(self, term: Callable[..., Floats], *arguments: float) -> Values:
        """The term's total over the positives."""

        def of_block(index: int, own: Ranking) -> Values:
            steps = own.steps(index)
            return steps.over_positives(term(steps, *arguments))

        key = (term, *arguments)
        if key not in self._known:
            self._known[key] = self.combined(self.each_block(of_block))
        return self._known[key]

    def max(self, term: Callable[[Steps], Floats], least: float = 0.0) -> Values:
        return self.combined(self.scan(lambda steps: steps.largest(term(steps), least)), np.maximum)

    def counts(self, tp: Values, fp: Values) -> Counts:
        return Counts(tp, fp, self.positives - tp, self.negatives - fp)

    def at(self, thresholds: Floats) -> Tally:
        """The counts at any thresholds, without a table of every score."""

        def of_block(index: int, own: Ranking) -> tuple[float, Array, Floats]:
            scores = own.blocks[index].scores()[::-1].astype(np.float64, copy=False)
            inside = np.flatnonzero((scores[0] < thresholds) & (thresholds <= scores[-1]))
            last = len(scores) - 1 - scores.searchsorted(thresholds[inside])
            sides = own.blocks[index].running() if len(inside) else (last, last)
            return scores[0], inside, np.transpose([side[last] for side in sides])

        found = self.each_block(of_block)
        lowest = np.array([own[0] for own in found])
        totals = np.array(self.above)[np.searchsorted(-lowest, -thresholds, "right")]
        totals[np.isnan(thresholds)] = 0  # the one above an infinite score, which flags nothing
        for _, inside, within in found:
            totals[inside] += within
        return Tally(thresholds, self.counts(*totals.T.copy()))

    def outline(self, points: int) -> Tally:
        """About this many of the tally's entries: even steps through each class, finer at the ends."""
        ends = np.geomspace(1e-7, 0.05, points // 12)
        shares = np.concatenate([np.linspace(0, 1, points // 4), ends, 1 - ends])
        blocks = len(self.above) - 1

        def of_block(index: int, own: Ranking) -> Floats:
            sides, scores = own.running(index), own.blocks[index].scores()
            kept = [np.array([0, len(scores) - 1])[[index == 0, index == blocks - 1]]]
            for side, start, total in zip(sides, own.above[index], own.above[-1], strict=True):
                marks = shares * total
                places = side.searchsorted(marks[(marks > start) & (marks <= side[-1])])
                # Before a long jump, the curve needs the corner that it jumps from.
                jumps = places[(places > 0) & (side[places] - side[places - 1] > total / points)]
                kept += [places, jumps - 1]
            few = len(scores) <= points // blocks
            chosen = np.arange(len(scores)) if few else np.unique(np.concatenate(kept))
            return np.array([scores[chosen], sides[0][chosen], sides[1][chosen]], np.float64)

        thresholds, tp, fp = np.concatenate(self.each_block(of_block), axis=1)[:, ::-1]
        return Tally(thresholds, self.counts(tp, fp))

    def excerpt(self, marks: Floats) -> tuple[Floats, Floats]:
        """The positives' scores and running total: the last, and those around each of the marks."""

        def of_block(index: int, own: Ranking) -> Floats:
            tp = own.running(index)[0]
            held = np.flatnonzero(rises(own.blocks[index].running()[0]))
            near = tp[held].searchsorted([*marks, np.inf])[:, None] + np.arange(-2, 3)
            chosen = held[np.unique(near.clip(0, len(held) - 1))] if len(held) else held
            return np.array([own.blocks[index].scores()[chosen], tp[chosen]])

        scores, running = np.concatenate(self.each_block(of_block), axis=1)
        return scores, running

    def tally(self) -> Tally:
        scores = each(lambda block: block.scores(), self.blocks)
        edges = list(accumulate(map(len, scores), initial=0))
        kind = as_thresholds(np.append(scores[0][:1], scores[-1][-1:])).dtype
        thresholds, counts = np.empty(edges[-1], kind), Counts(*np.empty((4, edges[-1])))

        def fill(index: int) -> None:
            span = slice(edges[-1] - edges[index + 1], edges[-1] - edges[index])
            thresholds[span] = scores[index][::-1]
            sides = zip(
                self.blocks[index].running(), self.above[index], self.above[-1], strict=True
            )
            for (running, above, total), flagged, cleared in zip(
                sides, counts[:2], counts[2:], strict=True
            ):
                np.add(running[::-1], above, out=flagged[span])
                np.subtract(total, flagged[span], out=cleared[span])

        each(fill, range(len(scores)))
        return Tally(thresholds, counts)

    def by_row(self, values_of_block: Callable[[int, "Ranking"], Floats]) -> Any:
        """Values that are worked out in the order of each `RowBlock`, in the order of the rows."""
        blocks = self.each_block(lambda index, own: own.blocks[index])
        values = np.empty(sum(len(block.rows) for block in blocks))

        def scatter(index: int, own: Ranking) -> None:
            values[own.blocks[index].rows] = values_of_block(index, own)

        self.each_block(scatter)
        return values


def rank_keys(runs: list[Run]) -> Ranking:
    if len(runs[0].keys) + len(runs[-1].keys) <= parallel.BLOCK:  # too little to hand to threads
        return Ranking([KeyBlock(run, run.keys) for run in runs], threads=False)
    pieces = [(run, run.keys[a:b]) for run in runs for a, b in pairwise(tie_safe_edges(run.keys))]
    return Ranking(each(lambda piece: KeyBlock(*piece), pieces))


def rank_rows(order: Order, scores: Array, truth: Flags, mass: Floats | None) -> Ranking:
    return Ranking(each(lambda span: RowBlock(order, span, scores, truth, mass), order.spans()))
