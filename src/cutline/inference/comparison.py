"""Which model is better, and whether the data can tell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from cutline.arrays import Floats
from cutline.engines.study import Part, Study
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.inference import selection
from cutline.inference.estimates import caution_about
from cutline.inference.paired import Paired, Pairing
from cutline.inputs.settings import check_choice

CANNOT_TELL = "cannot tell"
MOST_COMPARISONS = 200_000
_ALL_PAIRS_UP_TO = 8


@dataclass(frozen=True, slots=True)
class Difference:
    """The first model minus the second. The verdict speaks of the first."""

    first: str
    second: str
    slice: str | None
    metric: str
    difference: float
    lower: float
    upper: float
    p_value: float
    p_adjusted: float
    method: str
    verdict: str


def holm(p_values: Sequence[float], untested: int = 0) -> Floats:
    """Holm's step-down adjustment. NaN is no test; `untested` ones are taken to have p = 1."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    remaining = np.arange(len(order), 0, -1) + untested
    p[order] = np.minimum(np.maximum.accumulate(p[order] * remaining), 1)
    return p


def within_range(metric: Metric, limits: tuple[float, float]) -> tuple[float, float]:
    widest = 2.0 if metric.name == "brier" else metric.range[1] - metric.range[0]
    return max(limits[0], -widest), min(limits[1], widest)


def pairing(
    study: Study,
    metric: Metric,
    models: Sequence[str],
    slice: str | None,
    resamples: int = 1_000,
    bootstrap: bool = False,
) -> Pairing:
    parts = [Part(model, slice) for model in models]
    return Pairing(
        metric,
        [study.sample(part) for part in parts],
        study.settings.with_resamples(resamples),
        bootstrap,
        study.has_one_class_folds,
    )


def _judged(
    study: Study,
    metric: Metric,
    tests: Sequence[tuple[str, str, str | None, Paired]],
    untested: int = 0,
) -> list[Difference]:
    level, found = study.settings.level, []
    p_values = [test.p_value() for *_, test in tests]
    for (first, second, slice, test), p, adjusted in zip(
        tests, p_values, holm(p_values, untested).tolist(), strict=True
    ):
        verdict = CANNOT_TELL
        if adjusted < 1 - level:
            words = {
                "higher": ("better", "worse"),
                "lower": ("worse", "better"),
                None: ("higher", "lower"),
            }
            verdict = words[metric.direction][bool(test.difference < 0)]
        lower, upper = within_range(metric, test.limits(level))
        found.append(
            Difference(
                first,
                second,
                slice,
                metric.name,
                test.difference,
                lower,
                upper,
                p,
                adjusted,
                test.method,
                verdict,
            )
        )
    return found


def compare(
    study: Study, names: Any, parts: Sequence[Part], method: str = "auto", resamples: int = 1_000
) -> list[Difference]:
    """Every pair. For each metric, the whole data are one family of tests and the slices another."""
    check_choice("method", method, ["auto", "bootstrap"])
    models = list(dict.fromkeys(part.model for part in parts))
    slices = list(dict.fromkeys(part.slice for part in parts))
    if len(models) < 2:
        raise InputError(
            "A comparison needs two models or more. Pass a dict or list as pred (repeat --pred)."
        )
    if (needed := math.comb(len(models), 2) * len(slices)) > MOST_COMPARISONS:
        raise InputError(
            f"That is {needed:,} comparisons, and the most is {MOST_COMPARISONS:,}. Choose fewer"
            " models or slices."
        )
    found = []
    for metric in selection.named(names or selection.headline(study, models).name):
        for model in models:
            caution_about(study, metric, model)
        families: dict[bool, list[tuple[str, str, str | None, Paired]]] = {}
        for slice in slices:
            paired = pairing(study, metric, models, slice, resamples, method == "bootstrap")
            families.setdefault(slice is None, []).extend(
                (models[a], models[b], slice, paired.between(a, b))
                for a, b in combinations(range(len(models)), 2)
            )
        found += [row for tests in families.values() for row in _judged(study, metric, tests)]
    return found


def leader_against_rest(study: Study, metric: Metric) -> list[Difference]:
    """The model with the best value against each other one.

    Picking the best looks at every pair, so the adjustment counts every pair too.
    """
    models, paired = study.models, pairing(study, metric, study.models, None)
    merits = np.array(paired.values) * (-1 if metric.direction == "lower" else 1)
    order = np.argsort(-merits, kind="stable").tolist()
    pairs = list(combinations(order, 2))
    tested = pairs if len(models) <= _ALL_PAIRS_UP_TO else pairs[: len(models) - 1]
    tests = [(models[a], models[b], None, paired.between(a, b)) for a, b in tested]
    return _judged(study, metric, tests, len(pairs) - len(tested))[: len(models) - 1]
