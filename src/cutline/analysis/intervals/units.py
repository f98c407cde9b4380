"""Sums over a sample's independent units, rows or clusters, that tell how uneven they are.

A unit has an influence and a size: its weight among the rows that the metric depends on.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline import parallel
from cutline.analysis.intervals.influence import Influence, others
from cutline.arrays import Floats, Integers, Values, where
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.merged import merged, merged_counts, raised
from cutline.samples.sample import AnySample, Sample, members_of
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows

# Multiplying a unit's weight by w multiplies its term in each of the sums by this power of w.
_DEGREES = [2, 3, 4, 4, 1, 2, 0]


class UnitSums(NamedTuple):
    """Each field is a sum over the units. Groups and classes may each run along an axis."""

    squares: Values  # of the influences
    cubes: Values
    fourths: Values
    sized_squares: Values  # of influence times size
    size: Values
    size_squares: Values
    count: Values  # of the units that have any size

    def zero_where(self, condition: Values) -> "UnitSums":
        """With no influence in the groups that meet the condition."""
        return UnitSums._make([*(where(condition, 0 * sums, sums) for sums in self[:4]), *self[4:]])

    @property
    def effective_count(self) -> Values:
        """Kish's number of equal units that would tell as much."""
        return self.size**2 / self.size_squares

    @property
    def concentration(self) -> Values:
        """1 over the number of units that the variance rests on."""
        return self.fourths / self.squares / self.squares

    @property
    def jackknife(self) -> Values:
        """How many times larger the jackknife's standard error is than the influences'.

        A large unit pulls the estimate toward itself, and so hides its own deviation. Deleting it
        divides its influence by 1 minus its share (MacKinnon and White 1985). Here the share is the
        root mean square of the units', weighted by their parts of the variance.
        """
        share = np.sqrt(self.sized_squares / self.squares) / self.size
        share = np.fmax(share, 1 / self.effective_count)
        return np.fmax((1 - 1 / self.count) / np.maximum(1 - share, 1e-6), 1.0)

    @property
    def unevenness(self) -> Values:
        """What unequal sizes add to 1 / df, if df is one fewer than the effective count."""
        effective_df = np.maximum(self.effective_count - 1, 1)
        return np.fmax(1 / effective_df - 1 / np.maximum(self.count - 1, 1), 0.0)


class Bins(NamedTuple):
    """Count tables that each flag the rows of one bin or, if cumulative, those above it too."""

    slots: Callable[[BinaryRows], Integers]  # twice each row's bin, plus 1 if it is positive
    listed: Integers  # each table's bin. If cumulative, only the lowest bin may be left out
    cumulative: bool = False


def unit_terms(influences: Values, sizes: Values) -> list[Values]:
    squares, size_squares = influences * influences, sizes * sizes
    powers = [squares, squares * influences, squares * squares]
    return [*powers, squares * size_squares, sizes, size_squares, 1.0 * (sizes > 0)]


def row_influences(first: Influence, second: Influence | None = None) -> Floats:
    """Each row's weight times its influence, or the difference of two, in units of their scale."""
    blocks = first.sample.scan(lambda *rows: first.less(second, rows), 1, *others(second))
    values, mass = np.concatenate(blocks), first.sample.weights.mass
    return values if mass is None else values * mass


def of_rows(
    first: Influence, second: Influence | None, involved: Influence | None
) -> tuple[UnitSums, UnitSums]:
    """The sums over rows, with their sampling weights and without."""

    def add_up(*both: BinaryRows) -> Floats:
        values, rows = first.less(second, both), both[0]
        terms = unit_terms(values, np.ones(len(values)) if involved is None else involved.of(rows))
        masses = [raised(degree, rows.weights).mass for degree in range(5)]
        total = rows.weights.grouping.total
        weighted = [total(term, masses[k]) for term, k in zip(terms, _DEGREES, strict=True)]
        if not rows.weights.sampled:
            return np.array([weighted, weighted])
        return np.array([weighted, [total(term, masses[0]) for term in terms]])

    sample = merged(first.sample, by_cluster=False) if second is None else first.sample
    weighted, unweighted = sample.total(add_up, 8, *others(second))
    return UnitSums(*weighted), UnitSums(*unweighted)


def over_clusters(
    work: Callable[[Sample, Floats], Floats], first: Influence, second: Influence | None
) -> Floats:
    """The sum of `work` on samples that hold whole clusters, each with its `row_influences`."""

    def of_part(part: Sample, other: Sample | None = None) -> Floats:
        less = None if second is None or other is None else second._replace(sample=other)
        return work(part, row_influences(first._replace(sample=part), less))

    return first.sample.over_clusters(of_part, *others(second))


def of_clusters(first: Influence, second: Influence | None, involved: Influence | None) -> UnitSums:
    def add_up(part: Sample, influences: Floats) -> Floats:
        if involved is None:
            sizes: Values = part.cluster_masses()
        else:
            sizes = np.bincount(part.clusters(), row_influences(involved._replace(sample=part)))
        terms = unit_terms(np.bincount(part.clusters(), influences), sizes)
        return np.array(list(map(part.cluster_grouping().total, terms)))

    if second is None:
        first = first._replace(sample=merged(first.sample))
    return UnitSums(*over_clusters(add_up, first, second))


def cell_powers(sample: AnySample, count: Callable[[AnySample], Counts]) -> Floats:
    """The cells that `count` finds, with the sampling weights raised to each power from 0 to 4."""
    if not sample.weights.sampled:
        return np.array([count(sample)] * 5)
    return np.array([count(sample.reweighted(partial(raised, k))) for k in range(5)])


def of_cells(powers: Floats, slopes: Floats, involved: Floats) -> tuple[UnitSums, UnitSums]:
    """As `of_rows`, from `cell_powers`, where each of the four cells has one influence."""
    terms = np.array(unit_terms(slopes, involved))
    weighted, unweighted = (terms * powers[degrees] for degrees in (_DEGREES, 0))
    return UnitSums(*weighted.sum(axis=1)), UnitSums(*unweighted.sum(axis=1))


def of_rows_by_cell(
    sample: BinarySample | ClassSample, slopes: Floats, involved: Floats
) -> tuple[UnitSums, UnitSums]:
    """`of_cells` at the sample's own threshold: for every class at once."""
    threshold = sample.threshold if isinstance(sample, BinarySample) else None
    powers = sample.remember(
        ("cell powers", threshold), lambda: cell_powers(sample, lambda raised: raised.counts())
    )
    return of_cells(powers, slopes, involved)


def of_clusters_by_cell(
    sample: BinarySample | ClassSample, slopes: Floats, involved: Floats
) -> UnitSums:
    """As `of_clusters`, in time linear in the rows however many classes there are."""
    shape, slopes, involved = slopes.shape[1:], slopes.reshape(4, -1), involved.reshape(4, -1)
    table_count = slopes.shape[1]
    class_count = table_count // math.prod(sample.shape)

    def add_up(part: BinarySample | ClassSample) -> Floats:
        classes, clusters, counts = part.cluster_counts()
        grouping, masses = part.cluster_grouping(), part.cluster_masses()
        first_of_group = grouping.take(clusters).at_rows(np.arange(0, table_count, class_count))
        tables = first_of_group + classes

        def of_listed(pairs: slice) -> Floats:
            by_pair = (cell.take(tables[pairs], axis=1) for cell in (slopes, involved))
            terms = unit_terms(*(np.einsum("cp,cp->p", cell, counts[:, pairs]) for cell in by_pair))
            return np.array([np.bincount(tables[pairs], term, table_count) for term in terms])

        def of_unlisted(power: Floats) -> Values:
            """To a class, the clusters that are not listed with it are all true negatives."""
            of_all = np.repeat(grouping.total(power), class_count)
            return np.maximum(of_all - np.bincount(tables, power[clusters], table_count), 0)

        unlisted = part.remember(
            "unlisted clusters", lambda: [of_unlisted(masses**k) for k in range(5)]
        )
        width = min(8, parallel.BLOCK / (4 * table_count))  # each block has a sum for every table
        listed: Values = sum(parallel.each_block(of_listed, len(tables), width))
        terms = zip(listed, unit_terms(slopes[3], involved[3]), _DEGREES, strict=True)
        return np.array(
            [
                term + of_negative * unlisted[degree] * (unlisted[0] > 0)
                for term, of_negative, degree in terms
            ]
        )

    return UnitSums(*merged_counts(sample).over_clusters(add_up).reshape(-1, *shape))


def of_clusters_by_bin(sample: Sample, bins: Bins, slopes: Floats, involved: Floats) -> UnitSums:
    """As `of_clusters_by_cell` for each of the bins' tables, from one pass over the rows.

    The tables run along the last axis of `slopes` and `involved`, after the cells and any groups.
    """

    def add_up(part: Sample) -> Floats:
        slots, grouping = part.each_row(bins.slots), part.cluster_grouping()
        count = part.clusters().max() + 1
        cells = part.clusters() + count * (1 - slots % 2)  # the positives come first
        mass = np.ones(part.length) if part.weights.mass is None else part.weights.mass
        whole = np.bincount(cells, mass, 2 * count)
        members, flagged = dict(enumerate(members_of(slots // 2))), np.zeros(2 * count)
        sums = np.empty((len(_DEGREES), *slopes.shape[1:]))
        for table in np.argsort(bins.listed)[::-1]:
            if not bins.cumulative:
                flagged[:] = 0
            if (rows := members.pop(int(bins.listed[table]), None)) is not None:
                np.add.at(flagged, cells[rows], mass[rows])
            counts = np.concatenate([flagged, whole - flagged]).reshape(4, count)
            by_cluster = (grouping.at_rows(cell[..., table]) for cell in (slopes, involved))
            terms = unit_terms(*(np.einsum("c...,c...", cell, counts) for cell in by_cluster))
            sums[..., table] = np.reshape(list(map(grouping.total, terms)), sums.shape[:-1])
        return sums

    return UnitSums(*sample.over_clusters(add_up))
