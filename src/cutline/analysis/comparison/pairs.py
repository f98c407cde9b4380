"""Which model is better, and whether the data can tell."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from itertools import combinations
from typing import TypeAlias

import numpy as np

from cutline.analysis import selection
from cutline.analysis.comparison.pairing import Pairing
from cutline.analysis.comparison.wins import OUTCOMES, wins_ties_losses
from cutline.analysis.tables.estimates import caution_about, estimates
from cutline.arrays import Array, Floats, Values
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.formulas.registry import Direction
from cutline.inputs.settings import check_choice
from cutline.results.comparison import CANNOT_TELL, Difference
from cutline.results.estimate import Estimate
from cutline.studies.study import Part, Scope, Study
from cutline.text import say

MOST_PAIRS, MOST_COMPARISONS = 200_000, 5_000_000
_ALL_PAIRS_UP_TO = 8
_VERDICTS = {"higher": ("better", "worse"), "lower": ("worse", "better"), None: ("higher", "lower")}

Columns: TypeAlias = dict[str, Array]  # of a table
Pairs: TypeAlias = Sequence[tuple[int, int]]
Limits: TypeAlias = tuple[float | None, float | None]


def holm(p_values: Sequence[float] | Floats, untested: int = 0) -> Floats:
    """Holm's step-down adjustment. NaN is no test; `untested` ones are taken to have p = 1."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    remaining = np.arange(len(order), 0, -1) + untested
    p[order] = np.minimum(np.maximum.accumulate(p[order] * remaining), 1)
    return p


def within_range(metric: Metric, limits: tuple[Values, Values]) -> tuple[Values, Values]:
    """Limits for a difference, cut to the largest that the metric's range allows."""
    low, high = metric.class_range or metric.range
    return np.maximum(limits[0], low - high), np.minimum(limits[1], high - low)


def pairing(
    study: Study,
    metric: Metric,
    models: Sequence[str],
    scope: Scope,
    resamples: int = 1_000,
    bootstrap: bool = False,
) -> Pairing:
    return Pairing(
        metric,
        [study.scoped(model, scope) for model in models],
        study.settings.with_resamples(resamples),
        bootstrap,
        study.has_one_class_folds,
    )


def _tested(
    study: Study, metric: Metric, models: Sequence[str], pairs: Pairs, scope: Scope, paired: Pairing
) -> Columns:
    """The test of each pair in each of a scope's slices."""
    slices = np.array(study.names(scope), object)
    numbers = np.empty((4, len(slices), len(pairs)))
    methods = np.empty((len(slices), len(pairs)), object)
    for index, pair in enumerate(pairs):
        test = paired.between(*pair)
        limits = within_range(metric, test.limits(study.settings.level))
        numbers[:, :, index] = np.reshape([test.difference, *limits, test.p_value()], (4, -1))
        methods[:, index] = np.asarray(test.method).tolist()
    first, second = np.tile(np.array(models, object)[np.transpose(pairs)], len(slices))
    difference, lower, upper, p_value = numbers.reshape(4, -1)
    columns = {
        "first": first,
        "second": second,
        "slice": slices.repeat(len(pairs)),
        "metric": np.full(len(first), metric.name, object),
        "difference": difference,
        "lower": lower,
        "upper": upper,
        "p_value": p_value,
        "method": methods.ravel(),
    }
    if "wins" in study.task.tables:
        samples = [study.scoped(model, scope) for model in models]
        records = [wins_ties_losses(metric, samples[one], samples[other]) for one, other in pairs]
        columns |= zip(OUTCOMES, np.stack(records, axis=-1).reshape(3, -1), strict=True)
    return columns


def _end_to_end(tables: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def verdicts(metric: Metric, difference: Floats, p_adjusted: Floats, level: float) -> Array:
    """For each difference, the word for its direction if it is significant."""
    words = np.array([CANNOT_TELL, *_VERDICTS[metric.direction]], object)
    return words.take((p_adjusted < 1 - level) * (1 + (difference < 0)))


def _judged(study: Study, metric: Metric, family: Columns, untested: int = 0) -> Columns:
    adjusted = holm(family["p_value"], untested)
    verdict = verdicts(metric, family["difference"], adjusted, study.settings.level)
    return family | {"p_adjusted": adjusted, "verdict": verdict}


def differences(columns: Columns) -> list[Difference]:
    names = [field.name for field in fields(Difference) if field.name in columns]
    return list(map(Difference, *(columns[name].tolist() for name in names)))


def judged_families(study: Study, metric: Metric, families: Iterable[Sequence[Columns]]) -> Columns:
    """The tests with their verdicts, each family being adjusted by itself."""
    return _end_to_end([_judged(study, metric, _end_to_end(tests)) for tests in families])


def every_pair(models: Sequence[str], slices: int) -> Pairs:
    """The positions of each pair, unless there are too few or too many for this many slices."""
    if len(models) < 2:
        raise InputError(
            "A comparison needs two models or more. Pass a dict or list as pred (repeat --pred)."
        )
    each = math.comb(len(models), 2)
    needed = each * slices
    if each > MOST_PAIRS or needed > MOST_COMPARISONS:
        raise InputError(
            "That is {needed:,} comparisons, and the most is {most_comparisons:,}, of "
            "{most_pairs:,} pairs of models. Choose fewer models or slices.",
            needed=needed,
            most_comparisons=MOST_COMPARISONS,
            most_pairs=MOST_PAIRS,
        )
    return list(combinations(range(len(models)), 2))


def compare(
    study: Study,
    names: str | Iterable[str] | None,
    models: Sequence[str],
    scopes: Sequence[Scope],
    method: str = "auto",
    resamples: int = 1_000,
) -> Columns:
    """Every pair. For each metric, the whole data are one family of tests and the slices another."""
    check_choice("method", method, ["auto", "bootstrap"])
    pairs = every_pair(models, sum(len(study.names(scope)) for scope in scopes))
    tables: list[Columns] = []
    for metric in selection.named(names or selection.headline(study, models).name, study):
        for model in models:
            caution_about(study, metric, model)
        families: dict[bool, list[Columns]] = {}
        for scope in scopes:
            paired = pairing(study, metric, models, scope, resamples, method == "bootstrap")
            tests = _tested(study, metric, models, pairs, scope, paired)
            families.setdefault(scope is None, []).append(tests)
        tables.append(judged_families(study, metric, families.values()))
    return _end_to_end(tables)


def best_first(values: Sequence[float] | Floats, direction: Direction) -> list[int]:
    """Positions from the best value to the worst. Equals keep their order, and NaN comes last."""
    losses = np.array(values, float) * (1 if direction == "lower" else -1)
    return [int(index) for index in np.argsort(losses, kind="stable")]


def leader_against_rest(study: Study, metric: Metric) -> list[Difference]:
    """The model with the best value against each other one.

    Picking the best looks at every pair, so the adjustment counts every pair too.
    """
    models, paired = study.models, pairing(study, metric, study.models, None)
    pairs = list(combinations(best_first(paired.values, metric.direction), 2))
    tested = pairs if len(models) <= _ALL_PAIRS_UP_TO else pairs[: len(models) - 1]
    tests = _tested(study, metric, models, tested, None, paired)
    return differences(_judged(study, metric, tests, len(pairs) - len(tested)))[: len(models) - 1]


def contenders(against_rest: Sequence[Difference]) -> int:
    """How many models might have led: the leader, and those that it is not shown to beat."""
    return 1 + sum(row.verdict == CANNOT_TELL for row in against_rest)


def leader_limits(
    metric: Metric, limits_at: Callable[[float], Limits], level: float, picked_from: int
) -> Limits:
    """The leader's interval, allowing for its having been picked for its value.

    Luck can only have flattered it, so the limit on its worse side alone takes Bonferroni's
    correction (Benjamini, Hechtlinger and Stark 2019). That counts only the models that might have
    led, after Zrnic and Fithian's (2024) locally simultaneous inference.

    Args:
        metric: What the models were ranked by.
        limits_at: The leader's ordinary limits at any confidence level.
        level: The confidence level wanted.
        picked_from: The number of `contenders`.
    """
    plain = limits_at(level)
    joint = plain if picked_from == 1 else limits_at(1 - (1 - level) / picked_from)
    return (plain[0], joint[1]) if metric.direction == "lower" else (joint[0], plain[1])


def leader_estimate(
    study: Study,
    estimate: Estimate,
    against_rest: Sequence[Difference],
    interval: str | None = "auto",
    resamples: int = 1_000,
) -> Estimate:
    """The leader's estimate with its `leader_limits`, and a note where those are wider."""
    picked_from, level = contenders(against_rest), study.settings.level
    if picked_from == 1 or estimate.lower is None:
        return estimate
    metric, parts = study.metric(estimate.metric), [Part(estimate.model, None)]
    # In a table, a metric keeps its default where the method asked for does not suit it.
    method = interval if interval and str(estimate.method).startswith(interval) else "auto"

    def limits_at(confidence: float) -> Limits:
        if confidence == level:
            return estimate.lower, estimate.upper
        (wider,) = estimates(study, [metric.name], parts, method, resamples, confidence)
        return wider.lower, wider.upper

    lower, upper = leader_limits(metric, limits_at, level, picked_from)
    note = say(
        "The interval is widened, as this is the best of {models:,} models that may be equal.",
        models=picked_from,
    )
    return replace(estimate, lower=lower, upper=upper, note=estimate.note or note)
