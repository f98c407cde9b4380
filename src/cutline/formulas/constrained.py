"""One rate at a bound on another, such as recall_at_specificity_0.9."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from cutline.arrays import Values
from cutline.formulas.counts import ONE_CLASS
from cutline.formulas.registry import Metric, Parameter, Reads, add, derive_with, lookup
from cutline.summaries.blocks import Steps
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Ranking

PROFILE = "profile"
ROUNDING = 1e-11  # a rate from running totals of weights can miss its bound by this much

_BOUND = Parameter(lambda bound: 0 <= bound <= 1, "the limit must be from 0 to 1, as in 0.9")
_DEFINITION = "The first rate at its best, among thresholds where the second meets the limit"
_NAME = re.compile(r"(.+?)(?:_at_(?:fixed_)?|@)(.+?)_?([0-9]*\.?[0-9]+)")


def sign(rate: Metric) -> int:
    return 1 if rate.direction == "higher" else -1


def worst(rate: Metric) -> float:
    """The least that the rate times its sign can be."""
    return 0.0 if sign(rate) > 0 else -1.0


def counts_at(s: Steps) -> Counts:
    return Counts(s.tp, s.fp, s.positives - s.tp, s.negatives - s.fp)


def attained(target: Metric, constraint: Metric, bound: Values, c: Counts) -> Values:
    """The target times its sign where the constraint meets the bound, and its worst elsewhere."""
    rate = constraint.formula(c)
    met = rate >= bound - ROUNDING if sign(constraint) > 0 else rate <= bound + ROUNDING
    return np.fmax(np.where(met, sign(target) * target.formula(c), -1.0), worst(target))


def none_flagged(r: Ranking) -> Counts:
    return Counts(0 * r.positives, 0 * r.negatives, r.positives, r.negatives)


def _best(target: Metric, constraint: Metric, r: Ranking, bound: float) -> Values:
    # A score that no positive holds is never better than the one above it, so the steps suffice.
    at = partial(attained, target, constraint, bound)
    best = np.maximum(r.max(lambda s: at(counts_at(s)), worst(target)), at(none_flagged(r)))
    pairs = r.positives * r.negatives
    return np.abs(best) * (pairs / pairs)


def _family(target: Metric, constraint: Metric) -> Metric | None:
    """None unless both are proportions, and moving the threshold trades one for the other."""
    rates = target, constraint
    if target.best_end * constraint.best_end >= 0 or any(r.counted or not r.share for r in rates):
        return None
    relation = "≥" if sign(constraint) > 0 else "≤"
    bounded = constraint.label if constraint.label.isupper() else constraint.label.lower()
    return Metric(
        f"{target.name}_at_{constraint.name}_{{limit}}",
        partial(_best, target, constraint),
        Reads.RANKING,
        f"{target.label} ({bounded} {relation} {{limit}})",
        f"{target.korean} ({constraint.korean} {relation} {{limit}})",
        _DEFINITION,
        ONE_CLASS,
        target.direction,
        parameter=_BOUND,
        rates=rates,
        interval=PROFILE,
    )


@derive_with
def _by_name(name: str, find: Callable[[str], Metric | None]) -> Metric | None:
    """Any two such rates, under any of their names: tpr_at_fpr_0.01, ppv_at_sensitivity_0.8."""
    if not (match := _NAME.fullmatch(name)):
        return None
    target, constraint = find(match[1]), find(match[2])
    family = target and constraint and _family(target, constraint)
    return family.at(float(match[3])) if family else None


# The pairs that the list of metrics shows.
for _names in (
    ("recall", "specificity"),
    ("specificity", "recall"),
    ("precision", "recall"),
    ("recall", "precision"),
):
    if _listed := _family(*map(lookup, _names)):
        add(_listed)
