"""The paired test of two ratios of the counts, such as LR+, by their logs, which are near normal.

On their own scale the larger one's variance grows with its square, and a test has almost no power.
"""

from typing import NamedTuple

import numpy as np

from cutline.analysis.intervals.influence import Influence, by_cell, count_slopes
from cutline.analysis.intervals.proportions import typical_weights
from cutline.analysis.intervals.quantiles import two_sided_p
from cutline.analysis.intervals.variance import spread
from cutline.arrays import Floats, Values
from cutline.formulas import Metric
from cutline.samples.binary import BinarySample
from cutline.summaries.counts import Counts

_ANGLES = np.linspace(0, 2 * np.pi, 128, endpoint=False)


class _LogRatio(NamedTuple):
    value: Values
    influence: Influence
    unseen: Values  # the variance that rows which could have been drawn would add to a difference


def _log_ratio(metric: Metric, sample: BinarySample) -> _LogRatio:
    """As in Woolf's interval, a table whose ratio is 0 or infinite gains half a row in each cell."""
    counts = sample.counts()
    cells, weight = np.array(counts), np.array(typical_weights(counts, sample.squared().counts()))
    padded = Counts(*(cells + weight / 2 * ~np.isfinite(np.log(metric(counts)))))
    ratio = metric(padded)
    slopes = count_slopes(metric, padded) / ratio
    centred = slopes - (slopes * cells).sum(axis=0) / counts.total
    # Half a row in any cell that is empty; and otherwise a quarter of one more disagreement.
    unseen = (np.square(weight * slopes) * np.where(cells == 0, 0.5, 0.25)).sum(axis=0)
    return _LogRatio(np.log(ratio), by_cell(sample, centred), unseen)


def paired_logs(
    metric: Metric, first: BinarySample, second: BinarySample, df: Values
) -> tuple[Floats, Values, Values]:
    """What `difference_limits` takes, the p-value for equal ratios, and its degrees of freedom."""
    a, b = _log_ratio(metric, first), _log_ratio(metric, second)
    of_a, of_b = (spread(one.influence).variance + one.unseen for one in (a, b))
    moments = spread(a.influence, b.influence)
    of_gap = moments.variance + a.unseen + b.unseen
    if first.clustered:  # a few clusters may hold most of a small cell
        df = np.fmin(df, moments.df)
    # The mean of the two logs moves partly with their gap, and partly on its own.
    along = (of_a - of_b) / 2 / np.sqrt(of_gap)
    across = np.sqrt(np.maximum((of_a + of_b) / 2 - of_gap / 4 - along**2, 0))
    gap, error = a.value - b.value, np.sqrt(of_gap)
    agrees = (
        gap * (metric(first.counts()) - metric(second.counts())) > 0
    )  # half rows may reverse it
    logs = np.array([gap, error, (a.value + b.value) / 2, along, across])
    return logs, two_sided_p(gap * agrees / error, df), df


def error_and_centre(logs: Floats) -> tuple[float, float]:
    """The standard error of the logs' difference, and the ratios' geometric mean."""
    return float(logs[1]), float(np.exp(logs[2]))


def difference_limits(logs: Floats, t: Values) -> Floats:
    """The least and greatest difference of the ratios, on the ellipse of their logs at radius t.

    So the limits hold 0 just when the test does.
    """
    gap, error, mean, along, across = logs
    x, y = (np.multiply.outer(f(_ANGLES), t * np.ones(np.shape(gap))) for f in (np.cos, np.sin))
    differences = 2 * np.exp(mean + x * along + y * across) * np.sinh((gap + x * error) / 2)
    return np.array([differences.min(axis=0), differences.max(axis=0)])
