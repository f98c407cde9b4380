"""The tables of `metrics` and `per_class`, built from arrays with no Python object a row."""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cutline.analysis.frames import class_names, frame_of
from cutline.analysis.selection import MetricNames
from cutline.analysis.tables.estimates import Estimator
from cutline.arrays import Array, Values
from cutline.inputs.groups import Names
from cutline.results.estimate import Estimate, Estimates
from cutline.studies.study import EVERY, Scope, Study

if TYPE_CHECKING:
    import polars as pl


class _Block(NamedTuple):
    """One model's rows of the table on one scope: by slice, then by any class, then by metric."""

    model: str
    scope: Scope
    by_metric: list[Estimates]
    shape: tuple[int, ...]


def metric_table(
    study: Study,
    names: MetricNames,
    models: object = None,
    slice: object = EVERY,
    interval: str | None = "auto",
    resamples: int = 1_000,
    per_class: bool = False,
) -> "pl.DataFrame":
    """A row for each model, slice, class if asked for, and metric, with an `Estimate`'s fields."""
    blocks: list[_Block] = []
    parts, scopes = study.parts(models, None), study.scopes(slice)
    for model, _ in parts:
        estimator = Estimator(study, names, model, interval, resamples, per_class=per_class)
        estimate = estimator.by_class if per_class else estimator.on
        for scope in scopes:
            by_metric = estimate(scope)
            shape = *np.shape(by_metric[0].value), len(by_metric)
            blocks.append(_Block(model, scope, by_metric, shape))
    if any(len(block.shape) > 1 for block in blocks):
        return _frame(study, blocks, per_class)
    rows = [
        Estimate(model, study.names(scope)[0], *estimates)
        for model, scope, by_metric, _ in blocks
        for estimates in by_metric
    ]
    return frame_of(rows, Estimate)


def _in_rows(blocks: Sequence[_Block], entries: Callable[[Estimates], Values], kind: type) -> Array:
    """A column of numbers, from each metric's entries."""
    column: Array = np.empty(sum(math.prod(block.shape) for block in blocks), kind)
    start = 0
    for block in blocks:
        rows = column[start : (start := start + math.prod(block.shape))].reshape(block.shape)
        for index, estimates in enumerate(block.by_metric):
            rows[..., index] = entries(estimates)
    return column


def _repeated(value: object, kind: "type[pl.DataType]", rows: int) -> "pl.Series":
    import polars as pl

    return pl.Series([value], dtype=kind).new_from_index(0, rows)


def _texts(blocks: Sequence[_Block], field: str) -> "pl.Series":
    import polars as pl

    first, *rest = (getattr(each, field) for block in blocks for each in block.by_metric)
    if not isinstance(first, np.ndarray) and all(text is first for text in rest):
        return _repeated(first, pl.String, sum(math.prod(block.shape) for block in blocks))
    texts: list[str | None] = [None]

    def codes(estimates: Estimates) -> Values:
        text = getattr(estimates, field)
        if not isinstance(text, np.ndarray):
            texts.append(text)
            return len(texts) - 1
        known, numbers = np.flatnonzero(text), np.zeros(text.shape, np.uint32)
        numbers.put(known, np.arange(len(texts), len(texts) + len(known)))
        texts.extend(text.take(known))
        return numbers

    rows = _in_rows(blocks, codes, np.uint32)
    return pl.Series(texts, dtype=pl.String)[pl.Series(rows)]


def _frame(study: Study, blocks: Sequence[_Block], per_class: bool) -> "pl.DataFrame":
    import polars as pl

    models, slices = pl.Series(dtype=pl.String), pl.Series(dtype=pl.String)
    for block in blocks:
        size, names = math.prod(block.shape), study.names(block.scope)
        named = names.series() if isinstance(names, Names) else pl.Series(names, dtype=pl.String)
        if size > len(names):
            named = named[np.arange(len(names), dtype=np.uint32).repeat(size // len(names))]
        models.append(_repeated(block.model, pl.String, size))
        slices.append(named)
    columns = {"model": models, "slice": slices}
    if per_class:
        classes = np.arange(len(study.dataset.classes))
        codes = _in_rows(blocks, lambda _: classes, np.uint32)
        columns["class"] = class_names(study)[codes]
    columns["metric"] = _texts(blocks, "metric")
    for field in ("value", "lower", "upper"):
        if getattr(blocks[0].by_metric[0], field) is None:
            columns[field] = _repeated(None, pl.Float64, len(models))
        else:
            columns[field] = pl.Series(_in_rows(blocks, attrgetter(field), float))
    columns["method"] = _texts(blocks, "method")
    columns["n"] = pl.Series(_in_rows(blocks, attrgetter("n"), np.int64))
    columns["note"] = _texts(blocks, "note")
    return pl.DataFrame(columns)
