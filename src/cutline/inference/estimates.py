"""Metrics as estimates with intervals, for any models and slices."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from cutline.engines.study import Part, Study
from cutline.errors import warn
from cutline.formulas import Metric, Reads, notes
from cutline.inference import selection
from cutline.inference.intervals import intervals, method_for
from cutline.inference.results import Estimate


def estimates(
    study: Study,
    names: Any,
    parts: Sequence[Part],
    interval: str | None = "auto",
    resamples: int = 1_000,
) -> list[Estimate]:
    """The named metrics, or each model's defaults, ordered by model, slice and metric."""
    found: list[Estimate] = []
    for model, grouped in groupby(parts, key=lambda part: part.model):
        own = list(grouped)
        metrics = selection.defaults(study, model) if names is None else selection.named(names)
        methods = [
            None if interval is None else method_for(metric, interval, len(metrics) == 1)
            for metric in metrics
        ]
        by_metric = [
            _estimate(study, *pair, own, resamples) for pair in zip(metrics, methods, strict=True)
        ]
        found += (estimate for row in zip(*by_metric, strict=True) for estimate in row)
    return found


def caution_about(study: Study, metric: Metric, model: str) -> str | None:
    """Refuse a metric that the model cannot have, and warn of one that would mislead."""
    selection.require(study, metric, [model])
    prediction = study.dataset.predictions[model]
    if prediction.kind != "labels" or metric.reads is Reads.COUNTS:
        return None
    warn(caution := notes.hard_labels(prediction.name))
    return caution


def _estimate(
    study: Study, metric: Metric, method: str | None, parts: Sequence[Part], resamples: int
) -> list[Estimate]:
    caution = caution_about(study, metric, parts[0].model)
    samples = [study.sample(part) for part in parts]
    values = study.each(lambda sample: sample.value(metric), parts)
    limits: Sequence[tuple[Any, ...]] = [(None, None, None, None)] * len(parts)
    if method is not None:
        limits = intervals(
            metric, samples, values, method, study.settings.with_resamples(resamples)
        )
    return [
        Estimate(
            *part,
            metric.name,
            value,
            lower,
            upper,
            name,
            sample.size(),
            notes.about_value(metric, value) or caution or note,
        )
        for part, sample, value, (lower, upper, name, note) in zip(
            parts, samples, values, limits, strict=True
        )
    ]
