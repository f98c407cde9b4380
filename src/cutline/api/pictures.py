"""Plots and the report: the analysis works out their numbers, and the views draw them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cutline.analysis.charts.plots import panels
from cutline.analysis.charts.report import report as report_of
from cutline.analysis.selection import MetricNames, listed_names, typed_names
from cutline.results.charts import ConfusionMatrix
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
    from cutline.views.charts.clinical import with_clinical_metric
    from cutline.views.render import figure, plots  # the report needs no matplotlib

    axes = figure.listed_axes(ax)
    results = panels(study, kind, parts, metric, band, interval, len(axes) or None)
    typed = typed_names(listed_names(study, metric))
    results = [
        r if isinstance(r, ConfusionMatrix) else with_clinical_metric(r, typed) for r in results
    ]
    return plots.plot(results, axes, study.settings.lang, size)


def report(study: Study, metrics: MetricNames, title: str | None, rows: bool) -> str:
    """The report's HTML."""
    from cutline.views.content.report import report_html  # and plots need no templates

    return report_html(report_of(study, metrics, rows), title, study.settings.lang)
