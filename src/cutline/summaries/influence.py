"""How a total over the positives responds to each row's weight: DeLong's placements, generalised."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.arrays import Floats, Values, inner
from cutline.summaries.blocks import RowBlock, Steps, rises
from cutline.summaries.ranking import Ranking


class Slopes(NamedTuple):
    """A term's derivatives at each step. None is zero."""

    by_tp: Values | None
    by_fp: Values
    by_fp_above: Values
    of_rates: bool  # whether only fall-out matters, so that scaling all negatives changes nothing


class Response:
    """The derivative of `ranking.sum(term)`, per positive, by the weight of a row at each step."""

    def __init__(
        self, ranking: Ranking, term: Callable[[Steps], Floats], slopes: Callable[[Steps], Slopes]
    ) -> None:
        self._ranking, self._term, self._slopes = ranking, term, slopes
        totals = np.array(ranking.scan(self._totals))
        # A row moves every step at or below its own, so blocks carry totals up from below.
        self._below = np.cumsum(totals[::-1, :2], axis=0)[::-1]
        self._centres = totals[:, 2:].sum(axis=0) / [ranking.positives, ranking.negatives]

    def _totals(self, s: Steps) -> list[float]:
        slopes = self._slopes(s)
        pulls = (0.0 if slopes.by_tp is None else slopes.by_tp, slopes.by_fp + slopes.by_fp_above)
        on_negatives = (
            slopes.by_fp * s.fp + slopes.by_fp_above * s.fp_above if slopes.of_rates else 0.0
        )
        terms: list[Values] = [*pulls, self._term(s), on_negatives]
        mass = len(s.tp) if s.gained is None else s.gained.sum()
        return [s.over_positives(term) if np.ndim(term) else term * mass for term in terms]

    def _at(self, index: int, s: Steps) -> tuple[Floats, Floats, Values]:
        """For positives at each step, for negatives around the steps, and what a tie takes off."""
        slopes, gained = self._slopes(s), np.ones(1) if s.gained is None else s.gained
        positive = self._term(s) - self._centres[0]
        if slopes.by_tp is not None:
            positive += _from_each_on(slopes.by_tp * gained, self._below[index, 0], len(s.tp))[:-1]
        pull = (slopes.by_fp + slopes.by_fp_above) * gained
        negative = _from_each_on(pull, self._below[index, 1] - self._centres[1], len(s.tp))
        return positive, negative, slopes.by_fp_above * gained

    def squares(self, squared: Ranking) -> Values:
        """The sum of squared influences in each class. `squared` ranks the squared weights."""

        def of_block(index: int, own: Ranking, other: Ranking | None = None) -> list[float]:
            s, squared = own.steps(index), other or own
            weights = s if other is None else other.steps(index)
            positive, negative, tie = self._at(index, s)
            gaps = np.append(weights.fp_above, squared.above[index + 1][1])
            gaps[0] -= squared.above[index][1]
            gaps[1:] -= weights.fp
            among_negatives = inner(gaps, negative * negative)
            if s.fp is not s.fp_above:
                among_negatives += inner(
                    weights.fp - weights.fp_above, np.square(negative[:-1] - tie)
                )
            return [weights.over_positives(positive * positive), among_negatives]

        others = [] if squared is self._ranking else [squared]
        return np.sum(self._ranking.each_block(of_block, *others), axis=0)

    def of_rows(self, index: int, own: Ranking) -> Values:
        """The influence of each row of a block, in the block's order."""
        block = own.blocks[index]
        assert isinstance(block, RowBlock)
        positive, negative, tie = self._at(index, own.steps(index, every_score=True))
        tied = negative[:-1] - tie
        if block.ends is not None:
            sizes = rises(block.ends, -1)
            positive, tied = positive.repeat(sizes), tied.repeat(sizes)
        return tied + block.positive * (positive - tied)


def _from_each_on(values: Floats, total: float, length: int) -> Values:
    """What is left of a total before each of the values is taken from it, and after the last."""
    if len(values) < length:
        return total - values[0] * np.arange(length + 1.0)
    left = np.zeros(length + 1)
    np.cumsum(values[:length], out=left[1:])
    return np.subtract(total, left, out=left)
