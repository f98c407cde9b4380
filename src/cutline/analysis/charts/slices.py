"""The numbers behind the charts of slices: the weakest side by side, and a trend over them all."""

from collections.abc import Sequence

import numpy as np

from cutline.analysis import selection
from cutline.analysis.charts.data import MOST_ROWS
from cutline.analysis.slices.gaps import gaps
from cutline.analysis.tables import priority
from cutline.analysis.tables.estimates import Estimator, estimates
from cutline.arrays import Array
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.results.charts import SliceEstimates, Trend, TrendLine
from cutline.results.comparison import CANNOT_TELL
from cutline.studies.study import Part, Study


def has_gaps(study: Study, metric: Metric) -> bool:
    """Whether slices can be tested against each other on this metric."""
    return len(study.slices) > 1 and study.has_intervals and not metric.grows_with_rows


def _verdicts(study: Study, metric: Metric, model: str) -> Array:
    """On each slice, against the mean of the others."""
    if not has_gaps(study, metric):
        return np.full(len(study.slices), CANNOT_TELL)
    return np.asarray(gaps(study, metric, model).verdict)


def worse_slices(study: Study, metric: Metric, models: Sequence[str]) -> frozenset[tuple[str, str]]:
    """Each model and slice in which this metric is worse than in the other slices."""
    return frozenset(
        (model, study.slices[code])
        for model in models
        for code in np.flatnonzero(_verdicts(study, metric, model) == "worse").tolist()
    )


def _models(study: Study, parts: Sequence[Part], metric: Metric) -> list[str]:
    if not study.slices:
        raise InputError("There are no slices to plot. Pass by= (--by).")
    models = [part.model for part in parts]
    selection.require(study, metric, models)
    return models


def slice_estimates(study: Study, parts: Sequence[Part], metric: Metric) -> SliceEstimates:
    """The slices in which any model is worse than in the others, then the best model's weakest."""
    models = _models(study, parts, metric)
    weak = worse_slices(study, metric, models)
    leader, marked = priority.ranked(study, metric, models)[0], {name for _, name in weak}
    slices = [None, *priority.weakest_slices(study, metric, leader, MOST_ROWS, marked)]
    by_model = {
        model: estimates(study, metric.name, [Part(model, name) for name in slices])
        for model in models
    }
    return SliceEstimates(metric, by_model, len(study.slices), study.settings.level, weak)


def trend(study: Study, parts: Sequence[Part], metric: Metric) -> Trend:
    """Each model on every slice that has a place in their order."""
    models = _models(study, parts, metric)
    groups = study.dataset.slices
    if groups is None or (axis := groups.axis) is None:
        raise InputError(
            "A trend needs slices in an order: one by= (--by) column of numbers, times or ordered"
            ' categories. Plot other slices with the kind "slices".'
        )
    placed, lines = np.flatnonzero(np.isfinite(axis.positions)), {}
    for model in models:
        (estimated,) = Estimator(study, metric.name, model).on_slices(np.arange(len(study.slices)))
        # Where only totals were kept, the limits are None, which becomes NaN.
        limits = (np.array(limit, float) for limit in (estimated.lower, estimated.upper))
        columns = np.broadcast_arrays(estimated.value, *limits, _verdicts(study, metric, model))
        lines[model], sizes = TrendLine(*(column[placed] for column in columns)), estimated.n
    return Trend(
        metric,
        axis.kind,
        axis.positions[placed],
        groups.names[placed],
        sizes[placed],
        lines,
        priority.ranked(study, metric, models)[0],
        round(sizes.sum() - sizes[placed].sum()),
        study.settings.level,
        unit=study.task.unit,
    )
