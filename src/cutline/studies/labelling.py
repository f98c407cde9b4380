"""A batch's scores reduced to what they predict, which is all that metrics of the counts need."""

import numpy as np

from cutline.errors import InputError
from cutline.formulas.registry import OF_LABELS, Metric
from cutline.inputs.arguments import UNNAMED, Named, by_model
from cutline.inputs.batches import Columns
from cutline.inputs.columns import Column, to_column
from cutline.inputs.markers import marker_prediction, read_markers
from cutline.inputs.predictions import Prediction, scores_prediction
from cutline.inputs.thresholds import read_thresholds
from cutline.marker import PLAIN, Marker
from cutline.studies.dataset import Dataset, assemble, is_one_model
from cutline.studies.request import Request
from cutline.summaries.counts import flag
from cutline.tasks import TASKS


def suffices_for(metric: Metric) -> bool:
    """Whether the labels predicted at the model's own threshold give this metric."""
    return metric.reads in OF_LABELS and not metric.acts_at_parameter


def _threshold(prediction: Prediction) -> float:
    if prediction.threshold is None:
        raise InputError(
            "{prediction} holds scores that are not probabilities, so counting needs threshold=.",
            prediction=prediction.name,
        )
    return prediction.threshold


def _two_sided(column: Column, threshold: float | None, scale: str | None) -> Column:
    """Scores as one value on each side of the threshold. What could be labels stays as it is."""
    values, unstated = column.values, threshold is None and scale is None
    if column.levels is not None or (unstated and (values == np.floor(values.astype(float))).all()):
        return column
    at = _threshold(prediction := scores_prediction(column, scale, threshold))
    # Neither may lie just outside [0, 1], where it would be clipped across the threshold.
    above = np.nextafter(at, np.inf) if at < 1 else 1.0 if at == 1 else at + 1
    below = np.nextafter(at, -np.inf) if at > 0 else min(np.nextafter(at, -np.inf), -1.0)
    sides = np.where(flag(prediction.values if scale else values, at), above, below)
    return Column(column.name, np.where((values == 0) | (values == 1), values, sides))


def _two_sided_marker(
    column: Column, marker: Marker, threshold: float | None, scale: str | None
) -> Column:
    at = _threshold(prediction := marker_prediction(column, marker, scale, threshold))
    return Column(
        column.name, marker.outward(np.where(flag(prediction.values, at), np.inf, -np.inf))
    )


def _from_class_columns(request: Request, batch: Columns, width: int) -> tuple[Request, Columns]:
    truth = batch.get("truth")
    if truth is None or truth.values.ndim > 1 or truth.holds_lists():  # multilabel or one-hot
        return request, batch
    if width > 2 and truth.levels is None and request.options.classes is None:
        request = request.having(classes=list(range(width)))  # a small batch may not show them all
    data = assemble(request, dict(batch))
    batch = {key: column for key, column in batch.items() if key[0] != "pred"}
    for model, prediction in zip(request.models, data.predictions.values(), strict=True):
        scores = prediction.values
        if data.task.has_threshold:
            labels = flag(scores, _threshold(prediction)).astype(float)
            request = request.having(
                threshold=None, scale="probability", direction=None, categories=None
            )
        else:
            labels = np.array(data.classes, object)[scores.argmax(1) if scores.ndim > 1 else scores]
            request = request.having(classes=data.classes, scale=None, ordered=data.ordered)
        batch["pred", model] = to_column(labels, prediction.name)
    request = request._replace(models=dict.fromkeys(request.models), columns=dict.fromkeys(batch))
    return request.having(task=data.task.name), batch


def _models_are_classes(request: Request, batch: Columns, first: Request | None) -> bool:
    """Whether what look like models are one model's classes. The first batch settles it."""
    models = {str(name): batch[key] for name in request.models if (key := ("pred", name)) in batch}
    if "truth" not in batch or len(models) < max(len(request.models), 2):
        return False
    if first is not None:
        return list(first.models) == [UNNAMED]
    return is_one_model(batch["truth"], models, request.options.task, request.options.classes)


def as_labels(request: Request, batch: Columns, first: Request | None) -> tuple[Request, Columns]:
    """The batch with one column for each model, in which few values occur, and how to read it.

    `first` is how the first batch was read, if this is a later one.
    """
    if _models_are_classes(request, batch, first):
        batch |= {("pred", UNNAMED, name): batch.pop(("pred", name)) for name in request.models}
        request = request.as_one_model(UNNAMED)
    width, options = max(column.values[0].size for column in batch.values()), request.options
    if width > 1 or any(isinstance(columns, Named) for columns in request.models.values()):
        return _from_class_columns(request, batch, width)
    if options.task is None or TASKS[options.task].has_threshold:
        keys = {name or UNNAMED: ("pred", name) for name in request.models}
        columns = {name: batch[key] for name, key in keys.items()}
        markers = read_markers(options.direction, options.categories, options.threshold, columns)
        thresholds, by_label = read_thresholds(options.threshold, keys, markers)
        for of_labels in by_label.values():
            of_labels.refuse(keys)
        scales = by_model(options.scale, "scale", list(keys), str)
        for name, key in keys.items():
            stated = thresholds.get(name), scales.get(name)
            if markers.get(name, PLAIN) == PLAIN:
                batch[key] = _two_sided(batch[key], *stated)
            elif not markers[name].categories:  # which are few already
                batch[key] = _two_sided_marker(batch[key], markers[name], *stated)
    return request, batch


def labelled(request: Request, data: Dataset) -> Dataset:
    """Such batches, with nothing left that could pass for scores."""
    if data.task.several_labels:  # their rows were kept as they came
        return data
    if len(data.predictions) < len(request.models):
        raise InputError('Pass a column for each class as one model, as in {"model": columns}.')
    if not data.task.has_threshold:
        return data
    labels = {
        model: scored._replace(
            values=flag(scored.values, scored.threshold), kind="labels", threshold=0.5, marker=PLAIN
        )
        for model, scored in data.predictions.items()
        if scored.threshold is not None
    }
    return data._replace(predictions=data.predictions | labels)
