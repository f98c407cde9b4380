"""Whether several columns of predictions are several models, or one model's classes."""

from collections.abc import Mapping, Sequence

import numpy as np

from cutline.arrays import Label
from cutline.inputs.arguments import Matched
from cutline.inputs.classes import names_as_classes
from cutline.inputs.columns import FIRST_ROWS, Column
from cutline.inputs.doubts import FEW_CLASSES
from cutline.inputs.labels import encode
from cutline.inputs.problem import Given, is_wide


def _add_up_to_one(columns: Sequence[Column]) -> bool:
    return all(map(Column.in_unit_range, columns)) and np.allclose(
        sum(column.values[:FIRST_ROWS] for column in columns), 1, atol=0.05
    )


def are_class_columns(
    truth: Given, models: Mapping[str, Given], classes: Sequence[Label] | None
) -> bool:
    """Whether what could be several models is one model's column for each class or label."""
    columns = [given for given in models.values() if isinstance(given, Column)]
    if len(columns) < max(len(models), 2) or any(is_wide(c) or c.holds_lists() for c in columns):
        return False
    if not isinstance(truth, Column) or is_wide(truth) or truth.holds_lists():
        return True
    if any(column.levels is not None for column in columns):
        return False
    if truth.distinct_at_first() > max(2 * len(models), FEW_CLASSES):
        return False
    scored = any(map(Column.has_fractions, columns))
    # In model_0 and model_1 the numbers name models, unless their values add up as probabilities do.
    adds_up = scored and _add_up_to_one(columns)
    if classes is not None and len(classes) == len(models) and adds_up:
        return True
    patterned = adds_up or (scored and truth.levels is not None)
    return names_as_classes(list(models), encode(truth).classes, patterned) is not None


def models_in_patterns(
    truth: Given,
    columns: Mapping[str, Given],
    names: Mapping[str | None, object],
    has_classes: bool,
) -> Mapping[str, Given]:
    """The models, with each pattern's columns named after their classes or made models of their own."""
    if Matched not in map(type, names.values()):
        return columns
    if truth != {} and (not isinstance(truth, Column) or is_wide(truth)):
        return columns
    models = dict(columns)
    for model, by_star in columns.items():
        if not isinstance(by_star, dict) or not isinstance(matched := names.get(model), Matched):
            continue
        classes = (
            encode(truth).classes if isinstance(truth, Column) and not truth.has_fractions() else []
        )
        if classes and names_as_classes(list(by_star), classes):
            continue
        in_full = {matched[star]: column for star, column in by_star.items()}
        if classes and names_as_classes(list(in_full), classes):
            models[model] = in_full  # as when "oak-*" matches the class oak-red
        elif truth == {} or _are_models(list(in_full.values()), len(classes), has_classes):
            del models[model]
            models |= in_full
    return models


def _are_models(columns: list[Column], true_classes: int, has_classes: bool) -> bool:
    """Whether columns that are not named after the classes could not be their scores either."""
    if any(column.levels is not None or is_wide(column) for column in columns):
        return True
    if has_classes:
        return False
    if not true_classes or not any(map(Column.has_fractions, columns)):
        return True
    if all(map(Column.in_unit_range, columns)):
        return true_classes <= 2 and not _add_up_to_one(columns)
    return len(columns) != true_classes
