"""The command-line arguments that read a file as a call of `evaluate` did."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from cutline.inputs.arguments import Reading
from cutline.inputs.columns import Key
from cutline.inputs.predictions import DEFAULT_THRESHOLDS, SCALES, Prediction
from cutline.inputs.sources import is_path
from cutline.studies.request import Options, Request
from cutline.studies.study import Study


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111 (keeps links)


def _files(data: str | os.PathLike[str], truth_file: object) -> tuple[str, str | None]:
    """Both, as seen from the data's folder, so that a shared page shows no folder above it."""
    path = _absolute(data)
    folder = next(p for p in path.parents if path.exists() or not re.search(r"[*?[]", str(p)))
    name = str(path.relative_to(folder))
    if name.startswith(("-", "~")) and data != "-":
        name = f"./{name}"
    if not isinstance(truth_file, str | os.PathLike):
        return name, None
    truth = _absolute(truth_file)
    # On Windows, no relative path leads to another drive.
    return name, os.path.relpath(truth, folder) if truth.drive == folder.drive else truth.name


def _bins_option(name: object, bins: object) -> str | None:
    """How --bins says a column's bins, or None if they went by another name."""
    cuts = bins.get(name) if isinstance(bins, Mapping) else bins
    if isinstance(cuts, str | Real):
        return f"{name}={cuts}"
    # The last comma tells one edge from a number of shares.
    return f"{name}={','.join(map(str, cuts))}," if isinstance(cuts, Iterable) else None


def _option(name: str, values: object) -> Iterator[str]:
    flag = f"--{name.replace('_', '-')}"
    for value in values if isinstance(values, list | tuple) else [values]:
        if value is not None:
            yield from [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def _for_each(values: Mapping[str, object], models: int) -> list[str]:
    """An option's values by model: the bare value, if all the models have the same."""
    texts = {model: str(value) for model, value in values.items() if value is not None}
    if len(texts) == models and len(shared := set(texts.values())) == 1:
        return list(shared)
    return [f"{model}={text}" for model, text in texts.items()]


def _of_predictions(predictions: Mapping[str, Prediction], stated: Options) -> dict[str, list[str]]:
    """The options that differ by model, for predictions under the names that the command gives."""
    scales = {kind: scale for scale, kind in SCALES.items()}
    options: dict[str, Callable[[Prediction], object]] = {
        "scale": lambda pred: scales.get(pred.kind) if stated.scale else None,
        "direction": lambda pred: "lower" if pred.marker.is_lower else None,
        "categories": lambda pred: ",".join(pred.marker.categories) or None,
        "threshold": lambda pred: (
            None
            if pred.threshold == DEFAULT_THRESHOLDS.get(pred.kind)
            else pred.marker.category(pred.cut_off) or pred.cut_off
        ),
    }
    return {
        option: _for_each(
            {name: value(pred) for name, pred in predictions.items()}, len(predictions)
        )
        for option, value in options.items()
    }


class Call(NamedTuple):
    """A call of `evaluate` on a file, whose columns all went by name."""

    options: Options
    columns: Mapping[Key, str]  # without those to slice by
    pred: object
    bins: object
    binned: tuple[Key, ...]
    data: Path | str
    reading: Reading

    def _pred_columns(self, models: Sequence[str]) -> tuple[object, Sequence[str]] | None:
        """What --pred takes, and what the command will call the models; or None if it cannot."""
        if not isinstance(self.pred, Mapping):
            return self.pred, models
        names = [self.columns.get(("pred", model), "") for model in models]
        return (names, names) if all(names) and len(set(names)) == len(names) else None

    def arguments(self, study: Study) -> dict[str, list[str]]:
        """For each model, the file and options that choose for it among all, without slices.

        There are none if a command could not say the same.
        """
        options, settings, columns = self.options, study.settings, self.columns
        predictions = list(study.dataset.predictions.values())
        classes = [str(label) for label in options.classes or ()]
        categories = [name for pred in predictions for name in pred.marker.categories]
        binned = [_bins_option(columns[key], self.bins) for key in self.binned]
        if (
            (named := self._pred_columns(study.models)) is None
            or None in binned
            or any("," in name for name in classes)
            or any("," in name or "=" in name for name in categories)
        ):
            return {}
        pred, names = named
        file, truth_file = _files(self.data, self.reading.get("truth_file"))
        stated = {
            "truth": columns["truth"],
            "pred": pred,
            **_of_predictions(dict(zip(names, predictions, strict=True)), options),
            "task": options.task,
            "positive": options.positive,
            "classes": ",".join(classes) or None,
            "ignore": options.ignore and list(options.ignore),
            **{role: columns.get(role) for role in ("weight", "count", "fold")},
            "cluster": [name for key, name in columns.items() if "cluster" in (key, key[0])],
            "bins": binned,
            "prevalence": settings.prevalence,
            "level": None if settings.level == 0.95 else settings.level,
            "seed": settings.seed or None,
            "lang": None if settings.lang == "en" else settings.lang,
            **self.reading,
            "truth_file": truth_file,
        }
        words = [file, *(word for name, values in stated.items() for word in _option(name, values))]
        words += ["--drop-missing"] * options.drop_missing
        return {
            model: [*words, *_option("model", name if len(names) > 1 else None)]
            for model, name in zip(study.models, names, strict=True)
        }


def command_of(
    request: Request, data: str | os.PathLike[str], reading: Reading, pred: object, bins: object
) -> Callable[[Study], Mapping[str, Sequence[str]]] | None:
    """What gives the arguments once a report needs them. None if a column was given as values."""
    columns = {key: name for key, name in request.columns.items() if key not in request.slicers}
    if "truth" not in columns or not all(isinstance(name, str) for name in columns.values()):
        return None
    if is_path(truth_file := reading.get("truth_file")):  # the working folder may change
        reading = {**reading, "truth_file": _absolute(truth_file)}
    binned = tuple(key for key in request.bins if key in columns)
    options = request.options._replace(threshold=None)  # which may be a choice, with its rows
    file = "-" if data == "-" else _absolute(data)
    pred, bins = copy(pred), bins if binned else None
    return Call(options, columns, pred, bins, binned, file, reading).arguments
