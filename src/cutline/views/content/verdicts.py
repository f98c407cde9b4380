"""Comparisons, as documents that lead with the verdict."""

import math
from collections.abc import Sequence

from cutline.formulas import lookup
from cutline.results.comparison import CANNOT_TELL, Difference, detectable
from cutline.results.summary import Comparison
from cutline.text import joined, quoted, say
from cutline.views.content import methods, numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.names import listed
from cutline.views.content.tables import MOST_ROWS, label, left_out

TONES = {"better": "good", "worse": "bad"}


def leader_line(against_rest: Sequence[Difference], confidence: float | None) -> Line:
    """The verdict on the model with the best value."""
    leader, metric = against_rest[0].first, lookup(against_rest[0].metric)
    beaten = [row.second for row in against_rest if row.verdict != CANNOT_TELL]
    rivals = [row for row in against_rest if row.verdict == CANNOT_TELL]
    line = verdict_line(leader, label(metric), beaten, [rival.second for rival in rivals])
    pairs = math.comb(len(against_rest) + 1, 2)
    sizes = [detectable(rival, confidence, pairs) for rival in rivals] if confidence else []
    # The largest, so that it holds of every model named, and not only of the closest.
    size = max((size for size in sizes if size > 0), default=math.nan)
    # A ratio's error is in proportion to it, so no one difference says what could be shown.
    if 0 < size < metric.range[1] - metric.range[0] and not metric.may_be_infinite:
        shown = say(
            "These rows could have shown a difference of about {size}.",
            size=f"{float(f'{size:.2g}'):,g}",
        )
        return line._replace(text=joined([line.text, shown], " "))
    return line


def verdict_line(leader: str, metric: str, beaten: Sequence[str], level: Sequence[str]) -> Line:
    """Which models the leader is shown to beat on a metric, and which it is not."""
    facts = {
        "leader": quoted(leader),
        "metric": metric,
        "beaten": listed(beaten),
        "level": listed(level),
    }
    if not level:
        return Line(say("{leader} is better than {beaten} on {metric}.", **facts), "good")
    if beaten:
        verdict = say(
            "{leader} is better than {beaten} on {metric}; cannot tell it from {level}.", **facts
        )
    else:
        verdict = say("Cannot tell {leader} from {level} on {metric} with these rows.", **facts)
    return Line(verdict, "strong")


def record_lines(against_rest: Sequence[Difference], clustered: bool) -> list[Line]:
    """The leader's wins, ties and losses against the runner-up, where they are counted."""
    if not against_rest or (pair := against_rest[0]).wins is None:
        return []
    record = say(
        "{first} against {second}, by {unit}: wins {wins:,}, ties {ties:,}, losses {losses:,}.",
        first=quoted(pair.first),
        second=quoted(pair.second),
        unit=say("cluster") if clustered else say("row"),
        wins=pair.wins,
        ties=pair.ties,
        losses=pair.losses,
    )
    return [Line(record)]


def p_text(value: float) -> str:
    return "<0.0001" if value < 1e-4 else numbers.number(round(value, 4), 4)


def comparison_grid(differences: Sequence[Difference], digits: int) -> Grid:
    metrics = {row.metric: label(lookup(row.metric)) for row in differences}
    difference = say("Difference")
    if len(metrics) == 1:  # one metric names the difference, and needs no column
        difference = joined([*metrics.values(), difference], " · ")
    keys = [say("Metric"), say("Slice"), say("First"), say("Second")]
    rows: list[list[str | Cell]] = [
        [
            metrics[row.metric],
            row.slice or say("all"),
            row.first,
            row.second,
            numbers.with_interval(row.difference, row.lower, row.upper, digits, signed=True),
            p_text(row.p_adjusted),
            Cell(say(row.verdict), tone=TONES.get(row.verdict, "")),
        ]
        for row in differences
    ]
    header = [*keys, difference, say("Adjusted p"), say("First is")]
    if differences[0].wins is not None:
        header.append(say("Wins / ties / losses"))
        for cells, row in zip(rows, differences, strict=True):
            cells.append(f"{row.wins:,} / {row.ties:,} / {row.losses:,}")
    grid = Grid(header, rows, keys=len(keys))
    if all(row.slice is None for row in differences):
        grid = grid.without(1)
    return grid.without(0) if len(metrics) == 1 else grid


def comparison_document(comparison: Comparison, digits: int, whole: bool) -> Document:
    rows = comparison.differences
    leaders = {(led[0].metric, led[0].first) for led in comparison.leaders}

    def lesser(row: Difference) -> tuple[bool, bool]:
        return row.slice is not None, not {
            (row.metric, row.first),
            (row.metric, row.second),
        } & leaders

    shown = rows if whole or len(rows) <= MOST_ROWS else sorted(rows, key=lesser)[:MOST_ROWS]
    used = ((row.metric, row.method) for row in rows)
    return [
        *(leader_line(led, comparison.level) for led in comparison.leaders),
        comparison_grid(shown, digits),
        *left_out(
            len(shown), len(rows), say("the best model's first") if leaders else say("the first")
        ),
        Line(methods.of_comparisons(used, comparison.level), "quiet"),
    ]
