"""Evidence that one model is worse than another, where a paired test of the metric has none.

Each function takes two samples of the same rows: the candidate's, then the baseline's. If the
rows are in groups, its answer is for each group.
"""

from collections.abc import Sequence

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.comparison.wins import leads
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.slices.evidence import own_limits
from cutline.arrays import Floats, Values
from cutline.formulas import Metric, Reads, lookup
from cutline.formulas.regression import absolute_error
from cutline.samples.sample import Sample
from cutline.studies.study import Study
from cutline.summaries.rows import ValueRows


def separate_limits(
    study: Study, metric: Metric, pair: Sequence[Sample], level: float, added: bool = False
) -> tuple[Values, Values]:
    """Limits for the difference from each model's own interval, which holds on few rows.

    The intervals' reaches are squared and added (Newcombe 1998). Simply `added`, they are safe
    however the two models' errors are related.
    """
    candidate, baseline = (own_limits(study, metric, sample, level) for sample in pair)
    values, lower, upper = np.stack([candidate, baseline], axis=1)
    below, above, combine = values - lower, upper - values, np.add if added else np.hypot
    difference, infinite = values[0] - values[1], np.isinf(values).any(axis=0)
    return (
        np.where(infinite, lower[0] - upper[1], difference - combine(below[0], above[1])),
        np.where(infinite, upper[0] - lower[1], difference + combine(above[0], below[1])),
    )


def _sum_over_rows(rows: ValueRows, terms: Floats) -> Floats:
    return np.array([rows.weights.grouping.total(term, rows.weights.distinct()) for term in terms])


def worse_on_most_rows(metric: Metric, pair: Sequence[Sample], level: float) -> Values:
    """The sign test of the absolute errors, or of the scores where there is no truth.

    Scores have no `_errs_by_more` for rows too few for this test, so all of them worse is enough.
    """
    from scipy.special import betainc

    def signs(candidate: ValueRows, baseline: ValueRows) -> Floats:
        if metric.follows_scores:
            excess = leads(metric, pair[0].observed(baseline), pair[0].observed(candidate))
        else:
            excess = absolute_error(candidate) - absolute_error(baseline)
        return _sum_over_rows(candidate, np.array([excess > 0, excess < 0]))

    worse, better = pair[0].total(signs, 1, pair[1])
    unanimous = (worse > 1) & (better == 0) & metric.follows_scores
    return unanimous | (worse > 0) & (2 * betainc(worse, better + 1, 0.5) < 1 - level)


def _errs_by_more(pair: Sequence[Sample], level: float) -> Values:
    """The paired t test of the logarithms of the absolute errors.

    Between equal models the log ratios are symmetric and light-tailed, whatever the errors are.
    Unlike a sign test, which needs 7 rows or more, it counts how much larger the errors are.
    """
    offsets = tuned.NEGLIGIBLE_ERROR * np.maximum(*(sample.mean(absolute_error) for sample in pair))

    def moments(candidate: ValueRows, baseline: ValueRows) -> Floats:
        offset = candidate.weights.grouping.at_rows(offsets)
        ratios = np.log((absolute_error(candidate) + offset) / (absolute_error(baseline) + offset))
        return _sum_over_rows(candidate, ratios ** np.arange(3)[:, None])

    rows, total, squares = pair[0].total(moments, 1, pair[1])
    # A few ratios can agree by chance, above all when the errors are whole numbers.
    variance = np.maximum((squares - total**2 / rows) / (rows - 1), tuned.LOG_RATIO_DEVIATION**2)
    return (rows >= 2) & (total > critical(level, rows - 1) * np.sqrt(rows * variance))


def worse_row_by_row(
    study: Study, metric: Metric, pair: Sequence[Sample], level: float
) -> tuple[Values, str]:
    """Whether the candidate's rows themselves are shown to be worse, and by what method.

    On a handful of rows, an RMSE or a mean over classes has too wide an interval to show anything.
    """
    if metric.reads is Reads.VALUES and not (metric.follows_scores or pair[0].clustered):
        return _errs_by_more(pair, level), "log_error_ratio"
    if pair[0].suited(metric)[0].reads is Reads.CLASS_COUNTS:
        return separate_limits(study, lookup("accuracy"), pair, level)[1] < 0, "row_accuracy"
    return False, "none"
