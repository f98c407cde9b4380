"""Populations that are only reported: written down before any was run, and never tuned on.

Do not edit one to suit its result, or use it in a test. If a method is changed because of one,
move it to tuning.py, and write a new one here before running it.
"""

import numpy as np
from scipy.special import expit, ndtr

from benchmarks.simulation import planning, prevalence, serial, studies
from benchmarks.simulation.populations import (
    SITES,
    Binary,
    Classes,
    Labels,
    Refitted,
    Values,
    gumbel,
    logistic,
    student,
    two_sizes,
    weibull,
    zipf,
)

RUNS = 2000


def log_uniform(largest):
    return lambda rng, size: largest ** rng.random(size)


def log_logistic(rng, size):
    return np.exp(rng.logistic(0, 0.45, size))


def stretched(rng, noise):
    """Symmetric, with the tails of a Weibull distribution of shape 0.6."""
    return np.sign(noise) * (-np.log(2 * ndtr(-np.abs(noise)))) ** (1 / 0.6)


def rainfall(rng, noise):
    return np.maximum(noise - 0.8, 0) ** 2 * 4 - 0.4


def burr(rng, noise):
    """Relative errors whose tail falls as a power of 4.5."""
    return (ndtr(-noise) ** (-1 / 1.5) - 1) ** (1 / 3) - 0.9


def mixture(rng, noise):
    return noise * two_sizes(0.01, 7)(rng, noise.shape)


def centroids(x, y, new):
    """Nearest centroid, on the five features that differ most between the classes."""
    gap, middle = x[y].mean(axis=0) - x[~y].mean(axis=0), x.mean(axis=0)
    kept = np.argsort(np.abs(gap))[-5:]
    return expit((new - middle)[:, kept] @ gap[kept])


def stump(x, y, new):
    """One split at 0, on the feature that agrees best with the truth."""
    best = np.abs((x > 0).T @ (y - y.mean())).argmax()
    high = x[:, best] > 0
    low_rate, high_rate = ((y[side].sum() + 1) / (side.sum() + 2) for side in (~high, high))
    return np.where(new[:, best] > 0, high_rate, low_rate)


USERS = Binary(
    "35 clusters of 1 to 150 rows, the larger easier",
    35,
    0.45,
    1.2,
    sizes=log_uniform(150),
    tilt=-0.3,
    shared=0.2,
    suited=0.1,
)
STORES = Values(
    "Regression, 60 clusters of 1 to 80 rows",
    60,
    sizes=log_uniform(80),
    shared=0.25,
    suited=0.25,
    errors=logistic,
)
SURVEY = Binary(
    "900 rows, log-logistic weights, hard rows heavier",
    900,
    0.35,
    2,
    weights=log_logistic,
    tilt=0.7,
    errors=logistic,
)
SPEND = Binary(
    "400 rows, weights of 1 to 300, easy rows heavier",
    400,
    0.4,
    1.7,
    weights=log_uniform(300),
    tilt=-0.5,
    shared=0.7,
)
RAIN = Values("Rainfall errors, 79% of them alike, 250 rows", 250, errors=rainfall)
STRETCHED = Values("Weibull(0.6) errors, 400 rows", 400, errors=stretched)
LONG_TAIL = Classes("80 Zipf–Mandelbrot classes, 1,200 rows", 1200, zipf(80, 1.4, 3), 2.7, heed=1.3)
SMALL = Binary("110 rows, t(5) scores", 110, 0.18, 2.6, errors=student(5))
OVERCONFIDENT = Binary(
    "Logits ×3, 0.3% wrong labels, 350 rows",
    350,
    0.15,
    3.2,
    stretch=3,
    wrong=0.003,
    errors=logistic,
)
SHIFTED = Binary(
    "Logits ×1.8 and shifted, Gumbel scores, 800 rows",
    800,
    0.08,
    2,
    stretch=1.8,
    shift=-0.7,
    errors=gumbel,
)

BINARY = "roc_auc average_precision recall precision f1 log_loss"
COMPARED = "roc_auc f1 accuracy log_loss"
CALIBRATION = "log_loss brier calibration_intercept calibration_slope ece"
VALUES = "rmse mae r2 bias"
BURR = Values("Burr errors in proportion, 200 rows", 200, errors=burr, relative=True)
RATIOS = "lr_positive lr_negative dor"

CASES = {
    prevalence.prevalence: prevalence.REPORTED,
    studies.coverage: [
        (SMALL, BINARY),
        (SITES, BINARY),
        (USERS, BINARY),
        (SURVEY, BINARY),
        (SPEND, BINARY),
        (SITES, RATIOS),
        (SURVEY, RATIOS),
        (OVERCONFIDENT, CALIBRATION),
        (OVERCONFIDENT, "ici oe_ratio"),
        (SHIFTED, CALIBRATION),
        (SHIFTED, "ici oe_ratio"),
        (
            Binary("A weak model, t(6) scores, 600 rows", 600, 0.12, 0.35, errors=student(6)),
            "ks ece roc_auc",
        ),
        (
            Binary(
                "Rounded scores of unequal spread, 250 rows", 250, 0.55, 1.3, spread=0.6, step=0.5
            ),
            "ks ece roc_auc",
        ),
        (STORES, VALUES),
        (RAIN, VALUES),
        (STRETCHED, VALUES),
        (BURR, VALUES),
        (BURR, "wape"),
        (RAIN, "wape"),
        (Values("1% of errors 7 times as large, 500 rows", 500, errors=mixture), VALUES),
        (
            Values(
                "Regression, 350 rows, log-logistic weights",
                350,
                weights=log_logistic,
                tilt=0.6,
                errors=student(8),
            ),
            VALUES,
        ),
        (LONG_TAIL, "precision_macro recall_macro f1_macro"),
        (
            Classes(
                "25 Zipf classes, 300 rows, a model that heeds shares by half",
                300,
                zipf(25, 0.9),
                2,
                heed=0.5,
            ),
            "precision_macro recall_macro f1_macro mcc log_loss",
        ),
        (
            Labels("12 Zipf labels, 250 rows", 250, zipf(12, 0.7), 2, errors=logistic),
            "f1_macro f1_micro roc_auc_macro",
        ),
    ],
    studies.comparisons: [
        (SMALL, COMPARED),
        (SITES, COMPARED),
        (USERS, COMPARED),
        (SURVEY, COMPARED),
        (
            Binary(
                "45 clusters of Weibull(0.7) size, 35% positive",
                45,
                0.35,
                2.1,
                sizes=weibull(0.7, 12),
                shared=0.2,
                suited=0.2,
            ),
            RATIOS,
        ),
        (STORES, "rmse mae r2"),
        (RAIN, "rmse mae r2"),
        (STRETCHED, "rmse mae r2"),
    ],
    studies.gates: [
        (
            Binary("2,500 rows; all logits fall by 3", 2500, 0.2, 2, errors=gumbel, shared=0.85),
            "roc_auc",
            {"shift": -3},
        ),
        (
            Binary(
                "1,800 rows in 7 unequal slices; 90 rows are ranked backward",
                1800,
                0.35,
                1.8,
                slices=(5, 45, 25, 15, 7, 2, 1),
                errors=logistic,
                shared=0.85,
            ),
            "roc_auc",
            {"handicaps": (0, 3.6)},
        ),
        (
            Binary(
                "120 Weibull clusters in 3 slices; logits rise by 4 in one",
                120,
                0.3,
                2,
                sizes=weibull(0.6, 6),
                slices=(1, 1, 1),
                shared=0.6,
                suited=0.1,
            ),
            "roc_auc",
            {"shift": 4},
        ),
        (
            Values(
                "Weibull errors, 900 rows in 6 slices; 3 times larger in one",
                900,
                slices=(1,) * 6,
                errors=stretched,
                shared=0.9,
            ),
            "rmse",
            {"handicaps": (0, 2)},
        ),
    ],
    studies.requirements: [
        (SMALL, "recall> precision> roc_auc>"),
        (SURVEY, "recall> f1> log_loss<"),
        (SITES, "recall> accuracy>"),
        (RAIN, "rmse< r2>"),
    ],
    studies.cautions: [
        (
            Binary(
                "Base rates of 5%, 20% and 60%, 1,500 rows; one slice loses its signal",
                1500,
                (0.2, 0.05, 0.6),
                1.1,
                slices=(1, 1, 1),
                errors=logistic,
            ),
            "is weaker",
            {"handicaps": (1.1,)},
        ),
        (
            Binary(
                "4 unequal slices, 1,600 rows; logits fall by 3 in one",
                1600,
                0.25,
                2,
                slices=(2, 9, 4, 1),
                errors=gumbel,
            ),
            "other slices",
            {"shift": -3},
        ),
        (
            Binary(
                "80 Weibull clusters in 4 slices; logits fall by 3 in one",
                80,
                0.4,
                2,
                sizes=weibull(0.6, 8),
                slices=(1,) * 4,
                shared=0.25,
            ),
            "other slices",
            {"shift": -3},
        ),
        (
            Values(
                "Rainfall errors, 5 slices of 160; 4 times larger in one",
                800,
                slices=(1,) * 5,
                errors=rainfall,
            ),
            "is weaker",
            {"handicaps": (3,)},
        ),
        (
            Binary("1.5% positive, 6,000 rows; logits fall by 0.6", 6000, 0.015, 1.4),
            "poorly calibrated",
            {"shift": -0.6},
        ),
        (
            Binary("3% positive, 1,500 rows; the model loses its signal", 1500, 0.03, 1.6),
            "guessing",
            {"handicaps": (1.6,)},
        ),
    ],
    studies.promises: [
        (
            Binary(
                "6 equal models, Gumbel scores, 1,200 rows",
                1200,
                0.25,
                2.4,
                handicaps=(0,) * 6,
                shared=0.2,
                errors=gumbel,
            ),
            "precision>=0.7",
        ),
        (
            Binary(
                "4 close models, logistic scores, 500 rows",
                500,
                0.4,
                2,
                handicaps=(0, 0, 0.1, 0.2),
                errors=logistic,
            ),
            "recall>=0.85",
        ),
        (SURVEY, "recall>=0.75"),
        (SPEND, "precision>=0.75"),
        (SITES, "fall_out<=0.15"),
    ],
    studies.costs: [
        (
            Binary(
                "3,000 rows, 4% positive, Gumbel scores, amounts of σ 1.2",
                3000,
                0.04,
                2.3,
                errors=gumbel,
            ),
            1.2,
        )
    ],
    studies.leaders: [
        (
            Binary(
                "12 equal models, Gumbel scores, 250 rows",
                250,
                0.2,
                1.6,
                handicaps=(0,) * 12,
                shared=0.3,
                errors=gumbel,
            ),
            "average_precision",
        ),
        (
            Values(
                "8 close regressors, t(6) errors, 150 rows",
                150,
                handicaps=(0,) * 4 + (0.05,) * 4,
                errors=student(6),
            ),
            "rmse",
        ),
    ],
    serial.blocks: [
        (
            Binary(
                "AR(1) of 0.7, 20% positive, 3,000 rows",
                3000,
                0.2,
                1.2,
                errors=serial.autoregressive(0.7),
            ),
            "roc_auc",
        ),
        (
            Values("AR(1) of 0.7, regression, 1,800 rows", 1800, errors=serial.autoregressive(0.7)),
            "mae",
        ),
    ],
    serial.orders: [
        (
            Binary(
                "Base rates of 3% to 50% in 4 slices, 800 rows",
                800,
                (0.03, 0.5, 0.1, 0.3),
                2,
                slices=(3, 1, 2, 2),
            ),
        ),
        (Values("t(4) errors, 12 slices, 600 rows", 600, errors=student(4), slices=(1,) * 12),),
    ],
    planning.plans: [
        (Binary("400 rows, 30% positive", 400, handicaps=(0, 0.25)), "recall", 0.08),
        (Binary("500 rows, 20% positive", 500, 0.2, handicaps=(0, 0.2)), "accuracy", 0.04),
        (
            Binary("300 rows, Gumbel scores", 300, errors=gumbel, handicaps=(0, 0.2)),
            "roc_auc",
            0.05,
        ),
        (
            Binary("60 clusters of 1 to 20 rows", 60, sizes=log_uniform(20), handicaps=(0, 0.2)),
            "roc_auc",
            0.08,
        ),
        (
            Binary(
                "400 rows, weights from 1 to 5", 400, weights=log_uniform(5), handicaps=(0, 0.25)
            ),
            "f1",
            0.07,
        ),
        (
            Values(
                "Regression, 250 rows, t(8) errors", 250, errors=student(8), handicaps=(0, 0.06)
            ),
            "mae",
            0.08,
        ),
    ],
    studies.folds: [
        (
            Refitted("Centroids on 5 of 40 features, 90 rows, 6 folds", 90, 40, 6, 1.2, centroids),
            "roc_auc accuracy brier",
        ),
        (
            Refitted("A stump on 10 features, 140 rows, 4 folds", 140, 10, 4, 1, stump),
            "roc_auc accuracy brier",
        ),
    ],
}
