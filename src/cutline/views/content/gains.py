"""The screen for a gains table."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from cutline.marker import Marker
from cutline.text import joined, say
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import left_out

_MOST_TABLES = 4
_EACH = say("Bin"), say("Scores"), say("Rows"), say("Positives"), say("Rate %"), say("Lift")
_CUMULATIVE = say("Bin"), say("Rows %"), say("Positives %"), say("Negatives %"), say("Lift"), "KS"


def _estimate(row: dict[str, float], column: str, places: int, scale: int = 1) -> Cell:
    value, low, high = (
        numbers.fixed(scale * row[column + end], places) for end in ("", "_lower", "_upper")
    )
    if not row[f"{column}_lower"] < row[f"{column}_upper"]:
        return Cell(value)
    is_signed = low.startswith("-")
    return Cell(
        value, say("({low} to {high})", low=low, high=high) if is_signed else f"({low}–{high})"
    )


def _grids(table: pl.DataFrame, subject: str, marker: Marker, digits: int) -> list[Grid]:
    """Each bin alone, and then added up. Decimals are few, so that the intervals fit a page."""
    peak, places = table["ks"].abs().fill_nan(None).arg_max(), max(digits - 2, 1)
    each: list[list[str | Cell]] = []
    cumulative: list[list[str | Cell]] = []
    for index, row in enumerate(table.iter_rows(named=True)):
        low, high = (
            marker.category(row[end]) or numbers.number(row[end], digits)
            for end in ("min_score", "max_score")
        )
        each.append(
            [
                str(row["bin"]),
                low if low == high else say("{low} to {high}", low=low, high=high),
                numbers.amount(row["positives"] + row["negatives"]),
                numbers.amount(row["positives"]),
                _estimate(row, "rate", places, 100),
                _estimate(row, "lift", places),
            ]
        )
        share = partial(_estimate, row, places=max(places - 1, 1), scale=100)
        ks = _estimate(row, "ks", places + 1)
        cumulative.append(
            [
                str(row["bin"]),
                share("cum_share_rows").text,
                share("cum_share_positives"),
                share("cum_share_negatives"),
                _estimate(row, "cum_lift", places),
                Cell(f"▶ {ks.text}", ks.aside, "strong") if index == peak and row["ks"] else ks,
            ]
        )
    return [
        Grid(_EACH, each, joined([subject, say("Each bin")], " · ")),
        Grid(_CUMULATIVE, cumulative, joined([subject, say("Cumulative")], " · ")),
    ]


def gains_document(
    table: pl.DataFrame,
    digits: int,
    whole: bool,
    bins: int,
    level: float,
    markers: Mapping[str, Marker],
) -> Document:
    """Two grids for each model and slice. Unless `whole`, the first few, with the whole data first."""
    shown = table
    if not whole:
        keys = table.filter(bin=1).sort(pl.col("slice").is_not_null(), maintain_order=True)
        first = keys.select("model", "slice").head(_MOST_TABLES)
        shown = first.join(table, ["model", "slice"], nulls_equal=True, maintain_order="left_right")
    groups = shown.partition_by("model", "slice", as_dict=True)
    document: Document = [
        grid
        for keys, rows in groups.items()
        for grid in _grids(
            rows, " · ".join(str(key) for key in keys if key is not None), markers[keys[0]], digits
        )
    ]
    notes = [
        say("Bin 1 holds the rows most likely to be positive."),
        say("▶ marks the largest KS at a bin's edge. The metric ks tries every score."),
        say(
            "In parentheses: {level} confidence intervals, for new rows with such scores.",
            level=numbers.percent(level),
        ),
    ]
    if any(len(rows) < bins for rows in groups.values()):
        notes.append(
            say("Equal scores stay together, which leaves under {bins:,} bins.", bins=bins)
        )
    if table["positives"].dtype.is_float():
        notes.append(say("Rows and positives are weighted."))
    left = left_out(len(shown), len(table), say("the first"))
    return [*document, Line(joined(notes, " "), "quiet"), *left]
