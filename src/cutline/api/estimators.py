"""Evaluating estimators rather than their predictions. Cross-validation needs scikit-learn."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from cutline.api.entry import EvaluateOptions
from cutline.api.evaluation import Evaluation
from cutline.api.grids import Grid, with_grid
from cutline.api.localized import localized
from cutline.api.outputs import (
    Estimator,
    Options,
    Outputs,
    at_own_predictions,
    classes_of,
    estimator_type,
    outputs_of,
    study_for,
)
from cutline.api.splits import Splits, splits_of
from cutline.arrays import Array, ArrayLike, Label
from cutline.errors import InputError, listing, quote
from cutline.inputs.arguments import UNNAMED, by_model, columns_of
from cutline.inputs.classes import check_classes
from cutline.inputs.columns import Column, as_numbers, read_column, to_column
from cutline.inputs.doubts import refuse_missing_words, refuse_strays
from cutline.inputs.labels import class_key, encode, merge_classes, understood_pair
from cutline.inputs.rows import LeftOut, check_indexes
from cutline.inputs.settings import Settings
from cutline.inputs.sources import ROLES, read
from cutline.progress import progress
from cutline.studies.dataset import Dataset
from cutline.studies.request import grouping_columns
from cutline.studies.study import Study
from cutline.tasks import TASKS
from cutline.tasks.identify import MULTICLASS, MULTILABEL, REGRESSION

_BY_ROW = ("weight", "count", "by", "cluster", "fold")
_LEAVE_ROWS_OUT = ("weight", "count", "cluster", "drop_missing", "ignore")
_SEVERAL_OUTPUTS = (
    "y has several outputs, which are not labels that are present or absent. Evaluate the outputs"
    " one at a time."
)
_TRAIN, _TEST = 0, 1  # the sides of a split
_AS_LABELS = {"threshold": None, "scale": None, "direction": None}


def _named(models: Estimator | Mapping[str, Estimator]) -> dict[str, Estimator]:
    named = (
        {str(name): model for name, model in models.items()}
        if isinstance(models, Mapping)
        else {UNNAMED: models}
    )
    if not named:
        raise InputError("models names 0 models. Pass at least one.")
    for name, model in named.items():
        if not hasattr(model, "predict"):
            raise InputError(
                "Model {name} has no predict method. Pass an estimator, or a dict of them by name."
                " For any other model, pass its outputs to cutline.evaluate.",
                name=quote(name),
            )
    return named


def _single_truth(y: ArrayLike) -> Column | None:
    """The truth, if it is one value a row."""
    column = read_column(y, "y")
    return to_column(column, "y") if column.values.size == len(column) else None


def _in_order(classes: list[Label], truth: Column) -> list[Label]:
    """Ordered categories keep their order, which scikit-learn's `classes_` forgets."""
    covered = truth.order and set(map(class_key, classes)) <= set(map(class_key, truth.order))
    return truth.order if truth.order and covered and len(classes) > 2 else classes


def _with_true_order(data: Dataset, truth: Column | None, options: Options) -> Dataset:
    """Words that were only sorted have no order, though they were passed on as `classes`."""
    if truth is None or truth.levels is None or options.get("classes") is not None:
        return data
    return data if data.task.has_threshold else data._replace(ordered=data.classes == truth.order)


def _check_kinds(models: Mapping[str, Estimator], truth: Column | None, direction: object) -> None:
    """Refuse a model whose labels look like the truth's but mean something else."""
    directions = by_model(direction, "direction", models, str)
    for name, model in models.items():
        kind = estimator_type(model)
        if (
            directions.get(name) == "lower"
            and kind != "regressor"
            and classes_of(model) is not None
        ):
            raise InputError(
                "direction is for a regressor's values, and model {model} says itself which scores"
                " mean positive. Leave it out.",
                model=quote(name),
            )
        if kind in ("clusterer", "density_estimator"):
            raise InputError(
                "Model {name} predicts clusters, whose numbers are not classes. Map them to "
                "classes, and pass those to cutline.evaluate.",
                name=quote(name),
            )
        if kind == "outlier_detector" and truth is not None and not (truth.values == -1).any():
            raise InputError(
                "Model {name} predicts -1 for an outlier and 1 for the rest. Write y that way too,"
                " and pass positive=-1.",
                name=quote(name),
            )


def _for_regressors(options: Options) -> Options:
    """Regression, unless the options say that the regressors' values are scores."""
    scores = options.keys() & {"positive", "threshold", "scale", "direction"}
    return options if scores else {"task": REGRESSION.name, **options}


def _check_unnamed_scores(name: str, values: Array, data: Dataset, stated: bool) -> None:
    """A model with no `classes_` scores the classes 0, 1, 2, ... or, in one column, the class 1."""
    if data.predictions[name].kind in ("labels", "values") or data.task.several_labels:
        return
    pair, wide = understood_pair(data.classes), values.size > len(values)
    if not wide and pair and class_key(pair[0]) == class_key(data.classes[1]):
        raise InputError(
            "Model {name} gives one score a row, which is for the class {scored}, but positive is "
            "{positive}. Leave positive out, or pass that class's scores to cutline.evaluate.",
            name=quote(name),
            scored=quote(pair[1]),
            positive=quote(pair[0]),
        )
    named = [label for label in data.classes if isinstance(class_key(label), str)]
    if wide and named and not pair and not stated:
        raise InputError(
            "Model {name} has no classes_, so nothing says which of {named} each of its columns "
            "belongs to. Pass classes= in the columns' order.",
            name=quote(name),
            named=listing(named, 6),
        )


@localized
def evaluate_fitted(
    models: Estimator | Mapping[str, Estimator],
    X: object,
    y: ArrayLike,
    *,
    train: tuple[object, ArrayLike] | None = None,
    **options: Unpack[EvaluateOptions],
) -> Evaluation:
    """Evaluate fitted estimators on rows that they have not seen.

    Args:
        models: An estimator with a `predict` method, or a dict of them by name. What a model with
            no `classes_` predicts, such as a Booster or a Keras model, is read as by `evaluate`.
        X: The features.
        y: The truth.
        train: The `(X, y)` that they were fitted to, to show beside the test scores.
        options: Any of `evaluate`'s.

    Returns:
        An `Evaluation` of each model's scores, at the threshold that gives its own `predict`.

    Example:
        >>> import cutline
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = LogisticRegression().fit([[0], [1], [4], [5]], [0, 0, 1, 1])
        >>> cutline.evaluate_fitted(model, [[1], [2], [6]], [0, 1, 1]).metric("recall").value
        0.5
    """
    named, truth = _named(models), None if isinstance(y, str) else _single_truth(y)
    stated: Options = {key: value for key, value in options.items() if value is not None}
    check_indexes({"X": X, "y": y, "data": options.get("data")})
    _check_kinds(named, truth, options.get("direction"))
    known = [list(labels) for labels in map(classes_of, named.values()) if labels is not None]
    if any(np.size(output) > 2 for labels in known for output in labels):
        raise InputError(_SEVERAL_OUTPUTS)
    classes, settled = None, stated
    if all(estimator_type(model) == "regressor" for model in named.values()):
        settled = _for_regressors(stated)
    elif known and np.ndim(known[0][0]) == 0 and (truth is not None or isinstance(y, str)):
        classes = check_classes(stated.get("classes", merge_classes(*known)))
        if truth is not None and "classes" not in stated:
            classes = _in_order(classes, truth)
        settled = {**stated, "classes": classes}

    def on(features: object, true: ArrayLike, options: Options) -> Study:
        try:
            outputs = {name: outputs_of(model, features, classes) for name, model in named.items()}
        except (KeyError, ValueError) as error:
            raise InputError(
                "A model cannot predict these rows, or knows a class outside classes=: {error}",
                error=error,
            ) from error
        study = at_own_predictions(true, outputs, options)
        for name, model in named.items():
            if classes_of(model) is None:
                _check_unnamed_scores(name, outputs[name][None], study.dataset, "classes" in stated)
        return Study(_with_true_order(study.dataset, truth, stated), study.settings)

    test, training = on(X, y, settled), None
    if train is not None:
        check_indexes({"The training X": train[0], "its y": train[1]})
        shared = {key: settled[key] for key in settled.keys() - {*_BY_ROW, "bins"}}
        training = on(*train, shared | {"task": test.task.name})
    return Evaluation(Study(test.dataset, test.settings, training))


def _fit_and_predict(
    model: Estimator,
    X: object,
    y: ArrayLike,
    split: tuple[Array, Array],
    classes: list[Label] | None,
    train_scores: bool,
) -> dict[int, Outputs]:
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing, get_tags

    def features(rows: Array) -> object:
        chosen = _safe_indexing(X, rows)  # public in spite of its name
        return (
            _safe_indexing(chosen, split[0], axis=1)
            if get_tags(model).input_tags.pairwise
            else chosen
        )

    fitted = clone(model).fit(features(split[0]), _safe_indexing(y, split[0]))
    sides = (_TEST, _TRAIN) if train_scores else (_TEST,)
    return {side: outputs_of(fitted, features(split[side]), classes) for side in sides}


def _rows_of(values: object, rows: Array, name: str) -> Any:
    """These rows of a column, or of each in a dict, in the form that `evaluate` takes."""
    if isinstance(values, Mapping):
        return {key: _rows_of(part, rows, f"{name}[{quote(key)}]") for key, part in values.items()}
    column = read_column(values, name, any_types=True)
    if len(column) <= rows.max():
        raise InputError(
            "{name} has {rows:,} rows, which is fewer than the truth has.",
            name=name,
            rows=len(column),
        )
    return column.take(rows)


def _looked_up(given: Any, role: str, data: object) -> Any:
    """The column of `data` that an argument names, or else the argument."""
    if data is None or not isinstance(given, str):
        return given
    return read(data, {given: ROLES[role]}, {}, None).columns[given]


def _target(y: Any) -> Any:
    """The truth as scikit-learn can fit it. A pandas index is kept, for the steps that use it."""
    if hasattr(y, "iloc") and y.ndim == 1 and isinstance(y.dtype, np.dtype) and y.dtype != object:
        return y
    column = _single_truth(y) or read_column(y, "y")
    return column.values if column.levels is None else np.array(column.levels)[column.values]


def _classifies(model: Estimator, truth: Column | None, task: str | None) -> bool:
    if (kind := estimator_type(model)) is not None:
        return kind != "regressor"
    if task is not None:
        return task not in TASKS or TASKS[task].has_classes  # an unknown name is refused later
    labelled = truth is not None and (truth.levels is not None or len(np.unique(truth.values)) == 2)
    return labelled or hasattr(model, "predict_proba") or hasattr(model, "decision_function")


def _classes_in(truth: Column, options: Options) -> list[Label]:
    """The classes of the rows that count."""
    leaving = {key: options[key] for key in _LEAVE_ROWS_OUT if key in options}
    rows = study_for(truth, truth, {**leaving, "task": MULTICLASS.name}).dataset.positions
    labels = encode(truth if rows is None else truth.take(rows))
    if len(labels.classes) > 2 and "task" not in options:
        refuse_strays(labels, [])
        # An estimator may predict any label that it is fitted to.
        refuse_missing_words(labels, [labels.column], options.get("positive"))
    return _in_order(labels.classes, truth)


def _stacked(
    truth: object, members: Sequence[Array], outputs: Mapping[str, list[Outputs]], options: Options
) -> tuple[Dataset, Settings]:
    """Every split's rows as one dataset. A row's several turns share its weight, as one cluster."""
    rows = np.concatenate(members)
    fold = np.repeat(np.arange(1, len(members) + 1), list(map(len, members)))
    turns = np.bincount(rows)[rows].astype(np.float64)
    design = {key: _rows_of(options[key], rows, key) for key in _BY_ROW if key in options}
    if repeated := turns.max() > 1:
        weight = as_numbers(design["weight"]).values.ravel() if "weight" in design else 1.0
        design = {"cluster": rows} | design | {"weight": weight / turns}
    end_to_end = {
        name: {
            scale: np.concatenate([split[scale] for split in splits])
            for scale in splits[0]
            if all(scale in split for split in splits)
        }
        for name, splits in outputs.items()
    }
    study = at_own_predictions(
        _rows_of(truth, rows, "y"), end_to_end, {**options, **design, "fold": fold}
    )
    data = study.dataset._replace(
        weights=study.dataset.weights._replace(repeats=turns if repeated else None),
        positions=rows,
        more=study.dataset.more.stacked(rows),
    )
    return data, study.settings._replace(implied=tuple(design.keys() - options.keys()))


@localized
def cross_evaluate(
    models: Estimator | Mapping[str, Estimator],
    X: object,
    y: ArrayLike,
    cv: Splits = 5,
    *,
    grid: Grid | None = None,
    groups: ArrayLike | None = None,
    n_jobs: int | None = None,
    train_scores: bool = True,
    **options: Unpack[EvaluateOptions],
) -> Evaluation:
    """Cross-validate estimators on the same splits, and evaluate their out-of-fold predictions.

    Args:
        models: An estimator in scikit-learn's style, or a dict of them by name. They are cloned.
        X: The features.
        y: The truth, or with `data`, the name of its column.
        cv: A number of folds, any scikit-learn splitter, or a list of (train, test) pairs of row
            numbers or boolean masks.
        grid: Parameters to try on one estimator, such as {"max_depth": [2, 4, 8]}. Each point
            is a model, named as in "max_depth=2".
        groups: Ids of related rows. They stay in one fold, and count as clusters.
        n_jobs: How many fits run at once, as in scikit-learn.
        train_scores: Whether to score the training rows too, so that overfitting shows.
        options: Any of `evaluate`'s. Weights apply to the scores, not to the fitting. Rows that
            are dropped, ignored or of weight zero are left out of both.

    Returns:
        An `Evaluation` of every split's test rows, whose intervals and tests allow for the folds.

    Example:
        >>> import cutline
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> X, y = [[x % 2] for x in range(20)], [x % 2 for x in range(20)]
        >>> cutline.cross_evaluate(DecisionTreeClassifier(), X, y).metric("accuracy").value
        1.0
    """
    try:
        from sklearn.utils import indexable
    except ImportError:
        raise ImportError(
            "cross_evaluate needs scikit-learn: install Cutline's sklearn extra, or scikit-learn"
            " itself."
        ) from None
    from sklearn.utils.parallel import Parallel, delayed

    named = _named(models) if grid is None else with_grid(_named(models), grid)
    if "fold" in options:
        raise InputError(
            "cross_evaluate makes its own folds. For yours, pass cv=PredefinedSplit(fold)."
        )
    for name, model in named.items():
        if not hasattr(model, "fit") or not hasattr(model, "get_params"):
            raise InputError(
                "Model {name} cannot be cloned and fitted as scikit-learn's estimators are. Pass "
                "its scikit-learn wrapper or, if it is already fitted, use evaluate_fitted.",
                name=quote(name),
            )
    stated: dict[str, Any] = {
        key: value for key, value in (("cluster", groups), *options.items()) if value is not None
    }
    table = stated.pop("data", None)
    names = {"truth": y} | {key: stated[key] for key in _BY_ROW if key in stated}
    y, groups = _looked_up(y, "truth", table), _looked_up(groups, "cluster", table)
    stated |= {
        key: _looked_up(stated[key], key, table) for key in names.keys() & {"weight", "count"}
    }
    check_indexes({"X": X, "y": y, "data": table, **{key: stated.get(key) for key in _BY_ROW}})
    truth, target = _single_truth(y), _target(y)
    # Binned once, so that every split has the same slices and keeps each cluster whole.
    stated = {key: stated[key] for key in stated.keys() - {"bins"}} | grouping_columns(
        truth, stated, table
    )
    if options.get("cluster") is None:
        groups = None  # they are the clusters
    _check_kinds(named, truth, options.get("direction"))
    classifies = any(_classifies(model, truth, stated.get("task")) for model in named.values())
    classes: list[Label] | None = None
    settled: Options = stated
    if truth is None and not (classifies and target.ndim == 2 and np.nanmax(target) <= 1):
        raise InputError(_SEVERAL_OUTPUTS)
    if not classifies:
        settled = _for_regressors(stated)
    elif truth is not None:
        classes = (
            check_classes(stated["classes"]) if "classes" in stated else _classes_in(truth, stated)
        )
        settled = {**stated, "classes": classes}
    # Bad options are better refused before the fitting than after it.
    true = columns_of(y, None, {}, "y")
    by_label = {"task": MULTILABEL.name} if truth is None else {}
    checked = study_for(true, {UNNAMED: true}, {**settled, **_AS_LABELS, **by_label}).dataset
    usable = np.arange(len(target)) if checked.positions is None else checked.positions
    (X,) = indexable(X)  # not every sparse format can give its rows
    splits = splits_of(
        cv, X, target, usable, stated.get("cluster") if groups is None else groups, classifies
    )

    jobs = (
        delayed(_fit_and_predict)(model, X, target, split, classes, train_scores)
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

    def stacked(side: int) -> tuple[Dataset, Settings]:
        of_side = {name: [done[side] for done in folds] for name, folds in by_model.items()}
        data, settings = _stacked(true, [split[side] for split in splits], of_side, settled)
        return _with_true_order(data, truth, stated), settings

    data, settings = stacked(_TEST)
    if table is not None:
        data = data._replace(more=data.more.with_table(table, names))
    ratio = float(np.mean([len(test) / len(train) for train, test in splits]))
    return Evaluation(
        Study(
            data.after(LeftOut(checked.dropped, checked.ignored)),
            settings._replace(test_to_train=ratio),
            Study(*stacked(_TRAIN)) if train_scores else None,
        )
    )
