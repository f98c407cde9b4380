"""TREC's two formats: judgments of relevance (qrels), and the documents that a run retrieved."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.files.batches import ALL_ROWS
from cutline.inputs.files.blocks import Block, parsed_blocks
from cutline.inputs.files.changes import Snapshot
from cutline.inputs.files.decoding import as_utf8, lines
from cutline.inputs.files.file_cache import source_files
from cutline.inputs.files.paths import Source
from cutline.inputs.files.storage import File, reading
from cutline.text import say

_LINES_AT_ONCE = 100_000
_NUMBERS = ("rank", "score", "relevance")
_HEADINGS = ("score", "relevance", "rel", "label", "grade", "judgment", "sim")


class Format(NamedTuple):
    name: str
    value: str  # the field that holds a number
    layouts: Mapping[int, tuple[str, ...]]  # the fields, by how many a line has
    example: str


QRELS = Format(
    "qrels",
    "relevance",
    {4: ("query", "iteration", "document", "relevance"), 3: ("query", "document", "relevance")},
    "q1 0 doc7 2",
)
RUN = Format(
    "run",
    "score",
    {6: ("query", "iteration", "document", "rank", "score", "tag")},
    "q1 Q0 doc7 1 12.5 bm25",
)


class Entries(NamedTuple):
    """A row for each document of each query: query, document, and relevance or rank and score."""

    name: str
    rows: pl.DataFrame


def _split_lines(file: File) -> Iterator[pl.DataFrame]:
    """Each line's number and fields, a batch at a time, without blank lines and comments."""
    unread, first = lines(file), 1
    while batch := list(islice(unread, _LINES_AT_ONCE)):
        text = pl.DataFrame({"text": batch}).lazy().with_row_index("line", first)
        # Files that were joined end to end may each have brought a byte-order mark.
        spaced = (
            pl.col("text").str.strip_chars(" \t\r\n\ufeff").str.replace_all(r"[ \t]{2,}|\t", " ")
        )
        split = text.select("line", fields=spaced.str.split(" "))
        yield split.filter(~pl.col("fields").list.first().is_in(["", "#"])).collect()
        first += len(batch)


def _layout(kind: Format, name: str, line: int, fields: list[str]) -> tuple[str, ...]:
    if len(fields) in kind.layouts:
        return kind.layouts[len(fields)]
    other = RUN if kind is QRELS else QRELS
    swapped = say(
        " It looks like a {kind} file: pass the qrels first, and then the runs.", kind=other.name
    )
    raise InputError(
        "Line {line} of {name} is {fields}, but a {kind} file has lines such as {example!r} "
        "({layout}), with spaces or tabs between.{hint}",
        line=line,
        name=name,
        fields=quote(" ".join(fields)),
        kind=kind.name,
        example=kind.example,
        layout=", ".join(kind.layouts[max(kind.layouts)]),
        hint=swapped if len(fields) in other.layouts else "",
    )


def _parsed(batch: pl.DataFrame, kind: Format, layout: tuple[str, ...], name: str) -> pl.DataFrame:
    if not (uneven := batch.filter(pl.col("fields").list.len() != len(layout))).is_empty():
        line, fields = uneven.row(0)
        raise InputError(
            "Line {line} of {name} is {fields}, which is not the {n_layout} fields of the lines "
            "above ({layout}). An id cannot hold a space.",
            line=line,
            name=name,
            fields=quote(" ".join(fields)),
            n_layout=len(layout),
            layout=", ".join(layout),
        )
    field = {title: pl.col("fields").list.get(place) for place, title in enumerate(layout)}
    numbers = (title for title in _NUMBERS if title in layout)
    rows = batch.select(
        "line",
        query=field["query"],
        document=field["document"],
        **{title: field[title].cast(pl.Float64, strict=False) for title in numbers},
    )
    if not (sound := rows[kind.value].is_finite().fill_null(False)).all():
        line, fields = batch.filter(~sound).row(0)
        raise InputError(
            "Line {line} of {name} has the {value} {field}, which is not a finite number. Correct "
            "or remove the line.",
            line=line,
            name=name,
            value=kind.value,
            field=quote(fields[layout.index(kind.value)]),
        )
    return rows


def _batches(file: File, kind: Format) -> Iterator[pl.DataFrame]:
    layout: tuple[str, ...] = ()
    for batch in _split_lines(file):
        if not layout and len(batch):
            line, fields = batch.row(0)
            layout = _layout(kind, file.name, line, fields)
            if fields[layout.index(kind.value)].lower() in _HEADINGS:
                batch = batch[1:]
        if len(batch):
            yield _parsed(batch, kind, layout, file.name)


def _line_by_line(file: File, kind: Format) -> pl.DataFrame:
    """Any file of this format. A refusal names the line."""
    if not (batches := list(_batches(file, kind))):
        raise InputError(
            "{file} is empty. It needs lines such as {example!r}.",
            file=file.name,
            example=kind.example,
        )
    rows = pl.concat(batches)
    repeats = rows.filter(~pl.struct("query", "document").is_first_distinct())
    if len(repeats):
        line, query, document = repeats.row(0)[:3]
        first = rows.filter(query=query, document=document)["line"][0]
        raise InputError(
            "Lines {first} and {line} of {file} both list document {document} for query {query}. "
            "Keep one line for each. Repeats in all: {n_repeats:,}.",
            first=first,
            line=line,
            file=file.name,
            document=quote(document),
            query=quote(query),
            n_repeats=len(repeats),
        )
    return rows.drop("line")


def _regular_block(kind: Format, block: Block) -> pl.DataFrame | None:
    """Lines as programs write them: sound values, with one space or one tab between."""
    text, layout = block.read().strip(b"\r\n"), kind.layouts[max(kind.layouts)]
    separator = "\t" if b"\t" in text else " "
    mixed = separator == "\t" and b" " in text
    if mixed or not text.isascii() or (b"\r" in text and text.count(b"\r") != text.count(b"\r\n")):
        return None
    schema = {title: pl.Float64 if title in _NUMBERS else pl.String for title in layout}
    try:
        rows = pl.read_csv(
            text, has_header=False, separator=separator, quote_char=None, schema=schema
        )
    except pl.exceptions.PolarsError:
        return None
    if any(rows.null_count().row(0)) or (rows["query"] == "#").any():
        return None
    rows = rows.drop("iteration", "tag", strict=False)
    return rows if rows[kind.value].is_finite().all() else None


def _in_blocks(file: File, kind: Format) -> pl.DataFrame | None:
    """The same rows as `_line_by_line`, several times faster, or None if anything is irregular."""
    blocks = []
    for block in parsed_blocks(file, 0, partial(_regular_block, kind), ALL_ROWS):
        if block is None:
            return None
        blocks.append(block)
    if not blocks:
        return None
    rows = pl.concat(blocks)
    hashes = np.sort(rows.select("query", "document").hash_rows().to_numpy())
    return None if (hashes[1:] == hashes[:-1]).any() else rows


def read_entries(source: Source, kind: Format, encoding: str | None) -> Entries:
    """One file of this format, checked."""
    with Snapshot(source).unchanged():
        file, *others = source_files(source)
        if others:
            raise InputError(
                "{source} is several files. Name one {kind} file.",
                source=quote(str(source)),
                kind=kind.name,
            )
        with reading(file.name):
            text = as_utf8(file, encoding)[0]
            rows = _in_blocks(text, kind)
            return Entries(file.name, _line_by_line(text, kind) if rows is None else rows)
