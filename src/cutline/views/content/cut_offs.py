"""A table's thresholds as people read them, such as "≤ 3.6" or "≥ moderate"."""

from collections.abc import Iterable

import polars as pl

from cutline.marker import Marker
from cutline.rounding import rounded_down
from cutline.views.content import numbers


def cut_offs(table: pl.DataFrame, rows: Iterable[int], shortened: bool = False) -> list[str]:
    """Those of these rows. If the table has every score, each can be `shortened` toward the next."""
    thresholds, texts = table["threshold"], []
    marked = "direction" in table.columns
    for row in rows:
        if (value := thresholds[row]) is None:
            texts.append("")
            continue
        marker = Marker(table["direction"][row]) if marked else Marker()
        text = numbers.threshold(value)
        if shortened:
            next_lower = marker.inward(thresholds[row - 1]) if row else -float("inf")
            short = rounded_down(marker.inward(value), next_lower, 4)
            text = numbers.threshold(marker.outward(short))
        if "category" in table.columns:
            text = table["category"][row] or text
        texts.append(f"{marker.sign} {text}" if marked and text != numbers.UNDEFINED else text)
    return texts


def with_cut_offs(table: pl.DataFrame) -> pl.DataFrame:
    """With the direction and the category written into the threshold."""
    if not {"threshold", "direction"} <= set(table.columns):
        return table
    written = pl.Series("threshold", cut_offs(table, range(len(table))), pl.String)
    kept = (column for column in table if column.name not in ("direction", "category"))
    return pl.DataFrame([written if column.name == "threshold" else column for column in kept])
