"""A calibrator, as a document that leads with whether it helps."""

import math

from cutline.formulas import lookup
from cutline.marker import Marker
from cutline.recalibration import Isotonic, Platt, Recalibration, Temperature
from cutline.results.calibrator import HeldOut
from cutline.text import joined, say
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import label

_FEW_OUTCOMES = 50
_NAMES = {
    "none": say("No change"),
    "platt": say("Platt scaling"),
    "isotonic": say("Isotonic regression"),
    "temperature": say("Temperature scaling"),
}


def _verdict(mapping: Recalibration, model: str, held_out: HeldOut, digits: int) -> Line:
    loss, gain = held_out.changes[0], held_out.gain
    if mapping.method == "none":
        if len(held_out.losses) == 1:
            return Line(
                say("The probabilities of {model} stay as they are.", model=model), "strong"
            )
        text = say("Leave {model} as it is: no calibrator lowered its log loss.", model=model)
        return Line(text, "strong")
    facts = {
        "method": _NAMES[mapping.method],
        "model": model,
        "before": numbers.number(loss.before, digits),
        "after": numbers.number(loss.after, digits),
    }
    if loss.before is None:
        text = say("{method} turns the scores of {model} into probabilities.", **facts)
        return Line(text, "strong")
    if gain is None or gain.lower > 0:
        text = say("{method} lowers the log loss of {model} from {before} to {after}.", **facts)
        return Line(text, "good")
    if gain.upper < 0:
        text = say("{method} raises the log loss of {model} from {before} to {after}.", **facts)
        return Line(text, "bad")
    text = say(
        "{method} takes the log loss of {model} from {before} to {after}, which may be chance.",
        **facts,
    )
    return Line(text, "strong")


def _formula(mapping: Recalibration, marker: Marker, digits: int) -> list[str]:
    match mapping.curve:
        case Platt(slope, intercept):
            line = {
                "slope": numbers.number(marker.outward(slope), digits),
                "sign": "−" if intercept < 0 else "+",
                "intercept": numbers.number(abs(intercept), digits),
            }
            if mapping.scale == "probability":
                return [say("New log odds = {slope} × log odds {sign} {intercept}.", **line)]
            return [say("Log odds = {slope} × score {sign} {intercept}.", **line)]
        case Isotonic(_, probabilities):
            return [say("Levels of the curve: {levels:,}.", levels=len(set(probabilities)))]
        case Temperature(temperature):
            return [say("The logits are divided by {by}.", by=numbers.number(temperature, digits))]
    return []


def _grid(mapping: Recalibration, held_out: HeldOut, digits: int) -> Grid:
    rows: list[list[str | Cell]] = [
        [
            label(lookup(name)),
            numbers.with_interval(math.nan if before is None else before, low, high, digits),
            numbers.with_interval(after, lower, upper, digits),
        ]
        for name, before, low, high, after, lower, upper in held_out.changes
    ]
    grid = Grid([say("Metric"), say("Before"), say("After")], rows)
    if held_out.changes[0].before is None:
        return grid.without(1)
    if mapping.method == "none":
        return grid.without(2)._replace(header=[say("Metric"), say("Value")])
    return grid


def _method_notes(held_out: HeldOut, digits: int) -> list[str]:
    facts = {"folds": held_out.folds, "level": numbers.percent(held_out.level)}
    notes: list[str] = [
        say(
            "Each row was judged by a fit that did not see it, in {folds} folds. Intervals are"
            " {level}.",
            **facts,
        )
    ]
    if held_out.clustered:
        notes.append(say("The folds keep clusters whole."))
    if (gain := held_out.gain) is not None:
        fall = numbers.with_interval(*gain, digits, signed=True)
        notes.append(say("Fall in log loss: {fall} {limits}.", fall=fall.text, limits=fall.aside))
    if len(held_out.losses) > 1:
        tried = (
            joined([_NAMES[method], numbers.number(loss, digits)], " ")
            for method, loss in held_out.losses.items()
        )
        notes.append(say("Log loss by method: {losses}.", losses=joined(tried)))
        before, unchanged = held_out.changes[0].before, held_out.losses.get("none")
        if numbers.number(before, digits) != numbers.number(unchanged, digits):
            notes.append(say('Even "No change" keeps probabilities away from 0 and 1.'))
    return notes


def _cautions(mapping: Recalibration, held_out: HeldOut) -> list[str]:
    cautions: list[str] = []
    if mapping.shift and mapping.prevalence and held_out.prevalence:
        cautions.append(
            say(
                "The odds are then shifted to a prevalence of {stated}. The figures above are for"
                " these rows' {seen}, before that shift.",
                stated=numbers.percent(mapping.prevalence),
                seen=numbers.percent(held_out.prevalence),
            )
        )
    if isinstance(mapping.curve, Platt) and mapping.curve.slope < 0:
        cautions.append(say("The slope is negative, so this reverses the order of the scores."))
    for name, _, _, before_upper, _, after_lower, _ in held_out.changes:
        metric = lookup(name)
        if metric.direction == "lower" and (after_lower or 0) > (before_upper or math.inf):
            cautions.append(
                say("{metric} is clearly worse after calibration.", metric=label(metric))
            )
    if held_out.rarest < _FEW_OUTCOMES:
        cautions.append(
            say(
                "Rows with the rarer outcome: only {rows:,}, so the fit is rough.",
                rows=held_out.rarest,
            )
        )
    return cautions


def calibrator_document(
    mapping: Recalibration,
    model: str,
    slice: str | None,
    rows: int,
    held_out: HeldOut,
    digits: int,
    marker: Marker,
) -> Document:
    name = model if slice is None else joined([model, slice], " · ")
    fitted = [*_formula(mapping, marker, digits), say("Rows: {rows:,}.", rows=rows)]
    return [
        _verdict(mapping, name, held_out, digits),
        Line(joined(fitted, " ")),
        _grid(mapping, held_out, digits),
        *(Line(note, "quiet") for note in _method_notes(held_out, digits)),
        *(Line(caution, "caution") for caution in _cautions(mapping, held_out)),
    ]
