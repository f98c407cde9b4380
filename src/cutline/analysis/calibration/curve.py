"""The smooth calibration curve with its band, and the histogram of the probabilities under it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis.calibration.fits import in_rows
from cutline.analysis.calibration.reliability import require_probabilities
from cutline.analysis.comparison.refitting import refitting_level
from cutline.analysis.frames import stacked
from cutline.analysis.intervals.proportions import wilson
from cutline.analysis.intervals.quantiles import critical
from cutline.arrays import Array, Floats, Values, sigmoid
from cutline.formulas.smooth import WIDEST_LOGIT, basis, combination, fit_spline, forecast_logit
from cutline.inputs.rows import Weights
from cutline.recalibration import logit
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Study
from cutline.summaries.rows import BinaryRows, ClassRows
from cutline.summaries.segments import Segments

if TYPE_CHECKING:
    import polars as pl

_STEP, _POINTS = 1 / 1024, 100  # the step is in logits, and too small to see
_STEPS = round(2 * WIDEST_LOGIT / _STEP) + 1
# Rows fitted together: enough to spread the cost of each call, and within the cache.
_BATCH = 1 << 13
_ROWS_BEYOND = 2  # the curve stops short of the last few rows, which alone would decide it there


def condensed(sample: Sample) -> BinaryRows:
    """A row for each outcome and fine step of the forecast's logit, from one pass over the rows."""

    def totals(rows: BinaryRows | ClassRows) -> Array:
        (_, logits, outcome), weights = forecast_logit(rows), rows.weights
        slots = (2 * np.rint((logits + WIDEST_LOGIT) / _STEP) + outcome).astype(np.intp)
        if weights.mass is None:
            return np.bincount(slots, minlength=2 * _STEPS)[None]
        summed = weights.mass, weights.distinct(), weights.squares()
        return np.array([np.bincount(slots, values, 2 * _STEPS) for values in summed])

    def build() -> BinaryRows:
        everything = sample.total(totals)
        filled = np.flatnonzero(everything[0] > 0)
        mass, copies, squares = everything[:, filled] * np.ones((3, 1))
        weights = Weights(mass, copies, sampled=True, powers=squares[:, None])
        return BinaryRows(filled % 2 == 1, filled // 2 * _STEP - WIDEST_LOGIT, weights, True)

    return sample.remember("condensed", build)


def _scores(
    rows: BinaryRows | ClassRows, centre: Values, spread: Values, *factors: Values
) -> Floats:
    """Each row's derivative of its log likelihood, by each coefficient."""
    _, logits, outcome = forecast_logit(rows)
    columns = basis(logits, centre, spread)
    return np.asarray(np.array(columns) * (outcome - sigmoid(combination(columns, factors))))


def _cluster_products(sample: Sample, curve: Floats) -> Floats:
    def products(part: Sample) -> Floats:
        mass = 1.0 if part.weights.mass is None else part.weights.mass
        scores = part.each_row(lambda rows: _scores(rows, *curve).T).T * mass
        totals = np.array([np.bincount(part.clusters(), row) for row in scores])
        return np.asarray(totals @ totals.T)

    count = sample.cluster_count()
    return np.asarray(sample.over_clusters(products) * count / max(count - 1, 1))


def _upper_limit(line: Floats, variance: Floats, z: Values, size: Floats) -> Values:
    """Wald's on the logit scale. That runs to 1 where no row is positive, so Wilson's caps it.

    The cap is the wider of two: for the rows that the variance implies, and for a tenth of all rows.
    """
    rate, rest = sigmoid(line), sigmoid(-line)
    implied = 1 / np.maximum(variance * rate * rest, 1 / size)
    caps = (wilson(rate * rows, rest * rows, z)[1] for rows in (implied, size / 10))
    return np.fmin(sigmoid(line + z * np.sqrt(variance)), np.maximum(*caps))


def _end_to_end(every: Sequence[BinaryRows]) -> tuple[BinaryRows, Floats, Floats, Floats]:
    """Condensed rows of several samples, with their masses, copies and squared weights."""
    fields = [
        (*rows[:2], rows.weights.mass, rows.weights.copies, rows.weights.squares())
        for rows in every
    ]
    truth, logits, mass, copies, squares = map(np.concatenate, zip(*fields, strict=True))
    return BinaryRows(truth, logits, logits=True), mass, copies, squares


def _places(logits: Floats, copies: Floats, curves: Segments) -> Floats:
    """Where to draw each curve, in a column: even steps on both scales, so it is smooth on either."""
    count = curves.reduce(np.add, copies)
    beyond, before = np.minimum(_ROWS_BEYOND, count // 20) + 0.5, count.cumsum() - count
    ends = copies.cumsum().searchsorted([before + beyond, before + count - beyond])
    first, last = logits[ends.clip(curves.edges[:-1], curves.edges[1:] - 1)]
    even = logit(np.linspace(sigmoid(first), sigmoid(last), _POINTS // 2 + 2)[1:-1])
    return np.sort([*np.linspace(first, last, _POINTS // 2), *even.clip(first, last)], axis=0)


@np.errstate(all="ignore")
def _curves(samples: Sequence[Sample], level: float) -> list[dict[str, Array]]:
    """Several samples' curves, fitted together along a last axis."""
    every = list(map(condensed, samples))
    curves = Segments(np.cumsum([0, *(len(rows.truth) for rows in every)]))
    rows, mass, copies, squares = _end_to_end(every)
    masses = curves.reduce(np.add, mass)

    def totals(terms: Iterable[Array], weights: Floats) -> Floats:
        return np.array([np.add.reduceat(term * weights, curves.edges[:-1]) for term in terms])

    spline = fit_spline(
        lambda term, *of_each: totals(term(rows, *map(curves.spread, of_each)), mass) / masses
    )
    fitted = np.array([spline.centre, spline.spread, *spline.coefficients])
    logits = _places(rows.pred, copies, curves)
    columns = basis(logits, spline.centre, spline.spread)
    line = combination(columns, spline.coefficients)
    by_curve = np.transpose(columns, (2, 0, 1))
    leverage = np.linalg.solve(spline.information, by_curve)

    # The widest of the likelihood's variance and the sandwich's, which is 0 where no row surprises.
    by_outcome = ~rows.truth, rows.truth
    size = in_rows(totals(by_outcome, mass), totals(by_outcome, copies)).sum(axis=0)
    variance = (by_curve * leverage).sum(axis=1).T / size
    scores = _scores(rows, *map(curves.spread, fitted))
    products = [np.transpose([totals(scores, score * squares) for score in scores])]
    z: Values = critical(level)
    if samples[0].clustered:
        products.append(np.array(list(map(_cluster_products, samples, fitted.T))))
        clusters = np.array([sample.cluster_count() for sample in samples])
        z = np.where(clusters > 1, critical(level, clusters - 1), np.inf)
    for middle in products:
        variance = np.maximum(variance, (middle @ leverage * leverage).sum(axis=1).T / masses**2)
    table = {
        "predicted": sigmoid(logits),
        "observed": sigmoid(line),
        "lower": 1 - _upper_limit(-line, variance, z, size),
        "upper": _upper_limit(line, variance, z, size),
    }
    distinct = np.diff(logits, axis=0, prepend=-np.inf).T > 0
    return [
        {name: column[kept, at] for name, column in table.items()}
        for at, kept in enumerate(distinct)
    ]


def calibration_curve(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    require_probabilities(study, parts)
    lengths = [len(rows.truth) + _POINTS for rows in study.each(condensed, parts)]
    batches = np.split(
        np.arange(len(parts)), np.flatnonzero(np.diff(np.cumsum(lengths) // _BATCH)) + 1
    )
    samples = [[study.sample(parts[at]) for at in batch] for batch in batches]
    level = refitting_level(study, study.settings.level)
    return stacked(parts, [table for some in samples for table in _curves(some, level)])


def forecast_shares(sample: Sample) -> tuple[Floats, Floats]:
    """The forecast probabilities, finely rounded and ascending, and the share of rows at each."""
    rows = condensed(sample)
    assert rows.weights.mass is not None
    return rows.probability(), rows.weights.mass / rows.weights.mass.sum()
