"""Which slices differ from a reference, and by how much. docs/methods.md gives the reasons."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis import selection
from cutline.analysis.comparison.pairs import holm, verdicts, within_range
from cutline.analysis.elementwise import either
from cutline.analysis.intervals.influence import influence
from cutline.analysis.intervals.methods import methods_for
from cutline.analysis.intervals.quantiles import critical, two_sided_p
from cutline.analysis.intervals.variance import delong_variance
from cutline.analysis.selection import MetricNames
from cutline.analysis.slices.contrasts import Contrast, Margins
from cutline.analysis.tables.estimates import caution_about
from cutline.arrays import Array, Floats
from cutline.errors import InputError, quote
from cutline.formulas import Metric
from cutline.inputs.groups import named_slice
from cutline.results.gaps import OTHERS, Gaps
from cutline.samples.binary import BinarySample
from cutline.studies.study import Study

if TYPE_CHECKING:
    import polars as pl

# P-values are interpolated between the intervals at these normal quantiles.
_QUANTILES = (1.0, 2.0, 3.0, 4.0, 5.5)
# DeLong's statistic is near normal if, for each test in the family, each slice has this many rows
# of its rarer class out of order. More tests reach further into its tails, where skew tells.
_OUT_OF_ORDER, _MOST_OUT_OF_ORDER = 2, 50


def _inverted_p(contrast: Contrast, margins: Margins, tested: Array) -> Floats:
    """1 minus the level at which each difference's interval just reaches 0."""
    distance, level = np.abs(contrast.difference), contrast.study.settings.level
    quantiles = {critical(level): margins}
    grid = [*quantiles]
    if contrast.own_method != "bootstrap":  # resamples do not reach the far tails
        grid += [z for z in _QUANTILES if abs(z - grid[0]) > 0.3]
    statistic, beyond = np.zeros(len(distance)), tested & (distance > 0)
    last_z, last = 0.0, np.zeros(len(distance))
    for z in sorted(grid):
        if not beyond.any():
            break
        at_z = quantiles.get(z) or contrast.margins(1 - two_sided_p(z))
        reach = np.maximum(np.where(contrast.difference > 0, *at_z.of_difference()), last)
        inside = last_z + (z - last_z) * (distance - last) / (reach - last)
        statistic = np.where(
            beyond, np.where(distance > reach, z * distance / reach, inside), statistic
        )
        beyond &= distance > reach
        last_z, last = z, reach
    return np.where(tested, two_sided_p(statistic), np.nan)


def _delong(contrast: Contrast, tested: Array) -> tuple[Array, Margins, Floats] | None:
    """The unpaired DeLong test with Welch's df, as in pROC: where it holds, its margins and its p."""
    sample, metric, value = contrast.samples[0], contrast.metric, contrast.value
    if len(contrast.samples) > 1 or sample.clustered or contrast.study.dataset.folds:
        return None
    if not isinstance(sample, BinarySample) or "delong" not in methods_for(metric):
        return None
    needed = min(_OUT_OF_ORDER * _family_size(contrast, tested), _MOST_OUT_OF_ORDER)
    out_of_order = sample.class_sizes().min(axis=0) * np.minimum(value, 1 - value)
    holds = contrast.with_reference(contrast.large & sample.plain() & (out_of_order >= needed))
    holds &= contrast.reference_sum(np.ones(len(value))) == 1
    if not holds.any():
        return None
    variance = delong_variance(sample, influence(metric, sample))[0]
    other, part = contrast.reference_sum(variance), variance**2 / (sample.size() - 1)
    df = (variance + other) ** 2 / (part + contrast.reference_sum(part))
    t = critical(contrast.study.settings.level, df)
    own, theirs = t * np.sqrt(variance), t * np.sqrt(other)
    p = two_sided_p(contrast.difference / np.sqrt(variance + other), df)
    return holds & (variance > 0) & (other > 0), Margins(own, own, theirs, theirs), p


def _mirrored(contrast: Contrast) -> Array:
    """The second of two slices that are each other's reference, and so share one test."""
    mirrored = np.zeros(len(contrast.value), bool)
    if len(pair := np.flatnonzero(contrast.in_reference)) == 2:
        mirrored[pair[1]] = True
    return mirrored


def _family_size(contrast: Contrast, tested: Array) -> int:
    return int(np.count_nonzero(tested & ~_mirrored(contrast)))


def _tests(contrast: Contrast) -> tuple[Margins, Floats, Array]:
    """Each gap's margins, p-value and method."""
    study, sample = contrast.study, contrast.samples[0]
    if not study.has_intervals or study.has_one_class_folds:
        unknown = np.full(len(contrast.value), np.nan)
        return Margins(*[unknown] * 4), unknown, np.full(len(unknown), "none", object)
    margins = contrast.margins(study.settings.level)
    # A proportion's limits are exact, so they hold on any number of independent rows.
    exact = sample.suited(contrast.metric)[0].share is not None and not sample.clustered
    tested = contrast.with_reference(contrast.large | exact) & ~np.isnan(sum(margins))
    p = _inverted_p(contrast, margins, tested)
    method = np.full(len(p), "mover_clustered" if sample.clustered else "mover", object)
    if delong := _delong(contrast, tested):
        holds, symmetric, delong_p = delong
        recovered, method[holds] = margins, "delong"
        margins = either(holds, lambda: symmetric, lambda: recovered)
        p = np.where(holds, delong_p, p)
    return margins, p, method


def reference_code(study: Study, metric: Metric, reference: object) -> int | None:
    """The reference slice's number, or None for the mean of the others. Refuses what has no gaps."""
    if not study.slices:
        raise InputError("Gaps need two slices or more. Pass by= (--by) to make them.")
    if len(study.slices) == 1:
        raise InputError(
            "Gaps need two slices or more, and every row is in {slice}. Slice by another column, "
            "or with finer bins.",
            slice=quote(study.slices[0]),
        )
    if metric.grows_with_rows:
        raise InputError(
            "{metric} is a total, so a larger slice has more. Compare a rate, such as recall or "
            "flag_rate.",
            metric=metric.name,
        )
    if reference is None:
        return None
    return study.slice_codes[named_slice("reference", reference, study.slice_codes)]


@np.errstate(all="ignore")
def gaps(study: Study, metric: Metric, model: str, reference: object = None) -> Gaps:
    """Each slice against the named one, or against the mean of the others: one family of tests."""
    code = reference_code(study, metric, reference)
    caution_about(study, metric, model)
    contrast = Contrast(study, metric, model, code)
    value, against, difference = contrast.value, contrast.reference, contrast.difference
    margins, p, method = _tests(contrast)
    mirrored = _mirrored(contrast)
    adjusted = holm(np.where(mirrored, np.nan, p))
    adjusted[mirrored] = adjusted[contrast.in_reference.argmax()]
    below, above = margins.of_difference()
    limits = within_range(metric, (difference - below, difference + above))
    lower, upper = np.where(np.isfinite(difference), limits, np.nan)
    ratio = np.where((value >= 0) & (against >= 0), value / against, np.nan)
    least = 0.0 if contrast.samples[0].suited(metric)[0].range[0] >= 0 else -np.inf
    bounded = (value >= 0) & (against >= 0) & ~np.isnan(lower)
    ratio_lower, ratio_upper = np.where(
        bounded, margins.ratio_limits(value, against, least), np.nan
    )
    return Gaps(
        value,
        difference,
        lower,
        upper,
        ratio,
        p,
        adjusted,
        verdicts(metric, difference, adjusted, study.settings.level),
        ratio_lower,
        ratio_upper,
        against,
        np.concatenate([sample.distinct_size() for sample in contrast.samples]),
        method,
    )


def gap_table(
    study: Study, names: MetricNames, models: Sequence[str], reference: object = None
) -> "pl.DataFrame":
    """The work of `Evaluation.gaps`, which documents the arguments."""
    import polars as pl

    metrics = (
        [selection.headline(study, models)] if names is None else selection.named(names, study)
    )
    code = reference_code(study, metrics[0], reference)
    shown = np.delete(np.arange(len(study.slices)), [] if code is None else code)
    keys = [(model, metric) for model in models for metric in metrics]
    families = [gaps(study, metric, model, reference) for model, metric in keys]
    family = np.arange(len(keys)).repeat(len(shown))
    columns = {
        "model": pl.Series([model for model, _ in keys]).gather(family),
        "metric": pl.Series([metric.name for _, metric in keys]).gather(family),
        "slice": pl.Series(list(study.slices)).gather(np.tile(shown, len(keys))),
        "reference": pl.Series([OTHERS if code is None else study.slices[code]]).gather(0 * family),
    }
    for name, *parts in zip(Gaps._fields, *families, strict=True):
        column = np.concatenate([part[shown] for part in parts])
        columns[name] = pl.Series(column.tolist() if column.dtype == object else column)
    return pl.DataFrame(columns)
