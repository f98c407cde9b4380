"""Choosing a model and its threshold, and saying what to expect of them."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.analysis.comparison.pairs import best_first
from cutline.analysis.cut_offs import markers_of
from cutline.analysis.thresholds.curves import TABLE_METRICS
from cutline.analysis.thresholds.goals import Goal
from cutline.analysis.thresholds.search import Search
from cutline.formulas import lookup
from cutline.formulas.registry import UNBOUNDED, Direction
from cutline.marker import Marker
from cutline.results.choice import Alternative, Findings, Performance, Stability
from cutline.studies.study import Part, Study

_RESAMPLES = 200


def _scored_models(study: Study) -> list[str]:
    return [name for name, pred in study.dataset.predictions.items() if pred.kind != "labels"]


def _family(study: Study, slice: str | None) -> tuple[int, int]:
    """How many models and slices are promised jointly.

    Every model counts even when one is named, since it may have been named for its results. As in
    comparisons, the whole data are one family and the slices another.
    """
    return max(len(_scored_models(study)), 1), 1 if slice is None else len(study.slices)


def objective(search: Search) -> float:
    goal = search.goal
    return search.observed([] if goal.metric is None else [goal.name]).get(goal.name, math.nan)


def contenders(study: Study, model: str | None, slice: object) -> tuple[list[Part], float]:
    """The named model or each one that has scores, and the chance of a broken promise for each."""
    models = _scored_models(study) or study.models if model is None else study.model(model)
    parts = study.parts(models, slice)
    return parts, (1 - study.settings.level) / math.prod(_family(study, parts[0].slice))


def best_to_worst(rivals: list[Search]) -> list[Search]:
    """Those with a threshold first, in order of the objective; then those that come closest."""
    if len(rivals) == 1:
        return rivals
    direction: Direction = "higher" if rivals[0].goal.maximize else "lower"
    return sorted(
        (rivals[index] for index in best_first(list(map(objective, rivals)), direction)),
        key=lambda search: (search.threshold is None, search.shortfall()),
    )


def searches(study: Study, goal: Goal, model: str | None, slice: object) -> list[Search]:
    """A search for each of the `contenders`, from the best to the worst."""
    parts, alpha = contenders(study, model, slice)
    return best_to_worst([Search(study, part, goal, alpha) for part in parts])


def _expectations(
    ranked: Sequence[Search], names: list[str], marker: Marker
) -> tuple[tuple[Performance, ...], Stability | None]:
    """Efron's (1983) optimism: each resample repeats the choice of model and threshold."""
    best = ranked[0]
    if not (observed := best.observed(names)):
        return (), None
    rng = np.random.default_rng(best.settings.seed)
    rivals = [search for search in ranked[1:] if search.threshold is not None]
    # Models are resampled apart. Where they err alike, that overstates the luck in picking one.
    repeats = [search.resampled(names, rng, _RESAMPLES) for search in (best, *rivals)]
    winners = np.nan_to_num([repeat.merit for repeat in repeats], nan=-np.inf).argmax(axis=0)
    performance = []
    for name, value in observed.items():
        gaps = np.array([repeat.optimism[name] for repeat in repeats])[winners, range(_RESAMPLES)]
        gaps = gaps[np.isfinite(gaps)]
        optimism = float(gaps.mean()) if len(gaps) else 0.0
        metric = None if name == "cost" and best.goal.costs else lookup(name)
        low, high = UNBOUNDED if metric is None else metric.range
        lower, upper = best.limits(metric, value)
        # Widened toward the correction, since where the observed value stands is no less possible.
        lower, upper = max(lower - max(optimism, 0), low), min(upper - min(optimism, 0), high)
        # An infinite ratio is an empty cell here, which new rows may well fill.
        expected = min(max(value - optimism, low), high) if math.isfinite(value) else math.nan
        performance.append(Performance(name, value, expected, lower, upper))
    if best.threshold is None:
        return tuple(performance), None
    places = repeats[0].places
    ends = marker.outward_range(*best.threshold_range(places))
    return tuple(performance), Stability(*ends, float(np.mean(places >= 0)))


def findings(
    study: Study, ranked: Sequence[Search], also: Sequence[str] = (*TABLE_METRICS, "flag_rate")
) -> Findings:
    """What to expect of the first of the `searches`: of its goal's metrics, and `also` of these."""
    best, goal = ranked[0], ranked[0].goal
    aims = [] if goal.metric is None else [goal.metric.name]
    names = [*aims, *(need.metric.name for need in goal.required), *also]
    markers = markers_of(study)
    performance, stability = _expectations(ranked, names, markers[best.part.model])
    joint_models, joint_slices = _family(study, best.part.slice)
    return Findings(
        objective=goal.name,
        maximize=goal.maximize,
        required=tuple(map(str, goal.required)),
        promise_asked=goal.promised,
        level=study.settings.level,
        joint_models=joint_models,
        joint_slices=joint_slices,
        best_observed=markers[best.part.model].outward(best.best_observed()),
        met_on_sample=best.met_on_sample(),
        rows_needed=best.rows_needed(),
        performance=performance,
        stability=stability,
        alternatives=tuple(
            Alternative(
                search.part.model,
                markers[search.part.model].outward(search.threshold),
                None if search.threshold is None else objective(search),
            )
            for search in ranked
        ),
        labels={metric.name: (metric.label, metric.korean) for metric in map(lookup, names)},
        markers=markers,
    )
