"""A fitted map from a model's scores to probabilities. Applying one needs only NumPy."""

import math
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np

from cutline.arrays import ArrayLike, Floats, Label, sigmoid
from cutline.errors import InputError, listing, quote

Method: TypeAlias = Literal["none", "platt", "isotonic", "temperature"]
Scale: TypeAlias = Literal["probability", "logit", "score"]

_LEAST, _MOST = 1e-15, 1 - 1e-15  # no result is nearer to 0 or 1
_ROUNDING = 1e-6  # how far outside [0, 1] float32 arithmetic can take a probability
HUGE = 1e300  # stands for an infinite logit, so that differences and products are defined


@np.errstate(divide="ignore")
def logit(probability: Floats) -> Floats:
    return np.log(probability / (1 - probability))


@np.errstate(divide="ignore")
def as_logits(
    scores: Floats, scale: Scale, floor: float | None = None, ceiling: float | None = None
) -> Floats:
    """Probabilities as log odds, or as logs with a column a class. Other scores stay as they are."""
    if scale == "probability":
        scores = logit(scores) if scores.ndim == 1 else np.log(scores)
    return scores.clip(-HUGE if floor is None else floor, HUGE if ceiling is None else ceiling)


def _probabilities(logits: Floats) -> Floats:
    if logits.ndim == 1:
        return np.asarray(sigmoid(logits))
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Unchanged:
    """The model's own probabilities."""

    method: ClassVar[Method] = "none"

    def __call__(self, scores: Floats, scale: Scale) -> Floats:
        return scores if scale == "probability" else _probabilities(as_logits(scores, scale))


@dataclass(frozen=True)
class Platt:
    """sigmoid(slope · logit + intercept), with the logit held between any floor and ceiling."""

    method: ClassVar[Method] = "platt"
    slope: float
    intercept: float
    floor: float | None = None  # what a probability of exactly 0 stood for in the fit
    ceiling: float | None = None

    def __call__(self, scores: Floats, scale: Scale) -> Floats:
        logits = as_logits(scores, scale, self.floor, self.ceiling)
        return _probabilities(self.slope * logits + self.intercept)


@dataclass(frozen=True)
class Isotonic:
    """Straight lines through these points, which ascend, and level beyond them."""

    method: ClassVar[Method] = "isotonic"
    scores: tuple[float, ...]
    probabilities: tuple[float, ...]

    def __call__(self, scores: Floats, scale: Scale) -> Floats:
        # A slope between subnormal scores can overflow.
        fitted = np.interp(scores, self.scores, self.probabilities)
        return fitted.clip(self.probabilities[0], self.probabilities[-1])


@dataclass(frozen=True)
class Temperature:
    """softmax(logits / temperature), with the logits held between any floor and ceiling."""

    method: ClassVar[Method] = "temperature"
    temperature: float
    floor: float | None = None
    ceiling: float | None = None

    def __call__(self, scores: Floats, scale: Scale) -> Floats:
        logits = as_logits(scores, scale, self.floor, self.ceiling)
        return _probabilities(logits / self.temperature)


Curve: TypeAlias = Unchanged | Platt | Isotonic | Temperature
CURVES: dict[str, type[Curve]] = {
    kind.method: kind for kind in (Unchanged, Platt, Isotonic, Temperature)
}


@dataclass(frozen=True)
class Recalibration:
    """A curve, with what it takes and what it gives.

    Attributes:
        curve: The fitted function.
        scale: What the scores are.
        classes: The negative class and then the positive; or the class of each column.
        prevalence: The share of positives that the probabilities are for. None with a column for
            each class.
        shift: Added to the curve's log odds, to move it from the fit's prevalence to that one.
    """

    curve: Curve
    scale: Scale
    classes: tuple[Label, ...]
    prevalence: float | None = None
    shift: float = 0.0

    @property
    def method(self) -> Method:
        """One of "platt", "isotonic", "temperature" and "none"."""
        return self.curve.method

    @property
    def parameters(self) -> dict[str, float | tuple[float, ...]]:
        """The curve's fitted values, by name."""
        return {name: value for name, value in asdict(self.curve).items() if value is not None}

    @np.errstate(over="ignore")
    def apply(self, scores: ArrayLike | float) -> Floats:
        """Calibrated probabilities, none of them exactly 0 or 1.

        Args:
            scores: On the scale that was fitted: the positive class's, or a column for each class.

        Returns:
            An array of the same shape.
        """
        values = self._checked(scores)
        rows = values.reshape(-1, len(self.classes)) if self.prevalence is None else values.ravel()
        calibrated = self.curve(rows, self.scale)
        if self.shift:
            calibrated = sigmoid(logit(calibrated) + self.shift)
        return calibrated.clip(_LEAST, _MOST).reshape(values.shape)

    def at_prevalence(self, prevalence: float) -> Self:
        """The same, for rows with another share of positives and the same scores in each class.

        Args:
            prevalence: That share, between 0 and 1.

        Returns:
            A copy whose odds are multiplied by the ratio of the two prevalences' odds.
        """
        if self.prevalence is None:
            raise InputError("A prevalence is for one score a row, not a column for each class.")
        if not isinstance(prevalence, Real) or not 0 < float(prevalence) < 1:
            raise InputError(
                "prevalence must be above 0 and below 1, not {prevalence}.",
                prevalence=quote(prevalence),
            )
        new, old = float(prevalence), self.prevalence
        shift = self.shift + math.log(new / (1 - new)) - math.log(old / (1 - old))
        return replace(self, prevalence=new, shift=shift)

    def _checked(self, scores: ArrayLike | float) -> Floats:
        try:
            values = np.asarray(scores, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError("The scores must be numbers: {error}.", error=error) from None
        if self.prevalence is None:
            if values.ndim not in (1, 2) or values.shape[-1] != len(self.classes):
                raise InputError(
                    "The scores have shape {shape}, and need a column for each class: {classes}.",
                    shape=values.shape,
                    classes=listing(self.classes),
                )
        elif values.ndim > 1 and values.shape[1:] != (1,):
            raise InputError(
                "The scores have shape {shape}. Pass one a row: the probability of {label}, or its"
                " logit or score less the other class's.",
                shape=values.shape,
                label=quote(self.classes[1]),
            )
        if np.ma.is_masked(scores) or np.isnan(values).any():
            raise InputError("A score is missing or not a number. Fill in or remove such rows.")
        if self.scale != "probability":
            return values
        if (outside := (values < -_ROUNDING) | (values > 1 + _ROUNDING)).any():
            raise InputError(
                "The score {value:g} is outside [0, 1], and this calibrator was fitted to "
                "probabilities.",
                value=values[outside][0],
            )
        return np.asarray(values.clip(0, 1))
