"""Items ranked for each query. Once they are read, each query is one row."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

import numpy as np

from cutline.arrays import Array, Floats, Integers
from cutline.errors import InputError
from cutline.inputs.columns import Column, as_numbers, finite_numbers
from cutline.inputs.grouping import Grouping
from cutline.inputs.groups import id_codes
from cutline.inputs.labels import encode, understood_pair
from cutline.inputs.markers import ranked_scores
from cutline.inputs.predictions import Prediction, refuse_undefined
from cutline.inputs.problem import Problem, Target
from cutline.inputs.queries import Queries
from cutline.inputs.ranks import are_ranks, direction_needed
from cutline.inputs.rows import Weights
from cutline.marker import Marker
from cutline.samples.sample import Sample
from cutline.summaries.queries import Measures, RankedLists
from cutline.summaries.rows import QueryRows, ValueRows
from cutline.tasks.task import Task
from cutline.text import say

_GRADES = "Relevance is 0 for an irrelevant item, and 1 or a higher grade for a relevant one."


def _relevance(truth: Column) -> Array:
    if truth.levels is not None and not truth.holds_lists():
        labels = encode(truth)
        if (pair := understood_pair(labels.classes)) and isinstance(pair[1], str):  # as no and yes
            return labels.flags(pair[1])
    truth = as_numbers(truth, _GRADES)
    if truth.values.dtype.kind == "f":
        finite_numbers(truth, _GRADES)
    if truth.extent()[0] < 0:
        raise truth.refusal(truth.values < 0, "below zero", _GRADES)
    return truth.values


def _scores(column: Column, marker: Marker | None) -> Prediction:
    if marker is not None:
        return Prediction(ranked_scores(column, marker), "values", None, column.name)
    column = as_numbers(column, "Pass scores, of which the highest is ranked first.")
    refuse_undefined(column)
    return Prediction(column.values, "values", None, column.name)


def by_query(
    relevant: Integers,
    items: int,
    models: Mapping[str, Prediction],
    measures: Mapping[str, Callable[..., Floats]],
) -> Target:
    """A row for each query that has a relevant item, given how many each has."""
    if not len(kept := np.flatnonzero(relevant)):
        raise InputError(
            "The truth is 0 in every row, so no item is relevant. {grades}", grades=say(_GRADES)
        )
    if len(relevant) == items > 1:
        raise InputError(
            "query differs in every row, which leaves nothing to rank. Pass the id that the items"
            " of one query share."
        )
    notes = [
        say(
            "Items: {items:,}. Queries: {queries:,}.",
            items=items,
            queries=len(relevant),
        )
    ]
    if empty := len(relevant) - len(kept):
        notes.append(say("Queries left out for having no relevant item: {count:,}.", count=empty))
    predictions = {
        model: scores._replace(values=kept, measures=Measures(measures[model]))
        for model, scores in models.items()
    }
    return Target(relevant[kept], predictions, notes=notes)


class Ranking(Task):
    name = "ranking"
    default_metrics = ("ndcg@10", "mrr", "map", "precision@10", "recall@10", "hit_rate@10")
    slice_metrics = ("ndcg@10", "mrr", "recall@10")
    plots: ClassVar[Mapping[str, str]] = {
        "compare": "compare",
        "slices": "slices",
        "trend": "trend",
    }
    cautions = ("few_rows", "weak_slices")
    options = ("query", "direction")
    unit = "queries"
    takes = "one column of relevance and one of scores, with a row for each item of each query"

    def read(self, problem: Problem) -> Target:
        truth, columns = self.columns(problem)
        relevance, markers = _relevance(truth), problem.markers or {}
        models = {model: _scores(column, markers.get(model)) for model, column in columns.items()}
        if problem.query is None:  # a batch for a store, which will gather each query's items
            return Target(relevance, models)
        codes = id_codes(problem.query)
        grouping = Grouping(codes, int(codes.max()) + 1)
        for model, scores in models.items():
            if model not in markers and are_ranks(scores.name, scores.values, codes):
                raise direction_needed(scores.name)
        lists = {
            model: RankedLists(relevance, scores.values, grouping)
            for model, scores in models.items()
        }
        relevant = next(iter(lists.values())).relevant
        measures = {model: ranked.measure for model, ranked in lists.items()}
        queries = Queries(codes, grouping.groups, np.flatnonzero(relevant))
        return by_query(relevant, len(codes), models, measures)._replace(queries=queries)

    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> Sample:
        if not isinstance(prediction.measures, Measures):  # the items, as a store holds them
            return Sample(ValueRows(truth, prediction.values, weights))
        return Sample(QueryRows(truth, prediction.values, weights, prediction.measures))

    def way_to(self, tasks: Sequence[str]) -> str:
        if "binary" not in tasks:
            return ""
        return " To judge the items one by one, pass the query as cluster= (--cluster) instead."

    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        return "ndcg@10"
