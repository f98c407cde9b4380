"""Metrics under many sets of weights, which the bootstrap adds up by cell."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics

import cutline
from cutline.analysis.intervals.reweighted import under_weights
from cutline.formulas import lookup

RNG = np.random.default_rng(5)
FLAGS, SCORES = RNG.random((120, 11)) < 0.4, RNG.random((120, 11))
CLASSES, PREDICTED = RNG.integers(0, 4, (2, 120))
MACRO_F1 = partial(metrics.f1_score, average="macro")


@pytest.mark.parametrize(
    ("name", "truth", "pred", "expected"),
    [
        ("roc_auc", FLAGS[:, 0], SCORES[:, 0], metrics.roc_auc_score),
        ("roc_auc", FLAGS[:, 0], SCORES[:, 0].round(2), metrics.roc_auc_score),
        ("average_precision", FLAGS[:, 1], SCORES[:, 1].round(2), metrics.average_precision_score),
        ("roc_auc_macro", FLAGS, SCORES.round(2), metrics.roc_auc_score),
        ("f1_macro", FLAGS, SCORES > 0.9, MACRO_F1),
        ("f1_macro", CLASSES, PREDICTED, MACRO_F1),
    ],
)
def test_each_set_of_weights_gives_the_weighted_metric(name, truth, pred, expected):
    rng = np.random.default_rng(6)
    masses = rng.poisson(1.0, (3, 120)) * rng.lognormal(size=120)
    statistic = under_weights(lookup(name), cutline.evaluate(truth, pred)._study.whole())
    answers = [expected(truth, pred, sample_weight=mass) for mass in masses]
    assert statistic(masses) == pytest.approx(answers)
