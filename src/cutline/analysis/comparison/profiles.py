"""The paired test of one rate at a bound on another.

Each model's limits at every level make a distribution for its value. The two are joined by a normal
copula with their influences' correlation. Unlike one standard error, that follows a tie's jump.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.intervals.influence import Influence
from cutline.analysis.intervals.profile import margins
from cutline.analysis.intervals.variance import among_rows, spread
from cutline.arrays import Floats, Values
from cutline.formulas import Metric
from cutline.samples.sample import Sample

_RADII = np.array([0.3, 0.7, 1.1, 1.5, 2.0, 2.6, 3.4])
_KNOTS = np.concatenate([-_RADII[::-1], [0], _RADII])
_POINTS, _STRIDE = 987, 610  # Fibonacci numbers, whose lattice fills a square most evenly


@cache
def _normal_pairs() -> Floats:
    """Evenly spread points that stand for two independent standard normal variables."""
    quantiles = np.array([NormalDist().inv_cdf((k + 0.5) / _POINTS) for k in range(_POINTS)])
    return np.array([quantiles, quantiles[(np.arange(_POINTS) * _STRIDE + _POINTS // 3) % _POINTS]])


def confidence_curve(metric: Metric, sample: Sample, level: float) -> Floats:
    """How far the limit lies from the value at each of the knots, in standard normal units."""
    below, above = margins(metric, sample, _RADII, level)
    return np.concatenate([-below[::-1], np.zeros((1, *sample.shape)), above])


def _interpolated(curve: Floats, z: Floats) -> Values:
    place = np.interp(z, _KNOTS, np.arange(len(_KNOTS)))
    knot = np.minimum(place.astype(np.intp), len(_KNOTS) - 2)
    start, end = (np.take_along_axis(curve, at, axis=0) for at in (knot, knot + 1))
    return start + (place - knot) * (end - start)


def _correlation(first: Influence, second: Influence) -> Values:
    """A few rows can agree by chance, so some more are taken not to."""
    one, other = spread(first).variance, spread(second).variance
    one_row = sum(np.nan_to_num(s.fourths / s.squares) for s in map(among_rows, (first, second)))
    apart = spread(first, second).variance + tuned.UNSEEN_DISAGREEMENTS * one_row / 2
    seen = (one + other - apart) / (2 * np.sqrt(one * other))
    without = (one + other - spread(first, second).variance) / (2 * np.sqrt(one * other))
    correlation = np.maximum(seen, np.minimum(without, 0))
    return np.nan_to_num(correlation, posinf=0, neginf=0).clip(-1, 1)


def deviations(curves: tuple[Floats, Floats], influences: tuple[Influence, Influence]) -> Values:
    """Equally likely errors of the first model's value less the second's, along the first axis."""
    correlation = _correlation(*influences)
    apart, together = (
        np.multiply.outer(z, np.sqrt((1 + side * correlation) / 2))
        for z, side in zip(_normal_pairs(), (-1, 1), strict=True)
    )
    # Each point comes with its mirror image, so that the models' order changes only the sign.
    apart, together = np.concatenate([apart, -apart]), np.concatenate([together, together])
    return _interpolated(curves[0], together + apart) - _interpolated(curves[1], together - apart)
