"""Which metrics apply to which model."""

from collections.abc import Iterable
from typing import Any

from cutline.engines.study import Study
from cutline.errors import InputError
from cutline.formulas import Metric, Reads, lookup
from cutline.inputs.predictions import Prediction

DEFAULTS = {
    "binary": (
        "accuracy precision recall fall_out specificity f1 mcc roc_auc average_precision log_loss"
        " brier"
    ),
}


def named(names: Any) -> list[Metric]:
    """The metrics for one name or several, each once."""
    several = isinstance(names, Iterable) and not isinstance(names, str)
    found = {metric.name: metric for metric in map(lookup, names if several else [names])}
    if not found:
        raise InputError("No metric was named. Name at least one, or leave the argument out.")
    return list(found.values())


def obstacle(metric: Metric, prediction: Prediction) -> str | None:
    """Why this model cannot have this metric, if it cannot."""
    if metric.reads is Reads.COUNTS and prediction.threshold is None:
        return (
            f"{metric.name} needs a threshold, and there is no default for {prediction.name}, whose"
            " scores are not probabilities. Pass threshold= (--threshold); thresholds() shows them"
            " all."
        )
    if metric.reads is Reads.PROBABILITIES and prediction.improbable:
        return f"{metric.name} needs probabilities. {prediction.improbable}"
    return None


def require(study: Study, metric: Metric, models: Iterable[str]) -> None:
    for model in models:
        if reason := obstacle(metric, study.dataset.predictions[model]):
            raise InputError(reason)


def defaults(study: Study, model: str) -> list[Metric]:
    prediction = study.dataset.predictions[model]
    return [
        metric
        for metric in named(DEFAULTS[study.dataset.task].split())
        if not obstacle(metric, prediction)
        and (prediction.kind != "labels" or metric.reads is Reads.COUNTS)
    ]


def headline(study: Study, models: Iterable[str]) -> Metric:
    """The metric that models are compared on when none is named."""
    scored = all(study.dataset.predictions[model].kind != "labels" for model in models)
    return lookup("roc_auc" if scored else "accuracy")
