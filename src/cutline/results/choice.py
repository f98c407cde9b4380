"""A chosen threshold, and what to expect of it."""

from dataclasses import dataclass

from cutline.marker import Marker


@dataclass(frozen=True, slots=True)
class Performance:
    """A metric at the chosen threshold: as observed, and as to be expected on new data."""

    metric: str
    observed: float
    expected: float
    lower: float | None
    upper: float | None


@dataclass(frozen=True, slots=True)
class Stability:
    """Where the same rule put the threshold on resamples, and on what share it found one."""

    lower: float
    upper: float
    found: float


@dataclass(frozen=True, slots=True)
class Alternative:
    """A model that was considered: its own threshold, and the objective there on these rows."""

    model: str
    threshold: float | None
    value: float | None


@dataclass(frozen=True, slots=True)
class Findings:
    """All that is known about a choice, as plain values that need neither rows nor formulas."""

    objective: str  # a metric's name, or "cost"
    maximize: bool
    required: tuple[str, ...]
    promise_asked: bool
    level: float
    joint_models: int  # how many models' promises hold together
    joint_slices: int  # and in how many slices
    best_observed: float | None
    met_on_sample: bool
    rows_needed: int | None
    performance: tuple[Performance, ...]
    stability: Stability | None
    alternatives: tuple[Alternative, ...]  # best first
    labels: dict[str, tuple[str, str]]  # each metric's, in English and Korean
    markers: dict[str, Marker]  # by model: how to read the thresholds, which are in its own units
