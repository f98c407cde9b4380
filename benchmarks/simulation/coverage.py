"""How often 95% intervals hold the population's value."""

from itertools import product

import numpy as np
from scipy.special import ndtri

import cutline
from benchmarks.simulation.worlds import DESIGNS, Classes, Labels, Values, designs_of

BINARY = [
    "accuracy",
    "precision",
    "recall",
    "fall_out",
    "specificity",
    "npv",
    "miss_rate",
    "jaccard",
    "flag_rate",
    "f1",
    "f2",
    "balanced_accuracy",
    "mcc",
    "kappa",
    "youden",
    "lr_positive",
    "lr_negative",
    "lift",
    "net_benefit_0.2",
    "roc_auc",
    "gini",
    "partial_auc_0.2",
    "partial_auc_mcclish_0.2",
    "average_precision",
    "ks",
    "log_loss",
    "brier",
    "ece",
    "calibration_intercept",
    "calibration_slope",
]
SIZES = [(10, 90), (20, 20), (25, 500), (100, 100), (50, 5000), (2000, 2000)]
SHAPES = list(product([0.7, 0.9, 0.97], [1, 2]))


def _auc_cell(case):
    (positives, negatives), (auc, spread), runs = case
    rng = np.random.default_rng([positives, negatives, int(100 * auc), spread])
    truth, shift = (
        np.repeat([True, False], [positives, negatives]),
        ndtri(auc) * np.hypot(1, spread),
    )
    limits = []
    for _ in range(runs):
        ev = cutline.evaluate(
            truth, rng.normal(size=len(truth)) * np.where(truth, spread, 1) + shift * truth
        )
        limits.append(
            [(e.lower, e.upper) for e in (ev.metric("auc"), ev.metric("auc", interval="delong"))]
        )
    lower, upper = np.transpose(limits)
    (ours, delong), widths = (
        ((lower <= auc) & (auc <= upper)).mean(axis=1),
        (upper - lower).mean(axis=1),
    )
    return f"{100 * ours:.1f} ({100 * delong:.0f}) ×{widths[0] / widths[1]:.2f}"


def auc_grid(run_all, runs):
    """The default AUC interval: coverage in %, (DeLong's), and × its width over DeLong's"""
    cells = iter(
        run_all(_auc_cell, [(size, shape, 2 * runs) for size in SIZES for shape in SHAPES])
    )
    header = ["Positives + negatives", *(f"AUC {auc}, spread {spread}x" for auc, spread in SHAPES)]
    return header, [[f"{m} + {n}", *(next(cells) for _ in SHAPES)] for m, n in SIZES]


def _covered(case):
    world, names, runs = case
    true = cutline.evaluate(**world.population()).metrics(names, interval=None)["value"].to_numpy()
    true = np.where(np.array(names) == "ece", 0, true)  # every world is calibrated
    rng, hits = np.random.default_rng(1), []
    for _ in range(runs):
        table = cutline.evaluate(**world.draw(rng)).metrics(names)
        value, lower, upper = table.select("value", "lower", "upper").to_numpy().T
        hits.append(np.where(np.isfinite(value), (lower <= true) & (true <= upper), np.nan))
    return np.nanmean(hits, axis=0)


def _percent(share):
    return f"{100 * share:.1f}" if share >= 0.92 else f"**{100 * share:.1f}**"


def coverage_table(run_all, runs, worlds, names):
    found = np.transpose(run_all(_covered, [(world, names, runs) for world in worlds]))
    rows = [[name, *map(_percent, row)] for name, row in zip(names, found, strict=True)]
    return ["Metric", *(world.name for world in worlds)], rows


def binary_coverage(run_all, runs):
    """Coverage of binary metrics' default intervals, in % of samples where the metric is defined"""
    return coverage_table(run_all, runs, DESIGNS, BINARY)


def multiclass_coverage(run_all, runs):
    """Coverage for four classes, in %"""
    names = """accuracy balanced_accuracy precision_macro f1_macro f1_weighted f1_micro mcc kappa
    kappa_linear kappa_quadratic top_2_accuracy roc_auc_macro roc_auc_weighted roc_auc_micro
    roc_auc_ovo average_precision_macro average_precision_weighted average_precision_micro ks_macro
    log_loss brier ece hinge_loss"""
    return coverage_table(run_all, runs, designs_of(Classes), names.split())


def multilabel_coverage(run_all, runs):
    """Coverage for four labels, in %"""
    names = (
        "accuracy hamming_loss f1_macro f1_micro f1_samples roc_auc_macro average_precision_macro"
    )
    return coverage_table(run_all, runs, designs_of(Labels), names.split())


def regression_coverage(run_all, runs):
    """Coverage for regression, in %"""
    names = """mae mse rmse r2 explained_variance bias median_error mape smape rmsle pinball_0.9
    poisson_deviance gamma_deviance d2_pinball_0.5 d2_tweedie_1 concordance"""
    return coverage_table(run_all, runs, designs_of(Values), names.split())


RARER = tuple(0.3 / rank for rank in range(1, 31))
HARD = [
    (
        Classes("100 equal classes, 500 rows", 500, apart=3, shares=(0.01,) * 100),
        "f1_macro precision_macro mcc",
    ),
    (
        Labels("30 ever rarer labels, 500 rows", 500, apart=2.5, shares=RARER),
        "f1_macro roc_auc_macro average_precision_macro",
    ),
    (Values("Very heavy tails, 300 rows", 300, skewed=True, tails=2.5), "mae rmse r2"),
]


def hard_coverage(run_all, runs):
    """Coverage where classes are tiny or tails very heavy, in %"""
    cases = [(world, names.split(), runs // 2) for world, names in HARD]
    return ["Design", "Metric", "Covered"], [
        [world.name, name, _percent(share)]
        for (world, names, _), shares in zip(cases, run_all(_covered, cases), strict=True)
        for name, share in zip(names, shares, strict=True)
    ]
