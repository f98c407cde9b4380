"""Exact, fast model evaluation that ends in a decision."""

from importlib import import_module
from typing import TYPE_CHECKING

from cutline import forks as _forks  # noqa: F401  # it must be watching before any fork
from cutline.errors import CutlineWarning as CutlineWarning
from cutline.errors import InputError as InputError
from cutline.errors import UndefinedMetricWarning as UndefinedMetricWarning

if TYPE_CHECKING:
    from cutline import metrics as metrics
    from cutline.api.abstention import Abstention as Abstention
    from cutline.api.accumulator import Accumulator as Accumulator
    from cutline.api.calibrator import Calibrator as Calibrator
    from cutline.api.choice import Choice as Choice
    from cutline.api.counts import from_counts as from_counts
    from cutline.api.entry import box_stats as box_stats
    from cutline.api.entry import evaluate as evaluate
    from cutline.api.entry import list_metrics as list_metrics
    from cutline.api.entry import plot_box as plot_box
    from cutline.api.entry import plot_fonts as plot_fonts
    from cutline.api.estimators import cross_evaluate as cross_evaluate
    from cutline.api.estimators import evaluate_fitted as evaluate_fitted
    from cutline.api.evaluation import Evaluation as Evaluation
    from cutline.api.gate import Gate as Gate
    from cutline.api.labels import LabelChoice as LabelChoice
    from cutline.api.paper import PaperTable as PaperTable
    from cutline.api.plan import Plan as Plan
    from cutline.api.runs import evaluate_runs as evaluate_runs
    from cutline.api.scores import evaluate_scores as evaluate_scores
    from cutline.api.shown import Screen as Screen
    from cutline.formulas.custom import register_loss as register_loss
    from cutline.formulas.custom import register_metric as register_metric
    from cutline.results.estimate import Estimate as Estimate
    from cutline.rules.format import load as load
    from cutline.summaries.boxes import BoxStats as BoxStats
    from cutline.summaries.counts import Counts as Counts

__version__ = "0.2.0"

# Imported on first use, so that `cutline --help` and `cutline.metrics` start quickly.
_HOMES = {
    "Abstention": "api.abstention",
    "Accumulator": "api.accumulator",
    "BoxStats": "summaries.boxes",
    "Calibrator": "api.calibrator",
    "Choice": "api.choice",
    "Counts": "summaries.counts",
    "Estimate": "results.estimate",
    "Evaluation": "api.evaluation",
    "Gate": "api.gate",
    "LabelChoice": "api.labels",
    "PaperTable": "api.paper",
    "Plan": "api.plan",
    "Screen": "api.shown",
    "box_stats": "api.entry",
    "cross_evaluate": "api.estimators",
    "evaluate": "api.entry",
    "evaluate_fitted": "api.estimators",
    "evaluate_runs": "api.runs",
    "evaluate_scores": "api.scores",
    "from_counts": "api.counts",
    "list_metrics": "api.entry",
    "load": "rules.format",
    "plot_box": "api.entry",
    "plot_fonts": "api.entry",
    "register_loss": "formulas.custom",
    "register_metric": "formulas.custom",
}

if not TYPE_CHECKING:
    __all__ = ["CutlineWarning", "InputError", "UndefinedMetricWarning", "metrics"]
    __all__ += _HOMES

    def __getattr__(name: str) -> object:
        if name == "metrics":
            return import_module("cutline.metrics")
        if name not in _HOMES:
            raise AttributeError(f"module 'cutline' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cutline.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
