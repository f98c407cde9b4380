"""Outcomes less the rate among rows with like scores, which tells a broken slice from a hard one.

Any model's ROC AUC is low within a narrow range of a strong predictor. But if the scores hold all
that the features say, these residuals average 0 in every slice, calibrated or not.
"""

import math
from collections.abc import Iterator

import numpy as np

from cutline.analysis.intervals.quantiles import two_sided_p
from cutline.arrays import Flags, Floats
from cutline.samples.binary import BinarySample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.sample import Sample
from cutline.summaries.rows import BinaryRows


class Residuals:
    """Those of one class against the rest, in strata of its scores."""

    def __init__(self, sample: BinarySample) -> None:
        weights, truth = sample.weights, sample.each_row(lambda rows: rows.truth)
        self._clusters = sample.clusters() if sample.clustered else None
        self._mass = np.ones(len(truth)) if weights.mass is None else weights.mass
        self._squares = self._mass if weights.mass is None else weights.squares()
        # Both classes count equally in the ranks, so strata are narrow where the rare one is.
        classes = truth.astype(np.intp)
        balanced = self._mass / np.maximum(2 * np.bincount(classes, self._mass), 1e-300)[classes]
        _, ties = np.unique(sample.each_row(lambda rows: rows.pred), return_inverse=True)
        tied = np.bincount(ties, balanced)
        self._ranks = (tied.cumsum() - tied / 2)[ties]
        count = 1 + 2 * math.sqrt(sample.class_sizes().min())
        self._strata = (self._ranks * count).astype(np.intp)
        self._stratum_mass = np.maximum(np.bincount(self._strata, self._mass), 1e-300)
        rate = self._in_stratum(truth)
        self.values: Floats = truth - rate
        self._variances = rate * (1 - rate)

    def _in_stratum(self, values: Floats | Flags) -> Floats:
        """For each row, the mean of its stratum."""
        totals = np.bincount(self._strata, self._mass * values)
        means: Floats = (totals / self._stratum_mass)[self._strata]
        return means

    def lowness(self, inside: Flags | bool = True) -> Floats:
        """How far each score ranks below the middle of these rows', and 0 for other rows."""
        weights = self._mass * self._variances * inside
        middle = weights @ self._ranks / (weights.sum() or 1)
        lowness: Floats = (middle - self._ranks) * inside
        return lowness

    def z(self, covariate: Floats | Flags) -> float:
        """The Cochran-Mantel-Haenszel statistic for a trend of the outcome in the covariate."""
        centred = covariate - self._in_stratum(covariate)
        terms = centred * self.values
        if self._clusters is None:
            observed = self._squares @ np.square(terms)
        else:
            observed = np.square(np.bincount(self._clusters, self._mass * terms)).sum()
        # The observed variance allows for clusters, but is too small where positives are lacking.
        variance = max(observed, self._squares @ (np.square(centred) * self._variances))
        return float(self._mass @ terms / math.sqrt(variance)) if variance else 0.0


class Departures:
    """How a slice's outcomes can depart from those of other rows with the same scores.

    Either the scores rank its rows less well, or they are all too high or too low (`shifted`).
    """

    def __init__(self, sample: BinarySample | MulticlassSample) -> None:
        self._classes = [Residuals(column) for column in sample.columns()]
        self.largest = int(sample.support().argmax()) if len(self._classes) > 1 else 0
        self._largest = self._classes[self.largest]

    def losses(self, shifted: bool) -> Iterator[Floats]:
        """For each search, terms that are high in the rows that depart."""
        if shifted:
            yield from (self._largest.values, -self._largest.values)
        else:
            terms = (each.values * each.lowness() for each in self._classes)
            yield sum((term / (term.std() or 1) for term in terms), np.zeros(1))

    def p_value(self, inside: Flags, shifted: bool) -> float:
        """The chance of these rows' departing so far, if the scores held all that is known."""
        if shifted:
            return float(two_sided_p(self._largest.z(inside)))
        z = max(0, *(each.z(each.lowness(inside)) for each in self._classes))
        return len(self._classes) * float(two_sided_p(z))


def rare_together(sample: Sample, largest: int) -> Sample:
    """Of several classes, all but the largest as one. Two classes stay as they are."""
    if not isinstance(sample, MulticlassSample):
        return sample
    rows = sample.column(largest).derived(
        lambda rows: BinaryRows(~rows.truth, 1 - rows.probability(), rows.weights)
    )
    return sample.sharing_clusters(BinarySample(rows, risks=True))
