"""The gains table: rows in equal shares from the highest scores down, with gains, lift and KS."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cutline.analysis.comparison.refitting import refitting_level
from cutline.analysis.frames import frame_by_part, joined
from cutline.analysis.intervals import units
from cutline.analysis.intervals.influence import count_slopes
from cutline.analysis.intervals.methods import count_limits
from cutline.analysis.intervals.variance import (
    inflation_from_sums,
    involved_cells,
    weights_inflation,
)
from cutline.analysis.tables.estimates import caution_about
from cutline.arrays import Array, Flags, Floats, Values
from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.formulas.calibration import MOST_BINS
from cutline.inputs.settings import check_whole
from cutline.marker import Marker
from cutline.samples.binary import BinarySample
from cutline.samples.prevalence import for_inference
from cutline.studies.study import Part, Study
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Ranking, as_thresholds
from cutline.summaries.rows import BinaryRows

if TYPE_CHECKING:
    import polars as pl

# Each estimate is a metric of the counts, if the rows flagged are those of the bin alone (False) or
# of every bin down to it (True).
_ESTIMATES = {
    "rate": ("precision", False),
    "lift": ("lift", False),
    "cum_share_rows": ("flag_rate", True),
    "cum_share_positives": ("recall", True),
    "cum_share_negatives": ("fall_out", True),
    "cum_lift": ("lift", True),
    "ks": ("youden", True),
}
_MOST_CELLS = 1_000_000  # of slices times bins
_ROUNDING = 1e-11  # of a share, so that rescaling the weights moves no row to another bin


class _Bins(NamedTuple):
    """Arrays by group and bin. A group whose ties leave it fewer bins is padded at the end."""

    filled: Flags
    highest: Array
    lowest: Array
    masses: Floats  # of the positives and of the negatives, along a first axis


def _bins(ranking: Ranking, bins: int) -> _Bins:
    """Equal scores go together, to the bin of their middle rank."""

    def of_block(index: int, held: Ranking) -> list[Array]:
        """For each run of scores in one bin: its group and bin, end scores and running totals."""
        steps, block = held.steps(index, every_score=True), held.blocks[index]
        assert steps.gained is not None
        middle = steps.tp + (steps.fp + steps.fp_above - steps.gained) / 2
        middle *= bins * (1 - _ROUNDING) / (steps.positives + steps.negatives)
        slots = middle.astype(np.intp)
        if steps.segments is not None:
            slots += steps.segments.spread(bins * np.arange(block.groups.start, block.groups.stop))
        starts = np.append(0, np.flatnonzero(slots[1:] != slots[:-1]) + 1)
        ends, scores = np.append(starts[1:], len(slots)) - 1, block.scores()
        return [slots[ends], scores[starts], scores[ends], steps.tp[ends], steps.fp[ends]]

    slots, highest, lowest, tp, fp = map(
        np.concatenate, zip(*ranking.each_block(of_block), strict=True)
    )
    starts = np.flatnonzero(np.diff(slots, prepend=-1))  # a bin may go on through several blocks
    ends, sizes = np.append(starts[1:], len(slots)) - 1, np.bincount(slots[starts] // bins)
    places = np.arange(sizes.max())
    at = (sizes.cumsum() - sizes)[:, None] + np.minimum(places, sizes[:, None] - 1)
    masses = np.diff([tp[ends][at], fp[ends][at]], prepend=0.0)
    return _Bins(places < sizes[:, None], highest[starts][at], lowest[ends][at], masses)


def _numbered(lowest: Array, rows: BinaryRows) -> BinaryRows:
    """The rows with their bin in the place of their score: a binary search in every group at once."""
    last, groups = lowest.shape[1] - 1, rows.weights.grouping.at_rows(np.arange(len(lowest)))
    place = np.zeros(len(rows.pred), np.intp)
    for step in 2 ** np.arange(last.bit_length())[::-1]:
        place += step * (rows.pred < lowest[groups, np.minimum(place + step - 1, last)])
    return rows._replace(pred=place)


def _counts(masses: Floats, cumulative: bool = False) -> Counts:
    """For each bin, the counts if it is flagged: alone, or with the bins above."""
    running = masses.cumsum(axis=-1)
    flagged = running if cumulative else masses
    return Counts(*flagged, *np.maximum(running[..., -1:] - flagged, 0))


def _recounted(width: int, binned: BinarySample) -> Counts:
    """`_counts` of `_numbered` rows, under whatever weights they have."""

    def add_up(rows: BinaryRows) -> Floats:
        slots, weights = 2 * rows.pred + ~rows.truth, rows.weights
        return weights.grouping.by_bin(slots, weights.mass, 2 * width).astype(np.float64)

    return _counts(binned.total(add_up, 2).reshape(width, 2, -1).transpose(1, 2, 0))


def _design_limits(
    metric: Metric, cumulative: bool, binned: BinarySample, width: int, level: float
) -> tuple[Values, Values]:
    """For rows with weights, clusters or a stated prevalence, as `Evaluation.metric` finds them."""
    metric, binned = for_inference(metric, binned)
    alone = binned.remember("bins", lambda: units.cell_powers(binned, partial(_recounted, width)))
    powers = np.array([_counts(cells[:2], cumulative) for cells in alone])
    counts, squares = Counts(*powers[1]), Counts(*powers[2]) if binned.weights.sampled else None
    wider: Values = 1.0
    if binned.clustered:
        by_cell = np.array([count_slopes(metric, counts), involved_cells(metric, counts)])
        by_cell[0] *= powers[1] > 0  # what a cluster seems to have in an empty cell is rounding
        from_lowest = np.arange(width)[::-1]
        bins = units.Bins(
            lambda rows: 2 * from_lowest[rows.pred] + rows.truth, from_lowest, cumulative
        )
        sums = units.of_clusters_by_bin(binned, bins, *by_cell)
        wider = inflation_from_sums(units.of_cells(powers, *by_cell), sums, binned, level)
    elif binned.weights.sampled:
        wider = weights_inflation(metric, powers, level)
    return count_limits(metric, counts, squares, "wilson", level, wider)


@np.errstate(all="ignore")
def _columns(sample: BinarySample, bins: _Bins, marker: Marker, level: float) -> dict[str, Array]:
    """The table's columns, as arrays by group and bin."""
    masses, width, binned = bins.masses, bins.filled.shape[1], None
    rows = masses.sum(axis=0)
    if sample.weights.sampled or sample.clustered:
        binned = sample.over(sample.derived(partial(_numbered, bins.lowest), saved=True))
        distinct = binned.reweighted(lambda weights: weights.only(weights.distinct()))
        rows = _recounted(width, distinct).flagged
    positives, negatives = masses if sample.weights.sampled else masses.astype(np.int64)
    ends = [marker.outward(as_thresholds(scores)) for scores in (bins.lowest, bins.highest)]
    columns = {
        "bin": bins.filled.cumsum(axis=1),
        "min_score": np.minimum(*ends),
        "max_score": np.maximum(*ends),
        "n": rows.round().astype(np.int64),
        "positives": positives,
        "negatives": negatives,
    }
    for column, (name, cumulative) in _ESTIMATES.items():
        metric, counts = lookup(name), _counts(masses, cumulative)
        if binned is None:
            lower, upper = count_limits(metric, counts, None, "wilson", level)
        else:
            lower, upper = _design_limits(metric, cumulative, binned, width, level)
        # With every row flagged, only the rate could be otherwise in another sample.
        value = columns[column] = metric(counts)
        known = np.isnan(value) | ((counts.cleared == 0) & (column != "rate"))
        columns[f"{column}_lower"] = np.where(known, value, np.clip(lower, metric.range[0], value))
        columns[f"{column}_upper"] = np.where(known, value, np.clip(upper, value, metric.range[1]))
    return columns


def gains_table(study: Study, bins: object, model: object, slice: object) -> "pl.DataFrame":
    """The work of `Evaluation.gains`, which documents the arguments."""
    study.require("A gains table", "gains")
    count, scopes = check_whole("bins", bins, 1, MOST_BINS), study.scopes(slice)
    if count * sum(len(study.names(scope)) for scope in scopes) > _MOST_CELLS:
        raise InputError(
            "{bins:,} bins in each of {slices:,} slices are over {most:,} rows of table. Ask for"
            " fewer bins, or make fewer slices.",
            bins=count,
            slices=len(study.slices),
            most=_MOST_CELLS,
        )
    parts, lengths, tables = [], [], []
    for name, _ in study.parts(model, None):
        caution_about(study, lookup("ks"), name)
        for scope in scopes:
            sample = study.scoped(name, scope)
            assert isinstance(sample, BinarySample)
            cut = _bins(sample.ranking(), count)
            columns = _columns(
                sample,
                cut,
                study.dataset.predictions[name].marker,
                refitting_level(study, study.settings.level),
            )
            parts += [Part(name, group) for group in study.names(scope)]
            lengths += cut.filled.sum(axis=1).tolist()
            tables.append({column: values[cut.filled] for column, values in columns.items()})
    columns = {column: joined([table[column] for table in tables]) for column in tables[0]}
    return frame_by_part(parts, lengths, columns)
