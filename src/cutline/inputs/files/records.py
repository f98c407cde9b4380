"""Rows that were read one at a time become columns of text."""

from collections.abc import Iterable, Mapping

import polars as pl

Record = tuple[int, list[str]]  # the line on which a row starts, and its cells
_BATCH = 1 << 16  # Python strings are large, so few of them are kept at once


def text_columns(records: Iterable[Record], positions: Mapping[str, int]) -> dict[str, pl.Series]:
    columns = {name: pl.Series(dtype=pl.String) for name in positions}
    batches: dict[str, list[str]] = {name: [] for name in positions}
    takers = [(batches[name].append, at) for name, at in positions.items()]

    def flush() -> None:
        for name, batch in batches.items():
            columns[name].append(pl.Series(batch, dtype=pl.String))
            batch.clear()

    for count, (_, cells) in enumerate(records, 1):
        for take, at in takers:
            take(cells[at])
        if count % _BATCH == 0:
            flush()
    flush()
    return columns
