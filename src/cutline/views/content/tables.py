"""Any public table as a document."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.results.estimate import Estimate
from cutline.summaries.counts import Counts
from cutline.text import bilingual, joined, say
from cutline.views.content import numbers
from cutline.views.content.cut_offs import cut_offs, with_cut_offs
from cutline.views.content.document import Cell, Document, Grid, Line

MOST_ROWS = 40
_ROWS_A_GROUP = 12


def label(metric: Metric) -> str:
    return bilingual(metric.label, metric.korean)


def estimate_cell(estimate: Estimate | None, digits: int, best: bool = False) -> Cell:
    if estimate is None:
        return Cell("")
    cell = numbers.with_interval(estimate.value, estimate.lower, estimate.upper, digits)
    if lookup(estimate.metric).counted:
        cell = cell._replace(text=numbers.amount(estimate.value))
    return cell._replace(tone="strong" if best else "")


def heading(column: str) -> str:
    subject, _, limit = column.rpartition("_")
    if subject and limit in ("lower", "upper"):
        return joined([heading(subject), heading(limit)], " · ")
    try:
        return label(lookup(column))
    except InputError:
        return "IQR" if column == "iqr" else say(column.replace("_", " ").capitalize())


def _formatter(column: pl.Series, digits: int) -> Callable[[float], str]:
    if column.name in ("threshold", "score"):
        return numbers.threshold
    if column.name in (*Counts._fields, "count", "n", "outliers"):
        return numbers.amount
    return (lambda value: numbers.number(value, digits)) if column.dtype.is_float() else str


def _metric_name(name: str) -> str:
    try:
        return bilingual(name, lookup(name).korean)
    except InputError:  # a family, such as f{beta}
        return name


# Columns whose text is not the user's, and so is translated.
_OUR_WORDS: dict[str, Callable[[str], str]] = {
    "verdict": say,
    "better": say,
    "metric": _metric_name,
}


def _writer(
    column: pl.Series, table: pl.DataFrame, digits: int, notes: Mapping[str, str] | None
) -> Callable[..., str]:
    if column.name == "note" and notes:
        return lambda note: notes.get(note, note)
    if column.name == "metric" and "aliases" in table.columns:
        return str  # the list of metrics gives both names
    if column.dtype == pl.String:
        return _OUR_WORDS.get(column.name, str)
    return _formatter(column, digits) if column.dtype.is_numeric() else str


def grid_of(
    table: pl.DataFrame, digits: int = 4, title: str = "", notes: Mapping[str, str] | None = None
) -> Grid:
    """Every row. Columns that say nothing, such as the slice where there are none, are left out.

    `notes` gives each text of the note column as a sentence that can be translated.
    """
    table = with_cut_offs(table)
    columns = [column for column in table if column.null_count() < len(column) or not len(column)]
    cells = []
    for column in columns:
        write = _writer(column, table, digits, notes)
        blank = say("all") if column.name == "slice" else ""
        cells.append([blank if value is None else write(value) for value in column])
    naming = [column.dtype == pl.String or column.name == "class" for column in columns]
    keys = 1 if all(naming) else naming.index(False)
    prose = all(column.dtype == pl.String for column in columns)
    return Grid(
        [heading(column.name) for column in columns],
        list(zip(*cells, strict=True)),
        title,
        keys,
        prose,
    )


def left_out(shown: int, rows: int, what: str) -> Document:
    if shown == rows:
        return []
    hint = say(
        "Showing {shown:,} of {rows:,} rows: {what}. table() and --format csv give them all.",
        shown=shown,
        rows=rows,
        what=what,
    )
    return [Line(hint, "quiet")]


def table_document(
    table: pl.DataFrame,
    digits: int,
    whole: bool,
    most: int = MOST_ROWS,
    notes: Mapping[str, str] | None = None,
) -> Document:
    shown = table if whole else table.head(most)
    grid = grid_of(shown, digits, notes=notes)
    return [grid, *left_out(len(shown), len(table), say("the first"))]


def curve_document(table: pl.DataFrame, digits: int, whole: bool) -> Document:
    """Long curves are thinned evenly, since their first points say little."""
    if whole or len(table) <= MOST_ROWS:
        return [grid_of(table, digits)]
    shown = table[np.linspace(0, len(table) - 1, MOST_ROWS).round().astype(np.intp)]
    return [grid_of(shown, digits), *left_out(len(shown), len(table), say("even steps"))]


def _representative_rows(group: pl.DataFrame, most: int) -> list[int]:
    """Even steps through the rows and through the positives, and where the last metric peaks."""
    if len(group) <= most:
        return list(range(len(group)))
    picks = {0, len(group) - 1, group[group.columns[-1]].fill_nan(None).arg_max() or 0}
    for flagged in (group["tp"] + group["fp"], group["tp"]):
        rising = flagged.to_numpy()[::-1]
        marks = np.linspace(0, rising[-1], most // 2 + 1)[1:-1]
        picks.update((len(group) - 1 - rising.searchsorted(marks)).tolist())
    return sorted(picks)


def threshold_document(
    table: pl.DataFrame, digits: int, whole: bool, every_score: bool
) -> Document:
    """A grid for each model and slice. Long ones are thinned unless `whole`."""
    groups = table.partition_by(
        table.columns[: table.columns.index("threshold")], as_dict=True, include_key=False
    )
    document: Document = []
    shown = 0
    for keys, rows in list(groups.items())[: None if whole else MOST_ROWS // 2]:
        most = max(_ROWS_A_GROUP, MOST_ROWS // 2 // len(groups))
        thinned = every_score and not whole
        picks = _representative_rows(rows, most) if thinned else list(range(len(rows)))
        grid = grid_of(rows[picks], digits, " · ".join(str(key) for key in keys if key is not None))
        if every_score:
            short = cut_offs(rows, picks, shortened=True)
            grid = grid._replace(
                rows=[(text, *row[1:]) for text, row in zip(short, grid.rows, strict=True)]
            )
        document.append(grid)
        shown += len(picks)
    what = say("even steps, and the peak of {metric}", metric=heading(table.columns[-1]))
    return [*document, *left_out(shown, len(table), what)]
