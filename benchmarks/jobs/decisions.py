"""Intervals, comparison and threshold choice."""

import numpy as np

from benchmarks.harness import Job
from benchmarks.libraries import cutline, mlstatkit, rapidstats, sklearn


def bootstrap(name, truth, pred):
    found = cutline.evaluate(truth, pred).metric(name, interval="bootstrap")
    return found.lower, found.upper


def report(d, interval):
    return cutline.evaluate(d.truth, d.scores).metrics(interval=interval)["value"]


def best_f1_of_sklearn(d):
    precision, recall, thresholds = sklearn.precision_recall_curve(d.truth, d.scores)
    return thresholds[np.nanargmax(2 * precision * recall / (precision + recall))]


def reliability_of_sklearn(d):
    from sklearn.calibration import calibration_curve

    return calibration_curve(d.truth, d.scores, n_bins=10)[0]


JOBS = [
    Job(
        "AUC bootstrap, 1,000 resamples",
        100_000,
        {"evaluate": lambda d: bootstrap("roc_auc", d.truth, d.scores)},
        {"rapidstats": lambda d: rapidstats.Bootstrap(seed=0).roc_auc(d.flags, d.scores)[::2]},
        25,
        tolerance=1e-3,
    ),
    Job(
        "F1 bootstrap, 1,000 resamples",
        100_000,
        {"evaluate": lambda d: bootstrap("f1", d.truth, d.predicted)},
        {
            "rapidstats": lambda d: (
                rapidstats.Bootstrap(seed=0).confusion_matrix(d.flags, d.predicted_flags).fbeta[::2]
            )
        },
        50,
        tolerance=1e-3,
    ),
    Job(
        "Paired DeLong test",
        1_000_000,
        {
            "evaluate": lambda d: cutline.evaluate(
                d.truth, {"a": d.scores, "b": d.rival}
            ).compare()["p_value"][0]
        },
        {"MLstatkit": lambda d: mlstatkit.Delong_test(d.truth, d.scores, d.rival)[1]},
        20,
    ),
    Job(
        "Default report with intervals",
        10_000_000,
        {"evaluate": lambda d: report(d, "auto")},
        {"our point values alone": lambda d: report(d, None)},
        1 / 3,
    ),
    Job(
        "Threshold with the best F1",
        1_000_000,
        {
            "evaluate": lambda d: (
                cutline.evaluate(d.truth, d.scores).choose_threshold("f1").threshold
            )
        },
        {"scikit-learn": best_f1_of_sklearn},
    ),
    Job(
        "Reliability table",
        1_000_000,
        {"evaluate": lambda d: cutline.evaluate(d.truth, d.scores).calibration()["observed"]},
        {"scikit-learn": reliability_of_sklearn},
    ),
]
