"""The paired test of one rate at a bound on another.

Each model's limits at every level make a distribution for its value. The two are joined by a normal
copula with their influences' correlation. Unlike one standard error, that follows a tie's jump.

A curve holds how far the limit lies from the estimate at each of the normal scores in `_KNOTS`.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from cutline.analysis.intervals.influence import Influence
from cutline.analysis.intervals.profile import margins
from cutline.analysis.intervals.variance import RANK_ROUNDING, spread
from cutline.arrays import Floats, Values
from cutline.formulas import Metric
from cutline.samples.sample import Sample

_RADII = np.array([0.3, 0.7, 1.1, 1.5, 1.96, 2.5, 3.1])
_KNOTS = np.concatenate([-_RADII[::-1], [0], _RADII])
_POINTS, _STRIDE = 987, 610  # Fibonacci numbers, whose lattice fills a square most evenly


@cache
def _normal_pairs() -> Floats:
    """Evenly spread points that stand for two independent standard normal variables."""
    quantiles = np.array([NormalDist().inv_cdf((k + 0.5) / _POINTS) for k in range(_POINTS)])
    first, second = quantiles, quantiles[(np.arange(_POINTS) * _STRIDE + _POINTS // 3) % _POINTS]
    # Each comes with its mirror image, so that the models' order changes only the sign.
    return np.array([[*first, *-first], [*second, *second]])


def own_curve(metric: Metric, sample: Sample, level: float) -> Floats:
    below, above = margins(metric, sample, _RADII, level)
    return np.concatenate([-below[::-1], np.zeros((1, *sample.shape)), above])


def at_scores(curve: Floats, z: Floats) -> Values:
    """The curve at normal scores, which run along the first axis. Past its ends it is normal."""
    inside = z.clip(_KNOTS[0], _KNOTS[-1])
    place = np.interp(inside, _KNOTS, np.arange(len(_KNOTS)))
    knot = np.minimum(place.astype(np.intp), len(_KNOTS) - 2)
    start, end = (np.take_along_axis(curve, at, axis=0) for at in (knot, knot + 1))
    return (start + (place - knot) * (end - start)) * np.maximum(np.abs(z) / _KNOTS[-1], 1)


def score_at_zero(curve: Floats, difference: Values) -> Values:
    """The least normal score at which the difference's limits hold 0."""
    middle, distance = len(_RADII), np.abs(difference)
    reaches = np.where(difference > 0, -curve[middle::-1], curve[middle:])
    reached = np.clip((distance - RANK_ROUNDING - reaches[:-1]) / np.diff(reaches, axis=0), 0, 1)
    inside = np.tensordot(np.diff(_KNOTS[middle:]), np.nan_to_num(reached), 1)
    return np.where(distance > reaches[-1], _KNOTS[-1] * distance / reaches[-1], inside)


def _correlation(first: Influence, second: Influence) -> Values:
    one, other, apart = (spread(*of).variance for of in ([first], [second], [first, second]))
    shared = one + other - apart
    return np.nan_to_num(shared / (2 * np.sqrt(one * other)), posinf=0, neginf=0).clip(-1, 1)


def paired_curve(curves: list[Floats], influences: list[Influence]) -> tuple[Floats, Values]:
    """The curve of the first model's value less the second's, and its root mean square."""
    correlation = _correlation(*influences)
    apart, together = (
        np.multiply.outer(z, np.sqrt((1 + side * correlation) / 2))
        for z, side in zip(_normal_pairs(), (-1, 1), strict=True)
    )
    errors = at_scores(curves[0], together + apart) - at_scores(curves[1], together - apart)
    curve = np.quantile(errors, list(map(NormalDist().cdf, _KNOTS)), axis=0)
    # The limits hold the estimate at every level.
    middle = len(_RADII)
    curve[:middle], curve[middle], curve[middle + 1 :] = (
        np.minimum(curve[:middle], 0),
        0,
        np.maximum(curve[middle + 1 :], 0),
    )
    return curve, np.sqrt(np.square(errors).mean(axis=0))
