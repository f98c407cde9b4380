"""A chosen threshold as a document."""

import math
from collections.abc import Mapping, Sequence

from cutline.arrays import Label
from cutline.marker import Marker
from cutline.results.choice import Findings
from cutline.rules import Band, Confidence
from cutline.text import Text, bilingual, joined, say, some
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import MOST_ROWS, left_out


def _name(findings: Findings, metric: str) -> str:
    return bilingual(*findings.labels[metric]) if metric in findings.labels else say("Cost per row")


def _why(findings: Findings, wanted: Text) -> Text:
    facts = {
        "metric": _name(findings, findings.objective),
        "wanted": wanted,
        "level": numbers.percent(findings.level),
    }
    aim = (
        say("It has the highest {metric}", **facts)
        if findings.maximize
        else say("It has the lowest {metric}", **facts)
    )
    if not findings.required:
        why = say("{aim} on these rows.", aim=aim)
    elif findings.promise_asked:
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
    return why


def _chosen(findings: Findings, threshold: float, wanted: Text, marker: Marker) -> list[Line]:
    headline = (
        say("Threshold {at}", at=numbers.cut_off(threshold, marker))
        if marker.inward(threshold) < math.inf
        else say("Flag nothing (threshold {at})", at=numbers.threshold(threshold))
    )
    lines = [Line(headline, "good"), Line(_why(findings, wanted))]
    if any(
        row.metric == findings.objective and math.isinf(row.observed)
        for row in findings.performance
    ):
        text = say(
            "{metric} is infinite only because a cell is empty on these rows. On new data, rely on"
            " its lower limit. A requirement such as recall>=0.5 gives a steadier threshold.",
            metric=_name(findings, findings.objective),
        )
        lines.append(Line(text, "caution"))
    return lines


def _more_rows(findings: Findings) -> Text:
    if findings.rows_needed is None:
        return say("No number of rows like these would allow one: ask for a little less.")
    return say(
        "About {needed:,} more rows like these would allow one.", needed=findings.rows_needed
    )


def _not_chosen(findings: Findings, wanted: Text, marker: Marker) -> list[Line]:
    if findings.best_observed is None:
        return [
            Line(say("No threshold can be chosen: the metrics are undefined on these rows."), "bad")
        ]
    facts = {
        "wanted": wanted,
        "level": numbers.percent(findings.level),
        "at": numbers.cut_off(findings.best_observed, marker),
    }
    if not findings.met_on_sample:
        return [
            Line(say("No threshold gives {wanted}, even on these rows.", **facts), "bad"),
            Line(say("The closest is {at}, shown below.", **facts)),
        ]
    return [
        Line(say("No threshold can promise {wanted} with {level} confidence.", **facts), "bad"),
        Line(
            say(
                "{at} meets it on these rows, as shown below, but that is no promise. {more}",
                more=_more_rows(findings),
                **facts,
            )
        ),
    ]


def _scope(findings: Findings) -> list[Line]:
    """Which promises hold together, where there are several."""
    models, slices = findings.joint_models, findings.joint_slices
    if (
        not (findings.required and findings.promise_asked and findings.met_on_sample)
        or models * slices == 1
    ):
        return []
    if slices == 1:
        text = say("The confidence level covers the {models:,} models together.", models=models)
    elif models == 1:
        text = say("The confidence level covers the {slices:,} slices together.", slices=slices)
    else:
        text = say(
            "The confidence level covers the {models:,} models in the {slices:,} slices together.",
            models=models,
            slices=slices,
        )
    return [Line(text, "quiet")]


def _alternatives(findings: Findings, threshold: float | None, digits: int) -> Document:
    if len(findings.alternatives) == 1:
        return []
    if threshold is None:
        text = say(
            "No model has a threshold. Of the {models:,}, this one comes closest.",
            models=len(findings.alternatives),
        )
        return [Line(text, "quiet")]
    signed = any(marker.is_lower for marker in findings.markers.values())

    def rule(at: float, marker: Marker) -> str:
        if signed:
            return joined([marker.sign, numbers.on_scale(at, marker)], " ")
        return numbers.cut_off(at, marker)

    rows: list[list[str | Cell]] = [
        [
            row.model,
            numbers.UNDEFINED
            if row.threshold is None
            else rule(row.threshold, findings.markers[row.model]),
            numbers.number(row.value, digits),
        ]
        for row in findings.alternatives[:MOST_ROWS]
    ]
    header = [say("Model"), say("Threshold"), _name(findings, findings.objective)]
    return [
        Grid(header, rows, say("Each model at its own threshold, on these rows")),
        *left_out(len(rows), len(findings.alternatives), say("the first")),
    ]


def _titled(lines: list[Line], model: str, slice: str | None, findings: Findings) -> list[Line]:
    """The first line, led by the model and slice where there are several."""
    titles = [model if findings.joint_models > 1 else None, slice, lines[0].text]
    return [lines[0]._replace(text=joined(filter(None, titles), " · ")), *lines[1:]]


def _described(
    lines: list[Line], model: str, slice: str | None, findings: Findings, digits: int
) -> Document:
    """The lines, which promises hold together, and each metric."""
    document: Document = [*_titled(lines, model, slice, findings), *_scope(findings)]
    rows: list[list[str | Cell]] = [
        [
            _name(findings, row.metric),
            numbers.number(row.observed, digits),
            numbers.with_interval(row.expected, row.lower, row.upper, digits),
        ]
        for row in findings.performance
    ]
    if rows:
        document.append(Grid(["", say("On these rows"), say("Expect on new data")], rows))
    return document


def choice_document(
    threshold: float | None, model: str, slice: str | None, findings: Findings, digits: int
) -> Document:
    """The choice or why there is none, what to expect of it, and the models passed over."""
    wanted, marker = joined(findings.required), findings.markers[model]
    lines = (
        _not_chosen(findings, wanted, marker)
        if threshold is None
        else _chosen(findings, threshold, wanted, marker)
    )
    document = _described(lines, model, slice, findings, digits)
    if (stability := findings.stability) is not None and stability.found:
        text = say(
            "On resamples, {level} of choices fall from {lower} to {upper}, and {found} find a"
            " threshold.",
            level=numbers.percent(findings.level),
            lower=marker.category(stability.lower) or numbers.number(stability.lower, 3),
            upper=marker.category(stability.upper) or numbers.number(stability.upper, 3),
            found=numbers.percent(stability.found),
        )
        document.append(Line(text, "quiet"))
    return [*document, *_alternatives(findings, threshold, digits)]


def _abstention_rule(rule: Band | Confidence) -> Text:
    if isinstance(rule, Confidence):
        return say(
            "Answer when the top score is at least {at}", at=numbers.threshold(rule.threshold)
        )
    marker = Marker(rule.scores.direction, rule.scores.categories or ())
    lower, upper = numbers.on_scale(rule.lower, marker), numbers.on_scale(rule.upper, marker)
    if rule.lower == rule.upper:
        return say("Answer every row, at threshold {at}", at=numbers.cut_off(rule.upper, marker))
    if marker.is_lower:
        if rule.upper == math.inf:
            return say("Positive up to {lower}; abstain on the rest", lower=lower)
        if rule.lower == -math.inf:
            return say("Negative above {upper}; abstain on the rest", upper=upper)
        return say(
            "Positive up to {lower}, negative above {upper}; abstain in between",
            lower=lower,
            upper=upper,
        )
    if rule.upper == math.inf:
        return say("Negative below {lower}; abstain on the rest", lower=lower)
    if rule.lower == -math.inf:
        return say("Positive from {upper}; abstain on the rest", upper=upper)
    return say(
        "Negative below {lower}, positive from {upper}; abstain in between",
        lower=lower,
        upper=upper,
    )


def abstention_document(
    rule: Band | Confidence | None,
    closest: Band | Confidence | None,
    model: str,
    slice: str | None,
    findings: Findings,
    digits: int,
) -> Document:
    """The rule or why there is none, what to expect of it, and the models passed over."""
    facts = {"wanted": joined(findings.required), "level": numbers.percent(findings.level)}
    if rule is not None:
        why = say("It answers the most rows that give {wanted} here, which is no promise.", **facts)
        if findings.promise_asked:
            why = say(
                "It answers the most rows on which {wanted} is promised for new data, with {level}"
                " confidence.",
                **facts,
            )
        lines = [Line(_abstention_rule(rule), "good"), Line(why)]
    elif findings.met_on_sample:
        text = say("No way of abstaining can promise {wanted} with {level} confidence.", **facts)
        lines = [Line(text, "bad"), Line(_more_rows(findings))]
    else:
        text = say("No way of abstaining gives {wanted}, even on these rows.", **facts)
        lines = [Line(text, "bad")]
    if rule is None and closest is not None:
        lines.append(Line(say("The closest, shown below: {rule}.", rule=_abstention_rule(closest))))
    document = _described(lines, model, slice, findings, digits)
    if rule is not None and len(findings.alternatives) > 1:
        rows = [[row.model, numbers.number(row.value, digits)] for row in findings.alternatives]
        document.append(Grid([say("Model"), _name(findings, "coverage")], rows[:MOST_ROWS]))
        document += left_out(len(rows[:MOST_ROWS]), len(rows), say("the first"))
    return document


def labels_document(
    by_label: Mapping[Label, float | None],
    model: str,
    slice: str | None,
    findings: Sequence[Findings],
    digits: int,
) -> Document:
    """Each label's threshold and what to expect of it, with those that have none first."""
    first, lacking = findings[0], [str(label) for label, at in by_label.items() if at is None]
    wanted, level = joined(first.required), numbers.percent(first.level)
    if not lacking:
        lines = [Line(say("A threshold for each label"), "good"), Line(_why(first, wanted))]
    else:
        text = say("No threshold can be chosen for {labels}.", labels=some(lacking))
        if first.required and first.promise_asked:
            text = say(
                "No threshold can promise {wanted} for {labels}.",
                wanted=wanted,
                labels=some(lacking),
            )
        lines = [Line(text, "bad")]
    if first.required and first.promise_asked:
        text = say(
            "The {level} confidence level covers the {labels:,} labels together.",
            level=level,
            labels=len(by_label),
        )
        lines += [Line(text, "quiet"), *_scope(first)]
    metrics = list(dict.fromkeys(row.metric for each in findings for row in each.performance))
    rows: list[list[str | Cell]] = []
    for (label, at), each in sorted(
        zip(by_label.items(), findings, strict=True), key=lambda pair: pair[0][1] is not None
    ):
        cells = {
            row.metric: numbers.with_interval(row.expected, row.lower, row.upper, digits)
            for row in each.performance
            if at is not None
        }
        threshold = Cell(say("none"), tone="bad") if at is None else Cell(numbers.threshold(at))
        if at is None and each.rows_needed:
            threshold = threshold._replace(
                aside=say("(needs {rows:,} more rows)", rows=each.rows_needed)
            )
        rows.append([str(label), threshold, *(cells.get(metric, "") for metric in metrics)])
    header = [say("Label"), say("Threshold"), *(_name(first, metric) for metric in metrics)]
    return [
        *_titled(lines, model, slice, first),
        Grid(header, rows, say("Expect on new data")),
    ]
