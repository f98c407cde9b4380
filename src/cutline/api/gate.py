"""A gate's verdict."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from cutline.analysis.cautions import of_design
from cutline.analysis.comparison.gate import gate
from cutline.analysis.frames import frame_of
from cutline.analysis.selection import MetricNames, listed_names, typed_names
from cutline.api.shown import Shown
from cutline.results.cautions import Finding
from cutline.results.gate import PASS, TOO_SMALL, Check, Policy, Ruling
from cutline.studies.study import Study

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.content.document import Document


class _Printer(Protocol):
    def text(self, text: str, /) -> None: ...


@dataclass(frozen=True, repr=False)
class Gate(Shown):
    """A gate's verdict: "pass", "fail" or "inconclusive". It is true only when it passed.

    `print` shows every check. The `repr` is one line, which is what pytest shows of an assertion.

    Example:
        gate = ev.gate("old", "new", margin=0.01)
        assert gate, str(gate)
    """

    verdict: str
    _ruling: Ruling
    _lang: str = "en"
    _cautions: tuple[Finding, ...] = ()
    _typed_names: frozenset[str] = frozenset()

    @property
    def passed(self) -> bool:
        """Whether the verdict is "pass"."""
        return self.verdict == PASS

    @property
    def too_small(self) -> list[str]:
        """The slices with too few rows to judge on some metric."""
        small = (check.slice for check in self._ruling.checks if check.verdict == TOO_SMALL)
        return [name for name in dict.fromkeys(small) if name is not None]

    def __bool__(self) -> bool:
        return self.passed

    def table(self) -> "pl.DataFrame":
        """The checks behind the verdict.

        Returns:
            A row for each check, with both models' values, their difference and its limits.
            `blocks` marks those that keep the gate from passing.
        """
        import polars as pl

        return frame_of(self._ruling.checks, Check).with_columns(gate=pl.lit(self.verdict))

    def to_junit(self) -> str:
        """JUnit XML with a test case for each check, which CI services show as test results."""
        from cutline.views.content.cautions import caution
        from cutline.views.render.junit import gate_junit

        return gate_junit(self._ruling, map(caution, self._cautions), self._lang)

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.content.cautions import with_cautions
        from cutline.views.content.clinical import with_clinical_labels
        from cutline.views.content.gate import gate_document
        from cutline.views.content.units import document_in

        document = with_cautions(gate_document(self._ruling, digits), self._cautions)
        return document_in(self._ruling.unit, with_clinical_labels(document, self._typed_names))

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        from cutline.views.content.document import visible
        from cutline.views.content.gate import one_line
        from cutline.views.content.units import text_in
        from cutline.views.language import translate

        return visible(translate(text_in(self._ruling.unit, one_line(self._ruling)), self._lang))

    def _repr_pretty_(self, printer: _Printer, cycle: bool) -> None:
        printer.text(str(self))


def gate_of(study: Study, policy: Policy, metric: MetricNames) -> Gate:
    """The work of `Evaluation.gate`."""
    ruling = gate(study, policy)
    cautions, typed = of_design(study, tests_slices=True), typed_names(listed_names(study, metric))
    return Gate(ruling.verdict, ruling, study.settings.lang, cautions, typed)
