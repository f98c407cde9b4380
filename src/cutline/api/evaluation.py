"""The questions that an evaluation answers. Each imports its own analysis, for a quick start."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Literal, TypeAlias

from cutline.analysis.selection import MetricNames
from cutline.analysis.tables.estimates import estimate
from cutline.analysis.tables.metrics import metric_table
from cutline.api.estimate import as_asked
from cutline.api.kinds import BinStrategy, CalibrationMethod, CurveKind, IntervalMethod, TableName
from cutline.api.shown import Printable, Screen
from cutline.arrays import ArrayLike, Label
from cutline.inputs.predictions import check_threshold
from cutline.inputs.settings import check_whole
from cutline.results.estimate import Estimate
from cutline.studies.study import EVERY, Part, Study

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

    from cutline.api.abstention import Abstention
    from cutline.api.calibrator import Calibrator
    from cutline.api.choice import Choice
    from cutline.api.gate import Gate
    from cutline.api.labels import LabelChoice
    from cutline.api.paper import PaperTable
    from cutline.api.plan import Plan
    from cutline.results.charts import PlotKind
    from cutline.views.content.document import Document

Models: TypeAlias = str | Sequence[str] | None  # None for all
Slices: TypeAlias = Label | EllipsisType | None  # None for the whole data; `...` for each slice too
# Left out, it is `...`. None is refused, since that is the threshold of a choice that failed.
Thresholds: TypeAlias = "float | str | Iterable[float | str] | Choice | EllipsisType"


class Evaluation(Printable):
    """One or more models on the same rows. Make one with `evaluate`, and print it for a summary.

    Tables are Polars frames, and `show` lays any of them out for reading. Their methods share:

    - `model`: a name or a list of names. By default, all.
    - `slice`: a name, or None for the whole data alone. By default, the whole data and each slice.
    """

    def __init__(self, study: Study) -> None:
        self._study = study

    @property
    def task(self) -> str:
        """The kind of problem, such as "binary" or "regression"."""
        return self._study.task.name

    @property
    def models(self) -> list[str]:
        """The models' names, in the order given."""
        return list(self._study.models)

    @property
    def slices(self) -> list[str]:
        """The names of the slices that `by` made."""
        return list(self._study.slices)

    @property
    def classes(self) -> list[Label]:
        """The classes or labels. For a binary task, the negative class and then the positive."""
        return list(self._study.dataset.classes)

    @property
    def notes(self) -> list[str]:
        """What was done to the input, such as rows dropped."""
        from cutline.views.language import translate

        return [translate(note, self._lang) for note in self._study.dataset.notes]

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that were read, if any."""
        return self._study.dataset.files

    def show(
        self,
        table: TableName = "evaluate",
        *arguments: object,
        digits: int | None = None,
        **options: object,
    ) -> Screen:
        """A table as the command line shows it: text when printed, and HTML in a notebook.

        | `table` | Takes the arguments of |
        |---|---|
        | evaluate, metrics | `metrics` |
        | thresholds, gains, predictions, compare, gate | the method of that name |
        | confusion, residuals, worst, folds, leaderboard | the method of that name |
        | classes, confused, scores | `per_class`, `most_confused`, `scores_by_class` |
        | roc, pr, det, gain, lift | `curve` |
        | calibration, reliability | `calibration` |
        | brier, net-benefit | `brier_decomposition`, `net_benefit` |
        | gaps | `gaps` |
        | weak_slices | `weak_slices` |
        | calibrate, smooth | `calibrate`, `calibration_curve` |
        | choose, abstain, paper | `choose_threshold`, `choose_abstention`, `paper_table` |

        Args:
            table: The command line's name for the table. By default, the summary.
            *arguments: Passed to the table's method.
            digits: The number of decimals: 4, or 3 for a paper.
            **options: Passed to the table's method.

        Returns:
            A screen, which says what it leaves out of a long table. Its `table()` has every row.

        Examples:
            >>> ev = cutline.evaluate([0, 1, 1, 0], [0.2, 0.9, 0.4, 0.6])
            >>> print(ev.show("thresholds", at=[0.3, 0.5], metrics="recall", digits=2))
            model
            Threshold  TP  FP  FN  TN  Recall
            ─────────────────────────────────
                  0.3   2   1   0   1    1.00
                  0.5   1   1   1   1    0.50
        """
        from cutline.api.screens import screen_of

        return screen_of(self, self._study, table, digits, arguments, options)

    def metric(
        self,
        name: str,
        model: str | None = None,
        *,
        slice: Label | None = None,
        interval: IntervalMethod | None = "auto",
        resamples: int = 1_000,
    ) -> Estimate:
        """One metric of one model.

        Args:
            name: The metric's name or alias; `list_metrics` has them all.
            model: The model, if there are several.
            slice: A slice, rather than the whole data.
            interval: The interval's method, or None to skip it.
            resamples: How many, for the bootstrap.

        Returns:
            The value with its confidence interval. It formats and compares as a number.

        Examples:
            >>> auc = cutline.evaluate([0, 1, 1, 0], [0.2, 0.9, 0.4, 0.6]).metric("roc_auc")
            >>> f"{auc:.2f}", auc > 0.5
            ('0.75', True)
        """
        study = self._study
        one = estimate(study, name, study.model(model), study.slice(slice), interval, resamples)
        return as_asked(one, name, self._lang)

    def metrics(
        self,
        names: MetricNames = None,
        *,
        model: Models = None,
        slice: Slices = EVERY,
        interval: IntervalMethod | None = "auto",
        resamples: int = 1_000,
    ) -> "pl.DataFrame":
        """Several metrics, with their confidence intervals.

        Args:
            names: The metrics. By default, the task's usual ones.
            model: The model or models.
            slice: One slice, or None for the whole data alone.
            interval: The method, or None to skip. Metrics that it does not suit keep their default.
            resamples: How many, for the bootstrap.

        Returns:
            A row for each model, slice and metric, with the fields of an `Estimate`.

        Examples:
            >>> ev = cutline.evaluate([1.0, 2.5, 4.0], [1.5, 2.5, 3.0])
            >>> ev.metrics(["mae", "max_error"]).select("metric", "value").rows()
            [('mae', 0.5), ('max_error', 1.0)]
        """
        return metric_table(self._study, names, model, slice, interval, resamples)

    def per_class(
        self,
        names: MetricNames = None,
        *,
        model: Models = None,
        slice: Slices = EVERY,
        interval: IntervalMethod | None = "auto",
        resamples: int = 1_000,
    ) -> "pl.DataFrame":
        """Binary metrics for each class or label against the rest.

        Args:
            names: The metrics. By default precision, recall, F1 and, with scores by class, ROC AUC.
            model: The model or models.
            slice: One slice, or None for the whole data alone.
            interval: The intervals' method, or None to skip them.
            resamples: How many, for the bootstrap.

        Returns:
            The table of `metrics` with a `class` column. `n` counts the class's own rows.
        """
        return metric_table(self._study, names, model, slice, interval, resamples, per_class=True)

    def confusion(
        self,
        normalize: Literal["true", "pred", "all"] | None = None,
        *,
        model: Models = None,
        slice: Slices = EVERY,
    ) -> "pl.DataFrame":
        """The confusion matrix, in long form.

        Args:
            normalize: Add each cell's `share` of its true class, its predicted class or all rows.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            The `count` of each `truth` and `predicted` class; in a multilabel task, of each label.

        Examples:
            >>> ev = cutline.evaluate([0, 1, 1], [0.2, 0.9, 0.4])
            >>> ev.confusion().select("truth", "predicted", "count").rows()
            [(0, 0, 1), (0, 1, 0), (1, 0, 1), (1, 1, 1)]
        """
        from cutline.analysis.tables import confusion

        return confusion.confusion_table(self._study, self._study.parts(model, slice), normalize)

    def most_confused(
        self, n: int = 10, *, model: Models = None, slice: Slices = EVERY
    ) -> "pl.DataFrame":
        """The commonest mistakes between classes.

        Args:
            n: How many, for each model and slice.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            Each `truth` and `predicted` class, with its `count` and its `share` of the true class.
        """
        from cutline.analysis.tables import confusion

        return confusion.most_confused(self._study, self._study.parts(model, slice), n)

    def thresholds(
        self,
        at: Thresholds = ...,
        *,
        metrics: MetricNames = None,
        points: int | None = None,
        model: Models = None,
        slice: Slices = EVERY,
    ) -> "pl.DataFrame":
        """What happens at each threshold.

        Args:
            at: The thresholds; by default every distinct score. A `Choice` brings its own model
                and slice.
            metrics: The metrics of the counts to add.
            points: Keep only about this many scores, evenly through each class.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            A row for each `threshold`, with `tp`, `fp`, `fn`, `tn` and a column for each metric.

        Examples:
            >>> ev = cutline.evaluate([0, 1, 1, 0], [0.2, 0.9, 0.4, 0.6])
            >>> ev.thresholds([0.3, 0.5])["recall"].to_list()
            [1.0, 0.5]
        """
        from cutline.analysis.thresholds import curves

        parts, thresholds = self._at(at, model, slice)
        return curves.threshold_table(self._study, parts, thresholds, metrics, points)

    def curve(
        self,
        kind: CurveKind = "roc",
        *,
        points: int | None = None,
        band: bool = False,
        model: Models = None,
        slice: Slices = EVERY,
    ) -> "pl.DataFrame":
        """The points of a curve.

        Args:
            kind: ROC, precision-recall, detection error trade-off, cumulative gain or lift.
            points: Keep only about this many.
            band: Add each point's own confidence intervals.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            The `threshold`, x and y of each point, from flagging the fewest rows to the most.
        """
        from cutline.analysis.thresholds import curves

        return curves.curve(self._study, self._study.parts(model, slice), kind, points, band)

    def gains(
        self, bins: int = 10, *, model: Models = None, slice: Slices = EVERY
    ) -> "pl.DataFrame":
        """The decile table of gains, lift and KS, from the rows most likely to be positive down.

        Args:
            bins: How many, with equal shares of the rows by weight. Equal scores stay together, in
                the bin of their middle rank, so there may be fewer. Each slice has its own bins.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            Each `bin` with its `min_score`, `max_score`, `n` rows, weighted `positives` and
            `negatives`, their `rate` and its `lift`. Down to the bin's end: `cum_share_rows`,
            `cum_share_positives` (the gain), `cum_share_negatives`, `cum_lift`, and `ks`, the
            share of positives less that of negatives. Each estimate has `_lower` and `_upper`
            limits, which are for that range of scores.

        Examples:
            >>> ev = cutline.evaluate([0, 0, 1, 0], [0.2, 0.6, 0.9, 0.4])
            >>> ev.gains(2).select("min_score", "rate", "lift").rows()
            [(0.6, 0.5, 2.0), (0.2, 0.0, 0.0)]
        """
        from cutline.analysis.tables.gains import gains_table

        return gains_table(self._study, bins, model, slice)

    def predictions(self, threshold: Thresholds = ..., *, model: Models = None) -> "pl.DataFrame":
        """What each model predicts for each row.

        Args:
            threshold: One or several, rather than the evaluation's. A `Choice` brings its own
                model and slice.
            model: The model or models.

        Returns:
            Each `row` by its position in the input, with its `truth` and what was `predicted`.
        """
        from cutline.analysis.tables import rows
        from cutline.api.choice import Choice

        slice = threshold.slice if isinstance(threshold, Choice) else None
        return rows.predictions(self._study, *self._at(threshold, model, slice))

    def worst(self, n: int = 10, *, model: Models = None, slice: Slices = None) -> "pl.DataFrame":
        """The rows that each model got most wrong.

        Args:
            n: How many, for each model.
            model: The model or models.
            slice: A slice, rather than the whole data.

        Returns:
            Rows like those of `predictions`, the worst first.
        """
        from cutline.analysis.tables import rows

        return rows.worst(self._study, self._study.parts(model, slice), n)

    def residuals(self, *, model: Models = None, slice: Slices = EVERY) -> "pl.DataFrame":
        """How truth − prediction is distributed.

        Args:
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            For each model and slice: the mean, the box statistics and the number of outliers.
        """
        from cutline.analysis.tables import distributions

        return distributions.residuals(self._study, self._study.parts(model, slice))

    def scores_by_class(self, *, model: Models = None, slice: Slices = EVERY) -> "pl.DataFrame":
        """How the scores of each true class are distributed.

        Args:
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            For each model, slice and class: the box statistics and the number of outliers.
        """
        from cutline.analysis.tables import distributions

        return distributions.scores_by_class(self._study, self._study.parts(model, slice))

    def folds(self, names: MetricNames = None, *, model: Models = None) -> "pl.DataFrame":
        """The scores of each cross-validation fold.

        Args:
            names: The metrics. By default, the task's usual ones.
            model: The model or models.

        Returns:
            Each fold's `test` score, and its `train` score where that is known.
        """
        from cutline.analysis.comparison import folds
        from cutline.analysis.frames import frame_of
        from cutline.results.comparison import FoldScore

        parts = self._study.parts(model, None)
        return frame_of(folds.fold_scores(self._study, names, parts), FoldScore)

    def leaderboard(self, metric: str | Sequence[str] | None = None) -> "pl.DataFrame":
        """The models from best to worst.

        Args:
            metric: The metric or metrics to rank by. By default, the task's usual one.

        Returns:
            Each model's train and test scores, and a verdict against the best. The first model's
            interval is widened for its having been picked from `picked_from` models.
        """
        from cutline.analysis.comparison import folds
        from cutline.analysis.frames import frame_of
        from cutline.results.comparison import Standing

        names = [metric] if isinstance(metric, str) or not isinstance(metric, Sequence) else metric
        standings = [row for name in names for row in folds.leaderboard(self._study, name)]
        return frame_of(standings, Standing)

    def compare(
        self,
        metric: MetricNames = None,
        *,
        model: Models = None,
        slice: Slices = EVERY,
        cost: Mapping[str, float | str | ArrayLike] | None = None,
        method: Literal["auto", "bootstrap"] = "auto",
        resamples: int = 1_000,
    ) -> "pl.DataFrame":
        """Test each pair of models on the same rows. `show("compare")` leads with the verdict.

        Args:
            metric: The metric or metrics. By default, the task's usual one.
            model: The models, if not all.
            slice: One slice, or None for the whole data alone.
            cost: Compare on the cost per row instead, given as for `choose_threshold`. Each model
                is at its own cheapest threshold, and the test allows for that tuning. The table
                gains each model's threshold and its expected cost.
            method: The test that suits the metric, or the paired bootstrap.
            resamples: How many, for the bootstrap.

        Returns:
            For each pair, `first` minus `second` with its interval, its p-value before and after
            Holm's adjustment, and a `verdict` on the first. For scores with no truth, also its
            `wins`, `ties` and `losses`.

        Examples:
            >>> y = [0, 1] * 20
            >>> ev = cutline.evaluate(y, {"right": y, "always 1": [1] * 40})
            >>> ev.compare("accuracy").select("first", "difference", "verdict").rows()
            [('right', 0.5, 'better')]
        """
        from cutline.analysis.comparison import costs, pairs
        from cutline.analysis.frames import frame_from
        from cutline.results.comparison import CostDifference, Difference

        study = self._study
        models, scopes = [part.model for part in study.parts(model, None)], study.scopes(slice)
        if cost is not None:
            columns = costs.compare_costs(study, cost, metric, method, models, scopes)
            return frame_from(columns, CostDifference)
        return frame_from(
            pairs.compare(study, metric, models, scopes, method, resamples), Difference
        )

    def gaps(
        self, metric: MetricNames = None, *, reference: Label | None = None, model: Models = None
    ) -> "pl.DataFrame":
        """Test each slice against a reference: for fairness, drift, or two cohorts.

        Args:
            metric: The metric or metrics. By default, the task's usual one.
            reference: The slice to compare with. By default, the unweighted mean of the other
                slices, leaving out those too small to test.
            model: The models, if not all.

        Returns:
            For each model, metric and slice but the reference: its `value`, the `difference` from
            `reference_value` (slice minus reference) with `lower` and `upper`, the `ratio` with
            `ratio_lower` and `ratio_upper`, the p-value before and after Holm's adjustment over the
            slices, and a `verdict` on the slice. One too small to test has a p-value of NaN.

        Examples:
            >>> y, region = [1, 0] * 100, ["north"] * 100 + ["south"] * 100
            >>> ev = cutline.evaluate(y, [0] * 50 + y[50:], by=region)
            >>> ev.gaps("recall", reference="south").select("slice", "ratio", "verdict").rows()
            [('north', 0.5, 'worse')]
        """
        from cutline.analysis.slices.gaps import gap_table

        models = [part.model for part in self._study.parts(model, None)]
        return gap_table(self._study, metric, models, reference)

    def weak_slices(
        self,
        features: "str | Sequence[str] | Mapping[str, ArrayLike] | ArrayLike | None" = None,
        *,
        metric: str | None = None,
        model: Models = None,
        baseline: str | None = None,
        top: int = 5,
    ) -> "pl.DataFrame":
        """Search for rules of one or two conditions under which a model does significantly worse.

        A random two thirds of the rows choose the rules, and the rest test and estimate them.

        Args:
            features: Names of columns of `data`, a dict of values by name, a frame or a matrix.
                By default, the unused columns; a warning names those passed over: ids, free text
                and other models' predictions.
            metric: Any metric with a direction. By default accuracy, or MAE for regression. If one
                class has over 80% of the rows, scores are searched by ROC AUC and the O/E ratio,
                for slices whose outcomes differ from those of other rows with the same scores.
                Labels then get balanced accuracy, as may a search against a baseline.
            model: The model or models.
            baseline: Find where the other models lose to this one, rather than to their own
                results on the rest of the rows.
            top: The most rules for each model.

        Returns:
            A row for each `rule` found, with the `n` rows that meet it. `value` is the metric in
            the slice and `rest` on the other rows, or the baseline's in the slice. Both come from
            the held-out third (`n_tested` rows of the slice), as do their `difference`, its limits
            and `p_adjusted`.

        Examples:
            >>> device = ["phone", "laptop", "tablet"] * 200
            >>> ev = cutline.evaluate([1, 1, 1, 0, 0, 0] * 100, [1, 1, 0, 0, 0, 1] * 100)
            >>> ev.weak_slices({"device": device}).select("rule", "n", "value", "rest").rows()
            [('device = tablet', 200, 0.0, 1.0)]
        """
        from cutline.analysis.slices import weak

        return weak.table_of(weak.weak_slices(self._study, features, metric, model, baseline, top))

    def choose_threshold(
        self,
        maximize: str | None = None,
        *,
        minimize: str | None = None,
        require: str | Sequence[str] | None = None,
        cost: Mapping[str, float | str | ArrayLike] | None = None,
        observed: bool = False,
        model: str | None = None,
        slice: Label | None = None,
    ) -> "Choice | LabelChoice":
        """The best threshold for a metric or a cost, under any requirements.

        In a multilabel task each label gets its own, and the labels' promises hold together.

        Args:
            maximize: A metric of the counts to make as high as possible.
            minimize: One to make as low as possible.
            require: Such as "precision>=0.9" or "flagged<=100". Each is promised to hold on new
                data, at the evaluation's confidence level, for all its models at once.
            cost: The cost of each cell, to minimise in total: {"fp": 1, "fn": "amount"}. A cost
                is a number, a column's name, or a value for each row.
            observed: Meet the requirements on this sample only, which promises nothing.
            model: The model. By default, the best of those that have scores is picked too.
            slice: A slice to choose for, rather than the whole data. The promises for all the
                slices hold at once.

        Returns:
            The model and threshold, with what to expect of them. It is false, and its threshold
            is None, when no threshold meets the requirements.

        Examples:
            >>> ev = cutline.evaluate([0, 1, 1, 0], [0.2, 0.9, 0.4, 0.6])
            >>> ev.choose_threshold("f1").threshold
            0.4
        """
        from cutline.analysis.thresholds.goals import goal
        from cutline.api.choice import choice_of
        from cutline.api.labels import label_choice_of

        aim = goal(self._study, maximize, minimize, require, cost, observed)
        choose = label_choice_of if self._study.task.several_labels else choice_of
        return choose(self._study, aim, model, slice)

    def choose_abstention(
        self,
        require: str,
        *,
        observed: bool = False,
        model: str | None = None,
        slice: Label | None = None,
    ) -> "Abstention":
        """Answer as many rows as possible while meeting a requirement on those answered.

        Args:
            require: A least accuracy, such as "accuracy>=0.95". It is promised to hold on new
                data, at the evaluation's confidence level, for all its models at once.
            observed: Meet the requirement on this sample only, which promises nothing.
            model: The model. By default, the one that can answer most is picked too.
            slice: A slice to choose for, rather than the whole data.

        Returns:
            A band between two thresholds for two classes, or a level of confidence for more. It
            is false when none meets the requirement.

        Examples:
            >>> ev = cutline.evaluate([0, 0, 1, 0, 1, 1] * 50, [0.1, 0.2, 0.5, 0.5, 0.8, 0.9] * 50)
            >>> ev.choose_abstention("accuracy>=0.95").predict([0.1, 0.5, 0.9]).tolist()
            [0, None, 1]
        """
        from cutline.api.abstention import abstention_of

        return abstention_of(self._study, require, observed, model, slice)

    def rows_needed(
        self,
        metric: str | None = None,
        *,
        width: float | None = None,
        difference: float | None = None,
        power: float = 0.8,
        model: str | Sequence[str] | None = None,
        slice: object = None,
    ) -> "Plan":
        """How many rows like these give an interval of some width, or tell two models apart.

        Args:
            metric: The metric. By default, the one that models are compared on.
            width: The width wanted of its interval: upper minus lower.
            difference: Instead, a true difference between two models that `compare` should show.
            power: The chance of showing that difference.
            model: The model for a width. For a difference, the pair; by default the two best.
            slice: A slice to plan for, rather than the whole data.

        Returns:
            The `rows` needed in all, and the `clusters` that hold them where there are clusters.

        Examples:
            >>> ev = cutline.evaluate([1] * 100, [1] * 80 + [0] * 20)
            >>> ev.rows_needed("recall", width=0.05).rows
            982
        """
        from cutline.analysis import planning
        from cutline.analysis.cautions import of_design
        from cutline.analysis.selection import listed_names, typed_names
        from cutline.api.plan import Plan

        size = planning.rows_needed(self._study, metric, width, difference, power, model, slice)
        return Plan(
            size,
            self._study.task.unit,
            self._study.settings.level,
            self._lang,
            of_design(self._study),
            typed_names(listed_names(self._study, metric)),
        )

    def gate(
        self,
        baseline: str | None = None,
        candidate: str | None = None,
        metric: str | Sequence[str] | None = None,
        *,
        margin: float | Mapping[str, float] = 0.0,
        require: str | Sequence[str] | None = None,
        require_each: str | Sequence[str] | None = None,
        observed: bool = False,
    ) -> "Gate":
        """Whether the candidate may be released: "pass", "fail" or "inconclusive".

        Args:
            baseline: The model in use. Without one, only the requirements are checked.
            candidate: The model that would replace it.
            metric: The metric or metrics to judge by. By default, the task's usual one, with a
                guard on what the models decide at their thresholds.
            margin: How much worse the candidate may be, for all metrics or by metric.
            require: Such as "recall>=0.9", of the candidate on the whole data.
            require_each: The same, in every slice.
            observed: Judge requirements by this sample's values, not by confidence bounds.

        Returns:
            The verdict with every check behind it. It is true only when the gate passed.

        Examples:
            >>> y = [0, 1] * 20
            >>> ev = cutline.evaluate(y, {"old": y, "new": [1] * 40})
            >>> ev.gate("old", "new", margin=0.01).verdict
            'fail'
        """
        from cutline.analysis.comparison.policy import policy
        from cutline.api.gate import gate_of

        study = self._study
        checked = policy(
            study, baseline, candidate, metric, margin, require, require_each, observed
        )
        return gate_of(study, checked, metric)

    def calibration(
        self,
        bins: int = 10,
        *,
        strategy: BinStrategy = "uniform",
        model: Models = None,
        slice: Slices = EVERY,
    ) -> "pl.DataFrame":
        """The reliability table: whether probabilities mean what they say.

        Args:
            bins: How many bins.
            strategy: "uniform" for equal widths; "quantile" for equal shares of the rows, which
                suit rare events.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            For each bin, the mean `predicted` probability and the `observed` rate with its interval.
        """
        from cutline.analysis.calibration import reliability

        return reliability.reliability(self._study, self._study.parts(model, slice), bins, strategy)

    def calibration_curve(self, *, model: Models = None, slice: Slices = EVERY) -> "pl.DataFrame":
        """The smooth calibration curve, whose mean distance from the diagonal is the metric `ici`.

        Args:
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            At each `predicted` probability, the smoothed `observed` rate with its own interval.
        """
        from cutline.analysis.calibration.curve import calibration_curve

        return calibration_curve(self._study, self._study.parts(model, slice))

    def calibrate(
        self,
        method: CalibrationMethod = "auto",
        *,
        model: str | None = None,
        slice: Label | None = None,
    ) -> "Calibrator":
        """Fit a map from a model's scores to probabilities that mean what they say.

        Args:
            method: "platt" or "isotonic" for two classes, and "temperature" for several. By
                default, whichever has the least cross-fitted log loss, or "none" if none helps.
            model: The model, if there are several.
            slice: A slice to fit to, rather than the whole data.

        Returns:
            The calibrator, fitted to every row, with what it does to rows that it did not see.

        Examples:
            >>> ev = cutline.evaluate([0, 0, 0, 1, 0, 1, 1, 1], [-3.0] * 4 + [3.0] * 4)
            >>> ev.calibrate("isotonic").apply([-3.0, 3.0]).tolist()
            [0.25, 0.75]
        """
        from cutline.api.calibrator import calibrator_of

        return calibrator_of(self._study, method, model, slice)

    def brier_decomposition(self, *, model: Models = None, slice: Slices = EVERY) -> "pl.DataFrame":
        """The parts of the Brier score, by isotonic regression.

        Args:
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            For each model and slice, `brier` = `miscalibration` − `discrimination` + `uncertainty`.
        """
        from cutline.analysis.calibration import reliability

        return reliability.brier_decomposition(self._study, self._study.parts(model, slice))

    def net_benefit(
        self, at: Thresholds = ..., *, model: Models = None, slice: Slices = EVERY
    ) -> "pl.DataFrame":
        """The decision curve.

        Args:
            at: The risks at which one would act, rather than an even grid of them.
            model: The model or models.
            slice: One slice, or None for the whole data alone.

        Returns:
            The net benefit of acting at each `risk`, beside that of treating all.
        """
        from cutline.analysis.calibration import reliability

        return reliability.net_benefit(self._study, *self._at(at, model, slice))

    def paper_table(
        self,
        names: MetricNames = None,
        *,
        model: Models = None,
        slice: Slices = EVERY,
        interval: IntervalMethod | Mapping[str, IntervalMethod | None] | None = "auto",
        resamples: int = 1_000,
        digits: int = 3,
    ) -> "PaperTable":
        """Estimates with intervals, laid out for a paper.

        Args:
            names: The metrics. "sensitivity" and "ppv" keep those names.
            model: The model or models.
            slice: One slice, or None for the whole data alone.
            interval: The intervals' method, or None to skip them. A dict gives one by metric, as in
                `{"auc": "delong", "*": "clopper_pearson"}`, where "*" stands for the others.
            resamples: How many, for the bootstrap.
            digits: The number of decimals.

        Returns:
            The table, with the sentences for a methods section.
        """
        from cutline.analysis.tables.paper import paper
        from cutline.api.paper import PaperTable

        result = paper(self._study, names, model, slice, interval, resamples)
        return PaperTable(result, check_whole("digits", digits, 0, 15), self._lang)

    def cautions(self) -> list[str]:
        """What should give a reader pause, such as too few positives or a weak slice.

        Returns:
            A sentence for each, in the evaluation's language.
        """
        from cutline.analysis.cautions import findings
        from cutline.views.content.cautions import caution
        from cutline.views.content.units import text_in
        from cutline.views.language import translate

        unit, sentences = self._study.task.unit, map(caution, findings(self._study))
        return [str(translate(text_in(unit, text), self._lang)) for text in sentences]

    def plot(
        self,
        kind: "PlotKind | None" = None,
        *,
        ax: "Axes | Iterable[Axes] | None" = None,
        model: Models = None,
        slice: Label | None = None,
        metric: str | None = None,
        band: bool | None = None,
        interval: IntervalMethod | None = "auto",
        size: float | tuple[float, float] | None = None,
    ) -> "Axes":
        """Draw a plot in your matplotlib style, with the models overlaid or in a panel each.

        Args:
            kind: roc, pr, thresholds, confusion, calibration, scores, det, gain, lift, decision,
                compare, slices, trend, residuals, predicted or box. By default, the task's usual one.
            ax: The matplotlib Axes to draw on, rather than a new figure's; or one for each model.
            model: The model or models to draw.
            slice: A slice to draw, rather than the whole data.
            metric: The metric of a compare, slices or trend plot.
            band: Whether roc, calibration and trend plots have confidence bands. By default, they
                do for a few models.
            interval: The method for the AUC's interval in the roc plot's legend, or None for none.
            size: A new figure's width in inches, or its width and height.

        Returns:
            The Axes drawn on, or the first of them where there are several panels.
        """
        from cutline.api.pictures import plot

        return plot(
            self._study, kind, self._study.parts(model, slice), metric, ax, band, size, interval
        )

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        metrics: MetricNames = None,
        title: str | None = None,
        rows: bool = False,
    ) -> Path:
        """Write a report as one HTML file that works offline.

        Args:
            path: The file to write. An input, or a file of another kind, is never written over.
            metrics: The metrics to show. By default, the task's usual ones.
            title: The page's heading.
            rows: Let it hold raw rows: the worst ones, and each row's dot in plots. Reports
                of scores with no truth, and of rankings, hold none.

        Returns:
            The path written.
        """
        from cutline.api.pictures import report
        from cutline.views.render.files import check_destination, write_whole

        target = check_destination(path, self._study.dataset.files)
        return write_whole(target, report(self._study, metrics, title, rows).encode())

    def _at(self, at: Thresholds, model: Models, slice: Slices) -> tuple[list[Part], object]:
        """The parts and thresholds meant, or None if none was given. A choice brings its parts."""
        from cutline.api.choice import Choice

        if at is None or isinstance(at, Choice):
            check_threshold(None if at is None else at.threshold, "The threshold")
        if not isinstance(at, Choice):
            return self._study.parts(model, slice), None if at is ... else at
        if model is None and len(self._study.models) > 1:
            model = at.model
        if slice is EVERY and at.slice is not None:
            slice = at.slice
        return self._study.parts(model, slice), at

    @property
    def _lang(self) -> str:
        return self._study.settings.lang

    def _document(self) -> "Document":
        return self.show()._document()
