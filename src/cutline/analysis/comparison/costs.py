"""Models compared on cost, each at its own cheapest threshold. docs/methods.md gives the reasons."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cutline.analysis.comparison import pairs
from cutline.analysis.comparison.over_folds import resampled_t
from cutline.analysis.comparison.paired import Paired
from cutline.analysis.intervals.variance import spread
from cutline.analysis.thresholds.costs import RowCosts, row_costs
from cutline.analysis.thresholds.goals import Goal, goal
from cutline.analysis.thresholds.search import Search
from cutline.errors import InputError
from cutline.formulas import Metric, Reads
from cutline.formulas.registry import UNBOUNDED
from cutline.formulas.regression import prediction
from cutline.studies.study import Part, Scope, Study

_RESAMPLES = 200
_NUMBERS = ("difference", "lower", "upper", "p_value", "first_cost", "second_cost")
COST = Metric(
    "cost",
    lambda means: means.mean(prediction),
    Reads.VALUES,
    "Cost per row",
    "행당 비용",
    "The mean of what each row costs.",
    direction="lower",
    range=UNBOUNDED,
)


class _Tuned(NamedTuple):
    """One model at its cheapest threshold."""

    threshold: float | None  # None for predicted labels, which have nothing to tune
    rows: RowCosts
    optimism: float  # how much less it costs on the rows that it was tuned on
    variance: float  # of its cost on new rows, over the thresholds that might have been picked

    @property
    def expected(self) -> float:
        return self.rows.mean + self.optimism


def _tuned(study: Study, part: Part, aim: Goal) -> _Tuned:
    by_row = {cell: cost for cell, cost in aim.costs.items() if not isinstance(cost, float)}
    sample, costed = study.costed(part, by_row)
    fixed = aim.costs | dict.fromkeys(by_row)
    if study.dataset.predictions[part.model].kind == "labels":
        return _Tuned(None, row_costs(sample, fixed, costed), 0.0, 0.0)
    search = Search(study, part, aim, 1 - study.settings.level)
    assert search.threshold is not None
    repeats = search.resampled([], np.random.default_rng(study.settings.seed), _RESAMPLES)
    gaps = repeats.optimism["cost"]
    drawn = np.isfinite(gaps)  # a resample of a few rows may be empty
    rows = row_costs(sample.at(search.threshold), fixed, costed)
    cut_off = study.dataset.predictions[part.model].marker.outward(search.threshold)
    if not drawn.any():  # as with a single cluster
        return _Tuned(cut_off, rows, math.nan, math.nan)
    actual = -repeats.merit[drawn] - gaps[drawn]
    # A resample's luck at one fixed threshold averages 0, so leaving it out only removes noise.
    optimism = -float(np.mean(gaps[drawn] - repeats.luck[drawn]))
    return _Tuned(cut_off, rows, optimism, float(actual.var()))


@np.errstate(all="ignore")
def _test(study: Study, first: _Tuned, second: _Tuned) -> Paired:
    difference, sample = first.expected - second.expected, first.rows.paid
    units = sample.cluster_count() if sample.clustered else sample.size()
    if units < 2 or study.has_one_class_folds:
        return Paired(difference, math.nan, math.inf, "none")
    moments = spread(first.rows.influence, second.rows.influence)
    # As for metrics of the counts, one more row of each class is taken to disagree.
    unseen = (first.rows.flipped[0] + second.rows.flipped[0]) / 2
    variance, df = moments.variance, moments.df
    if len(folds := sample.folds()) > 1:
        by_fold = [
            ours.mean(prediction) - theirs.mean(prediction)
            for ours, theirs in zip(folds.values(), second.rows.paid.folds().values(), strict=True)
        ]
        refitted = resampled_t(np.array(by_fold), sample, study.settings)
        variance, df = max(variance, refitted.error**2), min(df, refitted.df)
    error = math.sqrt(variance + unseen + first.variance + second.variance)
    return Paired(
        difference, error, df, "tuned_cost_clustered" if sample.clustered else "tuned_cost"
    )


def _tested(
    study: Study, aim: Goal, models: Sequence[str], among: pairs.Pairs, slice: str | None
) -> pairs.Columns:
    tuned = [_tuned(study, Part(model, slice), aim) for model in models]
    rows = []
    for a, b in among:
        test = _test(study, tuned[a], tuned[b])
        lower, upper = test.limits(study.settings.level)
        rows.append(
            {
                "first": models[a],
                "second": models[b],
                "slice": slice,
                "metric": "cost",
                "difference": test.difference,
                "lower": float(lower),
                "upper": float(upper),
                "p_value": float(test.p_value()),
                "method": test.method,
                "first_threshold": tuned[a].threshold,
                "second_threshold": tuned[b].threshold,
                "first_cost": tuned[a].expected,
                "second_cost": tuned[b].expected,
            }
        )
    return {
        name: np.array([row[name] for row in rows], float if name in _NUMBERS else object)
        for name in rows[0]
    }


def compare_costs(
    study: Study,
    cost: Mapping[str, object],
    metric: object,
    method: str,
    models: Sequence[str],
    scopes: Sequence[Scope],
) -> dict[str, list[object]]:
    """Every pair. The whole data are one family of tests, and the slices another."""
    study.require("Comparing costs", "choice")
    if metric not in (None, "cost", ["cost"]) or method != "auto":
        raise InputError("cost has a test of its own. Leave out metric and method, or cost.")
    slices = [name for scope in scopes for name in study.names(scope)]
    aim, among = goal(study, None, None, None, cost, False), pairs.every_pair(models, len(slices))
    if (store := study.whole().store) is not None:
        store.check_slices(len(slices))
    families: dict[bool, list[pairs.Columns]] = {}
    for name in slices:
        families.setdefault(name is None, []).append(_tested(study, aim, models, among, name))
    judged = pairs.judged_families(study, COST, families.values())
    return {name: column.tolist() for name, column in judged.items()}
