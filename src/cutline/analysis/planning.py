"""How many rows like these give an interval of some width, or show some difference."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from statistics import NormalDist

import numpy as np

from cutline.analysis import selection
from cutline.analysis.comparison.pairs import best_first, pairing
from cutline.analysis.comparison.ratios import error_and_centre
from cutline.analysis.comparison.refitting import refitting_inflation
from cutline.analysis.intervals.influence import influence
from cutline.analysis.intervals.methods import default_method, intervals
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import spread
from cutline.analysis.tables.estimates import caution_about
from cutline.errors import InputError, quote
from cutline.formulas import Metric
from cutline.formulas.constrained import PROFILE
from cutline.formulas.registry import OF_ROWS
from cutline.formulas.tracing import trace_means
from cutline.inputs.rows import Weights
from cutline.results.plan import SampleSize
from cutline.samples.binary import BinarySample
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Study
from cutline.summaries.rows import Rows
from cutline.text import say

MOST_ROWS = 10**12
_FEWEST_UNITS = 5
_BY_INFLUENCE = ("wilson", "mover", "score", "influence", "sandwich")


def _check_between(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low < float(value) < high:
        below = say(" and below {high:g}", high=high) if high < math.inf else ""
        raise InputError(
            "{name} must be above {low:g}{below}, not {value}.",
            name=name,
            low=low,
            below=say(below),
            value=quote(value),
        )
    return float(value)


def _units(sample: Sample) -> int:
    return int(sample.cluster_count() if sample.clustered else sample.distinct_size())


def _growth(reached: Callable[[float], float], target: float, sample: Sample) -> float:
    """How many times as many rows bring a width, which falls as they grow, down to the target."""
    low, high = _FEWEST_UNITS / _units(sample), MOST_ROWS / sample.distinct_size()
    if not reached(high) <= target:
        raise InputError(
            "Not even a sample of {most_rows:,} would do. Ask for less, or start from a sample "
            "on which the metric has a finite interval.",
            most_rows=MOST_ROWS,
        )
    growth = min(max(1.0, low), high)
    for _ in range(40):
        ratio = reached(growth) / target
        if abs(ratio - 1) < 1e-4 or high < low * 1.001:
            break
        low, high = (low, growth) if ratio < 1 else (growth, high)
        growth *= ratio * ratio  # right at once for a width that falls as the root of the rows
        if not low < growth < high:
            growth = math.sqrt(low * high)
    return growth


def _repeated(weights: Weights, times: float) -> Weights:
    """Each row standing for so many times as many independent rows."""
    assert weights.mass is not None
    assert weights.copies is not None
    powers = None if weights.powers is None else weights.powers * times
    return weights._replace(mass=weights.mass * times, copies=weights.copies * times, powers=powers)


def _independent(sample: Sample) -> Sample:
    """The rows with no clusters, and each with its count spelled out."""

    def make(rows: Rows) -> Rows:
        weights, ones = rows.weights, np.ones(len(rows.truth))
        mass, copies = (ones if given is None else given for given in weights[:2])
        return rows._replace(weights=weights._replace(mass=mass, copies=copies, clusters=None))

    return sample.over(sample.derived(make))


def _widths(study: Study, metric: Metric, sample: Sample) -> Callable[[float], float]:
    """The default interval's width on so many times the rows.

    Each row's count is multiplied, so that what an interval allows for a small sample fades as it
    would. Clusters divide that by their design effect.
    """
    value, (metric, sample), settings = sample.value(metric), sample.suited(metric), study.settings
    method, rows = default_method(metric, sample), _independent(sample)

    def width(of: Sample) -> float:
        lower, upper, *_ = intervals(metric, of, value, method, settings)
        return float(upper - lower)

    if metric.interval == PROFILE:  # repeated rows are ties, whose jumps would never shrink
        at_hand = width(sample) * refitting_inflation(study)
        return lambda growth: at_hand / math.sqrt(growth)
    design_effect = 1.0
    if sample.clustered and method in _BY_INFLUENCE:
        together, apart = (spread(influence(metric, of)).variance for of in (sample, rows))
        design_effect = np.fmax(together / apart, 1.0)
    elif sample.clustered:
        design_effect = np.fmax(np.divide(width(sample), width(rows)) ** 2, 1.0)
    design_effect *= refitting_inflation(study) ** 2
    if design_effect == math.inf:  # too few clusters for a finite interval
        return lambda growth: math.inf

    def at(growth: float) -> float:
        df = growth * _units(sample) - 1 if sample.clustered else math.inf
        grown = rows.reweighted(partial(_repeated, times=growth / design_effect))
        return width(grown) * float(critical(settings.level, df)) / float(critical(settings.level))

    return at


def _quantile_step(metric: Metric, sample: Sample) -> float:
    """How far a quantile that the metric reads must jump to leave tied values; 0 if there is none."""
    metric, sample = sample.suited(metric)
    if metric.reads not in OF_ROWS:
        return 0.0
    step = 0.0
    for (term, _), quantile in trace_means(metric, sample).quantiles.items():
        sample.require_rows(say("A plan for a difference in {metric}", metric=metric.name))
        values, codes = np.unique(sample.each_row(term), return_inverse=True)
        at = values.searchsorted(quantile)
        near = np.s_[max(at - 1, 0) : at + 2]
        if np.bincount(codes, sample.weights.copies)[near].mean() >= 2:
            step = max(step, np.diff(values[near]).max(initial=0))
    return step


def _differences(
    study: Study,
    metric: Metric,
    models: list[str],
    slice: str | None,
    difference: float,
    power: float,
) -> Callable[[float], float]:
    """The true difference that `compare` shows with this power, on so many times the rows."""
    test = pairing(study, metric, models, slice).between(0, 1)
    error, df = float(np.maximum(test.error, test.null_error)), float(test.df)
    # An error falls as the root of the rows only while it spans several of a quantile's steps.
    planned = difference / (critical(study.settings.level) + NormalDist().inv_cdf(power))
    jump = max(_quantile_step(metric, study.sample(Part(model, slice))) for model in models)
    if jump > min(error, planned):
        raise InputError(
            "With values as tied as these, {metric} moves in steps of {step:.3g}. The rows needed"
            " then depend on how near each model is to a step, which a difference does not say."
            " Plan for a mean instead, such as the share of rows at or above some value.",
            metric=metric.name,
            step=jump,
        )
    if not 0 < error < math.inf or "unpaired" in str(test.method):
        raise InputError(
            "This sample does not show how {first} and {second} vary against each other on "
            "{metric}. Start from a larger sample, on which they differ.",
            first=quote(models[0]),
            second=quote(models[1]),
            metric=metric.name,
        )
    step = 0.0  # an exact test is as strict as a normal one with a correction for continuity
    if test.method == "mcnemar":
        metric, sample = study.sample(Part(models[0], slice)).suited(metric)
        assert metric.share is not None
        assert isinstance(sample, BinarySample)
        step = float(sample.mass() / sample.size() / metric.share(sample.counts())[1])

    def at(growth: float) -> float:
        grown_df = df if test.method == "resampled_t" else (df + 1) * growth - 1
        errors = float(critical(study.settings.level, grown_df)) + NormalDist().inv_cdf(power)
        if np.isfinite(test.logs).all():  # ratios: one above their geometric mean, and one below
            of_logs, centre = error_and_centre(test.logs)
            return float(2 * centre * np.sinh(errors * of_logs / math.sqrt(growth) / 2))
        return errors * error / math.sqrt(growth) + step / growth

    return at


def _pair(study: Study, metric: Metric, models: list[str], slice: str | None) -> list[str]:
    """The two best of the models."""
    if len(models) < 2:
        raise InputError(
            "Planning for a difference needs two models' predictions on one sample, since how"
            " alike they are decides it. Pass both, or plan for a width."
        )
    values = [study.sample(Part(model, slice)).value(metric) for model in models]
    return [models[index] for index in sorted(best_first(values, metric.direction)[:2])]


@np.errstate(all="ignore")
def rows_needed(
    study: Study,
    name: str | None,
    width: float | None,
    difference: float | None,
    power: float,
    model: object,
    slice: object,
) -> SampleSize:
    if (width is None) == (difference is None):
        raise InputError(
            "Give one aim: width= (--width) for an interval, or difference= (--difference) to tell"
            " two models apart."
        )
    parts = study.parts(model if width is None else study.model(model), slice)
    models, slice = [part.model for part in parts], parts[0].slice
    metric = selection.headline(study, models) if name is None else study.metric(name)
    for each in models:
        caution_about(study, metric, each)
    if metric.grows_with_rows:
        raise InputError(
            "{metric} is a total, which grows with the rows. Plan for a rate.", metric=metric.name
        )
    sample, span = study.sample(parts[0]), metric.range[1] - metric.range[0]
    if width is not None:
        target = width = _check_between("width", width, 0, span)
        reached = _widths(study, metric, sample)
    else:
        target = difference = _check_between("difference", difference, 0, span)
        models = _pair(study, metric, models, slice)
        power = _check_between("power", power, 0.5 - 1e-9, 1)
        reached = _differences(study, metric, models, slice, difference, power)
    growth = _growth(reached, target, sample)
    clustered = sample.clustered and "cluster" not in study.settings.implied
    return SampleSize(
        metric=metric.name,
        model=models[0],
        other=models[1] if width is None else None,
        slice=slice,
        width=width,
        difference=difference,
        power=power if width is None else None,
        rows=math.ceil(growth * sample.distinct_size()),
        clusters=math.ceil(growth * _units(sample)) if clustered else None,
        rows_now=sample.distinct_size(),
        reached_now=reached(1.0),
    )
