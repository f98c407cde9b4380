"""What the screens and the report say of an evaluation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cutline.analysis import selection
from cutline.analysis.cautions import findings
from cutline.analysis.comparison import folds
from cutline.analysis.comparison.pairs import (
    best_first,
    leader_against_rest,
    leader_estimate,
)
from cutline.analysis.frames import class_labels
from cutline.analysis.selection import MetricNames, listed_names, typed_names
from cutline.analysis.tables import confusion, distributions, priority
from cutline.analysis.tables.estimates import class_estimates, estimates
from cutline.formulas import lookup
from cutline.inputs.predictions import score_notes
from cutline.results.cautions import Finding
from cutline.results.comparison import Difference
from cutline.results.estimate import Estimate
from cutline.results.summary import (
    BySlice,
    Comparison,
    DecisionRule,
    Errors,
    Leaderboard,
    Matrix,
    SideBySide,
    Summary,
    WhatWasRead,
)
from cutline.samples.prevalence import as_sampled
from cutline.studies.study import Part, Study

# Only as much is computed as a screen can hold.
_MOST_ROWS, _MOST_MATRICES, _MOST_CLASS_TABLES, _WIDEST_MATRIX, _MOST_CLASSES = 40, 6, 3, 10, 20
_FEWEST_SLICED, _MOST_SLICED = 3, 7  # models
_MOST_NAMED = 6  # slices, by one caution


def what_was_read(study: Study) -> WhatWasRead:
    data = study.dataset
    has_clusters = study.whole().clustered and "cluster" not in study.settings.implied
    rules = (
        DecisionRule(
            model,
            prediction.kind,
            prediction.cut_off,
            bool(prediction.label_thresholds),
            prediction.marker,
        )
        for model, prediction in data.predictions.items()
    )
    return WhatWasRead(
        source=data.source,
        task=study.task.name,
        models=tuple(study.models),
        rows=study.whole().distinct_size(),
        clusters=study.whole().cluster_count() if has_clusters else None,
        folds=len(data.folds),
        weighted=as_sampled(study.whole()).weights.sampled
        and "weight" not in study.settings.implied,
        about_truth=study.task.describe(study.whole(), class_labels(study)),
        rules=tuple(rules) if study.task.has_threshold else (),
        remarks=data.remarks,
        notes=(*data.notes, *score_notes(data.predictions, study.task.has_threshold)),
    )


def _best(study: Study, table: Sequence[Estimate]) -> Iterator[tuple[str, str]]:
    """The metric and model of each best value, with its ties, where the models differ."""
    for metric in {estimate.metric for estimate in table}:
        row = [e for e in table if e.metric == metric and not math.isnan(e.value)]
        values, direction = [e.value for e in row], study.metric(metric).direction
        if direction and len(set(values)) > 1:
            best = values[best_first(values, direction)[0]]
            yield from ((metric, e.model) for e in row if e.value == best)


def _unranked(study: Study, table: Sequence[Estimate]) -> SideBySide:
    """Estimates side by side, with no test of the leader."""
    models = tuple(dict.fromkeys(estimate.model for estimate in table))
    return SideBySide(tuple(table), frozenset(_best(study, table)), table[0].metric, models)


def side_by_side(
    study: Study, names: MetricNames, interval: str | None = "auto", resamples: int = 1_000
) -> SideBySide:
    """Every model's estimates, and the leader's test. Its interval allows for its being picked."""
    names = listed_names(study, names)
    table = estimates(study, names, study.parts(None, None), interval, resamples)
    metric = (
        selection.headline(study, study.models) if names is None else study.metric(table[0].metric)
    )
    ranked = {e.model: e for e in table if e.metric == metric.name and not math.isnan(e.value)}
    against_rest = []
    if len(ranked) == len(study.models) > 1 and metric.direction and study.has_intervals:
        against_rest = leader_against_rest(study, metric)
        leader = ranked[against_rest[0].first]
        widened = leader_estimate(study, leader, against_rest, interval, resamples)
        table = [widened if estimate is leader else estimate for estimate in table]
        ranking = [leader.model, *(row.second for row in against_rest)]
    else:
        ranking = priority.ranked(study, metric, study.models)
    best = frozenset(_best(study, table))
    return SideBySide(
        tuple(table), best, metric.name, tuple(ranking), tuple(against_rest), typed_names(names)
    )


def ranked_findings(study: Study, ranking: Sequence[str], thorough: bool) -> tuple[Finding, ...]:
    """The cautions about the data, then those about each model from the best down."""
    place = {model: index for index, model in enumerate(ranking)}
    return tuple(sorted(findings(study, thorough), key=lambda f: place.get(f.model, -1)))


def _leaders(study: Study, differences: Sequence[Difference]) -> Iterator[list[Difference]]:
    """For each metric, the best model's comparisons on the whole data, with its name first."""
    overall = (row for row in differences if row.slice is None)
    for metric, grouped in groupby(overall, lambda row: row.metric):
        rows, direction = list(grouped), study.metric(metric).direction
        if direction and all(math.isfinite(row.difference) for row in rows):
            anchor = rows[0].first
            ahead = {anchor: 0.0} | {
                row.second: -row.difference for row in rows if row.first == anchor
            }
            leader = list(ahead)[best_first(list(ahead.values()), direction)[0]]
            yield [
                row if row.first == leader else replace(row, first=leader, second=row.first)
                for row in rows
                if leader in (row.first, row.second)
            ]


def comparison(study: Study, differences: Sequence[Difference]) -> Comparison:
    return Comparison(tuple(differences), tuple(_leaders(study, differences)), study.settings.level)


def calibration(study: Study, model: object, bins: int) -> SideBySide:
    """The metrics that head a reliability table."""
    metrics = selection.named(
        [
            "ece" if bins == 10 else f"ece_{bins}",
            "ici",
            "brier",
            "oe_ratio",
            "calibration_intercept",
            "calibration_slope",
        ]
    )
    names = [metric.name for metric in metrics if study.task.name in metric.tasks]
    return _unranked(study, estimates(study, names, study.parts(model, None)))


def leaderboard(study: Study, metric: str) -> Leaderboard | None:
    """The leaderboard, where there are folds or training scores for it to add."""
    if not (study.dataset.folds or study.training) or study.metric(metric).direction is None:
        return None
    return Leaderboard(tuple(folds.leaderboard(study, metric)), len(study.dataset.folds))


def _weakest_classes(study: Study, model: str) -> dict[int, list[Estimate]]:
    """Every class or, where they are many, those with the lowest of the last metric shown."""
    rows = [row[:3] for row in class_estimates(study, None, Part(model, None))]
    if len(rows) <= _MOST_CLASSES:
        return dict(enumerate(rows))
    weakest = best_first([row[-1].value for row in rows], "lower")[: _MOST_CLASSES // 2]
    return {code: rows[code] for code in weakest}


def errors(study: Study, ranking: Sequence[str]) -> Errors:
    """The tables of errors that suit the task, for as many of the best models as a screen holds."""
    task, narrow = study.task, len(study.dataset.classes) <= _WIDEST_MATRIX
    decided, matrices, by_class, confused, residuals = [], {}, {}, {}, None
    if "confusion" in task.tables and narrow and not task.several_labels:
        decided = [m for m in ranking if not selection.obstacle(study, lookup("accuracy"), m)]
        for model in priority.best(study, decided, _MOST_MATRICES):
            matrices[model] = Matrix(*confusion.matrix_and_shares(study, Part(model, None)))
    if task.scores_each_class:
        detailed = priority.best(study, ranking, _MOST_CLASS_TABLES)
        by_class = {model: _weakest_classes(study, model) for model in detailed}
    if "confused" in task.tables and not narrow:
        confused = {m: confusion.most_confused(study, [Part(m, None)], 5) for m in by_class}
    if "residuals" in task.tables:
        parts = study.parts(priority.best(study, ranking, _MOST_ROWS), None)
        residuals = distributions.residuals(study, parts)
    classes = class_labels(study)
    return Errors(tuple(ranking), tuple(decided), classes, matrices, by_class, confused, residuals)


def _slice_metrics(study: Study, model: str, cautions: Sequence[Finding]) -> list[str]:
    """The three metrics that say most of a slice, among them those that cautions cite."""
    usual = [metric.name for metric in selection.defaults(study, model)]
    first, *rest = [name for name in study.task.slice_metrics if name in usual] or usual
    cited = [
        finding.metric.name
        for finding in cautions
        if finding.metric and not selection.obstacle(study, finding.metric, model)
    ]
    return list(dict.fromkeys([first, *cited, *rest]))[:3]


def by_slice(
    study: Study,
    names: MetricNames,
    ranking: Sequence[str],
    cautions: Sequence[Finding],
    interval: str | None = "auto",
    resamples: int = 1_000,
) -> BySlice | None:
    """The best models on the slices that cautions name, and on the best model's weakest."""
    if not study.slices:
        return None
    cautions = [finding for finding in cautions if finding.slices]
    # After the leader comes the best model that fails in each slice, so that the failure shows.
    failing = {finding.slices[0]: finding.model for finding in reversed(cautions)}.values()
    order = sorted(ranking, key=lambda model: model != ranking[0] and model not in failing)
    room = min(max(_MOST_ROWS // len(study.slices), _FEWEST_SLICED), _MOST_SLICED)
    metrics = {
        model: _slice_metrics(study, model, cautions) if names is None else names
        for model in priority.best(study, order, room)
    }
    named = {name for finding in cautions for name in finding.slices[:_MOST_NAMED]}
    most = max(_MOST_ROWS // len(metrics), min(len(named), _MOST_ROWS))
    leading = selection.named(metrics[ranking[0]], study)[0]
    slices = priority.weakest_slices(study, leading, ranking[0], most, named)
    table = []
    for model, shown in metrics.items():
        parts = [Part(model, name) for name in slices]
        table += estimates(study, shown, parts, interval, resamples)
    weak = frozenset((finding.model, name) for finding in cautions for name in finding.slices)
    return BySlice(tuple(table), len(study.slices), tuple(ranking), weak)


def summary(study: Study, names: MetricNames, interval: str | None, resamples: int) -> Summary:
    """The whole screen. Cautions are left out when the metrics are named."""
    models = side_by_side(study, names, interval, resamples)
    cautions = ranked_findings(study, models.ranking, thorough=False) if names is None else ()
    return Summary(
        what_was_read(study),
        cautions,
        leaderboard(study, models.metric),
        models,
        errors(study, models.ranking) if study.has_intervals else None,
        by_slice(study, names, models.ranking, cautions, interval, resamples),
        study.settings.level if interval is not None and study.has_intervals else None,
    )
