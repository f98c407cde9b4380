"""What a gate was asked to check, and what it found."""

from dataclasses import dataclass
from typing import NamedTuple

from cutline.formulas import Metric
from cutline.formulas.requirements import Requirement

PASS, FAIL, INCONCLUSIVE, TOO_SMALL = "pass", "fail", "inconclusive", "too small"
MARGIN, GUARD = "margin", "guard"
NO_THRESHOLD = "no_threshold"  # in place of a method, where the candidate makes no decisions


class Margin(NamedTuple):
    """How much worse the candidate may be on a metric."""

    metric: Metric
    size: float


class Policy(NamedTuple):
    """What a gate is asked to check."""

    baseline: str | None
    candidate: str
    margins: tuple[Margin, ...]
    guard: Margin | None  # on what the models decide at their thresholds
    unguarded: bool  # whether only a missing threshold, or counts not kept, ruled the guard out
    overall: tuple[Requirement, ...]
    each: tuple[Requirement, ...]  # in every slice
    observed: bool
    has_thresholds: bool = False  # whether the models decide at thresholds, which could be changed


@dataclass(frozen=True, slots=True)
class Check:
    """One thing that the gate looked at. For a requirement, the limits are the candidate's own."""

    check: str  # MARGIN, GUARD, or a requirement
    slice: str | None
    metric: str
    baseline: float | None
    candidate: float
    difference: float | None  # candidate minus baseline
    lower: float | None
    upper: float | None
    method: str | None
    n: int
    verdict: str
    margin: float | None
    blocks: bool  # whether it keeps the gate from passing
    label: str | None = None  # the one class that it concerns, if any

    @property
    def is_requirement(self) -> bool:
        return self.check not in (MARGIN, GUARD)

    @property
    def is_about_gap(self) -> bool:
        """Whether `candidate` holds a slice's difference from its reference, or their ratio."""
        return self.check.startswith(("gap(", "ratio("))

    @property
    def is_overall_margin(self) -> bool:
        return self.check == MARGIN and self.slice is None


class Ruling(NamedTuple):
    """A gate's verdict, and the checks behind it."""

    verdict: str
    policy: Policy
    checks: tuple[Check, ...]
    level: float
    dropped: int  # rows left out for a missing value
    idle_flag_rate: float | None  # the baseline's, if so near 0 or 1 that the guard saw nothing
    unit: str  # what the checks' sizes count
