"""All that the HTML report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from cutline.arrays import Array
from cutline.marker import PLAIN, Marker
from cutline.results.charts import ChartData, Curves, Differences, SliceEstimates, Trend
from cutline.results.summary import Summary
from cutline.results.weak import WeakSlices

if TYPE_CHECKING:
    import polars as pl

Topic: TypeAlias = Literal["errors", "risks", "top_class"]


@dataclass(frozen=True, slots=True)
class Slider:
    model: str
    columns: Mapping[str, Array]  # at each stop: the threshold, counts, metrics and their limits
    start: int
    arguments: Sequence[str] | None  # a command's, to read this model's predictions from their file
    marker: Marker = PLAIN


@dataclass(frozen=True, slots=True)
class Explorer:
    """Sliders that move each model's threshold along its curves."""

    curves: Sequence[Curves]
    sliders: Sequence[Slider]
    metrics: Sequence[str]
    classes: Sequence[str]
    suited: Sequence[str] = ()  # the models with scores, of which the sliders are the best


@dataclass(frozen=True, slots=True)
class Evidence:
    """A section that is particular to the task. The summary's errors go under "errors"."""

    topic: Topic
    charts: Sequence[ChartData]
    drawn: Sequence[str] = ()  # the models in the charts
    suited: Sequence[str] = ()  # those that could have been, best first


@dataclass(frozen=True, slots=True)
class Report:
    summary: Summary
    level: float
    comparison: Differences | None
    explorer: Explorer | None
    evidence: Sequence[Evidence]
    gains: "pl.DataFrame | None"  # of the best model, as `Evaluation.gains` gives them
    markers: Mapping[str, Marker]  # how each model's scores are read
    slice_chart: SliceEstimates | None
    trend: Trend | None
    gaps: "pl.DataFrame | None"  # of the best model, as `Evaluation.gaps` gives them
    weak: WeakSlices | None  # of the best model
    worst: "pl.DataFrame | None"
    unit: str  # what its sizes count
    holds_rows: bool
