"""Results that are more than a table: a chosen threshold, a gate's verdict, a table for a paper."""

from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, Any

from cutline.inference.choice import Outlook, Performance, Search, Stability
from cutline.inference.gate import PASS, TOO_SMALL, Check, Ruling
from cutline.inference.results import frame_of
from cutline.summaries.counts import Counts

if TYPE_CHECKING:
    import polars as pl

    from cutline.views.document import Document


class Shown:
    """Something that shows itself well in a terminal, in a notebook and as Markdown."""

    @property
    def _lang(self) -> str:
        raise NotImplementedError

    def _document(self) -> "Document":
        raise NotImplementedError

    def _translated(self) -> "Document":
        from cutline.views.language import translated

        return translated(self._document(), self._lang)

    def __repr__(self) -> str:
        from cutline.views.terminal import plain

        return plain(self._translated())

    def _repr_html_(self) -> str:
        from cutline.views.html import notebook_html

        return notebook_html(self._translated())

    def to_markdown(self) -> str:
        from cutline.views.markdown import markdown

        return markdown(self._translated())


@dataclass(frozen=True, repr=False)
class Choice(Shown):
    """A chosen threshold. It is None when none meets the requirements."""

    threshold: float | None
    model: str
    slice: str | None
    promised: bool  # whether requirements are promised to hold on new data
    _search: Search = field(compare=False)

    @property
    def _lang(self) -> str:
        return self._search.settings.lang

    @cached_property
    def _outlook(self) -> Outlook:
        return self._search.outlook()

    @cached_property
    def best_observed(self) -> float | None:
        """The best threshold by this sample's own values, or the one that comes closest."""
        return self._search.best_observed()

    @cached_property
    def rows_needed(self) -> int | None:
        """About how many more rows would allow a promise; None if more would not help."""
        return self._search.rows_needed()

    @property
    def counts(self) -> Counts | None:
        return self._search.counts()

    @property
    def observed(self) -> dict[str, float]:
        """Metrics on this sample, at the threshold or else at `best_observed`."""
        return {row.metric: row.observed for row in self._outlook.performance}

    @property
    def expected(self) -> dict[str, float]:
        """The same metrics, corrected for having been tuned on this sample."""
        return {row.metric: row.expected for row in self._outlook.performance}

    @property
    def stability(self) -> Stability | None:
        return self._outlook.stability

    def table(self) -> "pl.DataFrame":
        """A row for each metric: observed, expected and its interval, beside the choice itself."""
        import polars as pl

        stability = self.stability
        facts: dict[str, tuple[Any, Any]] = {
            "model": (self.model, pl.String),
            "slice": (self.slice, pl.String),
            "threshold": (self.threshold, pl.Float64),
            "promised": (self.promised, pl.Boolean),
            "threshold_lower": (stability and stability.lower, pl.Float64),
            "threshold_upper": (stability and stability.upper, pl.Float64),
            "best_observed": (self.best_observed, pl.Float64),
            "rows_needed": (self.rows_needed, pl.Int64),
        }
        constants = (pl.lit(*fact).alias(name) for name, fact in facts.items())
        return frame_of(self._outlook.performance, Performance).select(*constants, pl.all())

    def _document(self, digits: int = 4, titled: bool = False) -> "Document":
        from cutline.views.choices import choice_document

        return choice_document(self._search, self._outlook, digits, titled)


@dataclass(frozen=True, repr=False)
class Gate(Shown):
    """A gate's verdict: "pass", "fail" or "inconclusive". It is true only when it passed."""

    verdict: str
    _ruling: Ruling
    _lang: str = "en"

    @property
    def passed(self) -> bool:
        return self.verdict == PASS

    @property
    def too_small(self) -> list[str]:
        """The slices with too few rows to judge."""
        return [
            c.slice for c in self._ruling.checks if c.verdict == TOO_SMALL and c.slice is not None
        ]

    def __bool__(self) -> bool:
        return self.passed

    def table(self) -> "pl.DataFrame":
        """A row for each check: the whole data, each slice and each requirement."""
        import polars as pl

        return frame_of(self._ruling.checks, Check).with_columns(gate=pl.lit(self.verdict))

    def _document(self, digits: int = 4) -> "Document":
        from cutline.views.verdicts import gate_document

        return gate_document(self._ruling, digits)


@dataclass(frozen=True, repr=False, eq=False)
class PaperTable(Shown):
    """Estimates written as 0.731 (0.630-0.819), and the sentences that state the methods."""

    _table: "pl.DataFrame"
    methods: str
    _sliced: bool
    _lang: str = "en"

    def table(self) -> "pl.DataFrame":
        return self._table

    def to_csv(self) -> str:
        from cutline.views.machine import write_csv

        write_csv(self._table, out := BytesIO())
        return out.getvalue().decode()

    def _document(self) -> "Document":
        from cutline.views.paper import paper_document

        return paper_document(self._table, self.methods, self._sliced)
