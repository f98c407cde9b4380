"""Any binary formula, averaged over classes: f1_macro, recall_weighted, roc_auc_ovo and the like."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np

from cutline.arrays import Floats, Values
from cutline.formulas.registry import BINARY, MULTICLASS, MULTILABEL, Metric, Reads, derive_with
from cutline.formulas.tracing import trace_ranking
from cutline.summaries.counts import Counts
from cutline.summaries.rows import LabelRows
from cutline.summaries.terms import Means
from cutline.text import say

# From every class's total weight, and the class in hand, to a factor for each true class's rows.
Reweigh: TypeAlias = Callable[[Floats, int], Floats]


class ClassRankings(Protocol):
    """What averages of ranking metrics read. Classes run along the last axis."""

    def support(self) -> Values:
        """Each class's total weight."""

    def each(self, metric: Metric, reweigh: Reweigh | None = None) -> Values:
        """The metric for each class against the rest."""

    def pooled(self, metric: Metric) -> Values:
        """The metric over every row and class at once."""


def _ignored(base: Metric, c: Counts, values: Values) -> Values:
    return np.isnan(values) & (c.flagged == 0) & (c.positives > 0) & (base.direction == "higher")


def counted_as_zero(base: Metric, c: Counts) -> Values:
    """The classes that have no value because they are never predicted."""
    return _ignored(base, c, base(Counts(*c)))


def class_values(base: Metric, c: Counts) -> Values:
    """The value that each class brings to an average, or NaN if it is left out."""
    values = base(Counts(*c))
    values = np.where(_ignored(base, c, values), 0.0, values)  # so that ignoring a class never pays
    return np.where((c.flagged == 0) & (c.positives == 0), np.nan, values)


def weighted_mean(
    values: Values,
    weights: Values,
    total: Callable[[Values], Values] = lambda parts: parts.sum(axis=-1),
) -> Values:
    """The mean of the values that are defined."""
    weights = np.where(np.isnan(values), 0.0, weights)
    return total(np.where(weights > 0, values, 0.0) * weights) / total(weights)


def _of_counts(base: Metric, average: str) -> Callable[[Counts], Values]:
    def formula(c: Counts) -> Values:
        if average == "micro":
            return base(Counts(*map(c.over_classes, c)))
        return weighted_mean(
            class_values(base, c), c.positives if average == "weighted" else 1.0, c.over_classes
        )

    return formula


def _balanced(support: Floats, code: int) -> Values:
    return np.where(support > 0, 1 / support, 0.0)


def _by_pair_size(support: Floats, code: int) -> Values:
    return _balanced(support, code) * (support + support[..., code : code + 1])


def class_weights(average: str, support: Floats) -> tuple[Values, Reweigh | None]:
    """Each class's weight in an average of rankings, and how to reweigh the rest against it.

    The mean AUC of a class against each other class is its AUC against all of them at once, with
    each of those scaled to the same weight. So Hand and Till's pairs need only a sort a class.
    """
    if average == "ovo_weighted":
        present = np.count_nonzero(support, axis=-1, keepdims=True)
        return (present - 2) * support + support.sum(axis=-1, keepdims=True), _by_pair_size
    weights = support if average == "weighted" else np.ones_like(support)
    return weights, _balanced if average == "ovo" else None


def _of_rankings(base: Metric, average: str) -> Callable[[ClassRankings], Values]:
    def formula(c: ClassRankings) -> Values:
        if average == "micro":
            return c.pooled(base)
        weights, reweigh = class_weights(average, c.support())
        return weighted_mean(c.each(base, reweigh), weights)

    return formula


def row_values(rows: LabelRows, base: Metric) -> list[Floats]:
    """Each row's value over its labels, and whether it has one."""
    values = class_values(base, rows.row_counts())
    return [np.nan_to_num(values, posinf=np.inf), 1.0 - np.isnan(values)]


def _of_rows(base: Metric) -> Callable[[Means], Values]:
    def formula(m: Means) -> Values:
        total, used = m.mean(row_values, base)
        return total / used

    return formula


AVERAGES = {
    "ovo_weighted": ("one-vs-one, weighted", "일대일, 가중"),
    "macro": ("macro", "매크로"),
    "micro": ("micro", "마이크로"),
    "weighted": ("weighted", "가중"),
    "ovo": ("one-vs-one", "일대일"),
    "samples": ("over rows", "행 평균"),
}
_SYNONYMS = {"ovr_weighted": "weighted", "ovr": "macro"}


def averaged(base: Metric, average: str) -> Metric | None:
    """The metric averaged this way, or None where that has no meaning."""
    formula: Callable[..., Values]
    tasks: tuple[str, ...] = (MULTICLASS, MULTILABEL)
    if base.reads is Reads.COUNTS and average == "samples":
        formula, reads, tasks = _of_rows(base), Reads.LABELS, (MULTILABEL,)
    elif base.reads is Reads.COUNTS and "ovo" not in average:
        formula, reads, tasks = _of_counts(base, average), Reads.CLASS_COUNTS, (BINARY, *tasks)
    elif (
        base.reads is Reads.RANKING
        and average != "samples"
        and ("ovo" not in average or trace_ranking(base).counts_pairs)
    ):
        formula, reads = _of_rankings(base, average), Reads.CLASS_RANKINGS
        tasks = (MULTICLASS,) if "ovo" in average else tasks
    else:
        return None
    english, korean = AVERAGES[average]
    return Metric(
        f"{base.name}_{average}",
        formula,
        reads,
        f"{base.label} ({english})",
        f"{base.korean} ({korean})",
        base.definition,
        say("for every class, {reason}", reason=say(base.undefined)),
        base.direction,
        base.range,
        tasks=tasks,
        grows_with_rows=base.grows_with_rows and average != "samples",
        may_be_infinite=base.may_be_infinite,
        interval="" if base.reads is Reads.COUNTS else base.interval,
        base=base,
        average=average,
        built_in=base.built_in,
    )


@derive_with
def _by_name(name: str, find: Callable[[str], Metric | None]) -> Metric | None:
    for suffix in (*_SYNONYMS, *AVERAGES):
        if name.endswith(f"_{suffix}") and (base := find(name.removesuffix(f"_{suffix}"))):
            return averaged(base, _SYNONYMS.get(suffix, suffix))
    return None
