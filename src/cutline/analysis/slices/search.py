"""The search for rules whose rows have high losses. It only nominates: other rows do the testing.

Each feature is binned once. One table holds the totals of every pair of bins, from which running
sums give those of every pair of conditions. The best rule's rows are then taken out of the table,
so that the next rule has to explain other rows (sequential covering).
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np

from cutline import parallel
from cutline.analysis.slices.features import FEWEST_IN_A_RULE, Condition, Feature
from cutline.arrays import Array, Flags, Floats, Integers
from cutline.samples.sample import Sample

Rule: TypeAlias = tuple[Condition, ...]

SEARCHED_SHARE = 2 / 3  # of the rows; choosing among many rules needs more than testing a few
MOST_PAIRED = 1_500  # conditions; past that, only the most promising features are paired
# A rule's evidence is z² / 2, less this times the logarithm of how many rules of its length there
# are. That is about the most that noise reaches, so a second condition has to earn its place.
_PENALTY = 0.7
_LEAST_EVIDENCE = -2.5  # for a rule to be worth a test
# What a second condition must gain: strong evidence grows a little by trimming rows at random.
_LEAST_GAIN = 1.05
_AS_GOOD = 5.0  # cuts whose z² is this close to the best are told apart by how round they are
_CLUSTER_PAIRS = 20_000


def meeting(rule: Rule, rows: Integers | slice = slice(None)) -> Flags:
    """Which of these rows meet every condition."""
    met: Flags = np.logical_and.reduce([condition.holds(rows) for condition in rule])
    return met


def _z(
    totals: Sequence[Array] | Array, least_share: float, design_effect: Array | float = 1
) -> Array:
    """How many standard errors a slice's loss is above the rest's, from the totals of its terms.

    The variance is a third of the way from that of any slice of its size to the slice's own, which
    makes z² close to a likelihood ratio's statistic. The first alone would let one outlier, or two
    errors where errors are rare, beat a real slice.
    """
    excess, squares, share = totals
    variance = (squares + 2 * share) * (1 - share) * (design_effect / 3)
    allowed = (share >= least_share) & (share <= 1 - least_share)
    z: Array = excess * allowed / np.sqrt(np.maximum(variance, 1e-30))
    return z


class _Bundle(NamedTuple):
    """A few features crossed into one byte, so that a pass over the rows serves several pairs."""

    cells: Integers  # each row's combination of their bins
    bins: Floats  # for each combination, 1 at each of its bins
    place: slice  # of those bins among all


class _Bins(NamedTuple):
    """Some features' bins, numbered on from one feature to the next, and their conditions."""

    features: Sequence[Feature]
    codes: Sequence[Integers]
    offsets: list[int]
    owners: Integers  # each condition's feature
    starts: Integers  # its first bin
    stops: Integers

    @classmethod
    def of(cls, features: Sequence[Feature], codes: Sequence[Integers]) -> "_Bins":
        offsets = [0, *accumulate(feature.bins for feature in features)]
        spans = [
            (index, offsets[index] + start, offsets[index] + stop)
            for index, feature in enumerate(features)
            for start, stop in feature.spans()
        ]
        return cls(features, codes, offsets, *np.transpose(spans))

    def by_condition(self, by_bin: Array) -> Array:
        """From totals by bin along the first axis to totals by condition."""
        running = np.zeros((len(by_bin) + 1, *by_bin.shape[1:]))
        np.cumsum(by_bin, axis=0, out=running[1:])
        totals: Array = running.take(self.stops, 0)
        totals -= running.take(self.starts, 0)
        return totals

    def singles(self, terms: Floats, rows: Integers | slice = slice(None)) -> Floats:
        """Each term's total in each bin."""
        totals = [
            [np.bincount(codes[rows], term, feature.bins) for term in terms]
            for feature, codes in zip(self.features, self.codes, strict=True)
        ]
        return np.concatenate(totals, axis=1)

    def _bundles(self, rows: Integers | slice, most_cells: float) -> list[_Bundle]:
        runs: list[list[int]] = []
        sizes = [feature.bins for feature in self.features]
        for index, size in enumerate(sizes):
            if runs and math.prod(sizes[runs[-1][0] : index]) * size <= most_cells:
                runs[-1].append(index)
            else:
                runs.append([index])
        bundles = []
        for run in runs:
            shape, cells = [sizes[index] for index in run], self.codes[run[0]][rows]
            for index in run[1:]:
                cells = cells * np.uint8(sizes[index]) + self.codes[index][rows]
            indicators = [
                np.eye(bins)[at.ravel()] for bins, at in zip(shape, np.indices(shape), strict=True)
            ]
            place = slice(self.offsets[run[0]], self.offsets[run[-1] + 1])
            bundles.append(_Bundle(cells, np.hstack(indicators), place))
        return bundles

    def pairs(self, terms: Floats, rows: Integers | slice = slice(None)) -> Floats:
        """Each term's total in each pair of bins."""
        terms = np.ascontiguousarray(terms[:, rows])
        bundles = self._bundles(rows, min(math.sqrt(terms.shape[1]), 256))
        table = np.zeros((len(terms), self.offsets[-1], self.offsets[-1]))

        def fill(last: int) -> None:
            second = bundles[last]
            for first in bundles[: last + 1]:
                shape = len(first.bins), len(second.bins)
                slots = (first.cells * np.uint16(shape[1]) + second.cells).astype(np.intp)
                for totals, term in zip(table, terms, strict=True):
                    by_cell = np.bincount(slots, term, math.prod(shape)).reshape(shape)
                    block = first.bins.T @ by_cell @ second.bins
                    totals[first.place, second.place] = block
                    totals[second.place, first.place] = block.T

        parallel.each(fill, range(len(bundles))[::-1])
        return table

    def rule(self, *conditions: int) -> Rule:
        """Two conditions on one feature are one range."""
        spans: dict[int, tuple[int, int]] = {}
        for index in sorted(conditions):
            owner = int(self.owners[index])
            start, stop = (int(ends[index]) - self.offsets[owner] for ends in self[-2:])
            earlier = spans.get(owner, (start, stop))
            spans[owner] = max(start, earlier[0]), min(stop, earlier[1])
        return tuple(self.features[owner].condition(*span) for owner, span in spans.items())


class Search:
    """A search of some rows.

    Args:
        features: Over all the rows.
        rows: The positions of those to search.
        sample: Those rows, for their weights and clusters.
        losses: For each of them, how far it is above the loss that a slice is to exceed.
    """

    def __init__(
        self, features: Sequence[Feature], rows: Integers, sample: Sample, losses: Floats
    ) -> None:
        self._rows, self._sample, weights = rows, sample, sample.weights
        self._least_share = FEWEST_IN_A_RULE * SEARCHED_SHARE / sample.size()
        losses = losses / (np.abs(losses).max() or 1)
        mass, squares = np.ones(len(rows)), np.square(losses)
        if weights.mass is not None:
            mass, squares = weights.mass, squares * weights.squares()
        scale = squares.sum() or 1
        # Scaled so that the squares and the shares each add up to 1.
        self._terms = np.array(
            [losses * mass / math.sqrt(scale), squares / scale, mass / mass.sum()]
        )
        self._bins = self._promising(_Bins.of(features, [each.codes(rows) for each in features]))
        self.screened = len(self._bins.features) < len(features)

    def _promising(self, bins: _Bins) -> _Bins:
        """As many features as can be paired, chosen by their best single condition."""
        if len(bins.owners) <= MOST_PAIRED:
            return bins
        z = _z(bins.by_condition(bins.singles(self._terms).T).T, self._least_share)
        sizes = np.bincount(bins.owners)
        order = np.argsort(-np.maximum.reduceat(z, sizes.cumsum() - sizes), kind="stable")
        kept = sorted(order[sizes[order].cumsum() <= MOST_PAIRED])
        return _Bins.of([bins.features[i] for i in kept], [bins.codes[i] for i in kept])

    def _design_effect(self, share: Array) -> Floats | float:
        """For each pair of conditions: clusters inflate its variance as far as it keeps them whole."""
        if not self._sample.clustered:
            return 1.0
        bins, clusters = self._bins, self._sample.clusters()
        effect = np.square(np.bincount(clusters, self._terms[0])).sum()
        order = np.lexsort([np.random.default_rng(0).random(len(clusters)), clusters])
        neighbours = np.flatnonzero(np.diff(clusters[order]) == 0)
        neighbours = neighbours[:: len(neighbours) // _CLUSTER_PAIRS + 1]
        one, other = order[neighbours], order[neighbours + 1]
        together = np.empty(len(bins.owners))  # the chance that a row's neighbour also meets it
        for index, (feature, codes) in enumerate(zip(bins.features, bins.codes, strict=True)):
            slots = codes[one] * np.uint16(feature.bins) + codes[other]
            table = np.bincount(slots, minlength=feature.bins**2).reshape(feature.bins, -1)
            together[bins.owners == index] = [
                (table[start:stop, start:stop].sum() + 1) / (table[start:stop].sum() + 1)
                for start, stop in feature.spans()
            ]
        both = np.outer(together, together)
        np.fill_diagonal(both, together)
        excess: Floats = np.maximum(both - share, 0) / np.maximum(1 - share, 1e-9)
        return 1 + max(effect - 1, 0) * excess

    def rules(self, most: int) -> list[Rule]:
        """The rules that are worth a test, the most evident first."""
        bins, terms, rules = self._bins, self._terms, list[Rule]()
        table, count = bins.pairs(terms), len(bins.owners)
        left = np.ones(len(self._rows), bool)
        design_effect: Floats | float = 1.0
        while len(rules) < most:
            totals = [
                bins.by_condition(bins.by_condition(each).T).astype(np.float32) for each in table
            ]
            if not rules:
                design_effect = self._design_effect(totals[2])
            z = _z(totals, self._least_share, design_effect)
            single, (first, second) = int(z.diagonal().argmax()), divmod(int(z.argmax()), count)
            alone = z[single, single] ** 2 / 2 - _PENALTY * math.log(count)
            paired = z[first, second] ** 2 / 2 - _PENALTY * math.log(count**2 / 2)
            worth_two = paired > max(alone, _LEAST_GAIN * alone)
            evidence, chosen = (paired, (first, second)) if worth_two else (alone, (single,))
            if evidence < _LEAST_EVIDENCE or z[chosen[0], chosen[-1]] <= 0:
                break
            rule = self._refined(bins.rule(*chosen), left)
            covered = np.flatnonzero(meeting(rule, self._rows) & left)
            rules.append(rule)
            left[covered] = False
            table -= bins.pairs(terms, covered)
        return rules

    def _refined(self, rule: Rule, left: Flags) -> Rule:
        """With each cut of a number moved to where it fits best, as far as the next edge."""
        conditions = list(rule)
        for index, (feature, low, high) in enumerate(rule):
            for end, cut in (("low", low), ("high", high)):
                if not feature.levels and math.isfinite(cut):
                    others = (*conditions[:index], *conditions[index + 1 :])
                    among = left & meeting(others, self._rows)
                    conditions[index] = self._moved(conditions[index], end, among)
        return tuple(conditions)

    def _moved(self, condition: Condition, end: str, among: Flags) -> Condition:
        feature, low, high = condition
        cut = low if end == "low" else high
        below = max((edge for edge in feature.edges if edge < cut), default=-math.inf)
        above = min((edge for edge in feature.edges if edge > cut), default=math.inf)
        if end == "low":
            window, core = (below, min(above, high)), (above, high)
        else:
            window, core = (max(below, low), above), (low, below)
        inside = among & Condition(feature, *core).holds(self._rows)
        near = np.flatnonzero(among & Condition(feature, *window).holds(self._rows))
        values = feature.values[self._rows[near]]
        order = np.argsort(values)
        values, running = values[order], self._terms[:, near[order]].cumsum(axis=1)
        finite = np.isfinite(values)
        # Each place between two different values, with the totals below it.
        places = np.flatnonzero((values[:-1] < values[1:]) & finite[:-1] & finite[1:])
        added = running[:, -1:] - running[:, places] if end == "low" else running[:, places]
        z = _z(
            self._terms.compress(inside, 1).sum(axis=1, keepdims=True) + added, self._least_share
        )
        if not (z > 0).any():
            return condition
        good = places[(z > 0) & (z**2 >= z.max() ** 2 - _AS_GOOD)]
        cut = feature.roundest(float(values[good[0]]), float(values[good[-1] + 1]))
        return Condition(feature, cut, high) if end == "low" else Condition(feature, low, cut)
