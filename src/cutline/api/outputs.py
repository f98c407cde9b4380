"""What an estimator says about some rows, and the evaluation that stays true to its `predict`."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np

from cutline.api.entry import evaluate
from cutline.arrays import Array, ArrayLike, Label
from cutline.errors import InputError, quote
from cutline.inputs.arguments import by_model
from cutline.inputs.containers import to_array
from cutline.inputs.labels import class_key, codes_by_key
from cutline.inputs.predictions import SCALES
from cutline.inputs.settings import check_choice
from cutline.rounding import rounded_down
from cutline.studies.study import Study
from cutline.text import say

Options: TypeAlias = Mapping[str, Any]  # keywords of `evaluate`
# By scale, in order of preference. None is what `predict` gives.
Outputs: TypeAlias = dict[str | None, Array]
_SCALES = {"predict_proba": "probability", "decision_function": "score"}


class Estimator(Protocol):
    """Any model that predicts. What else it offers, such as `classes_`, is looked for."""

    def predict(self, X: Any, /) -> object: ...


def study_for(truth: Any, pred: Any, options: Options) -> Study:
    """The rows as `evaluate` reads them, for a caller that has more to add before they are a result."""
    return evaluate(truth, pred, **options)._study


def estimator_type(model: Any) -> str | None:
    """What a model says it is, in scikit-learn's words, such as "classifier" or "regressor"."""
    try:
        return model.__sklearn_tags__().estimator_type  # type: ignore[no-any-return]
    except AttributeError:
        return getattr(model, "_estimator_type", None)


def classes_of(model: Estimator) -> Any:
    """The labels that a model predicts, in the order of its scores, or None if it does not say."""
    if hasattr(model, "classes_"):
        return model.classes_
    return [-1, 1] if estimator_type(model) == "outlier_detector" else None


def _by_class(
    scores: Any, fitted_classes: Any, classes: list[Label] | None, absent: float
) -> Array | None:
    """A column for each of `classes`, or for each label if they are None."""
    if classes is None:
        if isinstance(scores, list) and np.ndim(fitted_classes[0]):
            return np.transpose(
                [
                    columns @ (np.asarray(known) == 1)
                    for columns, known in zip(scores, fitted_classes, strict=True)
                ]
            )
        return to_array(scores, "The scores")
    scores = to_array(scores, "The scores").reshape(len(scores), -1)
    if scores.shape[1] == 1 and len(fitted_classes) == 2:  # the second class's alone
        first = np.zeros(len(scores)) if absent else 1 - scores.astype(np.float64)
        scores = np.column_stack([first, scores])
    if scores.shape[1] != len(fitted_classes):
        return None
    place = codes_by_key(classes)
    columns = np.full((len(scores), len(classes)), absent)  # a class that the model never saw
    columns[:, [place[class_key(label)] for label in fitted_classes]] = scores
    return columns


def _predicted(model: Estimator, X: object) -> Array:
    # An XGBoost Booster's `predict` takes only its own DMatrix.
    if hasattr(model, "inplace_predict") and not hasattr(X, "num_row"):
        return to_array(model.inplace_predict(X), "The prediction")
    return to_array(model.predict(X), "The prediction")


def outputs_of(model: Estimator, X: object, classes: list[Label] | None) -> Outputs:
    outputs: Outputs = {}
    fitted_classes = classes_of(model)
    for method, scale in _SCALES.items():
        if not hasattr(model, method):
            continue
        scores = getattr(model, method)(X)
        if fitted_classes is None:
            outputs[scale] = to_array(scores, "The scores")
            continue
        absent = 0.0 if scale == "probability" else -np.inf
        if (columns := _by_class(scores, fitted_classes, classes, absent)) is not None:
            outputs[scale] = columns
    return outputs | {None: _predicted(model, X)}


def _reproducing(
    y: ArrayLike, outputs: Outputs, stated: str | None, options: Options
) -> tuple[str | None, float | None]:
    """The first scale, with a threshold, whose scores give the estimator's own predictions."""
    if len(outputs) == 1:
        return None, None
    scales = {scale: stated or scale for scale in outputs if scale}
    candidates = {scale or "labels": values for scale, values in outputs.items()}
    try:
        data = study_for(y, candidates, {**options, "scale": scales, "threshold": None}).dataset
    except InputError:  # a fault that is not in the scores comes up again with the labels alone
        return None, None
    if data.predictions["labels"].kind != "labels":
        return None, None
    labels = data.predictions["labels"].values
    for scale in filter(None, outputs):
        scores = data.predictions[scale].values
        if not data.task.has_threshold:  # the highest score wins
            if (scores[np.arange(len(labels)), labels] == scores.max(axis=1)).all():
                return scale, None
            continue
        usual, labels = 0.5 if scale == "probability" else 0.0, labels.astype(bool)
        cleared, flagged = (
            scores[~labels].max(initial=-np.inf).item(),
            scores[labels].min(initial=np.inf).item(),
        )
        if cleared < flagged:
            shortest = float(rounded_down(flagged, cleared, 4))
            return scale, usual if cleared < usual <= flagged else shortest
        if data.classes[0] is None:  # one class of many: only its own score can stand for it
            return scale, usual
    return None, None


def _on_scale(name: str, outputs: Outputs, scale: str) -> Outputs:
    """Only the scores that can be on the scale that the caller named."""
    if len(outputs) == 1:
        return outputs
    check_choice("scale", scale, SCALES)
    method = "predict_proba" if scale == "probability" else "decision_function"
    if _SCALES[method] not in outputs:
        raise InputError(
            "scale is {scale}, but model {name} has no {method}. Leave scale out: an estimator's "
            "methods say what its scores are.",
            scale=quote(scale),
            name=quote(name),
            method=method,
        )
    return {kept: outputs[kept] for kept in (_SCALES[method], None)}


def at_own_predictions(y: ArrayLike, outputs: Mapping[str, Outputs], options: Options) -> Study:
    """Each model at its own `predict`, unless `options` give it a threshold."""
    thresholds, scales = (
        by_model(options.get(key), key, outputs, lambda value: value)
        for key in ("threshold", "scale")
    )
    chosen: dict[str, str | None] = {}
    for name, offered in outputs.items():
        offered = _on_scale(name, offered, scales[name]) if name in scales else offered
        if name in thresholds:
            chosen[name] = next(iter(offered))
        else:
            chosen[name], threshold = _reproducing(y, offered, scales.get(name), options)
            if threshold is not None:
                thresholds[name] = threshold
        if chosen[name] is not None:
            scales.setdefault(name, chosen[name])
        elif len(offered) > 1:
            scales.pop(name, None)
    pred = {name: outputs[name][scale] for name, scale in chosen.items()}
    study = study_for(y, pred, {**options, "scale": scales, "threshold": thresholds})
    data = study.dataset
    notes = [
        say(
            "{model} is judged by its predicted labels, which its scores do not reproduce.",
            model=name,
        )
        for name, scale in chosen.items()
        if scale is None and len(outputs[name]) > 1 and data.predictions[name].kind == "labels"
    ]
    return Study(data._replace(notes=(*data.notes, *notes)), study.settings)
