"""Down to the rows: predicted labels, the worst rows, and boxes of residuals and scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.arrays import Array, Floats, Integers, Values
from cutline.engines.study import Part, Study
from cutline.errors import InputError
from cutline.formulas import lookup
from cutline.formulas.regression import absolute_error
from cutline.inference import selection
from cutline.inference.operating import threshold_list
from cutline.inference.results import class_names, frame_by_part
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
        cut = len(badness) - min(most, len(badness))
        top = np.flatnonzero(badness >= np.partition(badness, cut)[cut])
        top = top[np.argsort(-badness[top], kind="stable")[:most]]
        tables.append(_described(study, part, top, study.dataset.predictions[part.model].threshold))
    return pl.concat(tables, how="diagonal")


def residual_box(sample: Any) -> BoxStats:
    return box(sample.rows.truth - sample.rows.pred, sample.weights)


def score_boxes(study: Study, part: Part) -> dict[int, BoxStats]:
    """For the rows of each true class, by its code: their scores, for that class if there are several."""
    sample, prediction = study.sample(part), study.dataset.predictions[part.model]
    if prediction.kind == "labels":
        raise InputError(
            f"{prediction.name} holds predicted labels, so it has no scores to describe."
        )
    truth, scores, boxes = sample.rows.truth, sample.rows.pred, {}
    for code in range(len(study.dataset.classes)):
        if len(members := np.flatnonzero(truth[:, code] if truth.ndim == 2 else truth == code)):
            own: Array = scores[members, code] if scores.ndim == 2 else scores[members]
            boxes[code] = box(own.astype(np.float64), sample.weights.take(members))
    return boxes


def _box_columns(boxes: Sequence[BoxStats]) -> dict[str, Floats]:
    rows = [vars(own) | {"outliers": len(own.outliers)} for own in boxes]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def residuals(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require_task("A table of residuals", REGRESSION)
    columns = _box_columns(study.each(residual_box, parts))
    means = np.array([0.0 - study.sample(part).value(lookup("bias")) for part in parts])
    return frame_by_part(parts, [1] * len(parts), {"n": columns.pop("n"), "mean": means, **columns})


def scores_by_class(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require_task("A table of scores by class", BINARY, MULTICLASS, MULTILABEL)
    boxes = [score_boxes(study, part) for part in parts]
    classes = class_names(study).gather([code for own in boxes for code in own])
    columns = _box_columns([stats for own in boxes for stats in own.values()])
    return frame_by_part(parts, list(map(len, boxes)), {"class": classes, **columns})
