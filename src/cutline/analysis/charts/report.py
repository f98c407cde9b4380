"""What the report shows: the sections of every task, and those that a task's `report` names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from cutline.analysis import selection
from cutline.analysis.charts import data, slices
from cutline.analysis.charts.explorer import explorer
from cutline.analysis.cut_offs import markers_of
from cutline.analysis.selection import MetricNames
from cutline.analysis.slices import weak
from cutline.analysis.slices.gaps import gap_table
from cutline.analysis.tables import summary
from cutline.analysis.tables.estimates import estimates
from cutline.analysis.tables.gains import gains_table
from cutline.analysis.tables.rows import worst
from cutline.results.charts import ChartData, Differences, SliceEstimates, Trend
from cutline.results.report import Evidence, Explorer, Report, Topic
from cutline.results.summary import SideBySide, Summary
from cutline.studies.study import Part, Study

if TYPE_CHECKING:
    import polars as pl

_FEWEST_IN_A_TREND, _FEWEST_IN_DECILES = 3, 1_000
_MOST_DETAILED, _MOST_IN_ALL_PAIRS, _WORST_ROWS = 3, 4, 10


def _scored(study: Study, parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if study.dataset.predictions[part.model].kind != "labels"]


def _with_probabilities(study: Study, parts: Sequence[Part]) -> list[Part]:
    kinds = ("probabilities", "logits")
    return [part for part in parts if study.dataset.predictions[part.model].kind in kinds]


def _explorer(study: Study, parts: Sequence[Part], rows: bool) -> Explorer | None:
    scored = _scored(study, parts)
    return explorer(study, scored) if scored else None


def _label_errors(study: Study, parts: Sequence[Part], rows: bool) -> Evidence | None:
    """The explorer has the confusion matrices of models with scores, but not of the others."""
    return Evidence("errors", []) if len(_scored(study, parts)) < len(parts) else None


def _evidence(
    topic: Topic, charts: Sequence[ChartData], suited: Sequence[Part], most: int
) -> Evidence:
    models = [part.model for part in suited]
    return Evidence(topic, charts, models[:most], models)


def _class_errors(study: Study, parts: Sequence[Part], rows: bool) -> Evidence:
    scored = _scored(study, parts)
    detailed = scored[:_MOST_DETAILED]
    curves = [data.class_curves(study, part, kind) for part in detailed for kind in ("roc", "pr")]
    return _evidence("errors", curves, scored, _MOST_DETAILED)


def _residuals(study: Study, parts: Sequence[Part], rows: bool) -> Evidence:
    predicted = data.scatter_panels(study, parts[:_MOST_DETAILED], residuals=False, rows=rows)
    residuals = data.scatter_panels(study, parts[:_MOST_DETAILED], residuals=True, rows=rows)
    by_model = chain.from_iterable(zip(predicted, residuals, strict=True))
    boxes = replace(data.residual_boxes(study, parts[: data.MOST_LINES], rows), models=len(parts))
    return _evidence("errors", [*by_model, boxes], parts, _MOST_DETAILED)


def _risks(study: Study, parts: Sequence[Part], rows: bool) -> Evidence | None:
    if not (parts := _with_probabilities(study, parts)):
        return None
    drawn = parts[: data.MOST_LINES]
    charts = data.calibration(study, drawn), data.net_benefit(study, drawn)
    return _evidence("risks", charts, parts, data.MOST_LINES)


def _top_class(study: Study, parts: Sequence[Part], rows: bool) -> Evidence | None:
    if not (parts := _with_probabilities(study, parts)):
        return None
    chart = data.calibration(study, parts[: data.MOST_LINES], top_class=True)
    return _evidence("top_class", [chart], parts, data.MOST_LINES)


# Each takes the models, best first, and whether raw rows may be shown. None leaves the section out.
SECTIONS: dict[str, Callable[[Study, Sequence[Part], bool], Evidence | Explorer | None]] = {
    "explorer": _explorer,
    "label_errors": _label_errors,
    "class_errors": _class_errors,
    "residuals": _residuals,
    "risks": _risks,
    "top_class": _top_class,
}


def _comparison(study: Study, models: SideBySide, parts: Sequence[Part]) -> Differences | None:
    """Every pair of a few models; or, of many, the best against each of the next."""
    metric = study.metric(models.metric)
    if len(parts) > _MOST_IN_ALL_PAIRS and models.against_rest:
        pairs = models.against_rest[: data.MOST_ROWS]
        return Differences(metric, models.ranking[: len(pairs) + 1], pairs, study.settings.level)
    measured = [part for part in parts if not selection.obstacle(study, metric, part.model)]
    if len(measured) < 2:
        return None
    return data.differences(study, measured[:_MOST_IN_ALL_PAIRS], metric)


def _slice_chart(study: Study, overview: Summary) -> SliceEstimates | None:
    """The table's models and slices, under the estimates that head the report."""
    table, metric = overview.by_slice, study.metric(overview.models.metric)
    if table is None:
        return None
    overall = {e.model: e for e in overview.models.estimates if e.metric == metric.name}
    tabled = {estimate.model for estimate in table.estimates}
    names = list(dict.fromkeys(estimate.slice for estimate in table.estimates))
    by_model = {
        model: [overall[model], *estimates(study, metric.name, [Part(model, s) for s in names])]
        for model in table.models
        if model in tabled and model in overall
    }
    if not by_model:
        return None
    worse = slices.worse_slices(study, metric, list(by_model))
    return SliceEstimates(metric, by_model, table.slices, study.settings.level, worse)


def _trend(study: Study, models: SideBySide, parts: Sequence[Part]) -> Trend | None:
    metric, along = study.metric(models.metric), slices.ordered_column(study)
    measured = [part for part in parts if not selection.obstacle(study, metric, part.model)]
    if not (along and measured) or len(along.names) < _FEWEST_IN_A_TREND:
        return None
    return slices.trend(study, measured[:_MOST_DETAILED], metric)


def _gaps(study: Study, overview: Summary) -> "pl.DataFrame | None":
    """The best model's, on the metric that ranks the models and on those that its cautions cite."""
    leader = overview.models.ranking[0]
    cited = [f.metric for f in overview.findings if f.model == leader and f.slices and f.metric]
    names = [
        metric.name
        for metric in (study.metric(overview.models.metric), *cited)
        if slices.has_gaps(study, metric) and not selection.obstacle(study, metric, leader)
    ]
    return gap_table(study, names, [leader]) if names else None


def _gains(study: Study, parts: Sequence[Part]) -> "pl.DataFrame | None":
    """The best model's deciles, where it has scores and each would hold enough rows to read."""
    if "gains" not in study.task.tables or study.whole().distinct_size() < _FEWEST_IN_DECILES:
        return None
    return gains_table(study, 10, parts[0].model, None) if _scored(study, parts[:1]) else None


def report(study: Study, names: MetricNames, rows: bool) -> Report:
    """The report on the named metrics, or the usual ones. `rows` lets it hold raw rows."""
    if names is not None:
        names = selection.listed_names(study, names)
    models, level = summary.side_by_side(study, names), study.settings.level
    parts = study.parts(models.ranking, None)
    sections = [SECTIONS[name](study, parts, rows) for name in study.task.report]
    evidence = [section for section in sections if isinstance(section, Evidence)]
    cautions = summary.ranked_findings(study, models.ranking, thorough=True)
    has_errors = any(section.topic == "errors" for section in evidence)
    overview = Summary(
        summary.what_was_read(study),
        cautions,
        summary.leaderboard(study, models.metric),
        models,
        summary.errors(study, models.ranking) if has_errors else None,
        summary.by_slice(study, names, models.ranking, cautions),
        level,
    )
    holds_rows = rows and "rows" in study.task.tables  # scores and rankings have none to show
    return Report(
        summary=overview,
        level=level,
        comparison=_comparison(study, models, parts),
        explorer=next((section for section in sections if isinstance(section, Explorer)), None),
        evidence=evidence,
        gains=_gains(study, parts),
        markers=markers_of(study),
        slice_chart=_slice_chart(study, overview),
        trend=_trend(study, models, parts),
        gaps=_gaps(study, overview),
        weak=weak.by_default(study, models.ranking[:1]),
        worst=worst(study, parts[: data.MOST_LINES], _WORST_ROWS) if holds_rows else None,
        unit=study.task.unit,
        holds_rows=holds_rows,
    )
