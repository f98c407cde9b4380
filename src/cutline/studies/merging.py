"""Rows that repeat, kept once with their count and the sums of their weights."""

from typing import NamedTuple

import numpy as np

from cutline.arrays import Integers
from cutline.inputs import batches
from cutline.inputs.batches import SAMPLED_ROWS, Columns
from cutline.inputs.columns import Column
from cutline.inputs.grouping import UNGROUPED, Grouping
from cutline.inputs.sources import ITEM
from cutline.storage.store import end_to_end
from cutline.studies.dataset import Dataset, assemble, settled
from cutline.studies.request import Request
from cutline.studies.totals import Losses, Totals, totals_of
from cutline.summaries.rows import ValueRows

_POWERS = "powers"  # the key of each row's sums of its weights to the powers 0 to 4


class Batch(NamedTuple):
    """Rows, each of which may stand for others: by its powers, or else by its totals."""

    rows: Columns
    totals: dict[str, Totals]  # by model, with an entry for each row; empty unless totals are kept
    losses: Losses  # of rows that are yet to be totalled


def concatenated(parts: list[Batch]) -> Batch:
    if len(parts) == 1:
        return parts[0]
    rows, totals, losses = zip(*parts, strict=True)
    return Batch(batches.concatenated(rows), end_to_end(totals), end_to_end(losses))


def numbered_from(first: int, batch: Batch) -> Batch:
    """With its images or sequences, if any, numbered after those of other batches."""
    if ITEM not in batch.rows:
        return batch
    return batch._replace(rows=batch.rows | {ITEM: Column(ITEM, batch.rows[ITEM].values + first)})


def totalled(request: Request, batch: Batch) -> Batch:
    """One row of each slice, with the totals of them all."""
    columns, grouping = batch.rows, UNGROUPED
    members: Integers = np.zeros(1, np.intp)
    if request.slicers:
        members, codes = batches.distinct_rows(columns, request.slicers)
        grouping = Grouping(codes.astype(np.intp), len(members))
    unsliced = {key: column for key, column in columns.items() if key not in request.slicers}
    data = assemble(request._replace(slicers=()), unsliced)
    weights = data.weights._replace(grouping=grouping)
    totals = {
        model: totals_of(
            ValueRows(data.truth, predicted.values, weights), batch.losses[model], members
        )
        for model, predicted in data.predictions.items()
    }
    return Batch(batches.taken(columns, members), totals, {})


def holds_labels(batch: Columns, two_sided: bool) -> bool:
    """Whether rows will repeat. `two_sided` scores have one value on each side of the threshold."""
    judged = (column for key, column in batch.items() if key == "truth" or key[0] == "pred")
    return "truth" in batch and all(
        column.values.ndim == 1 and (two_sided or not column.has_fractions()) for column in judged
    )


def _with_powers(batch: Batch) -> Columns:
    """The weight and count as powers of the weight, which add up and give the intervals.

    A merged batch keeps the powers that it has.
    """
    rest, length = dict(batch.rows), batches.length(batch.rows)
    weight, count = (
        rest.pop(key).values.astype(np.float64) if key in rest else np.ones(length)
        for key in ("weight", "count")
    )
    return {_POWERS: Column(_POWERS, np.vander(weight, 5, increasing=True) * count[:, None])} | rest


def merged(parts: list[Batch]) -> Batch:
    """One row for each slice if there are totals; else for each set that differs only in weight."""
    if parts[0].totals:
        columns, totals, _ = concatenated(parts)
        rows, codes = batches.distinct_rows(columns, [key for key in columns if key[0] == "by"])
        pooled = {model: part.pooled(codes) for model, part in totals.items()}
        return Batch(batches.taken(columns, rows), pooled, {})
    columns = batches.concatenated(list(map(_with_powers, parts)))
    powers = columns.pop(_POWERS).values
    rows, codes = batches.distinct_rows(columns, columns)
    sums = np.transpose([np.bincount(codes, power) for power in powers.T])
    return Batch(batches.taken(columns, rows) | {_POWERS: Column(_POWERS, sums)}, {}, {})


def dataset_of(request: Request, parts: list[Batch]) -> Dataset:
    """The batches, read as all the rows that they stand for. A merged one must come first."""
    if _POWERS not in parts[0].rows:
        return assemble(request, concatenated(parts).rows)
    columns = batches.concatenated(list(map(_with_powers, parts)))
    powers = columns.pop(_POWERS).values
    counts = powers[:, 0]
    # What is inferred from how common values are must see them as common as they were.
    running = counts.cumsum()
    marks = np.arange(0, running[-1], np.ceil(running[-1] / SAMPLED_ROWS))
    sampled = running.searchsorted(marks, "right")
    rare = np.setdiff1d(batches.representative_rows(columns, request.slicers), sampled)
    shown = batches.taken(columns, np.random.default_rng(0).permutation(np.append(sampled, rare)))
    shown = batches.standing_for(shown, batches.label_sizes(columns, counts))
    request = settled(request, assemble(request, shown))
    columns["count"] = Column("count", counts)
    if "weight" not in request.columns:
        return assemble(request, columns)
    data = assemble(request, columns | {"weight": Column("weight", powers[:, 1] / counts)})
    return data._replace(weights=data.weights._replace(powers=powers[:, 2:]))
