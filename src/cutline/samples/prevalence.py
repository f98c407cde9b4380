"""Two classes at a stated prevalence: weights, and the fact that the classes' totals are fixed.

Values come from the weights alone. Intervals also use the fact, which docs/methods.md explains.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from cutline.arrays import Array, Floats, Values
from cutline.formulas import Metric, Reads
from cutline.formulas.ranking import ROC_TERMS
from cutline.formulas.tracing import trace_ranking
from cutline.inputs.prevalence import Shift
from cutline.inputs.rows import Weights
from cutline.samples.binary import BinarySample
from cutline.samples.sample import AnySample, Sample
from cutline.summaries.counts import Counts
from cutline.summaries.rows import Rows

_ANY_COUNTS = np.array([[2.0, 61], [3, 11], [5, 17], [7, 43]])  # two unremarkable tables


def _times(weights: Weights, factors: Floats) -> Weights:
    powers = weights.powers
    return weights._replace(
        mass=weights.times(factors).mass,
        powers=None if powers is None else powers * factors[:, None] ** np.arange(2, 5),
    )


def shifted(weights: Weights, truth: Array, shift: Shift | None) -> Weights:
    """The weights of rows with this truth, at the stated prevalence if there is one."""
    if shift is None:
        return weights
    return _times(weights, np.take(shift.factors, truth))._replace(sampled=True, shift=shift)


def _unshifted(rows: Rows) -> Rows:
    weights, shift = rows.weights, rows.weights.shift
    assert shift is not None
    if shift.weighted:
        weights = _times(weights, np.reciprocal(shift.factors).take(rows.truth))
    else:
        weights = weights._replace(mass=weights.copies, sampled=False)
    return rows._replace(weights=weights._replace(shift=None))


def as_sampled(sample: AnySample) -> AnySample:
    """The rows at their own prevalence, with any weights that the user gave."""
    if sample.weights.shift is None:
        return sample
    other = sample.remember("as sampled", lambda: sample.over(sample.derived(_unshifted)))
    if isinstance(other, BinarySample) and isinstance(sample, BinarySample):
        return other if sample.threshold is None else other.at(sample.threshold)
    return other


def known_prevalence(sample: Sample) -> float | None:
    """The stated one, if these are all the rows. A slice's own is still an estimate."""
    shift = sample.weights.shift
    if shift is None or sample.shape or sample.length != shift.length:
        return None
    return shift.prevalence


def class_factors(counts: Counts, prevalence: Values) -> Counts:
    """What each cell is multiplied by, to have this prevalence and the same total."""
    positive = np.divide(prevalence * counts.total, counts.positives)
    negative = np.divide((1 - prevalence) * counts.total, counts.negatives)
    return Counts(positive, negative, positive, negative)


def _at(formula: Callable[..., Values], prevalence: Values, c: Counts, *arguments: float) -> Values:
    return formula(Counts(*map(np.multiply, c, class_factors(c, prevalence))), *arguments)


@np.errstate(all="ignore")
def ignores_prevalence(metric: Metric) -> bool:
    if metric.rates is not None:
        return all(map(ignores_prevalence, metric.rates))
    if metric.reads is Reads.RANKING:
        traced = trace_ranking(metric)
        # A user's formula may read the classes' totals too. If so, it has no influence.
        return traced.terms <= ROC_TERMS and (metric.built_in or traced.has_influence)
    if metric.reads is not Reads.COUNTS:
        return False
    counts = Counts(*_ANY_COUNTS[..., None])  # the last axis is for any array of arguments
    moved = (_at(metric.formula, share, counts, *metric.arguments) for share in (0.01, 0.9))
    value = metric.formula(counts, *metric.arguments)
    return all(np.allclose(other, value, rtol=1e-12, atol=0) for other in moved)


def for_inference(
    metric: Metric, sample: AnySample, by_class: bool = False
) -> tuple[Metric, AnySample]:
    """A formula and rows that give the same value, and an interval that knows the prevalence.

    A metric that ignores the prevalence gets the rows as they were sampled. So does any other
    metric of the counts, as a formula of recall and fall-out alone. With `by_class`, the counts
    have a last axis for the two classes, each against the other.
    """
    if sample.weights.shift is None:
        return metric, sample
    if ignores_prevalence(metric):
        return metric, as_sampled(sample)
    if metric.reads is not Reads.COUNTS or (prevalence := known_prevalence(sample)) is None:
        return metric, sample
    shares = np.array([1 - prevalence, prevalence]) if by_class else prevalence
    of_rates = metric._replace(formula=partial(_at, metric.formula, shares), share=None)
    return of_rates, as_sampled(sample)
