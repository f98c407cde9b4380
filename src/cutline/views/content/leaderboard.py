"""Models from best to worst, with their train and test scores."""

from collections.abc import Sequence
from itertools import groupby

from cutline.formulas import lookup
from cutline.results.comparison import Standing
from cutline.text import say
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import MOST_ROWS, label, left_out


def _measure(standings: Sequence[Standing]) -> str:
    name = label(lookup(standings[0].metric))
    by_fold = any(row.method == "resampled_t" for row in standings)
    return say("{metric}, mean of the folds", metric=name) if by_fold else name


def _grid(standings: Sequence[Standing], heading: str, names: Sequence[str], digits: int) -> Grid:
    rows: list[list[str | Cell]] = [
        [
            name,
            numbers.with_interval(row.test, row.lower, row.upper, digits),
            numbers.number(row.train, digits),
            numbers.number(row.overfit, digits),
            say(row.verdict or ""),
        ]
        for name, row in zip(names, standings, strict=True)
    ]
    grid = Grid([heading, say("Test"), say("Train"), say("Overfit"), say("Beside the best")], rows)
    if all(row.rank == 1 for row in standings):
        grid = grid.without(4)
    return grid.without(2, 3) if standings[0].train is None else grid


def ranked_models(standings: Sequence[Standing], digits: int, whole: bool = False) -> Document:
    """The standings on one metric."""
    shown = standings if whole else standings[:MOST_ROWS]
    grid = _grid(shown, say("Model"), [row.model for row in shown], digits)
    return [
        grid._replace(title=_measure(standings)),
        *left_out(len(shown), len(standings), say("the first")),
    ]


def standings_document(standings: Sequence[Standing], digits: int, whole: bool) -> Document:
    """A ranking for each metric. One model has no rivals, so its metrics share a grid."""
    if len({row.model for row in standings}) == 1:
        names = [_measure([row]) for row in standings]
        return [_grid(standings, say("Metric"), names, digits)._replace(title=standings[0].model)]
    document: Document = []
    for _, rows in groupby(standings, lambda row: row.metric):
        ranking = list(rows)
        document += ranked_models(ranking, digits, whole)
        if (rivals := ranking[0].picked_from or 1) > 1:
            widened = say(
                "The first interval is widened, as its model is the best of {models:,} that may be"
                " equal.",
                models=rivals,
            )
            document.append(Line(widened, "quiet"))
    return document
