"""Where an evaluation begins."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from cutline.engines.study import Study
from cutline.evaluation.evaluation import Evaluation
from cutline.formulas import catalogue
from cutline.inputs.dataset import build
from cutline.inputs.settings import settings

if TYPE_CHECKING:
    import polars as pl


def evaluate(
    truth: Any,
    pred: Any,
    *,
    data: Any = None,
    task: Literal["binary"] | None = None,
    positive: Any = None,
    threshold: Any = None,
    scale: Literal["probability", "logit", "score"] | None = None,
    weight: Any = None,
    count: Any = None,
    by: Any = None,
    cluster: Any = None,
    drop_missing: bool = False,
    level: float = 0.95,
    seed: int = 0,
    carry: Sequence[str] = (),
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    truth_file: str | os.PathLike[str] | None = None,
    on: str | None = None,
) -> Evaluation:
    """Check predictions against the truth now, and compute whatever is asked of them later.

    Args:
        truth: What happened: a list, array, Series or tensor, or a column name with `data`.
        pred: One model's scores or labels, or a dict of several. With `data`, column names.
        data: A path, or a pandas, Polars or Arrow table, whose columns the other arguments name.
        task: Settles what kind of problem this is, where the values leave doubt.
        positive: The positive class. Not needed for 0/1, -1/1, true/false or yes/no.
        threshold: A score at or above it is positive. One number, or a dict by model.
        scale: What the scores are. Logits are never guessed.
        weight: Sampling weights. Multiplying them all changes no rate.
        count: How many identical rows each row stands for.
        by: Values to slice by. Several columns, as a list of names or a dict, are crossed.
        cluster: An id that related rows share, such as a patient's. Intervals and tests allow for it.
        drop_missing: Drop rows with a missing value, for all models, rather than refuse them.
        level: The confidence level of intervals, verdicts and promises.
        seed: The seed of all resampling.
        carry: Cost columns to read now, where `data` cannot be read again later.
        encoding: A text file's encoding, where it is not UTF-8, UTF-16 or CP949.
        separator: A text file's separator, where the header leaves doubt.
        decimal: A text file's decimal mark, where its numbers leave doubt.
        sheet: A workbook's sheet.
        truth_file: A second file, which holds the truth.
        on: The id column that joins `truth_file` to `data`.

    Raises:
        InputError: The input cannot be evaluated. The message names the place and the fix.
    """
    checked = settings(level, seed)
    reading = {
        "encoding": encoding,
        "separator": separator,
        "decimal": decimal,
        "sheet": sheet,
        "truth_file": truth_file,
        "on": on,
    }
    dataset = build(
        truth,
        pred,
        data=data,
        task=task,
        positive=positive,
        threshold=threshold,
        scale=scale,
        weight=weight,
        count=count,
        by=by,
        cluster=cluster,
        carry=carry,
        drop_missing=drop_missing,
        reading={name: value for name, value in reading.items() if value is not None},
    )
    return Evaluation(Study(dataset, checked))


def list_metrics() -> "pl.DataFrame":
    """Every metric: its name, aliases, definition, better direction and range."""
    import polars as pl

    return pl.DataFrame(
        {
            "metric": metric.name,
            "aliases": ", ".join(metric.aliases),
            "definition": metric.definition,
            "better": metric.direction,
            "minimum": float(metric.range[0]),
            "maximum": float(metric.range[1]),
            "reads": metric.reads.value,
            "undefined": metric.undefined or None,
        }
        for metric in catalogue()
    )
