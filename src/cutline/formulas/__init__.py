"""Every metric, as one pure array formula over a summary."""

from importlib import import_module

from cutline.formulas.registry import Metric, Reads, catalogue, family, lookup

__all__ = ["Metric", "Reads", "catalogue", "family", "lookup"]

# Importing a module registers its formulas, and this is the order in which they are listed.
for _module in (
    "counts",
    "ranking",
    "constrained",
    "probability",
    "calibration",
    "smooth",
    "classes",
    "averages",
    "regression",
    "scores",
    "queries",
    "titles",
):
    import_module(f"{__name__}.{_module}")
