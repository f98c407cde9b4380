"""A chosen way to answer some rows and abstain on the rest."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.analysis.thresholds import abstention
from cutline.api.chosen import SingleChoice, performance_table
from cutline.api.saving import Origin, evidence_of, origin
from cutline.arrays import Array, ArrayLike, Flags
from cutline.errors import InputError
from cutline.formulas.requirements import requirements
from cutline.results.choice import Findings
from cutline.rules import Band, Confidence
from cutline.studies.study import Study

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.content.document import Document


@dataclass(frozen=True, repr=False)
class Abstention(SingleChoice):
    """Which rows a model may answer, leaving the rest to a person. It is false if none may be.

    Attributes:
        rule: For two classes, the band's `lower` and `upper`: negative below the one, positive
            from the other up, or with direction "lower" positive up to the one and negative above
            the other. For more, the `threshold` that the top probability must reach. None if
            no rule meets the requirement.
        coverage: The share of these rows that it answers; 0 if there is no rule.
        model: The model that it is for, or the one that came closest.
        slice: The slice that it is for, or None for the whole data.
        promised: Whether the requirement is promised to hold on new data.

    Example:
        abstention = ev.choose_abstention(require="accuracy>=0.95")
        if abstention:
            for_review = ~abstention.answers(scores)
    """

    rule: Band | Confidence | None
    coverage: float
    model: str
    slice: str | None
    promised: bool
    _origin: Origin = field(compare=False)
    _closest: Band | Confidence | None
    _language: str = field(compare=False)
    _evidence: Findings | Callable[[], Findings] = field(compare=False)

    def __bool__(self) -> bool:
        return self.rule is not None

    def _found(self) -> Band | Confidence:
        if self.rule is None:
            raise InputError("No rule meets the requirement. Print the result for why.")
        return self.rule

    def answers(self, scores: ArrayLike) -> Flags:
        """Whether each row is answered.

        Args:
            scores: As they were evaluated: one a row, or a column for each class.
        """
        return self._found().answers(scores)

    def predict(self, scores: ArrayLike) -> Array:
        """Each row's class, or None where it is not answered. `scores` are as for `answers`."""
        return self._found().predict(scores)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Save the rule, its promise and the evidence as JSON for `cutline.load`, at this path."""
        evidence = self._origin.fields(**evidence_of(self._findings))["evidence"]
        return self._origin.save(replace(self._found(), evidence=evidence), path)

    def table(self) -> "pl.DataFrame":
        """A row each for coverage and accuracy: observed, expected and its interval."""
        below, above = (
            ("positive_up_to", "negative_above")
            if self._origin.marker.is_lower
            else ("negative_below", "positive_from")
        )
        return performance_table(
            self._findings.performance,
            model=(self.model, str),
            slice=(self.slice, str),
            **{
                below: (getattr(self.rule, "lower", None), float),
                above: (getattr(self.rule, "upper", None), float),
            },
            confidence=(getattr(self.rule, "threshold", None), float),
            promised=(self.promised, bool),
            rows_needed=(self.rows_needed, int),
        )

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.content.choices import abstention_document

        return abstention_document(
            self.rule, self._closest, self.model, self.slice, self._findings, digits
        )


def abstention_of(
    study: Study, require: str, observed: bool, model: str | None, slice: object
) -> Abstention:
    """The work of `Evaluation.choose_abstention`, which documents the arguments."""
    ranked = abstention.attempts(study, require, observed, model, slice)
    best, required = ranked[0], tuple(map(str, requirements(require)))
    search, counts = best.search, best.search.counts()
    promised = counts is not None and not observed
    source = origin(study, search.part, required, promised)
    make = best.rule(search.best_observed() if counts is None else search.threshold)
    shown = None if make is None else make(**source.fields())
    return Abstention(
        None if counts is None else shown,
        0.0 if counts is None else float(counts.flagged / counts.total),
        *search.part,
        promised,
        source,
        shown,
        study.settings.lang,
        partial(abstention.findings, study, ranked, required),
    )
