"""Fitting a curve from scores to probabilities: Platt's, the isotonic one, or a temperature."""

import math
from collections.abc import Callable

import numpy as np

from cutline.arrays import Array, Floats, inner
from cutline.errors import InputError
from cutline.formulas.calibration import logistic_fit
from cutline.inputs.rows import Weights
from cutline.recalibration import (
    HUGE,
    Curve,
    Isotonic,
    Platt,
    Scale,
    Temperature,
    Unchanged,
    as_logits,
)
from cutline.samples.binary import BinarySample
from cutline.samples.sample import Sample
from cutline.summaries.blocks import rises
from cutline.summaries.ranking import Ranking
from cutline.summaries.rows import BinaryRows, ClassRows

_START_BINS, _MOST_STEPS = 4_096, 100
_UNDERFLOW = math.log(1e-12)  # what scikit-learn takes a class's probability of 0 for
_WIDEST_LOG_TEMPERATURE = 14.0  # in units of the logits' own spread


def in_rows(masses: Floats, sizes: Floats) -> Floats:
    """Each class's weight as a number of rows, taking the lighter class's mean row as one.

    The unit of the weights then does not matter. Without weights, these are the classes' sizes.
    """
    return np.asarray(masses / np.fmin.reduce(masses / np.where(sizes > 0, sizes, np.nan)))


def _class_rows(sample: BinarySample) -> Floats:
    """`in_rows` for the negatives and the positives."""
    if not sample.weights.sampled:
        return sample.support()
    unweighted = sample.reweighted(lambda weights: weights.only(weights.distinct()))
    return in_rows(sample.support(), unweighted.support())


def _finite_logits(sample: Sample, scale: Scale) -> tuple[Array, float | None, float | None]:
    """The logits, with a floor or ceiling in the place of infinite ones: half or twice any odds seen.

    A forest's 0 means "under one vote". As a huge logit, it would decide the fit alone.
    """
    logits = sample.each_row(lambda rows: as_logits(rows.pred.astype(float, copy=False), scale))
    too_low, too_high = logits.min() == -HUGE, logits.max() == HUGE
    if not (too_low or too_high):
        return logits, None, None
    finite = logits[np.abs(logits) < HUGE]
    finite = finite if len(finite) else np.zeros(1)
    floor = float(finite.min()) - math.log(2) if too_low else None
    ceiling = float(finite.max()) + math.log(2) if too_high else None
    return as_logits(logits, "logit", floor, ceiling), floor, ceiling


def platt(sample: BinarySample, scale: Scale) -> Platt:
    """A logistic fit on the logit. Platt's (1999) targets keep it finite when the classes separate."""
    logits, floor, ceiling = _finite_logits(sample, scale)
    negatives, positives = class_rows = _class_rows(sample)
    targets = np.array([1 / (negatives + 2), (positives + 1) / (positives + 2)])
    least, greatest = float(logits.min()), float(logits.max())
    if least == greatest:
        rate = targets @ class_rows / class_rows.sum()
        return Platt(0.0, math.log(rate / (1 - rate)), floor, ceiling)

    def fit(goals: Array, x: Floats, mass: Floats | None, *start: float) -> tuple[float, float]:
        rows = Sample(BinaryRows(goals, x, Weights(mass), True))
        return logistic_fit(rows, (start[0], start[1]) if start else None)

    # Scores may be in any unit, so the fit is in shares of their range, from a typical one.
    centre, span = float(np.median(logits[:: len(logits) // 256 + 1])), greatest - least
    logits -= centre
    logits /= span
    truth, mass, lowest = (
        sample.rows.truth.view(np.uint8),
        sample.weights.mass,
        (least - centre) / span,
    )

    def binned(rows: BinaryRows) -> Array:
        slots = 2 * ((rows.pred - lowest) * _START_BINS + 0.5).astype(np.intp) + rows.truth
        return np.bincount(slots, rows.weights.mass, 2 * _START_BINS + 2)

    intercept = slope = math.nan
    goals = targets.take(truth)
    if sample.length > 8 * _START_BINS:  # a fit to fine bins leaves one step to take on the rows
        totals = Sample(BinaryRows(sample.rows.truth, logits, Weights(mass))).total(binned, 2)
        middles = np.repeat(lowest + np.arange(_START_BINS + 1) / _START_BINS, 2)
        start = fit(np.tile(targets, _START_BINS + 1), middles, totals.astype(float))
        intercept, slope = fit(goals, logits, mass, *start)
    if math.isnan(slope):
        intercept, slope = fit(goals, logits, mass)
    if math.isnan(slope):
        raise InputError('Platt\'s fit does not converge on these scores. Use "isotonic".')
    return Platt(slope / span, intercept - slope / span * centre, floor, ceiling)


def _pooled(positives: Array, rows: Array, lowest: Array, highest: Array) -> Floats:
    """Neighbouring scores, from the highest down, joined until the share of positives only falls."""
    from scipy.optimize import isotonic_regression

    if not (held := rows > 0).all():
        positives, rows, lowest, highest = positives[held], rows[held], lowest[held], highest[held]
    edges = isotonic_regression(positives / rows, weights=rows, increasing=False).blocks
    starts, ends = edges[:-1], edges[1:] - 1
    totals = np.add.reduceat(positives, starts), np.add.reduceat(rows, starts)
    return np.array([*totals, lowest[ends], highest[starts]], np.float64)


def pooled_scores(sample: BinarySample) -> Floats:
    """The isotonic regression's levels: the positives, rows, lowest and highest score of each."""

    def of_block(index: int, ranking: Ranking) -> Floats:
        block = ranking.blocks[index]
        (tp, fp), scores = block.running(), block.scores()
        # A level can end only where the share falls, so not before a score with positives alone.
        gained, lost = rises(tp) > 0, rises(fp) > 0
        ends = np.flatnonzero(np.append(gained[:-1] & (lost | ~gained)[1:], True))
        positives, negatives = (rises(side[ends]).astype(np.float64) for side in (tp, fp))
        return _pooled(
            positives, positives + negatives, scores[ends], scores[np.append(0, ends[:-1] + 1)]
        )

    # Scores that a block joins would be joined in the whole, so blocks can be pooled apart.
    return _pooled(*np.concatenate(sample.ranking().each_block(of_block), axis=1))


def isotonic(sample: BinarySample, scale: Scale) -> Isotonic:
    """Zadrozny and Elkan (2002). A level of 0 or 1 moves in by half a row's share of the sample."""
    positives, rows, lowest, highest = pooled_scores(sample)[:, ::-1]
    rates = positives / rows
    uncertain = rates[(rates > 0) & (rates < 1)]
    margin = np.min([1 / _class_rows(sample).sum(), 0.5, *uncertain, *(1 - uncertain)]) / 2
    margin = max(margin, 1e-15)
    knots = np.column_stack([lowest, highest]).ravel().clip(-HUGE, HUGE)
    knots, first = np.unique(knots, return_index=True)
    return Isotonic(
        tuple(knots.tolist()), tuple(rates.clip(margin, 1 - margin)[first // 2].tolist())
    )


def _moments(rows: ClassRows, inverse: float) -> list[Floats]:
    """The mean and variance of each row's logits, under its probabilities at this 1 / temperature."""
    logits, ones = rows.pred, np.ones(rows.classes)
    odds = np.exp(inverse * logits)
    total = inner(odds, ones)
    odds *= logits
    mean = inner(odds, ones) / total
    return [mean, inner(odds, logits) / total - mean * mean]


def temperature(sample: Sample, scale: Scale) -> Temperature:
    """The one with the least log loss (Guo et al. 2017).

    There the logit that the probabilities expect equals the true class's, on average.
    """
    logits, floor, ceiling = _finite_logits(sample, scale)
    if scale == "probability" and floor is not None and floor < _UNDERFLOW:
        floor, logits = _UNDERFLOW, np.maximum(logits, _UNDERFLOW)
    logits -= logits.max(axis=1, keepdims=True)
    centred = Sample(sample.rows._replace(pred=logits))
    spread = -centred.mean(lambda rows: np.einsum("ij->i", rows.pred) / rows.classes)
    if spread == 0:
        return Temperature(1.0, floor, ceiling)
    # If no row is wrong the loss falls without end, so smooth the truth as Platt does.
    goal = centred.mean(lambda rows: rows.own(rows.pred)) or -spread / (sample.size() + 2)
    low, high = (side * _WIDEST_LOG_TEMPERATURE - math.log(spread) for side in (-1, 1))
    at = min(max(0.0, low), high)  # the log of 1 / temperature
    for _ in range(_MOST_STEPS):
        mean, variance = centred.mean(_moments, math.exp(at))
        low, high = (at, high) if mean < goal else (low, at)
        # Newton's step on log(-mean), which is nearly straight, or else bisection.
        step = np.log(goal / mean) * mean / (variance * math.exp(at))
        step = step if low <= at + step <= high else (low + high) / 2 - at
        at += step
        if abs(step) < 1e-6:
            break
    return Temperature(math.exp(-at), floor, ceiling)


FITS: dict[str, Callable[..., Curve]] = {
    "none": lambda sample, scale: Unchanged(),
    "platt": platt,
    "isotonic": isotonic,
    "temperature": temperature,
}
