"""Limits for one rate at a bound on another, which allow for estimating the threshold.

Recall, fall-out and prevalence are independent at any threshold. Each moves toward a Wilson limit,
by numbers of standard errors whose squares add up to z², and the threshold is chosen again. The
limits are the extremes over those moves. This profiles the threshold out of a score test, as
Claeskens et al. (2003), Canadian Journal of Statistics 31:173-190, do with empirical likelihood.
It needs no density, and it follows the jump that a tie makes.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import product

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.frames import Interval
from cutline.analysis.intervals.class_influence import averaged_classes, shares_of_classes
from cutline.analysis.intervals.influence import influence
from cutline.analysis.intervals.linearised import best_of, linearised
from cutline.analysis.intervals.proportions import evidence
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import inflation, spread
from cutline.arrays import Floats, Values
from cutline.formulas import Metric, lookup
from cutline.formulas.constrained import (
    PROFILE,
    ROUNDING,
    attained,
    counts_at,
    none_flagged,
    sign,
    worst,
)
from cutline.inputs.settings import Settings
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.prevalence import for_inference, ignores_prevalence, known_prevalence
from cutline.samples.sample import Sample
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Ranking

_STEPS_AT_ONCE = 4096


@cache
def _directions(with_prevalence: bool) -> Floats:
    """Unit moves of recall, fall-out and prevalence, of shape (3, directions, 1).

    The first two are toward a better model. Which way prevalence helps depends on the rates.
    """
    sides = range(-3, 4) if with_prevalence else [0]
    grid = [move for move in product(range(4), range(4), sides) if sum(map(abs, move)) == 3]
    moves = np.transpose(grid if with_prevalence else [(k, 6 - k, 0) for k in range(7)])
    units: Floats = moves / np.linalg.norm(moves, axis=0)
    return units[..., None]


def _moved(metric: Metric, c: Counts, squares: Counts | None, moves: Floats) -> Floats:
    """What each step attains once its rates have moved: for the worse, and then for the better."""
    assert metric.rates is not None
    (target, constraint), (bound,) = metric.rates, metric.arguments

    def limits(name: str, z: Floats) -> Floats:
        share = lookup(name).share
        assert share is not None
        both = np.array(evidence(share, c, squares).wilson(np.abs(z) + 1e-15))
        return np.where(z < 0, both[::-1], both)

    recall, fall_out = limits("recall", moves[0]), limits("fall_out", moves[1])[::-1]
    prevalence = limits("prevalence", moves[2]) if moves[2].any() else c.positives / c.total
    if constraint.monotone:
        # Even a class with no errors may be too small to show that the bound is met. The curve is
        # then taken to lie on or above its chord to the corner, as a concave one does.
        end = float(constraint.best_end < 0)
        errors = np.abs((recall if end else fall_out)[0] - end)
        allowed = 1 - bound if sign(constraint) > 0 else bound
        faultless = (c.fn / c.positives if end else c.fp / c.negatives) <= ROUNDING
        short = faultless * np.fmax(1 - allowed / errors, 0)
        for rate in (recall, fall_out):
            rate[0] += short * (end - rate[0])
    tp, fp = prevalence * recall, (1 - prevalence) * fall_out
    moved = Counts(tp, fp, prevalence - tp, 1 - prevalence - fp)
    return np.asarray(attained(target, constraint, bound, moved))


def _extremes(metric: Metric, sample: BinarySample, radii: Floats) -> Floats:
    """The least and greatest value, times its sign, at each z in `radii`: (2, radii, groups)."""
    assert metric.rates is not None
    rates, ranking, least = metric.rates, sample.ranking(), worst(metric.rates[0])
    squared = sample.squared().ranking()
    directions = _directions(not (ignores_prevalence(metric) or known_prevalence(sample)))

    def beyond(c: Counts, positives: Values, negatives: Values) -> Values:
        """What a step attains if so much more of each class is right, or wrong if negative."""
        cells = c.tp + positives, c.fp - negatives, c.fn - positives, c.tn + negatives
        return attained(*rates, metric.arguments[0], Counts(*(np.maximum(x, 0) for x in cells)))

    # No move takes a cell further than this, so all but a few steps are cheaply ruled out.
    z, totals = radii.max(axis=0), (ranking.positives, ranking.negatives)
    furthest = [
        z * np.sqrt(squares) + z * z * squares / total
        for squares, total in zip((squared.positives, squared.negatives), totals, strict=True)
    ]
    floor = best_of(ranking, least, beyond, *np.negative(furthest))

    def of_block(index: int, held: Ranking, weights: Ranking | None = None) -> Floats:
        s = held.steps(index)
        hoped = beyond(counts_at(s), *(ranking.at_steps(index, s, far) for far in furthest))
        near = (hoped >= ranking.at_steps(index, s, floor)) & (hoped > least)
        kept = np.flatnonzero(near if s.gained is None else near & (s.gained > 0))
        shape = () if s.segments is None else s.segments.sizes.shape
        best = np.full((len(radii), 2, directions.shape[1], *shape), least)
        if not len(kept):
            return best
        columns = [*counts_at(s), *(() if weights is None else counts_at(weights.steps(index)))]
        by_radius = [np.broadcast_to(ranking.at_steps(index, s, z), len(near)) for z in radii]
        for start in range(0, len(kept), _STEPS_AT_ONCE):
            some = kept[start : start + _STEPS_AT_ONCE]
            cells = [np.maximum(column[some], 0) for column in columns]
            counts, squares = Counts(*cells[:4]), None if weights is None else Counts(*cells[4:])
            part = s._replace(segments=s.segments and s.segments.taken(some))
            for so_far, z in zip(best, by_radius, strict=True):
                moved = _moved(metric, counts, squares, directions * z[some])
                np.maximum(so_far, part.largest(moved, least), out=so_far)
        return best

    others = [squared] if sample.weights.sampled else []
    best = ranking.combined(ranking.each_block(of_block, *others), np.maximum)
    squares = none_flagged(squared) if others else None
    origin = [_moved(metric, none_flagged(ranking), squares, directions * z) for z in radii]
    best = np.maximum(best, np.reshape(origin, best.shape))
    return np.array([best[:, 0].min(axis=1), best[:, 1].max(axis=1)])


def _binary_margins(metric: Metric, sample: BinarySample, radii: Floats, level: float) -> Floats:
    metric, sample = for_inference(metric, sample)
    wider: Values = np.ones(sample.shape)
    if sample.clustered or sample.weights.sampled:
        wider = wider * inflation(*for_inference(*linearised(metric, sample)[:2]), level)
    extremes = _extremes(metric, sample, np.multiply.outer(radii, wider))
    lower, upper = (sign(metric) * extremes)[:: sign(metric)]
    value = sample.value(metric)
    return np.asarray(np.maximum([value - lower, upper - value], 0))


def _by_class(
    metric: Metric, sample: ClassSample, work: Callable[[Metric, BinarySample], Values]
) -> Floats:
    """`work` on each class against the rest, times that class's part in the average."""
    base, shares = metric.base, shares_of_classes(metric, sample)
    assert base is not None

    def of_class(code: int) -> Values:
        share = shares[..., code]
        return np.where(share > 0, share * work(base, sample.column(code)), 0)

    return np.array(sample.each_class(of_class, averaged_classes(shares)))


def margins(metric: Metric, sample: Sample, radii: Floats, level: float) -> Floats:
    """How far the limits lie below and above the value, at each z in `radii`: (2, radii, groups).

    The widening for clusters and uneven weights is that of this level.
    """
    of_binary = partial(_binary_margins, radii=radii, level=level)
    if isinstance(sample, BinarySample):
        return of_binary(metric, sample)
    assert isinstance(sample, ClassSample)
    if metric.average == "micro":
        apart = of_binary(metric.base or metric, sample.flattened())
    else:
        apart = np.linalg.norm(_by_class(metric, sample, of_binary), axis=0)
    # The influences know how the classes move together, and the margins what few rows can hide.
    joint = np.multiply.outer(radii, np.sqrt(spread(influence(metric, sample)).variance))
    return np.asarray(np.fmax(apart, joint))


def _biases(metric: Metric, sample: Sample) -> tuple[Values, Values]:
    """How far an average may flatter the model, and wrong it. More classes dilute neither.

    Each threshold uses up its bound to the last row, and errs further on the curve's steeper side.
    """
    if not isinstance(sample, ClassSample) or metric.average == "micro":
        return 0.0, 0.0
    by_class = _by_class(metric, sample, lambda base, column: linearised(base, column).one_row)
    one_row = by_class.sum(axis=0)
    return tuned.BOUND_OPTIMISM * one_row, tuned.BOUND_PESSIMISM * one_row


def profile_interval(metric: Metric, sample: Sample, value: Values, settings: Settings) -> Interval:
    below, above = margins(metric, sample, np.array([critical(settings.level)]), settings.level)
    too_high, too_low = _biases(metric, sample)[:: sign(metric)]
    return Interval(value - below[0] - too_high, value + above[0] + too_low, PROFILE)
