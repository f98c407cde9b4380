"""The metrics by which weak slices are sought."""

from collections.abc import Sequence

from cutline.analysis import selection
from cutline.analysis.comparison.paired import UNTESTABLE
from cutline.analysis.intervals.methods import default_method
from cutline.analysis.tables.estimates import caution_about
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.samples.binary import BinarySample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Study

_RARE = 0.2  # all the classes but the largest have a smaller share of the rows


def _has_rare_classes(sample: Sample) -> bool:
    if not isinstance(sample, BinarySample | MulticlassSample):
        return False
    support = sample.support()
    return bool(support.sum() - support.max() < _RARE * support.sum())


def _auc(study: Study) -> Metric:
    return study.metric("roc_auc_macro" if study.task.scores_each_class else "roc_auc")


def _have_scores(study: Study, models: Sequence[str]) -> bool:
    """Whether ROC AUC can judge them all."""
    kinds = (study.dataset.predictions[model].kind for model in models)
    return "labels" not in kinds and not study.has_one_class_folds


def _for_rare_class(study: Study, models: Sequence[str]) -> str | None:
    """If all the classes but one are rare, a metric that their share of a slice does not move.

    Accuracy would be lowest wherever they are common.
    """
    samples = [study.sample(Part(model, None)) for model in models]
    if not _has_rare_classes(samples[0]):
        return None
    balanced, decides = study.metric("balanced_accuracy"), False
    if isinstance(samples[0], BinarySample):
        recall = study.metric(("tnr", "tpr")[samples[0].support().argmin()])
        # A threshold that misses most of the class shows little of the model, so scores do better.
        decides = not any(selection.obstacle(study, balanced, model) for model in models) and all(
            sample.value(recall) >= 0.5 for sample in samples
        )
    return _auc(study).name if _have_scores(study, models) and not decides else balanced.name


def metrics_of_departures(study: Study, models: Sequence[str]) -> list[Metric]:
    """For scores of rare classes: ROC AUC and, if they are probabilities, the O/E ratio."""
    if not (_has_rare_classes(study.sample(Part(models[0], None))) and _have_scores(study, models)):
        return []
    auc, ratio = _auc(study), study.metric("oe_ratio")
    per_class = study.task.scores_each_class
    blocked = any(selection.obstacle(study, ratio, model, per_class) for model in models)
    return [auc] if blocked else [auc, ratio]


def usual_metric(study: Study, models: Sequence[str]) -> Metric:
    """One that is a mean of the rows' own losses if one suits, since those say where errors are."""
    metric = study.metric(study.task.steady_metric or _for_rare_class(study, models) or "accuracy")
    if any(selection.obstacle(study, metric, model) for model in models):
        return selection.headline(study, models)
    return metric


def search_metric(study: Study, name: str | None, models: Sequence[str], paired: bool) -> Metric:
    metric = usual_metric(study, models) if name is None else study.metric(name)
    for model in models:
        caution_about(study, metric, model)
    if metric.direction is None:
        raise InputError(
            "{metric} has no better direction, so no slice is weak by it. Name another metric.",
            metric=metric.name,
        )
    if metric.grows_with_rows and not paired:
        raise InputError(
            "{metric} is a number of rows, which grows with the slice. Name a rate, such as "
            "recall.",
            metric=metric.name,
        )
    if default_method(*study.sample(Part(models[0], None)).suited(metric)) in UNTESTABLE:
        raise InputError(
            "{metric} reads an extreme, which a sample cannot bound. Name another metric.",
            metric=metric.name,
        )
    return metric
