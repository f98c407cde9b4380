"""Answering only the rows that a model is surest of (Chow 1970; Geifman and El-Yaniv 2017).

Call a row positive if its answer is right, and score it by its confidence. Then accuracy on the
answered rows is precision, coverage is the flag rate, and the choice is that of a threshold.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, singledispatch
from typing import NamedTuple, TypeAlias

import numpy as np

from cutline.analysis.thresholds import choice
from cutline.analysis.thresholds.cutpoints import cutpoint
from cutline.analysis.thresholds.goals import Goal
from cutline.analysis.thresholds.search import Search, require_scores
from cutline.arrays import Array, Flags, Floats
from cutline.errors import InputError, quote
from cutline.formulas import lookup
from cutline.formulas.requirements import Requirement, requirements
from cutline.marker import Marker
from cutline.results.choice import Findings
from cutline.rules.decisions import Band, Confidence, confidence
from cutline.samples.binary import BinarySample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.sample import Sample
from cutline.studies.study import Study
from cutline.summaries.counts import Counts, flag
from cutline.summaries.rows import BinaryRows, ClassRows

_ACCURACY, _COVERAGE = "precision", "flag_rate"
_FARTHEST = 1e150  # stands in for an infinite score, so that distances stay defined

RuleMaker: TypeAlias = Callable[..., Band | Confidence]  # takes the fields that every rule has


class Ordering(NamedTuple):
    """Rows from the surest to the least sure."""

    sample: BinarySample  # whether each answer is right, and its confidence
    rule_at: Callable[[float], RuleMaker]  # what answers the rows of this confidence or more


class Attempt(NamedTuple):
    search: Search
    ordering: Ordering

    def rule(self, level: float | None) -> RuleMaker | None:
        return None if level is None else self.ordering.rule_at(level)


@singledispatch
def _orderings(sample: Sample, kind: str, marker: Marker) -> Iterator[Ordering]:
    raise NotImplementedError


@_orderings.register
def _by_top_score(sample: MulticlassSample, kind: str, marker: Marker) -> Iterator[Ordering]:
    def make(rows: ClassRows) -> BinaryRows:
        return BinaryRows(rows.right(), confidence(rows.pred, rows.logits), rows.weights)

    def rule_at(level: float) -> RuleMaker:
        return partial(Confidence, threshold=level)

    yield Ordering(BinarySample(sample.derived(make, saved=True)), rule_at)


@np.errstate(all="ignore")
def _distance(scores: Array, centre: float, log_odds: bool) -> Floats:
    def scaled(values: Floats) -> Floats:
        if log_odds:
            values = values.clip(math.ulp(0), 1 - math.ulp(0.5))
            return np.log(values / (1 - values))
        return values.clip(-_FARTHEST, _FARTHEST)

    return np.abs(scaled(scores.astype(np.float64)) - scaled(np.array([centre], np.float64)))


def _between(sample: BinarySample, above: Callable[[Array], Flags]) -> float:
    """The threshold that parts the scores for which `above` holds from the rest."""

    def neighbours(rows: BinaryRows) -> tuple[list[float], list[float]]:
        is_above = above(rows.pred)
        lower, higher = rows.pred[~is_above], rows.pred[is_above]
        return (
            [lower.max().item()] if len(lower) else [],
            [higher.min().item()] if len(higher) else [],
        )

    lower, higher = (
        np.concatenate(side, dtype=object) for side in zip(*sample.scan(neighbours), strict=True)
    )
    if not len(lower) or not len(higher):
        return -math.inf if len(higher) else math.inf
    return cutpoint(lower.max(), higher.min(), sample.prototype.pred.dtype)


def _around(sample: BinarySample, centre: float, log_odds: bool, marker: Marker) -> Ordering:
    def make(rows: BinaryRows) -> BinaryRows:
        right = flag(rows.pred, centre) == rows.truth
        # Right and wrong answers have no known prevalence, so a stated one is left as weights.
        weights = rows.weights._replace(shift=None)
        return BinaryRows(right, _distance(rows.pred, centre, log_odds), weights)

    def band(level: float) -> RuleMaker:
        def answered(scores: Array) -> Flags:
            return _distance(scores, centre, log_odds) >= level

        lower = _between(sample, lambda scores: flag(scores, centre) | ~answered(scores))
        upper = _between(sample, lambda scores: flag(scores, centre) & answered(scores))
        lower, upper = marker.outward_range(lower, upper)
        return partial(Band, lower=lower, upper=upper)

    return Ordering(BinarySample(sample.derived(make, saved=True)), band)


def _score(rows: BinaryRows) -> Floats:
    return rows.pred.astype(np.float64).clip(-_FARTHEST, _FARTHEST)


@_orderings.register
def _by_distance(sample: BinarySample, kind: str, marker: Marker) -> Iterator[Ordering]:
    """Bands that widen about the model's threshold, and about the one that flags the positives' share.

    The second suits scores that are shifted, as by class weights, or that have no threshold.
    """
    negatives, positives = sample.support()
    share = np.clip(negatives / (negatives + positives), 1e-12, 1)
    centres = [sample.threshold, math.nextafter(sample.quantile(_score, share), math.inf)]
    for centre in centres:
        if centre is not None:
            yield _around(sample, centre, kind == "probabilities", marker)


def _as_precision(requirement: Requirement) -> Requirement:
    """The same floor under the share of answers that are right."""
    share, cells = requirement.metric.share, Counts(*np.eye(4))
    if (
        requirement.at_least
        and share
        and np.array_equal(share(cells), (cells.correct, cells.total))
    ):
        return requirement._replace(metric=lookup(_ACCURACY))
    raise InputError(
        "Abstaining cannot promise {requirement}. Require a least accuracy, as in "
        "'accuracy>=0.95'. For precision or npv, choose a threshold.",
        requirement=quote(str(requirement)),
    )


def attempts(
    study: Study, require: object, observed: bool, model: str | None, slice: object
) -> list[Attempt]:
    """Each model's best way to abstain, from the widest coverage to the narrowest."""
    study.require("Abstaining", "abstention")
    if len(required := requirements(require)) != 1:
        raise InputError('Abstaining takes one requirement, such as require="accuracy>=0.95".')
    goal = Goal(lookup(_COVERAGE), True, {}, [_as_precision(required[0])], not observed)
    parts, alpha = choice.contenders(study, model, slice)
    best = {}
    for part in parts:
        kind = require_scores(study, part.model, "Abstaining")
        marker = study.dataset.predictions[part.model].marker
        orderings = list(_orderings(study.sample(part), kind, marker))
        tried = {
            Search(study, part, goal, alpha / len(orderings), ordering.sample): ordering
            for ordering in orderings
        }
        search = choice.best_to_worst(list(tried))[0]
        best[search] = tried[search]
    return [Attempt(search, best[search]) for search in choice.best_to_worst(list(best))]


def findings(study: Study, ranked: list[Attempt], required: tuple[str, ...]) -> Findings:
    """What to expect of the first of the `attempts`, in terms of coverage and accuracy."""
    found = choice.findings(study, [attempt.search for attempt in ranked], ())
    names, accuracy = {_COVERAGE: "coverage", _ACCURACY: "accuracy"}, lookup("accuracy")
    return replace(
        found,
        objective="coverage",
        required=required,
        performance=tuple(replace(row, metric=names[row.metric]) for row in found.performance),
        stability=None,  # of a distance, which no user sees
        labels={"coverage": ("Coverage", "응답률"), "accuracy": (accuracy.label, accuracy.korean)},
    )
