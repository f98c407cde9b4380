"""A gate's verdict, for people."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from cutline.formulas import Reads, lookup, notes
from cutline.results.gate import (
    FAIL,
    GUARD,
    INCONCLUSIVE,
    NO_THRESHOLD,
    PASS,
    TOO_SMALL,
    Check,
    Policy,
    Ruling,
)
from cutline.text import Text, joined, say, some
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import MOST_ROWS, label, left_out

_TONES = {PASS: "good", FAIL: "bad", INCONCLUSIVE: "caution"}
_MOST_SMALL = 10  # rows for small slices, on a screen that cannot hold every check


def _grouped(checks: Iterable[Check], key: Callable[[Check], Hashable]) -> list[list[Check]]:
    groups: dict[Hashable, list[Check]] = {}
    for check in checks:
        groups.setdefault(key(check), []).append(check)
    return list(groups.values())


def _places(checks: Sequence[Check]) -> Text:
    if labels := [check.label for check in checks if check.label is not None]:
        return say("in class {names}", names=some(labels))
    slices = [check.slice for check in checks if check.slice is not None]
    if not slices:
        return say("overall")
    if len(slices) == len(checks):
        return say("in {slice}", slice=some(slices))
    return say("overall and in {slices}", slices=some(slices))


def subject(check: Check) -> str:
    """What was checked: a metric or a requirement."""
    return check.check if check.is_requirement else label(lookup(check.metric))


def _has_no_value(check: Check) -> bool:
    return check.baseline is not None and math.isnan(check.baseline) and math.isnan(check.candidate)


def _about_requirement(policy: Policy, checks: Sequence[Check]) -> Text:
    first = checks[0]
    facts = {"candidate": policy.candidate, "required": first.check, "places": _places(checks)}
    if first.verdict == FAIL:
        return say("{candidate} misses {required} {places}.", **facts)
    if math.isnan(first.candidate):
        return say("{required} cannot be checked {places}, where the metric has no value.", **facts)
    return say(
        "{candidate} meets {required} {places} on these rows, but no confidence bound shows it.",
        **facts,
    )


def reason(policy: Policy, checks: Sequence[Check]) -> Text:
    """Why these checks, which differ only in their slice, did not pass."""
    first = checks[0]
    if first.is_requirement:
        return _about_requirement(policy, checks)
    facts = {
        "candidate": policy.candidate,
        "baseline": policy.baseline,
        "metric": subject(first),
        "margin": f"{first.margin:g}",
        "places": _places(checks),
    }
    if first.method == NO_THRESHOLD:
        return say(
            "{baseline} has a threshold and {candidate} has none, so what they decide cannot be compared.",
            **facts,
        )
    if first.verdict == FAIL and not first.margin:
        return say("{candidate} is worse than {baseline} on {metric}, {places}.", **facts)
    if first.verdict == FAIL:
        return say(
            "{candidate} is worse than {baseline} on {metric} by more than {margin}, {places}.",
            **facts,
        )
    if not first.blocks and _has_no_value(first):
        why = say(lookup(first.metric).undefined)
        return say("{metric} has no value {places}: {reason}.", reason=why, **facts)
    if not first.blocks:
        return say("{metric} was not shown to be within the margin {places}.", **facts)
    if not first.is_overall_margin:
        return say(
            "{candidate} is worse than {baseline} on {metric} {places}, perhaps by more than"
            " {margin}.",
            **facts,
        )
    if first.method is None and not math.isfinite(first.baseline or 0):
        return say("{metric} has no finite value for {baseline}. Choose another metric.", **facts)
    if first.method == "none":
        return say("No test suits {metric} on these rows.", **facts)
    if first.verdict == TOO_SMALL:
        return say("There are too few rows to judge {metric}.", **facts)
    if not first.margin:
        return say(
            "These rows cannot show that {candidate} is at least as good as {baseline} on {metric}.",
            **facts,
        )
    return say(
        "These rows cannot show whether {candidate} is within {margin} of {baseline} on {metric}.",
        **facts,
    )


def _deciding(ruling: Ruling) -> list[Check]:
    """The checks that gave the gate its verdict, if it did not pass."""
    failed = [check for check in ruling.checks if check.verdict == FAIL]
    return failed or [check for check in ruling.checks if check.blocks]


def _passed(ruling: Ruling) -> Iterator[Text]:
    policy = ruling.policy
    names = {"candidate": policy.candidate, "baseline": policy.baseline}
    if policy.margins:
        sizes = [f"{margin.size:g}" for margin in policy.margins]
        yield say(
            "{candidate} is no worse than {baseline} on {metric}, within a margin of {margin}.",
            metric=some([label(margin.metric) for margin in policy.margins]),
            margin=some(sizes if len(set(sizes)) > 1 else sizes[:1]),
            **names,
        )
    if policy.overall:
        yield say(
            "{candidate} meets {required}.", required=some([*map(str, policy.overall)]), **names
        )
    if policy.each:
        required = some([*map(str, policy.each)])
        yield say("{candidate} meets {required} in every slice.", required=required, **names)
    if ruling.idle_flag_rate is not None:
        yield say(
            "What the models decide was not really checked: at its threshold, {baseline} flags"
            " {share} of the rows. Give the thresholds that you ship: threshold= (--threshold).",
            share=numbers.percent(ruling.idle_flag_rate),
            **names,
        )


def _reasons(ruling: Ruling) -> list[Text]:
    """One sentence for all the slices that stop the gate in the same way."""

    def way(check: Check) -> Hashable:
        if check.verdict == FAIL:
            return check.check, check.metric
        return check.check, check.metric, check.is_overall_margin, math.isnan(check.candidate)

    return [reason(ruling.policy, group) for group in _grouped(_deciding(ruling), way)]


def headline(ruling: Ruling) -> Text:
    if ruling.verdict == PASS:
        return say("PASS: {reasons}", reasons=joined(_passed(ruling), " "))
    reasons = joined(_reasons(ruling), " ")
    if ruling.verdict == FAIL:
        return say("FAIL: {reasons}", reasons=reasons)
    return say("INCONCLUSIVE: {reasons}", reasons=reasons)


def figures(check: Check, digits: int = 4) -> Text:
    """A check's values and interval, where there is no table to hold them."""
    value = _with_limits(check, digits)
    shown = joined([value.text, value.aside] if value.aside else [value.text], " ")
    facts = {
        "metric": check.check if check.is_about_gap else label(lookup(check.metric)),
        "place": _places([check]),
        "value": shown,
    }
    if check.is_requirement:
        return say("{metric} {place}: {value}.", **facts)
    return say(
        "{metric} {place}: {old} to {new}, a change of {value}.",
        old=numbers.number(check.baseline, digits),
        new=numbers.number(check.candidate, digits),
        **facts,
    )


def _with_limits(check: Check, digits: int) -> Cell:
    value = check.candidate if check.difference is None else check.difference
    signed = not check.is_requirement or check.check.startswith("gap(")
    return numbers.with_interval(value, check.lower, check.upper, digits, signed)


def _advice(ruling: Ruling) -> Iterator[Text]:
    deciding = _deciding(ruling)
    undecided = [check for check in deciding if check.verdict == INCONCLUSIVE]
    tested = [check for check in undecided if math.isfinite(check.candidate)]
    margins = {c.margin for c in tested if c.method not in (None, "none") and c.margin is not None}
    if 0 in margins:
        yield say("To let an equally good model pass, give a margin.")
    elif margins:
        yield say("More rows or a wider margin would settle it.")
    if any(check.is_requirement and check.lower is not None for check in tested):
        yield say("More rows would tighten the bound.")
    if any(check.is_requirement for check in tested):
        yield say("observed=True (--observed) judges by these rows alone, and promises nothing.")
    if any(check.method == NO_THRESHOLD for check in deciding):
        yield say(
            "If {candidate} should give probabilities, look for a missing sigmoid. Otherwise give"
            " its threshold: threshold= (--threshold).",
            candidate=ruling.policy.candidate,
        )
    elif ruling.policy.has_thresholds and any(check.check == GUARD for check in deciding):
        yield say(
            "If {candidate} will run at another threshold, give it: threshold= (--threshold).",
            candidate=ruling.policy.candidate,
        )


def _undefined(checks: Iterable[Check]) -> Iterable[Text]:
    remarks = (
        notes.about_value(lookup(check.metric), value)
        for check in checks
        if check.slice is None or (check.verdict != TOO_SMALL and not _has_no_value(check))
        if check.method != NO_THRESHOLD and not check.is_about_gap
        for value in (check.baseline, check.candidate)
        if value is not None and not math.isfinite(value)
    )
    return dict.fromkeys(filter(None, remarks))


def caveats(ruling: Ruling) -> Iterator[Text]:
    """What the gate left out, or did not show."""
    policy, checks = ruling.policy, ruling.checks
    if ruling.dropped:
        yield say(
            "Rows dropped for a missing value, and not judged: {rows:,}.", rows=ruling.dropped
        )
    yield from _undefined(checks)
    doubtful = (check for check in checks if check.verdict == INCONCLUSIVE and not check.blocks)
    for group in _grouped(doubtful, lambda check: (subject(check), _has_no_value(check))):
        idle = group[0].check == GUARD and ruling.idle_flag_rate is not None  # the headline says so
        if _has_no_value(group[0]) or (ruling.verdict == PASS and not idle):
            yield reason(policy, group)
    stopping = {None, *(check.slice for check in checks if check.blocks)}
    small = [
        check for check in checks if check.verdict == TOO_SMALL and check.slice not in stopping
    ]
    if small:
        names = list(dict.fromkeys(str(check.slice) for check in small))
        sentences = [say("Too small to judge: {slices}.", slices=some(names, MOST_ROWS))]
        if any(lookup(check.metric).reads in (Reads.COUNTS, Reads.RANKING) for check in small):
            sentences.append(say("What counts is the rows of each class that the metric needs."))
        yield joined(sentences, " ")
    if policy.unguarded:
        yield say("What the models decide was not checked. That needs a threshold for each.")
    if policy.observed and (policy.overall or policy.each):
        yield say("Requirements were judged on these rows alone, which promises nothing.")


def one_line(ruling: Ruling) -> Text:
    """The verdict without its tables. A failure is kept short: pytest cuts it at 240 characters."""
    if ruling.verdict == PASS:
        return joined([headline(ruling), *caveats(ruling)], " ")
    deciding = _deciding(ruling)
    first = (
        [figures(deciding[0])]
        if len(_reasons(ruling)) == 1 and deciding[0].method != NO_THRESHOLD
        else []
    )
    return joined([headline(ruling), *first, *_undefined(deciding)], " ")


def _verdict_cell(check: Check) -> Cell:
    if check.verdict == INCONCLUSIVE and not check.blocks:
        return Cell(say("not shown"))
    return Cell(say(check.verdict), tone=_TONES.get(check.verdict, ""))


def _row_name(check: Check) -> str:
    if check.label is not None:
        return say("class {name}", name=check.label)
    return say("overall") if check.slice is None else check.slice


def _grid(policy: Policy, checks: Sequence[Check], digits: int) -> Grid:
    """The checks of one metric or requirement."""
    first = checks[0]
    rows: list[list[str | Cell]] = [
        [
            _row_name(check),
            numbers.amount(check.n),
            *(
                numbers.number(value, digits)
                for value in (() if check.is_requirement else (check.baseline, check.candidate))
            ),
            _with_limits(check, digits),
            _verdict_cell(check),
        ]
        for check in checks
    ]
    if first.is_requirement:
        return Grid(
            [say("Slice"), say("Rows"), policy.candidate, say("Verdict")], rows, first.check
        )
    facts = {"metric": subject(first), "margin": f"{first.margin:g}"}
    title = say("{metric}, margin {margin}", **facts)
    if first.check == GUARD:
        title = say("Guard on decisions: {metric}, margin {margin}", **facts)
    models = [str(policy.baseline), policy.candidate]
    return Grid(
        [say("Slice"), say("Rows"), *models, say("Difference"), say("Verdict")], rows, title
    )


def _loss(policy: Policy, check: Check) -> float:
    """How much worse the candidate looks."""
    judged = (margin.metric for margin in policy.margins if margin.metric.name == check.metric)
    direction = next(judged, lookup(check.metric)).direction
    loss = (check.difference or 0.0) * (-1 if direction == "higher" else 1)
    return -math.inf if math.isnan(loss) else loss


def _grids(ruling: Ruling, digits: int) -> Document:
    checks = shown = ruling.checks
    if len(checks) > MOST_ROWS:
        judged = [check for check in checks if check.slice is None or check.verdict != TOO_SMALL]
        if len(judged) > MOST_ROWS:
            judged = [check for check in judged if check.slice is None or check.blocks]
            judged.sort(key=lambda check: (check.slice is not None, check.verdict != FAIL))
        small = (
            check for check in checks if check.slice is not None and check.verdict == TOO_SMALL
        )
        worst = sorted(small, key=lambda check: _loss(ruling.policy, check), reverse=True)
        shown = (*judged[:MOST_ROWS], *worst[:_MOST_SMALL])
    groups = _grouped(shown, lambda check: (check.check, check.metric))
    what = say("overall, those that block the gate, and the worst small slices")
    return [
        *(_grid(ruling.policy, group, digits) for group in groups),
        *left_out(len(shown), len(checks), what),
    ]


def _footnotes(ruling: Ruling) -> Iterator[Text]:
    if any(check.method == "resampled_t" for check in ruling.checks):
        yield say("Models are compared by the mean of their folds. Requirements pool the folds.")
    level = numbers.percent(ruling.level)
    if sum(not check.is_requirement for check in ruling.checks) < 2:
        yield say("Intervals are at {level}.", level=level)
    else:
        yield say("Intervals are at {level}, widened for the number of comparisons.", level=level)
    if ruling.policy.guard:
        yield say("A slice or the guard can stop the gate, but need not pass.")
    elif any(check.slice is not None and not check.is_requirement for check in ruling.checks):
        yield say("A slice can stop the gate, but need not be shown to be within the margin.")


def gate_document(ruling: Ruling, digits: int = 4) -> Document:
    return [
        Line(headline(ruling), _TONES[ruling.verdict]),
        *map(Line, _advice(ruling)),
        *_grids(ruling, digits),
        *(Line(caveat, "caution") for caveat in caveats(ruling)),
        *(Line(footnote, "quiet") for footnote in _footnotes(ruling)),
    ]
