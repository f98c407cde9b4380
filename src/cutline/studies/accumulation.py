"""Batches, checked as they come and held in as little memory as the metrics allow."""

from functools import partial
from operator import itemgetter
from typing import Self

import numpy as np

from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.inputs import batches
from cutline.inputs.arguments import Named
from cutline.inputs.batches import Columns
from cutline.inputs.rows import WEIGHT_RANGE, LeftOut, keep_rows
from cutline.inputs.settings import Settings
from cutline.inputs.sources import ITEM, argument_name, gather
from cutline.samples.sample import Sample
from cutline.storage.store import each_array
from cutline.studies import labelling, merging
from cutline.studies.dataset import Dataset, assemble
from cutline.studies.merging import Batch
from cutline.studies.request import Options, Request
from cutline.studies.study import Scope, Study, whole_sample
from cutline.studies.totals import TotalledSample, Totals, row_losses, totalled_task
from cutline.text import say

_REDUCE_EVERY, _MOST_WAITING = 1 << 16, 256  # rows, and batches


class _AccumulatedStudy(Study):
    def lacks(self, metric: Metric) -> str | None:
        if not _counts_suffice(self.settings) or labelling.suffices_for(metric):
            return None
        return say(
            "{metric} was not accumulated: this Accumulator kept counts, not scores. Add it to"
            " metrics=.",
            metric=metric.name,
        )

    def require_rows(self, what: str) -> None:
        raise InputError(
            "{what} needs the rows in order, which an Accumulator does not keep. Use evaluate.",
            what=say(what),
        )


class _TotalledStudy(_AccumulatedStudy):
    has_intervals = False

    def __init__(self, data: Dataset, settings: Settings, totals: dict[str, Totals]) -> None:
        """`totals` has an entry for each row of `data`, which only names the entry's slice."""
        super().__init__(each_array(itemgetter(slice(0)), data), settings)
        if data.slices:
            totals = {model: part.pooled(data.slices.codes) for model, part in totals.items()}
        self._totals = totals

    def lacks(self, metric: Metric) -> str | None:
        if metric.name in self.settings.metrics:
            return None
        return say(
            "{metric} was not accumulated. Add it to the Accumulator's metrics=.",
            metric=metric.name,
        )

    def _sample(self, model: str, scope: Scope) -> Sample:
        totals = self._totals[model]
        if scope is None:
            totals = totals.pooled(np.zeros(len(totals.size), np.intp)).take(0)
        else:
            totals = totals.take(
                self.slices.index(scope) if isinstance(scope, str) else np.array(scope)
            )
        return TotalledSample(whole_sample(self.dataset, model).prototype, totals)


def _counts_suffice(settings: Settings) -> bool:
    return {labelling.suffices_for(lookup(name)) for name in settings.metrics} == {True}


def _without_values(request: Request, columns: Columns) -> Request:
    """The request, with the shape of a row in the place of each column's values."""

    def names(argument: object) -> Named | None:
        return Named(dict.fromkeys(argument)) if isinstance(argument, Named) else None

    return request._replace(
        truth=names(request.truth),
        models={model: names(argument) for model, argument in request.models.items()},
        columns={key: column.values.shape[1:] for key, column in columns.items()},
    )


def _described(request: Request) -> str:
    return ", ".join(
        argument_name(key) + "".join(f" of {width} columns" for width in shape)
        for key, shape in request.columns.items()
    )


class Accumulation:
    """Keeps the least that gives `settings.metrics`: totals, predicted labels, or the rows."""

    def __init__(self, options: Options, settings: Settings) -> None:
        self.options, self._settings = options, settings
        self._counting = _counts_suffice(settings)
        self._totalled_task = totalled_task(list(map(lookup, settings.metrics)), options.task)
        self._request: Request | None = None  # the first batch's, which the rest must match
        self._waiting: list[Batch] = []  # small batches are reduced together, for speed
        self._unmerged: list[Batch] = []
        self._merged: list[Batch] = []  # one at most
        self._left_out, self._rows_waiting = LeftOut(), 0
        self._items = 0  # the images or sequences so far

    def add(self, request: Request) -> None:
        """A batch is checked whole before any of it is kept."""
        columns = gather(request.columns, None, {})[0]
        if not any(map(len, columns.values())):
            return
        left, left_out = request.rows_left(columns)
        rows = np.arange(batches.length(columns)) if left is None else left
        if len(rows):
            ignore, (least, most) = request.options.ignore, WEIGHT_RANGE
            if not self._totalled_task:  # where `assemble` checks the weights
                keep_rows(dict(columns), drop_missing=True, optional=request.slicers, ignore=ignore)
            columns = batches.taken(columns, rows)
            if "weight" in columns and not least <= columns["weight"].extent()[1] <= most:
                raise InputError(
                    "A batch's largest weight must be from {least:g} to {most:g}.",
                    least=least,
                    most=most,
                )
            if self._counting:
                request, columns = labelling.as_labels(request, columns, self._request)
            losses = {}
            if self._totalled_task:
                columns.pop(ITEM, None)  # totals give no intervals
                request = request.having(task=self._totalled_task)
                losses = row_losses(assemble(request, dict(columns)), self._settings.metrics)
            self._match(_without_values(request, columns))
            self._waiting.append(merging.numbered_from(self._items, Batch(columns, {}, losses)))
            self._items += int(columns[ITEM].values[-1]) + 1 if ITEM in columns else 0
        self._left_out = self._left_out.plus(left_out)
        self._rows_waiting += len(rows)
        # Merging revisits the merged rows, so it waits for at least as many new ones.
        merged_rows = sum(batches.length(part.rows) for part in self._merged)
        if self._rows_waiting >= max(_REDUCE_EVERY, merged_rows):
            self.reduce()
        elif len(self._waiting) >= _MOST_WAITING:
            self._waiting = [merging.concatenated(self._waiting)]

    def reduce(self) -> None:
        """Take in the batches that are waiting."""
        if not self._waiting:
            return
        batch = merging.concatenated(self._waiting)
        if self._totalled_task:
            assert self._request is not None
            batch = merging.totalled(self._request, batch)
        if batch.totals or merging.holds_labels(batch.rows, self._counting):
            self._merged = [merging.merged([*self._merged, batch])]
        else:
            self._unmerged = [*self._unmerged, batch]
        self._waiting, self._rows_waiting = [], 0

    def merge(self, other: Self) -> None:
        if (other.options, other._settings) != (self.options, self._settings):
            raise InputError(
                "These accumulators differ in their options, metrics or settings. Make them alike."
            )
        if other._request is not None:
            self._match(other._request)
        other.reduce()
        renumbered = partial(merging.numbered_from, self._items)
        if other._merged:
            self._merged = [merging.merged([*self._merged, *map(renumbered, other._merged)])]
        self._unmerged = [*self._unmerged, *map(renumbered, other._unmerged)]
        self._items += other._items
        self._left_out = self._left_out.plus(other._left_out)

    def study(self) -> Study:
        if self._request is None:
            raise InputError("There are no rows yet. Call update(truth, pred) first.")
        self.reduce()
        data = merging.dataset_of(self._request, self._merged + self._unmerged)
        data = data.after(self._left_out)
        if self._totalled_task:
            return _TotalledStudy(data, self._settings, self._merged[0].totals)
        if self._counting:
            data = labelling.labelled(self._request, data)
        return _AccumulatedStudy(data, self._settings)

    def _match(self, request: Request) -> None:
        first = self._request = self._request or request
        if request.columns != first.columns:
            raise InputError(
                "This batch has {request}, but earlier ones have {first}. Pass the same models, "
                "weights and slices each time.",
                request=_described(request),
                first=_described(first),
            )
        if request.options != first.options:
            raise InputError("This batch reads as other classes than earlier ones. Pass classes=.")
