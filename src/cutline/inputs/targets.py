"""For each task, from columns of truth and predictions to checked arrays."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Array
from cutline.errors import InputError, listing, quote
from cutline.inputs import classes as several
from cutline.inputs.columns import Column, finite_numbers
from cutline.inputs.labels import (
    Labels,
    binary_pair,
    class_key,
    encode,
    extra_class_refusal,
    merge_classes,
)
from cutline.inputs.predictions import (
    Prediction,
    binary_prediction,
    only_zeros_and_ones,
    scores_prediction,
)
from cutline.inputs.tasks import BINARY, MULTICLASS, MULTILABEL, REGRESSION, infer

Given: TypeAlias = Column | dict[Any, Column]  # one column or matrix, or named columns


class Intent(NamedTuple):
    """What the caller said about the problem. Thresholds and scales are by model."""

    task: str | None
    positive: Any
    classes: list[Any] | None
    thresholds: Mapping[str, float]
    scales: Mapping[str, str]


class Target(NamedTuple):
    task: str
    truth: Array
    classes: list[Any]  # for a binary task: the negative class, then the positive
    predictions: dict[str, Prediction]
    ordered: bool = True  # whether the classes' order means something


def is_wide(given: Given) -> bool:
    return not isinstance(given, Column) or given.values.ndim == 2


def _as_matrix(given: Given, model: str) -> Column:
    return (
        given
        if isinstance(given, Column)
        else several.stack(list(given.values()), f"Model {quote(model)}")
    )


def _column_classes(given: Given, truth: Labels, classes: list[Any] | None) -> list[Any]:
    """The class of each of a model's columns."""
    width = given.values.shape[1] if isinstance(given, Column) else len(given)
    if not isinstance(given, Column):
        known = truth if classes is None else truth._replace(classes=classes)
        if named := several.names_as_classes(list(given), known, patterned=True):
            return named
        if classes is None:
            raise InputError(
                f"The columns {listing(given, 6)} are not named after the classes"
                f" {listing(truth.classes, 6)}. Pass classes= (--classes) in the columns' order."
            )
    elif classes is None:
        return several.numbered_classes(given, truth)
    if width != len(classes):
        raise InputError(
            f"classes names {len(classes):,} classes, but there are {width:,} columns of scores."
            " Pass one for each class."
        )
    return classes


def _matched(given: Given, model: str, own: Sequence[Any], classes: Sequence[Any]) -> Column:
    """A model's columns, in the order of `classes`."""
    place = {class_key(label): index for index, label in enumerate(own)}
    for label in classes:
        if class_key(label) not in place:
            raise InputError(
                f"Model {quote(model)} has no column for the class {quote(label)}. Pass one for"
                " each class."
            )
    order = [place[class_key(label)] for label in classes]
    matrix = _as_matrix(given, model)
    return (
        matrix
        if order == list(range(len(own)))
        else Column(matrix.name, matrix.values[:, order], place=matrix.place)
    )


def _positive_column(
    given: Given, model: str, truth: Labels, positive: Any, intent: Intent
) -> tuple[Column, str | None]:
    """One class's scores out of a column for each class, and their scale."""
    own, scale = _column_classes(given, truth, intent.classes), intent.scales.get(model)
    others = [
        label
        for label in merge_classes(own, truth.classes)
        if class_key(label) != class_key(positive)
    ]
    matrix = _matched(given, model, own, [positive, *others])
    kind, scores = several.class_scores(matrix, scale).kind, matrix.values[:, 0]
    if kind == "logits":
        scores = scores - np.logaddexp.reduce(matrix.values[:, 1:].astype(np.float64), axis=1)
    elif kind == "scores" and len(others) == 1:
        scores = scores.astype(np.float64) - matrix.values[:, 1]
    return Column(matrix.name, scores, place=matrix.place), {
        "probabilities": "probability",
        "logits": "logit",
    }.get(kind, "score")


def _binary(truth: Labels, models: Mapping[str, Given], intent: Intent) -> Target:
    known, name = truth.classes, truth.column.name
    if intent.classes is not None:
        several.recode(truth, intent.classes, "not in classes", "List every class.")
        known = intent.classes
    if len(known) > 2 and intent.positive is None:
        fix = (
            "A binary task has two classes: correct such rows, or name one against the rest with"
            " positive= (--positive)."
        )
        raise extra_class_refusal(truth, fix) if len(truth.classes) > 2 else InputError(fix)
    several.check_size(len(known), name)
    negative, positive = binary_pair(known, intent.positive, name)
    pair = (negative if len(known) <= 2 else None, positive)
    predictions = {}
    for model, given in models.items():
        scale = intent.scales.get(model)
        if is_wide(given):
            given, scale = _positive_column(given, model, truth, positive, intent)
        assert isinstance(given, Column)
        predictions[model] = binary_prediction(
            given, pair, scale, intent.thresholds.get(model), intent.task is not None, known
        )
    return Target(BINARY, truth.flags(positive), list(pair), predictions)


def _multiclass(truth: Labels, models: Mapping[str, Given], intent: Intent) -> Target:
    several.check_size(len(truth.classes), truth.column.name)
    columns = {
        model: _column_classes(given, truth, intent.classes)
        for model, given in models.items()
        if is_wide(given)
    }
    labels = {
        model: several.predicted_labels(given, truth)
        for model, given in models.items()
        if isinstance(given, Column) and model not in columns
    }
    classes = intent.classes or next(iter(columns.values()), None)
    problem = "with no column of scores" if columns and not intent.classes else "not in classes"
    ordered = classes is not None or truth.column.levels is None
    classes = classes or merge_classes(truth.classes, *(own.classes for own in labels.values()))
    several.check_size(len(classes), "The truth with the predictions")
    codes = several.recode(truth, classes, problem, "Every class needs its place.")
    predictions = {}
    for model, given in models.items():
        if model in columns:
            predictions[model] = several.class_scores(
                _matched(given, model, columns[model], classes), intent.scales.get(model)
            )
        else:
            predicted = several.recode(
                labels[model], classes, problem, "Every class needs its place."
            )
            predictions[model] = Prediction(predicted, "labels", None, labels[model].column.name)
    return Target(MULTICLASS, codes, list(classes), predictions, ordered)


def _multilabel(truth: Given, models: Mapping[str, Given], intent: Intent) -> Target:
    if isinstance(truth, Column):
        flags, names = several.indicators(truth), list(range(truth.values.shape[1]))
    else:
        flags, names = (
            np.stack([several.indicators(column) for column in truth.values()], axis=1),
            list(truth),
        )
    several.check_size(len(names), "The truth")
    if intent.classes is not None and len(intent.classes) != len(names):
        raise InputError(
            f"classes names {len(intent.classes):,} labels, but the truth has {len(names):,}"
            " columns."
        )
    predictions = {}
    for model, given in models.items():
        matrix = _as_matrix(given, model)
        if matrix.values.shape != flags.shape:
            raise InputError(
                f"{matrix.name} has shape {matrix.values.shape} but the truth has {flags.shape}."
                " Pass a column for each label."
            )
        if isinstance(given, dict) and isinstance(truth, dict):
            matrix = _matched(matrix, model, _label_columns(list(given), names), names)
        threshold, scale = intent.thresholds.get(model), intent.scales.get(model)
        prediction = scores_prediction(matrix, scale, threshold)
        labelled = scale is None and only_zeros_and_ones(matrix.values.ravel())
        predictions[model] = prediction._replace(kind="labels") if labelled else prediction
    return Target(MULTILABEL, flags, intent.classes or names, predictions)


def _label_columns(columns: list[Any], labels: list[Any]) -> list[Any]:
    """The label that each column of scores is for, from their names: p_cat goes with cat or is_cat."""
    nobody = Column("", np.empty(0), [])
    for start in range(several.shared_start([str(label) for label in labels]) + 1):
        cores = [str(label)[start:] for label in labels]
        named = several.names_as_classes(
            columns, Labels(np.empty(0, np.uint8), cores, nobody), patterned=True
        )
        if named is not None and set(named) == set(cores):
            return [labels[cores.index(core)] for core in named]
    raise InputError(
        f"The columns {listing(columns, 6)} are not named after the labels {listing(labels, 6)}."
        " Name them alike, or pass arrays in one order."
    )


def _regression(truth: Column, models: Mapping[str, Given]) -> Target:
    fix = 'Regression takes numbers; for classes, pass task="multiclass" (--task multiclass).'
    predictions = {}
    for model, given in models.items():
        assert isinstance(given, Column)
        predictions[model] = Prediction(finite_numbers(given, fix), "values", None, given.name)
    return Target(REGRESSION, finite_numbers(truth, fix), [], predictions)


def _check_fit(task: str, intent: Intent, wide_truth: bool, wide: bool) -> None:
    if (task == MULTILABEL) != wide_truth or (task == REGRESSION and wide):
        raise InputError(
            f"The columns do not fit a {task} task. Multilabel takes several columns of truth; the"
            " others take one, and regression one of predictions too. Evaluate several outputs one"
            " at a time."
        )
    options = {
        "positive": (intent.positive is not None, (BINARY,)),
        "threshold": (intent.thresholds, (BINARY, MULTILABEL)),
        "scale": (intent.scales, (BINARY, MULTICLASS, MULTILABEL)),
        "classes": (intent.classes, (BINARY, MULTICLASS, MULTILABEL)),
    }
    for option, (given, tasks) in options.items():
        if given and task not in tasks:
            raise InputError(
                f"{option} does not apply to a {task} task. Leave it out; or, for one class against"
                " the rest, pass positive= (--positive) and no task."
            )


def target(truth: Given, models: Mapping[str, Given], intent: Intent) -> Target:
    labels = None
    task, wide = intent.task, [given for given in models.values() if is_wide(given)]
    if is_wide(truth):
        _check_fit(task or MULTILABEL, intent, True, bool(wide))
        return _multilabel(truth, models, intent)
    assert isinstance(truth, Column)
    if task is None and wide:
        width = wide[0].values.shape[1] if isinstance(wide[0], Column) else len(wide[0])
        task = BINARY if width == 2 or intent.positive is not None else MULTICLASS
    elif task is None:
        task, labels = infer(
            truth,
            [given for given in models.values() if isinstance(given, Column)],
            intent.positive,
            intent.classes,
        )
    _check_fit(task, intent, False, bool(wide))
    if task == REGRESSION:
        return _regression(truth, models)
    return (_binary if task == BINARY else _multiclass)(labels or encode(truth), models, intent)
