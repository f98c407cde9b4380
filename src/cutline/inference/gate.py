"""A release gate: is the candidate no worse than the baseline?"""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cutline.engines.sample import Sample
from cutline.engines.study import Part, Study
from cutline.errors import InputError, quote
from cutline.formulas import Metric, Reads, lookup
from cutline.inference import selection
from cutline.inference.comparison import pairing, within_range
from cutline.inference.estimates import caution_about, estimates
from cutline.inference.requirements import Requirement, requirements

FEWEST_ROWS, FEWEST_OF_A_KIND, FEWEST_CLUSTERS = 20, 10, 5
PASS, FAIL, INCONCLUSIVE, TOO_SMALL = "pass", "fail", "inconclusive", "too small"


@dataclass(frozen=True, slots=True)
class Check:
    """One thing that the gate looked at. For a requirement, the limits are the candidate's own."""

    check: str  # "margin", or a requirement
    slice: str | None
    metric: str
    baseline: float | None
    candidate: float
    difference: float | None  # candidate minus baseline
    lower: float | None
    upper: float | None
    method: str | None
    n: int
    verdict: str


class Ruling(NamedTuple):
    verdict: str
    baseline: str
    candidate: str
    metric: str
    margin: float
    level: float
    checks: tuple[Check, ...]


def large_enough(metric: Metric, given: Sample) -> bool:
    sample: Any
    metric, sample = given.suited(metric)
    if sample.clustered and sample.cluster_count() < FEWEST_CLUSTERS:
        return False
    if metric.share is not None:
        whole, squares = (metric.share(own.counts())[1] for own in (sample, sample.squared()))
        return bool(whole > 0 and whole**2 / squares >= FEWEST_OF_A_KIND - 1e-9)
    if metric.reads in (Reads.COUNTS, Reads.RANKING):
        return bool(sample.class_sizes().min() >= FEWEST_OF_A_KIND - 1e-9)
    return bool(sample.effective_size() >= FEWEST_ROWS - 1e-9)


def _against_margin(
    study: Study,
    metric: Metric,
    models: list[str],
    slice: str | None,
    margin: float,
    level: float | None,
) -> Check:
    """`level` is None for rows too few to judge."""
    samples = [study.sample(Part(model, slice)) for model in models]
    candidate, baseline = (sample.value(metric) for sample in samples)
    common = ("margin", slice, metric.name, baseline, candidate, candidate - baseline)
    sign = 1 if metric.direction == "higher" else -1
    if level is None or not math.isfinite(candidate - baseline):
        # A value that only one of the two has decides the matter without a test.
        verdict = (
            FAIL
            if math.isfinite(baseline)
            else PASS
            if math.isinf(baseline) and math.isfinite(candidate)
            else INCONCLUSIVE
        )
        return Check(
            *common,
            None,
            None,
            None,
            samples[0].distinct_size(),
            TOO_SMALL if level is None else verdict,
        )
    paired = pairing(study, metric, models, slice)
    test = paired.between(0, 1)
    common = (
        *common[:3],
        paired.values[1],
        paired.values[0],
        test.difference,
    )  # by fold, if there are folds
    limits = within_range(metric, test._replace(replicates=None).limits(level))
    worst, best = np.sort(np.multiply(limits, sign))
    verdict = FAIL if best < -margin else PASS if worst >= -margin else INCONCLUSIVE
    return Check(*common, *limits, test.method, samples[0].distinct_size(), verdict)


def _against_requirement(study: Study, requirement: Requirement, candidate: str) -> Check:
    found = estimates(study, [requirement.metric.name], [Part(candidate, None)])[0]
    verdict = PASS if requirement.met_by(found.value) else FAIL
    return Check(
        str(requirement),
        None,
        found.metric,
        None,
        found.value,
        None,
        found.lower,
        found.upper,
        found.method,
        found.n,
        verdict,
    )


def gate(
    study: Study, baseline: Any, candidate: Any, name: Any, margin: Any, require: Any
) -> Ruling:
    models = [study.model(candidate), study.model(baseline)]
    if models[0] == models[1]:
        raise InputError(
            f"The baseline and the candidate are both {quote(models[0])}. Name two models."
        )
    if not (isinstance(margin, Real) and 0 <= float(margin) < math.inf):
        raise InputError(
            f"margin is how much worse the candidate may be: 0 or more, not {quote(margin)}."
        )
    metric = selection.headline(study, models) if name is None else lookup(name)
    if metric.direction is None:
        raise InputError(
            f"Neither more nor less {metric.name} is better, so it cannot gate. Put a bound on it"
            " with require=."
        )
    required, level, margin = requirements(require), study.settings.level, float(margin)
    for model in models:
        caution_about(study, metric, model)

    judged = {
        slice
        for slice in (None, *study.slices)
        if any(large_enough(metric, study.sample(Part(model, slice))) for model in models)
    }
    # Bonferroni rather than Holm, so that each verdict can be read off its interval.
    slice_level = 1 - (1 - level) / max(len(judged - {None}), 1)
    checks = [
        _against_margin(
            study,
            metric,
            models,
            slice,
            margin,
            None if slice not in judged else level if slice is None else slice_level,
        )
        for slice in (None, *study.slices)
    ]
    checks += [_against_requirement(study, requirement, models[0]) for requirement in required]
    failed = any(check.verdict == FAIL for check in checks)
    verdict = FAIL if failed else PASS if checks[0].verdict == PASS else INCONCLUSIVE
    return Ruling(verdict, models[1], models[0], metric.name, margin, level, tuple(checks))
