"""Rows that were read one at a time become columns of text."""

from collections.abc import Iterator, Mapping
from itertools import islice

import polars as pl

from cutline.inputs.files.batches import Place, Stretch, shifted

Record = tuple[int, list[str]]  # the line on which a row starts, and its cells
_AT_ONCE = 1 << 16  # Python strings are large, so few of them are kept


def text_stretches(
    records: Iterator[Record],
    positions: Mapping[str, int],
    place: Place,
    remarks: tuple[str, ...] = (),
) -> Iterator[Stretch]:
    start = 0
    while True:
        texts: dict[str, list[str]] = {name: [] for name in positions}
        takers = [(texts[name].append, at) for name, at in positions.items()]
        for _, cells in islice(records, _AT_ONCE):
            for take, at in takers:
                take(cells[at])
        if not any(texts.values()):
            return
        columns = {name: pl.Series(text, dtype=pl.String) for name, text in texts.items()}
        yield Stretch(columns, shifted(place, start), remarks)
        start += _AT_ONCE
