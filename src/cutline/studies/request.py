"""What was asked for: which columns play which part, and what is said about them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cutline.arrays import Integers, Label
from cutline.errors import InputError
from cutline.inputs import arguments
from cutline.inputs.arguments import Named, Reading
from cutline.inputs.classes import check_classes, check_ignore
from cutline.inputs.columns import Column, Key
from cutline.inputs.groups import combined_ids
from cutline.inputs.markers import check_categories
from cutline.inputs.masks import Arguments, as_rows, item_numbers
from cutline.inputs.rows import LeftOut, rows_left
from cutline.inputs.settings import check_choice
from cutline.inputs.sources import ITEM, NO_BINS, BinsByKey, columns_in, named_roles, read
from cutline.inputs.table import Table
from cutline.tasks import TASKS
from cutline.tasks.identify import UnnamedTask
from cutline.text import say

if TYPE_CHECKING:
    from cutline.inputs.bins import Shares


def keyed(key: Key, given: object) -> dict[Key, object]:
    """One column under this key, or each of several named ones under the key and its name."""
    if not isinstance(given, Named):
        return {key: given}
    stem = (key,) if isinstance(key, str) else key
    return {(*stem, name): values for name, values in given.items()}


class Options(NamedTuple):
    task: str | None = None
    positive: Label = None
    classes: Any = None
    threshold: object = None
    scale: object = None
    drop_missing: bool = False
    ignore: Any = None
    direction: object = None
    categories: object = None
    one_model: bool | None = None  # whether the models are one model's classes, once that is known
    ordered: bool = True  # false where `classes` was only taken from the names of columns

    def checked(self) -> "Options":
        if self.task is not None:
            check_choice("task", self.task, TASKS)
        options = self
        if self.classes is not None:
            options = options._replace(classes=check_classes(self.classes))
        if self.ignore is not None:
            options = options._replace(ignore=check_ignore(self.ignore))
        if self.categories is not None:
            options = options._replace(categories=check_categories(self.categories))
        return options


class Request(NamedTuple):
    truth: object
    models: Mapping[str | None, object]
    slicers: tuple[Key, ...]  # the keys of the columns to slice by
    columns: dict[Key, Any]  # by key, the name or the values of every column
    options: Options
    notes: tuple[str, ...] = ()  # on how the arguments were read
    bins: BinsByKey = NO_BINS

    @property
    def audits(self) -> tuple[Key, ...]:
        """The keys of people's scores, which most rows lack."""
        return tuple([key for key in self.columns if key[0] == "audited"])

    def having(self, **options: Any) -> "Request":
        return self._replace(options=self.options._replace(**options))

    def rows_left(self, columns: dict[Key, Column]) -> tuple[Integers | None, LeftOut]:
        """The rows of these columns that count, unless all do."""
        optional = self.slicers + self.audits
        return rows_left(columns, self.options.drop_missing, optional, self.options.ignore)

    def columns_in(self, table: Table) -> dict[Key, Column]:
        """Its columns in a table, or in one batch of it."""
        return self.grouped(columns_in(table, self.columns, self.bins))

    def equal_shares(self) -> dict[Key, "Shares"]:
        if not self.bins:
            return {}
        from cutline.inputs.bins import Shares

        return {key: bins for key, bins in self.bins.items() if isinstance(bins, Shares)}

    def grouped(self, columns: dict[Key, Column]) -> dict[Key, Column]:
        """The columns as read, with equal shares cut, and with one column of clusters."""
        further = [key for key in columns if key[0] == "cluster"] if "cluster" in columns else []
        if not (further or self.equal_shares()):
            return columns
        rows = self.rows_left(columns)[0]
        factors = [
            columns[key].values.astype(np.float64) for key in ("weight", "count") if key in columns
        ]
        for key, shares in self.equal_shares().items():
            columns[key] = shares.cut(
                columns[key], rows, np.prod(factors, axis=0) if factors else None
            )
        if further:
            columns["cluster"] = combined_ids([columns["cluster"], *map(columns.pop, further)])
        return columns

    def as_one_model(self, name: str) -> "Request":
        """With what were several models as one model's column for each class."""
        models: dict[str | None, object] = {name: Named(self.models.items())}
        rest = {key: given for key, given in self.columns.items() if key[0] != "pred"}
        return self._replace(models=models, columns=rest | keyed(("pred", name), models[name]))


def _name_of(column: object) -> str | None:
    """A column's name in `data`, or a Series' own."""
    name = column if isinstance(column, str) else getattr(column, "name", None)
    return name if isinstance(name, str) and name else None


def _by_row(
    by: object, design: Mapping[str, object], bins: object, data: object
) -> tuple[dict[Key, object], tuple[Key, ...], BinsByKey]:
    """The columns beside the truth and predictions, the keys of those to slice by, and any bins."""
    columns: dict[Key, object] = {
        role: values for role, values in design.items() if values is not None and role != "cluster"
    }
    if by is None and bins is None and design.get("cluster") is None:
        return columns, (), NO_BINS
    names: dict[Key, str | None] = {}
    for role, given in (("cluster", design.get("cluster")), ("by", by)):
        for name, values in arguments.slicers_of(given, data).items():
            key: Key = role if role == "cluster" and role not in columns else (role, name)
            columns[key] = values
            names[key] = _name_of(values) if name is None else str(name)
    slicers = tuple(key for key in names if key[0] == "by")
    if bins is None:
        return columns, slicers, NO_BINS
    from cutline.inputs.bins import bins_by_key

    return columns, slicers, bins_by_key(bins, names)


def grouping_columns(
    truth: Column | None, stated: Mapping[str, Any], data: object
) -> dict[str, Any]:
    """`by` and `cluster` among these keywords of `evaluate`, as they are once binned and combined."""
    design = {role: stated.get(role) for role in ("weight", "count", "cluster")}
    by_row, slicers, bins = _by_row(stated.get("by"), design, stated.get("bins"), data)
    ignore = None if truth is None else stated.get("ignore")
    options = Options(drop_missing=stated.get("drop_missing", False), ignore=ignore).checked()
    if truth is not None:
        by_row = {"truth": truth, **by_row}
    named = data is not None and any(isinstance(given, str) for given in by_row.values())
    table = read(data, named_roles(by_row, bins), {}, None) if named else Table({})
    columns = Request(truth, {}, slicers, by_row, options, (), bins).columns_in(table)
    grouping: dict[str, object] = (
        {"by": {key[1]: columns[key] for key in slicers}} if slicers else {}
    )
    return grouping | {role: columns[role] for role in ("cluster",) if role in columns}


def request(
    truth: object,
    pred: object,
    by: object,
    design: Mapping[str, object],
    options: Options,
    data: object,
    reading: Reading,
    bins: object = None,
) -> Request:
    """`design` holds the weight, count, cluster and fold, or None for each."""
    if (
        options.task is not None
        and "query" in TASKS[options.task].options
        and "query" not in design
    ):
        raise InputError(
            "A {task} task needs each row's query. Pass query= (--query) to evaluate.",
            task=options.task,
        )
    no_truth = truth is None and options.task is not None and not TASKS[options.task].has_truth
    true_columns = Named() if no_truth else arguments.columns_of(truth, data, reading, "truth")
    models: Mapping[str | None, object] = arguments.models_of(pred, data, reading)
    by_row: Mapping[Key, object]
    by_row, slicers, binned = _by_row(by, design, bins, data)
    notes: tuple[str, ...] = ()
    one_a_row = getattr(truth, "ndim", 0) == 1 and getattr(truth, "dtype", None) != "O"
    if not (one_a_row or no_truth or isinstance(truth, str)):
        given = Arguments(true_columns, models, by_row, bool(options.ignore))
        rules = UnnamedTask() if options.task is None else TASKS[options.task]
        true_columns, models, by_row, _, lengths = as_rows(given, rules)
        if lengths:
            notes = (say("Each cell of the truth counts as a row."),)
            if "cluster" not in by_row:
                by_row = {**by_row, ITEM: item_numbers(lengths)}
    columns = keyed("truth", true_columns)
    for model, values in models.items():
        columns |= keyed(("pred", model), values)
    columns.update(by_row)
    return Request(true_columns, models, slicers, columns, options, notes, binned)
