"""What a threshold is chosen for: a metric or a cost, under requirements."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

from cutline.analysis import selection
from cutline.analysis.selection import MetricNames
from cutline.analysis.thresholds.curves import count_metrics
from cutline.errors import InputError, quote
from cutline.formulas import Metric, Reads
from cutline.formulas.requirements import Requirement, requirements
from cutline.inputs.settings import check_choice
from cutline.studies.study import Study
from cutline.summaries.counts import Counts


class Goal(NamedTuple):
    metric: Metric | None  # None when the cost is minimised
    maximize: bool
    costs: dict[str, object]  # by cell: a float, a column's name, or a value for each row
    required: list[Requirement]
    promised: bool
    typed: str = ""  # the metric as the user named it, perhaps by alias

    @property
    def name(self) -> str:
        return "cost" if self.metric is None else self.metric.name


def _cost(cell: str, cost: object) -> object:
    check_choice("A cell in cost", cell, Counts._fields)
    if not isinstance(cost, Real):
        return cost
    if not math.isfinite(cost):
        raise InputError(
            "The cost of {cell} must be finite, not {cost}.", cell=cell, cost=quote(cost)
        )
    return float(cost)


def _of_one_class(names: MetricNames) -> list[Metric]:
    for metric in selection.named(names):
        if metric.base is not None and metric.base.reads is Reads.COUNTS:
            raise InputError(
                "{metric} is an average, but a threshold is chosen for one class or label at a "
                "time. Name {base}.",
                metric=metric.name,
                base=metric.base.name,
            )
    return count_metrics(names)


def goal(
    study: Study,
    maximize: str | None,
    minimize: str | None,
    require: object,
    cost: Mapping[str, object] | None,
    observed: bool,
) -> Goal:
    """The arguments of `Evaluation.choose_threshold`, checked."""
    study.require("Choosing a threshold", lambda task: task.has_threshold)
    required = requirements(require)
    if required:
        _of_one_class([requirement.metric.name for requirement in required])
    if cost is not None and minimize == "cost":
        minimize = None
    if sum(aim is not None for aim in (maximize, minimize, cost)) > 1:
        raise InputError("Give one of maximize, minimize and cost. Put other wishes in require.")
    if cost is not None:
        if not isinstance(cost, Mapping) or not cost:
            raise InputError(
                'cost gives each cell a number or a column, as in {"fp": 1, "fn": "amount"}.'
            )
        costs = {cell: _cost(cell, amount) for cell, amount in cost.items()}
        return Goal(None, False, costs, required, not observed)
    if maximize is None and minimize is None:
        if not required:
            raise InputError(
                'Say what the threshold is for: maximize="f1", require="precision>=0.9" or'
                ' cost={"fp": 1, "fn": 5}.'
            )
        maximize = "specificity" if required[0].metric.best_end < 0 else "recall"
    metrics = _of_one_class(minimize if maximize is None else maximize)
    if len(metrics) > 1:
        raise InputError("Only one metric can be optimised. Put the others in require.")
    typed = next(name for name in (maximize, minimize, "") if isinstance(name, str))
    return Goal(metrics[0], maximize is not None, {}, required, not observed, typed)
