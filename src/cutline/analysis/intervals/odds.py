"""Limits for the odds ratio of a 2x2 table."""

import numpy as np

from cutline.analysis.intervals.proportions import evidence
from cutline.arrays import Values
from cutline.summaries.counts import Counts


def woolf(counts: Counts, squares: Counts | None, z: Values) -> tuple[Values, Values]:
    """The log odds ratio is taken as normal, with a variance of 1/TP + 1/FP + 1/FN + 1/TN.

    Woolf (1955), Annals of Human Genetics 19:251-253. If a cell is empty, every cell gains half a
    row (Haldane 1956, Annals of Human Genetics 20:309-311), and the side of the estimate stays open.
    """
    positives = evidence(lambda c: (c.tp, c.positives), counts, squares)
    negatives = evidence(lambda c: (c.tn, c.negatives), counts, squares)
    cells = np.array([*positives[:2], *negatives[:2]])
    empty = cells == 0
    tp, fn, tn, fp = cells = cells + 0.5 * empty.any(axis=0)
    ratio = tp / fn * positives.ratio * tn / fp * negatives.ratio
    factor = np.exp(z * np.sqrt((1 / cells).sum(axis=0)))
    return (
        np.where(empty[0] | empty[2], 0.0, ratio / factor)[()],
        np.where(empty[1] | empty[3], np.inf, ratio * factor)[()],
    )
