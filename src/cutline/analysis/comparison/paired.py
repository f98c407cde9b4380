"""The result of a paired test: a difference, with its limits and p-value."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutline.analysis.comparison import mcnemar, profiles, ratios
from cutline.analysis.intervals import bootstrap as resampling
from cutline.analysis.intervals.quantiles import critical, two_sided_p
from cutline.arrays import Floats, Values

NO_DERIVATIVE = ("kolmogorov", "order_statistic", "bootstrap")  # maxima and quantiles
UNTESTABLE = ("lower_bound", "none")  # a sample's extremes say too little of the population's


class Paired(NamedTuple):
    """A test of one difference, or of one in each group."""

    difference: Values
    error: Values  # the standard error
    df: Values
    method: Values
    exact_p: Values = math.nan
    null_error: Values = 0.0  # the standard error if the models were equally good, where it differs
    shift: Values = 0.0  # from the difference to a more precise estimate, which the test is of
    replicates: Floats | None = None  # resamples run along the first axis; all NaN where unused
    curve: Floats | None = None  # likewise, the margins at each level, as profiles.py keeps them
    logs: Values = math.nan  # of two ratios, as ratios.py keeps them
    discordant: Values = math.nan  # the rows of McNemar's test, as mcnemar.py keeps them

    @np.errstate(all="ignore")
    def limits(self, level: float) -> tuple[Values, Values]:
        t, distance = critical(level, self.df), np.abs(self.difference)
        reach, null_reach = t * self.error, t * self.null_error
        # As in Fieller's interval, the error depends on the difference under test: here on a line
        # from the observed one to 0. So the interval holds 0 just when the test does.
        if np.any(null_reach > reach):
            short_of_zero = reach / (1 - (null_reach - reach) / distance)
            fieller = np.where(null_reach >= distance, null_reach, short_of_zero)
            reach = np.where(null_reach > reach, fieller, reach)
        below, above = np.minimum(self.shift - reach, 0), np.maximum(self.shift + reach, 0)
        limits = np.array([self.difference + below, self.difference + above])
        if self.curve is not None:
            margins = profiles.at_scores(
                self.curve, np.multiply.outer([-1, 1], t * np.ones(self.curve.shape[1:]))
            )
            limits = np.where(np.isnan(margins), limits, self.difference + margins)
        if np.ndim(self.logs):
            ends = ratios.difference_limits(self.logs, t)
            ends = np.array(
                [np.minimum(ends[0], self.difference), np.maximum(ends[1], self.difference)]
            )
            limits = np.where(np.isnan(ends), limits, ends)
        if np.ndim(self.discordant):
            ends = mcnemar.difference_limits(self.discordant, limits, level)
            limits = np.where(np.isnan(ends), limits, ends)
        if self.replicates is not None:
            limits = self._resampled_limits(self.replicates, level, limits)
        if (
            infinite := np.isinf(distance) & ~np.isnan(self.exact_p)
        ).any():  # only a sign is tested
            other = np.where(self.exact_p < 1 - level, 0.0, -self.difference)
            limits = np.where(infinite, np.sort([other, self.difference], axis=0), limits)
        return limits[0], limits[1]

    def _resampled_limits(self, replicates: Floats, level: float, normal: Floats) -> Floats:
        """The percentile limits, or the `normal` ones where there are no resamples."""
        drawn = np.apply_along_axis(resampling.percentiles, 0, replicates, level)
        # Ties can hold nearly every resample at 0, which does not show that neither model is worse.
        extremes = np.array([np.fmin.reduce(replicates), np.fmax.reduce(replicates)])
        drawn = np.where((drawn == 0) & (self.difference == 0), extremes, drawn)
        if (len(replicates) + 1) * (1 - level) < 2:  # too few resamples to reach so far
            return np.array([np.fmin(drawn[0], normal[0]), np.fmax(drawn[1], normal[1])])
        return np.where(np.isnan(drawn), normal, drawn)

    @np.errstate(all="ignore")
    def p_value(self) -> Values:
        tested = self.difference + self.shift
        tested = tested * (np.sign(tested) == np.sign(self.difference))  # or the limits hold 0
        p = two_sided_p(tested / np.maximum(self.error, self.null_error), self.df)
        p = np.where(self.error == 0, self.difference == 0, p)
        if self.curve is not None:
            z = profiles.score_at_zero(self.curve, self.difference)
            p = np.where(np.isnan(self.curve[0]), p, two_sided_p(z))
        if (drawn := self.replicates) is not None:
            rarer = np.minimum(np.sum(drawn <= 0, axis=0), np.sum(drawn >= 0, axis=0))
            defined = np.sum(~np.isnan(drawn), axis=0)
            p = np.where(defined, np.minimum(2 * (rarer + 1) / (defined + 1), 1.0), p)
        return np.where(np.isnan(self.exact_p), p, self.exact_p)


def side_by_side(tests: Sequence[Paired]) -> Paired:
    """The tests of separate groups as one."""

    def stacked(columns: Sequence[Floats | None]) -> Floats | None:
        used = next((column for column in columns if column is not None), None)
        if used is None:
            return None
        unused = np.full(len(used), math.nan)
        return np.transpose([unused if column is None else column for column in columns])

    def aligned(columns: Sequence[Values]) -> Values:
        return (
            np.transpose(np.broadcast_arrays(*columns)) if any(map(np.ndim, columns)) else math.nan
        )

    *fields, drawn, curves, logs, discordant = zip(*tests, strict=True)
    difference, error, df, method, exact_p, null_error, shift = map(np.array, fields)
    return Paired(
        difference,
        error,
        df,
        method,
        exact_p,
        null_error,
        shift,
        stacked(drawn),
        stacked(curves),
        aligned(logs),
        aligned(discordant),
    )
