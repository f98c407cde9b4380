"""Cautions, in words."""

from cutline.engines.study import Study
from cutline.inference.cautions import FEW_ROWS, Finding, findings
from cutline.text import Text, say, some
from cutline.views import numbers
from cutline.views.breakdowns import class_label
from cutline.views.tables import label


def _sentence(study: Study, finding: Finding) -> Text:
    kind, model, facts = finding
    if kind == "few rows":
        return say(
            "With only {rows:,} rows, trust the intervals rather than the values.",
            rows=facts["rows"],
        )
    if kind == "one-class folds":
        return say(
            "Most folds hold one class, as in leave-one-out. Such folds make false winners, so models"
            " are not tested against each other. Use stratified folds."
        )
    if kind == "rare classes":
        names = [class_label(study, code) for code in facts["codes"]]
        if len(names) == 1:
            return say(
                "Class {name} has few rows ({rows:,}), so trust the intervals rather than the"
                " values.",
                name=names[0],
                rows=facts["rows"],
            )
        return say(
            "Classes {names} have under {rows} rows each, so trust the intervals rather than the"
            " values.",
            names=some(names),
            rows=FEW_ROWS,
        )
    value = numbers.number(facts["value"], 3)
    if kind == "no better than the mean":
        return say(
            "{model} does no better than always predicting the mean (R² {value}).",
            model=model,
            value=value,
        )
    if kind == "reversed":
        return say(
            "{model} gives negatives the higher scores (ROC AUC {value}). Check that its column is"
            " for the positive class.",
            model=model,
            value=value,
        )
    if kind == "poorly calibrated":
        return say(
            "The probabilities of {model} are poorly calibrated (ECE {value}), so do not read them"
            " as risks.",
            model=model,
            value=value,
        )
    if kind == "weak slices":
        whole, metric = numbers.number(facts["whole"], 3), label(facts["metric"])
        return say(
            "{model} is weaker in {slices}: {metric} is {value} at worst, against {whole} overall.",
            model=model,
            slices=some(facts["slices"]),
            metric=metric,
            value=value,
            whole=whole,
        )
    guess = {
        "model": model,
        "value": value,
        "name": class_label(study, facts["code"]),
        "majority": numbers.number(facts["majority"], 3),
    }
    if kind == "no better than guessing":
        return say(
            "The accuracy of {model}, {value}, is no better than always guessing {name}"
            " ({majority}).",
            **guess,
        )
    return say(
        "The accuracy of {model}, {value}, is not clearly better than always guessing {name}"
        " ({majority}).",
        **guess,
    )


def cautions(study: Study, thorough: bool = True) -> list[Text]:
    return [_sentence(study, finding) for finding in findings(study, thorough)]
