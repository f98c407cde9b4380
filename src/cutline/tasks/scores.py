"""A score for each row and no truth: right or wrong, or a grade."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from cutline.arrays import Array, Floats
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.formulas.registry import UNIT
from cutline.formulas.scores import as_proportion
from cutline.inputs.audited import with_audits
from cutline.inputs.columns import Column, check_times, finite_numbers
from cutline.inputs.grouping import Grouping
from cutline.inputs.labels import distinct_numbers
from cutline.inputs.predictions import Kind, Prediction, only_zeros_and_ones
from cutline.inputs.problem import Problem, Target
from cutline.inputs.rows import Weights
from cutline.samples.audited import AuditedSample
from cutline.samples.binary import BinarySample
from cutline.samples.sample import Sample
from cutline.summaries.rows import BinaryRows, ValueRows
from cutline.tasks.task import Task
from cutline.text import say

_BOOLEANS = {"false": 0, "true": 1}


def _scores(column: Column) -> Floats:
    if column.levels is not None:  # a text file spells its booleans
        levels = [_BOOLEANS.get(str(level).strip().lower(), level) for level in column.levels]
        column = column.with_values(column.values, levels)
    return finite_numbers(column, "A score is a number, or true or false.")


def _as_hits(rows: ValueRows) -> BinaryRows:
    return BinaryRows(np.ones(len(rows.pred), bool), rows.pred != 0, rows.weights)


def _by_question(metric: Metric, rows: ValueRows) -> ValueRows:
    """A row for each of `Sample.clusters`, with its value. Its samples together weigh as one."""
    weights, (groups, group_count) = rows.weights, rows.weights.grouping
    if not len(rows.pred):
        powers = np.empty((0, 3)) if weights.sampled else None
        empty = weights._replace(mass=np.empty(0), copies=np.empty(0), sampled=True, powers=powers)
        return rows._replace(weights=empty)
    assert metric.of_question is not None
    assert weights.clusters is not None
    codes, ids = distinct_numbers(weights.clusters)
    if groups is not None:
        codes, pairs = distinct_numbers(codes.astype(np.int64) * group_count + groups)
        ids, groups = ids[pairs // group_count], pairs % group_count
    questions = Grouping(codes, len(ids))

    def count(block: ValueRows) -> Array:
        return block.weights.grouping.by_bin(block.pred != 0, block.weights.copies, 2)

    counted = Sample(rows).grouped(questions).total(count).astype(np.float64)
    samples = counted.sum(axis=0)
    mass = (samples if weights.mass is None else questions.total(weights.mass)) / samples
    powers = None
    if weights.sampled:  # they may differ within a question
        powers = weights._replace(grouping=questions).moments(1 / samples[codes]).T
    return ValueRows(
        np.zeros(len(ids), bool),
        metric.of_question(samples, counted[1], *metric.arguments),
        Weights(mass, samples, True, ids, powers=powers, grouping=Grouping(groups, group_count)),
    )


class GradedSample(Sample):
    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.of_question is not None:
            raise InputError(
                "{metric} needs scores of 0 and 1 from every model. Pass whether each sample "
                "passed, such as score >= 4.",
                metric=metric.name,
            )
        # Either tail may be the long one, so the interval does not depend on which is better.
        return metric._replace(direction=None), self


class RightOrWrongSample(Sample):
    """Scores of 0 and 1. Their mean is a proportion, with Wilson's interval and McNemar's test."""

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.of_question is not None:
            return metric, self._questions(metric)
        if not metric.plain_mean:
            return metric, self
        hits = self.remember("hits", lambda: BinarySample(self.derived(_as_hits), 0.5))
        return as_proportion(metric), hits

    def _questions(self, metric: Metric) -> Sample:
        if not self.clustered:
            raise InputError(
                "{metric} needs several samples of each question, a row for each. Name the "
                "question with cluster= (--cluster). With one sample each, ask for the mean.",
                metric=metric.name,
            )
        return self.remember(
            metric.name, lambda: Sample(self.derived(partial(_by_question, metric), saved=True))
        )


def _right_or_wrong(prediction: Prediction) -> bool:
    return prediction.kind == "labels"


class Scores(Task):
    name = "scores"
    default_metrics = slice_metrics = ("mean", "median")
    tables = frozenset({"wins"})
    plots: ClassVar[Mapping[str, str]] = {
        "compare": "compare",
        "slices": "slices",
        "trend": "trend",
        "scores": "value_boxes",
        "box": "value_boxes",
    }
    cautions = ("few_rows", "weak_slices")
    steady_metric = "mean"
    takes = "one column of scores for each model, and no truth"
    has_truth = False

    def read(self, problem: Problem) -> Target:
        models = problem.single_columns()
        if problem.truth != {} or problem.ignore or len(models) < len(problem.models):
            raise self.misfit()
        first, *rest = models.values()
        check_times(first, *rest)
        if first.time == "date":
            raise InputError("{first} holds dates, which are not scores.", first=first.name)
        scores = {model: _scores(column) for model, column in models.items()}
        # Models are compared by one method, so one graded model makes them all graded.
        numeric = (scores[model] for model in models if models[model].values.dtype != bool)
        kind: Kind = "labels" if all(map(only_zeros_and_ones, numeric)) else "values"
        predictions = {
            model: Prediction(values, kind, None, models[model].name)
            for model, values in scores.items()
        }
        if problem.audits:
            predictions = with_audits(predictions, problem.audits, _scores)
        notes = [say("Durations are in seconds.")] if first.time else []
        return Target(np.zeros(len(first), bool), predictions, notes=notes)

    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> Sample:
        if prediction.audited is not None:
            return AuditedSample(ValueRows(prediction.audited, prediction.values, weights))
        kind = RightOrWrongSample if _right_or_wrong(prediction) else GradedSample
        return kind(ValueRows(truth, prediction.values, weights))

    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        return "mean"

    def defaults(self, prediction: Prediction) -> Sequence[str]:
        if prediction.audited is not None:
            return ("mean", "judge_agreement")
        return ("mean",) if _right_or_wrong(prediction) else self.default_metrics

    def score_range(self, prediction: Prediction) -> tuple[float, float] | None:
        return UNIT if _right_or_wrong(prediction) else None
