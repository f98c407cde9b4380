"""Plots and the report: the analysis works out their numbers, and the views draw them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cutline.analysis.charts.plots import panels
from cutline.analysis.charts.report import report as report_of
from cutline.analysis.selection import MetricNames
from cutline.studies.study import Part, Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from cutline.views.render.figure import Panels, Size


def plot(
    study: Study,
    kind: str | None,
    parts: Sequence[Part],
    metric: str | None,
    ax: "Panels" = None,
    band: bool | None = None,
    size: "Size" = None,
    interval: str | None = "auto",
) -> "Axes":
    """The plot's first panel."""
    from cutline.views.render import figure, plots  # the report needs no matplotlib

    axes = figure.listed_axes(ax)
    results = panels(study, kind, parts, metric, band, interval, len(axes) or None)
    return plots.plot(results, axes, study.settings.lang, size)


def report(study: Study, metrics: MetricNames, title: str | None, rows: bool) -> str:
    """The report's HTML."""
    from cutline.views.content.report import report_html  # and plots need no templates

    return report_html(report_of(study, metrics, rows), title, study.settings.lang)
