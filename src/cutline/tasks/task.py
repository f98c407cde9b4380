"""What every task provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from cutline.arrays import Array, Label
from cutline.errors import InputError
from cutline.inputs.columns import Column
from cutline.inputs.masks import Matrix
from cutline.inputs.predictions import Prediction
from cutline.inputs.problem import Problem, Target, is_wide
from cutline.inputs.rows import Weights
from cutline.samples.sample import Sample
from cutline.summaries.rows import Rows
from cutline.text import say


class Task(ABC):
    """A kind of problem. Other code reads these facts, and never asks which task it has."""

    name: ClassVar[str]
    default_metrics: ClassVar[tuple[str, ...]]
    slice_metrics: ClassVar[tuple[str, ...]]  # the first three that apply are shown by slice
    tables: ClassVar[frozenset[str]] = frozenset()  # what it answers, beyond what every task does
    plots: ClassVar[Mapping[str, str]]  # the chart that draws each kind; the first is the default
    report: ClassVar[tuple[str, ...]] = ()  # its own sections, beyond those of every task
    scores_each_class: ClassVar[bool] = False  # if so, curves and threshold tables come by class
    cautions: ClassVar[tuple[str, ...]] = ()  # its checks in analysis/cautions.py, in order
    calibrators: ClassVar[tuple[str, ...]] = ()  # the methods that can calibrate its scores
    guard: ClassVar[str] = ""  # the metric by which a default gate guards what the models decide
    steady_metric: ClassVar[str] = ""  # slices are compared on it, where the headline is too noisy
    options: ClassVar[tuple[str, ...]] = ()  # those of `evaluate` that suit only some tasks
    takes: ClassVar[str] = "one column of truth and one of predictions"
    numbers_are_codes: ClassVar[bool] = False  # if so, 1.1 and 1.10 in a file are two classes
    kept_as_totals: ClassVar[bool] = False  # whether running totals can stand for its rows
    unit: ClassVar[str] = "rows"  # what its sizes count
    has_truth: ClassVar[bool] = True  # if not, the predictions are already scores of the answers
    several_labels: ClassVar[bool] = False  # whether the truth has a column for each label

    @property
    def has_threshold(self) -> bool:
        """Whether scores need a threshold to become decisions."""
        return "threshold" in self.options

    @property
    def has_classes(self) -> bool:
        return "classes" in self.options

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)  # a task has no state, and may have been pickled

    def __hash__(self) -> int:
        return hash(self.name)

    @abstractmethod
    def read(self, problem: Problem) -> Target:
        """The checked truth and predictions. Columns that do not suit the task are refused."""

    @abstractmethod
    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> Sample:
        """One model's rows, ready to be summarised."""

    @abstractmethod
    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        """The metric that these models are compared on when none is named.

        `rankable` is false where scores from different rows cannot fairly be ranked together.
        """

    def defaults(self, prediction: Prediction) -> Sequence[str]:
        """Those of `default_metrics` that say something of this model."""
        return self.default_metrics

    def score_range(self, prediction: Prediction) -> tuple[float, float] | None:
        """For a metric that follows the scores: their least and greatest, if these are known."""
        return None

    def way_to(self, tasks: Sequence[str]) -> str:
        """A sentence on how to pose these rows as one of the named tasks, if they can be."""
        return ""

    def is_mask(self, matrix: Matrix) -> bool:
        """Whether each cell of a truth of two axes is a row of its own."""
        return False

    def are_sequences(self, rows: Sequence[Sequence[Label]]) -> bool:
        """Whether each label in these lists is a row of its own."""
        return False

    def check_options(self, problem: Problem) -> None:
        if not self.several_labels:
            for by_label in problem.label_thresholds.values():
                by_label.refuse(problem.models)
        passed = {
            "positive": problem.positive is not None,
            "threshold": problem.thresholds,
            "scale": problem.scales,
            "classes": problem.classes,
        }
        if problem.query is not None and "query" not in self.options:
            raise InputError(
                "query does not apply to a {task} task. Leave out one of the two.",
                task=say(self.name),
            )
        for option, value in passed.items():
            if value and option not in self.options:
                other = self.way_to(["binary"]) or (
                    " Or, for one class against the rest, pass positive= (--positive) and no task."
                )
                raise InputError(
                    "{option} does not apply to a {task} task. Leave it out.{other}",
                    option=option,
                    task=say(self.name),
                    other=say(other),
                )

    def misfit(self) -> InputError:
        return InputError(
            "The columns do not fit a {task} task, which takes {takes}. Evaluate several outputs "
            "one at a time.",
            task=say(self.name),
            takes=say(self.takes),
        )

    def columns(self, problem: Problem) -> tuple[Column, dict[str, Column]]:
        """The truth and the models, for a task that takes one value a row of each."""
        truth, models = problem.truth, problem.single_columns()
        if not isinstance(truth, Column) or is_wide(truth) or len(models) < len(problem.models):
            raise self.misfit()
        return truth, models

    def describe(self, sample: Sample, classes: Sequence[str]) -> str:
        """A sentence about the truth, for the top of the summary."""
        return ""

    def row_columns(self, rows: Rows, threshold: float | None) -> dict[str, Array]:
        """For the "rows" table: what it shows of each row, with classes as codes."""
        raise NotImplementedError

    def row_losses(self, sample: Sample, prediction: Prediction) -> Array:
        """For the "rows" table: how wrong each row is, on any increasing scale."""
        raise NotImplementedError
