"""People's scores of a few of the rows that a judge scored."""

from collections.abc import Callable, Collection, Mapping

import numpy as np

from cutline.arrays import Floats
from cutline.errors import InputError, listing
from cutline.formatting import number
from cutline.inputs.arguments import UNNAMED, Reading, is_name_list
from cutline.inputs.columns import Column, Key
from cutline.inputs.predictions import Kind, Prediction, only_zeros_and_ones
from cutline.inputs.rows import Weights
from cutline.text import say

_MOST_NOTED = 6  # models


def audit_columns(
    audited: object, models: Collection[str | None], data: object, reading: Reading
) -> dict[Key, object]:
    """Each model's column under its key. A list is in the models' order, and a dict by name.

    With a file for each model, one name serves them all.
    """
    if audited is None:
        return {}
    if isinstance(audited, str) and "model_files" in reading:
        audited = dict.fromkeys(models, audited)
    if isinstance(audited, Mapping):
        columns = {str(model): column for model, column in audited.items()}
        if columns.keys() == {model or UNNAMED for model in models}:
            return {("audited", model): columns[model or UNNAMED] for model in models}
    else:
        listed = audited if data is not None and is_name_list(audited) else [audited]
        if len(listed) == len(models):
            return {("audited", model): name for model, name in zip(models, listed, strict=True)}
    raise InputError(
        "audited= (--audited) takes people's scores for each model: a column for each of {models},"
        " in a list or a dict by name (--audited MODEL=COLUMN).",
        models=listing([model or UNNAMED for model in models]),
    )


def _people_scores(column: Column, read: Callable[[Column], Floats]) -> Floats:
    """NaN in the rows that nobody checked."""
    missing, scores = column.missing(), np.full(len(column), np.nan)
    rows = np.arange(len(column)) if missing is None else np.flatnonzero(~missing)
    if not len(rows):
        raise InputError(
            "{column} is empty in every row. Fill in people's scores of a random few, or leave out"
            " audited= (--audited).",
            column=column.name,
        )
    scores[rows] = read(column.take(rows))
    return scores


def with_audits(
    predictions: Mapping[str, Prediction],
    audits: Mapping[str, Column],
    read: Callable[[Column], Floats],
) -> dict[str, Prediction]:
    """The judge's scores with the people's beside them, which decide what kind of score it is."""
    scores = {model: _people_scores(column, read) for model, column in audits.items()}
    right_or_wrong = all(only_zeros_and_ones(each[~np.isnan(each)]) for each in scores.values())
    kind: Kind = "labels" if right_or_wrong else "values"
    return {
        model: prediction._replace(kind=kind, audited=scores[model])
        for model, prediction in predictions.items()
    }


@np.errstate(all="ignore")
def _about_judge(model: str, prediction: Prediction, weights: Weights) -> str:
    assert prediction.audited is not None
    rows = np.flatnonzero(~np.isnan(prediction.audited))
    checked = weights.take(rows)
    both = np.array([prediction.values[rows], prediction.audited[rows]])
    covariance = np.cov(both, aweights=checked.mass, bias=True)
    correlation = round(covariance[0, 1] / np.sqrt(covariance.diagonal()).prod(), 12)
    return say(
        "{model}: the judge's own mean is {mean}. Audited rows: {rows:,}, where its correlation"
        " with people is {correlation}.",
        model=model,
        mean=number(float(np.average(prediction.values, weights=weights.mass))),
        rows=len(rows) if checked.copies is None else round(checked.copies.sum()),
        correlation=number(correlation if np.ptp(both, axis=1).all() else np.nan),
    )


def audit_notes(predictions: Mapping[str, Prediction], weights: Weights) -> list[str]:
    """What is being estimated, and how the judge compares with people for the first few models."""
    notes = [say("Means are what people would have scored, if the audited rows are a random few.")]
    if len(predictions) > 1:
        notes.append(say("Wins, ties and losses are the people's, on the audited rows."))
    noted = list(predictions)[:_MOST_NOTED]
    return [*notes, *(_about_judge(model, predictions[model], weights) for model in noted)]
