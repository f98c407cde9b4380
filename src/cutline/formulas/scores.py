"""Metrics of scores that have no truth, such as a checker's or a judge's."""

from functools import partial

import numpy as np

from cutline.arrays import Floats, Values
from cutline.formulas.audited import UNAUDITED
from cutline.formulas.registry import UNBOUNDED, UNIT, Metric, Parameter, Reads, metric
from cutline.formulas.regression import prediction
from cutline.summaries.counts import Counts
from cutline.summaries.terms import Means

ATTEMPTS = Parameter(lambda k: k >= 1 and k % 1 == 0, "k must be a whole number from 1 up")

of_scores = partial(metric, Reads.VALUES, tasks=("scores",), follows_scores=True)


@of_scores("Mean", "평균", range=UNBOUNDED, plain_mean=True, undefined=UNAUDITED)
def mean(m: Means) -> Values:
    """The mean score; for scores of 0 and 1, the share of 1s"""
    return m.mean(prediction)


@of_scores("Median", "중앙값", range=UNBOUNDED)
def median(m: Means) -> Values:
    """The median score"""
    return m.quantile(prediction, 0.5)


def any_pass(samples: Floats, passes: Floats, k: float) -> Floats:
    """The chance that k of a question's samples, drawn without replacement, hold a pass.

    It is unbiased for the chance that k new ones do. Chen et al. (2021), arXiv:2107.03374.
    """
    from scipy.special import gammaln

    failures = np.maximum(samples - passes, k)
    drawn_from = np.maximum(samples, k)
    all_fail = (gammaln(failures + 1) - gammaln(drawn_from + 1)) - (
        gammaln(failures - k + 1) - gammaln(drawn_from - k + 1)
    )
    chance = np.where(samples - passes < k, 1.0, 0.0 - np.expm1(all_fail))
    return np.where(samples < k, np.nan, chance)


@of_scores(
    "pass@{k}",
    "pass@{k}",
    name="pass@{k}",
    parameter=ATTEMPTS,
    of_question=any_pass,
    undefined="a question has fewer than k samples",
)
def pass_at(m: Means, k: float) -> Values:
    """The mean over questions of 1 − C(n − c, k) / C(n, k), where c of n samples score 1"""
    return m.mean(prediction)  # each row is a question, and holds its value


def _ones(c: Counts) -> tuple[Values, Values]:
    return c.tp, c.positives


def _share_of_ones(c: Counts) -> Values:
    return c.tp / c.positives


def as_proportion(average: Metric) -> Metric:
    """A mean of 0s and 1s as a metric of the counts, where every row is positive and a 1 finds it."""
    # Not built in, since its name would bring back the formula for graded scores from a pickle.
    return average._replace(
        formula=_share_of_ones, reads=Reads.COUNTS, share=_ones, range=UNIT, built_in=False
    )
