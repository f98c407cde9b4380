"""What an estimator says about some rows, and the evaluation that stays true to its `predict`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.arrays import Array
from cutline.evaluation.entry import evaluate
from cutline.evaluation.evaluation import Evaluation
from cutline.inputs.labels import class_key
from cutline.inputs.tasks import MULTICLASS
from cutline.text import say
from cutline.views.numbers import threshold as shortest

Outputs = dict[str | None, Array]  # by scale, in order of preference; None is what `predict` gives
_SCALES = {"predict_proba": "probability", "decision_function": "score"}


def _by_class(scores: Any, own: Any, classes: list[Any] | None, absent: float) -> Array | None:
    """A column for each of `classes`, or for each label if they are None."""
    if classes is None:
        if isinstance(scores, list):
            return np.transpose(
                [
                    columns @ (np.asarray(known) == 1)
                    for columns, known in zip(scores, own, strict=True)
                ]
            )
        return np.asarray(scores)
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    if scores.shape[1] != len(own):
        return None
    place = {class_key(label): index for index, label in enumerate(classes)}
    columns = np.full((len(scores), len(classes)), absent)  # a class that the model never saw
    columns[:, [place[class_key(label)] for label in own]] = scores
    return columns


def outputs_of(model: Any, X: Any, classes: list[Any] | None) -> Outputs:
    found: Outputs = {}
    for method, scale in _SCALES.items():
        if hasattr(model, "classes_") and hasattr(model, method):
            scores = _by_class(
                getattr(model, method)(X),
                model.classes_,
                classes,
                0.0 if scale == "probability" else -np.inf,
            )
            if scores is not None:
                found[scale] = scores
    return found | {None: np.asarray(model.predict(X))}


def _reproducing(
    y: Any, outputs: Outputs, options: Mapping[str, Any]
) -> tuple[str | None, float | None]:
    """The first scale, with a threshold, whose scores give the estimator's own predictions."""
    if len(outputs) == 1:
        return None, None
    scales: dict[str, Any] = {"scale": {scale: scale for scale in outputs if scale}}
    data = evaluate(
        y, {scale or "labels": values for scale, values in outputs.items()}, **{**options, **scales}
    )._study.dataset
    labels = data.predictions["labels"].values
    for scale in filter(None, outputs):
        scores = data.predictions[scale].values
        if data.task == MULTICLASS:
            if (scores[np.arange(len(labels)), labels] == scores.max(axis=1)).all():
                return scale, None
            continue
        usual, labels = 0.5 if scale == "probability" else 0.0, labels.astype(bool)
        cleared, flagged = (
            scores[~labels].max(initial=-np.inf).item(),
            scores[labels].min(initial=np.inf).item(),
        )
        if cleared < flagged:
            return scale, usual if cleared < usual <= flagged else float(shortest(flagged, cleared))
        if data.classes[0] is None:  # one class of many: only its own score can stand for it
            return scale, usual
    return None, None


def evaluated(y: Any, outputs: Mapping[str, Outputs], options: Mapping[str, Any]) -> Evaluation:
    if options.get("threshold") is None:
        chosen = {name: _reproducing(y, own, options) for name, own in outputs.items()}
    else:
        chosen = {name: (next(iter(own)), None) for name, own in outputs.items()}
    found: dict[str, Any] = {
        "scale": {name: scale for name, (scale, _) in chosen.items() if scale},
        "threshold": {name: at for name, (_, at) in chosen.items() if at is not None},
    }
    given = {key: value for key, value in options.items() if value is not None}
    evaluation = evaluate(
        y, {name: outputs[name][scale] for name, (scale, _) in chosen.items()}, **(found | given)
    )
    notes = [
        say(
            "{model} is judged by its predicted labels, which its scores do not reproduce.",
            model=name,
        )
        for name, (scale, _) in chosen.items()
        if scale is None and len(outputs[name]) > 1
    ]
    data = evaluation._study.dataset
    evaluation._study.dataset = data._replace(notes=(*data.notes, *notes))
    return evaluation
