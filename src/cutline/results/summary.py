"""An evaluation in brief: what was read, the models side by side, and where their errors are."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cutline.arrays import Array
from cutline.marker import PLAIN, Marker
from cutline.results.cautions import Finding
from cutline.results.comparison import Difference, Standing
from cutline.results.estimate import Estimate

if TYPE_CHECKING:
    import polars as pl


class DecisionRule(NamedTuple):
    """How a model's predictions become labels. `kind` is what they are, such as "logits"."""

    model: str
    kind: str
    threshold: float | None
    by_label: bool = False  # whether each label has its own instead
    marker: Marker = PLAIN


@dataclass(frozen=True)
class WhatWasRead:
    source: str
    task: str
    models: tuple[str, ...]
    rows: int
    clusters: int | None  # None unless the user gave them
    folds: int
    weighted: bool
    about_truth: str  # a sentence, such as the positive class and its prevalence; may be empty
    rules: tuple[DecisionRule, ...]  # empty where the task has no threshold
    remarks: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class SideBySide:
    """Every model on the whole data."""

    estimates: tuple[Estimate, ...]
    best: frozenset[tuple[str, str]]  # the metric and model of each best value, where values differ
    metric: str  # what the models are ranked by
    ranking: tuple[str, ...]  # the models, best first
    against_rest: tuple[Difference, ...] = ()  # the leader against each other model, if tested
    # The metrics as the user named them, perhaps by alias.
    typed_names: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Leaderboard:
    standings: tuple[Standing, ...]
    folds: int


class Matrix(NamedTuple):
    """A confusion matrix with true classes as rows, and each cell's share of its row."""

    counts: Array
    shares: Array


@dataclass(frozen=True)
class Errors:
    """Where the errors are. Each dict is by model, and is empty where it does not apply."""

    models: tuple[str, ...]  # all of them, best first; the tables may hold only the best
    decided: tuple[str, ...]  # those that have a confusion matrix
    classes: tuple[str, ...]
    matrices: dict[str, Matrix]
    by_class: dict[str, dict[int, list[Estimate]]]  # by class code: all, or the weakest first
    most_confused: dict[str, "pl.DataFrame"]
    residuals: "pl.DataFrame | None"


@dataclass(frozen=True)
class BySlice:
    estimates: tuple[Estimate, ...]  # of the best models on the weakest slices
    slices: int  # how many there are in all
    models: tuple[str, ...]  # all of them, best first
    weak: frozenset[tuple[str, str]]  # the models and slices that cautions name


@dataclass(frozen=True)
class Summary:
    read: WhatWasRead
    findings: tuple[Finding, ...]  # on the data, then on each model from the best down
    leaderboard: Leaderboard | None
    models: SideBySide
    errors: Errors | None
    by_slice: BySlice | None
    level: float | None  # of the intervals, if there are any


@dataclass(frozen=True)
class Comparison:
    differences: tuple[Difference, ...]
    leaders: tuple[list[Difference], ...]  # for each metric, the best model against the rest
    level: float
