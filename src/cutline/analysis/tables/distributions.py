"""The shape of residuals and scores: boxes, histograms and densities."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis.frames import class_names, frame_by_part
from cutline.analysis.thresholds.curves import require_scores, tally_at
from cutline.arrays import Array, Floats
from cutline.errors import InputError
from cutline.formulas import lookup
from cutline.inputs.columns import extent
from cutline.inputs.rows import Weights
from cutline.marker import Marker
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Study
from cutline.summaries.boxes import (
    QUARTERS,
    BoxStats,
    Tails,
    box,
    box_around,
    quartiles,
    tails,
    uneven,
)
from cutline.summaries.rows import BinaryRows, Chosen, Rows

if TYPE_CHECKING:
    import polars as pl


_OUTLIERS_A_BLOCK = 32  # of stored rows, for drawing; all are counted


@np.errstate(invalid="ignore", over="ignore")
def _box(sample: Sample, make: Callable[[Rows], BinaryRows]) -> BoxStats:
    """The box of the scores that `make` gives to its positives."""

    def members(rows: Rows) -> tuple[Floats, Weights]:
        truth, values, weights, _ = make(rows)
        chosen: Chosen = slice(None) if truth.all() else np.flatnonzero(truth)
        return values[chosen].astype(np.float64, copy=False), weights.take(chosen)

    if sample.store is None:
        return box(*members(sample.rows))

    def weight_range(rows: Rows) -> list[float]:
        each = members(rows)[1].each()
        return [each.min(initial=np.inf), each.max(initial=0)]

    def in_steps(rows: Rows) -> BinaryRows:
        truth, values, weights, _ = make(rows)
        steps = Weights(weights.mass if stepped else weights.copies)
        return BinaryRows(truth, values.astype(np.float64), steps)

    def thinned(rows: Rows, *fences: float) -> Tails:
        block = tails(*members(rows), *fences)
        places = np.linspace(
            0, len(block.outliers) - 1, min(len(block.outliers), _OUTLIERS_A_BLOCK)
        )
        return block._replace(outliers=block.outliers[places.astype(np.intp)])

    if stepped := sample.weights.sampled:
        least, greatest = zip(*sample.scan(weight_range), strict=True)
        stepped = uneven(min(least), max(greatest))
    ranking = sample.ascending(in_steps)
    scores, running = ranking.excerpt((ranking.positives - (not stepped)) * QUARTERS)
    return box_around(
        quartiles(0.0 - scores, running, stepped),
        1.5,
        lambda *fences: sample.scan(lambda rows: thinned(rows, *fences)),
    )


def residual_box(sample: Sample) -> BoxStats:
    def make(rows: Rows) -> BinaryRows:
        return BinaryRows(np.ones(len(rows.truth), bool), rows.truth - rows.pred, rows.weights)

    return sample.remember("residual_box", lambda: _box(sample, make))


def value_box(sample: Sample) -> BoxStats:
    """The box of the predictions themselves."""
    return _box(
        sample, lambda rows: BinaryRows(np.ones(len(rows.pred), bool), rows.pred, rows.weights)
    )


def _class_scores(code: int, marker: Marker, rows: Rows) -> BinaryRows:
    truth: Array = rows.truth[:, code] if rows.truth.ndim == 2 else rows.truth == code
    scores = rows.pred[:, code] if rows.pred.ndim == 2 else rows.pred
    return BinaryRows(truth, marker.outward(scores), rows.weights)


def score_boxes(study: Study, part: Part, most: int | None = None) -> dict[int, BoxStats]:
    """For the rows of each true class, by its code: their scores, for that class if there are several."""
    sample, prediction = study.classifier(part), study.dataset.predictions[part.model]
    if prediction.kind == "labels":
        raise InputError(
            "{prediction} holds predicted labels, so it has no scores to describe.",
            prediction=prediction.name,
        )
    return {
        code: _box(sample, partial(_class_scores, code, prediction.marker))
        for code in np.flatnonzero(sample.support()[:most]).tolist()
    }


def _box_columns(boxes: Sequence[BoxStats]) -> dict[str, Floats]:
    names = [field.name for field in fields(BoxStats) if field.name != "outliers"]
    return {
        name.removeprefix("n_"): np.array([getattr(stats, name) for stats in boxes])
        for name in names
    }


def residuals(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require("A table of residuals", "residuals")
    columns = _box_columns(study.each(residual_box, parts))
    means = np.array([0.0 - study.sample(part).value(lookup("bias")) for part in parts])
    return frame_by_part(parts, [1] * len(parts), {"n": columns.pop("n"), "mean": means, **columns})


def scores_by_class(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require("A table of scores by class", "scores")
    boxes = [score_boxes(study, part) for part in parts]
    classes = class_names(study).gather(
        np.array([code for by_code in boxes for code in by_code], np.intp)
    )
    columns = _box_columns([stats for by_code in boxes for stats in by_code.values()])
    return frame_by_part(parts, list(map(len, boxes)), {"class": classes, **columns})


def score_histogram(study: Study, part: Part) -> tuple[Floats, list[Floats]]:
    """The edges of equal bins, and the share of the negatives and of the positives in each."""
    require_scores(study, [part])
    sample, prediction = study.binary(part), study.dataset.predictions[part.model]
    marker, bins = prediction.marker, 20 if sample.distinct_size() < 5_000 else 50
    scores = sample.ranking().outline(24).thresholds
    scores = scores[np.isfinite(scores)]
    if marker.categories:
        bins = len(marker.categories)
        low, high = marker.outward_range(0.5, bins + 0.5)
    elif prediction.kind in ("labels", "probabilities") or not len(scores):
        low, high = marker.outward_range(0.0, 1.0)
    else:
        low, high = scores[0], scores[-1]
    edges = np.linspace(low, high + (high == low), bins + 1)
    tp, fp, _, _ = tally_at(sample, [-np.inf, *edges[1:-1].round(12).tolist()]).counts
    ascending = slice(None, None, -1 if marker.is_lower else 1)
    with np.errstate(invalid="ignore"):
        shares = [(-np.diff(side, append=0) / side[0])[ascending] for side in (fp, tp)]
    return marker.outward(edges)[ascending], shares


def scatter(rows: Rows, residuals: bool) -> tuple[Array, Array]:
    return (rows.pred, rows.truth - rows.pred) if residuals else (rows.truth, rows.pred)


def scatter_density(sample: Sample, residuals: bool, bins: int) -> tuple[Floats, Floats, Floats]:
    """The edges of a grid over `scatter`, and the weight in each of its cells."""
    extents = np.array(
        sample.scan(lambda rows: [extent(values) for values in scatter(rows, residuals)])
    )
    lows, highs = extents[:, :, 0].min(axis=0), extents[:, :, 1].max(axis=0)
    highs = np.where(highs > lows, highs, lows + np.maximum(np.abs(lows) * 1e-6, 1e-6))

    def count(rows: Rows) -> Array:
        x, y = (
            np.minimum((values - low) * (bins / (high - low)), bins - 1).astype(np.intp)
            for values, low, high in zip(scatter(rows, residuals), lows, highs, strict=True)
        )
        return np.bincount(x * bins + y, rows.weights.mass, bins * bins)

    x_edges, y_edges = np.linspace(lows, highs, bins + 1).T
    return x_edges, y_edges, sample.total(count).reshape(bins, bins)
