"""The jobs that have a target of their own. Each side gets its preferred form of input."""

from functools import partial

from benchmarks.features import FEATURES, LABELLED, SCORED, VALUES, default_report, points
from benchmarks.harness import Job
from benchmarks.inputs import PREFERRED
from benchmarks.libraries import cutline, ours, rapidstats, scors, sklearn
from benchmarks.processes import CUTLINE, PYTHON, command, process, script

job = partial(Job, shape={"form": PREFERRED})


def feature(name, rows, target, only=None, through=None):
    own, peers = FEATURES[name].ours, FEATURES[name].peers
    if through:
        own = {through: own[through]}
    if only:
        return job(f"{name} against {only}", rows, own, {only: peers[only]}, target)
    return job(name, rows, own, peers, target)


def start_up(name, arguments, most_times_numpy):
    numpy = {"import numpy": process(PYTHON, "-c", "import numpy")}
    return job(name, 1, {"process": process(*arguments)}, numpy, 1 / most_times_numpy)


def bootstrap(name, truth, pred):
    found = cutline.evaluate(truth, pred).metric(name, interval="bootstrap")
    return found.lower, found.upper


def recall_from_roc_curve(d):
    fall_out, recall, _ = sklearn.roc_curve(d.truth, d.scores, drop_intermediate=False)
    return recall[fall_out <= 0.1].max()


def recall_at_specificity(d, interval):
    ev = cutline.evaluate(d.truth, d.scores)
    return ev.metric("recall_at_specificity_0.9", interval=interval).value


JOBS = [
    feature("ROC AUC", 10_000_000, 5),
    feature("ROC AUC", 100_000, 3.5),
    feature("ROC AUC", 1_000, 30, only="scikit-learn"),
    feature("ROC AUC", 1_000, 1.2, through="function"),
    feature("ROC AUC", 1_000, 1 / 2.5, through="evaluate"),
    job(
        "Weighted ROC AUC",
        10_000_000,
        {
            "function": lambda d: ours.roc_auc_score(d.truth, d.scores, sample_weight=d.weights),
            "evaluate": lambda d: points("roc_auc", d.truth, d.scores, weight=d.weights),
        },
        {
            "scikit-learn": lambda d: sklearn.roc_auc_score(
                d.truth, d.scores, sample_weight=d.weights
            ),
            "rapidstats": lambda d: rapidstats.metrics.roc_auc(*d.table(*SCORED, "weights")),
            "scors": lambda d: scors.roc_auc(d.truth, d.scores, weights=d.weights),
        },
    ),
    job(
        "Recall at 90% specificity",
        10_000_000,
        {
            "evaluate": partial(recall_at_specificity, interval=None),
            "with its interval": partial(recall_at_specificity, interval="auto"),
        },
        {"scikit-learn": recall_from_roc_curve},
        2,
    ),
    feature("F1 from labels", 10_000_000, 4),
    feature("Five metrics at every threshold", 1_000_000, 3),
    job(
        "AUC bootstrap, 1,000 resamples",
        100_000,
        {"evaluate": lambda d: bootstrap("roc_auc", d.truth, d.scores)},
        {"rapidstats": lambda d: rapidstats.Bootstrap(seed=0).roc_auc(*d.table(*SCORED))[::2]},
        45,
        tolerance=1e-3,
    ),
    job(
        "F1 bootstrap, 1,000 resamples",
        100_000,
        {"evaluate": lambda d: bootstrap("f1", d.truth, d.predicted)},
        {
            "rapidstats": lambda d: (
                rapidstats.Bootstrap(seed=0).confusion_matrix(*d.table(*LABELLED)).fbeta[::2]
            )
        },
        50,
        tolerance=1e-3,
    ),
    feature("Paired DeLong test", 1_000_000, 40),
    feature("Class report", 1_000_000, 20),
    feature("One-vs-rest AUC", 1_000_000, 10, only="scikit-learn"),
    feature("RMSE and R²", 10_000_000, 3),
    job(
        "RMSE and R² of Polars columns",
        10_000_000,
        {"evaluate": lambda d: points("rmse r2", *d.table(*VALUES))},
        FEATURES["RMSE and R²"].peers,
        3,
    ),
    job(
        "Default report with intervals",
        10_000_000,
        {"evaluate": lambda d: default_report(d, "auto")},
        {"our point values alone": default_report},
        1 / 3,
    ),
    Job(
        "Default report with intervals, from Parquet",
        10_000_000,
        {"process": command("Default report", "evaluate --pred scores")},
        script("Default report", "pandas", "scikit-learn"),
        5,
    ),
    start_up("import cutline.metrics", [PYTHON, "-c", "import cutline.metrics"], 1.3),
    start_up("cutline --help", [CUTLINE, "--help"], 2),
]
