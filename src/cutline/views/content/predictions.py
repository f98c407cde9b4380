"""The screen for each row's prediction."""

import polars as pl

from cutline.text import say
from cutline.views.content import numbers
from cutline.views.content.document import Document, Grid
from cutline.views.content.tables import table_document


def predictions_document(table: pl.DataFrame, digits: int, whole: bool) -> Document:
    """Several thresholds get a column each, so that a row can be seen to change sides."""
    # More runs of thresholds than of models: some model is shown at several.
    if "threshold" not in table or len(table["threshold"].rle()) <= len(table["model"].rle()):
        return table_document(table, digits, whole)
    thresholds = table["threshold"].unique(maintain_order=True)
    wide = table.pivot("threshold", values="predicted", aggregate_function="first")
    grid, *rest = table_document(wide, digits, whole)
    assert isinstance(grid, Grid)
    headings = [say("Predicted at {at}", at=numbers.threshold(at)) for at in thresholds]
    header = [*grid.header[: -len(headings)], *headings]
    return [grid._replace(header=header, keys=header.index("Row") + 1), *rest]
