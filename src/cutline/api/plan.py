"""How many rows are needed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cutline.analysis.frames import frame_of
from cutline.api.shown import Shown
from cutline.results.cautions import Finding
from cutline.results.plan import SampleSize

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.content.document import Document


@dataclass(frozen=True, repr=False)
class Plan(Shown):
    """The size of a sample that would meet an aim. Get one from `Evaluation.rows_needed`."""

    _size: SampleSize
    _unit: str
    _level: float
    _lang: str = "en"
    _cautions: tuple[Finding, ...] = ()
    _typed_names: frozenset[str] = frozenset()

    @property
    def rows(self) -> int:
        """How many rows like those at hand are needed in all. For a ranking, how many queries."""
        return self._size.rows

    @property
    def clusters(self) -> int | None:
        """How many clusters hold those rows, or None where there are none."""
        return self._size.clusters

    def table(self) -> "pl.DataFrame":
        """One row: the aim, the rows and clusters needed, and what the rows at hand reach."""
        return frame_of([self._size], SampleSize)

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.content.cautions import with_cautions
        from cutline.views.content.clinical import with_clinical_labels
        from cutline.views.content.plan import plan_document
        from cutline.views.content.units import document_in

        document = plan_document(self._size, self._unit, self._level, digits)
        document = with_clinical_labels(document, self._typed_names)
        return document_in(self._unit, with_cautions(document, self._cautions))
