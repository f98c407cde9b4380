"""The screen for a gains table."""

import polars as pl

from cutline.text import joined, say
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import left_out

_MOST_GRIDS = 6
_HEADER = (
    say("Bin"),
    say("Scores"),
    say("Rows"),
    say("Positives"),
    say("Rate %"),
    say("Lift"),
    say("Cum. rows %"),
    say("Cum. positives %"),
    say("Cum. negatives %"),
    say("Cum. lift"),
    say("KS"),
)


def _grid(table: pl.DataFrame, title: str, digits: int) -> Grid:
    """Percentages and lifts have fewer decimals than scores, so that the columns fit a page."""
    peak, places = table["ks"].abs().fill_nan(None).arg_max(), max(digits - 2, 1)

    def cells(index: int, row: dict[str, float]) -> list[str | Cell]:
        def percent(column: str) -> str:
            return numbers.fixed(100 * row[column], max(places - 1, 1))

        def with_interval(column: str) -> Cell:
            lower, upper = percent(f"{column}_lower"), percent(f"{column}_upper")
            return Cell(percent(column), f"({lower}–{upper})" if lower != upper else "")

        low, high = (numbers.number(row[end], digits) for end in ("min_score", "max_score"))
        ks = numbers.fixed(row["ks"], places + 1)
        return [
            str(row["bin"]),
            low if low == high else say("{low} to {high}", low=low, high=high),
            numbers.amount(round(row["positives"] + row["negatives"], 3)),
            numbers.amount(round(row["positives"], 3)),
            with_interval("rate"),
            numbers.fixed(row["lift"], places),
            percent("cum_share_rows"),
            with_interval("cum_share_positives"),
            percent("cum_share_negatives"),
            numbers.fixed(row["cum_lift"], places),
            Cell(f"▶ {ks}", tone="strong") if index == peak and row["ks"] else ks,
        ]

    return Grid(_HEADER, [cells(*row) for row in enumerate(table.iter_rows(named=True))], title)


def gains_document(
    table: pl.DataFrame, digits: int, whole: bool, bins: int, level: float
) -> Document:
    """A grid for each model and slice. Unless `whole`, the first few, with the whole data first."""
    shown = table
    if not whole:
        keys = table.filter(bin=1).sort(pl.col("slice").is_not_null(), maintain_order=True)
        first = keys.select("model", "slice").head(_MOST_GRIDS)
        shown = first.join(table, ["model", "slice"], nulls_equal=True, maintain_order="left_right")
    groups = shown.partition_by("model", "slice", as_dict=True)
    document: Document = [
        _grid(rows, " · ".join(str(key) for key in keys if key is not None), digits)
        for keys, rows in groups.items()
    ]
    notes = [
        say("Bin 1 holds the rows most likely to be positive, and “Cum.” adds up from there."),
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
