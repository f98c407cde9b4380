"""What happens at each threshold: the threshold table and the curves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from cutline import parallel
from cutline.analysis import selection
from cutline.analysis.comparison.refitting import refitting_level
from cutline.analysis.cut_offs import markers_of, threshold_columns
from cutline.analysis.frames import class_names, frame_by_part, joined
from cutline.analysis.intervals.methods import count_limits
from cutline.analysis.intervals.thresholds import cluster_inflations
from cutline.analysis.intervals.units import cell_powers
from cutline.analysis.intervals.variance import weights_inflation
from cutline.analysis.selection import MetricNames
from cutline.arrays import Array, Floats
from cutline.errors import InputError, warn
from cutline.formulas import Metric, Reads, lookup, notes
from cutline.inputs.settings import check_choice, check_whole
from cutline.inputs.thresholds import own_threshold
from cutline.marker import PLAIN, Marker
from cutline.samples.binary import BinarySample
from cutline.samples.prevalence import for_inference
from cutline.studies.study import Part, Study
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import Tally

if TYPE_CHECKING:
    import polars as pl

TABLE_METRICS = ("recall", "precision", "fall_out", "accuracy", "f1")
CURVES = {
    "roc": ("fall_out", "recall"),
    "pr": ("recall", "precision"),
    "det": ("fall_out", "miss_rate"),
    "gain": ("flag_rate", "recall"),
    "lift": ("flag_rate", "lift"),
}
_FEW_THRESHOLDS = 16  # counting this many times is cheaper than sorting once


def count_metrics(names: MetricNames) -> list[Metric]:
    metrics = selection.named(names)
    for metric in metrics:
        if metric.reads is not Reads.COUNTS:
            raise InputError(
                "{metric} does not depend on a threshold. Name a metric of the counts, such as f1.",
                metric=metric.name,
            )
    return metrics


def threshold_list(at: object, marker: Marker = PLAIN) -> list[float]:
    """Thresholds in a model's own units, as they apply to its ranked scores."""
    values = at if isinstance(at, Iterable) and not isinstance(at, str) else [at]
    thresholds = [marker.inward(own_threshold(value, marker, "Each threshold")) for value in values]
    if not thresholds:
        raise InputError("No threshold was given. Give at least one, or leave the argument out.")
    return thresholds


def tally_at(sample: BinarySample, thresholds: Sequence[float]) -> Tally:
    at = np.array(thresholds)
    # Past 2**53, whole numbers would be rounded on the way to being compared.
    if len(at) <= _FEW_THRESHOLDS or np.abs(at[np.isfinite(at)]).max(initial=0) >= 2**53:
        return Tally(at, sample.counts_at_each(thresholds))
    return sample.ranking().at(at)


def _every_score(sample: BinarySample, points: int | None) -> Tally:
    return (
        sample.tally()
        if points is None
        else sample.ranking().outline(check_whole("points", points, 24, 10**9))
    )


def require_scores(study: Study, parts: Sequence[Part]) -> None:
    study.require("A threshold", "thresholds")
    selection.require(study, lookup("roc_auc"), {part.model for part in parts}, per_class=True)


def along(counts: Counts, metrics: Sequence[Metric], whole: bool = False) -> dict[str, Array]:
    """Each metric at every entry of the counts. `whole` makes integers of the plain counts."""
    size = len(counts.tp)
    room = np.empty((len(metrics), size))  # one allocation is faulted in faster than many
    columns = {
        metric.name: row.view(np.int64) if whole and metric.counted else row
        for metric, row in zip(metrics, room, strict=True)
    }

    def fill(span: slice) -> None:
        block = Counts(*(cell[span] for cell in counts))
        for metric in metrics:
            columns[metric.name][span] = metric(block)

    parallel.each_block(fill, size, width=4)
    return columns


def _tallies(
    study: Study, parts: Sequence[Part], tally: Callable[[BinarySample], Tally]
) -> list[Tally]:
    """One for each part, or for each part and class where there are several classes or labels."""
    require_scores(study, parts)
    if not study.task.scores_each_class:
        return study.each(tally, parts)

    def by_class(part: Part) -> list[Tally]:
        sample = study.by_class(part)
        return sample.each_class(lambda code: tally(sample.column(code)))

    return [of_class for part in parts for of_class in by_class(part)]


def _table(
    study: Study, parts: Sequence[Part], tallies: Sequence[Tally], metrics: Sequence[Metric]
) -> "pl.DataFrame":
    counts = Counts(
        *(joined(cell) for cell in zip(*(tally.counts for tally in tallies), strict=True))
    )
    models = [part.model for part in parts for _ in range(len(tallies) // len(parts))]
    columns = threshold_columns(study, models, [tally.thresholds for tally in tallies])
    columns |= along(counts, metrics, whole=not study.dataset.weights.sampled)
    lengths = np.reshape([len(tally.thresholds) for tally in tallies], (len(parts), -1))
    if study.task.scores_each_class:
        codes = np.repeat(np.tile(np.arange(lengths.shape[1]), len(parts)), lengths.ravel())
        columns = {"class": class_names(study).gather(codes), **columns}
    return frame_by_part(parts, lengths.sum(axis=1).tolist(), columns)


def threshold_table(
    study: Study, parts: Sequence[Part], at: object, names: MetricNames, points: int | None = None
) -> "pl.DataFrame":
    named = count_metrics(TABLE_METRICS if names is None else names)
    metrics = selection.named([*Counts._fields, *(metric.name for metric in named)])
    if at is None:
        tallies = _tallies(study, parts, partial(_every_score, points=points))
    else:
        markers, tallies = markers_of(study), []
        at = list(at) if isinstance(at, Iterator) else at
        for marker, alike in groupby(parts, lambda part: markers[part.model]):
            tally = partial(tally_at, thresholds=threshold_list(at, marker))
            tallies += _tallies(study, list(alike), tally)
    return _table(study, parts, tallies, metrics)


def curve(
    study: Study, parts: Sequence[Part], kind: str, points: int | None = None, band: bool = False
) -> "pl.DataFrame":
    check_choice("kind", kind, CURVES)
    tallies = _tallies(study, parts, partial(_every_score, points=points))
    for model in dict.fromkeys(part.model for part in parts):
        if (prediction := study.dataset.predictions[model]).kind == "labels":
            warn(notes.hard_labels(prediction.name))
    if kind not in ("pr", "lift"):  # with nothing flagged, precision has no value
        tallies = [tally.with_nothing_flagged() for tally in tallies]
    tallies, metrics = [tally.reversed() for tally in tallies], selection.named(CURVES[kind])
    table = _table(study, parts, tallies, metrics)
    if not band:
        return table
    study.require("A band", "band")
    limits = [
        limits_along(
            study.binary(part), tally, metrics, refitting_level(study, study.settings.level)
        )
        for part, tally in zip(parts, tallies, strict=True)
    ]
    return table.with_columns(
        **{name: joined([band[name] for band in limits]) for name in limits[0]}
    )


def limits_along(
    sample: BinarySample, tally: Tally, metrics: Sequence[Metric], level: float
) -> dict[str, Array]:
    """Each point's own intervals, as columns."""
    if sample.weights.shift is None:
        return _limits(sample, tally, metrics, level)
    columns: dict[str, Array] = {}
    for metric, rows in (for_inference(metric, sample) for metric in metrics):
        columns |= _limits(rows, rows.ranking().at(tally.thresholds), [metric], level)
    return columns


@np.errstate(all="ignore")
def _limits(
    sample: BinarySample, tally: Tally, metrics: Sequence[Metric], level: float
) -> dict[str, Array]:
    def count(reweighted: BinarySample) -> Counts:
        return reweighted.ranking().at(tally.thresholds).counts

    squares, wider = None, dict.fromkeys((metric.name for metric in metrics), np.ones(1))
    if sample.clustered:
        squares = count(sample.squared()) if sample.weights.sampled else None
        wider = cluster_inflations(sample, tally.thresholds, metrics, level)
    elif sample.weights.sampled:
        powers = cell_powers(sample, count)
        squares = Counts(*powers[2])
        wider = {metric.name: _weights_inflation(metric, powers, level) for metric in metrics}
    columns = {}
    for metric in metrics:
        limits = count_limits(metric, tally.counts, squares, "wilson", level, wider[metric.name])
        columns[f"{metric.name}_lower"], columns[f"{metric.name}_upper"] = limits
    return columns


def _weights_inflation(metric: Metric, powers: Floats, level: float) -> Floats:
    """In blocks, since a curve may have a point for every row, and each takes many temporaries."""
    blocks = np.array_split(powers, powers.shape[-1] // 4096 + 1, axis=-1)
    return np.concatenate([weights_inflation(metric, block, level) for block in blocks])
