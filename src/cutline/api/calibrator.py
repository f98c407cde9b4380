"""A fitted calibrator."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from cutline.analysis.calibration.crossfit import CrossFit, check_calibrator
from cutline.analysis.frames import frame_of
from cutline.api.saving import Origin, origin
from cutline.api.shown import WithEvidence
from cutline.arrays import ArrayLike, Floats
from cutline.recalibration import Isotonic, Method, Platt, Recalibration
from cutline.results.calibrator import Change, HeldOut
from cutline.rules import Calibration
from cutline.studies.study import Study

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.content.document import Document


@dataclass(frozen=True, repr=False)
class Calibrator(WithEvidence[HeldOut]):
    """A map from one model's scores to calibrated probabilities. `Evaluation.calibrate` fits one.

    Print it to see what it does to rows that the fit did not see. It pickles without the rows.

    Attributes:
        mapping: The map alone, with its scale, classes and prevalence. With direction "lower" it
            takes −score, whereas `apply` takes the scores as they were evaluated.
        model: The model that it is for.
        slice: The slice that it was fitted to, or None for the whole data.
        rows: How many rows it was fitted to.
    """

    mapping: Recalibration
    model: str
    slice: str | None
    rows: int
    _language: str = field(compare=False)
    _origin: Origin = field(compare=False)
    _evidence: HeldOut | Callable[[], HeldOut] = field(compare=False)

    @property
    def method(self) -> Method:
        """One of "platt", "isotonic" and "temperature", or "none" if nothing did better."""
        return self.mapping.method

    @property
    def parameters(self) -> dict[str, float | tuple[float, ...]]:
        """The fitted values: a slope and intercept, a temperature, or the isotonic curve's points."""
        marker, fitted = self._origin.marker, self.mapping.parameters
        match self.mapping.curve:
            case Platt(slope, _):
                return fitted | {"slope": marker.outward(slope)}
            case Isotonic(scores, _):
                return fitted | {"scores": tuple(map(marker.outward, scores))}
        return fitted

    @property
    def evidence(self) -> tuple[Change, ...]:
        """Each metric `before` and `after`, with limits, on rows that the fit did not see."""
        return self._findings.changes

    @property
    def losses(self) -> dict[str, float]:
        """The cross-fitted log loss of each method that was tried."""
        return dict(self._findings.losses)

    def apply(self, scores: ArrayLike | float) -> Floats:
        """Calibrated probabilities, none of them exactly 0 or 1.

        Args:
            scores: As they were evaluated: one a row, or a column for each class.

        Returns:
            The positive class's for each row; or, with several classes, a column for each.
        """
        return Calibration(mapping=self.mapping, **self._origin.fields()).apply(scores)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Save the map and the evidence for it as JSON, for `cutline.load`.

        Args:
            path: The file. Only an earlier rule is ever written over.

        Returns:
            Its path.
        """
        fields = self._origin.fields(
            folds=self._findings.folds,
            log_loss_by_method=self.losses,
            metrics=[change._asdict() for change in self.evidence],
        )
        return self._origin.save(Calibration(mapping=self.mapping, **fields), path)

    def at_prevalence(self, prevalence: float) -> Self:
        """The same, for rows with another share of positives and the same scores in each class.

        Args:
            prevalence: That share, between 0 and 1.

        Returns:
            A copy whose odds are shifted. Its evidence is still that of the evaluation's rows.
        """
        return replace(self, mapping=self.mapping.at_prevalence(prevalence))

    def table(self) -> "pl.DataFrame":
        """A row for each metric, before and after, beside the model, slice and method."""
        import polars as pl

        rows = frame_of(self.evidence, Change)
        facts = {"model": self.model, "slice": self.slice, "method": self.method}
        constants = (pl.Series(name, [fact] * len(rows), pl.String) for name, fact in facts.items())
        return pl.DataFrame([*constants, *rows])

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.content.calibrator import calibrator_document

        return calibrator_document(
            self.mapping,
            self.model,
            self.slice,
            self.rows,
            self._findings,
            digits,
            self._origin.marker,
        )


def calibrator_of(study: Study, method: str, model: str | None, slice: object) -> Calibrator:
    """The work of `Evaluation.calibrate`, which documents the arguments."""
    check_calibrator(study, method)
    (part,) = study.parts(study.model(model), slice)
    fit, rows = CrossFit(study, part, method), int(study.sample(part).distinct_size())
    return Calibrator(
        fit.best(), *part, rows, study.settings.lang, origin(study, part), fit.evidence
    )
