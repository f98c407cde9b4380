"""The estimates in a paper's table, with the counts that STARD and TRIPOD ask for beside them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import TypeAlias

import numpy as np

from cutline.analysis.frames import class_labels
from cutline.analysis.intervals.methods import default_method
from cutline.analysis.selection import MetricNames, listed_names, typed_names
from cutline.analysis.tables.estimates import estimates
from cutline.analysis.tables.summary import what_was_read
from cutline.arrays import Values
from cutline.errors import InputError, listing
from cutline.formulas import Metric
from cutline.results.estimate import Estimate
from cutline.results.paper import Entry, Paper, Size
from cutline.results.summary import WhatWasRead
from cutline.samples.binary import BinarySample
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Scope, Study
from cutline.summaries.counts import Counts

Methods: TypeAlias = str | Mapping[str, str | None] | None  # one for all, or by metric
_OTHER_METRICS = "*"


def _methods_by_metric(study: Study, interval: Methods) -> dict[str, str | None]:
    """Under each metric's own name, whichever alias the user gave."""
    if not isinstance(interval, Mapping):
        return {_OTHER_METRICS: interval}
    methods: dict[str, str | None] = {}
    for key, method in interval.items():
        name = key if key == _OTHER_METRICS else study.metric(key).name
        if name in methods:
            raise InputError(
                "interval (--interval) names {metric} twice. Give it one method.", metric=name
            )
        methods[name] = method
    return methods


def _estimates(
    study: Study, names: MetricNames, parts: Sequence[Part], interval: Methods, resamples: int
) -> list[Estimate]:
    methods = _methods_by_metric(study, interval)
    usual = estimates(study, names, parts, methods.pop(_OTHER_METRICS, "auto"), resamples)
    table = {(e.model, e.slice, e.metric): e for e in usual}
    for metric, method in methods.items():
        if not (shown := [Part(e.model, e.slice) for e in usual if e.metric == metric]):
            raise InputError(
                "interval (--interval) names {metric}, which is not in the table. Its metrics are"
                " {shown}.",
                metric=metric,
                shown=listing(dict.fromkeys(e.metric for e in usual)),
            )
        chosen = estimates(study, metric, shown, method, resamples)
        table |= {(e.model, e.slice, e.metric): e for e in chosen}
    return list(table.values())


def _whole_numbers(values: Values) -> list[int]:
    """With an entry for each group of a sample."""
    numbers: list[int] = np.rint(np.atleast_1d(values)).astype(np.int64).tolist()
    return numbers


def _fraction(metric: Metric, sample: Sample) -> tuple[Values, Values] | None:
    """A proportion's numerator and denominator, unless they are sums of weights.

    A count, such as TP, is out of the true classes that it draws on, as in a 2×2 table's columns.
    """
    metric, sample = sample.suited(metric)
    if metric.share is None or not isinstance(sample, BinarySample) or sample.weights.sampled:
        return None
    counts = sample.counts()
    part, whole = metric.share(counts)
    if metric.counted:
        cells = Counts(*metric.share(Counts(*np.eye(4)))[0])
        whole = counts.positives * (cells.positives > 0) + counts.negatives * (cells.negatives > 0)
    return part, whole


def _entries(study: Study, table: Sequence[Estimate], scopes: Sequence[Scope]) -> Iterator[Entry]:
    fractions: dict[tuple[str, str, str | None], tuple[int, int]] = {}
    defaults: dict[tuple[str, str], str] = {}
    for model, name in dict.fromkeys((e.model, e.metric) for e in table):
        metric = study.metric(name)
        if study.dataset.folds:
            defaults[model, name] = default_method(*study.scoped(model, None).suited(metric))
        for scope in scopes:
            if fraction := _fraction(metric, study.scoped(model, scope)):
                keys = ((model, name, slice) for slice in study.names(scope))
                pairs = zip(*map(_whole_numbers, fraction), strict=True)
                fractions.update(zip(keys, pairs, strict=True))
    for e in table:
        _, refitted, suffix = str(e.method).partition("cross_validated")
        yield Entry(
            replace(e, method=defaults[e.model, e.metric] + suffix) if refitted else e,
            fractions.get((e.model, e.metric, e.slice)),
            bool(refitted),
        )


def _sizes(study: Study, scope: Scope, read: WhatWasRead) -> Iterator[Size]:
    sample = study.scoped(study.models[0], scope)
    events: Iterable[int | None] = repeat(None)
    clusters: Iterable[int | None] = repeat(None)
    if isinstance(sample, BinarySample):
        events = _whole_numbers(study.unweighted(sample).support()[..., 1])
    if read.clusters:
        clusters = _whole_numbers(sample.cluster_count())
    return map(Size, _whole_numbers(sample.distinct_size()), events, clusters)


def paper(
    study: Study,
    names: MetricNames,
    model: object,
    slice: object,
    interval: Methods,
    resamples: int,
) -> Paper:
    read, names = what_was_read(study), listed_names(study, names)
    if names is not None:
        read = replace(read, notes=study.dataset.notes)  # without those on the usual metrics
    table = _estimates(study, names, study.parts(model, slice), interval, resamples)
    scopes = study.scopes(slice)
    sizes = {
        name: size
        for scope in scopes
        for name, size in zip(study.names(scope), _sizes(study, scope, read), strict=True)
    }
    return Paper(
        read,
        tuple(_entries(study, table, scopes)),
        sizes,
        class_labels(study)[1] if isinstance(study.whole(), BinarySample) else None,
        typed_names(names),
        bool(study.slices),
        study.settings.level,
        resamples,
    )
