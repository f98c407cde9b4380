"""A judge's score for every row, and people's for a random few."""

from functools import partial

import numpy as np

from cutline.arrays import Array, Values, where
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.formulas.audited import checked, prediction_powered
from cutline.samples.sample import Sample
from cutline.summaries.rows import Rows, ValueRows

FEWEST_TO_TUNE = 20  # effective checked rows; on fewer, the judge's weight is mostly noise


def _outcomes(metric: Metric, rows: ValueRows) -> ValueRows:
    """Each checked row with the outcome of the metric's test, which no judge predicts."""
    assert metric.of_audit is not None
    outcomes = np.where(checked(rows), metric.of_audit(rows.pred, rows.truth), np.nan)
    return ValueRows(outcomes, np.zeros(len(outcomes)), rows.weights)


class AuditedSample(Sample):
    """The rows' truth is the people's score, or NaN, and their prediction is the judge's."""

    @staticmethod
    def observed(rows: Rows) -> Array:
        return rows.truth

    @np.errstate(all="ignore")
    def effective_size(self) -> Values:
        """Kish's number of checked rows, since the evidence is theirs."""
        mass, squares = (rows.mean(checked) * rows.mass() for rows in (self, self.squared()))
        return where(mass > 0, mass / squares * mass, 0.0)

    def uses_judge(self) -> Values:
        return self.effective_size() >= FEWEST_TO_TUNE - 1e-9

    def suited(self, metric: Metric) -> tuple[Metric, Sample]:
        if metric.of_audit is not None:
            outcomes = self.remember(
                metric.name, lambda: self.over(self.derived(partial(_outcomes, metric)))
            )
            return prediction_powered(metric, False), outcomes
        if not metric.plain_mean or metric.of_question is not None:
            raise InputError(
                "audited= (--audited) corrects the mean score only, not {metric}. Ask for the "
                "mean, or leave it out for the judge's own {metric}.",
                metric=metric.name,
            )
        return prediction_powered(metric, self.uses_judge()), self
