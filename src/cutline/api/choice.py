"""A chosen threshold."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.analysis.selection import typed_names
from cutline.analysis.thresholds.choice import findings, searches
from cutline.analysis.thresholds.goals import Goal
from cutline.api.chosen import SingleChoice, performance_table
from cutline.api.saving import Origin, evidence_of, origin
from cutline.arrays import Array, ArrayLike
from cutline.errors import InputError
from cutline.marker import PLAIN, Direction
from cutline.results.choice import Alternative, Findings, Stability
from cutline.rules import Threshold
from cutline.studies.study import Study
from cutline.summaries.counts import Counts

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.content.document import Document


@dataclass(frozen=True, repr=False)
class Choice(SingleChoice):
    """A chosen model and threshold. When none meets the requirements, it is false.

    It pickles without the rows, and shows the same afterwards.

    Attributes:
        threshold: A score at or above it is positive; or at or below it, if `direction` is "lower".
            None if none was found. Pass on the choice itself, as in `evaluate(threshold=choice)`,
            and a failed one is refused.
        model: The model that it is for, or the one that came closest.
        slice: The slice that it is for, or None for the whole data.
        promised: Whether requirements are promised to hold on new data.
        counts: The confusion counts at the threshold, on these rows.

    Example:
        choice = ev.choose_threshold("recall", require="precision>=0.9")
        if choice:
            labels = choice.predict(scores)
            choice.save("rule.json")
    """

    threshold: float | None
    model: str
    slice: str | None
    promised: bool
    counts: Counts | None = field(compare=False)
    _language: str = field(compare=False)
    _origin: Origin = field(compare=False)
    _evidence: Findings | Callable[[], Findings] = field(compare=False)
    _typed_names: frozenset[str] = field(default=frozenset(), compare=False)

    def __bool__(self) -> bool:
        return self.threshold is not None

    @property
    def direction(self) -> Direction:
        """Whether "higher" or "lower" scores are positive."""
        return self._origin.marker.direction

    @property
    def category(self) -> str | None:
        """The threshold by its name, where the scores are ordered categories."""
        return self._origin.marker.category(self.threshold)

    @property
    def best_observed(self) -> float | None:
        """The best threshold by this sample's own values, or the one that comes closest."""
        return self._findings.best_observed

    @property
    def stability(self) -> Stability | None:
        """The range of this model's thresholds on resamples, and the share that found one."""
        return self._findings.stability

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        """Each model considered, best first: its `model`, `threshold` and objective `value`."""
        return self._findings.alternatives

    def _rule(self, **evidence: object) -> Threshold:
        if self.threshold is None:
            raise InputError(
                "No threshold was found, so there is no rule. Print the choice for why."
            )
        return Threshold(threshold=self.threshold, **self._origin.fields(**evidence))

    def predict(self, scores: ArrayLike | float) -> Array:
        """Decide new rows.

        Args:
            scores: As they were evaluated: one a row, or a column for each class.

        Returns:
            The labels, in their own types. With one class against the rest, the rest is None.
        """
        return self._rule().predict(scores)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Save the threshold, its promise and the evidence as JSON, for `cutline.load`.

        Args:
            path: The file. Only an earlier rule is ever written over.

        Returns:
            Its path.

        Raises:
            InputError: No threshold was found, or the path is an input or another kind of file.
        """
        counts = self.counts and self.counts._asdict()
        return self._origin.save(self._rule(**evidence_of(self._findings), counts=counts), path)

    def table(self) -> "pl.DataFrame":
        """A row for each metric: observed, expected and its interval, beside the choice itself."""
        stability, markers = self.stability, self._findings.markers.values()
        reading: dict[str, tuple[object, type]] = {}
        if any(marker != PLAIN for marker in markers):
            reading["direction"] = self.direction, str
        if any(marker.categories for marker in markers):
            reading["category"] = self.category, str
        return performance_table(
            self._findings.performance,
            model=(self.model, str),
            slice=(self.slice, str),
            threshold=(self.threshold, float),
            **reading,
            promised=(self.promised, bool),
            threshold_lower=(stability and stability.lower, float),
            threshold_upper=(stability and stability.upper, float),
            best_observed=(self.best_observed, float),
            rows_needed=(self.rows_needed, int),
        )

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.content.choices import choice_document
        from cutline.views.content.clinical import with_clinical_labels

        document = choice_document(self.threshold, self.model, self.slice, self._findings, digits)
        return with_clinical_labels(document, self._typed_names)


def choice_of(study: Study, aim: Goal, model: str | None, slice: object) -> Choice:
    """The work of `Evaluation.choose_threshold`."""
    ranked = searches(study, aim, model, slice)
    best, evidence = ranked[0], partial(findings, study, ranked)
    promised = aim.promised and bool(aim.required) and best.threshold is not None
    source = origin(study, best.part, aim.required, promised)
    threshold = source.marker.outward(best.threshold)
    names = [aim.typed, *(need.typed for need in aim.required), *study.settings.metrics]
    typed = typed_names(names)
    return Choice(
        threshold, *best.part, promised, best.counts(), study.settings.lang, source, evidence, typed
    )
