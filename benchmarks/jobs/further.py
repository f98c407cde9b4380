"""Other bootstraps, calibration beyond the reliability table, and applying a rule to a file."""

import numpy as np

from benchmarks.features import CLASSES, SCORED, VALUES
from benchmarks.harness import Job
from benchmarks.inputs import made_once
from benchmarks.libraries import cli, cutline, rapidstats, scipy_stats, statsmodels
from benchmarks.libraries import polars as pl

RISKS = np.arange(1, 100) / 100


def bootstrap(name, truth, pred, **design):
    estimate = cutline.evaluate(truth, pred, **design).metric(name, interval="bootstrap")
    return estimate.lower, estimate.upper


def scipy_bootstrap(statistic, values):
    options = {"n_resamples": 1000, "batch": 10, "method": "percentile", "rng": 0}
    return scipy_stats.bootstrap([values], statistic, **options).confidence_interval


def scipy_macro_f1(d):
    def macro_f1(pairs):
        matrix = np.bincount(pairs, minlength=d.class_count**2).reshape(d.class_count, -1)
        return np.mean(2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1)))

    truth, predicted = d.arrays(*CLASSES)
    return scipy_bootstrap(macro_f1, truth * d.class_count + predicted)


def scipy_rmse(d):
    squares = np.square(np.subtract(*d.arrays(*VALUES)))
    return scipy_bootstrap(lambda drawn, axis: np.sqrt(drawn.mean(axis)), squares)


def rapid_weighted_auc(d):
    truth, scores, weights = d.table(*SCORED, "weights")
    return rapidstats.Bootstrap(seed=0).roc_auc(truth, scores, sample_weight=weights)[::2]


def calibration(name):
    return {"evaluate": lambda d: cutline.evaluate(d.truth, d.scores).metric(name).value}


def statsmodels_slope(d):
    line = statsmodels.add_constant(np.log(d.scores / (1 - d.scores)))
    return statsmodels.Logit(d.truth, line).fit(disp=False).params[1]


def statsmodels_ici(d):
    logits = np.log(d.scores / (1 - d.scores))
    z = (logits - logits.mean()) / logits.std()
    past = np.maximum(z - np.arange(-2, 3)[:, None], 0)
    spline = np.column_stack([np.ones(len(z)), z, *np.diff(past * past * past, 2, axis=0)])
    return np.abs(statsmodels.Logit(d.truth, spline).fit(disp=False).predict() - d.scores).mean()


def polars_net_benefit(d):
    bins = d.table(*SCORED).group_by(bin=(pl.col("scores") * 100).cast(pl.Int32))
    counts = np.zeros((101, 2))
    counted = bins.agg(pl.sum("truth"), pl.len())
    counts[counted["bin"]] = counted.drop("bin")
    tp, flagged = counts[::-1].cumsum(axis=0)[::-1][1:100].T
    return (tp - (flagged - tp) * RISKS / (1 - RISKS)) / d.rows


@made_once
def rule_and_file(d):
    chosen = cutline.evaluate(d.truth, d.scores).choose_threshold(maximize="f1")
    chosen.save(d.path("rule.json"))
    d.table(*SCORED).write_csv(d.path("new.csv"))
    return chosen.threshold, str(d.path("rule.json")), str(d.path("new.csv"))


def our_apply(d):
    _, rule, file = rule_and_file(d)
    cli.main(["apply", rule, file, "--pred", "scores", "--output", str(d.path("ours.csv"))])
    return d.path("ours.csv").stat().st_size


def polars_apply(d):
    threshold, _, file = rule_and_file(d)
    decision = (pl.col("scores") >= threshold).cast(pl.Int8)
    pl.scan_csv(file).with_columns(decision=decision).sink_csv(d.path("theirs.csv"))
    return d.path("theirs.csv").stat().st_size


def resampling(name, ours, peers):
    name = f"{name} bootstrap, 1,000 resamples"
    return Job(name, 20_000, {"evaluate": ours}, peers, tolerance=5e-3)


JOBS = [
    resampling(
        "Weighted AUC",
        lambda d: bootstrap("roc_auc", d.truth, d.scores, weight=d.weights),
        {"rapidstats": rapid_weighted_auc},
    ),
    resampling(
        "Macro F1", lambda d: bootstrap("f1_macro", *d.arrays(*CLASSES)), {"SciPy": scipy_macro_f1}
    ),
    resampling(
        "RMSE",
        lambda d: bootstrap("rmse", *d.arrays(*VALUES)),
        {
            "SciPy": scipy_rmse,
            "rapidstats": lambda d: rapidstats.Bootstrap(seed=0).root_mean_squared_error(
                *d.table(*VALUES)
            )[::2],
        },
    ),
    Job(
        "Calibration slope",
        1_000_000,
        calibration("calibration_slope"),
        {"statsmodels": statsmodels_slope},
        tolerance=1e-6,
    ),
    Job("ICI", 1_000_000, calibration("ici"), {"statsmodels": statsmodels_ici}, tolerance=1e-3),
    Job(
        "Net benefit at 99 risks",
        1_000_000,
        {"evaluate": lambda d: cutline.evaluate(d.truth, d.scores).net_benefit()["net_benefit"]},
        {"Polars": polars_net_benefit},
    ),
    Job("Apply a rule to a CSV file", 1_000_000, {"command": our_apply}, {"Polars": polars_apply}),
]
