"""Scores by fold, and the leaderboard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.engines.study import Part, Study
from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.inference import selection
from cutline.inference.comparison import leader_against_rest
from cutline.inference.estimates import caution_about, estimates
from cutline.inference.paired import fold_means, resampled_t


@dataclass(frozen=True, slots=True)
class FoldScore:
    model: str
    fold: str
    metric: str
    train: float | None
    test: float
    n: int


@dataclass(frozen=True, slots=True)
class Standing:
    """`overfit` is how much better the model does on the rows it was fitted to."""

    rank: int
    model: str
    metric: str
    test: float
    lower: float | None
    upper: float | None
    train: float | None
    overfit: float | None
    method: str | None
    verdict: str | None  # beside the first model


def _by_fold(study: Study | None, model: str, metric: Metric) -> dict[str, float]:
    if study is None:
        return {}
    sample = study.sample(Part(model, None))
    return {
        study.dataset.folds[code]: own.value(metric) for code, own in sample.folds().items()
    } or {"": sample.value(metric)}


def fold_scores(study: Study, names: Any, parts: Sequence[Part]) -> list[FoldScore]:
    if not study.dataset.folds:
        raise InputError("There are no folds. Pass fold= (--fold), or use cross_evaluate.")
    found: list[FoldScore] = []
    for model, _ in parts:
        sizes = [own.size() for own in study.sample(Part(model, None)).folds().values()]
        for metric in selection.defaults(study, model) if names is None else selection.named(names):
            caution_about(study, metric, model)
            train, test = _by_fold(study.training, model, metric), _by_fold(study, model, metric)
            found += (
                FoldScore(model, fold, metric.name, train.get(fold), value, n)
                for (fold, value), n in zip(test.items(), sizes, strict=True)
            )
    return found


def leaderboard(study: Study, name: Any) -> list[Standing]:
    metric = selection.headline(study, study.models) if name is None else lookup(name)
    if metric.direction is None:
        raise InputError(
            f"Neither more nor less {metric.name} is better, so it cannot rank models."
        )
    for model in study.models:
        caution_about(study, metric, model)
    samples = [study.sample(part) for part in study.parts(None, None)]
    by_fold, rows = fold_means(metric, samples), {}
    for index, model in enumerate(study.models):
        if by_fold is None:
            found = estimates(study, [metric.name], [Part(model, None)])[0]
            rows[model] = found.value, found.lower, found.upper, found.method
        else:
            test = resampled_t(by_fold[index], samples[index], study.settings)
            low, high = np.clip(test.limits(study.settings.level), *metric.range).tolist()
            rows[model] = test.difference, low, high, test.method
            if not test.error > 0:  # folds that all agree say nothing of how much they might not
                found = estimates(study, [metric.name], [Part(model, None)])[0]
                rows[model] = test.difference, found.lower, found.upper, found.method
    against = leader_against_rest(study, metric) if len(study.models) > 1 else []
    order = [against[0].first, *(row.second for row in against)] if against else study.models
    verdicts = {row.second: "worse" if row.verdict == "better" else row.verdict for row in against}
    sign, standings = 1 if metric.direction == "higher" else -1, []
    for rank, model in enumerate(order, 1):
        value, lower, upper, method = rows[model]
        trained = _by_fold(study.training, model, metric)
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
            )
        )
    return standings
