"""The `threshold` option: for all models or for each, and for all labels or for each."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import NamedTuple, Protocol, TypeAlias

from cutline.arrays import Label
from cutline.errors import InputError, quote
from cutline.inputs.arguments import by_model
from cutline.inputs.columns import plain
from cutline.inputs.predictions import check_threshold
from cutline.inputs.settings import check_choice
from cutline.marker import PLAIN, Marker


class Chosen(Protocol):
    """What `choose_threshold` gives."""

    @property
    def threshold(self) -> float | None: ...


_OfModel: TypeAlias = float | str | Chosen | Iterable[float] | Mapping[Label, float]
ThresholdOption: TypeAlias = _OfModel | Mapping[str, _OfModel] | None


class ByLabel(NamedTuple):
    """Thresholds of labels, which are known only once the columns have been read."""

    values: tuple[float, ...]
    names: tuple[str, ...] | None  # None if they are in the labels' order

    def in_order(self, labels: Sequence[Label], default: float | None) -> tuple[float, ...]:
        """One for each label. Those that were not named have the model's `default`."""
        if self.names is None:
            if len(self.values) != len(labels):
                raise InputError(
                    "threshold has {n_values:,} numbers, but there are {n_labels:,} labels.",
                    n_values=len(self.values),
                    n_labels=len(labels),
                )
            return self.values
        thresholds = dict.fromkeys(map(str, labels), default)
        for name, value in zip(self.names, self.values, strict=True):
            thresholds[check_choice("A model or label in threshold", name, thresholds)] = value
        for name, threshold in thresholds.items():
            if threshold is None:
                raise InputError(
                    "The scores are not probabilities, so the label {name} needs a threshold too.",
                    name=quote(name),
                )
        return tuple(map(check_threshold, thresholds.values()))

    def refuse(self, models: Collection[str]) -> None:
        """For a task with no labels, where a name that is no model's is a slip."""
        for name in self.names or ():
            check_choice("A model in threshold", name, models)
        raise InputError(
            "threshold must be a number. Only a multilabel task takes one for each label."
        )


def own_threshold(option: object, marker: Marker, name: str = "threshold") -> float:
    """One threshold in a model's own units, from a number, a category's name or a choice."""
    if (direction := getattr(option, "direction", None)) is not None:
        if direction != marker.direction:
            raise InputError(
                "The threshold was chosen with direction={direction}. Evaluate with that too.",
                direction=quote(direction),
            )
        option = getattr(option, "category", None) or getattr(option, "threshold", None)
    if marker.categories and option is not None:
        return marker.number_of(plain(option))
    return check_threshold(option, name)


def _read(option: object, marker: Marker) -> float | ByLabel:
    option = getattr(option, "by_label", option)  # a choice stands for its thresholds
    if isinstance(option, Mapping) or hasattr(option, "items"):  # a pandas Series has names too
        names = tuple(str(name) for name, _ in option.items())
        return ByLabel(tuple(check_threshold(value) for _, value in option.items()), names)
    if isinstance(option, Iterable) and not isinstance(plain(option), str | Real):
        return ByLabel(tuple(map(check_threshold, option)), None)
    return own_threshold(option, marker)


def read_thresholds(
    option: object, models: Collection[str], markers: Mapping[str, Marker]
) -> tuple[dict[str, float], dict[str, ByLabel]]:
    """By model: its one threshold, and those of its labels.

    A key that is no model is a label, and the key "" stands for each model that is not named.
    """
    if option is None:
        return {}, {}
    if hasattr(option, "direction") and (chosen := getattr(option, "model", "")) in models:
        option = {chosen: option}  # a choice is for its own model alone
    of_labels = {}
    if isinstance(option, Mapping):
        if "" in option and "" not in models:
            named = {key: value for key, value in option.items() if key != ""}
            option = dict.fromkeys(models, option[""]) | named
        of_labels = {key: value for key, value in option.items() if str(key) not in models}
        option = {key: value for key, value in option.items() if str(key) in models}
    if isinstance(option, Iterator):
        option = list(option)  # each model reads it
    stated = by_model(option, "threshold", models, lambda value: value)
    read = {model: _read(value, markers.get(model, PLAIN)) for model, value in stated.items()}
    by_label = {model: value for model, value in read.items() if isinstance(value, ByLabel)}
    if of_labels:
        if by_label or any(isinstance(value, Iterable) for value in of_labels.values()):
            check_choice("A model in threshold", str(next(iter(of_labels))), models)
        values = tuple(map(check_threshold, of_labels.values()))
        by_label = dict.fromkeys(models, ByLabel(values, tuple(map(str, of_labels))))
    return {model: at for model, at in read.items() if not isinstance(at, ByLabel)}, by_label
