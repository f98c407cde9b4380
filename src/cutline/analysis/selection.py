"""Which metrics apply to which model."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from cutline.errors import InputError, one_of
from cutline.formulas import Metric, Reads, lookup
from cutline.formulas.registry import OF_LABELS, OF_RANKS, OF_SCORES, canonical
from cutline.studies.study import Study
from cutline.tasks.task import Task
from cutline.text import say

MetricNames: TypeAlias = str | Iterable[str] | None  # None for the task's usual ones
MOST_RANKED_BY_DEFAULT = 100  # classes, each of which takes a sort


def named(names: object, study: Study | None = None) -> list[Metric]:
    """The metrics for one name or several, each once, as they are in any study that is given."""
    find = lookup if study is None else study.metric
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [find(names)]
    found = {metric.name: metric for metric in map(find, names)}
    if not found:
        raise InputError("No metric was named. Name at least one, or leave the argument out.")
    return list(found.values())


def _wrong_task(metric: Metric, task: Task) -> str:
    if task.scores_each_class and metric.reads in (Reads.COUNTS, Reads.RANKING):
        name = metric.name
        return say(
            "{name} has a value for each class. Name an average, such as {name}_macro or "
            "{name}_weighted, or use per_class().",
            name=name,
        )
    fix = task.way_to(metric.tasks) or " If that is wrong, pass task= (--task)."
    if at_depth := [name for name in task.default_metrics if name.startswith(f"{metric.name}@")]:
        fix = say(" Give a depth, as in {example}.", example=at_depth[0])
    return say(
        "{metric} is for {suited} tasks, and this one is {task}.{fix}",
        metric=metric.name,
        suited=one_of([*map(say, metric.tasks)]),
        task=say(task.name),
        fix=say(fix),
    )


def obstacle(study: Study, metric: Metric, model: str, per_class: bool = False) -> str | None:
    """Why this model cannot have this metric, if it cannot."""
    task, prediction = study.task, study.dataset.predictions[model]
    if per_class and metric.base:
        return say(
            "{metric} is an average over classes. For each class's value, ask for {base}.",
            metric=metric.name,
            base=metric.base.name,
        )
    if not (metric.suits_one_class if per_class else task.name in metric.tasks):
        return _wrong_task(metric, task)
    by_class = per_class or metric.base or task.scores_each_class
    if by_class and (metric.base or metric).acts_at_parameter:
        return say(
            "{base} weighs acting on one class's risk, so it has no average or table by class."
            " Name the class with positive= (--positive).",
            base=(metric.base or metric).name,
        )
    if reason := study.lacks(metric):
        return reason
    if metric.reads in OF_LABELS and not prediction.has_threshold and task.has_threshold:
        return say(
            "{metric} needs a threshold, and there is no default for {prediction}, whose "
            "scores are not probabilities. Pass threshold= (--threshold); thresholds() shows "
            "them all.",
            metric=metric.name,
            prediction=prediction.name,
        )
    if metric.reads in OF_SCORES and not task.has_threshold and prediction.kind == "labels":
        return say(
            "{metric} needs a score for each class, but {prediction} holds predicted labels.",
            metric=metric.name,
            prediction=prediction.name,
        )
    if metric.reads is Reads.PROBABILITIES and prediction.improbable:
        return say(
            "{metric} needs probabilities. {improbable}",
            metric=metric.name,
            improbable=say(prediction.improbable),
        )
    if metric.of_audit is not None and prediction.audited is None:
        return say(
            "{metric} needs people's scores of some rows. Pass audited= (--audited).",
            metric=metric.name,
        )
    if metric.needs_order and not study.dataset.ordered:
        return say(
            "{metric} needs the classes' order, which their names do not give. Pass classes= "
            "(--classes) from lowest to highest.",
            metric=metric.name,
        )
    return None


def require(study: Study, metric: Metric, models: Iterable[str], per_class: bool = False) -> None:
    for model in models:
        if reason := obstacle(study, metric, model, per_class):
            raise InputError(reason)


def usable(study: Study, model: str, names: str, per_class: bool = False) -> list[Metric]:
    """Those of these metrics that suit the model, and are quick."""
    skipped: tuple[Reads, ...] = ()
    if study.dataset.predictions[model].kind == "labels":
        skipped = OF_SCORES
    elif len(study.dataset.classes) > MOST_RANKED_BY_DEFAULT:
        skipped = OF_RANKS
    return [
        metric
        for metric in named(names.split(), study)
        if metric.reads not in skipped and not obstacle(study, metric, model, per_class)
    ]


def defaults(study: Study, model: str) -> list[Metric]:
    if study.settings.metrics:
        return named(study.settings.metrics, study)
    names = study.task.defaults(study.dataset.predictions[model])
    return usable(study, model, " ".join(names)) or [headline(study, [model])]


def headline(study: Study, models: Iterable[str]) -> Metric:
    """The metric that models are compared on when none is named."""
    if study.settings.metrics:
        return study.metric(study.settings.metrics[0])
    predictions = [study.dataset.predictions[model] for model in models]
    return study.metric(study.task.headline(predictions, not study.has_one_class_folds))


def listed_names(study: Study, names: MetricNames) -> list[str] | None:
    """The metrics that this call or the evaluation names, in a form that can be read twice."""
    if names is None:
        return list(study.settings.metrics) or None
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)


def typed_names(names: Sequence[str] | None) -> frozenset[str]:
    return frozenset(canonical(name) for name in names or () if isinstance(name, str))
