"""Scores by fold, and the leaderboard."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from cutline.analysis import selection
from cutline.analysis.comparison.over_folds import fold_means, hidden_by_strata, resampled_t
from cutline.analysis.comparison.pairs import Limits, contenders, leader_against_rest, leader_limits
from cutline.analysis.tables.estimates import caution_about, estimates
from cutline.arrays import Floats
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.results.comparison import FoldScore, Standing
from cutline.studies.study import Part, Study


def _by_fold(study: Study | None, model: str, metric: Metric) -> dict[str, float]:
    if study is None:
        return {}
    sample = study.sample(Part(model, None))
    return {
        study.dataset.folds[code]: fold.value(metric) for code, fold in sample.folds().items()
    } or {"": sample.value(metric)}


def fold_scores(
    study: Study, names: str | Iterable[str] | None, parts: Sequence[Part]
) -> list[FoldScore]:
    """Each metric in each fold, on the test rows and, where they are known, the training rows."""
    if not study.dataset.folds:
        raise InputError("There are no folds. Pass fold= (--fold), or use cross_evaluate.")
    scores: list[FoldScore] = []
    for model, _ in parts:
        sizes = [fold.size() for fold in study.sample(Part(model, None)).folds().values()]
        for metric in selection.defaults(study, model) if names is None else selection.named(names):
            caution_about(study, metric, model)
            train, test = _by_fold(study.training, model, metric), _by_fold(study, model, metric)
            scores += (
                FoldScore(model, fold, metric.name, train.get(fold), value, n)
                for (fold, value), n in zip(test.items(), sizes, strict=True)
            )
    return scores


def _test_score(
    study: Study, metric: Metric, model: str, by_fold: Floats | None, picked_from: int
) -> tuple[float, float | None, float | None, str | None]:
    """A model's value, limits and method: over its folds' values where they are given."""
    part = Part(model, None)
    test = None if by_fold is None else resampled_t(by_fold, study.sample(part), study.settings)
    pooled = cache(lambda level: estimates(study, [metric.name], [part], level=level)[0])
    # Folds that all agree say nothing of how much they might not.
    varies = test is not None and test.error > 0

    def limits_at(level: float) -> Limits:
        if test is None or not varies:
            return pooled(level).lower, pooled(level).upper
        limits = np.array(test.limits(level))
        if (
            hidden_by_strata(metric, study.sample(part))
            and (rows := pooled(level)).lower is not None
        ):
            margins = np.array([rows.lower, rows.upper]) - rows.value
            ends = test.difference + margins / (test.df + 1 if metric.grows_with_rows else 1)
            limits = np.array([np.fmin(limits[0], ends[0]), np.fmax(limits[1], ends[1])])
        lower, upper = np.clip(limits, *metric.range).tolist()
        return lower, upper

    level = study.settings.level
    value = pooled(level).value if test is None else test.difference
    method = test.method if test is not None and varies else pooled(level).method
    return value, *leader_limits(metric, limits_at, level, picked_from), method


def leaderboard(study: Study, name: str | None) -> list[Standing]:
    """The models from best to worst on one metric, each tested against the first."""
    metric = selection.headline(study, study.models) if name is None else study.metric(name)
    if metric.direction is None:
        raise InputError(
            "Neither more nor less {metric} is better, so it cannot rank models.",
            metric=metric.name,
        )
    for model in study.models:
        caution_about(study, metric, model)
    samples = [study.sample(part) for part in study.parts(None, None)]
    means = fold_means(metric, samples)
    by_fold = {} if means is None else dict(zip(study.models, means, strict=True))
    against = leader_against_rest(study, metric) if len(study.models) > 1 else []
    order = [against[0].first, *(row.second for row in against)] if against else study.models
    verdicts = {row.second: "worse" if row.verdict == "better" else row.verdict for row in against}
    sign, standings = 1 if metric.direction == "higher" else -1, []
    for rank, model in enumerate(order, 1):
        picked_from = contenders(against) if rank == 1 else None
        value, lower, upper, method = _test_score(
            study, metric, model, by_fold.get(model), picked_from or 1
        )
        # The training rows are more, so their total says nothing of overfitting.
        trained = {} if metric.grows_with_rows else _by_fold(study.training, model, metric)
        train = math.fsum(trained.values()) / len(trained) if trained else None
        overfit = None if train is None else sign * (train - value)
        standings.append(
            Standing(
                rank,
                model,
                metric.name,
                value,
                lower,
                upper,
                train,
                overfit,
                method,
                verdicts.get(model),
                picked_from,
            )
        )
    return standings
