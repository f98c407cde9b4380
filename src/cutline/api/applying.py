"""Applying a saved rule to a file, a batch of rows at a time."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
import polars.selectors as cs

from cutline.api.keeping import Outcomes
from cutline.arrays import Array, Label
from cutline.errors import InputError, listing, quote
from cutline.inputs import files
from cutline.inputs.arguments import Named, columns_of
from cutline.inputs.classes import names_as_classes
from cutline.inputs.columns import Column, as_numbers, to_column
from cutline.inputs.files.appending import open_copy
from cutline.inputs.files.header import absent
from cutline.inputs.table import Role, Table
from cutline.recalibration import Scale
from cutline.rules.decisions import Calibration, Classifier, LabelThresholds
from cutline.rules.format import AnyRule
from cutline.rules.scores import BadScore, by_name, check_logits
from cutline.text import say
from cutline.views.render.files import another_kind, check_destination
from cutline.views.render.machine import guarded, guarded_text

_ROWS, _CELLS = 1 << 18, 1 << 22  # in a batch, at most


def _outcomes(rule: Classifier) -> pl.Series:
    """What to write for each class, and last for no answer. A column has one type."""
    labels = [f"not {rule.classes[1]}" if label is None else label for label in rule.classes]
    typed = len(set(map(type, labels))) == 1 and np.array(labels).dtype.kind in "bif"
    return pl.Series([*(labels if typed else map(str, labels)), None])


def _column(table: Table, name: str) -> Column:
    column = to_column(table.columns[name], say("Column {name}", name=quote(name)), wide=True)
    column.place = table.place
    return column


class Application:
    """A rule and a file, checked against each other before anything is written."""

    def __init__(
        self,
        rule: AnyRule,
        file: str,
        pred: Sequence[str] | None,
        scale: Scale | None,
        column: str | None,
        reading: Mapping[str, str],
    ) -> None:
        self.rule, self.file, self.scale, self.reading = rule, file, scale, dict(reading)
        self.options = files.FileOptions(**self.reading)  # type: ignore[arg-type]
        self.score_classes = rule.scores.columns or rule.classes
        self.pred = self.columns_for(pred or [self._named_as_model()], self.score_classes, "--pred")
        if len(self.pred) > 1 and not rule.needs_each_class:
            raise InputError(
                "This rule takes one column of scores: those for {label}.",
                label=quote(rule.classes[1]),
            )
        self.copy = open_copy(file, self.pred, self.options)
        name = column or ("calibrated" if isinstance(rule, Calibration) else "decision")
        self.added = [name]
        if rule.gives_each_class:
            self.added = [f"{name}_{label}" for label in self.score_classes]
        if self.copy.is_spreadsheet:
            self.added = guarded_text(self.added)
        if present := sorted(set(self.added) - set(absent(self.added, self.copy.names))):
            raise InputError(
                "{file} already has a column {present}. Name the new one with --column.",
                file=file,
                present=quote(present[0]),
            )

    def _named_as_model(self) -> str:
        """The model's column; or its pattern, since the model of "p_*" is called p."""
        model = self.rule.model
        names = open_copy(self.file, [model], self.options).names
        if not absent([model], names):
            return model
        if self.rule.needs_each_class and any(name.startswith(f"{model}_") for name in names):
            return f"{model}_*"
        raise InputError(
            "Name the scores with --pred. The rule is for {model}, and {file} has {names}.",
            model=quote(model),
            file=self.file,
            names=listing(names, 60),
        )

    def columns_for(self, given: Sequence[str], classes: Sequence[Label], option: str) -> list[str]:
        """One column, or one for each of the classes: matched by name, or else by position."""
        names = given[0] if len(given) == 1 else list(given)
        named = columns_of(names, self.file, self.reading, option)
        if not isinstance(named, Named):
            return [str(named)]
        of_columns = names_as_classes(list(named), classes) or by_name(named, classes)
        if len(named) != len(classes) or set(of_columns) != set(classes):
            raise InputError(
                "{option} names the columns {named}, which are not one for each of the rule's "
                "classes, {classes}.",
                option=option,
                named=listing(named.values()),
                classes=listing(classes),
            )
        by_class = dict(zip(of_columns, map(str, named.values()), strict=True))
        return [by_class[label] for label in classes]

    def destination(self, path: Path, rule_file: Path) -> Path:
        """Of existing files, only an earlier output may be replaced: it has this one's columns."""
        target = check_destination(path, [rule_file, *files.input_paths(self.file)])
        self.copy.check_name(target)
        if target.is_file() and target.stat().st_size:
            options = files.FileOptions(separator=self.options.separator)
            try:
                names = open_copy(target, self.added, options).names
            except InputError:
                names = []
            if {*names, ""} != {*self.copy.names, *self.added, ""}:
                raise another_kind(target)
        return target

    def write(self, out: BinaryIO, outcomes: Outcomes | None = None) -> None:
        """Write the file with the new columns. `outcomes` is shown each batch's decisions."""
        with files.Snapshot(self.file).unchanged():
            self.copy.write(self._batches(outcomes), out)

    def _scores(self, table: Table) -> Array:
        columns = [_column(table, name) for name in self.pred]
        if not self.rule.scores.categories:
            columns = list(map(as_numbers, columns))
        for name, column in zip(self.pred, columns, strict=True):
            if (missing := column.missing()) is not None:
                row = int(np.argwhere(missing)[0, 0])
                raise InputError(
                    "Column {name} is empty or not a number at {place}. Fill in or remove such "
                    "rows.",
                    name=quote(name),
                    place=table.place(row),
                )
        values = [
            column.values if column.levels is None else np.array(column.levels, str)[column.values]
            for column in columns
        ]
        return values[0] if len(values) == 1 else np.column_stack(values)

    def _decide(self, scores: Array) -> tuple[Array, pl.DataFrame]:
        """The decisions as numbers, and as the new columns."""
        rule, scale = self.rule, self.scale or self.rule.scores.scale
        if scores.ndim == 1 and rule.needs_each_class:  # or a few rows could pass for one
            raise InputError(
                "This rule takes a score for each of {score_classes}. Repeat --pred, or give a "
                'pattern such as "p_*".',
                score_classes=listing(self.score_classes),
            )
        if isinstance(rule, Classifier):
            codes = rule.codes(scores, scale=scale)
            written = _outcomes(rule).to_frame(self.added[0])
            if self.copy.is_spreadsheet:
                written = written.with_columns(guarded(cs.string()).name.keep())
            return codes, written[codes]
        decide = rule.predict if isinstance(rule, LabelThresholds) else rule.apply
        values = decide(scores, scale=scale).reshape(len(scores), -1)
        return values, pl.DataFrame(values, self.added, orient="row")

    def _batches(self, outcomes: Outcomes | None) -> Iterator[pl.DataFrame]:
        role = Role.LABEL if self.rule.scores.categories else Role.EITHER
        wanted = dict.fromkeys(self.pred, role) | (outcomes.wanted if outcomes else {})
        rows = min(_ROWS, _CELLS // max(len(self.copy.names), len(self.score_classes)) + 1)
        # The scale is judged on the whole file: a sorted one has stretches of logits in [0, 1].
        telling: Array = np.empty(0)
        for table in files.read_batches(self.file, wanted, self.options, rows):
            scores = self._scores(table)
            try:
                decisions, frame = self._decide(scores)
            except BadScore as error:
                raise InputError(error.at(table.place)) from None
            if self.rule.scores.scale == "logit":
                some = scores.ravel()[: 0 if len(telling) else None]
                telling = np.concatenate([telling, some, [scores.min(), scores.max()]])
            if outcomes:
                outcomes.add(table, decisions)
            has_commas = self.options.decimal == "," or "decimal comma" in table.remarks
            if self.copy.is_spreadsheet and has_commas:
                frame = frame.with_columns(cs.float().cast(pl.String).str.replace(r"\.", ","))
            yield frame
        if self.scale is None and self.rule.scores.scale == "logit":
            check_logits(telling)
