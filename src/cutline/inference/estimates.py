"""Metrics as estimates, for any models and slices."""

from collections.abc import Sequence
from typing import Any

from cutline.engines.study import Part, Study
from cutline.errors import warn
from cutline.formulas import Metric, Reads, notes
from cutline.inference import selection
from cutline.inference.results import Estimate


def estimates(study: Study, names: Any, parts: Sequence[Part]) -> list[Estimate]:
    """The named metrics, or each model's defaults, ordered by model, slice and metric."""
    found: list[Estimate] = []
    for model in dict.fromkeys(part.model for part in parts):
        own = [part for part in parts if part.model == model]
        metrics = selection.defaults(study, model) if names is None else selection.named(names)
        by_metric = [_estimate(study, metric, own) for metric in metrics]
        found += (estimate for row in zip(*by_metric, strict=True) for estimate in row)
    return found


def _estimate(study: Study, metric: Metric, parts: Sequence[Part]) -> list[Estimate]:
    selection.require(study, metric, [parts[0].model])
    prediction = study.dataset.predictions[parts[0].model]
    caution = None
    if prediction.kind == "labels" and metric.reads is not Reads.COUNTS:
        warn(caution := notes.hard_labels(prediction.name))
    values = study.each(lambda sample: sample.value(metric), parts)
    return [
        Estimate(
            *part,
            metric.name,
            value,
            None,
            None,
            None,
            study.sample(part).size(),
            notes.about_value(metric, value) or caution,
        )
        for part, value in zip(parts, values, strict=True)
    ]
