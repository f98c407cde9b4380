"""The checked input of an evaluation."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Array, Integers
from cutline.errors import InputError, quote
from cutline.inputs.columns import Column
from cutline.inputs.groups import Groups, clusters_of, slices_of
from cutline.inputs.labels import binary_pair, encode, extra_class_refusal
from cutline.inputs.predictions import SCALES, Prediction, binary_prediction, check_threshold
from cutline.inputs.rows import Weights, check_indexes, keep_rows
from cutline.inputs.settings import check_choice
from cutline.inputs.sources import gather, is_path

MOST_MODELS = 1_000
TASKS = ("binary",)


class Dataset(NamedTuple):
    task: str
    truth: Array
    classes: list[Any]  # for a binary task: the negative class, then the positive
    predictions: dict[str, Prediction]
    weights: Weights
    slices: Groups | None
    positions: Integers | None  # where the rows were in the input, if some were left out
    source: str
    remarks: tuple[str, ...]
    notes: tuple[str, ...]
    more: Callable[[Any], Column]  # a further column of the same rows, by name or from values


def _models(pred: Any, data: Any) -> dict[str | None, Any]:
    """Each model's name and predictions. A lone array has no name of its own."""
    if isinstance(pred, Mapping):
        pairs = [(str(name), values) for name, values in pred.items()]
    elif data is not None and isinstance(pred, str):
        pairs = [(pred, pred)]
    elif data is not None and _is_name_list(pred):
        pairs = [(name, name) for name in pred]
    elif hasattr(pred, "columns"):
        pairs = [(str(name), pred[name]) for name in getattr(pred, "column_names", pred.columns)]
    else:
        return {None: pred}
    names = [name for name, _ in pairs]
    if not 0 < len(names) <= MOST_MODELS:
        raise InputError(f"pred names {len(names):,} models. Pass from 1 to {MOST_MODELS:,}.")
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"pred names the model {quote(twice)} twice. Give each model once.")
    return dict(pairs)


def _is_name_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)


def _slicers(by: Any, data: Any) -> dict[str | None, Any]:
    if isinstance(by, Mapping):
        return dict(by)
    if data is not None and _is_name_list(by):
        return {name: name for name in by}
    return {} if by is None else {None: by}


def _thresholds(threshold: Any, models: list[str]) -> dict[str, float]:
    if not isinstance(threshold, Mapping):
        return {} if threshold is None else dict.fromkeys(models, check_threshold(threshold))
    for name in threshold:
        check_choice("A model in threshold", str(name), models)
    return {str(name): check_threshold(value) for name, value in threshold.items()}


def _owned(values: Array | None) -> Any:
    """Results come on demand, so they must not see later changes to the caller's arrays."""
    return None if values is None else np.array(values, order="C")


def build(
    truth: Any,
    pred: Any,
    *,
    data: Any = None,
    task: str | None = None,
    positive: Any = None,
    threshold: Any = None,
    scale: str | None = None,
    weight: Any = None,
    count: Any = None,
    by: Any = None,
    cluster: Any = None,
    carry: Sequence[str] = (),
    drop_missing: bool = False,
    reading: Mapping[str, Any],
) -> Dataset:
    if task is not None:
        check_choice("task", task, TASKS)
    if scale is not None:
        check_choice("scale", scale, SCALES)
    models = _models(pred, data)
    thresholds = _thresholds(threshold, [name or "model" for name in models])
    slicers = {("by", name): values for name, values in _slicers(by, data).items()}
    extras = {"weight": weight, "count": count, "cluster": cluster}
    columns, table = gather(
        {
            "truth": truth,
            **{("pred", name): values for name, values in models.items()},
            **{role: values for role, values in extras.items() if values is not None},
            **slicers,
            **{("cost", name): name for name in carry},
        },
        data,
        reading,
    )
    kept = keep_rows(
        columns, drop_missing=drop_missing, optional=(*slicers, *(("cost", name) for name in carry))
    )
    flags, pair = _binary_truth(kept.columns["truth"], positive)
    predictions = {
        name or "model": binary_prediction(
            kept.columns["pred", name],
            pair,
            scale,
            thresholds.get(name or "model"),
            task is not None,
        )
        for name in models
    }
    weights = kept.weights
    if not is_path(data):
        flags = _owned(flags)
        weights = weights._replace(mass=_owned(weights.mass), copies=_owned(weights.copies))
        predictions = {name: p._replace(values=_owned(p.values)) for name, p in predictions.items()}
    if cluster is not None:
        weights = weights._replace(clusters=clusters_of(kept.columns["cluster"]))
    carried = {name: kept.columns["cost", name] for name in carry}
    rows_given, positions = len(columns["truth"]), kept.rows

    def more(values: Any) -> Column:
        if isinstance(values, str) and values in carried:
            return carried[values]
        column = gather(
            {"cost": values},
            data if isinstance(values, str) else None,
            reading if isinstance(values, str) else {},
        )[0]["cost"]
        check_indexes({"truth": data if isinstance(truth, str) else truth, "cost": values})
        if len(column) != rows_given:
            raise InputError(
                f"{column.name} has {len(column):,} rows but the truth has {rows_given:,}."
            )
        return column if positions is None else column.take(positions)

    return Dataset(
        task="binary",
        truth=flags,
        classes=list(pair),
        predictions=predictions,
        weights=weights,
        slices=slices_of([kept.columns[key] for key in slicers]) if slicers else None,
        positions=kept.rows,
        source=table.name,
        remarks=table.remarks,
        notes=kept.notes,
        more=more,
    )


def _binary_truth(column: Column, positive: Any) -> tuple[Array, tuple[Any, Any]]:
    labels = encode(column)
    if len(labels.classes) > 2:
        raise extra_class_refusal(
            labels, "A binary task has two classes: correct or remove such rows."
        )
    pair = binary_pair(labels.classes, positive, column.name)
    return labels.flags(pair[1]), pair
