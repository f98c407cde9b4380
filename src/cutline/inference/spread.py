"""From influences to variances, for independent rows and for clusters."""

import math
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Floats, Values, inner
from cutline.engines.binary import BinarySample
from cutline.engines.sample import Sample
from cutline.formulas import Metric, Reads
from cutline.inference.distributions import critical
from cutline.inference.influence import Influence, by_cell, influence
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows

SEEN_TAILS = 0.7  # a sample shows lighter tails than its population has
_HEAVIEST_TAILS = 6.0  # the fewest degrees of freedom that a sample's tails can bring about


class Spread(NamedTuple):
    """Sums of powers of the independent units' weighted influences, in units of their scale."""

    squares: float
    cubes: float
    fourths: float
    units: float

    @property
    def variance(self) -> float:
        return self.squares * self.units / (self.units - 1) if self.units > 1 else math.nan

    @property
    def carriers(self) -> float:
        """About how many units the variance rests on."""
        return self.squares / self.fourths * self.squares if self.fourths > 0 else 0.0

    @property
    def freedom(self) -> float:
        """Satterthwaite's degrees of freedom for the variance: few when tails are heavy."""
        excess = 1 / self.carriers - 1 / self.units if self.carriers else 0.0
        return min(self.units - 1, max(2 / excess, _HEAVIEST_TAILS) if excess > 0 else math.inf)

    def reaches(self, t: float, skewed: bool = True) -> tuple[float, float]:
        """A score-type interval about 0: the variance grows toward the side of the skew."""
        shift = t * t * self.cubes / self.squares / 2 * skewed
        reach = math.sqrt(t * t * self.variance + shift * shift)
        return shift - reach, shift + reach

    def with_unseen(self, pulls: Floats, recurring: Floats) -> "Spread":
        """With half a row at each of these influences, standing for rows that could have been drawn."""
        return self._replace(
            squares=self.squares + np.sum(pulls**2) / 2,
            cubes=self.cubes + np.sum(recurring * pulls**3) / 2,
            fourths=0.0,
        )


def _contrast(first: Influence, second: Influence | None, rows: tuple[BinaryRows, ...]) -> Floats:
    pulls = first.of(rows[0]) if second is None else first.of(rows[0]) - second.of(rows[1])
    return pulls if first.scale == 1 else pulls / first.scale


def _others(second: Influence | None) -> list[Sample]:
    return [] if second is None else [second.sample]


def among_rows(first: Influence, second: Influence | None = None) -> Spread:
    """The spread of one influence, or of its difference from another, if rows were independent."""

    def powers(*rows: BinaryRows) -> Floats:
        return rows[0].weights.moments(_contrast(first, second, rows))

    sums = first.sample.total(powers, 2, *_others(second)).tolist()
    return Spread(sums[0], sums[1], sums[2], first.sample.size())


def row_pulls(first: Influence, second: Influence | None = None) -> Floats:
    pulls = np.concatenate(
        first.sample.scan(lambda *rows: _contrast(first, second, rows), 1, *_others(second))
    )
    mass = first.sample.weights.mass
    return pulls if mass is None else pulls * mass


def among_clusters(sample: Sample, pulls: Floats) -> Spread:
    totals = np.bincount(sample.clusters(), pulls)
    squares = totals * totals
    return Spread(squares.sum(), inner(squares, totals), inner(squares, squares), len(totals))


def spread(first: Influence, second: Influence | None = None) -> Spread:
    if first.sample.clustered:
        return among_clusters(first.sample, row_pulls(first, second))
    return among_rows(first, second)


def unbiased(squares: Values, units: Values) -> float:
    """DeLong's variance: each class's sum of squares, with its own n / (n − 1)."""
    return float(np.sum(squares * units / (units - 1))) if min(units) > 1 + 1e-9 else math.nan


def delong_variance(
    sample: BinarySample, first: Influence, second: Influence | None = None
) -> tuple[float, float]:
    """DeLong's variance, or Obuchowski's for clusters, and the units in the rarer class."""
    if not sample.clustered:

        def by_class(*rows: BinaryRows) -> Floats:
            squares, weights = np.square(_contrast(first, second, rows)), rows[0].weights
            squares = squares if weights.mass is None else squares * weights.squares()
            among_positives = (squares * rows[0].truth).sum()
            return np.array([among_positives, squares.sum() - among_positives])

        units = sample.class_sizes()
        return unbiased(first.sample.total(by_class, 2, *_others(second)), units), min(units)

    slots = 2 * sample.clusters() + sample.rows.truth
    size = 2 * (sample.cluster_count())
    totals = np.bincount(slots, row_pulls(first, second), size).reshape(-1, 2)
    units = np.count_nonzero(np.bincount(slots, minlength=size).reshape(-1, 2), axis=0)
    shared = 2 * inner(totals[:, 0], totals[:, 1]) * len(totals) / max(len(totals) - 1, 1)
    return float(np.maximum(unbiased(np.square(totals).sum(axis=0), units) + shared, 0)), min(units)


def cluster_inflation(
    own: Influence, involved: Influence | None, level: float, by_tails: bool = False
) -> float:
    """How many times wider clustering makes an interval; never narrower.

    When few clusters carry the variance, as when errors are rare, the design effect leans toward
    the worst case, in which a cluster's rows are copies. `involved` is non-zero for the rows that
    the metric depends on, or None for all.
    """
    sample = own.sample
    everyone = Influence(sample, lambda rows: np.ones(len(rows.truth)))
    present = involved or everyone
    present_pulls = row_pulls(present)
    copies, apart = among_clusters(sample, present_pulls), among_rows(present)
    worst = copies.squares / apart.squares
    clusters = int(np.count_nonzero(np.bincount(sample.clusters(), present_pulls)))
    if clusters < 2:
        return 1e6
    together, independent = among_clusters(sample, row_pulls(own)), among_rows(own)
    effect = worst
    if independent.squares > 0:
        observed = max(together.squares * clusters / (clusters - 1) / independent.variance, 1.0)
        effect = observed * max(worst / observed, 1.0) ** (1 / (1 + together.carriers))
    return (
        math.sqrt(effect)
        * critical(level, together.freedom * SEEN_TAILS if by_tails else clusters - 1)
        / critical(level)
    )


def inflation(metric: Metric, sample: Any, level: float) -> float:
    """How many times wider this metric's interval is for clustering."""
    if not sample.clustered:
        return 1.0
    involved = None
    if metric.reads is Reads.COUNTS:
        generic = np.array([2.0, 3.0, 5.0, 7.0])
        tried = metric(Counts(*(generic + np.eye(5, 4)).T))
        matters = np.ones(4) if metric.counted else (tried[:4] != tried[4]).astype(np.float64)
        involved = by_cell(sample, matters) if matters @ sample.counts() > 0 else None
    # Each class of an average has fewer clusters than the whole, which only the tails reveal.
    return cluster_inflation(
        influence(metric, sample), involved, level, by_tails=metric.reads is Reads.CLASS_RANKINGS
    )
