"""Evaluating estimators rather than their predictions. Cross-validation needs scikit-learn."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from cutline.arrays import Array
from cutline.errors import InputError, quote
from cutline.evaluation.entry import evaluate
from cutline.evaluation.evaluation import Evaluation
from cutline.evaluation.outputs import Outputs, evaluated, outputs_of
from cutline.inputs.arguments import UNNAMED
from cutline.inputs.classes import check_classes
from cutline.inputs.columns import to_column
from cutline.inputs.labels import Labels, encode, merge_classes
from cutline.inputs.rows import check_indexes, keep_rows
from cutline.inputs.tasks import REGRESSION, refuse_strays
from cutline.progress import progress

_BY_ROW = ("weight", "count", "by", "cluster")
_AS_LABELS: dict[str, Any] = {"threshold": None, "scale": None}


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


def _labels(y: Any, options: Mapping[str, Any]) -> Labels:
    kept = keep_rows({"y": to_column(y, "y")}, drop_missing=options.get("drop_missing", False))
    labels = encode(kept.columns["y"])
    if len(labels.classes) > 2 and options.get("task") is None:
        refuse_strays(labels, [])
    return labels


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
    known = [list(model.classes_) for model in named.values() if hasattr(model, "classes_")]
    classes = None
    if not known:
        options = {"task": REGRESSION} | options if np.asarray(y).dtype.kind in "fiu" else options
    elif np.ndim(y) == 1:
        classes = options["classes"] = check_classes(
            options["classes"] if "classes" in options else merge_classes(*known)
        )

    def on(features: Any, truth: Any, own_options: Mapping[str, Any]) -> Evaluation:
        try:
            outputs = {name: outputs_of(model, features, classes) for name, model in named.items()}
        except (KeyError, ValueError) as error:
            raise InputError(
                f"A model cannot predict these rows, or knows a class outside classes=: {error}"
            ) from error
        return evaluated(truth, outputs, own_options)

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
) -> list[Outputs]:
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
    return [outputs_of(fitted, features(rows), classes) for rows in split[::-1][: 1 + train_scores]]


def _rows_of(values: Any, rows: Array) -> Any:
    if isinstance(values, Mapping):
        return {name: _rows_of(own, rows) for name, own in values.items()}
    return np.asarray(values, dtype=object if isinstance(values, list) else None)[rows]


def _splits(
    cv: Any, X: Any, y: Any, usable: Array, groups: Any, classifies: bool
) -> list[tuple[Array, Array]]:
    from sklearn import model_selection
    from sklearn.utils import _safe_indexing, check_consistent_length

    try:
        check_consistent_length(X, y)
        if not isinstance(cv, Integral) and not hasattr(
            cv, "split"
        ):  # row numbers, of all the rows
            splits = [tuple(np.intersect1d(rows, usable) for rows in split) for split in cv]
        else:
            if len(usable) < len(y):
                X, y, groups = (
                    None if own is None else _safe_indexing(own, usable) for own in (X, y, groups)
                )
            if isinstance(cv, Integral) and groups is not None:
                stratified = classifies and np.ndim(y) == 1
                cv = (
                    model_selection.StratifiedGroupKFold
                    if stratified
                    else model_selection.GroupKFold
                )(cv)
            splitter = model_selection.check_cv(cv, y, classifier=classifies)
            splits = [(usable[train], usable[test]) for train, test in splitter.split(X, y, groups)]
    except (TypeError, ValueError) as error:
        raise InputError(f"The rows cannot be split this way: {error}") from error
    if not splits or not all(len(rows) for split in splits for rows in split):
        raise InputError("The rows cannot be split this way: cv must give training and test rows.")
    return [(train, test) for train, test in splits]


def _stacked(
    truth: Array,
    members: list[Array],
    outputs: Mapping[str, list[Outputs]],
    options: Mapping[str, Any],
    by_row: Mapping[str, Any],
) -> Evaluation:
    """Every split's rows in one evaluation. A row's several turns share its weight, as one cluster."""
    rows, fold = (
        np.concatenate(members),
        np.repeat(np.arange(1, len(members) + 1), list(map(len, members))),
    )
    turns, design = np.bincount(rows)[rows].astype(np.float64), _rows_of(by_row, rows)
    if repeated := turns.max() > 1:
        design = (
            {"cluster": rows}
            | design
            | {"weight": np.asarray(design.get("weight", 1.0), float) / turns}
        )
    joined = {
        name: {
            scale: np.concatenate([own[scale] for own in folds])
            for scale in folds[0]
            if all(scale in own for own in folds)
        }
        for name, folds in outputs.items()
    }
    evaluation = evaluated(truth[rows], joined, {**options, **design, "fold": fold})
    study, data = evaluation._study, evaluation._study.dataset
    study.dataset = data._replace(
        weights=data.weights._replace(repeats=turns if repeated else None),
        positions=rows,
        more=lambda values: data.more(_rows_of(values, rows)),
    )
    study.settings = study.settings._replace(implied=tuple(design.keys() - by_row.keys()))
    return evaluation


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
        from sklearn.base import is_classifier
    except ImportError:
        raise ImportError(
            "cross_evaluate needs scikit-learn: install Cutline's sklearn extra, or scikit-learn"
            " itself."
        ) from None
    from sklearn.utils.parallel import Parallel, delayed

    named = _named(models) if grid is None else _with_grid(_named(models), grid)
    if "fold" in options:
        raise InputError(
            "cross_evaluate makes its own folds. For yours, pass cv=PredefinedSplit(fold)."
        )
    truth, classifies = np.asarray(y), any(map(is_classifier, named.values()))
    options = (
        ({} if groups is None else {"cluster": groups})
        | ({} if classifies else {"task": REGRESSION})
        | options
    )
    by_row = {key: options[key] for key in _BY_ROW if options.get(key) is not None}
    check_indexes({"X": X, "y": y, **by_row})
    classes = None
    if classifies and truth.ndim == 1:
        classes = options["classes"] = (
            check_classes(options["classes"])
            if "classes" in options
            else _labels(y, options).classes
        )
    # Bad options are better refused before the fitting than after it.
    checked = evaluate(y, y, **options | _AS_LABELS)._study.dataset
    usable = np.arange(len(truth)) if checked.positions is None else checked.positions
    splits = _splits(
        cv, X, y, usable, by_row.get("cluster") if groups is None else groups, classifies
    )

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
    by_model = {
        name: outputs[start : start + len(splits)]
        for name, start in zip(named, range(0, len(outputs), len(splits)), strict=True)
    }

    def stacked(side: int) -> Evaluation:
        """Side 0 is each split's test rows, and side 1 its training rows."""
        own = {name: [done[side] for done in folds] for name, folds in by_model.items()}
        return _stacked(truth, [split[1 - side] for split in splits], own, options, by_row)

    evaluation = stacked(0)
    study = evaluation._study
    study.dataset = study.dataset._replace(notes=(*checked.notes, *study.dataset.notes))
    study.settings = study.settings._replace(
        test_to_train=float(np.mean([len(test) / len(train) for train, test in splits]))
    )
    if train_scores:
        study.training = stacked(1)._study
    return evaluation
