"""Comparisons and gates, as documents that lead with the verdict."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import polars as pl

from cutline.formulas import Reads, lookup, notes
from cutline.inference.comparison import CANNOT_TELL, Difference
from cutline.inference.gate import FAIL, INCONCLUSIVE, PASS, TOO_SMALL, Check, Ruling
from cutline.text import joined, say, some
from cutline.views import methods, numbers
from cutline.views.document import Cell, Document, Grid, Line
from cutline.views.tables import MOST_ROWS, label, left_out

_TONES = {"better": "good", "worse": "bad", PASS: "good", FAIL: "bad", INCONCLUSIVE: "caution"}


def leader_line(against_rest: Sequence[Difference]) -> Line:
    """The verdict on the model with the best value."""
    first = against_rest[0]
    beaten = [row.second for row in against_rest if row.verdict != CANNOT_TELL]
    level = [row.second for row in against_rest if row.verdict == CANNOT_TELL]
    facts = {
        "leader": first.first,
        "metric": label(lookup(first.metric)),
        "beaten": some(beaten),
        "level": some(level),
    }
    if not level:
        return Line(say("{leader} is better than {beaten} on {metric}.", **facts), "good")
    if not beaten:
        return Line(
            say("Cannot tell {leader} from {level} on {metric} with these rows.", **facts), "strong"
        )
    return Line(
        say("{leader} is better than {beaten} on {metric}; cannot tell it from {level}.", **facts),
        "strong",
    )


def _p(value: float) -> str:
    return "<0.0001" if value < 1e-4 else numbers.number(round(value, 4), 4)


def comparison_grid(found: Sequence[Difference], digits: int) -> Grid:
    sliced = any(row.slice is not None for row in found)
    header = [
        say("Metric"),
        *[say("Slice")] * sliced,
        say("First"),
        say("Second"),
        say("Difference"),
        say("Adjusted p"),
        say("First is"),
    ]
    rows: list[list[str | Cell]] = [
        [
            label(lookup(row.metric)),
            *[row.slice or say("all")] * sliced,
            row.first,
            row.second,
            numbers.with_interval(row.difference, row.lower, row.upper, digits, signed=True),
            _p(row.p_adjusted),
            Cell(say(row.verdict), tone=_TONES.get(row.verdict, "")),
        ]
        for row in found
    ]
    skipped = len({row.metric for row in found}) == 1  # one metric names the difference instead
    if skipped:
        header[3 + sliced] = joined([rows[0][0], header[3 + sliced]], " · ")
    return Grid(header[skipped:], [row[skipped:] for row in rows], keys=3 + sliced - skipped)


def _leaders(found: Sequence[Difference]) -> Iterator[list[Difference]]:
    """For each metric, the whole-data rows of the model with the best value, turned to put it first."""
    for metric, grouped in groupby(
        (row for row in found if row.slice is None), lambda row: row.metric
    ):
        rows, direction = list(grouped), lookup(metric).direction
        if direction and all(math.isfinite(row.difference) for row in rows):
            behind = {
                (
                    row.first
                    if (row.difference < 0) == (direction == "higher") and row.difference
                    else row.second
                )
                for row in rows
            }
            leader = next(
                model for row in rows for model in (row.first, row.second) if model not in behind
            )
            yield [
                row if row.first == leader else replace(row, first=leader, second=row.first)
                for row in rows
                if leader in (row.first, row.second)
            ]


def comparison_document(table: pl.DataFrame, level: float, digits: int, complete: bool) -> Document:
    found = [Difference(*row) for row in table.rows()]
    shown = found if complete else found[:MOST_ROWS]
    return [
        *map(leader_line, _leaders(found)),
        comparison_grid(shown, digits),
        *left_out(len(shown), len(found), say("the first")),
        Line(methods.of_comparisons(((row.metric, row.method) for row in found), level), "quiet"),
    ]


def _why_inconclusive(overall: Check, margin: float, facts: dict[str, str]) -> str:
    if not math.isfinite(overall.baseline or 0):
        return say(
            "INCONCLUSIVE: {metric} has no finite value for {baseline}. Choose another metric.",
            **facts,
        )
    if overall.method == "none":
        return say("INCONCLUSIVE: no test suits {metric} on these rows.", **facts)
    if not margin:
        return say(
            "INCONCLUSIVE: these rows cannot show that {candidate} is at least as good as {baseline}"
            " on {metric}. To let an equally good model pass, give a margin.",
            **facts,
        )
    return say(
        "INCONCLUSIVE: these rows cannot show whether {candidate} is within {margin} of"
        " {baseline} on {metric}. More rows or a wider margin would settle it.",
        **facts,
    )


def _gate_headline(ruling: Ruling) -> Line:
    margins = [check for check in ruling.checks if check.check == "margin"]
    facts = {
        "candidate": ruling.candidate,
        "baseline": ruling.baseline,
        "metric": label(lookup(ruling.metric)),
        "margin": f"{ruling.margin:g}",
    }
    if ruling.verdict == PASS:
        return Line(
            say(
                "PASS: {candidate} is no worse than {baseline} on {metric}, within a margin of"
                " {margin}.",
                **facts,
            ),
            "good",
        )
    if ruling.verdict == INCONCLUSIVE:
        return Line(_why_inconclusive(margins[0], ruling.margin, facts), "caution")
    places = [
        say("overall") if check.slice is None else say("in {slice}", slice=check.slice)
        for check in margins
        if check.verdict == FAIL
    ]
    missed = [
        check.check for check in ruling.checks if check.check != "margin" and check.verdict == FAIL
    ]
    reasons = [
        *[
            say(
                "{candidate} is worse than {baseline} on {metric} by more than {margin}, {places}.",
                places=some(places),
                **facts,
            )
        ]
        * bool(places),
        *[say("{candidate} misses {missed}.", missed=joined(missed), **facts)] * bool(missed),
    ]
    return Line(say("FAIL: {reasons}", reasons=joined(reasons, " ")), "bad")


def _check_row(check: Check, digits: int) -> list[str | Cell]:
    verdict = Cell(say(check.verdict), tone=_TONES.get(check.verdict, ""))
    if check.check != "margin":
        return [
            check.check,
            numbers.amount(check.n),
            "",
            numbers.with_interval(check.candidate, check.lower, check.upper, digits),
            "",
            verdict,
        ]
    assert check.difference is not None
    values = (numbers.number(value, digits) for value in (check.baseline, check.candidate))
    difference = numbers.with_interval(
        check.difference, check.lower, check.upper, digits, signed=True
    )
    return [check.slice or say("overall"), numbers.amount(check.n), *values, difference, verdict]


def gate_document(ruling: Ruling, digits: int = 4) -> Document:
    small = [
        check.slice
        for check in ruling.checks
        if check.verdict == TOO_SMALL and check.slice is not None
    ]
    judged = [check for check in ruling.checks if check.slice is None or check.verdict != TOO_SMALL]
    shown = judged
    if len(judged) > MOST_ROWS:
        shown = [check for check in judged if check.slice is None or check.verdict == FAIL][
            :MOST_ROWS
        ]
    header = [
        say("Check"),
        say("Rows"),
        ruling.baseline,
        ruling.candidate,
        say("Difference"),
        say("Verdict"),
    ]
    document: Document = [
        _gate_headline(ruling),
        Grid(header, [_check_row(check, digits) for check in shown]),
        *left_out(len(shown), len(judged), say("overall and failing")),
    ]
    values = (
        value
        for check in shown
        for value in (check.baseline, check.candidate)
        if check.check == "margin"
    )
    reasons = (
        notes.about_value(lookup(ruling.metric), value) for value in values if value is not None
    )
    document += (Line(reason, "caution") for reason in dict.fromkeys(reasons) if reason)
    if small:
        sentences = [say("Too small to judge: {slices}.", slices=some(small, MOST_ROWS))]
        if lookup(ruling.metric).reads in (Reads.COUNTS, Reads.RANKING):
            sentences.append(say("What counts is the rows of each class that the metric needs."))
        document.append(Line(joined(sentences, " "), "caution"))
    if any(check.method == "resampled_t" for check in shown):
        text = say("Models are compared by the mean of their folds. Requirements pool the folds.")
        document.append(Line(text, "quiet"))
    about = say("Intervals are at {level}.", level=numbers.percent(ruling.level))
    if any(check.slice is not None for check in judged):
        about = say(
            "Intervals are at {level}, and wider for slices to allow for their number. A slice can"
            " fail the gate, but need not pass.",
            level=numbers.percent(ruling.level),
        )
    return [*document, Line(about, "quiet")]
