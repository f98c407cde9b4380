"""The bootstrap. It never sorts again: it redraws how often each row counts."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from cutline import parallel
from cutline.arrays import Array, Floats, Values
from cutline.engines.memory import BinarySample
from cutline.formulas import Metric, Reads
from cutline.progress import progress
from cutline.summaries.counts import Counts, cells, flag
from cutline.summaries.ranking import Steps, rises, steps_of
from cutline.summaries.rows import BinaryRows, Binned, weighted_total

Statistic = Callable[[Array], Values]  # from draws of shape (resamples, units) to a value for each

_TABLE_WIDTH, _LARGEST_TABULATED = 1 << 16, 24
_FEW_ROWS, _FEW_UNITS = 200, 16


@cache
def _poisson_table() -> Array:
    """Quantiles of the Poisson distribution for each small mean: a look-up beats drawing."""
    outcomes = np.arange(80)
    factorials = np.array([math.factorial(k) for k in outcomes], float)
    rows = []
    for mean in range(_LARGEST_TABULATED + 1):
        cumulative = np.cumsum(float(mean) ** outcomes * math.exp(-mean) / factorials)
        rows.append(
            outcomes.astype(np.uint8).repeat(rises(np.rint(cumulative * _TABLE_WIDTH).astype(int)))
        )
    return np.concatenate(rows)


def _drawer(sizes: Floats) -> Callable[[np.random.Generator, int], Array]:
    """Draws how many of each unit's rows a resample holds.

    Past a few hundred rows, independent Poisson draws give a rate the same distribution as
    multinomial ones, many times faster.
    """
    total = sizes.sum()
    if total <= _FEW_ROWS or len(sizes) <= _FEW_UNITS:
        return lambda rng, count: rng.multinomial(int(total), sizes / total, count)
    large = np.flatnonzero(sizes > _LARGEST_TABULATED)
    starts = np.minimum(sizes, _LARGEST_TABULATED).astype(np.intp) * _TABLE_WIDTH
    table = _poisson_table()

    def draw(rng: np.random.Generator, count: int) -> Array:
        needed = count * len(sizes)
        bits = rng.bit_generator.random_raw(needed // 4 + 1).view(np.uint16)[:needed]
        draws: Array = table.take(starts + bits.reshape(count, -1)).astype(np.float64)
        if len(large):
            draws[:, large] = rng.poisson(sizes[large], (count, len(large)))
        return draws

    return draw


def resample(
    statistic: Statistic, sizes: Floats, resamples: int, seed: int, width: int = 0
) -> Floats:
    """The statistic on each resample, in batches of about a block, each with a seed of its own."""
    draw, batch = _drawer(sizes), max((1 << 17) // max(width, len(sizes)), 1)
    batches = [min(batch, resamples - start) for start in range(0, resamples, batch)]
    with progress("Resampling", resamples) as advance:

        def run(index: int) -> Values:
            draws = draw(np.random.default_rng([seed, index]), batches[index])
            values = statistic(draws.astype(np.float64, copy=False))
            advance(batches[index])
            return values

        return np.concatenate(parallel.each(run, range(len(batches))), axis=-1)


class _ResampledRanking:
    def __init__(self, steps: Steps) -> None:
        self._steps, self.positives, self.negatives = (
            steps,
            steps.positives[:, 0],
            steps.negatives[:, 0],
        )

    def sum(self, term: Callable[..., Floats], *arguments: float) -> Values:
        return self._steps.over_positives(term(self._steps, *arguments))

    def max(self, term: Callable[[Steps], Floats]) -> Values:
        return term(self._steps).max(-1, initial=0.0)


class _ResampledMeans:
    def __init__(self, rows: BinaryRows, mass: Floats, terms: dict[Any, Any]) -> None:
        self._rows, self._mass, self._total, self._terms = rows, mass, mass.sum(axis=1), terms

    def mean(self, term: Callable[..., Any], *arguments: Any) -> Values:
        if any(isinstance(argument, np.ndarray) for argument in arguments):
            values = term(self._rows, *arguments)
        elif (values := self._terms.get((term, *arguments))) is None:
            values = term(self._rows, *arguments)
            values = self._terms[term, *arguments] = (
                values if isinstance(values, Binned) else values[..., None, :]
            )
        return weighted_total(values, self._mass) / self._total

    def fixed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(self, *arguments)


def _under_row_masses(metric: Metric, sample: BinarySample) -> Statistic:
    rows = sample.rows
    if metric.reads is Reads.COUNTS:
        members = (
            cells(rows.truth, flag(rows.pred, sample.threshold)) == np.arange(4)[:, None]
        ).astype(np.float64)

        def of_counts(mass: Floats) -> Values:
            drawn = np.einsum("ci,bi->cb", members, mass)
            return metric(Counts(*(drawn * (sample.mass() / drawn.sum(axis=0)))))

        return of_counts
    if metric.reads is Reads.RANKING:
        order = sample.order()
        positive, ends = rows.truth[order.rows], np.flatnonzero(order.last)

        def of_ranking(mass: Floats) -> Values:
            ordered = mass.take(order.rows, axis=1)
            tp, fp = (
                (ordered * side).cumsum(axis=1).take(ends, axis=1) for side in (positive, ~positive)
            )
            return metric(_ResampledRanking(steps_of(tp, fp, (0, 0), tp[:, -1:], fp[:, -1:])))

        return of_ranking
    terms: dict[Any, Any] = {}
    return lambda mass: metric(_ResampledMeans(rows, mass, terms))


def by_rows(metric: Metric, samples: Sequence[BinarySample], resamples: int, seed: int) -> Floats:
    """Values of shape (samples, resamples), for several models under the same draws."""
    statistics = [_under_row_masses(metric, sample) for sample in samples]
    first = samples[0]
    weights, rows = first.rows.weights, len(first.rows.truth)
    if first.clustered:
        clusters, weight = first.clusters(), weights.mass
        sizes = np.ones(int(clusters.max()) + 1)
    else:
        clusters, weight = None, weights.each() if weights.sampled else None
        sizes = np.ones(rows) if weights.copies is None else weights.copies

    def of_all(draws: Floats) -> Values:
        mass = draws if clusters is None else draws.take(clusters, axis=1)
        mass = mass if weight is None else mass * weight
        return np.array([statistic(mass) for statistic in statistics])

    return resample(of_all, sizes, resamples, seed, rows)


def _by_steps(metric: Metric, sample: BinarySample, resamples: int, seed: int) -> Floats:
    """Rows that a ranking cannot tell apart are drawn together: a step's positives, a gap's negatives."""
    tp, fp = (cell[::-1] for cell in sample.tally().counts[:2])
    gained, lost = rises(tp), rises(fp)
    at = np.flatnonzero(gained)
    tied, steps = lost[at], len(at)
    gaps = np.append(fp[at] - tied, fp[-1]) - np.append(0, fp[at])
    any_tied = bool(tied.any())

    def statistic(draws: Floats) -> Values:
        drawn = draws[:, :steps]
        running = draws[:, steps : 2 * steps + 1].cumsum(axis=1)
        at_or_above = above = running[:, :-1]
        if any_tied:
            ties = draws[:, 2 * steps + 1 :].cumsum(axis=1)
            at_or_above, running = above + ties, running[:, -1:] + ties[:, -1:]
            above = at_or_above - draws[:, 2 * steps + 1 :]
        found = drawn.cumsum(axis=1)
        return metric(
            _ResampledRanking(
                Steps(drawn, found, at_or_above, above, found[:, -1:], running[:, -1:])
            )
        )

    return resample(
        statistic, np.concatenate([gained[at], gaps, tied[: steps * any_tied]]), resamples, seed
    )


def replicates(metric: Metric, sample: BinarySample, resamples: int, seed: int) -> Values:
    if not sample.clustered and not sample.rows.weights.sampled:
        if metric.reads is Reads.COUNTS:
            return resample(
                lambda draws: metric(Counts(*draws.T)), np.array(sample.counts()), resamples, seed
            )
        if metric.reads is Reads.RANKING:
            return _by_steps(metric, sample, resamples, seed)
    return by_rows(metric, [sample], resamples, seed)[0]


def percentiles(values: Floats, level: float) -> tuple[float, float]:
    """The percentile interval of the resamples on which the metric is defined."""
    defined = np.sort(values[~np.isnan(values)])
    if not len(defined):
        return math.nan, math.nan
    outside = max(int((len(defined) + 1) * (1 - level) / 2) - 1, 0)
    return float(defined[outside]), float(defined[-1 - outside])
