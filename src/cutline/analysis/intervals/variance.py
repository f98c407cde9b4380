"""From influences to variances, for independent rows, weighted rows and clusters."""

from typing import NamedTuple

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.intervals import units
from cutline.analysis.intervals.influence import Influence, count_slopes, influence, others
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.units import UnitSums
from cutline.arrays import Floats, Values, where
from cutline.formulas import Metric, Reads
from cutline.formulas.registry import OF_RANKS
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample, PredictedClass
from cutline.samples.classifier import ClassifierSample
from cutline.samples.sample import Sample
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows

_AMPLE_ROWS = 10_000  # with this many effective rows a class, uneven weights are not worth a pass
RANK_ROUNDING = 1e-12  # any smaller change in a metric of ranks is rounding error
SCORE_ROUNDING = 1e-14  # so is this share of a score, as between 3 * 0.1 and 3 / 10
_UNBOUNDED = 1e6  # an inflation that takes an interval to the ends of its range


class Spread(NamedTuple):
    """Sums of powers of the independent units' weighted influences, in units of their scale."""

    squares: Values
    cubes: Values
    fourths: Values
    units: Values
    unevenness: Values = 0.0  # what the units' unequal sizes add to 1 / df

    @property
    def variance(self) -> Values:
        return self.squares * self.units / where(self.units > 1, self.units - 1, np.nan)

    @property
    def effective_n(self) -> Values:
        """About how many units the variance rests on."""
        known = self.fourths > 0
        return where(known, self.squares / where(known, self.fourths, np.nan) * self.squares, 0.0)

    @property
    def design_df(self) -> Values:
        """The degrees of freedom that the units' number and sizes allow, whatever their values."""
        return (self.units - 1) / (1 + self.unevenness * (self.units - 1))

    @property
    def df(self) -> Values:
        """Satterthwaite's degrees of freedom for the variance: few when tails are heavy."""
        effective_n = self.effective_n
        excess = 1 / where(effective_n > 0, effective_n, np.nan) - 1 / self.units
        by_tails = np.maximum(2 / where(excess > 0, excess, np.nan), tuned.HEAVIEST_TAILS_DF)
        return np.fmin(self.design_df, by_tails)

    def reaches(self, t: Values, skewed: bool = True) -> tuple[Values, Values]:
        """A score-type interval about 0: the variance grows toward the side of the skew.

        Among uneven units, the skew may be one large unit that dragged the estimate its way. So the
        other side comes closer only as far as the units are even.
        """
        shift = t * t * self.cubes / self.squares / 2 * skewed
        symmetric = t * np.sqrt(self.variance)
        far = np.hypot(symmetric, shift) + abs(shift)
        evenness = 1 / (1 + self.unevenness * (self.units - 1))
        near = symmetric + evenness * (far - 2 * abs(shift) - symmetric)
        return -where(shift > 0, near, far), where(shift > 0, far, near)

    def exceeds_rounding(self, value: Values, scale: Values = 1.0) -> Values:
        """Whether the units differ by more than the rounding error of a metric of this value."""
        return np.greater(self.variance, (1e-13 * value / scale) ** 2 / self.units)

    def with_unseen(self, squares: Values, cubes: Values) -> "Spread":
        """With these sums added, standing for rows that could have been drawn."""
        return self._replace(squares=self.squares + squares, cubes=self.cubes + cubes, fourths=0.0)


def among_rows(first: Influence, second: Influence | None = None) -> Spread:
    """The spread of one influence, or of its difference from another, if rows were independent."""

    def powers(*rows: BinaryRows) -> Floats:
        return rows[0].weights.moments(first.less(second, rows))

    sums = first.sample.total(powers, 2, *others(second))
    return Spread(sums[0], sums[1], sums[2], first.sample.size())


def spread(
    first: Influence, second: Influence | None = None, involved: Influence | None = None
) -> Spread:
    """The spread over the independent units. If they are uneven, it is the jackknife's.

    `involved` is 1 for the rows that the metric depends on and 0 for the rest, or None for all.
    """
    sample = first.sample
    if sample.clustered:
        sums, count = units.of_clusters(first, second, involved), sample.cluster_count()
    elif sample.weights.sampled:
        sums, count = units.of_rows(first, second, involved)[0], sample.size()
    else:
        return among_rows(first, second)
    with np.errstate(all="ignore"):
        squares, cubes, fourths = (sums[k - 2] * sums.jackknife**k for k in (2, 3, 4))
        return Spread(squares, cubes, fourths, count, sums.unevenness)


def unbiased(squares: Floats, units: Floats) -> Values:
    """DeLong's variance: each class's sum of squares, with its own n / (n − 1)."""
    return (squares * units / np.where(units > 1 + 1e-9, units - 1, np.nan)).sum(axis=0)


def delong_variance(
    sample: BinarySample, first: Influence, second: Influence | None = None
) -> tuple[Values, Values]:
    """DeLong's variance, or Obuchowski's for clusters, and the units in the rarer class."""

    def of_rows(*rows: BinaryRows) -> Floats:
        squares, weights = np.square(first.less(second, rows)), rows[0].weights
        squares = squares if weights.mass is None else squares * weights.squares()
        among_positives = weights.grouping.total(squares * rows[0].truth)
        return np.array([among_positives, weights.grouping.total(squares) - among_positives])

    def of_clusters(part: Sample, influences: Floats) -> Floats:
        """For each class, the squares of the clusters' totals and their number; and the products."""
        slots, size = 2 * part.clusters() + part.rows.truth, 2 * part.clusters().max() + 2
        totals = np.bincount(slots, influences, size).reshape(-1, 2).T
        present = np.bincount(slots, minlength=size).reshape(-1, 2).T > 0
        terms = [*np.square(totals), *present, totals[0] * totals[1]]
        return np.array(list(map(part.cluster_grouping().total, terms)))

    if not sample.clustered:
        sizes = sample.class_sizes()
        return unbiased(first.sample.total(of_rows, 2, *others(second)), sizes), sizes.min(axis=0)
    sums, count = units.over_clusters(of_clusters, first, second), sample.cluster_count()
    shared = 2 * sums[4] * count / np.maximum(count - 1, 1)
    return np.maximum(unbiased(sums[:2], sums[2:4]) + shared, 0), sums[2:4].min(axis=0)


def _t_over_z(level: float, df: Values) -> Values:
    return critical(level, df) / critical(level)


def _weights_df(weighted: UnitSums, unweighted: UnitSums) -> Values:
    """Satterthwaite's degrees of freedom for the tails that the weights add: infinite if equal."""
    excess = np.fmax(weighted.concentration - unweighted.concentration, 0.0)
    uneven = weighted.unevenness - unweighted.unevenness
    return tuned.SEEN_TAILS / np.maximum(
        np.minimum(excess / 2, 1 / tuned.HEAVIEST_TAILS_DF), uneven
    )


def inflation_from_sums(
    rows: tuple[UnitSums, UnitSums],
    clusters: UnitSums | None,
    sample: Sample,
    level: float,
    by_tails: bool = False,
) -> Values:
    """From the sums over the rows, with weights and without, and over any clusters."""
    weighted, df = rows[0], _weights_df(*rows)
    if clusters is None:
        return weighted.jackknife * _t_over_z(level, df)
    count, size = np.maximum(clusters.count, 2), sample.size()
    if np.ndim(count) > len(sample.shape):  # each class has a sum, but all have the same rows
        size = np.expand_dims(size, -1)
    worst = clusters.size_squares / weighted.size_squares
    effect = (
        clusters.squares * count / (count - 1) / (weighted.squares * size / np.maximum(size - 1, 1))
    )
    # When few clusters carry the variance, as when errors are rare, the design effect leans toward
    # the worst case, in which a cluster's rows are copies.
    effective_n, observed = np.nan_to_num(1 / clusters.concentration), np.fmax(effect, 1.0)
    leaning = observed * np.maximum(worst / observed, 1.0) ** (1 / (1 + effective_n))
    even_df = count - 1
    if by_tails:
        even_df = tuned.SEEN_TAILS * Spread(*clusters[:3], sample.cluster_count()).df
    if_even = np.sqrt(leaning) * _t_over_z(level, even_df)
    df = np.minimum(df, 1 / (1 / (count - 1) + clusters.unevenness))
    if_uneven = np.sqrt(np.fmax(effect * clusters.jackknife**2, 1.0)) * _t_over_z(level, df)
    return where(clusters.count < 2, _UNBOUNDED, np.maximum(if_even, if_uneven))


def _rows_beyond(
    rounding: float, influences: Influence, involved: Influence | None
) -> tuple[UnitSums, UnitSums]:
    """Their sums, or 0 where the influences are only rounding error, whose ratios mean nothing."""
    weighted, unweighted = units.of_rows(influences, None, involved)
    flat = weighted.squares < rounding**2
    return weighted.zero_where(flat), unweighted.zero_where(flat)


@np.errstate(all="ignore")
def cluster_inflation(
    influences: Influence,
    involved: Influence | None,
    level: float,
    by_tails: bool = False,
    rounding: float = 0.0,
) -> Values:
    """How many times wider clusters or uneven weights make an interval; never narrower.

    `involved` is 1 for the rows that the metric depends on and 0 for the rest, or None for all.
    """
    rows, clusters = _rows_beyond(rounding, influences, involved), None
    if influences.sample.clustered:
        clusters = units.of_clusters(influences, None, involved)
        clusters = clusters.zero_where(clusters.squares < rounding**2)
    return inflation_from_sums(rows, clusters, influences.sample, level, by_tails)


def involved_cells(metric: Metric, counts: Counts) -> Floats:
    """1 for each cell that the metric depends on, and for every cell if those are all empty."""
    cells, generic = np.array(counts), np.array([2.0, 3.0, 5.0, 7.0]) + np.eye(5, 4)
    tried = metric(Counts(*generic.T.reshape(4, 5, *[1] * (cells.ndim - 1))))
    matters = (tried[:4] != tried[4]) | metric.counted
    return np.where((matters * cells).any(axis=0), matters, np.ones(cells.shape))


@np.errstate(all="ignore")
def _count_inflation(metric: Metric, sample: BinarySample | ClassSample, level: float) -> Values:
    """For a metric of the counts: of a binary sample, or of each class against the rest."""
    counts = sample.counts()
    by_cell = sample, count_slopes(metric, counts), involved_cells(metric, counts)
    clusters = units.of_clusters_by_cell(*by_cell) if sample.clustered else None
    return inflation_from_sums(units.of_rows_by_cell(*by_cell), clusters, sample, level)


@np.errstate(all="ignore")
def weights_inflation(metric: Metric, powers: Floats, level: float) -> Values:
    """`inflation` for rows in no clusters, from the `cell_powers` of any number of count tables."""
    counts = Counts(*powers[1])
    rows = units.of_cells(powers, count_slopes(metric, counts), involved_cells(metric, counts))
    return rows[0].jackknife * _t_over_z(level, _weights_df(*rows))


@np.errstate(all="ignore")
def bins_inflation(
    metric: Metric, powers: Floats, sample: Sample, bins: units.Bins, level: float
) -> Values:
    """`weights_inflation` for rows in clusters, where the count tables are those of these bins."""
    counts = Counts(*powers[1])
    involved = involved_cells(metric, counts)
    if not bins.cumulative:  # a bin's rate rests on the clusters that reach it
        involved[2:] = 0
    by_cell = count_slopes(metric, counts), involved
    clusters = units.of_clusters_by_bin(sample, bins, *by_cell)
    return inflation_from_sums(units.of_cells(powers, *by_cell), clusters, sample, level)


@np.errstate(all="ignore")
def _rank_inflation(influences: Influence, class_totals: Floats, level: float) -> Values:
    """For weighted rows. A ranking divides out each class's total, so a row's share is of that."""

    def share_of_class(rows: BinaryRows) -> Values:
        return 1 / rows.weights.grouping.pick(class_totals.T, rows.truth.astype(np.intp))

    rows = _rows_beyond(RANK_ROUNDING, influences, Influence(influences.sample, share_of_class))
    share, unweighted = (np.sqrt(sums.sized_squares / sums.squares) for sums in rows)
    if_equal = unweighted * influences.sample.mass() / influences.sample.size()
    jackknife = np.fmax((1 - if_equal) / np.maximum(1 - share, 1 / _UNBOUNDED), 1.0)
    return jackknife * _t_over_z(level, _weights_df(*rows))


def inflation(metric: Metric, sample: Sample, level: float) -> Values:
    """How many times wider this metric's interval is for clusters or uneven weights.

    It widens an interval that counts Kish's effective rows as if they were independent and equal.
    """
    if not sample.clustered and not sample.weights.sampled:
        return 1.0
    if isinstance(sample, PredictedClass):
        classes = sample.parent.labelled()
        every = classes.remember(
            ("inflation", metric, level), lambda: _count_inflation(metric, classes, level)
        )
        return every[..., sample.code][()]
    if metric.reads is Reads.COUNTS:
        assert isinstance(sample, BinarySample | ClassSample)
        return _count_inflation(metric, sample, level)
    has_no_unit = metric.reads is not Reads.VALUES and metric.built_in
    rounding = RANK_ROUNDING if has_no_unit or metric.reads in OF_RANKS else 0.0
    if sample.clustered:
        # Each class of an average has fewer clusters than the whole, which only the tails reveal.
        by_tails = metric.reads is Reads.CLASS_RANKINGS
        return cluster_inflation(influence(metric, sample), None, level, by_tails, rounding)
    if metric.reads is Reads.RANKING:
        assert isinstance(sample, BinarySample)
        ample = sample.class_sizes().min(axis=0) >= _AMPLE_ROWS
    else:
        ample = sample.effective_size() >= _AMPLE_ROWS
    if np.all(ample):
        return 1.0
    influences = influence(metric, sample)
    if metric.reads in OF_RANKS and sample.prototype.truth.ndim == 1:  # one true class a row
        assert isinstance(sample, ClassifierSample)
        return where(ample, 1.0, _rank_inflation(influences, sample.support(), level))
    return where(ample, 1.0, cluster_inflation(influences, None, level, rounding=rounding))
