"""Populations like those that were looked at while methods and their constants were chosen.

Their results flatter the methods. Tests draw on these, and never on the reported ones.
"""

import numpy as np

from benchmarks.simulation import prevalence, studies
from benchmarks.simulation.populations import (
    SITES,
    Binary,
    Classes,
    Labels,
    Refitted,
    Values,
    constant,
    gumbel,
    lognormal,
    student,
    two_sizes,
    weibull,
    zipf,
)

RUNS = 1000


def inverse_propensity(rng, size):
    return 1 / np.maximum(rng.beta(1.2, 3, size), 0.005)


def skewed(rng, noise):
    return np.exp(noise) - np.exp(0.5)


def zero_inflated(rng, noise):
    return (rng.random(noise.shape) < 0.1) * np.exp(noise) - 0.165


def missed_spikes(rng, noise):
    """5% of the rows have a spike, and each model misses half of those."""
    spikes = (rng.random(noise.shape[1]) < 0.05) * rng.lognormal(1.6, 1, noise.shape[1])
    return 0.1 * noise + spikes * (rng.random(noise.shape) < 0.5)


def rare_outliers(rng, noise):
    return noise * two_sizes(0.003, 10)(rng, noise.shape)


FEW_ROWS = Binary("40 rows", 40)
RARE = Binary("1,000 rows, 2% positive", 1000, 0.02, 2.5)
CASE_CONTROL = Binary("300 rows, case-control", 300, 0.05, 2, sampled=0.4)
EVEN_CLUSTERS = Binary(
    "40 clusters of 6, each of one class",
    40,
    0.4,
    sizes=constant(6),
    pure=True,
    shared=0.25,
    suited=0.25,
)
UNEVEN_CLUSTERS = Binary(
    "50 clusters of lognormal size, σ 2", 50, sizes=lognormal(2, 3), shared=0.15, suited=0.15
)
# A tilt of 1 and a σ of 1.12 make weights with a σ of 1.5.
HEAVY_WEIGHTS = Binary(
    "500 rows, weights of σ 1.5, hard rows heavier",
    500,
    apart=2.5,
    weights=lognormal(1.12),
    tilt=1,
    shared=0.5,
)
OVERCONFIDENT = Binary(
    "Logits ×2.5, 0.2% wrong labels, AUC 0.998, 500 rows", 500, apart=4, stretch=2.5, wrong=0.002
)
NO_SIGNAL = Binary("Almost no signal, 200 rows", 200, apart=0.01)
GUMBEL = Binary("70 rows, Gumbel scores", 70, 0.35, 2, errors=gumbel)
SURVEY = Binary(
    "700 rows, inverse propensity weights, hard rows heavier",
    700,
    0.25,
    2.2,
    weights=inverse_propensity,
    tilt=0.6,
    errors=gumbel,
)
STORES = Values(
    "Regression, 90 clusters of Weibull(0.5) size",
    90,
    sizes=weibull(0.5, 6),
    shared=0.2,
    suited=0.3,
    errors=gumbel,
)
TEN_POSITIVES = Binary(
    "AUC 0.97, 100 rows, 10% positive and twice as spread", 100, 0.1, 4.2, spread=2
)
BASE_RATES = Binary(
    "Base rates of 10% and 60%, 1,000 rows; one slice loses its signal",
    1000,
    (0.6, 0.1),
    0.9,
    slices=(1, 1),
)
ZERO_INFLATED = Values("Zero-inflated lognormal errors, 300 rows", 300, errors=zero_inflated)
SPIKES = Values("Spikes that each model misses half of, 300 rows", 300, errors=missed_spikes)
ZIPF = Classes("100 Zipf classes, 2,000 rows", 2000, zipf(100, 1), 2.5)
FOLDS = Refitted("Ridge on 20 features, 100 rows, 5 folds", 100, 20)

BINARY = """accuracy precision recall specificity npv jaccard flag_rate f1 f2 balanced_accuracy mcc
kappa lr_positive lr_negative lift net_benefit_0.2 roc_auc partial_auc_0.2 average_precision ks
log_loss brier ece calibration_intercept calibration_slope"""
CLASSES = """accuracy balanced_accuracy precision_macro f1_macro f1_weighted mcc kappa kappa_quadratic
top_2_accuracy roc_auc_macro roc_auc_micro roc_auc_ovo average_precision_macro ks_macro log_loss brier
hinge_loss"""
LABELS = "accuracy hamming_loss f1_macro f1_micro f1_samples roc_auc_macro average_precision_macro"
VALUES = """mae rmse r2 explained_variance bias median_error mape smape rmsle pinball_0.9
poisson_deviance gamma_deviance d2_pinball_0.5 d2_tweedie_1 concordance"""
UNEVEN = "accuracy precision recall f1 mcc roc_auc average_precision log_loss brier"
COMPARED = "roc_auc accuracy f1 average_precision log_loss"
CALIBRATION = "log_loss brier calibration_intercept calibration_slope ece"
TAILS = "rmse mae r2 bias"

CASES = {
    prevalence.prevalence: prevalence.TUNING,
    studies.coverage: [
        (FEW_ROWS, BINARY),
        (RARE, BINARY),
        (CASE_CONTROL, BINARY),
        (EVEN_CLUSTERS, BINARY),
        (UNEVEN_CLUSTERS, UNEVEN),
        (HEAVY_WEIGHTS, UNEVEN),
        (GUMBEL, "average_precision"),
        (SURVEY, "average_precision log_loss"),
        (STORES, "rmse mae"),
        (
            Values(
                "Regression, 450 rows, inverse propensity weights",
                450,
                weights=inverse_propensity,
                tilt=0.5,
                errors=gumbel,
            ),
            "rmse mae",
        ),
        (Binary("Logits ×2.5, 500 rows", 500, stretch=2.5), CALIBRATION),
        (OVERCONFIDENT, CALIBRATION),
        (NO_SIGNAL, "ks"),
        (Binary("2,000 rows", 2000), "ks ece roc_auc"),
        (Classes("4 classes, 60 rows", 60), CLASSES),
        (ZIPF, "precision_macro recall_macro f1_macro"),
        (Labels("4 labels, 60 rows", 60), LABELS),
        (Values("Normal errors, 60 rows", 60), VALUES),
        (Values("t(4) errors, 300 rows", 300, errors=student(4)), TAILS),
        (Values("Lognormal errors, 300 rows", 300, errors=skewed), TAILS),
        (ZERO_INFLATED, TAILS),
        (Values("0.3% of errors 10 times as large, 300 rows", 300, errors=rare_outliers), TAILS),
    ],
    studies.delong: [
        (TEN_POSITIVES,),
        (Binary("AUC 0.9, 40 rows", 40, 0.5, 1.8),),
        (Binary("AUC 0.9, 4,000 rows", 4000, 0.5, 1.8),),
    ],
    studies.comparisons: [
        (FEW_ROWS, COMPARED),
        (CASE_CONTROL, COMPARED),
        (EVEN_CLUSTERS, COMPARED),
        (UNEVEN_CLUSTERS, COMPARED),
        (HEAVY_WEIGHTS, COMPARED),
        (SITES, "lr_positive lr_negative dor"),
        (SPIKES, "rmse mae r2"),
    ],
    studies.gates: [
        (
            Binary("5 slices of 300; logits fall by 4 in one", 1500, slices=(1,) * 5),
            "roc_auc",
            {"shift": -4},
        ),
        (
            Values(
                "t(4) errors, 8 slices of 40; 4 times larger in one",
                320,
                slices=(1,) * 8,
                errors=student(4),
            ),
            "rmse",
            {"handicaps": (0, 3)},
        ),
    ],
    studies.requirements: [(Binary("300 rows", 300, apart=2), "recall> precision>")],
    studies.cautions: [
        (
            BASE_RATES,
            "is weaker",
            {"handicaps": (0.9,)},
        ),
        (
            Values(
                "Lognormal errors, 6 slices of 100; 4 times larger in one",
                600,
                slices=(1,) * 6,
                errors=skewed,
            ),
            "is weaker",
            {"handicaps": (3,)},
        ),
    ],
    studies.promises: [
        (Binary("2,000 rows", 2000, apart=2), "precision>=0.9"),
        (Binary("2,000 rows", 2000, apart=2), "npv>=0.97"),
        (Binary("2,000 rows", 2000, apart=2), "f1>=0.7"),
        (Binary("10 equal models, 1,000 rows", 1000, apart=2, handicaps=(0,) * 10), "recall>=0.9"),
        (Binary("2,000 rows, case-control", 2000, 0.05, 2.5, sampled=0.4), "precision>=0.5"),
        (HEAVY_WEIGHTS, "recall>=0.8"),
        (UNEVEN_CLUSTERS, "recall>=0.7"),
    ],
    studies.costs: [
        (Binary("10,000 rows, 0.5% positive, amounts of σ 1.5", 10_000, 0.005, 3), 1.5)
    ],
    studies.leaders: [(Binary("20 equal models, 500 rows", 500, handicaps=(0,) * 20), "roc_auc")],
    studies.folds: [(FOLDS, "roc_auc accuracy f1 log_loss")],
}
