"""Cautions, in words."""

from collections.abc import Sequence

from cutline.results.cautions import FEW_ROWS, Finding
from cutline.text import Text, joined, quoted, say, some
from cutline.views.content import numbers
from cutline.views.content.document import Document, Line
from cutline.views.content.names import listed
from cutline.views.content.tables import label

_FEWEST_MERGED = 3


def merged_cautions(findings: Sequence[Finding]) -> list[Text]:
    """The findings in words. One that repeats for many models is told once, of the first."""
    alike: dict[tuple[object, ...], list[Finding]] = {}
    for finding in findings:
        metric = finding.metric and finding.metric.name
        alike.setdefault((finding.kind, metric, *finding.names[:1]), []).append(finding)
    told: dict[int, Text] = {}
    for first, *rest in alike.values():
        if 1 + len(rest) < _FEWEST_MERGED:
            told |= {id(finding): caution(finding) for finding in (first, *rest)}
            continue
        models = listed([finding.model for finding in rest])
        sentences = [caution(first), say("The same caution holds for {models}.", models=models)]
        named = dict.fromkeys(name for finding in (first, *rest) for name in finding.slices)
        if slices := list(named)[len(first.slices) :]:
            sentences.append(say("For some, it holds in {slices} too.", slices=some(slices)))
        told[id(first)] = joined(sentences, " ")
    return [told[id(finding)] for finding in findings if id(finding) in told]


def with_cautions(document: Document, findings: Sequence[Finding]) -> Document:
    return [*document, *(Line(caution(finding), "caution") for finding in findings)]


def caution(finding: Finding) -> Text:
    """The finding as a sentence or two."""
    model, names = quoted(finding.model), some(finding.names)
    value, reference = (numbers.number(x, 3) for x in (finding.value, finding.reference))
    facts = {"model": model, "value": value}
    gap = say(
        "{value} at worst, against a mean of {others} in the other slices",
        value=value,
        others=reference,
    )
    in_slices = {"model": model, "slices": names, "values": gap}
    guess = facts | {"name": names, "majority": numbers.number(finding.majority, 3)}
    match finding.kind:
        case "few rows":
            return say(
                "With only {rows:,} rows, trust the intervals rather than the values.",
                rows=round(finding.value),
            )
        case "correlated rows":
            return say(
                "Neighbouring rows have like errors (autocorrelation {value}), so intervals and"
                ' tests are too sure. Pass blocks of time as clusters, such as cluster="time",'
                ' bins={{"cluster": "hour"}} (--cluster time --bins cluster=hour), or the id that such'
                " rows share. Choose a period that outlasts a spell and gives dozens of blocks.",
                value=numbers.number(finding.value, 2),
            )
        case "few clusters":
            return say(
                "Too few clusters to test {slices}: a slice needs {fewest}, however many rows it has."
                " If they are blocks of time, make them shorter, as with --bins cluster=hour.",
                slices=names,
                fewest=round(finding.value),
            )
        case "one-class folds":
            return say(
                "Most folds hold one class, as in leave-one-out. Such folds make false winners, so"
                " models are not tested against each other. Use stratified folds."
            )
        case "rare classes" if len(finding.names) == 1:
            return say(
                "Class {name} has few rows ({rows:,}), so trust the intervals rather than the"
                " values.",
                name=names,
                rows=round(finding.value),
            )
        case "rare classes":
            return say(
                "Classes {names} have under {rows} rows each, so trust the intervals rather than"
                " the values.",
                names=names,
                rows=FEW_ROWS,
            )
        case "no better than the mean":
            return say(
                "{model} does no better than always predicting the mean (R² {value}).", **facts
            )
        case "reversed":
            return say(
                "{model} gives negatives the higher scores (ROC AUC {value}). Check that its column"
                ' is for the positive class. If low scores mean positive, pass direction="lower"'
                " (--direction lower).",
                **facts,
            )
        case "reversed by direction":
            return say(
                "{model} gives negatives the lower scores (ROC AUC {value}). Check that"
                ' direction="lower" is right for it.',
                **facts,
            )
        case "poorly calibrated":
            return say(
                "The probabilities of {model} are poorly calibrated (ECE {value}), so do not read"
                " them as risks.",
                **facts,
            )
        case "wrong rate":
            return say(
                "The probabilities of {model} are poorly calibrated: class {name} is observed"
                " {ratio} times as often as expected. Do not read them as risks.",
                model=model,
                name=names,
                ratio=numbers.number(finding.value, 2),
            )
        case "missed positives":
            return say(
                "At its threshold, {model} has lower recall in {slices}: {values}.", **in_slices
            )
        case "false alarms":
            return say(
                "At its threshold, {model} has a higher false positive rate in {slices}: {values}.",
                **in_slices,
            )
        case "weak slices":
            assert finding.metric is not None
            return say(
                "{model} is weaker in {slices}: {metric} is {values}.",
                metric=label(finding.metric),
                **in_slices,
            )
        case "needs a threshold":
            return say(
                "At its present threshold, accuracy says little of how {model} ranks the rows (ROC"
                " AUC {value}). Choose a threshold for your goal with choose_threshold (cutline"
                " choose).",
                **facts,
            )
        case "accuracy misleads":
            return say(
                "Accuracy says little about {model}, since {share} of rows are {name}. Its balanced"
                " accuracy is {value}, where chance gives {chance}.",
                share=numbers.percent(finding.majority),
                chance=reference,
                **guess,
            )
        case "no better than guessing":
            return say(
                "The accuracy of {model}, {value}, is no better than always guessing {name}"
                " ({majority}).",
                **guess,
            )
        case "hardly better than guessing":
            return say(
                "The accuracy of {model}, {value}, is not clearly better than always guessing"
                " {name} ({majority}).",
                **guess,
            )
