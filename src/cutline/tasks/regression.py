"""A number for each row."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from cutline.arrays import Array
from cutline.errors import InputError
from cutline.inputs.columns import check_times, finite_numbers
from cutline.inputs.predictions import Prediction
from cutline.inputs.problem import Problem, Target
from cutline.inputs.rows import Weights
from cutline.samples.sample import Sample
from cutline.summaries.rows import Rows, ValueRows
from cutline.tasks.task import Task
from cutline.text import say


class Regression(Task):
    name = "regression"
    default_metrics = ("mae", "rmse", "r2", "bias", "median_error")
    slice_metrics = ("mae", "rmse", "bias")
    tables = frozenset({"residuals", "rows"})
    plots: ClassVar[Mapping[str, str]] = {
        "predicted": "predicted",
        "residuals": "residuals",
        "scores": "residual_boxes",
        "compare": "compare",
        "slices": "slices",
        "trend": "trend",
        "box": "residual_boxes",
    }
    report = ("residuals",)
    kept_as_totals = True
    cautions = ("few_rows", "mean", "weak_slices")
    steady_metric = "mae"  # one outlier can carry a slice's RMSE

    def read(self, problem: Problem) -> Target:
        truth, models = self.columns(problem)
        if truth.time == "date":
            raise InputError(
                "{truth} holds dates. Subtract a starting date from the truth and the predictions,"
                ' so that they are durations. If the dates are classes, pass task="multiclass" '
                "(--task multiclass).",
                truth=truth.name,
            )
        check_times(truth, *models.values())
        fix = 'Regression takes numbers; for classes, pass task="multiclass" (--task multiclass).'
        predictions = {
            model: Prediction(finite_numbers(column, fix), "values", None, column.name)
            for model, column in models.items()
        }
        notes = [say("Durations are in seconds.")] if truth.time else []
        return Target(finite_numbers(truth, fix), predictions, notes=notes)

    def sample(
        self, truth: Array, prediction: Prediction, weights: Weights, classes: int
    ) -> Sample:
        return Sample(ValueRows(truth, prediction.values, weights))

    def headline(self, predictions: Sequence[Prediction], rankable: bool) -> str:
        return "rmse"

    def row_columns(self, rows: Rows, threshold: float | None) -> dict[str, Array]:
        return {"truth": rows.truth, "predicted": rows.pred, "residual": rows.truth - rows.pred}

    def row_losses(self, sample: Sample, prediction: Prediction) -> Array:
        return np.abs(np.subtract(sample.rows.truth, sample.rows.pred))
