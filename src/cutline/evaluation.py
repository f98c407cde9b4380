"""`evaluate` and the `Evaluation` that it returns: a thin front over the layers below."""

import os
from typing import TYPE_CHECKING, Any, Literal

from cutline.engines.study import EVERY, Study
from cutline.formulas import catalogue
from cutline.inference import confusion, operating
from cutline.inference.estimates import estimates
from cutline.inference.results import Estimate, frame_of
from cutline.inputs.dataset import build

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.document import Document


class Evaluation:
    """One or more models on the same rows. Make one with `evaluate`.

    Methods that return a table take `model=` (a name or a list; by default all) and `slice=`
    (a name, or None for the whole data alone; by default the whole data and every slice).
    """

    def __init__(self, study: Study) -> None:
        self._study = study

    @property
    def task(self) -> str:
        return self._study.dataset.task

    @property
    def models(self) -> list[str]:
        return list(self._study.models)

    @property
    def slices(self) -> list[str]:
        return list(self._study.slices)

    @property
    def classes(self) -> list[Any]:
        """For a binary task, the negative class and then the positive."""
        return list(self._study.dataset.classes)

    @property
    def notes(self) -> list[str]:
        """What was done to the input, such as rows dropped."""
        return list(self._study.dataset.notes)

    def metric(self, name: str, model: str | None = None, *, slice: Any = None) -> Estimate:
        """One metric of one model, on the whole data or one slice."""
        parts = self._study.parts(self._study.model(model), slice)
        return estimates(self._study, [name], parts)[0]

    def metrics(
        self, names: Any = None, *, model: Any = None, slice: Any = EVERY
    ) -> "pl.DataFrame":
        """The named metrics, or the task's usual ones: a row for each model, slice and metric."""
        return frame_of(estimates(self._study, names, self._study.parts(model, slice)), Estimate)

    def confusion(self, *, model: Any = None, slice: Any = EVERY) -> "pl.DataFrame":
        """The confusion matrix: a row for each true and predicted class."""
        return confusion.confusion_table(self._study, self._study.parts(model, slice))

    def thresholds(
        self, at: Any = None, *, metrics: Any = None, model: Any = None, slice: Any = EVERY
    ) -> "pl.DataFrame":
        """The counts and count metrics at every distinct score, or `at` the given thresholds."""
        return operating.threshold_table(self._study, self._study.parts(model, slice), at, metrics)

    def curve(
        self,
        kind: Literal["roc", "pr", "det", "gain", "lift"] = "roc",
        *,
        model: Any = None,
        slice: Any = EVERY,
    ) -> "pl.DataFrame":
        """Every point of a curve, from the highest threshold down: threshold, x and y."""
        return operating.curve(self._study, self._study.parts(model, slice), kind)

    def predictions(self, threshold: Any = None, *, model: Any = None) -> "pl.DataFrame":
        """Each row's predicted label, at the evaluation's threshold or the given ones."""
        return operating.predictions(self._study, self._study.parts(model, None), threshold)

    def _document(self, names: Any = None, digits: int = 4) -> "Document":
        from cutline.views.overview import overview

        found = estimates(self._study, names, self._study.parts())
        return overview(self._study, found, digits, chosen=names is not None)

    def __repr__(self) -> str:
        from cutline.views.terminal import plain

        return plain(self._document())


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
    drop_missing: bool = False,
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
        drop_missing: Drop rows with a missing value, for all models, rather than refuse them.
        encoding: A text file's encoding, where it is not UTF-8, UTF-16 or CP949.
        separator: A text file's separator, where the header leaves doubt.
        decimal: A text file's decimal mark, where its numbers leave doubt.
        sheet: A workbook's sheet.
        truth_file: A second file, which holds the truth.
        on: The id column that joins `truth_file` to `data`.

    Raises:
        InputError: The input cannot be evaluated. The message names the place and the fix.
    """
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
        drop_missing=drop_missing,
        reading={name: value for name, value in reading.items() if value is not None},
    )
    return Evaluation(Study(dataset))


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
