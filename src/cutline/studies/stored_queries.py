"""A ranking whose items are in a store. Only a row for each query comes into memory.

The store takes the queries as clusters, and so keeps each of them in one chunk.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from cutline.arrays import Floats, Integers
from cutline.inputs.arguments import by_model
from cutline.inputs.columns import Column
from cutline.inputs.grouping import Grouping
from cutline.inputs.groups import Axis, Groups
from cutline.inputs.labels import distinct_numbers
from cutline.inputs.queries import Queries
from cutline.inputs.ranks import are_ranks, direction_needed
from cutline.inputs.rows import Weights
from cutline.samples.sample import Sample
from cutline.storage.store import Store, end_to_end
from cutline.studies.request import Request
from cutline.studies.study import Study
from cutline.summaries.queries import Measure, RankedLists
from cutline.summaries.rows import Rows
from cutline.tasks.ranking import by_query


def queries_as_clusters(request: Request) -> Request:
    columns = dict(request.columns)
    columns["cluster"] = columns.pop("query")
    return request._replace(columns=columns)


def _queries(items: Rows) -> tuple[Integers, int]:
    assert items.weights.clusters is not None
    codes, ids = distinct_numbers(items.weights.clusters)
    return codes, len(ids)


def _holds_ranks(name: str, items: Rows) -> bool:
    return are_ranks(name, items.pred, _queries(items)[0])


def _measure_chunk(measure: Measure, arguments: tuple[float, ...], items: Rows) -> Floats:
    lists = RankedLists(items.truth, items.pred, Grouping(*_queries(items)))
    return lists.measure(measure, *arguments)


def _measure_store(store: Store, measure: Measure, *arguments: float) -> Floats:
    """Each measure sorts the chunks anew, so that nothing need be held for each item."""
    return np.concatenate(list(store.map(partial(_measure_chunk, measure, arguments))))


def _describe_chunk(items: Rows) -> tuple[Integers, Weights]:
    """Each query's number of relevant items, and its weight and slice."""
    codes, count = _queries(items)
    queries = Queries(codes, count, np.arange(count), in_input_order=False)
    slices, slice_count = items.weights.grouping
    if slices is not None:
        slices = queries.one_each(Column("by", slices)).values
    weights = queries.weights(items.weights)
    return (
        np.bincount(codes[items.truth > 0], minlength=count),
        weights._replace(clusters=None, grouping=Grouping(slices, slice_count)),
    )


def _axis_of(slices: Groups, used: Integers) -> Axis | None:
    axis = slices.axis
    return axis and axis._replace(positions=axis.positions[used])


def _store_of(sample: Sample) -> Store:
    assert sample.store is not None
    return sample.store


class StoredQueriesStudy(Study):
    """`items` is a study of the rows, as read by `queries_as_clusters` with this `direction`."""

    def __init__(self, items: Study, direction: object) -> None:
        data, first = items.dataset, items.models[0]
        self._unavailable: Callable[[str], Exception] = _store_of(items.whole()).unavailable
        stated = by_model(direction, "direction", items.models, str)
        for model, scores in data.predictions.items():
            if model not in stated:
                chunks = _store_of(items.scoped(model, None)).map(
                    partial(_holds_ranks, scores.name)
                )
                if next(iter(chunks)):
                    raise direction_needed(scores.name)
        # A run of all the slices has the same chunks, in the same order, as the whole data.
        sliced = items.scoped(first, range(len(items.slices)) if items.slices else None)
        relevant, weights = end_to_end(list(_store_of(sliced).map(_describe_chunk)))
        measures = {
            model: partial(_measure_store, _store_of(items.scoped(model, None)))
            for model in items.models
        }
        target = by_query(relevant, items.whole().length, data.predictions, measures)
        weights, slices = weights.take(np.flatnonzero(relevant)), data.slices
        if slices is not None:
            assert weights.grouping.codes is not None
            # Some may have held only queries that are left out.
            codes, used = distinct_numbers(weights.grouping.codes)
            slices = Groups(
                codes,
                slices.names[used],
                partial(_axis_of, slices, used),
                slices.continuous,
                tuple(column._replace(codes=column.codes[used]) for column in slices.crossed),
            )
        queries = data._replace(
            truth=target.truth,
            predictions=target.predictions,
            weights=weights._replace(grouping=Grouping()),
            slices=slices,
            notes=(*data.notes, *target.notes),
        )
        super().__init__(queries, items.settings)

    def require_rows(self, what: str) -> None:
        raise self._unavailable(what)
