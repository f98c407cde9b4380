"""A file for each model, or the truth in a file of its own, matched one to one on an id."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.errors import InputError, listing, quote
from cutline.inputs.files.batches import ALL_ROWS
from cutline.inputs.files.header import absent
from cutline.inputs.files.numbers import Interpreter
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.parts import Parts
from cutline.inputs.files.paths import Source
from cutline.inputs.table import Role, Table
from cutline.text import say

_BETWEEN_IDS = "\x1f"  # parts the columns of a compound id


def in_truth_file(name: str) -> str:
    """Asks for the truth file's column, beside a column of the same name in the predictions."""
    return f"{name} (of the truth file)"


def in_model_file(name: str, model: str) -> str:
    """Asks for the column of one model's file."""
    return f"{name} (of model {model})"


class _Side(NamedTuple):
    """One file of a join."""

    table: Table
    ids: pl.Series


def read_joined(
    source: Source, wanted: Mapping[str, Role], truth: str | None, options: FileOptions
) -> Table:
    """Rows keep the order of the first file. Under `drop_missing`, unmatched rows lack values."""
    suffixes = [in_model_file("", model) for model in options.model_files] or [""]
    of_truth = [] if options.truth_file is None else [len(suffixes)]
    suffixes += [in_truth_file("") for _ in of_truth]
    owners = {
        name: (file, name.removesuffix(suffix))
        for name in wanted
        for file, suffix in enumerate(suffixes)
        if suffix and name.endswith(suffix)
    }
    stored = {name: owners[name][1] if name in owners else name for name in wanted}
    files = [Parts(each, [*options.ids, *stored.values()], options) for each in options.all(source)]

    def holders(name: str) -> list[int]:
        """The files to read a column from. The truth file has the truth, and what others lack."""
        if name in owners:
            return [owners[name][0]]
        if name == truth and of_truth:
            return of_truth
        holding = [file for file, parts in enumerate(files) if not absent([name], parts.names)]
        return [file for file in holding if file not in of_truth] or holding or [0]

    origins = {name: holders(name) for name in wanted}
    sides = [
        _read(parts, {stored[n]: wanted[n] for n in wanted if file in origins[n]}, options)
        for file, parts in enumerate(files)
    ]
    rows = _matched(sides, options.drop_missing)
    columns = {
        name: _agreed(stored[name], [(sides[file], rows[file]) for file in origins[name]])
        for name in wanted
    }
    remarks = [*sides[0].table.remarks]
    for side in sides[1:]:
        joined = say("joined with {file} on {on}", file=side.table.name, on=", ".join(options.ids))
        remarks += [joined, *side.table.remarks]
    place = _place([side.table.place for side in sides], rows)
    return Table(columns, sides[0].table.name, place, tuple(dict.fromkeys(remarks)))


def _place(
    places: Sequence[Callable[[int], str]], rows: Sequence[pl.Series]
) -> Callable[[int], str]:
    def place(row: int) -> str:
        first, *others = (
            of(own[row]) for of, own in zip(places, rows, strict=True) if own[row] is not None
        )
        return f"{first} ({', '.join(others)})" if others else first

    return place


def _matched(sides: Sequence[_Side], keep_unmatched: bool) -> list[pl.Series]:
    """For each file, its row for every id in any of them; null where it has none."""
    ids = [side.ids for side in sides]
    if len({each.dtype for each in ids}) > 1:
        ids = [each.cast(pl.String) for each in ids]
    every = ids[0].to_frame("id")
    rows = [pl.int_range(len(every), dtype=pl.UInt32, eager=True)]
    fix = "Give the files the same ids, or pass drop_missing=True (--drop-missing)."
    for side, own in zip(sides[1:], ids[1:], strict=True):
        if own.equals(every["id"]):  # files are often saved in one order
            rows.append(pl.int_range(len(every), dtype=pl.UInt32, eager=True))
            continue
        numbered = own.to_frame("id").with_row_index()
        matches = every.join(numbered, "id", "left", maintain_order="left")["index"]
        if not keep_unmatched:
            _check(sides[0], matches.is_null(), say("not in {file}", file=side.table.name), fix)
        if matches.count() < len(own):
            unmatched = ~numbered["index"].is_in(matches.drop_nulls().implode())
            if not keep_unmatched:
                _check(side, unmatched, say("not in {file}", file=sides[0].table.name), fix)
            further = numbered.filter(unmatched)
            every, matches = every.vstack(further.select("id")), matches.append(further["index"])
        rows.append(matches)
    return [own.extend_constant(None, len(every) - len(own)) for own in rows]


def _agreed(name: str, holders: Sequence[tuple[_Side, pl.Series]]) -> pl.Series:
    """A column that one or more files hold, which must say the same of each id that they share."""
    (first, first_rows), *others = holders
    column: pl.Series = first.table.columns[name].gather(first_rows)
    for side, rows in others:  # an id that the first file lacks is dropped in any case
        theirs = side.table.columns[name].gather(rows)
        in_both = rows.is_not_null() & first_rows.is_not_null()
        if len(differing := (in_both & ~_same(column, theirs)).arg_true()):
            row = differing[0]
            raise InputError(
                "Column {name} differs between the files for {n_differing:,} of their ids: {place}"
                " has {value}, but {their_place} has {theirs}. Check that the ids mean the same "
                "rows, or keep the column in one file.",
                name=quote(name),
                n_differing=len(differing),
                place=first.table.place(first_rows[row]),
                value=quote(column.item(row)),
                their_place=side.table.place(rows[row]),
                theirs=quote(theirs.item(row)),
            )
    return column


def _same(first: pl.Series, second: pl.Series) -> pl.Series:
    """Row by row, whatever type each file stored them in."""
    if first.dtype == second.dtype != pl.String:
        return first.eq_missing(second)
    if first.dtype.is_float() and second.dtype.is_float():
        return first.cast(pl.Float32).eq_missing(second.cast(pl.Float32))
    if first.dtype.is_nested() or second.dtype.is_nested():
        return pl.Series(list(map(operator.eq, first.to_list(), second.to_list())))
    return _spelled(first).eq_missing(_spelled(second))


def _spelled(values: pl.Series) -> pl.Series:
    """In one spelling: 7, "7" and 7.00 match, "007" does not."""
    text = values.cast(pl.String).str.strip_chars()
    # Rewriting takes several times as long as seeing that there is no need.
    if (text.str.len_bytes() != text.str.len_chars()).any():
        text = text.str.normalize("NFC")
    if text.str.contains(".0", literal=True).any():
        text = text.str.replace(r"^(-?[0-9]+)\.0+$", "${1}")
    return text.replace("", None)


def _read(parts: Parts, wanted: Mapping[str, Role], options: FileOptions) -> _Side:
    (stretch,) = parts.read({**wanted, **dict.fromkeys(options.ids, Role.LABEL)}, ALL_ROWS)
    table = stretch.as_table(parts.name)
    ids, *further = (_ids(table, name) for name in options.ids)
    if further:
        ids = pl.select(pl.concat_str([ids, *further], separator=_BETWEEN_IDS)).to_series()
    ids = ids.alias(", ".join(options.ids))
    fix = "Keep one row for each id, or pass columns that are unique together as on= (--on)."
    if ids.n_unique() < len(ids):
        _check(_Side(table, ids), ~ids.is_first_distinct(), "repeated", fix)
    return _Side(Interpreter(wanted, options).read(stretch).as_table(parts.name), ids)


def _ids(table: Table, name: str) -> pl.Series:
    ids: pl.Series = table.columns[name].alias(name)
    if ids.dtype.is_nested() or ids.dtype in (pl.Binary, pl.Duration):
        raise InputError(
            "Column {name} of {table} holds no ids. Change on= (--on).",
            name=quote(name),
            table=table.name,
        )
    if ids.dtype.is_float():
        ids = ids.fill_nan(None)
        exact_below = 2 ** (np.finfo(ids.head(0).to_numpy().dtype).nmant + 1)
        fix = "Save ids as integers or text."
        _check(_Side(table, ids), ids.abs() >= exact_below, "too large for a float to hold", fix)
    if ids.dtype == pl.String:  # integers are matched several times as quickly
        whole = ids.cast(pl.Int64, strict=False)
        ids = whole if not whole.has_nulls() and whole.cast(pl.String).equals(ids) else ids
    if not ids.dtype.is_integer():
        ids = _spelled(ids)
    _check(_Side(table, ids), ids.is_null(), "empty", "Give every row an id.")
    return ids


def _check(side: _Side, bad: pl.Series, problem: str, fix: str) -> None:
    if count := len(rows := bad.arg_true()):
        example = side.ids[rows[0]]
        parts = example.split(_BETWEEN_IDS) if isinstance(example, str) else [example]
        raise InputError(
            "Column {ids} of {table} has {count:,} ids that are {problem}, such as {parts} at "
            "{place}. {fix}",
            ids=quote(side.ids.name),
            table=side.table.name,
            count=count,
            problem=say(problem),
            parts=listing(parts),
            place=side.table.place(rows[0]),
            fix=say(fix),
        )
