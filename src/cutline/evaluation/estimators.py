"""Evaluating estimators rather than their predictions. Cross-validation needs scikit-learn."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Array
from cutline.errors import InputError, quote
from cutline.evaluation.entry import evaluate
from cutline.evaluation.evaluation import Evaluation
from cutline.inputs.arguments import UNNAMED
from cutline.inputs.classes import check_classes
from cutline.inputs.columns import to_column
from cutline.inputs.labels import class_key, encode
from cutline.inputs.rows import check_indexes
from cutline.inputs.tasks import REGRESSION
from cutline.progress import progress

_BY_ROW = ("weight", "count", "by", "cluster")


class Output(NamedTuple):
    values: Array
    scale: str | None  # None for labels and for regression


def _named(models: Any) -> dict[str, Any]:
    named = (
        {str(name): model for name, model in models.items()}
        if isinstance(models, Mapping)
        else {UNNAMED: models}
    )
    for name, model in named.items():
        if not hasattr(model, "predict"):
            raise InputError(
                f"Model {quote(name)} has no predict method. Pass an estimator, or a dict of them"
                " by name."
            )
    return named


def _classes(y: Array, options: Mapping[str, Any]) -> list[Any]:
    given = options.get("classes")
    return encode(to_column(y, "y")).classes if given is None else check_classes(given)


def _predict(model: Any, X: Any, classes: list[Any] | None) -> Output:
    """Scores with a column for each of `classes`, where the model has any; else what it predicts."""
    own = getattr(model, "classes_", None)
    method = next(
        (name for name in ("predict_proba", "decision_function") if hasattr(model, name)), None
    )
    if own is None or method is None:
        return Output(np.asarray(model.predict(X)), None)
    scores, scale = (
        getattr(model, method)(X),
        "probability" if method == "predict_proba" else "score",
    )
    if classes is None:  # several labels a row
        if isinstance(scores, list):
            scores = np.transpose(
                [
                    columns @ (np.asarray(known) == 1)
                    for columns, known in zip(scores, own, strict=True)
                ]
            )
        return Output(scores, scale)
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    place = {class_key(label): index for index, label in enumerate(classes)}
    # A class that the model never saw has no chance.
    columns = np.full((len(scores), len(classes)), 0.0 if scale == "probability" else -np.inf)
    try:
        columns[:, [place[class_key(label)] for label in own]] = scores
    except (KeyError, ValueError):
        raise InputError(
            "The model's scores do not have one column for each of its classes, all of them among"
            f" {quote(classes)}."
        ) from None
    return Output(columns, scale)


def _evaluated(
    y: Array, outputs: Mapping[str, Output], classes: list[Any] | None, options: Mapping[str, Any]
) -> Evaluation:
    scales = {name: output.scale for name, output in outputs.items() if output.scale}
    found: dict[str, Any] = {"scale": scales, "classes": classes}
    if options.get("task") != REGRESSION and (classes is None or len(classes) == 2):
        found["threshold"] = {name: 0.0 for name, scale in scales.items() if scale == "score"}
    return evaluate(
        y, {name: output.values for name, output in outputs.items()}, **(found | dict(options))
    )


def evaluate_fitted(
    models: Any, X: Any, y: Any, *, train: tuple[Any, Any] | None = None, **options: Any
) -> Evaluation:
    """Evaluate fitted estimators on rows that they have not seen.

    Args:
        models: An estimator in scikit-learn's style, or a dict of them by name.
        X: The features.
        y: The truth.
        train: The `(X, y)` that they were fitted to, to show beside the test scores.
        options: Any of `evaluate`'s.
    """
    named = _named(models)
    check_indexes({"X": X, "y": y})
    known = [model.classes_ for model in named.values() if hasattr(model, "classes_")]
    classes = None
    if not known:
        options = {"task": REGRESSION} | options if np.asarray(y).dtype.kind in "fiu" else options
    elif np.ndim(y) == 1:
        classes = _classes(np.concatenate([np.asarray(y), *known]), options)

    def on(features: Any, truth: Any, own_options: Mapping[str, Any]) -> Evaluation:
        return _evaluated(
            truth,
            {name: _predict(model, features, classes) for name, model in named.items()},
            classes,
            own_options,
        )

    evaluation = on(X, y, options)
    if train is not None:
        evaluation._study.training = on(
            *train, {key: options[key] for key in options.keys() - _BY_ROW}
        )._study
    return evaluation


def _with_grid(models: dict[str, Any], grid: Any) -> dict[str, Any]:
    from sklearn.base import clone
    from sklearn.model_selection import ParameterGrid

    if len(models) > 1:
        raise InputError(
            "A grid varies one estimator. Pass that one, or a dict of estimators and no grid."
        )
    (model,) = models.values()
    try:
        return {
            ", ".join(f"{key}={value}" for key, value in point.items()) or UNNAMED: clone(
                model
            ).set_params(**point)
            for point in ParameterGrid(grid)
        }
    except (TypeError, ValueError) as error:
        raise InputError(f"The grid does not fit the estimator: {error}") from error


def _fit_and_predict(
    model: Any,
    X: Any,
    y: Any,
    split: tuple[Array, Array],
    classes: list[Any] | None,
    train_scores: bool,
) -> list[Output]:
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing, get_tags

    def features(rows: Array) -> Any:
        chosen = _safe_indexing(X, rows)  # public in spite of its name
        return (
            _safe_indexing(chosen, split[0], axis=1)
            if get_tags(model).input_tags.pairwise
            else chosen
        )

    fitted = clone(model).fit(features(split[0]), _safe_indexing(y, split[0]))
    return [_predict(fitted, features(rows), classes) for rows in split[::-1][: 1 + train_scores]]


def _rows_of(values: Any, rows: Array) -> Any:
    if isinstance(values, Mapping):
        return {name: _rows_of(own, rows) for name, own in values.items()}
    return np.asarray(values, dtype=object if isinstance(values, list) else None)[rows]


def cross_evaluate(
    models: Any,
    X: Any,
    y: Any,
    cv: Any = 5,
    *,
    grid: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    train_scores: bool = True,
    **options: Any,
) -> Evaluation:
    """Cross-validate estimators on the same splits, and evaluate their out-of-fold predictions.

    Args:
        models: An estimator in scikit-learn's style, or a dict of them by name. They are cloned.
        X: The features.
        y: The truth.
        cv: A number of folds, any scikit-learn splitter, or a list of (train, test) row numbers.
        grid: Parameters to try on one estimator, such as {"max_depth": [2, 4, 8]}.
        groups: Ids of related rows. They stay in one fold, and count as clusters.
        n_jobs: How many fits run at once, as in scikit-learn.
        train_scores: Whether to score the training rows too, so that overfitting shows.
        options: Any of `evaluate`'s. Weights apply to the scores, not to the fitting.
    """
    try:
        from sklearn import model_selection
    except ImportError:
        raise ImportError(
            "cross_evaluate needs scikit-learn: install Cutline's sklearn extra, or scikit-learn"
            " itself."
        ) from None
    from sklearn.base import is_classifier
    from sklearn.utils.parallel import Parallel, delayed

    named = _named(models) if grid is None else _with_grid(_named(models), grid)
    truth, classifies = np.asarray(y), any(map(is_classifier, named.values()))
    if groups is not None:
        options = {"cluster": groups} | options
    by_row = {key: options[key] for key in _BY_ROW if options.get(key) is not None}
    check_indexes({"X": X, "y": y, **by_row})
    options = options if classifies else {"task": REGRESSION} | options
    classes = _classes(truth, options) if classifies and truth.ndim == 1 else None
    # Bad options are better refused before the fitting than after it.
    as_labels: dict[str, Any] = {"classes": classes, "threshold": None, "scale": None}
    evaluate(y, truth, **options | as_labels)
    if isinstance(cv, int) and "cluster" in by_row:
        cv = (
            model_selection.GroupKFold if classes is None else model_selection.StratifiedGroupKFold
        )(cv)
        groups = by_row["cluster"]
    try:
        splits = [
            (np.asarray(a), np.asarray(b))
            for a, b in model_selection.check_cv(cv, y, classifier=classifies).split(X, y, groups)
        ]
    except ValueError as error:
        raise InputError(f"The rows cannot be split this way: {error}") from error

    jobs = (
        delayed(_fit_and_predict)(model, X, y, split, classes, train_scores)
        for model in named.values()
        for split in splits
    )
    outputs = []
    with progress("Fitting", len(named) * len(splits)) as advance:
        for done in Parallel(n_jobs, return_as="generator")(jobs):
            outputs.append(done)
            advance(1)

    def stacked(side: int, design: Mapping[str, Any]) -> Evaluation:
        """Side 0 is each split's test rows, and side 1 its training rows."""
        members = [split[1 - side] for split in splits]
        rows, fold = (
            np.concatenate(members),
            np.repeat(np.arange(1, len(splits) + 1), list(map(len, members))),
        )
        own = {
            name: Output(
                np.concatenate(
                    [done[side].values for done in outputs[start : start + len(splits)]]
                ),
                outputs[start][side].scale,
            )
            for name, start in zip(named, range(0, len(outputs), len(splits)), strict=True)
        }
        evaluation = _evaluated(
            truth[rows], own, classes, options | _rows_of(design, rows) | {"fold": fold}
        )
        data = evaluation._study.dataset
        evaluation._study.dataset = data._replace(
            positions=rows if data.positions is None else rows[data.positions],
            more=lambda values: data.more(_rows_of(values, rows)),
        )
        return evaluation

    tested = np.bincount(np.concatenate([test for _, test in splits]), minlength=len(truth))
    design, repeated = dict(by_row), bool(tested.max() > 1)
    if repeated:  # a row's several tests share one row's weight, and are one cluster
        design["weight"] = np.asarray(design.get("weight", 1.0)) / np.maximum(tested, 1)
        design.setdefault("cluster", np.arange(len(truth)))
    evaluation = stacked(0, design)
    study = evaluation._study
    overlap = float(np.mean([len(test) / len(train) for train, test in splits]))
    study.settings = study.settings._replace(
        test_to_train=overlap, repeated=repeated and "cluster" not in by_row
    )
    if train_scores:
        study.training = stacked(1, by_row)._study
    return evaluation
