"""Every metric, as one pure array formula over a summary."""

from cutline.formulas import calibration, counts, probability, ranking
from cutline.formulas.registry import Metric, Reads, catalogue, family, lookup

__all__ = [
    "Metric",
    "Reads",
    "calibration",
    "catalogue",
    "counts",
    "family",
    "lookup",
    "probability",
    "ranking",
]
