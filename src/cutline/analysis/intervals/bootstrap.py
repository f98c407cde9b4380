"""The bootstrap. It never sorts again: it redraws how often each row counts."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from cutline import parallel
from cutline.analysis.intervals.reweighted import ByCell, Statistic, of_scores, under_weights
from cutline.arrays import Array, Floats, Values
from cutline.errors import InputError
from cutline.formulas import Metric, Reads
from cutline.progress import progress
from cutline.samples.binary import BinarySample
from cutline.samples.prevalence import known_prevalence
from cutline.samples.sample import Sample
from cutline.summaries.blocks import rises
from cutline.summaries.counts import Counts
from cutline.text import say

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


def _drawer(sizes: Floats, dtype: type[np.number]) -> "Callable[[np.random.Generator, int], Array]":
    """Draws how many of each unit's rows a resample holds.

    Past a few hundred rows, independent Poisson draws give a rate the same distribution as
    multinomial ones, many times faster.
    """
    total = sizes.sum()
    if total <= _FEW_ROWS or len(sizes) <= _FEW_UNITS:
        return lambda rng, count: rng.multinomial(int(total), sizes / total, count).astype(dtype)
    large = np.flatnonzero(sizes > _LARGEST_TABULATED)
    starts = np.minimum(sizes, _LARGEST_TABULATED).astype(np.intp) * _TABLE_WIDTH
    table, alike = _poisson_table(), starts.min() == starts.max()
    table = table[starts[0] :] if alike else table

    def draw(rng: "np.random.Generator", count: int) -> Array:
        needed = count * len(sizes)
        bits = rng.bit_generator.random_raw(needed // 4 + 1).view(np.uint16)[:needed]
        places = bits.reshape(count, -1)
        draws: Array = table.take(places if alike else starts + places).astype(dtype)
        if len(large):
            draws[:, large] = rng.poisson(sizes[large], (count, len(large)))
        return draws

    return draw


def resample(
    statistic: Statistic,
    sizes: Floats,
    resamples: int,
    seed: int,
    width: int = 0,
    dtype: type[np.number] = np.float64,
) -> Floats:
    """The statistic on each resample, in batches of about a block, each with a seed of its own."""
    draw, batch = _drawer(sizes, dtype), max((1 << 17) // max(width, len(sizes)), 1)
    batches = [min(batch, resamples - start) for start in range(0, resamples, batch)]
    with progress("Resampling", resamples) as advance:

        def run(index: int) -> Values:
            draws = draw(np.random.default_rng([seed, index]), batches[index])
            values = statistic(draws)
            advance(batches[index])
            return values

        return np.concatenate(parallel.each(run, range(len(batches))), axis=-1)


def can_resample(sample: Sample) -> bool:
    """Whether each unit is in memory, with its own weight. A cluster needs only its total."""
    return sample.store is None and (sample.weights.powers is None or sample.clustered)


@np.errstate(all="ignore")
def _at_prevalence(mass: Floats, positive: Array, prevalence: float) -> Floats:
    """Each resample's weights, rescaled as the sample's were. NaN if it lacks a class."""
    drawn = mass[:, positive].sum(axis=1, keepdims=True) / mass.sum(axis=1, keepdims=True)
    factors = np.where(positive, prevalence / drawn, (1 - prevalence) / (1 - drawn))
    return np.asarray(mass * factors)


def _by_cell(statistic: ByCell, sizes: Floats, resamples: int, seed: int) -> Floats:
    """For independent rows of equal weight, it is enough to draw each cell's total."""
    totals = statistic.totals(sizes[None])[0]
    return resample(statistic.of_totals, totals, resamples, seed, dtype=np.int64)


def by_rows(metric: Metric, samples: Sequence[Sample], resamples: int, seed: int) -> Floats:
    """Values of shape (samples, resamples), for several models under the same draws."""
    samples[0].require_rows(say("The bootstrap of {metric}", metric=metric.name))
    if not can_resample(samples[0]):
        raise InputError(
            "The bootstrap needs each row's weight, which an Accumulator adds up. Use evaluate."
        )
    statistics = [under_weights(metric, sample) for sample in samples]
    first = samples[0]
    weights, rows = first.weights, first.length
    if first.clustered:
        clusters, weight = first.clusters(), weights.mass
        sizes = np.ones(first.cluster_count())
    else:
        clusters, weight = None, weights.each() if weights.sampled else None
        sizes = np.ones(rows) if weights.copies is None else weights.copies
        if weight is None and len(samples) == 1 and isinstance(statistics[0], ByCell):
            return _by_cell(statistics[0], sizes, resamples, seed)[None]

    def of_all(draws: Floats) -> Values:
        mass = draws if clusters is None else draws.take(clusters, axis=1)
        mass = mass if weight is None else mass * weight
        if (prevalence := known_prevalence(first)) is not None:
            mass = _at_prevalence(mass, first.rows.truth == 1, prevalence)
        return np.array([statistic(mass) for statistic in statistics])

    return resample(of_all, sizes, resamples, seed, rows)


def _by_steps(metric: Metric, sample: BinarySample, resamples: int, seed: int) -> Floats:
    """Rows that a ranking cannot tell apart are drawn together: a step's positives, a gap's negatives."""
    tp, fp = (cell[::-1] for cell in sample.tally().counts[:2])
    is_step = rises(tp) > 0
    ends = np.flatnonzero(is_step | np.append(is_step[1:], True))  # of the steps and the gaps
    gained, lost = rises(tp[ends]), rises(fp[ends])
    return _by_cell(of_scores(metric, gained, lost), np.append(gained, lost), resamples, seed)


def replicates(
    metric: Metric, sample: Sample, groups: Iterable[int], resamples: int, seed: int
) -> Iterator[Floats]:
    """The resamples' values for each of these groups, drawn as if it were alone."""
    independent = not sample.clustered and not sample.weights.sampled
    for group in groups:
        if isinstance(sample, BinarySample) and independent and metric.reads is Reads.COUNTS:
            counts = np.array([np.asarray(cell).flat[group] for cell in sample.counts()])
            yield resample(lambda draws: metric(Counts(*draws.T)), counts, resamples, seed)
            continue
        sample.require_rows(say("The bootstrap of {metric}", metric=metric.name))
        alone = sample.split()[group]
        if isinstance(alone, BinarySample) and independent and metric.reads is Reads.RANKING:
            yield _by_steps(metric, alone, resamples, seed)
        else:
            yield by_rows(metric, [alone], resamples, seed)[0]


def percentiles(values: Floats, level: float) -> tuple[float, float]:
    """The percentile interval of the resamples on which the metric is defined."""
    defined = np.sort(values[~np.isnan(values)])
    if not len(defined):
        return math.nan, math.nan
    outside = max(int((len(defined) + 1) * (1 - level) / 2) - 1, 0)
    return float(defined[outside]), float(defined[-1 - outside])
