"""A chosen threshold for each label."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from cutline.analysis.thresholds.goals import Goal
from cutline.analysis.thresholds.labels import label_findings, label_searches
from cutline.api.chosen import performance_table
from cutline.api.saving import Origin, evidence_of, origin
from cutline.api.shown import WithEvidence
from cutline.arrays import ArrayLike, Flags, Label
from cutline.errors import InputError, listing
from cutline.results.choice import Findings
from cutline.rules import LabelThresholds
from cutline.studies.study import Study

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.content.document import Document


@dataclass(frozen=True, repr=False)
class LabelChoice(WithEvidence[tuple[Findings, ...]]):
    """A multilabel model and a threshold for each label. It is false if any label has none.

    Attributes:
        by_label: Each label's threshold, or None where none meets the requirements. The promises
            of those that were found hold together, whether or not all were.
        model: The model that they are for.
        slice: The slice that they are for, or None for the whole data.
        promised: Whether requirements are promised to hold on new data, for every label.

    Example:
        choice = ev.choose_threshold(require="precision>=0.9")
        if choice:
            tested = cutline.evaluate(truth, scores, threshold=choice)
    """

    by_label: dict[Label, float | None]
    model: str
    slice: str | None
    promised: bool
    _origin: Origin = field(compare=False)
    _language: str = field(compare=False)
    _evidence: tuple[Findings, ...] | Callable[[], tuple[Findings, ...]] = field(compare=False)

    def __bool__(self) -> bool:
        return None not in self.by_label.values()

    @property
    def threshold(self) -> tuple[float, ...] | None:
        """The thresholds in the labels' order, as `threshold=` takes them. None if one is lacking."""
        return cast("tuple[float, ...]", tuple(self.by_label.values())) if self else None

    def _rule(self, **evidence: object) -> LabelThresholds:
        if self.threshold is None:
            lacking = [label for label, at in self.by_label.items() if at is None]
            raise InputError(
                "No threshold was found for {lacking}, so there is no rule.",
                lacking=listing(lacking),
            )
        return LabelThresholds(thresholds=self.threshold, **self._origin.fields(**evidence))

    def predict(self, scores: ArrayLike) -> Flags:
        """Whether each row has each label, from a column of scores for each, as evaluated."""
        return self._rule().predict(scores)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Save the thresholds, their promise and the evidence as JSON for `cutline.load`."""
        evidence = list(map(evidence_of, self._findings))
        return self._origin.save(self._rule(labels=evidence), path)

    def table(self) -> "pl.DataFrame":
        """A row for each label (`class`) and metric: observed, expected and its interval."""
        import polars as pl

        tables = (
            performance_table(
                findings.performance,
                model=(self.model, str),
                slice=(self.slice, str),
                **{"class": (str(label), str)},
                threshold=(at, float),
                promised=(
                    at is not None and findings.promise_asked and bool(findings.required),
                    bool,
                ),
                best_observed=(findings.best_observed, float),
                rows_needed=(findings.rows_needed, int),
            )
            for (label, at), findings in zip(self.by_label.items(), self._findings, strict=True)
        )
        return pl.concat(tables)

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.content.choices import labels_document

        return labels_document(self.by_label, self.model, self.slice, self._findings, digits)


def label_choice_of(study: Study, aim: Goal, model: str | None, slice: object) -> LabelChoice:
    """The work of `Evaluation.choose_threshold` for several labels."""
    best = label_searches(study, aim, model, slice)[0]
    promised = aim.promised and bool(aim.required) and None not in best.thresholds
    return LabelChoice(
        dict(zip(study.dataset.classes, best.thresholds, strict=True)),
        *best.part,
        promised,
        origin(study, best.part, aim.required, promised),
        study.settings.lang,
        partial(label_findings, study, aim, best),
    )
