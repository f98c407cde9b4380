"""The difference between two models on the same rows, with its uncertainty."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.comparison import mcnemar, profiles, ratios
from cutline.analysis.comparison.over_folds import fold_means, hidden_by_strata, resampled_t
from cutline.analysis.comparison.paired import NO_DERIVATIVE, UNTESTABLE, Paired, side_by_side
from cutline.analysis.comparison.unseen import unseen_disagreement, unseen_negatives
from cutline.analysis.elementwise import either
from cutline.analysis.intervals import bootstrap as resampling
from cutline.analysis.intervals.audited import paired_error
from cutline.analysis.intervals.class_influence import (
    ClassResponse,
)
from cutline.analysis.intervals.influence import (
    Influence,
    by_cell,
    if_equally_good,
    influence,
)
from cutline.analysis.intervals.methods import default_method, intervals, methods_for
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.variance import (
    RANK_ROUNDING,
    SCORE_ROUNDING,
    among_rows,
    delong_variance,
    involved_cells,
    spread,
)
from cutline.arrays import Floats, Values, where
from cutline.formulas import Metric, Reads
from cutline.formulas.audited import PREDICTION_POWERED
from cutline.formulas.constrained import PROFILE
from cutline.formulas.registry import OF_RANKS
from cutline.inputs.settings import Settings
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.prevalence import ignores_prevalence
from cutline.samples.sample import Sample
from cutline.summaries.counts import Counts

# With fewer units than these in the rarer class, DeLong's statistic is not yet normal.
_NORMAL_FROM_ROWS, _NORMAL_FROM_CLUSTERS = 10, 20
_FEWEST_TO_RESAMPLE = 10
_FROM_RANKS = (*OF_RANKS, Reads.QUERIES)


class Pairing:
    """Several models on one set of rows, which may be in groups. Each influence is found once."""

    def __init__(
        self,
        metric: Metric,
        samples: Sequence[Sample],
        settings: Settings,
        bootstrap: bool,
        one_class_folds: bool,
    ) -> None:
        self._originals, self._settings = samples, settings
        self._metric, self._samples = (
            samples[0].suited(metric)[0],
            [sample.suited(metric)[1] for sample in samples],
        )
        method = default_method(self._metric, self._samples[0])
        self._untestable = one_class_folds or method in UNTESTABLE
        self._influences: dict[int, Influence] = {}
        self._curves: dict[int, Floats] = {}
        self._unseen: dict[int, tuple[Values, Values]] = {}
        self._resampled = bootstrap or method in NO_DERIVATIVE
        self._drawn: Floats | None = None
        tested = not (self._resampled or self._untestable) and samples[0].weights.folds is None
        for sample in self._samples:
            if tested and self._metric.reads is Reads.RANKING and isinstance(sample, BinarySample):
                sample.row_ranking()  # the test needs it, and the value can share its sort
        self._pooled = np.array([sample.value(metric) for sample in samples])
        self._by_fold, self._groups, self.values = None, [], self._pooled
        if samples[0].shape and (self._resampled or samples[0].weights.folds is not None):
            self._groups = [
                Pairing(metric, group, settings, bootstrap, one_class_folds)
                for group in zip(*(sample.split() for sample in samples), strict=True)
            ]
            self.values = np.transpose([group.values for group in self._groups])
        elif not bootstrap and (by_fold := fold_means(metric, samples)) is not None:
            self._by_fold, self.values = by_fold, by_fold.mean(axis=1)

    @np.errstate(all="ignore")
    def between(self, first: int, second: int) -> Paired:
        if self._groups:
            return side_by_side([group.between(first, second) for group in self._groups])
        difference, sample = self._difference(self.values, first, second), self._samples[0]
        units = sample.cluster_count() if sample.clustered else sample.size()
        testable = np.greater(units, 1) & (not self._untestable)
        is_ratio = self._metric.may_be_infinite and self._metric.reads is Reads.COUNTS

        def of_infinite() -> Paired:
            test = self._of_reciprocals().between(first, second)
            p = test.p_value()
            if self._samples[0].weights.folds is None and not self._resampled:
                p = np.fmin(p, self._test_counts(first, second, difference).exact_p)
            return Paired(difference, math.nan, math.inf, test.method, p)

        return either(
            testable & np.isfinite(difference),
            lambda: self._of_finite(first, second, difference, units),
            lambda: either(
                testable & np.isinf(difference) & is_ratio,
                of_infinite,
                lambda: Paired(difference, math.nan, math.inf, "none"),
            ),
        )

    def _difference(self, by_model: Floats, first: int, second: int) -> Values:
        difference = by_model[first] - by_model[second]
        if self._metric.reads is Reads.QUERIES:
            # Equal lists round differently if one has ties, and may do so alike in every query.
            rounding: Values = RANK_ROUNDING
        elif self._metric.follows_scores:
            rounding = SCORE_ROUNDING * np.abs(by_model[[first, second]]).min(axis=0)
        else:
            return difference
        return np.where(np.abs(difference) <= rounding, 0.0, difference)[()]

    def _of_finite(self, first: int, second: int, difference: Values, units: Values) -> Paired:
        if self._by_fold is not None:
            by_fold = self._difference(self._by_fold, first, second)
            test = resampled_t(by_fold, self._originals[0], self._settings)
            if test.error > 1e-12 * abs(difference):
                return self._with_prevalence(test, first, second)
        paired = self._test(first, second, difference)
        unseen = np.isfinite(difference) & ~np.greater(paired.error, 1e-9 * np.abs(difference))
        if unseen.any():
            unseen &= ~self._truly_alike(first, second)
        if self._metric.reads in _FROM_RANKS and np.any(tiny := paired.error <= RANK_ROUNDING):
            unseen |= tiny & ~self._varies(first)  # as when both rank perfectly, but for rounding
        test = either(
            unseen | (self._resampled and units < _FEWEST_TO_RESAMPLE),
            lambda: self._unpaired(first, second, difference),
            lambda: paired,
        )
        if self._samples[0].clustered:
            return test._replace(method=np.char.add(test.method, "_clustered"))
        return test

    def _with_prevalence(self, test: Paired, first: int, second: int) -> Paired:
        """A test over folds, made no surer than that of their rows where stratifying could do so."""
        if self._resampled or not hidden_by_strata(self._metric, self._originals[0]):
            return test
        rows = self._test(first, second, self._difference(self._pooled, first, second))
        reach = critical(self._settings.level, rows.df) * rows.error
        if self._metric.grows_with_rows:
            reach /= test.df + 1
        least = np.fmax(test.error, reach / critical(self._settings.level, test.df))
        return test._replace(error=float(least))

    def _of_reciprocals(self) -> "Pairing":
        """An infinite ratio has no variance, but its reciprocal does."""
        ratio = self._metric
        reciprocal = ratio._replace(formula=lambda c: np.divide(1, ratio(c)), may_be_infinite=False)
        return Pairing(reciprocal, self._originals, self._settings, self._resampled, False)

    @property
    def _replicates(self) -> Floats | None:
        if self._resampled and self._drawn is None:
            self._drawn = resampling.by_rows(
                self._metric, self._samples, self._settings.resamples, self._settings.seed
            )
        return self._drawn

    def _influence(self, index: int) -> Influence:
        if index not in self._influences:
            self._influences[index] = influence(self._metric, self._samples[index])
        return self._influences[index]

    def _unseen_errors(self, index: int) -> tuple[Values, Values]:
        if index not in self._unseen:
            self._unseen[index] = ClassResponse(
                self._metric, cast(ClassSample, self._samples[index])
            ).unseen()
        return self._unseen[index]

    def _test(self, first: int, second: int, difference: Values) -> Paired:
        if self._replicates is not None:
            drawn = self._difference(self._replicates, first, second)
            drawn[np.isinf(drawn)] = math.nan
            error = math.nan if np.isnan(drawn).all() else np.nanstd(drawn)
            return Paired(difference, error, math.inf, "bootstrap", replicates=drawn)
        if self._metric.reads is Reads.COUNTS:
            return self._test_counts(first, second, difference)
        if self._metric.interval == PROFILE:
            return self._test_profiles(first, second, difference)
        if self._metric.interval == PREDICTION_POWERED:
            pair = self._influence(first), self._influence(second)
            shift, error, df = paired_error(self._metric, *pair)
            method = "paired_influence" if self._metric.of_audit else PREDICTION_POWERED
            return Paired(difference, error, df, method, shift=shift)
        return either(
            "delong" in methods_for(self._metric) and _about_even(self._samples[first]),
            lambda: self._delong(first, second, difference),
            lambda: self._test_influences(first, second, difference),
        )

    def _test_profiles(self, first: int, second: int, difference: Values) -> Paired:
        pair, level = (first, second), self._settings.level
        for index in set(pair) - self._curves.keys():
            self._curves[index] = profiles.own_curve(self._metric, self._samples[index], level)
        curve, error = profiles.paired_curve(
            [self._curves[index] for index in pair], list(map(self._influence, pair))
        )
        sample, other = (self._samples[index] for index in pair)
        if isinstance(sample, BinarySample) and np.any(difference == 0):
            differ = np.logical_not(_same_scores(sample, cast(BinarySample, other)))
            curve, error = curve * differ, error * differ
        return Paired(difference, error, math.inf, "paired_profile", curve=curve)

    def _delong(self, first: int, second: int, difference: Values) -> Paired:
        sample = cast(BinarySample, self._samples[first])
        variance, units = delong_variance(sample, self._influence(first), self._influence(second))
        normal = units >= (_NORMAL_FROM_CLUSTERS if sample.clustered else _NORMAL_FROM_ROWS)
        return Paired(
            difference, np.sqrt(variance), np.where(normal, math.inf, units - 1), "delong"
        )

    def _test_influences(self, first: int, second: int, difference: Values) -> Paired:
        metric, sample = self._metric, self._samples[first]
        moments = spread(self._influence(first), self._influence(second))
        if metric.reads is Reads.CLASS_COUNTS:
            for index in (first, second):
                moments = moments.with_unseen(*self._unseen_errors(index))
        error = np.sqrt(moments.variance) * self._influence(first).scale
        df, null_error = moments.df, 0.0
        if metric.reads is Reads.VALUES and (
            shared := if_equally_good(metric, sample, self._samples[second])
        ):
            null = spread(*shared)
            df = np.minimum(df, null.df * tuned.SEEN_TAILS)
            null_error = np.sqrt(null.variance) * shared[0].scale
        elif metric.reads in OF_RANKS and sample.weights.sampled:
            # A few heavy negatives near the top can carry a ranking's whole variance.
            df = np.minimum(df, moments.effective_n * tuned.SEEN_TAILS)
            if not ignores_prevalence(metric.base or metric):
                error = np.hypot(error, unseen_negatives(metric, sample, self._samples[second]))
        return Paired(difference, error, df, "paired_influence", null_error=null_error)

    def _test_counts(self, first: int, second: int, difference: Values) -> Paired:
        metric = self._metric
        sample, other = (cast(BinarySample, self._samples[index]) for index in (first, second))
        involved = None if np.all(sample.plain()) else _involved_rows(metric, sample)
        moments = spread(self._influence(first), self._influence(second), involved)
        unseen = unseen_disagreement(metric, sample) + unseen_disagreement(metric, other)
        error = np.sqrt(moments.variance + unseen)
        if np.any(agree := moments.squares == 0):
            error = np.where(agree & _same_scores(sample, other), 0.0, error)
        df = moments.design_df
        if sample.clustered and metric.share is None:
            # A metric that weighs both classes rests on the clusters of the rarer, as AUC does.
            df = np.minimum(df, sample.over_clusters(_clusters_by_class).min(axis=0) - 1)
        plain = Paired(difference, error, df, "paired_influence")
        if metric.may_be_infinite:
            logs, p, of_logs = ratios.paired_logs(metric, sample, other, df)
            # Beside a ratio of 0, whose log is only half a row's, the plain test may show more.
            has_zero = self._pooled[[first, second]].min(axis=0) == 0
            by_logs = (error != 0) & ~(has_zero & (plain.p_value() < p))
            logs, p = np.where(by_logs, logs, math.nan), np.where(by_logs, p, math.nan)
            return plain._replace(df=where(by_logs, of_logs, df), exact_p=p, logs=logs)

        def exact() -> Paired:
            rows = mcnemar.discordant_rows(metric, sample, other)
            p = mcnemar.exact_p(rows)
            return Paired(difference, error, math.inf, "mcnemar", p, discordant=rows)

        return either(bool(mcnemar.classes_judged(metric)) and sample.plain(), exact, lambda: plain)

    def _truly_alike(self, first: int, second: int) -> Values:
        """Whether the models err on the same rows, as opposed to a sample too kind to show errors."""
        equal = self._difference(self.values, first, second) == 0
        return equal & self._varies(first) if equal.any() else equal

    def _varies(self, index: int) -> Values:
        """Whether a model's own value would differ in another sample, by more than rounding."""
        if self._replicates is not None:
            return np.nanstd(self._replicates[index]) > 0
        influences = self._influence(index)
        deviation = np.sqrt(among_rows(influences).squares) * influences.scale
        size = 1.0 if self._metric.reads in OF_RANKS else np.abs(self.values[index])
        return deviation > 1e-11 * size

    def _unpaired(self, first: int, second: int, difference: Values) -> Paired:
        """Where pairing shows no variation at all, fall back on each model's own interval."""

        def reach(index: int) -> Values:
            sample, value, method = (
                self._samples[index],
                self._pooled[index],
                methods_for(self._metric)[0],
            )
            lower, upper, *_ = intervals(self._metric, sample, value, method, self._settings)
            return np.maximum(value - lower, upper - value)

        error = np.hypot(reach(first), reach(second)) / critical(self._settings.level)
        return Paired(difference, error, math.inf, "unpaired")


def _clusters_by_class(sample: BinarySample) -> Floats:
    """How many clusters hold a positive, and how many a negative."""
    each, total = Counts(*sample.cluster_counts().counts), sample.cluster_grouping().total
    return np.array([total(each.positives > 0), total(each.negatives > 0)])


def _involved_rows(metric: Metric, sample: BinarySample) -> Influence:
    """1 for the rows of the true classes that a metric of the counts depends on."""
    cells = involved_cells(metric, sample.counts())
    return by_cell(sample, np.concatenate([np.maximum(cells[:2], cells[2:])] * 2))


def _about_even(sample: Sample) -> Values:
    """Whether the independent units are close enough in weight for DeLong's or Obuchowski's test."""
    if not sample.clustered:
        return sample.effective_size() >= tuned.EVEN_UNITS * sample.size()
    squares = sample.over_clusters(
        lambda chunk: chunk.cluster_grouping().total(np.square(chunk.cluster_masses()))
    )
    return sample.mass() / squares * sample.mass() >= tuned.EVEN_UNITS * sample.cluster_count()


def _same_scores(first: BinarySample, second: BinarySample) -> Values:
    """Labels can agree on every row by chance. Scores do so only if they are one model's."""
    if first.prototype.pred.dtype.kind != "f" or first.threshold != second.threshold:
        return False
    return first.total(lambda a, b: a.weights.grouping.total(a.pred != b.pred), 1, second) == 0
