"""Down to the rows: each one's predicted label, and the worst ones."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis import selection
from cutline.analysis.cut_offs import markers_of, score_columns, threshold_columns
from cutline.analysis.frames import class_names, frame_by_part
from cutline.analysis.thresholds.curves import threshold_list
from cutline.arrays import Array, Integers
from cutline.formulas import lookup
from cutline.inputs.settings import check_whole
from cutline.studies.study import Part, Study

if TYPE_CHECKING:
    import polars as pl


def _described(
    study: Study, part: Part, chosen: Integers, threshold: float | None
) -> "pl.DataFrame":
    """Some of a part's rows, under the numbers that they had in the input."""
    rows, positions = study.sample(part).rows.take(chosen), study.dataset.positions
    places = chosen if part.slice is None else study.members(part.slice)[chosen]
    columns: dict[str, Array | pl.Series] = {
        "row": places if positions is None else positions[places]
    }
    for name, values in study.task.row_columns(rows, threshold).items():
        if name == "score":
            columns |= score_columns(study, part.model, values)
        elif name == "threshold":
            columns |= threshold_columns(study, [part.model], [values])
        else:
            coded = study.task.has_classes and name in ("truth", "predicted")
            columns[name] = class_names(study).gather(values) if coded else values
    return frame_by_part([part], [len(chosen)], columns)


def predictions(study: Study, parts: Sequence[Part], at: object) -> "pl.DataFrame":
    import polars as pl

    if at is not None:
        study.require("A threshold", "choice")
    study.require("A table of predictions", "rows")
    study.require_rows("A table of each row's prediction")
    markers, at = markers_of(study), list(at) if isinstance(at, Iterator) else at
    tables: list[pl.DataFrame] = []
    for part in parts:
        if at is None and study.task.has_threshold:
            selection.require(study, lookup("tp"), [part.model])
        named: Sequence[float | None] = (
            [] if at is None else threshold_list(at, markers[part.model])
        )
        every_row = np.arange(study.sample(part).length)
        for threshold in named or [study.dataset.predictions[part.model].threshold]:
            tables.append(_described(study, part, every_row, threshold))
    return pl.concat(tables).drop("slice")


@np.errstate(all="ignore")
def worst(study: Study, parts: Sequence[Part], most: int) -> "pl.DataFrame":
    import polars as pl

    study.require("The list of worst rows", "rows")
    study.require_rows("The list of worst rows")
    most, tables = check_whole("n", most, 1, 10**9), []
    for part in parts:
        sample, prediction = study.sample(part), study.dataset.predictions[part.model]
        losses = np.nan_to_num(study.task.row_losses(sample, prediction).astype(np.float64))
        repeats = sample.weights.repeats
        needed = most if repeats is None else most * int(repeats.max())
        cut = len(losses) - min(needed, len(losses))
        top = np.flatnonzero(losses >= np.partition(losses, cut)[cut])
        top = top[np.argsort(-losses[top], kind="stable")[:needed]]
        described = _described(study, part, top, prediction.threshold)
        tables.append(described.unique("row", keep="first", maintain_order=True).head(most))
    return pl.concat(tables, how="diagonal")
