"""A release gate: is the candidate no worse than the baseline, and does it meet the requirements?

Equal models fail with a chance of at most 1 − level. Half of that goes to the metrics on the whole
data, and half to the slices and the guard. Each half is shared out by Bonferroni's rule rather
than Holm's, so that a verdict can be read off its interval. A pass needs every one of its claims
to be shown, so it needs no such correction (Berger 1982).
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from cutline.analysis import selection, tuned
from cutline.analysis.comparison.few_rows import (
    separate_limits,
    worse_on_most_rows,
    worse_row_by_row,
)
from cutline.analysis.comparison.pairs import pairing, within_range
from cutline.analysis.elementwise import either
from cutline.analysis.slices.evidence import bonferroni, large_enough
from cutline.analysis.slices.gaps import gaps, reference_code
from cutline.analysis.tables.estimates import estimates
from cutline.arrays import Values
from cutline.formulas import Metric, Reads, lookup
from cutline.formulas.requirements import Requirement
from cutline.results.estimate import Estimate
from cutline.results.gate import (
    FAIL,
    GUARD,
    INCONCLUSIVE,
    MARGIN,
    NO_THRESHOLD,
    PASS,
    TOO_SMALL,
    Check,
    Margin,
    Policy,
    Ruling,
)
from cutline.samples.classes import PredictedClass
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Scope, Study
from cutline.summaries.counts import Counts

_IDLE_RECALL = 0.1  # a baseline that finds less of one class leaves the guard too little to lose


class _Evidence(NamedTuple):
    """The fields of a `Check` that testing decides, for the whole data or for each slice."""

    baseline: Values
    candidate: Values
    difference: Values
    lower: Values
    upper: Values
    method: Values
    verdict: Values
    blocks: Values


class _Comparison(NamedTuple):
    """A test of the candidate against the baseline that is yet to be made, in each of some slices."""

    kind: str
    scope: Scope
    metric: Metric
    margin: float
    pair: Sequence[Sample]  # the candidate's sample, then the baseline's
    large: Values  # enough for a paired test
    applies: Values = np.True_

    @property
    def must_pass(self) -> bool:
        return self.kind == MARGIN and self.scope is None

    def untested(self, candidate: Values, baseline: Values) -> _Evidence:
        """These values, before any evidence is weighed."""
        undefined = np.isnan(candidate) & np.isnan(baseline)  # however many rows there are
        verdict = np.where(self.large | undefined, INCONCLUSIVE, TOO_SMALL)
        difference, blocks = np.subtract(candidate, baseline), np.bool_(self.must_pass)
        return _Evidence(baseline, candidate, difference, None, None, None, verdict, blocks)

    def checks(self, study: Study, evidence: _Evidence) -> list[Check | None]:
        """One for each slice, or None where this test does not apply."""
        slices = study.names(self.scope)
        *found, verdict, blocks, n, applies = (
            np.broadcast_to(field, len(slices)).tolist()
            for field in (*evidence, self.pair[0].distinct_size(), self.applies)
        )
        kind, metric, margin = map(repeat, (self.kind, self.metric.name, self.margin))
        every = map(Check, kind, slices, metric, *found, n, verdict, margin, blocks)
        return [check if used else None for check, used in zip(every, applies, strict=True)]


def _planned(
    study: Study, models: list[str], kind: str, scope: Scope, margin: Margin
) -> Iterator[_Comparison]:
    pair = [study.scoped(model, scope) for model in models]
    one_class = np.isnan(pair[1].value(margin.metric)) & (kind == GUARD)
    # With one class, accuracy is that class's recall.
    for metric, applies in ((margin.metric, ~one_class), (lookup("accuracy"), one_class)):
        if applies.any():
            large = applies & (large_enough(metric, pair[0]) | large_enough(metric, pair[1]))
            yield _Comparison(kind, scope, metric, margin.size, pair, large, applies)


def _judged(
    evidence: _Evidence, test: _Comparison, limits: tuple[Values, Values], method: Values
) -> _Evidence:
    """With the verdict that these limits for the difference give."""
    lower, upper = within_range(test.metric, limits)
    worst, best = (lower, upper) if test.metric.direction == "higher" else (-upper, -lower)
    verdict = np.select([best < -test.margin, worst >= -test.margin], [FAIL, PASS], INCONCLUSIVE)
    blocks = (verdict != PASS) & (test.must_pass | (best < 0))
    return evidence._replace(
        lower=lower, upper=upper, method=method, verdict=verdict, blocks=blocks
    )


def _paired(
    study: Study, models: list[str], test: _Comparison, untested: _Evidence, level: float
) -> _Evidence:
    paired = pairing(study, test.metric, models, test.scope)
    result = paired.between(0, 1)
    # With folds, these are the means of the folds' values.
    candidate, baseline = paired.values
    values = untested._replace(baseline=baseline, candidate=candidate, difference=result.difference)
    if test.must_pass:
        plain = _judged(values, test, result.limits(study.settings.level), result.method)
        if plain.verdict != FAIL:
            return plain
    return _judged(values, test, result.limits(level), result.method)


def _second_look(
    study: Study, test: _Comparison, first: _Evidence, loss: Values, level: float, large: bool
) -> _Evidence:
    """For a candidate that looks worse, evidence that holds on few rows."""
    limits = separate_limits(study, test.metric, test.pair, level, added=large)
    separate = _judged(first, test, limits, "separate_intervals")
    decisive = (separate.verdict == FAIL) | (separate.blocks & ~first.blocks)
    # A regression error has no limit, so one outlier could make all of that difference.
    if test.pair[0].suited(test.metric)[0].reads is Reads.VALUES and decisive.any():
        decisive &= worse_on_most_rows(test.metric, test.pair, study.settings.level)
    second = either(decisive, lambda: separate, lambda: first)
    doubtful = (loss > test.margin) & (second.verdict != FAIL)
    if (
        large
        or not (doubtful := doubtful & (test.pair[0].effective_size() < tuned.FEWEST_ROWS)).any()
    ):
        return second
    worse, method = worse_row_by_row(study, test.metric, test.pair, level)
    failed = second._replace(lower=None, upper=None, method=method, verdict=FAIL, blocks=True)
    return either(doubtful & worse, lambda: failed, lambda: second)


def _compared(
    study: Study,
    models: list[str],
    test: _Comparison,
    level: float,
    second_levels: dict[bool, float],
) -> _Evidence:
    """`second_levels` are for the second looks at large slices and at small ones."""
    candidate, baseline = (sample.value(test.metric) for sample in test.pair)
    untested = test.untested(candidate, baseline)
    difference = untested.difference
    # An infinite likelihood ratio is one empty cell, which is weak evidence and can be tested.
    testable = np.isfinite(difference) | (np.isinf(difference) & test.metric.may_be_infinite)
    # Otherwise, a value that only one of the two has decides the matter without a test.
    lost = ~testable & test.large & np.isfinite(baseline)
    gained = ~testable & test.large & np.isinf(baseline) & np.isfinite(candidate)
    evidence = either(
        testable & test.large,
        lambda: _paired(study, models, test, untested, level),
        lambda: untested._replace(
            verdict=np.select([lost, gained], [FAIL, PASS], untested.verdict),
            blocks=lost | (untested.blocks & ~gained),
        ),
    )
    # A paired test needs many rows, and even then huge errors inflate its variance and hide
    # themselves. It stands alone where it allows for folds, which the separate intervals do not.
    loss = -difference if test.metric.direction == "higher" else difference
    settled = np.isin(evidence.verdict, [PASS, FAIL]) | study.has_one_class_folds
    settled |= (evidence.method == "resampled_t") | (evidence.method == "none")
    for large, second_level in second_levels.items():
        evidence = either(
            test.applies & testable & (loss > 0) & ~settled & (test.large == large),
            partial(_second_look, study, test, evidence, loss, second_level, large),
            evidence._replace,
        )
    return evidence


def _lost_classes(study: Study, models: list[str], margin: float, level: float) -> Iterator[Check]:
    """Classes whose recall has more than halved, which a mean over many classes would hide."""
    samples = [study.classifier(Part(model, None)) for model in models]
    candidate, baseline = (sample.counts() for sample in samples)
    if np.ndim(baseline.tp) == 0:
        return  # with one class against the rest, the guard's own metric shows it
    recall, level = lookup("recall"), bonferroni(level, len(baseline.tp))
    for code in np.flatnonzero(2 * candidate.tp < baseline.tp).tolist():
        pair = [PredictedClass(study.by_class(Part(model, None)), code) for model in models]
        test = _Comparison(GUARD, None, recall, margin, pair, False)
        untested = test.untested(*(sample.value(recall) for sample in pair))
        limits = separate_limits(study, recall, pair, level)
        (check,) = filter(
            None, test.checks(study, _judged(untested, test, limits, "separate_intervals"))
        )
        if check.blocks or (check.verdict != PASS and not candidate.tp[code]):
            yield replace(check, label=str(study.dataset.classes[code]))


@np.errstate(all="ignore")
def _against_baseline(study: Study, policy: Policy) -> list[Check]:
    if policy.baseline is None:
        return []
    models, level = [policy.candidate, policy.baseline], study.settings.level
    margins, guard = [(MARGIN, margin) for margin in policy.margins], policy.guard
    last: Iterable[Check | None] = ()
    if guard and selection.obstacle(study, guard.metric, policy.candidate):
        # As when a candidate's last sigmoid was forgotten.
        baseline = study.sample(Part(policy.baseline, None))
        test = _Comparison(GUARD, None, guard.metric, guard.size, [baseline], True)
        untested = test.untested(math.nan, baseline.value(guard.metric))
        last, guard = test.checks(study, untested._replace(method=NO_THRESHOLD, blocks=True)), None
    if guard:
        margins.append((GUARD, guard))
    by_scope = [
        [test for kind, margin in margins for test in _planned(study, models, kind, scope, margin)]
        for scope in study.scopes()
    ]
    tests = list(chain.from_iterable(by_scope))
    overall = bonferroni(level, len(policy.margins))
    # The second looks count as two more tests: one for all the large comparisons, and one for all
    # the small. So a crowd of tiny slices takes little power from the large ones.
    further = bonferroni(
        level, sum(int(test.large.sum()) for test in tests if not test.must_pass) + 2
    )
    second_levels = {
        large: bonferroni(
            further, sum(int(np.sum(test.applies & (test.large == large))) for test in tests)
        )
        for large in (True, False)
    }
    if guard:
        last = _lost_classes(study, models, guard.size, further)

    def made(test: _Comparison) -> list[Check | None]:
        test_level = overall if test.must_pass else further
        return test.checks(study, _compared(study, models, test, test_level, second_levels))

    by_slice = (checks for tests in by_scope for checks in zip(*map(made, tests), strict=True))
    return list(filter(None, chain(*by_slice, last)))


def _idle_flag_rate(study: Study, policy: Policy) -> float | None:
    """The baseline's flag rate, if its threshold flags almost no positives or almost every negative."""
    if policy.baseline is None or policy.guard is None or not policy.has_thresholds:
        return None
    counts = Counts(*study.classifier(Part(policy.baseline, None)).counts())
    # Of several labels, the median one speaks for all.
    recalls = np.minimum(lookup("recall")(counts), lookup("specificity")(counts))
    idle = 2 * np.sum(recalls < _IDLE_RECALL) > np.sum(~np.isnan(recalls))
    return float(np.median(lookup("flag_rate")(counts))) if idle else None


def _required(requirement: Requirement, estimate: Estimate, observed: bool) -> Check:
    limits = [estimate.value] if observed else [estimate.lower, estimate.upper]
    if math.isnan(estimate.value) and estimate.slice is not None:
        verdict = INCONCLUSIVE  # such as the recall of a slice that has no positives
    elif not requirement.met_by(estimate.value):
        verdict = FAIL
    else:
        shown = all(limit is not None and requirement.met_by(limit) for limit in limits)
        verdict = PASS if shown else INCONCLUSIVE
    return Check(
        check=str(requirement),
        slice=estimate.slice,
        metric=estimate.metric,
        baseline=None,
        candidate=estimate.value,
        difference=None,
        lower=estimate.lower,
        upper=estimate.upper,
        method=estimate.method,
        n=estimate.n,
        verdict=verdict,
        margin=None,
        blocks=verdict != PASS,
    )


def _gap_estimates(study: Study, requirement: Requirement, model: str) -> Iterator[Estimate]:
    """Each slice's gap or ratio, the worst first. One too small to test has no limits to pass on."""
    gap = gaps(study, requirement.metric, model, requirement.reference)
    bounded = gap.difference, gap.lower, gap.upper
    if requirement.contrast == "ratio":
        bounded = gap.ratio, gap.ratio_lower, gap.ratio_upper
    order = np.argsort(requirement.slack(bounded[0]), kind="stable")
    columns = np.array(study.slices, object), *bounded, gap.method, gap.n, gap.p_value
    rows = zip(*(column[order].tolist() for column in columns), strict=True)
    code = reference_code(study, requirement.metric, requirement.reference)
    for name, value, lower, upper, method, n, p in rows:
        if code is None or name != study.slices[code]:
            low, high = (None, None) if math.isnan(p) else (lower, upper)
            yield Estimate(model, name, requirement.metric.name, value, low, high, method, n, None)


def _against_requirements(study: Study, policy: Policy) -> list[Check]:
    return [
        _required(requirement, estimate, policy.observed)
        for required, slices in ((policy.overall, [None]), (policy.each, study.slices))
        for requirement in required
        for estimate in (
            _gap_estimates(study, requirement, policy.candidate)
            if requirement.contrast
            else estimates(
                study, [requirement.metric.name], [Part(policy.candidate, name) for name in slices]
            )
        )
    ]


def gate(study: Study, policy: Policy) -> Ruling:
    checks = (*_against_baseline(study, policy), *_against_requirements(study, policy))
    if (idle := _idle_flag_rate(study, policy)) is not None:
        checks = tuple(
            replace(check, verdict=INCONCLUSIVE)
            if (check.check, check.verdict) == (GUARD, PASS)
            else check
            for check in checks
        )
    blocking = {check.verdict for check in checks if check.blocks}
    verdict = FAIL if FAIL in blocking else INCONCLUSIVE if blocking else PASS
    return Ruling(
        verdict, policy, checks, study.settings.level, study.dataset.dropped, idle, study.task.unit
    )
