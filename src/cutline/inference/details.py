"""Down to the rows: predicted labels, the worst rows, and boxes of residuals and scores."""

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values
from cutline.engines.study import Part, Study
from cutline.errors import InputError
from cutline.formulas import lookup
from cutline.formulas.regression import absolute_error
from cutline.inference import selection
from cutline.inference.operating import tally_at, threshold_list
from cutline.inference.results import class_names, frame_by_part
from cutline.inputs.columns import extent
from cutline.inputs.settings import check_whole
from cutline.inputs.tasks import BINARY, MULTICLASS, MULTILABEL, REGRESSION
from cutline.summaries.boxes import BoxStats, box
from cutline.summaries.counts import flag

if TYPE_CHECKING:
    import polars as pl


def _described(
    study: Study, part: Part, chosen: Integers, threshold: float | None
) -> "pl.DataFrame":
    """Some of a part's rows, under the numbers that they had in the input."""
    rows, positions = study.sample(part).rows.take(chosen), study.dataset.positions
    places = chosen if part.slice is None else study.members(part.slice)[chosen]
    columns: dict[str, Any] = {"row": places if positions is None else positions[places]}
    if study.task == REGRESSION:
        columns |= {"truth": rows.truth, "predicted": rows.pred, "residual": rows.truth - rows.pred}
    elif study.task == MULTICLASS:
        names = class_names(study)
        columns |= {"truth": names.gather(rows.truth), "predicted": names.gather(rows.predicted())}
        scored = rows.pred.ndim == 2
        columns["score"] = (
            rows.own(rows.pred).astype(np.float64) if scored else np.full(len(chosen), np.nan)
        )
    else:
        names = class_names(study)
        columns |= {
            "truth": names.gather(rows.truth.view(np.uint8)),
            "score": rows.pred.astype(np.float64),
        }
        if threshold is not None:
            columns["threshold"] = np.full(len(chosen), threshold, np.float64)
            columns["predicted"] = names.gather(flag(rows.pred, threshold).view(np.uint8))
    return frame_by_part([part], [len(chosen)], columns)


def predictions(study: Study, parts: Sequence[Part], at: Any) -> "pl.DataFrame":
    import polars as pl

    study.require_task(
        "A threshold" if at is not None else "A table of predictions",
        *([BINARY] if at is not None else [BINARY, MULTICLASS, REGRESSION]),
    )
    tables: list[pl.DataFrame] = []
    for part in parts:
        if at is None and study.task == BINARY:
            selection.require(study, lookup("tp"), [part.model])
        thresholds = (
            [study.dataset.predictions[part.model].threshold] if at is None else threshold_list(at)
        )
        tables += (
            _described(study, part, np.arange(study.sample(part).length), own) for own in thresholds
        )
    return pl.concat(tables).drop("slice")


def _badness(study: Study, part: Part) -> Values:
    sample, prediction = study.sample(part), study.dataset.predictions[part.model]
    if study.task == REGRESSION:
        return sample.each_row(absolute_error)
    if prediction.kind == "labels":
        return sample.rows.truth != sample.rows.pred
    if prediction.kind == "scores":
        return -sample.each_row(lambda rows: rows.margin())
    return -sample.each_row(lambda rows: rows.log_likelihood())


@np.errstate(all="ignore")
def worst(study: Study, parts: Sequence[Part], most: Any) -> "pl.DataFrame":
    import polars as pl

    study.require_task("The list of worst rows", BINARY, MULTICLASS, REGRESSION)
    most, tables = check_whole("n", most, 1, 10**9), []
    for part in parts:
        badness = np.nan_to_num(_badness(study, part).astype(np.float64))
        repeats = study.sample(part).weights.repeats
        needed = most if repeats is None else most * int(repeats.max())
        cut = len(badness) - min(needed, len(badness))
        top = np.flatnonzero(badness >= np.partition(badness, cut)[cut])
        top = top[np.argsort(-badness[top], kind="stable")[:needed]]
        described = _described(study, part, top, study.dataset.predictions[part.model].threshold)
        tables.append(described.unique("row", keep="first", maintain_order=True).head(most))
    return pl.concat(tables, how="diagonal")


def residual_box(sample: Any) -> BoxStats:
    return box(sample.rows.truth - sample.rows.pred, sample.weights)


def score_boxes(study: Study, part: Part, most: int | None = None) -> dict[int, BoxStats]:
    """For the rows of each true class, by its code: their scores, for that class if there are several."""
    sample, prediction = study.sample(part), study.dataset.predictions[part.model]
    if prediction.kind == "labels":
        raise InputError(
            f"{prediction.name} holds predicted labels, so it has no scores to describe."
        )
    truth, scores, boxes = sample.rows.truth, sample.rows.pred, {}
    for code in range(len(study.dataset.classes))[:most]:
        if len(members := np.flatnonzero(truth[:, code] if truth.ndim == 2 else truth == code)):
            own: Array = scores[members, code] if scores.ndim == 2 else scores[members]
            boxes[code] = box(own.astype(np.float64), sample.weights.take(members))
    return boxes


def _box_columns(boxes: Sequence[BoxStats]) -> dict[str, Floats]:
    names = [field.name for field in fields(BoxStats) if field.name != "outliers"]
    return {
        name.removeprefix("n_"): np.array([getattr(own, name) for own in boxes]) for name in names
    }


def residuals(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require_task("A table of residuals", REGRESSION)
    columns = _box_columns(study.each(residual_box, parts))
    means = np.array([0.0 - study.sample(part).value(lookup("bias")) for part in parts])
    return frame_by_part(parts, [1] * len(parts), {"n": columns.pop("n"), "mean": means, **columns})


def scores_by_class(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require_task("A table of scores by class", BINARY, MULTICLASS, MULTILABEL)
    boxes = [score_boxes(study, part) for part in parts]
    classes = class_names(study).gather(np.array([code for own in boxes for code in own], np.intp))
    columns = _box_columns([stats for own in boxes for stats in own.values()])
    return frame_by_part(parts, list(map(len, boxes)), {"class": classes, **columns})


def score_histogram(study: Study, part: Part) -> tuple[Floats, list[Floats]]:
    """The edges of equal bins, and the share of the negatives and of the positives in each."""
    sample = study.sample(part)
    scores = sample.ranking().outline(24).thresholds
    scores = scores[np.isfinite(scores)]
    low, high = (
        (0.0, 1.0)
        if study.dataset.predictions[part.model].kind in ("labels", "probabilities")
        or not len(scores)
        else (scores[0], scores[-1])
    )
    edges = np.linspace(low, high + (high == low), 21 if sample.length < 5_000 else 51)
    tp, fp, _, _ = tally_at(sample, [-np.inf, *edges[1:-1].round(12).tolist()]).counts
    with np.errstate(invalid="ignore"):
        return edges, [-np.diff(side, append=0) / side[0] for side in (fp, tp)]


def scatter(rows: Any, residuals: bool) -> tuple[Floats, Floats]:
    return (rows.pred, rows.truth - rows.pred) if residuals else (rows.truth, rows.pred)


def scatter_density(sample: Any, residuals: bool, bins: int) -> tuple[Floats, Floats, Floats]:
    """The edges of a grid over `scatter`, and the weight in each of its cells."""
    extents = np.array(
        sample.scan(lambda rows: [extent(values) for values in scatter(rows, residuals)])
    )
    lows, highs = extents[:, :, 0].min(axis=0), extents[:, :, 1].max(axis=0)
    highs = np.where(highs > lows, highs, lows + np.maximum(np.abs(lows) * 1e-6, 1e-6))

    def count(rows: Any) -> Values:
        x, y = (
            np.minimum((values - low) * (bins / (high - low)), bins - 1).astype(np.intp)
            for values, low, high in zip(scatter(rows, residuals), lows, highs, strict=True)
        )
        return np.bincount(x * bins + y, rows.weights.mass, bins * bins)

    x_edges, y_edges = np.linspace(lows, highs, bins + 1).T
    return x_edges, y_edges, np.sum(sample.scan(count), axis=0).reshape(bins, bins)
