"""Metrics of rankings by query: each is the mean of the queries' own values."""

from functools import partial

import numpy as np

from cutline.arrays import Floats, Values
from cutline.formulas.registry import Parameter, Reads, metric
from cutline.summaries.queries import Measure, RankedLists
from cutline.summaries.rows import QueryRows
from cutline.summaries.terms import Means

DEPTH = Parameter(lambda k: k >= 1 and k % 1 == 0, "k must be a whole number, at least 1")

by_query = partial(metric, Reads.QUERIES, tasks=("ranking",), plain_mean=True)
at_depth = partial(by_query, parameter=DEPTH)


def measured(rows: QueryRows, measure: Measure, *arguments: float) -> Floats:
    return rows.measures.of(measure, *arguments).take(rows.pred)


def has_auc(rows: QueryRows) -> Floats:
    return 1.0 - np.isnan(measured(rows, RankedLists.auc))


def auc_or_zero(rows: QueryRows) -> Floats:
    return np.nan_to_num(measured(rows, RankedLists.auc))


@at_depth("NDCG@{k}", "NDCG@{k}", name="ndcg@{k}", aliases=("ndcg_cut_{k}",))
def ndcg_at(m: Means, k: float) -> Values:
    """The sum of relevance / log₂(1 + rank) over a query's top k, as a share of the best possible"""
    return m.mean(measured, RankedLists.ndcg, k)


@at_depth(
    "Precision@{k}", "정밀도@{k}", name="precision@{k}", aliases=("p@{k}", "p_{k}", "prec@{k}")
)
def precision_at(m: Means, k: float) -> Values:
    """The relevant items in a query's top k, divided by k"""
    return m.mean(measured, RankedLists.precision, k)


@at_depth("Recall@{k}", "재현율@{k}", name="recall@{k}", aliases=("r@{k}",))
def recall_at(m: Means, k: float) -> Values:
    """The share of a query's relevant items that are in its top k"""
    return m.mean(measured, RankedLists.recall, k)


@at_depth(
    "Hit rate@{k}", "적중률@{k}", name="hit_rate@{k}", aliases=("success@{k}", "hr@{k}", "hit@{k}")
)
def hit_rate_at(m: Means, k: float) -> Values:
    """The share of queries with a relevant item in the top k"""
    return m.mean(measured, RankedLists.hit_rate, k)


@by_query("MRR", "MRR", aliases=("mean_reciprocal_rank",))
def mrr(m: Means) -> Values:
    """The mean of 1 / the rank of a query's first relevant item"""
    return m.mean(measured, RankedLists.reciprocal_rank)


@at_depth("MRR@{k}", "MRR@{k}", name="mrr@{k}")
def mrr_at(m: Means, k: float) -> Values:
    """MRR, where a query with no relevant item in its top k scores 0"""
    return m.mean(measured, RankedLists.reciprocal_rank, k)


@by_query("MAP", "MAP", name="map", aliases=("mean_average_precision",))
def mean_average_precision(m: Means) -> Values:
    """The precision at the rank of each relevant item, averaged within and then over queries"""
    return m.mean(measured, RankedLists.average_precision)


@at_depth("MAP@{k}", "MAP@{k}", name="map@{k}", aliases=("map_cut_{k}",))
def map_at(m: Means, k: float) -> Values:
    """MAP over the top k; a query's sum is still divided by all its relevant items, even if over k"""
    return m.mean(measured, RankedLists.average_precision, k)


@by_query("GAUC", "GAUC", plain_mean=False, undefined="every item is relevant")
def gauc(m: Means) -> Values:
    """The mean of the queries' own ROC AUCs, over those that have an irrelevant item"""
    return m.mean(auc_or_zero) / m.mean(has_auc)
