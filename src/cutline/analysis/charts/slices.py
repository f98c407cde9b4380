"""The numbers behind the charts of slices: the weakest side by side, and a trend over them all."""

from collections.abc import Sequence

import numpy as np

from cutline.analysis import selection
from cutline.analysis.charts.data import MOST_ROWS
from cutline.analysis.slices.gaps import gaps
from cutline.analysis.tables import priority
from cutline.analysis.tables.estimates import Estimator, estimates
from cutline.arrays import Array, Floats
from cutline.errors import InputError
from cutline.formulas import Metric
from cutline.inputs.groups import Groups
from cutline.results.charts import SliceEstimates, Trend, TrendLine
from cutline.results.comparison import CANNOT_TELL
from cutline.studies.study import Part, Study

_MOST_GROUPS = 5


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


def ordered_column(study: Study) -> Groups | None:
    """The `by` column that a trend runs along, with its code for each slice. Times come first."""
    if (groups := study.dataset.slices) is None:
        return None
    columns = groups.crossed or [groups._replace(codes=np.arange(len(groups.names)))]
    kinds = [axis.kind if (axis := column.axis) else None for column in columns]
    ordered = [(kind != "time", at) for at, kind in enumerate(kinds) if kind]
    return columns[min(ordered)[1]] if ordered else None


def _on_slices(study: Study, metric: Metric, model: str) -> tuple[Sequence[Array], Floats]:
    """The columns of a `TrendLine`, and the slices' sizes."""
    (estimated,) = Estimator(study, metric.name, model).on_slices(np.arange(len(study.slices)))
    # Where only totals were kept, the limits are None, which becomes NaN.
    limits = (np.array(limit, float) for limit in (estimated.lower, estimated.upper))
    verdicts = _verdicts(study, metric, model)
    return np.broadcast_arrays(estimated.value, *limits, verdicts), estimated.n


def _group_lines(
    along: Groups, others: Sequence[Groups], columns: Sequence[Array], sizes: Floats
) -> tuple[dict[str, Sequence[Array]], str, int]:
    """A line for each group of the other columns, the weakest group's name, and how many there are.

    Of many, those are kept that have the most slices worse than the others, and then the largest.
    """
    keys = np.column_stack([other.codes for other in others])
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    group = group.ravel()
    worse = np.bincount(group, columns[-1] == "worse")
    lines: dict[str, Sequence[Array]] = {}
    kept = np.lexsort((-np.bincount(group, sizes), -worse))[:_MOST_GROUPS].tolist()
    names = {
        code: " / ".join(other.names[int(other.codes[first[code]])] for other in others)
        for code in sorted(kept)  # so that a group has one colour in every model's panel
    }
    for code, name in names.items():
        members = np.flatnonzero(group == code)
        slice_at = np.full(len(along.names), -1)  # where the group has no rows
        slice_at[along.codes[members]] = members
        fills: tuple[float | str, ...] = np.nan, np.nan, np.nan, CANNOT_TELL
        lines[name] = [
            np.where(slice_at < 0, fill, column[slice_at])
            for column, fill in zip(columns, fills, strict=True)
        ]
    return lines, names[kept[0]], len(first)


def trend(study: Study, parts: Sequence[Part], metric: Metric) -> Trend:
    """Each model on every slice that has a place in their order.

    With several `by` columns, it is the first model on each group of the other columns.
    """
    models = _models(study, parts, metric)
    groups, along = study.dataset.slices, ordered_column(study)
    if groups is None or along is None or (axis := along.axis) is None:
        raise InputError(
            "A trend needs slices in an order: a by= (--by) column of numbers, times or ordered"
            ' categories. Plot other slices with the kind "slices".'
        )
    lines: dict[str, Sequence[Array]] = {}
    if others := [column for column in groups.crossed if column is not along]:
        columns, sizes = _on_slices(study, metric, models[0])
        lines, leader, count = _group_lines(along, others, columns, sizes)
        sizes = np.bincount(along.codes, sizes, len(along.names)).astype(float)
    else:
        for model in models:
            lines[model], sizes = _on_slices(study, metric, model)
        leader, count = priority.ranked(study, metric, models)[0], 0
    placed = np.flatnonzero(np.isfinite(axis.positions))
    return Trend(
        metric,
        axis.kind,
        axis.positions[placed],
        along.names[placed],
        sizes[placed],
        {name: TrendLine(*(column[placed] for column in line)) for name, line in lines.items()},
        leader,
        round(sizes.sum() - sizes[placed].sum()),
        study.settings.level,
        unit=study.task.unit,
        groups=count,
        model=models[0] if others and len(study.models) > 1 else None,
    )
