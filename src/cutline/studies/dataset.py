"""The checked input of an evaluation."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from cutline.arrays import Array, Integers, Label
from cutline.errors import InputError
from cutline.inputs.arguments import MOST_MODELS, UNNAMED, Named, Reading, by_model
from cutline.inputs.audited import audit_notes
from cutline.inputs.batches import label_sizes, standing_for
from cutline.inputs.columns import Column, Key
from cutline.inputs.groups import Groups, check_rows_per_slice, clusters_of, slice_notes, slices_of
from cutline.inputs.markers import read_markers
from cutline.inputs.patterns import are_class_columns, models_in_patterns
from cutline.inputs.predictions import SCALES, Prediction
from cutline.inputs.problem import Given, Problem
from cutline.inputs.queries import Queries
from cutline.inputs.rows import LeftOut, Weights, keep_rows
from cutline.inputs.settings import check_choice
from cutline.inputs.sources import ITEM, files_of, gather, is_path
from cutline.inputs.thresholds import read_thresholds
from cutline.studies.borrowed import Borrowed
from cutline.studies.further import NO_ROWS, FurtherColumns
from cutline.studies.request import Request, keyed
from cutline.tasks import TASKS, Task
from cutline.tasks.identify import identify
from cutline.text import say, some


class Dataset(NamedTuple):
    task: Task
    truth: Array
    classes: list[Label]  # for a binary task: the negative class, then the positive
    predictions: dict[str, Prediction]
    ordered: bool  # whether the classes' order means something
    weights: Weights
    slices: Groups | None
    folds: list[str]
    positions: Integers | None  # where the rows were in the input, if some were left out
    notes: tuple[str, ...]
    dropped: int = 0  # rows left out for a missing value
    ignored: int = 0  # rows left out for their truth
    source: str = ""
    files: tuple[Path, ...] = ()  # what was read, so that no output is written over it
    remarks: tuple[str, ...] = ()
    more: FurtherColumns = NO_ROWS
    queries: Queries | None = None  # if the rows are queries: how the input's rows made them

    def after(self, left_out: LeftOut) -> "Dataset":
        """With the count of the rows that were left out before these were assembled."""
        return self._replace(notes=(*left_out.notes(), *self.notes), **left_out._asdict())


def _given(columns: Mapping[Key, Column], key: Key, names: object) -> Given:
    """The column under this key, or the named columns that belong to it."""
    if not isinstance(names, Named):
        return columns[key]
    return {name: columns[member] for name, member in zip(names, keyed(key, names), strict=True)}


def is_one_model(
    truth: Given, models: Mapping[str, Given], task: str | None, classes: Sequence[Label] | None
) -> bool:
    """Whether what could be several models is one model's column for each class or label."""
    return (task is None or TASKS[task].has_classes) and are_class_columns(truth, models, classes)


def _check_scale(scale: str) -> str:
    return check_choice("scale", scale, SCALES)


def _problem(request: Request, columns: Mapping[Key, Column], audits: Sequence[Key]) -> Problem:
    """The truth and each model's columns, with the options that concern them."""
    options, truth = request.options, _given(columns, "truth", request.truth)
    models: Mapping[str, Given] = {
        model or UNNAMED: _given(columns, ("pred", model), names)
        for model, names in request.models.items()
    }
    one_model = options.one_model
    if one_model is None:
        one_model = len(models) > 1 and is_one_model(truth, models, options.task, options.classes)
    if one_model:
        models = {UNNAMED: cast("Given", models)}
    else:
        models = models_in_patterns(truth, models, request.models, options.classes is not None)
    if len(models) > MOST_MODELS:
        raise InputError(
            "pred names {n_models:,} models, and the most is {most_models:,}.",
            n_models=len(models),
            most_models=MOST_MODELS,
        )
    markers = None
    if not (options.direction is None and options.categories is None and options.threshold is None):
        markers = read_markers(options.direction, options.categories, options.threshold, models)
    thresholds, label_thresholds = read_thresholds(options.threshold, models, markers or {})
    return Problem(
        truth,
        models,
        options.positive,
        options.classes,
        thresholds,
        by_model(options.scale, "scale", models, _check_scale),
        options.ignore or (),
        options.ordered,
        options.task is not None,
        label_thresholds,
        query=columns.get("query"),
        markers=markers,
        audits={str(key[1] or UNNAMED): columns[key] for key in audits} if audits else None,
    )


def assemble(request: Request, columns: dict[Key, Column]) -> Dataset:
    """Apply every rule to the columns of a request."""
    options, audits = request.options, request.audits
    kept = keep_rows(
        columns,
        drop_missing=options.drop_missing,
        optional=request.slicers + audits,
        ignore=options.ignore,
    )
    columns, weights = kept.columns, kept.weights
    counted = options.task is None and weights.copies is not None
    if counted and all(column.sizes is None for column in columns.values()):
        standing_for(columns, label_sizes(columns, weights.copies))
    problem = _problem(request, columns, audits)
    task, problem = identify(problem) if options.task is None else (TASKS[options.task], problem)
    task.check_options(problem)
    if "direction" not in task.options and (options.categories or problem.markers):
        raise InputError(
            "direction and categories are for the scores of a binary task, and this one is {task}."
            " Leave them out; or, for one class against the rest, pass positive= (--positive).",
            task=say(task.name),
        )
    target = task.read(problem)
    notes = [*kept.notes, *request.notes, *target.notes]
    notes += audit_notes(target.predictions, weights) if audits else []
    if clipped := [model for model, pred in target.predictions.items() if pred.clipped]:
        clipping = "Probabilities just outside [0, 1] were taken as 0 or 1 for {models}."
        notes.append(say(clipping, models=some(clipped)))
    if (queries := target.queries) is not None:
        weights = queries.weights(weights)
        grouping = [key for key in ("cluster", "fold", *request.slicers) if key in columns]
        columns = {key: queries.one_each(columns[key]) for key in grouping}

    folds: list[str] = []
    if "cluster" in columns:
        weights = weights._replace(clusters=clusters_of(columns["cluster"]))
    elif ITEM in columns and np.ptp(columns[ITEM].values):
        weights = weights._replace(clusters=clusters_of(columns[ITEM]))
        notes.append(say("Each image or sequence, along the first axis, is a cluster."))
    elif ITEM in columns:
        notes.append(say("With one image or sequence, intervals say nothing of any other."))
    if "fold" in columns:
        by_fold = slices_of([columns["fold"]])
        folds, weights = list(by_fold.names), weights._replace(folds=by_fold.codes)
    slices = slices_of([columns[key] for key in request.slicers]) if request.slicers else None
    if slices is not None:
        notes += slice_notes([columns[key] for key in request.slicers])
    return Dataset(
        task,
        target.truth,
        list(target.classes),
        target.predictions,
        target.ordered,
        weights,
        slices,
        folds,
        kept.rows,
        tuple(notes),
        *kept.left_out,
        queries=queries,
    )


def settled(request: Request, data: Dataset) -> Request:
    """The request, with what had to be inferred now stated."""
    return request.having(
        task=data.task.name, one_model=len(data.predictions) < len(request.models)
    )


def build(request: Request, data: object, reading: Reading) -> Dataset:
    """All the rows, in memory."""
    columns, table = gather(request.columns, data, reading, request.bins)
    borrowed = Borrowed()
    for key, source in request.columns.items():
        if key in request.slicers or "query" in request.columns:  # only summaries of these are kept
            continue
        if not isinstance(source, str):
            borrowed.add(columns[key], source)
        elif not is_path(data):
            borrowed.add(columns[key], table.columns[source])
    columns = request.grouped(columns)
    rows, dataset = len(next(iter(columns.values()))), assemble(request, columns)
    truth, predictions, weights = dataset.truth, dataset.predictions, dataset.weights
    if dataset.slices is not None:
        counted = len(truth) if weights.copies is None else weights.copies.sum()
        name = columns[request.slicers[0]].name if len(request.slicers) == 1 else "by"
        check_rows_per_slice(dataset.slices, counted, name)
    if weights.mass is not None:
        copies = None if weights.copies is None else borrowed.owned(weights.copies)
        weights = weights._replace(mass=borrowed.owned(weights.mass), copies=copies)
    predictions = {
        model: Prediction(borrowed.owned(pred.values), *pred[1:])
        for model, pred in predictions.items()
    }
    first = request.truth if dataset.task.has_truth else next(iter(request.columns.values()))
    indexed = data if isinstance(first, str) else first
    return dataset._replace(
        truth=borrowed.owned(truth),
        predictions=predictions,
        weights=weights,
        source=table.name,
        files=files_of(data, reading),
        remarks=table.remarks,
        more=FurtherColumns(
            data, reading, indexed, rows, dataset.positions, request.columns, dataset.queries
        ),
    )
