"""The stops of the report's threshold slider, and what each model does at them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis import selection
from cutline.analysis.charts.data import MOST_LINES, model_curves
from cutline.analysis.comparison.over_folds import fold_means, resampled_t
from cutline.analysis.comparison.refitting import refitting_level
from cutline.analysis.frames import class_labels
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.thresholds.curves import along, limits_along, tally_at
from cutline.arrays import Array, Floats
from cutline.formulas import Metric
from cutline.results.report import Explorer, Slider
from cutline.rounding import round_steps, rounded_down
from cutline.samples.binary import BinarySample
from cutline.studies.study import Part, Study
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Ranking, Tally

_METRICS = ("recall", "precision", "fall_out", "specificity", "accuracy", "f1", "flag_rate")
_RARE = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05])
_ROUND_STOPS = 20
_ROUNDING = 1e-13  # so that 7% of 100 rows is 7 rows


def _steps(rank: int, models: int) -> int:
    """How many even steps a slider takes from a rate of 0 to 1. Fewer keep the page small."""
    return 100 if rank == 0 or models <= 3 else 20


def _by_rates(ranking: Ranking, steps: int) -> list[float]:
    """The thresholds that just reach each recall, and just keep within each flag rate or fall-out.

    Each is cut to the fewest digits that flag the same rows, so it gives away no row's own score.
    Some round numbers come too.
    """
    even = np.linspace(0, 1, steps + 1)
    positives, negatives = ranking.positives, ranking.negatives
    least_tp = np.append(even, 1 - _RARE) * positives * (1 - _ROUNDING)
    most_flagged = np.append(even, _RARE) * (positives + negatives) * (1 + _ROUNDING)
    most_fp = np.append(_RARE, [0, 0.1, 0.2]) * negatives * (1 + _ROUNDING)

    def of_block(index: int, own: Ranking) -> Floats:
        """Rows of a score, and whether a stop is just below it or just above it."""
        (tp, fp), scores = own.running(index), own.blocks[index].scores()
        tp_above, fp_above = own.above[index]
        below = tp.searchsorted(least_tp[least_tp > tp_above])
        too_many = (tp + fp).searchsorted(
            most_flagged[most_flagged >= tp_above + fp_above], "right"
        )
        above = np.append(too_many, fp.searchsorted(most_fp[most_fp >= fp_above], "right"))
        kept = np.unique([0, len(scores) - 1, *below, *(below + 1), *above, *(above - 1)])
        kept = kept[(kept >= 0) & (kept < len(scores))]
        return np.array([scores[kept], np.isin(kept, below), np.isin(kept, above)], np.float64)

    scores, stop_below, stop_above = np.concatenate(ranking.each_block(of_block), axis=1)
    wanted = (stop_below[:-1] + stop_above[1:] > 0) | (np.arange(len(scores) - 1) == 0)
    gaps = zip(scores[:-1][wanted].tolist(), scores[1:][wanted].tolist(), strict=True)
    stops = [rounded_down(score, next_lower) for score, next_lower in gaps]
    # Strictly below the lowest, which may have been rounded up on its way to a float.
    lowest = float(scores[-1])
    floor = lowest if math.isinf(lowest) else math.nextafter(lowest, -math.inf)
    stops.append(rounded_down(floor, -math.inf))
    finite = scores[np.isfinite(scores)]
    likely_typed = round_steps(finite[-1], finite[0], _ROUND_STOPS).tolist() if len(finite) else []
    return [*stops, *likely_typed]


def _stops(sample: BinarySample, steps: int) -> Tally:
    """Of thresholds that flag the same rows, the one in use is kept, or else the shortest."""
    in_use = [] if sample.threshold is None else [sample.threshold]
    candidates = _by_rates(sample.ranking(), steps)
    candidates.sort(key=lambda at: len(repr(at).removesuffix(".0")))
    thresholds, counts = tally_at(sample, [*in_use, *candidates])
    kept = np.unique(np.array(counts[:2]), axis=1, return_index=True)[1]
    kept = kept[np.argsort(thresholds[kept])]
    return Tally(thresholds[kept], Counts(*(cell[kept] for cell in counts)))


def _limits(
    study: Study, sample: BinarySample, tally: Tally, metrics: Sequence[Metric]
) -> dict[str, Array]:
    """At every stop, the limits that `pooled_intervals` gives at one threshold."""
    settings = study.settings
    level = refitting_level(study, settings.level)
    limits = limits_along(sample, tally, metrics, level)
    if level == settings.level:
        return limits
    by_fold = [fold.ranking().at(tally.thresholds).counts for fold in sample.folds().values()]
    counts = Counts(*np.transpose(by_fold, (1, 0, 2)))
    # The standard error is a multiple of the folds' standard deviation, whatever their values.
    any_values = np.arange(len(by_fold), dtype=np.float64)
    multiple = resampled_t(any_values, sample, settings).error / any_values.std()
    for metric in metrics:
        if fold_means(metric, [sample.at(-math.inf)]) is not None:
            value = metric(tally.counts)
            lower, upper = f"{metric.name}_lower", f"{metric.name}_upper"
            reach = critical(settings.level) * multiple * metric(counts).std(axis=0)
            limits[lower] = np.fmin(limits[lower], value - reach)
            limits[upper] = np.fmax(limits[upper], value + reach)
    return limits


def _slider(study: Study, part: Part, steps: int, arguments: Sequence[str] | None) -> Slider:
    marker = study.dataset.predictions[part.model].marker
    sample, metrics = study.binary(part), selection.named(_METRICS)
    tally = _stops(sample, steps)
    columns = {"threshold": marker.outward(tally.thresholds), **tally.counts._asdict()}
    columns |= along(tally.counts, metrics)
    if study.has_intervals:
        columns |= _limits(study, sample, tally, metrics)
    stops = tally.thresholds.tolist()
    start = len(stops) // 2 if sample.threshold is None else stops.index(sample.threshold)
    return Slider(part.model, columns, start, arguments, marker)


def explorer(study: Study, scored: Sequence[Part]) -> Explorer:
    """For the first few models. The sliders' handles replace the curves' own markers."""
    parts = scored[:MOST_LINES]
    curves = [
        replace(chart, curves=[replace(curve, at_threshold=None) for curve in chart.curves])
        for chart in (model_curves(study, parts, kind) for kind in ("roc", "pr"))
    ]
    arguments = {} if study.command is None else study.command(study)
    sliders = [
        _slider(study, part, _steps(rank, len(parts)), arguments.get(part.model))
        for rank, part in enumerate(parts)
    ]
    suited = [part.model for part in scored]
    return Explorer(curves, sliders, _METRICS, class_labels(study), suited)
