"""Models compared on cost, as a document that leads with the verdict."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from cutline.marker import Marker
from cutline.results.comparison import CANNOT_TELL, CostDifference
from cutline.text import joined, say
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import MOST_ROWS, left_out
from cutline.views.content.verdicts import TONES, p_text, verdict_line

if TYPE_CHECKING:
    import polars as pl


def cost_document(
    table: "pl.DataFrame",
    digits: int,
    whole: bool,
    level: float,
    markers: Mapping[str, Marker],
) -> Document:
    """The verdict on the cheapest model, each model's threshold and cost, and each pair's test."""
    tests, cost = [CostDifference(*row) for row in table.rows()], say("Cost per row")
    tuned = {}
    for test in tests:
        tuned[test.slice, test.first] = test.first_cost, test.first_threshold
        tuned[test.slice, test.second] = test.second_cost, test.second_threshold
    scope = tests[0].slice
    leader = min((key for key in tuned if key[0] == scope), key=lambda key: tuned[key][0])[1]
    others = {
        (test.second if test.first == leader else test.first): test.verdict
        for test in tests
        if test.slice == scope and leader in (test.first, test.second)
    }
    beaten = [model for model, verdict in others.items() if verdict != CANNOT_TELL]
    models: list[list[str | Cell]] = [
        [
            slice or say("all"),
            model,
            say("predicted labels") if at is None else numbers.cut_off(at, markers[model]),
            numbers.number(expected, digits),
        ]
        for (slice, model), (expected, at) in tuned.items()
    ]
    pairs: list[list[str | Cell]] = [
        [
            test.slice or say("all"),
            test.first,
            test.second,
            numbers.with_interval(test.difference, test.lower, test.upper, digits, signed=True),
            p_text(test.p_adjusted),
            Cell(say(test.verdict), tone=TONES.get(test.verdict, "")),
        ]
        for test in tests
    ]
    difference = joined([cost, say("Difference")], " · ")
    keys = [say("Slice"), say("First"), say("Second")]
    document: Document = [
        verdict_line(leader, cost, beaten, [model for model in others if model not in beaten])
    ]
    for grid in (
        Grid([say("Slice"), say("Model"), say("Threshold"), say("Cost to expect")], models, keys=2),
        Grid([*keys, difference, say("Adjusted p"), say("First is")], pairs, keys=3),
    ):
        shown = grid._replace(rows=grid.rows if whole else grid.rows[:MOST_ROWS])
        document.append(shown if tests[-1].slice else shown.without(0))
        document += left_out(len(shown.rows), len(grid.rows), say("the first"))
    method = say(
        "Each model is at its own cheapest threshold. Costs and tests allow for that tuning."
        " Verdicts use Holm-adjusted p-values; the {level} intervals are not adjusted.",
        level=numbers.percent(level),
    )
    return [*document, Line(method, "quiet")]
