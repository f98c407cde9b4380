"""What every kind of choice shares."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cutline.analysis.frames import frame_of
from cutline.api.shown import WithEvidence
from cutline.results.choice import Findings, Performance

if TYPE_CHECKING:
    import polars as pl


class SingleChoice(WithEvidence[Findings]):
    """A choice of one rule. If none meets the requirements, its figures are the closest one's."""

    @property
    def observed(self) -> dict[str, float]:
        """Each metric on these rows, under the chosen rule or else the one that came closest."""
        return {row.metric: row.observed for row in self._findings.performance}

    @property
    def expected(self) -> dict[str, float]:
        """The same, corrected for the rule and model having been picked on these rows."""
        return {row.metric: row.expected for row in self._findings.performance}

    @property
    def rows_needed(self) -> int | None:
        """About how many more rows would allow a promise; None if more would not help."""
        return self._findings.rows_needed


def performance_table(
    performance: Sequence[Performance], **facts: tuple[object, type]
) -> "pl.DataFrame":
    """A row for each metric, led by these facts, each given as its value and type."""
    import polars as pl

    types = {float: pl.Float64, int: pl.Int64, str: pl.String, bool: pl.Boolean}
    rows = frame_of(performance, Performance)
    # Without a query, which would hang in a forked worker.
    constants = (
        pl.Series(name, [value] * len(rows), types[kind]) for name, (value, kind) in facts.items()
    )
    return pl.DataFrame([*constants, *rows])
