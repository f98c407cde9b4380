"""Limits for KS: the largest gap between recall and fall-out, which choosing a threshold inflates.

How much depends on how many thresholds come close to the largest, as with the contact set of
Chernozhukov, Lee and Rosen (2013), Econometrica 81:667-737. Across them the gap wanders like a
Brownian motion, whose maximum grows as its standard deviation.
"""

from typing import NamedTuple

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.intervals.class_influence import (
    averaged_classes,
    of_rankings,
    shares_of_classes,
)
from cutline.analysis.intervals.influence import Influence, influence
from cutline.analysis.intervals.linearised import flagged_from
from cutline.analysis.intervals.proportions import mover
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import inflation, spread
from cutline.arrays import Values
from cutline.formulas import Metric, lookup
from cutline.formulas.averages import class_weights
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.sample import Sample
from cutline.summaries.ranking import Ranking

_ROUNDING = 1e-9


class _Peak(NamedTuple):
    """The best threshold, and the stretch of the ROC curve whose gap is nearly as large."""

    decided: BinarySample  # the rows, flagged at that threshold
    sign: Values  # -1 where fall-out exceeds recall
    deviation: Values  # of the change in the gap from one end of the stretch to the other
    flatness: Values  # the stretch's share of the whole curve, by variance
    thresholds: Values  # how many it holds

    @property
    def optimism(self) -> Values:
        return self.deviation * (
            tuned.KS_PEAK_OPTIMISM
            + (tuned.KS_FLAT_OPTIMISM - tuned.KS_PEAK_OPTIMISM) * self.flatness
        )

    @property
    def upper_share(self) -> Values:
        """How much of the upper margin is needed. With one threshold, there was no choice."""
        return 1 - tuned.KS_FLAT_DISCOUNT * self.flatness * (1 - 1 / np.sqrt(self.thresholds))


def _peak(sample: BinarySample, value: Values) -> _Peak:
    per_class, ranking = 1 / sample.class_sizes(), sample.ranking()
    error = np.sqrt((1 - value * value) / 4 * per_class.sum(axis=0))

    def of_block(index: int, held: Ranking) -> tuple[list[Values], Values]:
        """The best threshold, how far the rates near KS reach each way, and how many they are."""
        s, scores = held.steps(index, every_score=True), held.blocks[index].scores()
        recall, fall_out = s.tp / s.positives, s.fp / s.negatives
        shortfall = ranking.at_steps(index, s, value) - np.abs(recall - fall_out)
        best = s.largest(np.where(shortfall <= _ROUNDING, scores, -np.inf), -np.inf)
        near = shortfall <= ranking.at_steps(index, s, error) + _ROUNDING
        near &= recall + fall_out < 2 - _ROUNDING  # flagging every row has a gap of 0 in any sample
        ends = (np.where(near, rate, 0) for rate in (recall, fall_out, 1 - recall, 1 - fall_out))
        return [best, *map(s.largest, ends)], s.total(near)

    largest, counts = zip(*ranking.each_block(of_block), strict=True)
    threshold, *ends = ranking.combined(list(map(np.array, largest)), np.maximum)
    variance = (np.maximum(np.add(ends[:2], ends[2:]) - 1, 0) * per_class).sum(axis=0)

    decided = flagged_from(sample, threshold)
    return _Peak(
        decided,
        np.copysign(1, decided.value(lookup("youden"))),
        np.sqrt(variance),
        variance / per_class.sum(axis=0),
        np.maximum(ranking.combined(counts), 1),
    )


def _margins(peak: _Peak, level: float) -> tuple[Values, Values, Values]:
    """How far the gap's interval goes down and up at a fixed threshold, and the optimism of choosing."""
    youden, decided = lookup("youden"), peak.decided
    counts, wider = decided.counts(), inflation(youden, decided, level)
    squares = decided.squared().counts() if decided.weights.sampled else None
    limits = np.array(mover(youden, counts, squares, critical(level) * wider))
    moves = peak.sign * (limits - youden(counts))
    return -moves.min(axis=0), moves.max(axis=0), peak.optimism * wider


def ks_limits(sample: BinarySample, value: Values, level: float) -> tuple[Values, Values]:
    down, up, optimism = _margins(peak := _peak(sample, value), level)
    return value - down - optimism, value + up * peak.upper_share


def average_ks_limits(
    metric: Metric, sample: ClassSample, value: Values, level: float
) -> tuple[Values, Values]:
    """Averaging over classes shrinks their margins, but not their optimism."""
    assert metric.base is not None
    base, support, shares = metric.base, sample.support(), shares_of_classes(metric, sample)
    reweigh, codes = class_weights(metric.average, support)[1], averaged_classes(shares)

    def of_class(code: int) -> Values:
        """Its margins, optimism and share of the upper margin, each times its part in the average."""
        column = sample.column(code, None if reweigh is None else reweigh(support, code))
        peak, share = _peak(column, column.value(base)), shares[..., code]
        return np.where(share > 0, share * np.array([*_margins(peak, level), peak.upper_share]), 0)

    def influences(base: Metric, column: BinarySample) -> Sample:
        peak = _peak(column, column.value(base))
        of_gap = influence(lookup("youden"), peak.decided).of
        return peak.decided.holding(
            lambda rows: rows.weights.grouping.at_rows(peak.sign) * of_gap(rows)
        )

    down, up, optimism, upper_share = np.stack(sample.each_class(of_class, codes), axis=-1)
    # The influences know how the classes move together, and the margins what few rows can hide.
    joint = spread(Influence(of_rankings(metric, sample, influences), lambda rows: rows.pred))
    margin = critical(level) * np.sqrt(joint.variance)
    down, up = (np.fmax(margin, np.linalg.norm(side, axis=-1)) for side in (down, up))
    return value - down - optimism.sum(axis=-1), value + up * upper_share.sum(axis=-1)
