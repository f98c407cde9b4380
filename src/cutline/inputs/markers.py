"""The `direction` and `categories` options, and the scores that they turn into ranked numbers."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cutline.arrays import Array
from cutline.errors import InputError, listing, quote
from cutline.inputs.arguments import by_model
from cutline.inputs.columns import Column, as_numbers, plain, tidy
from cutline.inputs.predictions import Prediction, refuse_undefined
from cutline.inputs.settings import check_choice
from cutline.marker import PLAIN, Direction, Marker
from cutline.text import say

_ORDER_THEM = say(
    "Pass numbers; or, if these are ordered categories, list them from lowest to highest with"
    " categories= (--categories)."
)


def _direction(option: object) -> Direction:
    return (
        "lower" if check_choice("direction", option, ("higher", "lower")) == "lower" else "higher"
    )


def _categories(option: object) -> tuple[str, ...]:
    names: tuple[str, ...] = ()
    if isinstance(option, Iterable) and not isinstance(option, str | set | frozenset):
        names = tuple(str(tidy(plain(name))) for name in option)
    if len(set(names)) < max(len(names), 2):
        raise InputError(
            "categories must list two or more, each once, from lowest to highest, not {given}.",
            given=quote(option),
        )
    return names


def check_categories(option: object) -> object:
    """As tuples of names, which can be compared and pickled whatever they came in."""
    if isinstance(option, Mapping):
        return {model: _categories(names) for model, names in option.items()}
    return _categories(option)


def _as_floats(names: Sequence[str]) -> list[float] | None:
    try:
        return list(map(float, names))
    except ValueError:
        return None


def categories_of(column: Column, stated: Sequence[str] = ()) -> tuple[str, ...]:
    """A column's ordered categories. There are none if they are numbers, which order themselves."""
    names = tuple(stated or map(str, column.order or ()))
    if (numbers := _as_floats(names)) is None:
        return () if column.levels is None and column.order is None else names
    if numbers != sorted(numbers):
        raise InputError(
            "The categories of {name} are numbers, but not in rising order: {names}. Pass plain"
            ' numbers, with direction="lower" (--direction lower) if low ones mean positive.',
            name=column.name,
            names=listing(names),
        )
    return ()


def read_markers(
    direction: object, categories: object, threshold: object, models: Mapping[str, object]
) -> dict[str, Marker]:
    """The models whose options say that they are markers. One list of categories is for any text."""
    directions = by_model(direction, "direction", models, _direction)
    stated = by_model(categories, "categories", models, _categories)
    markers = {}
    for model, column in models.items():
        marker = Marker(directions.get(model, "higher"))
        if isinstance(column, Column) and column.values.ndim == 1:
            at = (
                threshold.get(model, threshold.get(""))
                if isinstance(threshold, Mapping)
                else threshold
            )
            # With no such sign, ordered categories may yet be predicted labels.
            is_cut = isinstance(at, str) or (at is not None and len(column.order or ()) > 2)
            if model in stated or marker.is_lower or (is_cut and column.levels is not None):
                marker = marker._replace(categories=categories_of(column, stated.get(model, ())))
        if marker != PLAIN or model in directions:
            markers[model] = marker
    return markers


def _numbered(column: Column, categories: Sequence[str]) -> Array:
    levels, codes = column.levels, column.values
    if levels is None:
        distinct, codes = np.unique(codes, return_inverse=True)
        levels = distinct.tolist()
    number_of = {name: number for number, name in enumerate(categories, 1)}
    numbers: Array = np.array([number_of.get(str(level), 0) for level in levels], np.int64)[codes]
    if not numbers.all():
        fix = say("The categories are {names}.", names=listing(categories, 20))
        raise column.refusal(numbers == 0, say("outside its categories"), fix)
    return numbers


def ranked_scores(column: Column, marker: Marker) -> Array:
    """Numbers that rise with the positive class."""
    if marker.categories:
        return marker.outward(_numbered(column, marker.categories))
    refuse_undefined(column := as_numbers(column, _ORDER_THEM))
    if column.values.dtype.kind == "f":
        return marker.outward(column.values)
    if max(map(abs, column.extent())) >= 2**63:
        raise InputError(
            "{name} holds whole numbers too large to be negated. Pass floats.", name=column.name
        )
    return marker.outward(column.values.astype(np.int64))


def marker_prediction(
    column: Column, marker: Marker, scale: str | None, threshold: float | None
) -> Prediction:
    """Plain scores, even within [0, 1]: a p-value there is no probability of either class."""
    if scale not in (None, "score"):
        raise InputError(
            'Ordered categories, and scores with direction="lower", cannot have the scale {scale}.'
            " Leave scale out; or, if {name} is for the negative class, pass 1 − probability or"
            " −logit, and no direction.",
            scale=quote(scale),
            name=column.name,
        )
    improbable = (
        say("{name} holds ordered categories, not probabilities.", name=column.name)
        if marker.categories
        else say('{name} holds scores, not probabilities: direction is "lower".', name=column.name)
    )
    at = None if threshold is None else marker.inward(threshold)
    return Prediction(
        ranked_scores(column, marker), "scores", at, column.name, improbable, marker=marker
    )
