"""What the tasks with one class a row share."""

from collections.abc import Sequence
from operator import methodcaller

import numpy as np

from cutline.arrays import Array, Label
from cutline.errors import InputError
from cutline.inputs.columns import Column
from cutline.inputs.doubts import refuse_padding
from cutline.inputs.labels import Labels, class_key, encode, merge_classes
from cutline.inputs.multilabel import from_one_hot, label_matrices
from cutline.inputs.predictions import Prediction
from cutline.inputs.problem import Problem, is_wide
from cutline.samples.sample import Sample
from cutline.tasks.task import Task

EVERY_CLASS = "Every class needs its place; to leave a true label out, pass ignore= (--ignore)."


class Classification(Task):
    takes = "one class a row"

    def are_sequences(self, rows: Sequence[Sequence[Label]]) -> bool:
        return True

    def true_labels(self, problem: Problem) -> tuple[Labels, Problem]:
        """Each row's true class, and the problem with what that showed of the classes."""
        if is_wide(problem.truth):
            problem = from_one_hot(problem, *label_matrices(problem))
        truth = problem.truth
        if not isinstance(truth, Column) or truth.holds_lists():
            raise self.misfit()
        refuse_listed_predictions(truth, problem)
        labels, problem = encode(truth), with_ignored_classes(truth, problem)
        if problem.classes is None:
            refuse_padding(labels)
        return labels, problem

    def row_losses(self, sample: Sample, prediction: Prediction) -> Array:
        """Each row's 0-1 loss for labels, negated margin for scores, or log loss for probabilities."""
        if prediction.kind == "labels":
            return np.not_equal(sample.rows.truth, sample.rows.pred)
        term = "margin" if prediction.kind == "scores" else "log_likelihood"
        return np.negative(sample.each_row(methodcaller(term)))


def refuse_listed_predictions(truth: Column, problem: Problem) -> None:
    for given in problem.models.values():
        if isinstance(given, Column) and given.holds_lists():
            raise InputError(
                "{given} holds lists of labels, but {truth} has one value a row. Pass one value a "
                "row for both, or sets of labels for both.",
                given=given.name,
                truth=truth.name,
            )


def with_ignored_classes(truth: Column, problem: Problem) -> Problem:
    """Where two classes are left of three, models may still predict the ignored one as a label."""
    if not problem.ignore or problem.classes or any(map(is_wide, problem.models.values())):
        return problem
    columns = problem.single_columns().values()
    if any(map(Column.has_fractions, (truth, *columns))) or len(true := encode(truth).classes) > 2:
        return problem
    known = {*map(class_key, true), *problem.ignore}
    predicted = [encode(column).classes for column in columns]
    classes = merge_classes(
        true, *(some for some in predicted if known >= set(map(class_key, some)))
    )
    return problem._replace(classes=classes) if len(classes) > 2 else problem
