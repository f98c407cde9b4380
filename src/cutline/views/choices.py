"""A chosen threshold as a document."""

import math

from cutline.formulas import lookup
from cutline.inference.choice import Outlook, Search
from cutline.text import Text, joined, say
from cutline.views import numbers
from cutline.views.document import Cell, Document, Grid, Line
from cutline.views.tables import label


def _name(metric: str) -> str:
    return say("Cost per row") if metric == "cost" else label(lookup(metric))


def _written(search: Search, threshold: float) -> str:
    return numbers.threshold(threshold, search.next_lower(threshold))


def _found(search: Search, threshold: float, wanted: Text) -> Document:
    goal = search.goal
    facts = {
        "metric": _name(goal.name),
        "wanted": wanted,
        "level": numbers.percent(search.settings.level),
    }
    aim = (
        say("It has the highest {metric}", **facts)
        if goal.maximize
        else say("It has the lowest {metric}", **facts)
    )
    if not goal.required:
        why = say("{aim} on these rows.", aim=aim)
    elif goal.promised:
        why = say(
            "{aim} among those that promise {wanted} on new data, with {level} confidence.",
            aim=aim,
            **facts,
        )
    else:
        why = say(
            "{aim} among those with {wanted} on these rows. That is no promise for new data.",
            aim=aim,
            **facts,
        )
    headline = (
        say("Threshold {at}", at=_written(search, threshold))
        if threshold < math.inf
        else say("Flag nothing (threshold inf)")
    )
    return [Line(headline, "good"), Line(why)]


def _not_found(search: Search, wanted: Text) -> Document:
    best, needed = search.best_observed(), search.rows_needed()
    if best is None:
        return [
            Line(say("No threshold can be chosen: the metrics are undefined on these rows."), "bad")
        ]
    facts = {
        "wanted": wanted,
        "level": numbers.percent(search.settings.level),
        "at": _written(search, best),
    }
    if not search.met_on_sample():
        return [
            Line(say("No threshold gives {wanted}, even on these rows.", **facts), "bad"),
            Line(say("The closest is {at}, shown below.", **facts)),
        ]
    more = say("No number of rows like these would allow one: ask for a little less.")
    if needed is not None:
        more = say("About {needed:,} more rows like these would allow one.", needed=needed)
    return [
        Line(say("No threshold can promise {wanted} with {level} confidence.", **facts), "bad"),
        Line(
            say(
                "{at} meets it on these rows, as shown below, but that is no promise. {more}",
                more=more,
                **facts,
            )
        ),
    ]


def choice_document(
    search: Search, outlook: Outlook, digits: int = 4, titled: bool = False
) -> Document:
    wanted = joined(str(requirement) for requirement in search.goal.required)
    document = (
        _not_found(search, wanted)
        if search.threshold is None
        else _found(search, search.threshold, wanted)
    )
    if titled:
        headline = document[0]
        assert isinstance(headline, Line)
        document[0] = headline._replace(
            text=joined([*filter(None, search.part), headline.text], " · ")
        )
    rows: list[list[str | Cell]] = [
        [
            _name(row.metric),
            numbers.number(row.observed, digits),
            numbers.with_interval(row.expected, row.lower, row.upper, digits),
        ]
        for row in outlook.performance
    ]
    if rows:
        document.append(Grid(["", say("On these rows"), say("Expect on new data")], rows))
    if (stability := outlook.stability) is not None and stability.found:
        text = say(
            "On resamples, {level} of choices fall from {lower} to {upper}, and {found} find a"
            " threshold.",
            level=numbers.percent(search.settings.level),
            lower=numbers.number(stability.lower, 3),
            upper=numbers.number(stability.upper, 3),
            found=numbers.percent(stability.found),
        )
        document.append(Line(text, "quiet"))
    return document
