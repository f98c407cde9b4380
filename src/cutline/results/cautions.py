"""Findings that should give a reader pause."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from cutline.formulas import Metric

FEW_ROWS = 30

Kind: TypeAlias = Literal[
    "few rows",
    "rare classes",
    "one-class folds",
    "correlated rows",
    "few clusters",
    "no better than the mean",
    "reversed",
    "reversed by direction",
    "needs a threshold",
    "accuracy misleads",
    "no better than guessing",
    "hardly better than guessing",
    "wrong rate",
    "poorly calibrated",
    "weak slices",
    "missed positives",
    "false alarms",
]


@dataclass(frozen=True, slots=True)
class Finding:
    """One caution, before it is put in words. A kind fills only the fields that it needs."""

    kind: Kind
    model: str = ""
    value: float = 0.0  # what was measured: a metric, a ratio or a number of rows
    reference: float = 0.0  # what it is held against: chance, or the other slices
    majority: float = 0.0  # the largest class's share of the rows
    names: tuple[str, ...] = ()  # of the classes or slices concerned, worst first
    metric: Metric | None = None

    @property
    def slices(self) -> tuple[str, ...]:
        """The slices concerned, worst first."""
        of_slices = self.kind in ("weak slices", "missed positives", "false alarms")
        return self.names if of_slices else ()
