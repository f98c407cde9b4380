"""Point values for a binary model."""

import subprocess
import sys

from benchmarks.harness import Job
from benchmarks.libraries import cutline, ours, polars_ds, rapidstats, scors, sklearn


def point(name, truth, pred, **options):
    return cutline.evaluate(truth, pred, **options).metric(name, interval=None).value


AUC = {
    "function": lambda d: ours.roc_auc_score(d.truth, d.scores),
    "evaluate": lambda d: point("roc_auc", d.truth, d.scores),
}
AUC_PEERS = {
    "scikit-learn": lambda d: sklearn.roc_auc_score(d.truth, d.scores),
    "rapidstats": lambda d: rapidstats.metrics.roc_auc(d.flags, d.scores),
    "scors": lambda d: scors.roc_auc(d.flags, d.scores),
    "polars-ds": lambda d: d.frame.select(polars_ds.query_roc_auc("y", "p")).item(),
}


def best_f1_of_rapidstats(d):
    names = ["tpr", "precision", "fpr", "acc", "fbeta"]
    table = rapidstats.metrics.confusion_matrix_at_thresholds(d.flags, d.scores, metrics=names)
    return table.filter(metric="fbeta")["value"].max()


def best_f1_of_sklearn(d):
    _, fp, fn, tp, _ = sklearn.confusion_matrix_at_thresholds(d.truth, d.scores)
    return (2 * tp / (2 * tp + fp + fn)).max()


def python(code):
    return lambda d: subprocess.run([sys.executable, "-c", code], check=True).returncode


JOBS = [
    Job("ROC AUC", 10_000_000, AUC, AUC_PEERS, 5),
    Job("ROC AUC", 100_000, AUC, AUC_PEERS, 3),
    Job(
        "ROC AUC against scikit-learn", 1_000, AUC, {"scikit-learn": AUC_PEERS["scikit-learn"]}, 30
    ),
    Job("ROC AUC", 1_000, AUC, AUC_PEERS, 1),
    Job(
        "Weighted ROC AUC",
        10_000_000,
        {
            "function": lambda d: ours.roc_auc_score(d.truth, d.scores, sample_weight=d.weights),
            "evaluate": lambda d: point("roc_auc", d.truth, d.scores, weight=d.weights),
        },
        {
            "scikit-learn": lambda d: sklearn.roc_auc_score(
                d.truth, d.scores, sample_weight=d.weights
            ),
            "rapidstats": lambda d: rapidstats.metrics.roc_auc(d.flags, d.scores, d.weights),
            "scors": lambda d: scors.roc_auc(d.flags, d.scores, weights=d.weights),
        },
    ),
    Job(
        "F1 from labels",
        10_000_000,
        {
            "function": lambda d: ours.f1_score(d.truth, d.predicted),
            "evaluate": lambda d: point("f1", d.truth, d.predicted),
        },
        {
            "scikit-learn": lambda d: sklearn.f1_score(d.truth, d.predicted),
            "rapidstats": lambda d: (
                rapidstats.metrics.confusion_matrix(d.flags, d.predicted_flags).fbeta
            ),
        },
        4,
    ),
    Job(
        "Five metrics at every threshold",
        1_000_000,
        {"evaluate": lambda d: cutline.evaluate(d.truth, d.scores).thresholds()["f1"].max()},
        {"scikit-learn (F1 only)": best_f1_of_sklearn, "rapidstats": best_f1_of_rapidstats},
        3,
    ),
    Job(
        "import cutline.metrics",
        1,
        {"process": python("import cutline.metrics")},
        {"import numpy": python("import numpy")},
        1 / 1.3,
    ),
]
