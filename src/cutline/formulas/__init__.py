"""Every metric, as one pure array formula over a summary."""

from cutline.formulas import counts, probability, ranking
from cutline.formulas.registry import Metric, Reads, catalogue, family, lookup

__all__ = ["Metric", "Reads", "catalogue", "counts", "family", "lookup", "probability", "ranking"]
