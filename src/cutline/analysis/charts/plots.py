"""The charts that a task's `plots` can name, and which of them a kind of plot needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import comb
from typing import NamedTuple, get_args

from cutline.analysis import selection
from cutline.analysis.charts import data, slices
from cutline.analysis.tables import priority
from cutline.errors import InputError, quote
from cutline.formulas import Metric
from cutline.inputs.settings import check_choice
from cutline.results.charts import ChartData, ConfusionMatrix, PlotKind, Scatter, Trend
from cutline.studies.study import Part, Study
from cutline.text import say

_MOST_PANELS, _MOST_OVERLAID_DOTS = 30, 300
_BANDED = ("roc", "calibration", "trend")


class _Plot(NamedTuple):
    """A request for a plot."""

    study: Study
    parts: Sequence[Part]
    kind: str
    metric_name: str | None
    room: bool  # whether each model can have a panel to itself
    band: bool | None
    interval: str | None  # the method for the area under a curve
    several_axes: bool  # whether the caller gave an Axes for each model

    def metric(self) -> Metric:
        if self.metric_name is None:
            return selection.headline(self.study, [part.model for part in self.parts])
        return self.study.metric(self.metric_name)

    def fitting(self, rows: int) -> Sequence[Part]:
        """The parts; the best first, if a chart of this many rows will be cut short."""
        if rows <= data.MOST_ROWS:
            return self.parts
        ranking = priority.ranked(self.study, self.metric(), [part.model for part in self.parts])
        return [Part(model, self.parts[0].slice) for model in ranking]

    def apart(self, what: str) -> Sequence[Part]:
        """The parts, for a chart on which models cannot be overlaid."""
        if len(self.parts) > 1 and not self.room:
            raise InputError(
                "{what} shows one model. Name it with model= (a single --pred). To give up to"
                " {most} models a panel each, leave ax= out or pass an Axes for each.",
                what=what,
                most=_MOST_PANELS,
            )
        return self.parts

    def by_panel(self) -> list[Sequence[Part]]:
        """A panel for each model; or, where there is no room, one for them all."""
        return [[part] for part in self.parts] if self.room else [self.parts]

    def by_scale(self) -> list[Sequence[Part]]:
        """Probabilities share an axis. Other scores may each have units of their own."""
        own_units = any(self.study.dataset.predictions[p.model].improbable for p in self.parts)
        return self.by_panel() if own_units or self.several_axes else [self.parts]

    def trends(self) -> list[Trend]:
        """A line for each model; or, with several `by` columns, a panel for each."""
        panels = [self.parts]
        if (groups := self.study.dataset.slices) and groups.crossed:
            panels = [[part] for part in self.apart(say("A trend of several groups"))]
        trends = (slices.trend(self.study, parts, self.metric()) for parts in panels)
        return [replace(trend, band=self.band) for trend in trends]

    def scatter(self, residuals: bool) -> list[Scatter]:
        """A few dots can be overlaid, but more would hide each other."""
        study, parts = self.study, self.parts
        crowded = len(parts) * study.sample(parts[0]).length > _MOST_OVERLAID_DOTS
        if self.several_axes or (self.room and crowded):
            return data.scatter_panels(study, parts, residuals)
        return [data.scatter(study, parts, residuals)]


CHARTS: dict[str, Callable[[_Plot], Sequence[ChartData | ConfusionMatrix]]] = {
    "curve": lambda p: [data.model_curves(p.study, p.parts, p.kind, p.band, p.interval)],
    "class_curves": lambda p: [
        data.class_curves(p.study, part, p.kind, bool(p.band), p.interval)
        for part in p.apart(say("A curve for each class"))
    ],
    "thresholds": lambda p: [data.threshold_tables(p.study, parts) for parts in p.by_panel()],
    "confusion": lambda p: [
        data.confusion_matrix(p.study, part) for part in p.apart(say("One confusion plot"))
    ],
    "calibration": lambda p: [data.calibration(p.study, p.parts, band=p.band)],
    "top_class_calibration": lambda p: [
        data.calibration(p.study, p.parts, top_class=True, band=p.band)
    ],
    "histogram": lambda p: data.histograms(p.study, p.by_panel()),
    "decision": lambda p: [data.net_benefit(p.study, p.parts)],
    "compare": lambda p: [data.differences(p.study, p.fitting(comb(len(p.parts), 2)), p.metric())],
    "slices": lambda p: [slices.slice_estimates(p.study, p.parts, p.metric())],
    "trend": _Plot.trends,
    "score_boxes": lambda p: [data.score_boxes(p.study, parts) for parts in p.by_scale()],
    "residual_boxes": lambda p: [data.residual_boxes(p.study, p.fitting(len(p.parts)))],
    "value_boxes": lambda p: [data.value_boxes(p.study, p.fitting(len(p.parts)))],
    "predicted": lambda p: p.scatter(residuals=False),
    "residuals": lambda p: p.scatter(residuals=True),
}


def panels(
    study: Study,
    kind: str | None,
    parts: Sequence[Part],
    metric: str | None,
    band: bool | None,
    interval: str | None,
    axes: int | None,
) -> Sequence[ChartData | ConfusionMatrix]:
    """What each panel of a plot shows. `axes` counts the caller's Axes, if there are any."""
    kinds, kind = get_args(PlotKind), kind or next(iter(study.task.plots))
    check_choice("kind", kind, kinds)
    try:
        study.require(say("The {kind} plot", kind=kind), lambda task: kind in task.plots)
    except InputError as refusal:
        suited = ", ".join(name for name in kinds if name in study.task.plots)
        raise InputError(
            "{refusal} The kinds that suit it are {suited}.", refusal=refusal, suited=suited
        ) from None
    if not isinstance(band, bool | None):
        raise InputError("band must be True, False or None, not {band}.", band=quote(band))
    if band and kind not in _BANDED:
        raise InputError(
            "The {kind} plot has no band. Those that do are {kinds}.",
            kind=kind,
            kinds=", ".join(_BANDED),
        )
    if kind != "roc":
        if interval != "auto":
            raise InputError("interval= (--interval) is for the AUC in the roc plot's legend.")
        interval = None
    room = len(parts) <= _MOST_PANELS if axes is None else axes > 1
    return CHARTS[study.task.plots[kind]](
        _Plot(study, parts, kind, metric, room, band, interval, (axes or 0) > 1)
    )
