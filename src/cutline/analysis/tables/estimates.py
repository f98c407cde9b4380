"""Metrics as estimates with intervals, for any models and slices."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, repeat
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis import selection
from cutline.analysis.comparison.refitting import pooled_intervals
from cutline.analysis.frames import Interval
from cutline.analysis.intervals.methods import intervals, method_for
from cutline.analysis.selection import MetricNames
from cutline.arrays import Array, Integers, Values
from cutline.errors import InputError, warn
from cutline.formulas import Metric, Reads, lookup, notes
from cutline.formulas.averages import class_weights, row_values
from cutline.formulas.registry import OF_RANKS, OF_SCORES
from cutline.results.estimate import Estimate, Estimates
from cutline.samples.classes import ClassSample, PredictedClass
from cutline.samples.prevalence import for_inference
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Scope, Study
from cutline.summaries.counts import Counts
from cutline.text import say

if TYPE_CHECKING:
    import polars as pl

_NO_INTERVAL = Interval(None, None, None)
_ONLY_TOTALS = Interval(None, None, None, say("No interval: only totals were accumulated."))


class Estimator:
    """The named metrics of one model, or its defaults. Each method gives `Estimates` for each.

    `level` takes the place of the study's confidence level.
    """

    def __init__(
        self,
        study: Study,
        names: MetricNames,
        model: str,
        interval: str | None = "auto",
        resamples: int = 1_000,
        level: float | None = None,
        per_class: bool = False,
    ) -> None:
        self._study, self._model, self._interval = study, model, interval
        self._resamples, self._level = resamples, level
        if per_class:
            self._metrics = _class_metrics(study, names, model)
        else:
            self._metrics = (
                selection.defaults(study, model) if names is None else selection.named(names, study)
            )
        self._cautions = [
            caution_about(study, metric, model, per_class) for metric in self._metrics
        ]

    def on(self, scope: Scope) -> list[Estimates]:
        """On the whole data or one slice, as numbers; or on a run of slices, as arrays."""
        return self._of_sample(self._study.scoped(self._model, scope))

    def on_slices(self, codes: Integers) -> list[Estimates]:
        """On the slices with these numbers, as arrays in the same order."""
        by_run, found = [], []
        for run in self._study.scopes():
            if (
                isinstance(run, range)
                and (inside := (run.start <= codes) & (codes < run.stop)).any()
            ):
                sample = self._study.scoped(self._model, run)
                sample, places = sample.narrowed(codes[inside] - run.start)
                by_run.append([_taken(each, places) for each in self._of_sample(sample, places)])
                found.append(np.flatnonzero(inside))
        order = np.concatenate(found).argsort()
        return [_taken(_joined(runs, np.concatenate), order) for runs in zip(*by_run, strict=True)]

    def by_class(self, scope: Scope) -> list[Estimates]:
        """With a last axis of classes, each against the rest. `n` is the class's own rows."""
        sample = self._study.by_class((self._model, scope))
        if any(metric.reads is Reads.COUNTS for metric in self._metrics):
            sample.counts()  # first, since they may tell the sizes too
        sizes = self._study.unweighted(sample).support().round().astype(np.int64)

        def of_metric(metric: Metric, caution: str | None) -> Estimates:
            if metric.reads is Reads.COUNTS:
                value = metric(Counts(*sample.counts()))
                metric, rows = for_inference(metric, sample, by_class=True)
                return self._estimates(metric, PredictedClass(rows), value, sizes, caution)
            columns = sample.each_class(sample.column)
            values = sample.each_class(lambda code: columns[code].value(metric))
            by_class = [
                self._estimates(metric, column, value, size, caution)
                for column, value, size in zip(columns, values, sizes.T, strict=True)
            ]
            return _joined(by_class, partial(np.stack, axis=-1))

        return list(map(of_metric, self._metrics, self._cautions))

    def _of_sample(self, sample: Sample, wanted: Integers | None = None) -> list[Estimates]:
        """Only the `wanted` groups are sure to have their values, so that no other is resampled."""
        found, values = [], list(map(sample.value, self._metrics))
        size = sample.distinct_size()  # after the values, whose counts may already tell it
        for metric, caution, value in zip(self._metrics, self._cautions, values, strict=True):
            if wanted is not None:
                value = np.where(np.isin(np.arange(len(value)), wanted), value, np.nan)
            found.append(self._estimates(metric, sample, value, size, caution))
        return found

    def _estimates(
        self, metric: Metric, sample: Sample, value: Values, size: Values, caution: str | None
    ) -> Estimates:
        suited, view = sample.suited(metric)
        lower, upper, method, note = self._limits(suited, view, value)
        if suited.base is not None:
            note = notes.first_of(_about_classes(self._study, suited, view), note)
        note = notes.first_of(notes.about_values(metric, value), caution or note)
        return Estimates(metric.name, value, lower, upper, method, size, note)

    def _limits(self, metric: Metric, sample: Sample, value: Values) -> Interval:
        study, interval = self._study, self._interval
        if interval is None:
            return _NO_INTERVAL
        if interval == "auto" and not study.has_intervals:
            return _ONLY_TOTALS
        method = method_for(metric, interval, strict=len(self._metrics) == 1)
        settings = study.settings.with_resamples(self._resamples)
        if self._level is not None:
            settings = settings._replace(level=self._level)
        if method == interval:  # one that was asked for by name is the textbook's, even with folds
            return intervals(metric, sample, value, method, settings)
        return pooled_intervals(study, metric, sample, value, method, settings)


def estimate(
    study: Study,
    name: str,
    model: str,
    slice: str | None = None,
    interval: str | None = "auto",
    resamples: int = 1_000,
) -> Estimate:
    """One metric of one model, on the whole data or one slice."""
    (fields,) = Estimator(study, [name], model, interval, resamples).on(slice)
    return Estimate(model, slice, *fields)


def estimates(
    study: Study,
    names: MetricNames,
    parts: Sequence[Part],
    interval: str | None = "auto",
    resamples: int = 1_000,
    level: float | None = None,
) -> list[Estimate]:
    """The named metrics, or each model's defaults, ordered by model, slice and metric."""
    table: list[Estimate] = []
    for model, of_model in groupby(parts, key=attrgetter("model")):
        estimator = Estimator(study, names, model, interval, resamples, level)
        for is_whole, neighbours in groupby(of_model, key=lambda part: part.slice is None):
            chosen = list(neighbours)
            if is_whole or len(chosen) == 1:
                table += (
                    Estimate(model, part.slice, *one)
                    for part in chosen
                    for one in estimator.on(part.slice)
                )
            else:
                codes = np.array([study.slice_codes[str(part.slice)] for part in chosen])
                table += chain.from_iterable(_one_by_one(chosen, estimator.on_slices(codes)))
    return table


def class_estimates(
    study: Study,
    names: MetricNames,
    part: Part,
    interval: str | None = "auto",
    resamples: int = 1_000,
) -> list[list[Estimate]]:
    """For each class, its binary metrics against the rest. `n` is the class's own rows."""
    estimator = Estimator(study, names, part.model, interval, resamples, per_class=True)
    return _one_by_one([part] * len(study.dataset.classes), estimator.by_class(part.slice))


def class_notes(
    study: Study, table: "pl.DataFrame", names: MetricNames, interval: str | None, resamples: int
) -> dict[str, str]:
    """The notes of a table by class as sentences that can be translated, which its text cannot."""
    examples = table.drop_nulls("note").unique("note", keep="first")
    return {
        estimate.note: estimate.note
        for part in examples.select("model", "slice").unique().iter_rows()
        for of_class in class_estimates(study, names, Part(*part), interval, resamples)
        for estimate in of_class
        if estimate.note
    }


def _class_metrics(study: Study, names: MetricNames, model: str) -> list[Metric]:
    study.require("A table by class", "classes")
    usual = "precision recall f1"
    if study.task.scores_each_class:
        usual += " roc_auc"
    else:
        selection.require(study, lookup("tp"), [model])
    if names is None:
        return selection.usable(study, model, usual, True)
    for metric in (metrics := selection.named(names)):
        if metric.reads is not Reads.COUNTS and not study.task.scores_each_class:
            raise InputError(
                "With two classes, {metric} is one number for both. Ask metrics() for it.",
                metric=metric.name,
            )
    return metrics


def caution_about(study: Study, metric: Metric, model: str, per_class: bool = False) -> str | None:
    """Refuse a metric that the model cannot have, and warn of one that would mislead."""
    selection.require(study, metric, [model], per_class)
    prediction = study.dataset.predictions[model]
    if metric.reads in OF_RANKS and study.has_one_class_folds:
        return say("Biased downward, since most folds hold one class.")
    if prediction.kind != "labels" or metric.reads not in OF_SCORES:
        return None
    warn(caution := notes.hard_labels(prediction.name))
    return caution


def _about_classes(study: Study, metric: Metric, sample: Sample) -> Values:
    if metric.base is None or metric.average == "micro":
        return None
    assert isinstance(sample, ClassSample)
    if metric.average == "samples":
        return notes.rows_left_out(1 - sample.mean(row_values, metric.base)[1])
    if metric.reads is Reads.CLASS_COUNTS:
        return notes.about_average(metric.base, sample.counts(), study.dataset.classes)
    reweigh = class_weights(metric.average, sample.support())[1]
    return notes.left_out(sample.each(metric.base, reweigh), study.dataset.classes)


def _taken(table: Estimates, places: Integers) -> Estimates:
    return Estimates._make(
        field[places] if isinstance(field, np.ndarray) else field for field in table
    )


def _joined(tables: Sequence[Estimates], join: Callable[[list[Array]], Array]) -> Estimates:
    shapes = [np.shape(table.value) for table in tables]

    def field(values: Sequence[Values]) -> Values:
        if all(isinstance(value, str | None) for value in values) and len(set(values)) == 1:
            return values[0]
        arrays = (np.asarray(v, object if isinstance(v, str) else None) for v in values)
        return join(list(map(np.broadcast_to, arrays, shapes)))

    return Estimates._make(map(field, zip(*tables, strict=True)))


def _one_by_one(parts: Sequence[Part], by_metric: Sequence[Estimates]) -> list[list[Estimate]]:
    """For each entry of the arrays, an estimate of each metric."""

    def listed(table: Estimates) -> Iterator[Estimate]:
        fields = (
            field.tolist() if isinstance(field, np.ndarray) else repeat(field) for field in table
        )
        return (Estimate(*part, *row) for part, *row in zip(parts, *fields, strict=False))

    return list(map(list, zip(*map(listed, by_metric), strict=True)))
