"""Batches held in as little memory as the metrics allow."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.arrays import Floats, Integers
from cutline.engines.study import Part, Study
from cutline.engines.totals import TotalledStudy, Totals, means_for, totals_of
from cutline.errors import InputError, listing
from cutline.formulas import Metric, Reads, lookup
from cutline.inputs import batches
from cutline.inputs.arguments import UNNAMED, Named, by_model
from cutline.inputs.batches import SAMPLED_ROWS, Columns
from cutline.inputs.columns import Column, to_column
from cutline.inputs.dataset import Dataset, assemble, settled
from cutline.inputs.labels import encode_numbers
from cutline.inputs.predictions import check_threshold, scores_prediction
from cutline.inputs.request import Request, keyed
from cutline.inputs.rows import WEIGHT_RANGE, dropped_notes, keep_rows, rows_left
from cutline.inputs.settings import Settings
from cutline.inputs.sources import gather
from cutline.inputs.table import AmongSome
from cutline.inputs.tasks import BINARY, MULTICLASS, MULTILABEL, REGRESSION
from cutline.summaries.counts import flag

_FOLD_EVERY, _MOST_PENDING = 1 << 16, 256  # rows, and batches
_POWERS = "powers"  # the key of each row's sums of its weights to the powers 0 to 4


def _unplaced(row: int) -> str:
    return "one of the rows"


_SOME_ROW = AmongSome(_unplaced)


def _two_sided(column: Column, threshold: float | None, scale: str | None) -> Column:
    """Scores as one value on each side of the threshold. What could be labels stays as it is."""
    said, values = threshold is not None or scale is not None, column.values
    if column.levels is not None or (not said and (values == np.floor(values.astype(float))).all()):
        return column
    if (at := scores_prediction(column, scale, threshold).threshold) is None:
        raise InputError(
            f"{column.name} holds scores that are not probabilities, so counting needs threshold=."
        )
    sides = np.where(flag(values, at), np.nextafter(at, np.inf), np.nextafter(at, -np.inf))
    return Column(column.name, np.where((values == 0) | (values == 1), values, sides))


def _merge_alike(columns: Columns) -> Columns:
    """Rows that differ only in their weight, as one."""
    *described, powers = columns.values()
    codes: Integers = np.zeros(len(powers), np.int64)
    for column in described:
        own, levels = encode_numbers(column.values)
        codes = encode_numbers(codes.astype(np.int64) * len(levels) + own)[0]
        if (missing := column.missing()) is not None:
            codes = encode_numbers(2 * codes.astype(np.int64) + missing)[0]
    rows = np.empty(int(codes.max()) + 1, np.intp)
    rows[codes] = np.arange(len(codes))
    sums = np.transpose([np.bincount(codes, own) for own in powers.values.T])
    return batches.taken(columns, rows) | {_POWERS: Column(_POWERS, sums)}


class Accumulation:
    """Holds merged rows where they repeat, totals where those suffice, and otherwise the rows."""

    def __init__(self, metrics: Sequence[Metric], settings: Settings) -> None:
        self.names, self.settings = [metric.name for metric in metrics], settings
        of_labels = (Reads.COUNTS, Reads.CLASS_COUNTS, Reads.LABELS)
        self._counting = bool(metrics) and all(metric.reads in of_labels for metric in metrics)
        self._means = means_for(metrics) if metrics else None
        self._asked: Request | None = None
        self._pending: list[Columns] = []
        self._rows: list[Columns] = []
        self._merged: list[Columns] = []  # at most one batch
        self._totals: dict[Part, Totals] = {}
        self._dropped = self._waiting = 0

    def _adopt(self, asked: Request) -> None:
        if self._asked is not None and asked.columns.keys() != self._asked.columns.keys():
            raise InputError(
                f"This batch has {listing(asked.columns)}, but earlier ones have"
                f" {listing(self._asked.columns)}. Pass the same models, weights and slices each time."
            )
        if self._asked is not None and asked.options != self._asked.options:
            raise InputError(
                "These accumulators read their batches differently. Give them the same options."
            )

        def hollow(given: Any) -> Any:
            return Named.fromkeys(given) if isinstance(given, Named) else None

        models = {name: hollow(given) for name, given in asked.models.items()}
        self._asked = self._asked or asked._replace(
            truth=hollow(asked.truth), models=models, columns=dict.fromkeys(asked.columns)
        )

    def add(self, asked: Request) -> None:
        """A batch is checked whole before any of it is kept."""
        columns = gather(asked.columns, None, {})[0]
        if not any(map(len, columns.values())):
            return
        left, dropped = rows_left(columns, asked.options.drop_missing, asked.slicers)
        length = len(next(iter(columns.values())))
        if left is None or len(left):
            keep_rows(dict(columns), drop_missing=True, optional=asked.slicers)
            columns = batches.taken(columns, np.arange(length) if left is None else left)
            if self._counting:
                asked, columns = self._as_labels(asked, columns)
            if self._means is not None:
                assemble(asked := asked.having(task=REGRESSION), dict(columns))
            if self._asked is not None:
                held = next(iter([*self._pending, *self._rows, *self._merged]), {})
                batches.check_widths(
                    *([held[key], columns[key]] for key in held.keys() & columns.keys())
                )
            self._adopt(asked)
            self._pending.append(columns)
            self._waiting += length
        self._dropped += dropped
        if self._waiting >= max(
            _FOLD_EVERY, sum(len(own.get(_POWERS, ())) for own in self._merged)
        ):
            self.fold()
        elif len(self._pending) >= _MOST_PENDING:
            self._pending = [batches.joined(self._pending)]

    def _as_labels(self, asked: Request, columns: Columns) -> tuple[Request, Columns]:
        """Only the predicted class of each row matters, and that repeats."""
        options, names = asked.options, [name or UNNAMED for name in asked.models]
        thresholds = by_model(options.threshold, "threshold", names, check_threshold)
        scales = by_model(options.scale, "scale", names, str)
        keys = [keyed(("pred", name), given) for name, given in asked.models.items()]
        if any(len(own) > 1 or columns[next(iter(own))].values.ndim > 1 for own in keys):
            width = max(column.values[0].size for column in columns.values())
            numbered = (
                width > 2
                and "truth" in columns
                and columns["truth"].values.ndim == 1
                and columns["truth"].levels is None
            )
            if numbered and options.classes is None:  # a small batch may not show every class
                asked = asked.having(classes=list(range(width)))
            data = assemble(asked, dict(columns))
            if data.task == MULTILABEL:
                return asked, columns
            found = {key: column for key, column in columns.items() if key[0] != "pred"}
            for model, own in zip(asked.models, data.predictions.values(), strict=True):
                if data.task == BINARY:
                    values = own.values if own.kind == "labels" else flag(own.values, own.threshold)
                    column = Column(own.name, values.astype(float))
                else:
                    codes = own.values if own.values.ndim == 1 else own.values.argmax(axis=1)
                    column = to_column(np.array(data.classes, object)[codes], own.name)
                found["pred", model] = column
            binary = data.task == BINARY
            asked = asked._replace(models=dict.fromkeys(asked.models), columns=dict.fromkeys(found))
            return asked.having(
                task=data.task,
                classes=asked.options.classes if binary else data.classes,
                threshold=None,
                scale="probability" if binary else None,
            ), found
        if options.task != MULTICLASS:
            for name, (key,) in zip(names, keys, strict=True):
                columns[key] = _two_sided(columns[key], thresholds.get(name), scales.get(name))
        return asked, columns

    def merge(self, other: "Accumulation") -> None:
        if (other.names, other.settings) != (self.names, self.settings):
            raise InputError(
                "These accumulators differ in their metrics or settings. Make them alike."
            )
        if other._asked is not None:
            self._adopt(other._asked)
        self._pending += other._pending
        self._rows += other._rows
        self._merged += other._merged
        self._dropped += other._dropped
        self._add_totals(other._totals)
        self.fold()

    def _add_totals(self, totals: dict[Part, Totals]) -> None:
        for part, own in totals.items():
            self._totals[part] = self._totals[part].merged(own) if part in self._totals else own

    def fold(self) -> None:
        """Reduce the batches that are waiting."""
        asked, waiting = self._asked, self._pending
        if asked is None or not (waiting or len(self._merged) > 1):
            return
        columns = batches.joined(waiting, _SOME_ROW) if waiting else None
        if self._means is not None:
            if columns is not None:
                study = Study(self._checked(asked, columns), self.settings)
                self._add_totals(
                    {part: totals_of(study.sample(part), self._means) for part in study.parts()}
                )
            both = batches.joined([*self._merged, *filter(None, [columns])])
            named = {key: both[key] for key in (*asked.slicers, *both.keys() & {"weight", "count"})}
            self._merged = [
                batches.taken(
                    both, batches.telling_rows(named, asked.slicers) if named else np.arange(1)
                )
            ]
        elif columns is None or self._repeats(asked, columns):
            own = [] if columns is None else [self._with_powers(columns)]
            self._merged = [_merge_alike(batches.joined([*self._merged, *own]))]
        else:
            self._rows.append(columns)
        self._pending, self._waiting = [], 0

    def _repeats(self, asked: Request, columns: Columns) -> bool:
        judged = [
            own for key, own in columns.items() if key == "truth" or key[0] in ("truth", "pred")
        ]
        if any(column.values.ndim > 1 for column in judged) or asked.options.task == REGRESSION:
            return False
        return self._counting or not any(map(Column.has_fractions, judged))

    @staticmethod
    def _with_powers(columns: Columns) -> Columns:
        rest, length = dict(columns), len(next(iter(columns.values())))
        weight, count = (
            rest.pop(key).values.astype(np.float64) if key in rest else np.ones(length)
            for key in ("weight", "count")
        )
        powers = np.vander(weight, 5, increasing=True) * count[:, None]
        return rest | {_POWERS: Column(_POWERS, powers)}

    @staticmethod
    def _checked(asked: Request, columns: Columns) -> Dataset:
        if (
            "weight" in columns
            and not WEIGHT_RANGE[0] <= columns["weight"].extent()[1] <= WEIGHT_RANGE[1]
        ):
            raise InputError(
                "weight must be from 1e-40 to 1e40 to be added up in batches. Rescale it."
            )
        return assemble(asked, dict(columns))

    def _of_merged(self, asked: Request) -> Dataset:
        columns = batches.joined([*self._merged, *map(self._with_powers, self._rows)], _SOME_ROW)
        powers: Floats = columns.pop(_POWERS).values
        # What is inferred from how common values are must see them as common as they were.
        running = powers[:, 0].cumsum()
        marks = np.arange(0, running[-1], np.ceil(running[-1] / SAMPLED_ROWS))
        sampled = running.searchsorted(marks, "right")
        rows = np.append(
            sampled, np.setdiff1d(batches.telling_rows(columns, asked.slicers), sampled)
        )
        rows = np.random.default_rng(0).permutation(rows)
        asked = settled(
            asked, assemble(asked, batches.joined([batches.taken(columns, rows)], _SOME_ROW))
        )
        columns["count"] = Column("count", powers[:, 0])
        if "weight" not in asked.columns:
            return assemble(asked, columns)
        data = self._checked(
            asked, columns | {"weight": Column("weight", powers[:, 1] / powers[:, 0])}
        )
        return data._replace(weights=data.weights._replace(powers=powers[:, 2:]))

    def study(self) -> Study:
        self.fold()
        if (asked := self._asked) is None:
            raise InputError("There are no rows yet. Call update(truth, pred) first.")
        if self._means is not None:
            data = assemble(asked, dict(self._merged[0]))
        elif self._merged:
            data = self._of_merged(asked)
        else:
            data = assemble(asked, batches.joined(self._rows, _SOME_ROW))
        if self._counting:
            data = self._labelled(asked, data)
        data = data._replace(notes=(*dropped_notes(self._dropped), *data.notes))
        if self._means is None:
            study = Study(data, self.settings)
        else:
            study = TotalledStudy(data, self.settings, dict(self._totals), self._means)
        study.accumulated = list(map(lookup, self.names))
        study.only_named = self._counting or self._means is not None
        return study

    @staticmethod
    def _labelled(asked: Request, data: Dataset) -> Dataset:
        if data.task != MULTILABEL and len(data.predictions) < len(asked.models):
            raise InputError('Pass a column for each class as one model, as in {"model": columns}.')
        if data.task != BINARY:
            return data
        predictions = {
            model: own._replace(
                values=flag(own.values, own.threshold), kind="labels", threshold=0.5
            )
            for model, own in data.predictions.items()
            if own.threshold is not None
        }
        return data._replace(predictions=data.predictions | predictions)
