"""The numbers behind each chart, for some models on one slice. Curves are thinned for drawing."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis.calibration import reliability
from cutline.analysis.calibration.curve import calibration_curve, forecast_shares
from cutline.analysis.comparison import pairs
from cutline.analysis.frames import class_labels
from cutline.analysis.tables import confusion, distributions
from cutline.analysis.tables.estimates import estimates
from cutline.analysis.thresholds import curves
from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.marker import PLAIN, Marker
from cutline.results import charts
from cutline.studies.study import Part, Study

MOST_LINES, MOST_DOTS = 7, 3_000  # there are seven colours
_POINTS, _CELLS = 300, 40
_MOST_BANDS, MOST_ROWS, _MOST_CLASSES = 3, 30, 1_000
_CROWDED_BIN = 0.75
_AREAS = {"roc": "roc_auc", "pr": "average_precision"}
# With rare positives, treating all stops paying at a risk under 1%.
_RISKS = [step * power for power in (1e-4, 1e-3) for step in range(1, 10)] + reliability.RISKS


def _among_several(study: Study, part: Part) -> str | None:
    return part.model if len(study.models) > 1 else None


def _thresholds(study: Study, parts: Sequence[Part]) -> list[float]:
    used = {study.dataset.predictions[part.model].cut_off for part in parts}
    return sorted(threshold for threshold in used if threshold is not None)


def _shared_marker(study: Study, parts: Sequence[Part]) -> Marker:
    markers = {study.dataset.predictions[part.model].marker for part in parts}
    return markers.pop() if len(markers) == 1 else PLAIN


def _banded(parts: Sequence[Part], band: bool | None) -> bool:
    return len(parts) <= _MOST_BANDS if band is None else band


def _curve(study: Study, part: Part, kind: str, band: bool, interval: str | None) -> charts.Curve:
    table = curves.curve(study, [part], kind, _POINTS, band)
    point = None
    if (threshold := study.dataset.predictions[part.model].cut_off) is not None:
        point = curves.threshold_table(study, [part], threshold, curves.CURVES[kind])
    area = estimates(study, _AREAS[kind], [part], interval)[0] if kind in _AREAS else None
    return charts.Curve(part.model, table, area, point)


def model_curves(
    study: Study,
    parts: Sequence[Part],
    kind: str,
    band: bool | None = None,
    interval: str | None = None,
) -> charts.Curves:
    """A curve for each model. `interval` is the method for the area under it."""
    band = kind == "roc" and _banded(parts, band)
    lines = [_curve(study, part, kind, band, interval) for part in parts]
    prevalence = float(lookup("prevalence")(study.binary(parts[0]).counts(-math.inf)))
    return charts.Curves(kind, curves.CURVES[kind], lines, study.settings.level, prevalence)


def class_curves(
    study: Study, part: Part, kind: str, band: bool = False, interval: str | None = None
) -> charts.Curves:
    """A curve for each of one model's largest classes, against the rest."""
    curves.require_scores(study, [part])
    largest = np.argsort(-study.classifier(part).support(), kind="stable")[:MOST_LINES]
    names, lines = class_labels(study), []
    for code in sorted(largest.tolist()):
        curve = _curve(study.against_rest(part, code), Part(part.model, None), kind, band, interval)
        lines.append(replace(curve, name=names[code]))
    model, classes = _among_several(study, part), len(names)
    axes, level = curves.CURVES[kind], study.settings.level
    return charts.Curves(kind, axes, lines, level, model=model, classes=classes)


def _title_model(study: Study, panel: Sequence[Part]) -> str | None:
    return _among_several(study, panel[0]) if len(panel) == 1 else None


def threshold_tables(study: Study, parts: Sequence[Part]) -> charts.ThresholdTables:
    tables = {p.model: curves.threshold_table(study, [p], None, None, _POINTS) for p in parts}
    used, model = _thresholds(study, parts), _title_model(study, parts)
    return charts.ThresholdTables(
        curves.TABLE_METRICS, tables, used, _shared_marker(study, parts), model
    )


def histograms(study: Study, panels: Sequence[Sequence[Part]]) -> list[charts.Histograms]:
    """The scores of each panel's models, on one vertical scale."""
    bins = [{p.model: distributions.score_histogram(study, p) for p in parts} for parts in panels]
    tallest = max(np.nan_to_num(shares).max() for panel in bins for _, shares in panel.values())
    return [
        charts.Histograms(
            class_labels(study),
            panel,
            _thresholds(study, parts),
            _shared_marker(study, parts),
            tallest,
            _title_model(study, parts),
        )
        for panel, parts in zip(bins, panels, strict=True)
    ]


def calibration(
    study: Study, parts: Sequence[Part], top_class: bool = False, band: bool | None = None
) -> charts.Reliability:
    """The bins are of equal width, unless one of those would hold most of the rows."""
    strategy, bins = "uniform", [reliability.reliability(study, [part], 10) for part in parts]
    if any(n.max() > _CROWDED_BIN * n.sum() for n in (table["n"].to_numpy() for table in bins)):
        strategy = "quantile"
        bins = [reliability.reliability(study, [part], 10, strategy) for part in parts]
    models = {
        part.model: charts.Calibration(
            table,
            calibration_curve(study, [part]),
            *forecast_shares(study.sample(part)),
            estimates(study, "ece", [part], None)[0].value,
        )
        for part, table in zip(parts, bins, strict=True)
    }
    return charts.Reliability(
        models, strategy, study.settings.level, top_class, _banded(parts, band)
    )


def net_benefit(study: Study, parts: Sequence[Part]) -> charts.NetBenefit:
    return charts.NetBenefit(
        {p.model: reliability.net_benefit(study, [p], _RISKS, interval=False) for p in parts}
    )


def differences(study: Study, parts: Sequence[Part], metric: Metric) -> charts.Differences:
    models = [part.model for part in parts]
    compared = pairs.differences(pairs.compare(study, metric.name, models, [parts[0].slice]))
    return charts.Differences(metric, models, compared, study.settings.level)


def residual_boxes(study: Study, parts: Sequence[Part], rows: bool = True) -> charts.ModelBoxes:
    boxes = {part.model: distributions.residual_box(study.sample(part)) for part in parts}
    return charts.ModelBoxes(boxes, rows, len(parts))


def value_boxes(study: Study, parts: Sequence[Part]) -> charts.ModelBoxes:
    boxes = {part.model: distributions.value_box(study.sample(part)) for part in parts}
    return charts.ModelBoxes(boxes, True, len(parts), residuals=False)


def score_boxes(study: Study, parts: Sequence[Part]) -> charts.ScoreBoxes:
    most = max(MOST_ROWS // len(parts), 2)
    boxes = {part.model: distributions.score_boxes(study, part, most) for part in parts}
    return charts.ScoreBoxes(
        boxes,
        class_labels(study)[:most],
        len(study.dataset.classes),
        _shared_marker(study, parts),
        _title_model(study, parts),
    )


def scatter(
    study: Study, parts: Sequence[Part], residuals: bool, rows: bool = True
) -> charts.Scatter:
    """Each row as a dot; or, for many rows or where rows must not be shown, their density."""

    def cloud(part: Part) -> charts.Cloud:
        sample = study.sample(part)
        if rows and sample.store is None and sample.length <= MOST_DOTS:
            return charts.Cloud(*distributions.scatter(sample.rows, residuals))
        return charts.Cloud(*distributions.scatter_density(sample, residuals, _CELLS))

    return charts.Scatter({part.model: cloud(part) for part in parts}, residuals)


def scatter_panels(
    study: Study, parts: Sequence[Part], residuals: bool, rows: bool = True
) -> list[charts.Scatter]:
    """`scatter` for each model, on the same axes."""
    together = scatter(study, parts, residuals, rows)
    return [replace(together, only=part.model, model=_among_several(study, part)) for part in parts]


def confusion_matrix(study: Study, part: Part) -> charts.ConfusionMatrix:
    if len(study.dataset.classes) > _MOST_CLASSES:
        raise InputError(
            "A confusion plot takes at most {most_classes:,} classes. Use most_confused().",
            most_classes=_MOST_CLASSES,
        )
    names, model = class_labels(study), _among_several(study, part)
    counts, shares = confusion.matrix_and_shares(study, part)
    return charts.ConfusionMatrix(names, counts, shares, model, "positive" in study.task.options)
