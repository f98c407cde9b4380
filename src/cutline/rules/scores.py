"""The scores that a rule takes, and the checks that new ones are of that kind."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from unicodedata import normalize

import numpy as np

from cutline.arrays import Array, ArrayLike, Flags, Label
from cutline.errors import InputError, listing, quote
from cutline.marker import Direction
from cutline.recalibration import Scale
from cutline.summaries.counts import flag
from cutline.text import say

_ROUNDING, _HALF_ROUNDING = 1e-6, 2e-3  # how far outside [0, 1] float32 and float16 can stray
_SUM_ROUNDING = 0.1  # more than the evaluation allows, so its own rows are never refused
_TELLING = 100  # so many different logits do not all fall in [0, 1] by chance


class BadScore(InputError):
    """A row's score cannot be used. A caller that knows the row's place can name it instead."""

    def __init__(self, problem: str, row: int) -> None:
        self.problem, self.row = problem, row
        super().__init__(self.at(lambda row: say("row {row}", row=row)))

    def at(self, place: Callable[[int], str]) -> str:
        return say("At {place}, {problem}", place=place(self.row), problem=self.problem)


def _refuse(bad: Flags, values: Array, problem: str) -> None:
    if bad.any():
        first = np.unravel_index(bad.argmax(), bad.shape)
        raise BadScore(say(problem, value=quote(values[first])), int(first[0]))


def _numbers(scores: ArrayLike | float) -> Array:
    """In their own type, since a large integer would be rounded as a float."""
    try:
        values = np.asarray(scores)
        if values.dtype.kind == "O":
            values = values.astype(np.float64)
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise InputError("The scores must be numbers: {error}", error=error) from None
    if values.dtype.kind not in "biuf":
        raise InputError(
            "The scores must be numbers, not values of type {dtype}.", dtype=values.dtype
        )
    if np.ma.is_masked(scores):
        values = np.where(np.ma.getmaskarray(np.ma.asarray(scores)), np.nan, values)
    return values.view(np.uint8) if values.dtype.kind == "b" else values


def _numbered(scores: object, categories: Sequence[str]) -> Array:
    names = np.asarray(scores).astype(str)
    distinct, codes = np.unique(names, return_inverse=True)
    number_of = {name: number for number, name in enumerate(categories, 1)}
    known = [number_of.get(normalize("NFC", name.strip()), 0) for name in distinct.tolist()]
    numbers: Array = np.array(known, np.int64)[codes.ravel()]
    _refuse(
        numbers == 0,
        names.ravel().astype(object),
        "the score {value} is not one of the rule's categories.",
    )
    return numbers.reshape(names.shape)


def _defined(values: Array) -> Array:
    _refuse(np.isnan(values), values, "a score is missing or not a number. Fill it in.")
    return values


def check_logits(values: Array) -> None:
    """Refuse what are evidently probabilities."""
    in_range = values.size >= _TELLING and values.min() >= 0 and values.max() <= 1
    if in_range and len(np.unique(values)) >= _TELLING:
        raise InputError(
            "This rule takes logits, and these scores are all in [0, 1], as probabilities are."
            ' If they are logits, say so with scale="logit" (--scale logit).'
        )


def _stems(names: Iterable[object]) -> list[str]:
    """Without what they share at either end, so that p_cat and p_dog match cat and dog."""
    texts = [str(name) for name in names]
    for _ in range(2):
        shared = len(commonprefix(texts))  # noqa: RUF071 (these are not paths)
        texts = [text[shared:][::-1] for text in texts]
    return texts


def by_name(names: Iterable[object], classes: Sequence[Label]) -> Sequence[Label]:
    """The class that each column is named after; or, if they are not, the classes as they come."""
    by_stem, stems = dict(zip(_stems(classes), classes, strict=True)), _stems(names)
    return [by_stem[stem] for stem in stems] if sorted(stems) == sorted(by_stem) else classes


@dataclass(frozen=True)
class Scores:
    """What a rule takes.

    Attributes:
        scale: "probability", "logit" or "score".
        direction: "higher" if a high score means positive, and "lower" if a low one does.
        columns: The class of each column of scores, in the model's order. None for one score a
            row, or for columns in the order of the rule's classes.
        categories: Their names from lowest to highest, if the scores are ordered categories. The
            rule takes these names, and its parameters count them from 1.
    """

    scale: Scale
    direction: Direction = "higher"
    columns: tuple[Label, ...] | None = None
    categories: tuple[str, ...] | None = None

    def reach(self, values: Array, threshold: float) -> Flags:
        """Which are at the threshold or beyond it, compared exactly whatever their type."""
        if self.direction == "higher":
            return np.asarray(flag(values, threshold))
        if values.dtype.kind == "f":
            return np.asarray(flag(-values, -threshold))
        return values <= (threshold if abs(threshold) == np.inf else int(threshold // 1))

    def matrix(
        self, scores: ArrayLike | float, classes: Sequence[Label], scale: Scale | None, summed: bool
    ) -> tuple[Array, tuple[int, ...]]:
        """A checked column for each of `classes`, and the shape that a result a row should have.

        Probabilities must add up to 1 if they are `summed`.
        """
        values, columns = _numbers(scores), self.order(scores, classes)
        if values.shape == (0,):
            values = values.reshape(0, len(columns))
        if values.ndim not in (1, 2) or values.shape[-1] != len(columns):
            raise InputError(
                "The scores have shape {shape}, and this rule takes a column for each of "
                "{columns}.",
                shape=values.shape,
                columns=listing(columns),
            )
        rows = self._on_scale(values.reshape(-1, len(columns)), scale)
        if summed and self.scale == "probability":
            sums = rows.sum(axis=1, dtype=np.float64)
            problem = "the probabilities add up to {value}, not 1."
            _refuse(np.abs(sums - 1) > _SUM_ROUNDING, sums, problem)
        place = {label: at for at, label in enumerate(columns)}
        return rows[:, [place[label] for label in classes]], values.shape[:-1]

    def order(self, scores: object, classes: Sequence[Label]) -> Sequence[Label]:
        """The class of each column: by name in a frame whose columns are named after them."""
        columns = self.columns or classes
        return by_name(scores.columns, columns) if hasattr(scores, "columns") else columns

    def of_positive(
        self, scores: ArrayLike | float, positive: Label, scale: Scale | None
    ) -> tuple[Array, tuple[int, ...]]:
        """One checked score a row, as the evaluation made it, and the shape of a result."""
        if self.columns is None:
            values = _numbered(scores, self.categories) if self.categories else _numbers(scores)
            if values.shape[1:] in ((), (1,)):
                return self._on_scale(values.ravel(), scale), values.shape[:1]
            raise InputError(
                "The scores have shape {shape}, and this rule takes one a row. Pass those for "
                "{positive}, as in probabilities[:, 1].",
                shape=values.shape,
                positive=quote(positive),
            )
        others = [label for label in self.columns if label != positive]
        rows, shape = self.matrix(scores, [*others, positive], scale, summed=True)
        if self.scale == "probability" or (self.scale == "score" and len(others) > 1):
            return rows[:, -1], shape
        with np.errstate(invalid="ignore"):
            rest = np.logaddexp.reduce(rows[:, :-1].astype(np.float64), axis=1)
            return _defined(rows[:, -1] - rest), shape

    def _on_scale(self, values: Array, stated: Scale | None) -> Array:
        if stated not in (None, self.scale):
            raise InputError(
                'This rule takes the scale "{scale}", not {stated}.',
                scale=self.scale,
                stated=quote(stated),
            )
        _defined(values)
        if self.scale == "logit" and stated is None:
            check_logits(values)
        if self.scale != "probability":
            return values
        slack = _HALF_ROUNDING if values.dtype == np.float16 else _ROUNDING
        problem = "the score {value} is outside [0, 1], and this rule takes probabilities."
        _refuse((values < -2 * _ROUNDING) | (values > 1 + slack), values, problem)
        return np.asarray(values.clip(0, 1))
