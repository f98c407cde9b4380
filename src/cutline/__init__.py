"""Exact, fast model evaluation that ends in a decision."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutline.errors import CutlineWarning, InputError, UndefinedMetricWarning

if TYPE_CHECKING:
    from cutline import metrics
    from cutline.evaluation import Evaluation, evaluate, list_metrics
    from cutline.formulas.custom import register_metric
    from cutline.inference.results import Estimate
    from cutline.summaries.counts import Counts

__version__ = "0.1.0"
__all__ = [
    "Counts",
    "CutlineWarning",
    "Estimate",
    "Evaluation",
    "InputError",
    "UndefinedMetricWarning",
    "evaluate",
    "list_metrics",
    "metrics",
    "register_metric",
]

# Imported on first use, so that `cutline --help` and `cutline.metrics` start quickly.
_HOMES = {
    "Counts": "summaries.counts",
    "Estimate": "inference.results",
    "Evaluation": "evaluation",
    "evaluate": "evaluation",
    "list_metrics": "evaluation",
    "register_metric": "formulas.custom",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "metrics":
            return import_module("cutline.metrics")
        if name not in _HOMES:
            raise AttributeError(f"module 'cutline' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cutline.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
