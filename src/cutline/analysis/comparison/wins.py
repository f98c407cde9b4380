"""On how many rows, or clusters, one model scores better than another."""

import numpy as np

from cutline.analysis.intervals.variance import SCORE_ROUNDING
from cutline.arrays import Array, Floats, Integers
from cutline.formulas import Metric
from cutline.samples.sample import Sample

OUTCOMES = ("wins", "ties", "losses")


def _rounding(first: Array, second: Array) -> Floats:
    """How far apart two scores may be, and still be one number computed in two ways."""
    return SCORE_ROUNDING * np.maximum(np.abs(first), np.abs(second))


def leads(metric: Metric, first: Array, second: Array) -> Floats:
    """How much better each of the first scores is: 0 if only by rounding, NaN if one is missing."""
    lead = np.subtract(first, second, dtype=np.float64) * (-1 if metric.direction == "lower" else 1)
    return np.where(np.abs(lead) <= _rounding(first, second), 0.0, lead)


def wins_ties_losses(metric: Metric, first: Sample, second: Sample) -> Integers:
    """The first model's, in each of any groups. They count the independent units, unweighted.

    The samples of a question are in no order, so clusters are compared by their mean scores.
    Rows that lack either score are left out.
    """

    def count(one: Sample, other: Sample) -> Floats:
        weights, scores = one.weights, (one.observed(one.rows), other.observed(other.rows))
        lead, grouping, copies = leads(metric, *scores), weights.grouping, weights.distinct()
        if one.clustered:
            known, mass = ~np.isnan(lead), 1.0 if weights.mass is None else weights.mass
            # Adding the same scores in another order rounds too.
            rounding = _rounding(*scores) * (lead != 0) + 1e-12 * np.abs(lead)
            total, allowed = (
                np.bincount(one.clusters(), np.nan_to_num(each * mass)) for each in (lead, rounding)
            )
            lead = np.where(np.abs(total) <= allowed, 0.0, total)
            lead[np.bincount(one.clusters(), known) == 0] = np.nan
            grouping, copies = one.cluster_grouping(), None
        return np.array([grouping.total(unit, copies) for unit in (lead > 0, lead == 0, lead < 0)])

    totals = first.suited(metric)[1].over_clusters(count, second.suited(metric)[1])
    return np.rint(totals).astype(np.int64)
