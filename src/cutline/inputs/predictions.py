"""What a model's column holds: labels, probabilities, logits or plain scores."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cutline.arrays import Array, Label
from cutline.errors import InputError, quote
from cutline.inputs.columns import Column, plain
from cutline.marker import PLAIN, Marker
from cutline.text import say, some

Kind: TypeAlias = Literal["labels", "probabilities", "logits", "scores", "values"]
SCALES: dict[str, Kind] = {"probability": "probabilities", "logit": "logits", "score": "scores"}
DEFAULT_THRESHOLDS = {"labels": 0.5, "probabilities": 0.5, "logits": 0.0}
ROUNDING = 1e-6  # how far outside [0, 1] a few float32 operations can take a probability


class Prediction(NamedTuple):
    values: Array  # labels are flags, true for the positive class
    kind: Kind
    threshold: float | None = None
    name: str = "pred"
    improbable: str = ""  # why these cannot be probabilities, if they cannot
    clipped: bool = False  # whether some were outside [0, 1] by rounding
    columns: tuple[Label, ...] = ()  # the class of each column as it was passed, if several were
    label_thresholds: tuple[float, ...] = ()  # in the place of `threshold`: each label's own
    measures: object = None  # for a ranking: its `Measures`, in which the values are places
    audited: Array | None = None  # if these are a judge's scores: people's, or NaN where unchecked
    marker: Marker = PLAIN  # how `values` and `threshold` were made from the model's own

    @property
    def cut_off(self) -> float | None:
        """The threshold in the model's own units."""
        return self.marker.outward(self.threshold)

    @property
    def has_threshold(self) -> bool:
        return self.threshold is not None or bool(self.label_thresholds)


def check_threshold(threshold: object, name: str = "threshold") -> float:
    if threshold is None:
        raise InputError(
            "{name} is None, which is what a failed choose_threshold() gives. Pass a number, or "
            "leave the argument out.",
            name=name,
        )
    number = plain(threshold)
    if not isinstance(number, Real) or (isinstance(number, float) and math.isnan(number)):
        raise InputError("{name} must be a number, not {number}.", name=name, number=quote(number))
    return number if isinstance(number, int) and abs(number) > 2**53 else float(number)


def without_rounding(column: Column) -> Column:
    """Probabilities such as 1.0000001 brought into [0, 1]. Any other column comes back as it is."""
    least, greatest = column.extent()
    if least >= 0 and greatest <= 1:
        return column
    slack = 2e-3 if column.values.dtype == np.float16 else ROUNDING
    # Relative to the greatest, so that scores that are all tiny keep their order.
    if column.values.dtype.kind == "f" and least >= -ROUNDING * greatest and greatest <= 1 + slack:
        return column.with_values(column.values.clip(0, 1))
    return column


def outside_unit_range(column: Column, fix: str) -> InputError | None:
    """Why these are not probabilities, if they are not. `fix` is the advice for logits."""
    least, greatest = column.extent()
    if least >= 0 and greatest <= 1:
        return None
    if greatest <= ROUNDING:
        fix = "None is above 0, so they look like log-probabilities. If they are, pass their exp()."
    elif least >= 0 and greatest <= 100:
        fix = say("If these are percentages, divide them by 100. {fix}", fix=say(fix))
    outside = (column.values < 0) | (column.values > 1)
    return column.refusal(outside, "outside [0, 1], so it does not hold probabilities", fix)


def is_stray(odd_rows: int, rows: int) -> bool:
    """Whether so few rows look like a slip rather than a kind of value that belongs."""
    return 0 < odd_rows <= max(1, rows // 100)


def only_zeros_and_ones(values: Array) -> bool:
    return values[0] in (0, 1) and all(
        ((part == 0) | (part == 1)).all() for part in (values[:64], values)
    )


def refuse_undefined(column: Column) -> None:
    if (undefined := column.missing()) is not None:
        raise column.refusal(undefined, "that is not a number", "Fill in or remove such rows.")


def scores_prediction(column: Column, scale: str | None, threshold: float | None) -> Prediction:
    """Scores on the scale that was named, or else as probabilities if they can be."""
    refuse_undefined(column)
    scores = without_rounding(column) if scale in (None, "probability") else column
    kind: Kind = "logits"
    improbable = ""
    if scale != "logit":
        fix = 'If these are logits, pass scale="logit" (--scale logit).'
        refusal = outside_unit_range(scores, fix)
        if refusal and scale == "probability":
            raise refusal
        if refusal or scale == "score":
            improbable = (
                refusal.args[0]
                if refusal
                else say(
                    '{column} holds scores, not probabilities: scale is "score".',
                    column=column.name,
                )
            )
        kind = "scores" if improbable else "probabilities"
    if threshold is None:
        threshold = DEFAULT_THRESHOLDS.get(kind)
    return Prediction(scores.values, kind, threshold, column.name, improbable, scores is not column)


def score_notes(predictions: Mapping[str, Prediction], needs_threshold: bool) -> list[str]:
    """Which of the usual metrics the scores cannot give."""
    notes: list[str] = []
    if scored := [model for model, pred in predictions.items() if pred.kind == "scores"]:
        notes.append(
            say(
                "Log loss, the Brier score and calibration are left out for {models}, whose scores"
                " are not probabilities.",
                models=some(scored),
            )
        )
    if needs_threshold and (uncut := [m for m in scored if not predictions[m].has_threshold]):
        notes.append(
            say(
                "Accuracy, precision, recall, F1 and the other metrics of the counts are left"
                " out for {models}, for want of a threshold.",
                models=some(uncut),
            )
        )
    return notes
