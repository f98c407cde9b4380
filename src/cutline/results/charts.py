"""The numbers behind each chart. Mappings are by model, in the order in which they are drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from cutline.arrays import Array, Floats
from cutline.formulas import Metric
from cutline.marker import Marker
from cutline.results.comparison import Difference
from cutline.results.estimate import Estimate
from cutline.summaries.boxes import BoxStats

if TYPE_CHECKING:
    import polars as pl

PlotKind: TypeAlias = Literal[
    "roc", "pr", "thresholds", "confusion", "calibration", "scores", "det", "gain", "lift",
    "decision", "compare", "slices", "trend", "residuals", "predicted", "box",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Curve:
    name: str  # of a model, or of a class against the rest
    table: "pl.DataFrame"  # as `Evaluation.curve` gives it, with or without a band
    area: Estimate | None
    at_threshold: "pl.DataFrame | None"


@dataclass(frozen=True, slots=True)
class Curves:
    kind: str
    axes: tuple[str, str]  # the metrics along x and y
    curves: Sequence[Curve]
    level: float
    prevalence: float | None = None  # if all the curves share one
    model: str | None = None  # if these are the classes of one model among several
    classes: int = 0  # how many there are, if the curves are of the largest


@dataclass(frozen=True, slots=True)
class ThresholdTables:
    metrics: Sequence[str]
    tables: Mapping[str, "pl.DataFrame"]
    thresholds: Sequence[float]  # those that the models use
    marker: Marker  # how the scores are read, if the models share a way
    model: str | None = None  # if it is one among several


@dataclass(frozen=True, slots=True)
class Histograms:
    classes: Sequence[str]
    bins: Mapping[str, tuple[Floats, list[Floats]]]  # the edges, and each class's shares
    thresholds: Sequence[float]
    marker: Marker
    tallest: float  # of the shares, here and in the plot's other panels
    model: str | None = None  # if it is one among several


@dataclass(frozen=True, slots=True)
class Calibration:
    bins: "pl.DataFrame"
    curve: "pl.DataFrame"
    forecasts: Floats  # ascending
    shares: Floats  # of the rows, at each forecast
    ece: float


@dataclass(frozen=True, slots=True)
class Reliability:
    models: Mapping[str, Calibration]
    strategy: str  # of the bins
    level: float
    top_class: bool  # whether the probability is that of the predicted class
    bands: bool


@dataclass(frozen=True, slots=True)
class NetBenefit:
    tables: Mapping[str, "pl.DataFrame"]


@dataclass(frozen=True, slots=True)
class Differences:
    metric: Metric
    models: Sequence[str]
    pairs: Sequence[Difference]
    level: float


@dataclass(frozen=True, slots=True)
class SliceEstimates:
    metric: Metric
    estimates: Mapping[str, Sequence[Estimate]]  # on the whole data, then on the weakest slices
    slices: int  # how many there are in all
    level: float
    weak: frozenset[tuple[str, str]] = frozenset()  # models, and slices in which they are weaker


@dataclass(frozen=True, slots=True)
class TrendLine:
    values: Floats
    lower: Floats
    upper: Floats
    verdicts: Array  # on each slice against the mean of the others


@dataclass(frozen=True, slots=True)
class Trend:
    """A metric over ordered slices. Each array runs over the slices, in their order."""

    metric: Metric
    kind: Literal["number", "time", "rank"]  # of the positions
    positions: Array
    names: Sequence[str]
    sizes: Floats
    lines: Mapping[str, TrendLine]
    leader: str
    unplaced: int  # the rows that have no place in the order, their value being missing
    level: float
    band: bool | None = None  # whether all lines have bands or none has; by default, a few do
    unit: str = "rows"  # what `sizes` counts
    # With several `by` columns, the lines are one model's, on each group of the other columns.
    groups: int = 0  # how many there are, drawn or not
    model: str | None = None  # named if there are several


@dataclass(frozen=True, slots=True)
class ModelBoxes:
    boxes: Mapping[str, BoxStats]
    outliers: bool  # whether they may be shown, since each is a row's own value
    models: int  # how many there are, if the boxes are of the best
    residuals: bool = True  # rather than the models' own scores


@dataclass(frozen=True, slots=True)
class ScoreBoxes:
    boxes: Mapping[str, Mapping[int, BoxStats]]  # then by the code of the true class
    names: Sequence[str]  # of the first classes, which alone have boxes
    classes: int
    marker: Marker
    model: str | None = None  # where each of several has a panel


@dataclass(frozen=True, slots=True)
class Cloud:
    """A point for each row; or, with a density, the edges of its grid."""

    x: Floats
    y: Floats
    density: Floats | None = None


@dataclass(frozen=True, slots=True)
class Scatter:
    clouds: Mapping[str, Cloud]
    residuals: bool  # residuals against predictions, rather than predictions against truth
    only: str | None = None  # the one model to draw, on axes that hold them all
    model: str | None = None  # the model to name in the title


@dataclass(frozen=True, slots=True)
class ConfusionMatrix:
    classes: Sequence[str]
    counts: Floats
    shares: Floats  # of each true class
    model: str | None  # if it is one among several
    has_positive: bool  # whether the classes are a negative and a positive one, in that order


ChartData: TypeAlias = (
    Curves | ThresholdTables | Histograms | Reliability | NetBenefit | Differences
    | SliceEstimates | Trend | ModelBoxes | ScoreBoxes | Scatter
)  # fmt: skip
