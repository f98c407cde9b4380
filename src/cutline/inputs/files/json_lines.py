"""JSON Lines: one object a line. Single values are read as text, so no type is guessed."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial, reduce
from itertools import islice
from typing import Any, NamedTuple

import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.files.batches import Columns, Stretch, shifted
from cutline.inputs.files.blocks import Block, estimated_lines, parsed_blocks
from cutline.inputs.files.decoding import lines
from cutline.inputs.files.header import ROWS_SEARCHED, absent, locate
from cutline.inputs.files.storage import File
from cutline.inputs.table import Role
from cutline.text import say

_Keys = tuple[str, ...]  # the way from a row to one of its values
_ROWS_SEARCHED_AT_MOST = 100 * ROWS_SEARCHED  # some writers leave out null values
_AT_ONCE = 1 << 12
_DEEPEST = 16
_TEXT, _NUMBERS, _LABELS = pl.String(), pl.List(pl.Float64), pl.List(pl.String)


class _Field(NamedTuple):
    keys: _Keys
    dtype: pl.DataType


class JsonLines:
    def __init__(self, file: File, hints: Collection[str], unit: str = "line") -> None:
        self.file, self.unit = file, unit
        self._check_has_rows()
        self.keys = self._keys(ROWS_SEARCHED)
        if absent(hints, list(map(".".join, self.keys))):
            self.keys = self._keys(_ROWS_SEARCHED_AT_MOST)
        self.names = list(map(".".join, self.keys))

    def estimated_rows(self) -> int:
        return estimated_lines(self.file)

    def types(self, wanted: Collection[str]) -> dict[str, pl.DataType]:
        return {name: field.dtype for name, field in self._fields(wanted).items()}

    def read(self, wanted: Mapping[str, Role], rows: int) -> Iterator[Stretch]:
        fields, done = self._fields(wanted), 0
        for columns in parsed_blocks(self.file, 0, partial(_parse, fields), rows):
            if columns is None:
                yield from self._walk(fields, done)
                return
            yield (stretch := Stretch(columns, shifted(self._place, done)))
            done += stretch.height

    def _walk(self, fields: Mapping[str, _Field], done: int) -> Iterator[Stretch]:
        """The remaining rows one by one, since Polars names no line and rejects Python's NaN."""
        rows = (
            [self._cell(line, row, field) for field in fields.values()]
            for line, row in self._rows(done)
        )
        while some := list(islice(rows, _AT_ONCE)):
            columns = {
                name: pl.Series(cells, dtype=field.dtype)
                for (name, field), cells in zip(
                    fields.items(), zip(*some, strict=True), strict=True
                )
            }
            yield Stretch(columns, shifted(self._place, done))
            done += len(some)

    def _cell(self, line: int, row: object, field: _Field) -> object:
        value = _value(row, field.keys)
        is_single = not isinstance(value, list | dict)
        if (field.dtype == _TEXT and is_single) or value is None or value != value:
            return _text(value)
        if isinstance(value, list) and field.dtype == _LABELS:
            return list(map(_text, value))
        try:
            is_list = isinstance(value, list) and field.dtype == _NUMBERS
            if is_list and not any(isinstance(item, str) for item in value):
                return [None if item is None else float(item) for item in value]
        except (TypeError, OverflowError):
            pass
        raise InputError(
            "Column {keys} has {value} at {unit} {line} of {file}. Give every row one value, or "
            "every row a list of numbers or of labels.",
            keys=quote(".".join(field.keys)),
            value=quote(value),
            unit=say(self.unit),
            line=line,
            file=self.file.name,
        )

    def _check_has_rows(self) -> None:
        """Whole columns saved in one object would pass for a single row of lists."""
        rows = [row for _, row in islice(self._rows(), 2)]
        if len(rows) == 1 and any(isinstance(value, list | dict) for value in rows[0].values()):
            raise InputError(
                "{file} is one JSON object, which holds lists or further objects. Save an object "
                'for each row, as pandas does with orient="records".',
                file=self.file.name,
            )

    def _fields(self, wanted: Collection[str]) -> dict[str, _Field]:
        keys = {
            name: self.keys[at] for name, at in locate(wanted, self.names, self.file.name).items()
        }
        types: dict[str, pl.DataType] = dict.fromkeys(keys, _TEXT)
        unknown = dict(keys)
        for _, row in islice(self._rows(), _ROWS_SEARCHED_AT_MOST):
            for name in list(unknown):
                value = _value(row, keys[name])
                if isinstance(value, list):
                    is_text = any(isinstance(item, str) for item in value)
                    types[name] = _LABELS if is_text else _NUMBERS
                if value is not None and value == value and value != []:
                    del unknown[name]
            if not unknown:
                break
        return {name: _Field(keys[name], types[name]) for name in keys}

    def _keys(self, rows: int) -> list[_Keys]:
        found = {keys: None for _, row in islice(self._rows(), rows) for keys in _leaves(row)}
        objects = {keys[:depth] for keys in found for depth in range(1, len(keys))}
        return [keys for keys in found if keys not in objects]

    def _place(self, row: int) -> str:
        return f"{self.unit} {next(islice(self._lines(), row, None))[0]} of {self.file.name}"

    def _lines(self) -> Iterator[tuple[int, str]]:
        return ((line, text) for line, text in enumerate(lines(self.file), 1) if text.strip())

    def _rows(self, skipped: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, text in islice(self._lines(), skipped, None):
            try:
                row = json.loads(text)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise InputError(
                    "The row at {unit} {line} of {file} is not a JSON object: {text}. Write an "
                    "object for each row, either one on each line or all in one array.",
                    unit=say(self.unit),
                    line=line,
                    file=self.file.name,
                    text=quote(text.strip()),
                )
            yield line, row


def _leaves(row: Mapping[str, object], above: _Keys = ()) -> Iterator[_Keys]:
    for key, value in row.items():
        if isinstance(value, dict) and value and len(above) < _DEEPEST:
            yield from _leaves(value, (*above, key))
        else:
            yield *above, key


def _value(row: object, keys: _Keys) -> Any:
    for key in keys:
        row = row.get(key) if isinstance(row, dict) else None
    return row


def _schema(fields: Iterable[_Field]) -> dict[str, pl.DataType]:
    by_key: dict[str, list[_Field]] = {}
    for (key, *inner), dtype in fields:
        by_key.setdefault(key, []).append(_Field(tuple(inner), dtype))
    return {
        key: pl.Struct(_schema(inner)) if inner[0].keys else inner[0].dtype
        for key, inner in by_key.items()
    }


def _parse(fields: Mapping[str, _Field], block: Block) -> Columns | None:
    try:
        frame = pl.scan_ndjson(block.read(), schema=_schema(fields.values())).collect()
    except pl.exceptions.PolarsError:
        return None
    columns = {
        name: reduce(lambda column, key: column.struct.field(key), keys[1:], frame[keys[0]])
        for name, (keys, _) in fields.items()
    }
    return None if any(map(_may_hide_lists, columns.values())) else columns


def _may_hide_lists(column: pl.Series) -> bool:
    """Polars turns a list or object among single values into text, which would pass for a class."""
    if column.dtype != _TEXT or str(column.max()) < "[":
        return False
    return bool(column.str.contains(r'^(\[["0-9\[\]{-]|\{["}])').any())


def _text(value: object) -> str | None:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()  # JSON allows half a character
    return None if value is None or value != value else json.dumps(value)
