"""Charts of a metric that was asked for by a clinical name."""

from collections.abc import Set
from dataclasses import replace

from cutline.results.charts import ChartData, Differences, SliceEstimates, Trend
from cutline.views.content.clinical import clinical_metrics


def with_clinical_metric(result: ChartData, typed_names: Set[str]) -> ChartData:
    if isinstance(result, Differences | SliceEstimates | Trend) and (
        clinical := clinical_metrics(typed_names).get(result.metric.name)
    ):
        metric = result.metric._replace(label=clinical.label, korean=clinical.korean)
        return replace(result, metric=metric)
    return result
