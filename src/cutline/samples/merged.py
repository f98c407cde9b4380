"""Rows that no metric of the counts can tell apart, merged into one row with a count.

The pixels of an image then come to a few rows, which serve every such metric and every class.
"""

from functools import partial

import numpy as np

from cutline import parallel
from cutline.arrays import Array
from cutline.inputs.batches import Columns, distinct_rows
from cutline.inputs.columns import Column
from cutline.inputs.rows import Weights
from cutline.samples.binary import BinarySample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.sample import AnySample, Sample
from cutline.storage.store import end_to_end
from cutline.summaries.classes import pair_codes
from cutline.summaries.counts import flag
from cutline.summaries.rows import BinaryRows, ClassRows, Rows

_FEW_ROWS = 4096  # passes over no more than these cost less than merging them
_LEAST_GAIN = 3  # merged rows are wider, so they pay only if they are this many times fewer


def raised(degree: int, weights: Weights) -> Weights:
    """Each row's sum, over its copies, of this power of their sampling weights."""
    if degree == 1 or not weights.sampled:
        return weights.only(weights.mass)
    if degree == 0:
        return weights.only(weights.copies)
    if weights.powers is not None:
        return weights.only(weights.powers[:, degree - 2])
    return weights.only(weights.squares() * weights.each() ** (degree - 2))


def _merged_block(by_cluster: bool, threshold: float | None, rows: BinaryRows | ClassRows) -> Rows:
    weights = rows.weights
    truth: Array = rows.truth
    pred = flag(rows.pred, threshold) if isinstance(rows, BinaryRows) else rows.pred
    clusters = weights.clusters if by_cluster else None
    pairs = pair_codes(truth, pred, 2 if isinstance(rows, BinaryRows) else rows.classes)
    keys = {"cluster": clusters, "group": weights.grouping.codes, "pair": pairs}
    columns: Columns = {key: Column(key, codes) for key, codes in keys.items() if codes is not None}
    none = np.empty(0, np.intp)  # a stored sample's prototype has no rows
    examples, codes = distinct_rows(columns, columns) if len(pairs) else (none, none)
    degrees = range(5 if weights.sampled else 1)
    copies, *powers = (np.bincount(codes, raised(k, weights).mass).astype(float) for k in degrees)
    merged = Weights(
        mass=powers[0] if powers else copies,
        copies=copies,
        sampled=weights.sampled,
        clusters=None if clusters is None else clusters[examples],
        powers=np.column_stack(powers[1:]) if powers else None,
        grouping=weights.grouping.take(examples),
    )
    return rows._replace(truth=truth[examples], pred=pred[examples], weights=merged)


def _merged(sample: AnySample, by_cluster: bool, threshold: float | None) -> AnySample:
    """Each block is merged alone, which takes little memory and leaves few rows twice."""
    merge = partial(_merged_block, by_cluster, threshold)

    def repetitive(rows: BinaryRows | ClassRows) -> bool:
        return _LEAST_GAIN * len(merge(rows).truth) <= len(rows.truth)

    def make(rows: Rows) -> Rows:
        joined: Rows = end_to_end(Sample(rows).scan(merge))
        return joined

    def build() -> AnySample | None:
        if not sample.peek(repetitive, parallel.BLOCK):
            return None
        fewer = sample.over(sample.derived(make, saved=True))
        return fewer.at(0.5) if isinstance(fewer, BinarySample) else fewer

    if not sample.clustered or sample.length <= _FEW_ROWS:
        return sample
    return sample.remember(("merged", by_cluster, threshold), build) or sample


def merged(sample: AnySample, by_cluster: bool = True) -> AnySample:
    """A clustered sample of predicted classes in fewer rows; any other sample as it is.

    Sums over its rows, and if `by_cluster` over its clusters, stay the same. But its rows no longer
    pair with another model's.
    """
    if not isinstance(sample, MulticlassSample) or sample.prototype.pred.ndim == 2:
        return sample
    within_clusters = _merged(sample, True, None)
    return within_clusters if by_cluster else _merged(within_clusters, False, None)


def merged_counts(sample: AnySample) -> AnySample:
    """As `merged`, keeping of any scores only what they predict."""
    if isinstance(sample, BinarySample):
        if sample.store is None and sample.prototype.pred.dtype != bool:
            return sample  # its ranking numbers every row's cluster anyway, and counts are kept
        return _merged(sample, True, sample.threshold)
    return merged(sample.labelled() if isinstance(sample, MulticlassSample) else sample)
