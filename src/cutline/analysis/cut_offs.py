"""Thresholds on their way out into a table, in each model's own units."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cutline.arrays import Array
from cutline.marker import PLAIN, Marker
from cutline.studies.study import Study

if TYPE_CHECKING:
    import polars as pl


def markers_of(study: Study) -> dict[str, Marker]:
    return {model: prediction.marker for model, prediction in study.dataset.predictions.items()}


def _categories_at(marker: Marker, values: Array) -> "pl.Series":
    """The category at each of these scores or thresholds, or null for a model that has none."""
    import polars as pl

    if not marker.categories:
        return pl.Series(dtype=pl.String).extend_constant(None, len(values))
    distinct, codes = np.unique(values, return_inverse=True)
    return pl.Series(list(map(marker.category, distinct.tolist())), dtype=pl.String).gather(codes)


def score_columns(study: Study, model: str, ranked: Array) -> "dict[str, Array | pl.Series]":
    """The `score` column; and `score_category`, where any model of the study has categories."""
    markers = markers_of(study)
    scores = markers[model].outward(ranked)
    if not any(marker.categories for marker in markers.values()):
        return {"score": scores}
    return {"score": scores, "score_category": _categories_at(markers[model], scores)}


def threshold_columns(
    study: Study, models: Sequence[str], ranked: Sequence[Array]
) -> "dict[str, Array | pl.Series]":
    """The `threshold` column, from runs of thresholds on the ranked scores and each run's model.

    Where any model of the study is a marker, `direction` and `category` say how to read it.
    """
    markers = markers_of(study)
    if all(marker == PLAIN for marker in markers.values()):
        return {"threshold": np.concatenate(ranked)}
    import polars as pl

    of_runs = [markers[model] for model in models]
    runs = list(map(Marker.outward, of_runs, ranked))
    run_of_row = np.repeat(np.arange(len(runs)), list(map(len, runs)))
    columns: dict[str, Array | pl.Series] = {
        "threshold": np.concatenate(runs),
        "direction": pl.Series([marker.direction for marker in of_runs]).gather(run_of_row),
    }
    if any(marker.categories for marker in markers.values()):
        columns["category"] = pl.concat(map(_categories_at, of_runs, runs))
    return columns
