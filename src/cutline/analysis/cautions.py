"""Findings that should give a reader pause."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from cutline.analysis import selection, tuned
from cutline.analysis.frames import class_labels
from cutline.analysis.intervals.influence import Influence, within_classes
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import spread
from cutline.analysis.serial import serial_correlation
from cutline.analysis.slices.contrasts import Contrast
from cutline.analysis.slices.evidence import bonferroni, own_limits
from cutline.analysis.tables.estimates import estimates
from cutline.formulas import Metric, lookup
from cutline.results.cautions import FEW_ROWS, Finding, Kind
from cutline.results.estimate import Estimate
from cutline.samples.prevalence import known_prevalence
from cutline.studies.study import Part, Study
from cutline.summaries.rows import BinaryRows

# With rows enough, any flaw is significant. These are the sizes at which one is worth a caution.
_POOR_ECE, _POOR_RATIO, _NOTABLE_RATE_GAP = 0.05, 1.25, 0.05


def _few_rows(study: Study) -> Iterator[Finding]:
    if (rows := study.whole().distinct_size()) < FEW_ROWS:
        yield Finding("few rows", value=rows)


def _rare_classes(study: Study) -> Iterator[Finding]:
    sizes = study.unweighted(study.classifier(Part(study.models[0], None))).support()
    if len(rare := np.flatnonzero(sizes < FEW_ROWS)):
        labels = class_labels(study)
        names = tuple(labels[code] for code in rare[np.argsort(sizes[rare])])
        yield Finding("rare classes", value=sizes.min(), names=names)


def _one_class_folds(study: Study) -> Iterator[Finding]:
    if study.has_intervals and len(study.models) > 1 and study.has_one_class_folds:
        yield Finding("one-class folds")


def _estimate(study: Study, name: str, model: str) -> Estimate:
    return estimates(study, name, [Part(model, None)])[0]


def _against_mean(study: Study, model: str) -> Iterator[Finding]:
    if (r2 := study.sample(Part(model, None)).value(lookup("r2"))) <= 0:
        yield Finding("no better than the mean", model, r2)


def _reversed(study: Study, model: str) -> Iterator[Finding]:
    if _is_ranked(study, model) and study.sample(Part(model, None)).value(lookup("roc_auc")) < 0.5:
        auc = _estimate(study, "roc_auc", model)
        if auc.upper is not None and auc.upper < 0.5:
            is_lower = study.dataset.predictions[model].marker.is_lower
            yield Finding("reversed by direction" if is_lower else "reversed", model, auc.value)


def _is_ranked(study: Study, model: str) -> bool:
    """Whether the model has a ROC AUC that can be trusted."""
    return bool(selection.usable(study, model, "roc_auc")) and not study.has_one_class_folds


def _against_guessing(study: Study, model: str) -> Iterator[Finding]:
    """An accuracy near the largest class's share: the fault of the model, or of the metric."""
    if selection.obstacle(study, lookup("balanced_accuracy"), model):
        return
    support = study.classifier(Part(model, None)).support()
    accuracy, majority = _estimate(study, "accuracy", model), support.max() / support.sum()
    if accuracy.lower is None or not accuracy.lower <= majority:
        return
    names = (class_labels(study)[support.argmax()],)
    name = "roc_auc" if (ranked := _is_ranked(study, model)) else "balanced_accuracy"
    skill, chance = _estimate(study, name, model), 1 / max(int(np.count_nonzero(support)), 2)
    if skill.lower is not None and skill.lower > chance:
        kind: Kind = "needs a threshold" if ranked else "accuracy misleads"
        yield Finding(kind, model, skill.value, chance, majority, names)
    elif accuracy.value <= majority:
        yield Finding("no better than guessing", model, accuracy.value, chance, majority, names)
    else:
        yield Finding("hardly better than guessing", model, accuracy.value, chance, majority, names)


def _gives_risks(study: Study, model: str) -> bool:
    kind = study.dataset.predictions[model].kind
    return kind in ("probabilities", "logits") and not selection.obstacle(
        study, lookup("ece"), model
    )


def _event_rate(study: Study, model: str) -> Iterator[Finding]:
    """The rarer class, if it occurs clearly more or less often than the probabilities say."""
    if not _gives_risks(study, model):
        return
    sample = study.binary(Part(model, None))
    expected, support = float(sample.mean(BinaryRows.probability)), sample.support()
    code = int(support[1] <= support[0])
    with np.errstate(all="ignore"):
        ratio = float(support[code] / support.sum() / (expected if code else 1 - expected))
    if 1 / _POOR_RATIO < ratio < _POOR_RATIO:
        return
    level = bonferroni(study.settings.level, 2)  # shared with the test of ECE
    if (prevalence := known_prevalence(sample)) is not None:  # only the mean probability varies
        mass = sample.mass()
        moments = spread(within_classes(Influence(sample, lambda rows: rows.probability() / mass)))
        with np.errstate(all="ignore"):
            below, above = np.nan_to_num(moments.reaches(critical(level, moments.df)))
        lower, upper = prevalence - above, prevalence - below
    else:
        # Whatever is flagged, the prevalence is the same. Without a threshold, flag everything.
        counted = sample if sample.threshold is not None else sample.at(-math.inf)
        _, lower, upper = own_limits(study, lookup("prevalence"), counted, level)
    if not lower <= expected <= upper:
        yield Finding("wrong rate", model, ratio, names=(class_labels(study)[code],))


def _calibration(study: Study, model: str, tolerated: float = _POOR_ECE) -> Iterator[Finding]:
    if _gives_risks(study, model):
        ece = _estimate(study, "ece", model)
        if ece.value >= tolerated and ece.lower:
            yield Finding("poorly calibrated", model, ece.value)


def _risk_calibration(study: Study, model: str) -> Iterator[Finding]:
    """For a rare class, a small error is a large part of the risk. A wrong rate says it already."""
    if not any(_event_rate(study, model)):
        support = study.binary(Part(model, None)).support()
        yield from _calibration(study, model, min(_POOR_ECE, support.min() / support.sum() / 2))


def _slice_tests(study: Study, model: str) -> list[tuple[Kind, Metric, float]]:
    """What slices are compared on: a kind of finding, its metric, and the least gap that matters."""
    steady = study.task.steady_metric
    main = study.metric(steady) if steady else selection.headline(study, [model])
    tests: list[tuple[Kind, Metric, float]] = [
        ("weak slices", main, 0.0),
        # A ranking is blind to a slice whose scores have all shifted.
        ("missed positives", lookup("recall"), _NOTABLE_RATE_GAP),
        ("false alarms", lookup("fall_out"), _NOTABLE_RATE_GAP),
    ]
    return [test for test in tests if not selection.obstacle(study, test[1], model)]


@np.errstate(all="ignore")
def _weaker(
    study: Study, model: str, kind: Kind, metric: Metric, notable: float, tests: int
) -> Finding | None:
    """Large slices that are worse than the mean of the others, allowing for the number of tests."""
    contrast = Contrast(study, metric, model)
    if (count := int(np.count_nonzero(contrast.large))) < 2:
        return None
    higher = metric.direction == "higher"
    loss = -contrast.difference if higher else contrast.difference
    if not (suspect := contrast.large & (loss >= notable)).any():
        return None
    below, above = contrast.margins(bonferroni(study.settings.level, count * tests)).of_difference()
    weak = np.flatnonzero(suspect & (loss > (above if higher else below)))
    if not len(weak):
        return None
    weak = weak[np.argsort(-loss[weak], kind="stable")]
    value, others = float(contrast.value[weak[0]]), float(contrast.reference[weak[0]])
    names = tuple(np.array(study.slices, object)[weak])
    return Finding(kind, model, value, others, names=names, metric=metric)


def _weak_slices(study: Study, model: str) -> Iterator[Finding]:
    tests = _slice_tests(study, model) if len(study.slices) > 1 else []
    return filter(None, (_weaker(study, model, *test, len(tests)) for test in tests))


def _few_clusters(study: Study) -> Iterator[Finding]:
    """Slices that have rows enough to test, but too few clusters."""
    if not (study.slices and study.has_intervals and study.whole().clustered):
        return
    runs = [study.scoped(study.models[0], run) for run in study.scopes()[1:]]
    clusters = np.concatenate([run.cluster_count() for run in runs])
    rows = np.concatenate([run.distinct_size() for run in runs])
    if (few := (clusters < tuned.FEWEST_CLUSTERS) & (rows >= tuned.FEWEST_ROWS)).any():
        names = tuple(np.array(study.slices, object)[few])
        yield Finding("few clusters", value=tuned.FEWEST_CLUSTERS, names=names)


def of_design(study: Study, tests_slices: bool = False) -> tuple[Finding, ...]:
    """The cautions on how the rows were drawn, which go with every verdict and every plan."""
    return *serial_correlation(study), *(_few_clusters(study) if tests_slices else ())


# The names that a task may list in its `cautions`.
_OF_DATA = {
    "few_rows": _few_rows,
    "rare_classes": _rare_classes,
    "one_class_folds": _one_class_folds,
}
_OF_MODEL: dict[str, Callable[[Study, str], Iterator[Finding]]] = {
    "mean": _against_mean,
    "reversed": _reversed,
    "guessing": _against_guessing,
    "weak_slices": _weak_slices,
    "event_rate": _event_rate,
    "calibration": _calibration,
    "risk_calibration": _risk_calibration,
}


def findings(study: Study, thorough: bool = True) -> list[Finding]:
    """The task's cautions that apply. Unless `thorough`, ECE is left out: it takes a slow pass."""
    skipped = () if thorough else ("calibration", "risk_calibration")
    raised: list[Finding] = []
    for name in study.task.cautions:
        if name in _OF_DATA:
            raised += _OF_DATA[name](study)
        elif study.has_intervals and name not in skipped:
            for model in study.models:
                raised += _OF_MODEL[name](study, model)
    return [*raised, *serial_correlation(study)]
