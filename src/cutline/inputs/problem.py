"""What a task is given to read, and what it makes of it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Array, Label
from cutline.errors import quote
from cutline.inputs.columns import Column, as_numbers
from cutline.inputs.predictions import Prediction
from cutline.marker import Marker
from cutline.text import say

if TYPE_CHECKING:
    from cutline.inputs.queries import Queries
    from cutline.inputs.thresholds import ByLabel

Given: TypeAlias = Column | dict[Label, Column]  # one column or matrix, or named columns


class Problem(NamedTuple):
    """The columns of truth and predictions, and the options that say how to read them."""

    truth: Given
    models: Mapping[str, Given]
    positive: Label
    classes: list[Label] | None
    thresholds: Mapping[str, float]  # by model, as the scales are
    scales: Mapping[str, str]
    ignore: Sequence[Label]
    ordered: bool  # false where the order of `classes` is only that of some columns
    task_named: bool  # whether the caller named the task, which settles doubts
    label_thresholds: Mapping[str, "ByLabel"]  # by model
    column_order: Mapping[str, tuple[Label, ...]] | None = None  # as passed, if since rearranged
    audits: Mapping[str, Column] | None = None  # by model: people's scores of a few rows
    query: Column | None = None
    markers: Mapping[str, Marker] | None = None  # by model: any direction or categories stated

    def single_columns(self) -> dict[str, Column]:
        """The models that have one value a row."""
        return {
            model: given
            for model, given in self.models.items()
            if isinstance(given, Column) and given.values.ndim == 1
        }


class Target(NamedTuple):
    """The checked truth and predictions."""

    truth: Array
    predictions: dict[str, Prediction]
    classes: Sequence[Label] = ()
    ordered: bool = True  # whether the classes' order means something
    notes: Sequence[str] = ()  # what the user should know of how they were read
    queries: "Queries | None" = None  # if these have a row for each query, not for each item


def is_wide(given: Given) -> bool:
    return not isinstance(given, Column) or given.values.ndim == 2


def width(given: Given) -> int:
    return given.values[0].size if isinstance(given, Column) else len(given)


def as_matrix(given: Given, model: str) -> Column:
    """A model's columns of scores as one, with a row for each row."""
    if isinstance(given, Column):
        return given
    columns = list(given.values())
    values = np.stack([as_numbers(column).values for column in columns], axis=1)
    return Column(say("Model {name}", name=quote(model)), values, place=columns[0].place)
