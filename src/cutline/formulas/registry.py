"""The registry: what each metric is called, what it reads and how to judge it."""

import math
import re
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar
from unicodedata import normalize

import numpy as np

from cutline.arrays import Values
from cutline.errors import InputError, quote, suggestion
from cutline.summaries.counts import Counts
from cutline.summaries.terms import Means
from cutline.text import say

Formula = TypeVar("Formula", bound=Callable[..., object])
Direction: TypeAlias = Literal["higher", "lower"] | None
End: TypeAlias = Literal[-1, 0, 1]  # low thresholds, neither end, or high ones

Share: TypeAlias = Callable[[Counts], tuple[Values, Values]]

BINARY, MULTICLASS, MULTILABEL, REGRESSION = "binary", "multiclass", "multilabel", "regression"

UNIT = (0.0, 1.0)
SIGNED = (-1.0, 1.0)
NON_NEGATIVE = (0.0, math.inf)
UNBOUNDED = (-math.inf, math.inf)


class Reads(Enum):
    """The summary that a formula takes."""

    COUNTS = "counts"
    RANKING = "ranking"
    CLASS_COUNTS = "counts by class"
    CLASS_RANKINGS = "ranking by class"
    # The rest read means of per-row terms, and differ in what they need of a model.
    LABELS = "labels"
    SCORES = "scores"
    PROBABILITIES = "probabilities"
    VALUES = "values"
    QUERIES = "ranking by query"


OF_LABELS = (Reads.COUNTS, Reads.CLASS_COUNTS, Reads.LABELS)
OF_RANKS = (Reads.RANKING, Reads.CLASS_RANKINGS)
OF_ROWS = (Reads.LABELS, Reads.SCORES, Reads.PROBABILITIES, Reads.VALUES, Reads.QUERIES)
OF_SCORES = (*OF_RANKS, Reads.SCORES, Reads.PROBABILITIES)


class Parameter(NamedTuple):
    """A number in a metric's name, which the formula takes as its second argument."""

    allows: Callable[[float], bool]
    rule: str


class Metric(NamedTuple):
    """A formula, and the facts that other code reads in the place of its name."""

    name: str  # may hold a parameter, as in "f{beta}"
    formula: Callable[..., Values]
    reads: Reads
    label: str
    korean: str
    definition: str
    undefined: str = ""  # the reason for a NaN
    direction: Direction = "higher"
    range: tuple[float, float] = UNIT
    aliases: tuple[str, ...] = ()
    parameter: Parameter | None = None
    arguments: tuple[float, ...] = ()
    tasks: tuple[str, ...] = (BINARY,)
    built_in: bool = True

    # What kind of number it is
    share: Share | None = None  # for a proportion, its part and whole
    counted: bool = False  # whether the value is the part itself: a number of rows
    grows_with_rows: bool = False  # whether it is a total, so that sizes must match to compare it
    may_be_infinite: bool = False  # whether dividing counts by zero is a value, not a gap
    plain_mean: bool = False  # whether it is compared as a mean over rows, in folds of any size
    skill: bool = False  # whether it is 1 minus a ratio of losses
    follows_scores: bool = False  # whether its direction and range are those of the scores
    of_question: Callable[..., Values] | None = None  # a question's value, from samples and passes
    of_audit: Callable[..., Values] | None = (
        None  # if it is the share of audited rows that pass this
    )

    # How it follows the threshold
    monotone: bool = False  # whether it moves one way with the threshold, whatever the model
    best_end: End = 0  # the thresholds that usually suit it best
    acts_at_parameter: bool = False  # whether probabilities are cut at the number in its name
    rates: "tuple[Metric, Metric] | None" = None  # if it is one rate at a bound on another

    # With several classes
    of_whole_rows: bool = False  # whether it counts rows as right or wrong
    needs_order: bool = False  # whether the classes must have an order
    class_form: str = ""  # the metric that it becomes, if not its own formula
    class_range: tuple[float, float] | None = None  # its range then, if that differs
    base: "Metric | None" = None  # for an average over classes: what is averaged, and how
    average: str = ""

    # Its interval, where tracing the formula does not find the right one
    interval: str = ""  # its default method
    smoothing_df: int = 0  # if it is the distance of a fitted curve: the curve's coefficients
    model_variance: Callable[[Means], Values] | None = None  # times n, from a likelihood

    # If running totals can give it: the term whose mean it reads, with any arguments before its
    # own. Empty if it reads only the moments and extremes, which are always kept.
    summed: tuple[Hashable, ...] | None = None

    @np.errstate(all="ignore")
    def __call__(self, summary: object) -> Values:
        """The formula's value, where dividing by zero is NaN and no rounding leaves the range."""
        value = self.formula(summary, *self.arguments)
        low, high = self.range if self.built_in else UNBOUNDED
        may_be_infinite = self.may_be_infinite or self.reads is not Reads.COUNTS
        if not isinstance(value, np.ndarray):
            if math.isinf(value) and not may_be_infinite:
                return math.nan
            return low if value < low else high if value > high else value
        if self.share is not None:
            return value
        if high < math.inf:
            return value.clip(low, high)
        return (
            value
            if may_be_infinite or not np.isinf(value).any()
            else np.where(np.isinf(value), np.nan, value)
        )

    def __reduce__(self) -> tuple[Callable[..., "Metric"], tuple[object, ...]]:
        """A built-in one is pickled by name, since its formula may be a closure."""
        if self.built_in:
            return _unpickled, (self.name, self.reads, self.range, self.arguments)
        return Metric, tuple(self)

    @property
    def suits_one_class(self) -> bool:
        """Whether it can judge one class against the rest."""
        return BINARY in self.tasks

    def over_classes(self) -> "Metric":
        """This metric as it is for several classes."""
        if self.class_form:
            return lookup(self.class_form)
        if self.reads is Reads.COUNTS:
            return self._replace(reads=Reads.CLASS_COUNTS)
        return self if self.class_range is None else self._replace(range=self.class_range)

    def over_values(self) -> "Metric":
        """This metric as it is for regression. A user's loss may serve classifiers too."""
        if self.built_in or REGRESSION not in self.tasks:
            return self
        return self._replace(reads=Reads.VALUES)

    def at(self, number: float) -> "Metric":
        """The member of a family such as f{beta} with this parameter."""
        assert self.parameter is not None
        if not self.parameter.allows(number):
            raise InputError(
                "In {name}, {rule}; it is {number:g}.",
                name=self.name,
                rule=say(self.parameter.rule),
                number=number,
            )
        spelled = np.format_float_positional(number, trim="-")
        name, label, korean = (
            _PLACEHOLDER.sub(spelled, text) for text in (self.name, self.label, self.korean)
        )
        return self._replace(
            name=name, label=label, korean=korean, parameter=None, arguments=(number,)
        )


Derivation: TypeAlias = Callable[[str, Callable[[str], Metric | None]], Metric | None]

_PLACEHOLDER = re.compile(r"\{\w+\}")
# Other words for those in the Korean titles.
KOREAN_SYNONYMS = {
    "민감도": "재현율",
    "양성 예측도": "정밀도",
    "거짓 양성률": "위양성률",
    "거짓 음성률": "위음성률",
    "유병률": "양성 비율",
    "F1 점수": "F1",
}
_METRICS: dict[str, Metric] = {}
_DERIVATIONS: list[Derivation] = []


def add(entry: Metric) -> None:
    _METRICS[entry.name] = entry
    _find.cache_clear()


def metric(
    reads: Reads, label: str, korean: str, *, name: str = "", **facts: Any
) -> Callable[[Formula], Formula]:
    """Register a formula. Its docstring is the definition that users read."""

    def register(formula: Formula) -> Formula:
        add(
            Metric(
                name or formula.__name__,
                formula,
                reads,
                label,
                korean,
                formula.__doc__ or "",
                **facts,
            )
        )
        return formula

    return register


def derive_with(derive: Derivation) -> Derivation:
    """Register a way to make metrics from others by name, as f1_macro is made from f1."""
    _DERIVATIONS.append(derive)
    return derive


def catalogue() -> list[Metric]:
    return list(_METRICS.values())


def canonical(name: str) -> str:
    """In lower case with underscores, and with Hangul composed, which a Mac's may not be."""
    return re.sub(r"[ ]|-(?![0-9.])", "_", normalize("NFC", name).strip().lower())


def spelled_as(entry: Metric, spelling: str, name: str) -> Metric | None:
    """The metric, if the name is this spelling of it, with a number for any parameter."""
    if entry.parameter is None:
        return entry if name == spelling else None
    pattern = r"(-?[0-9]*\.?[0-9]+)".join(map(re.escape, _PLACEHOLDER.split(spelling)))
    return entry.at(float(match[1])) if (match := re.fullmatch(pattern, name)) else None


@lru_cache(maxsize=1024)
def _find(name: str) -> Metric | None:
    name = canonical(name)
    for entry in _METRICS.values():
        if entry.parameter is None and (name == entry.name or name in entry.aliases):
            return entry
    for entry in _METRICS.values():
        if entry.parameter is not None:
            for spelling in (entry.name, *entry.aliases):
                if member := spelled_as(entry, spelling, name):
                    return member
    return next((found for derive in _DERIVATIONS if (found := derive(name, _find))), None)


def _spellings(mistake: str) -> Iterator[str]:
    """Every name to suggest. A family's has the number in the mistake, or else one that it allows."""
    typed = re.findall(r"[0-9]*\.?[0-9]+", mistake)[-1:]
    for entry in catalogue():
        numbers = [*typed, "10" if entry.reads is Reads.QUERIES else "1", "0.9"]
        allowed = (n for n in numbers if entry.parameter and entry.parameter.allows(float(n)))
        number = next(allowed, "1")
        yield from (_PLACEHOLDER.sub(number, known) for known in (entry.name, *entry.aliases))
        if not mistake.isascii():
            yield _PLACEHOLDER.sub(number, entry.korean)
    if not mistake.isascii():
        yield from KOREAN_SYNONYMS


def lookup(name: object) -> Metric:
    """The metric with this name or alias."""
    name = getattr(name, "__name__", name)
    found = _find(name) if isinstance(name, str) else None
    if found is None:
        names = _spellings(str(name))
        raise InputError(
            "There is no metric {name}.{nearest} `cutline metrics` and cutline.list_metrics() list"
            " them all.",
            name=quote(name),
            nearest=suggestion(name, names),
        )
    return found


def _unpickled(
    name: str, reads: Reads, range: tuple[float, float], arguments: tuple[float, ...]
) -> Metric:
    entry = _METRICS.get(name) or lookup(name)
    return entry._replace(reads=reads, range=range, arguments=arguments)


def family(name: str) -> Metric:
    """A metric whose parameter is yet to be given, such as "f{beta}"."""
    return _METRICS[name]
