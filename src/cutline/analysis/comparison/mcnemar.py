"""McNemar's exact test of two proportions on the same rows, and limits that agree with it."""

import numpy as np

from cutline.analysis.intervals.quantiles import critical
from cutline.arrays import Floats, Values
from cutline.formulas import Metric
from cutline.samples.binary import BinarySample
from cutline.summaries.counts import Counts, flag
from cutline.summaries.rows import BinaryRows


def classes_judged(metric: Metric) -> tuple[int, ...]:
    """If the metric is the share of some true classes' rows that are right, or wrong: those classes."""
    if metric.share is None:
        return ()
    part, whole = metric.share(Counts(*np.eye(4)))
    right = np.array(Counts(tp=1, fp=0, fn=0, tn=1))
    cells = Counts(*whole)
    by_truth = cells.tp == cells.fn and cells.fp == cells.tn
    if not by_truth or not any((part == whole * side).all() for side in (right, 1 - right)):
        return ()
    return tuple(np.flatnonzero([cells.tn, cells.tp]).tolist())


def discordant_rows(metric: Metric, first: BinarySample, second: BinarySample) -> Floats:
    """How many rows raise only the first's proportion, how many only the second's, and out of what."""
    assert metric.share is not None
    classes = classes_judged(metric)

    def only_right(*both: BinaryRows) -> Values:
        truth, copies = both[0].truth, both[0].weights.copies
        a, b = (
            flag(rows.pred, sample.threshold) == truth
            for rows, sample in zip(both, (first, second), strict=True)
        )
        counted = True if len(classes) == 2 else truth == classes[0]
        alone = (a & ~b & counted, b & ~a & counted)
        return np.array([both[0].weights.grouping.total(mask, copies) for mask in alone])

    alone = first.total(only_right, 1, second)
    rows = metric.share(first.counts())[1] / first.mass() * first.size()
    counts_errors = not metric.share(Counts(tp=1, fp=0, fn=0, tn=1))[0]
    return np.array([*(alone[::-1] if counts_errors else alone), rows], float)


def exact_p(discordant: Floats) -> Values:
    """The binomial test that a discordant row is as likely to favour either model."""
    from scipy.special import betainc

    fewer, more = np.sort(discordant[:2], axis=0)
    return np.where(more, np.minimum(2 * betainc(more, fewer + 1, 0.5), 1.0), 1.0)


def _lower_limit(up: Values, down: Values, rows: Values, normal: Values, level: float) -> Values:
    from scipy.special import betaincinv

    discordant, difference = up + down, (up - down) / rows
    least_share = np.where(up > 0, betaincinv(up, down + 1, (1 - level) / 2), 0.0)
    conditional = (2 * least_share - 1) * discordant / rows
    # The number of discordant rows varies too, by this squared share of itself. As in Fieller's
    # interval, that moves the limit in proportion to the limit, and so never past 0.
    variation = critical(level) ** 2 * (1 / discordant - 1 / rows)
    room = difference**2 - (difference - conditional) ** 2
    positive = room / (difference + np.sqrt(difference**2 - (1 - variation) * room))
    return np.where(conditional > 0, positive, np.minimum(conditional, normal))


def difference_limits(discordant: Floats, normal: Floats, level: float) -> Floats:
    """Limits that hold 0 just when the exact test does.

    They come from Clopper and Pearson's for the discordant rows' split. That says little when such
    rows are few, so a limit beyond 0 also reaches the `normal` one.
    """
    up, down, rows = discordant
    lower = _lower_limit(up, down, rows, normal[0], level)
    return np.array([lower, 0.0 - _lower_limit(down, up, rows, -normal[1], level)])
