"""Slices that nobody named, in which a model does worse than elsewhere or than a baseline.

Two thirds of the rows choose a few rules, and the rest test them (Cox 1975, Biometrika 62:441-444).
However many rules the search tries, the estimates then owe nothing to its luck, and Bonferroni's
correction has only those few to count.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.comparison.few_rows import separate_limits
from cutline.analysis.comparison.paired import NO_DERIVATIVE
from cutline.analysis.comparison.pairing import Pairing
from cutline.analysis.comparison.pairs import within_range
from cutline.analysis.frames import frame_of
from cutline.analysis.intervals.influence import influence
from cutline.analysis.intervals.methods import default_method
from cutline.analysis.intervals.quantiles import critical, two_sided_p
from cutline.analysis.slices.evidence import bonferroni, large_enough
from cutline.analysis.slices.features import (
    FEWEST_IN_A_RULE,
    Feature,
    feature_of,
    has_unclear_dates,
)
from cutline.analysis.slices.predictions import gives_away_truth, is_prediction
from cutline.analysis.slices.residuals import Departures, rare_together
from cutline.analysis.slices.search import SEARCHED_SHARE, Rule, Search, meeting
from cutline.analysis.slices.weak_metrics import metrics_of_departures, search_metric, usual_metric
from cutline.arrays import Flags, Floats, Integers
from cutline.errors import InputError, listing, quote, warn
from cutline.formulas import Metric
from cutline.inputs.arguments import is_name_list
from cutline.inputs.columns import Column, Key
from cutline.inputs.settings import check_whole
from cutline.inputs.sources import column_names
from cutline.results.weak import WeakSlice, WeakSlices
from cutline.samples.binary import BinarySample
from cutline.samples.multiclass import MulticlassSample
from cutline.samples.sample import Sample
from cutline.studies.study import Part, Study
from cutline.text import joined, say, some

if TYPE_CHECKING:
    import polars as pl

# Metrics with these intervals have no influences, or (ECE) none that say much of a slice's value.
_NO_INFLUENCE = (*NO_DERIVATIVE, "bias_aware")
# With fewer, the held-out rows lack the clusters to test a slice against the rest.
_AMPLE_CLUSTERS = round(2 * tuned.FEWEST_CLUSTERS / (1 - SEARCHED_SHARE))


def _wanted(features: object) -> dict[str, object]:
    """By name, each feature's values or the name of its column."""
    if isinstance(features, str):
        return {features: features}
    if isinstance(features, Mapping):
        return {str(name): values for name, values in features.items()}
    if is_name_list(features):
        return {name: name for name in features}
    if isinstance(features, np.ndarray) and features.ndim == 2:
        return {f"x{index}": values for index, values in enumerate(features.T)}
    if hasattr(features, "columns"):
        return {str(name): features[name] for name in column_names(features, {})}  # type: ignore[index]
    return {str(getattr(features, "name", None) or "x"): features}


def _read(study: Study, wanted: Mapping[str, object]) -> dict[str, Column]:
    keyed: dict[Key, object] = {("features", name): values for name, values in wanted.items()}
    return dict(zip(wanted, study.dataset.more.read(keyed).values(), strict=True))


def _unused_columns(study: Study) -> tuple[dict[str, Column], list[str]]:
    """Those that can be read, and the names of the rest, which must not stop the search."""
    names = study.dataset.more.unused()
    if not names:
        raise InputError(
            "There are no unused columns to search. Evaluate with data=, or pass the features'"
            ' values, as in weak_slices({"age": ages}).'
        )
    try:
        return _read(study, _wanted(names)), []
    except InputError:
        columns: dict[str, Column] = {}
        for name in names:
            with suppress(InputError):
                columns |= _read(study, {name: name})
        if not columns:
            raise
    return columns, [name for name in names if name not in columns]


def _features(study: Study, given: object) -> tuple[list[Feature], list[str]]:
    """The features to search, and notes on the columns that were passed over."""
    columns, unread = (
        _unused_columns(study) if given is None else (_read(study, _wanted(given)), [])
    )
    if not columns:
        raise InputError("No feature was named. Name at least one, or leave the argument out.")
    features, passed, predictions, leaks, notes = [], [], [], [], list[str]()
    for name, column in columns.items():
        feature = feature_of(name, column, study.dataset.weights.copies, named=given is not None)
        if feature is None and given is None and has_unclear_dates(column):
            unread.append(name)
        elif feature is None:
            passed.append(name)
        elif given is None and gives_away_truth(study.dataset, feature):
            leaks.append(name)
        elif given is None and is_prediction(study.dataset, name, column):
            predictions.append(name)
        else:
            features.append(feature)
    if passed:
        notes.append(
            say(
                "Not searched, since too few rows share a value, as with ids and free text: {columns}.",
                columns=some(passed, 20),
            )
        )
    if leaks:
        notes.append(
            say(
                "Not searched, since they give away the truth: {columns}. Name one to search it.",
                columns=some(leaks, 20),
            )
        )
    if predictions:
        notes.append(
            say(
                "Not searched, since they look like another model's output: {columns}. Name one to"
                " search it, or evaluate it as a model and make it the baseline.",
                columns=some(predictions, 20),
            )
        )
    if unread:
        notes.append(
            say(
                "Not searched, since they could not be read (name one to see why): {columns}.",
                columns=some(unread, 20),
            )
        )
    return features, notes


class _Share(NamedTuple):
    """Some of the rows, and with counts, the fraction of each one's copies that is among them."""

    rows: Integers
    fractions: Floats | None = None

    def of(self, whole: Sample) -> Sample:
        sample, fractions = whole.take(self.rows), self.fractions
        if fractions is None:
            return sample
        mass, copies = sample.weights.mass, sample.weights.copies
        assert mass is not None
        assert copies is not None
        dealt = sample.weights._replace(mass=mass * fractions, copies=np.rint(copies * fractions))
        return sample.reweighted(lambda _: dealt)


def _split(study: Study) -> tuple[_Share, _Share]:
    """The rows to search and those to test on. Clusters stay whole, and copies are dealt out."""
    # Not the seed's own stream, which may be the one that simulated the data.
    whole, random = study.whole(), np.random.default_rng([study.settings.seed, 1975])
    copies = whole.weights.copies
    if copies is not None and not whole.clustered:
        dealt = random.binomial(copies.astype(np.int64), SEARCHED_SHARE)
        one, other = (
            _Share(np.flatnonzero(part), (part / copies)[part > 0])
            for part in (dealt, copies - dealt)
        )
        return one, other
    if whole.clustered:
        count = whole.cluster_count()
        first = (random.permutation(count) < SEARCHED_SHARE * count)[whole.clusters()]
    else:
        first = random.random(whole.length) < SEARCHED_SHARE
    return _Share(np.flatnonzero(first)), _Share(np.flatnonzero(~first))


def _worse(metric: Metric) -> int:
    """The sign of a change for the worse."""
    return 1 if metric.direction == "lower" else -1


@np.errstate(all="ignore")
def _losses(study: Study, metric: Metric, models: Sequence[str], samples: list[Sample]) -> Floats:
    """How much each row worsens the metric, or the first model's metric beside the second's."""
    if default_method(*samples[0].suited(metric)) in _NO_INFLUENCE:
        metric = usual_metric(study, models)  # a stand-in for the search; the test is of the metric
    influences = [influence(*sample.suited(metric)) for sample in samples]
    losses, *baseline = (_worse(metric) * each.sample.each_row(each.of) for each in influences)
    if baseline:
        # Influences average 0. A candidate that leads overall has that lead to lose first.
        lead = _worse(metric) * (samples[1].value(metric) - samples[0].value(metric))
        losses = losses - baseline[0] - max(lead, 0) / samples[0].mass()
    if metric.of_question is not None:  # these are the questions' losses, which their rows share
        losses = losses[samples[0].clusters()]
    finite: Floats = np.nan_to_num(losses, posinf=0, neginf=0)
    return finite


class _Test(NamedTuple):
    value: float
    rest: float
    lower: float
    upper: float
    p_value: float


class _Tester(NamedTuple):
    """One model and any baseline, on the rows that the search did not see."""

    study: Study
    metric: Metric
    samples: list[Sample]
    departures: Departures | None = None  # if a slice must also depart from rows with its scores
    shifted: bool = False

    def sides(self, inside: Flags, among: Flags | bool = True) -> list[Sample] | None:
        """The slice and what it is compared with, unless either is too small to test."""
        chosen = (
            [inside & among] * 2 if len(self.samples) == 2 else [inside & among, ~inside & among]
        )
        if not all(rows.any() for rows in chosen):
            return None
        sides = [
            sample.take(np.flatnonzero(rows))
            for sample, rows in zip((self.samples[0], self.samples[-1]), chosen, strict=True)
        ]
        metric = self.metric
        defined = all(
            large_enough(metric, side) and not math.isnan(side.value(metric)) for side in sides
        )
        return sides if defined else None

    def test(self, sides: list[Sample], level: float) -> _Test:
        study, metric = self.study, self.metric
        if len(self.samples) == 2:
            pairing = Pairing(metric, sides, study.settings, False, study.has_one_class_folds)
            paired, (value, rest) = pairing.between(0, 1), pairing.values
            limits, p_value = paired.limits(level), paired.p_value()
        else:
            value, rest = (side.value(metric) for side in sides)
            limits = separate_limits(study, metric, sides, level)
            # The standard error is read off the interval's side toward 0, so that the two agree.
            margin = abs(value - rest - limits[0 if value > rest else 1])
            p_value = two_sided_p(critical(level) * (value - rest) / margin) if margin else math.nan
        lower, upper = limits if metric.counted else within_range(metric, limits)
        return _Test(*map(float, (value, rest, lower, upper, p_value)))

    def is_worse(self, test: _Test, level: float) -> bool:
        if self.metric.direction is None:  # a ratio, which is best at 1
            with np.errstate(divide="ignore"):
                excess = abs(np.log(test.value)) - abs(np.log(test.rest))
        else:
            excess = _worse(self.metric) * (test.value - test.rest)
        return bool(excess > 0) and test.p_value < 1 - level

    def departure(self, inside: Flags) -> float:
        """The p-value of the slice's departure, or 0 if none is asked for."""
        return 0 if self.departures is None else self.departures.p_value(inside, self.shifted)

    def is_weak_among(self, inside: Flags, among: Flags) -> bool:
        """Whether the slice is still weak when only these rows are looked at."""
        level, sides = self.study.settings.level, self.sides(inside, among)
        if sides is None or not self.is_worse(self.test(sides, level), level):
            return False
        if self.departures is None:
            return True
        fewer = Departures(
            cast(BinarySample | MulticlassSample, self.samples[0].take(np.flatnonzero(among)))
        )
        return fewer.p_value(inside[among], self.shifted) < 1 - level


class _Nominee(NamedTuple):
    rule: Rule
    inside: Flags  # among the rows that test it
    sides: list[Sample]
    tester: _Tester


def _mostly_in(inside: Flags, others: Flags) -> bool:
    return bool(2 * np.count_nonzero(inside & others) > inside.sum())


def _unexplained(confirmed: list[tuple[_Nominee, _Test]]) -> list[tuple[_Nominee, _Test]]:
    """Less any departure that vanishes once the rows of the rules after it are set aside."""
    kept, later = confirmed[-1:], np.zeros(1, bool)
    for nominee, test in reversed(confirmed[:-1]):
        later = later | kept[0][0].inside
        if (
            nominee.tester.departures is None
            or _mostly_in(nominee.inside, later)
            or nominee.tester.is_weak_among(nominee.inside, ~later)
        ):
            kept.insert(0, (nominee, test))
    return kept


def _confirmed(nominees: list[_Nominee], level: float) -> list[tuple[_Nominee, _Test]]:
    """Those that pass. Most of a rule's rows must be in no earlier rule, and be weak themselves."""
    confirmed, covered = [], np.zeros(1, bool)
    departures = [(nominee.tester.departure(nominee.inside), nominee) for nominee in nominees]
    # Scores that rank badly also look too low at one end and too high at the other: shifts go last.
    for p_value, nominee in sorted(departures, key=lambda pair: (pair[1].tester.shifted, pair[0])):
        tester = nominee.tester
        if p_value >= 1 - level or _mostly_in(nominee.inside, covered):
            continue
        if not tester.is_worse(test := tester.test(nominee.sides, level), level):
            continue
        # A broken slice also distorts the rates by score, from which sound rows then depart.
        in_doubt = nominee.inside & covered if tester.departures is None else covered
        if in_doubt.any() and not tester.is_weak_among(nominee.inside, ~covered):
            continue
        confirmed.append((nominee, test))
        covered = covered | nominee.inside
    return sorted(_unexplained(confirmed), key=lambda passed: passed[1].p_value)


def _searches(
    study: Study,
    metrics: Sequence[Metric],
    by_departures: bool,
    models: Sequence[str],
    searched: list[Sample],
    held_out: list[Sample],
) -> Iterator[tuple[Floats, _Tester]]:
    """The losses of each search to be made for one model, and what tests its rules."""
    if not by_departures:
        yield _losses(study, metrics[0], models, searched), _Tester(study, metrics[0], held_out)
        return
    seen, unseen = (
        Departures(cast(BinarySample | MulticlassSample, each[0])) for each in (searched, held_out)
    )
    for metric, shifted in zip(metrics, (False, True), strict=False):
        tested = [rare_together(held_out[0], seen.largest)] if shifted else held_out
        for losses in seen.losses(shifted):
            yield losses, _Tester(study, metric, tested, unseen, shifted)


def _rule_text(rule: Rule) -> str:
    first, *second = (condition.text() for condition in rule)
    return say("{one} and {other}", one=first, other=second[0]) if second else joined([first])


def _models(study: Study, model: object, baseline: object) -> tuple[list[str], list[str]]:
    """The models to search, and the baseline if there is one."""
    baselines = [] if baseline is None else [study.model(str(baseline))]
    models = [part.model for part in study.parts(model, None) if part.model not in baselines]
    if not models:
        raise InputError(
            "The baseline {baseline} needs another model to be compared with. The models are "
            "{models}.",
            baseline=quote(baseline),
            models=listing(study.models),
        )
    return models, baselines


def weak_slices(
    study: Study,
    features: object = None,
    metric: str | None = None,
    model: object = None,
    baseline: str | None = None,
    top: int = 5,
) -> WeakSlices:
    """The work of `Evaluation.weak_slices`, which documents the arguments."""
    study.require_rows("The search for weak slices")
    top, (models, baselines) = check_whole("top", top, 1, 100), _models(study, model, baseline)
    metric = metric or next(iter(study.settings.metrics or ()), None)
    departing = [] if metric or baselines else metrics_of_departures(study, models)
    chosen = search_metric(
        study, departing[0].name if departing else metric, models + baselines, bool(baselines)
    )
    metrics = departing or [chosen]
    binned, notes = _features(study, features)
    wholes = {name: study.sample(Part(name, None)) for name in models + baselines}
    searched, held_out = _split(study)
    enough = study.whole().distinct_size() >= 4 * FEWEST_IN_A_RULE and all(
        len(share.rows) for share in (searched, held_out)
    )
    if not enough:
        notes.append(say("There is too little data to search."))
    elif (
        study.whole().clustered
        and (clusters := int(study.whole().cluster_count())) < _AMPLE_CLUSTERS
    ):
        notes.append(
            say(
                "There are too few clusters ({clusters}) to confirm most rules, however many rows they"
                " hold. If they are blocks of time, make them shorter, as with --bins cluster=hour.",
                clusters=clusters,
            )
        )

    nominated: dict[str, list[_Nominee]] = {}
    screened = False
    for name in models if binned and enough else []:
        compared = [name, *baselines]
        samples = [searched.of(wholes[each]) for each in compared]
        if math.isnan(samples[0].value(chosen)):
            continue
        tested, nominated[name] = [held_out.of(wholes[each]) for each in compared], []
        for losses, tester in _searches(study, metrics, bool(departing), compared, samples, tested):
            search = Search(binned, searched.rows, samples[0], losses)
            screened |= search.screened
            for rule in search.rules(top):
                if sides := tester.sides(inside := meeting(rule, held_out.rows)):
                    nominated[name].append(_Nominee(rule, inside, sides, tester))
    if screened:
        notes.append(
            say("The columns are many, so rules use only those that showed the most on their own.")
        )

    tests = sum(map(len, nominated.values()))
    level = bonferroni(study.settings.level, tests)
    slices = [
        WeakSlice(
            name,
            _rule_text(nominee.rule),
            study.whole().take(np.flatnonzero(meeting(nominee.rule))).distinct_size(),
            nominee.tester.metric.name,
            test.value,
            test.rest,
            test.value - test.rest,
            test.lower,
            test.upper,
            min(tests * test.p_value, 1.0),
            nominee.sides[0].distinct_size(),
            next(iter(baselines), None),
        )
        for name, nominees in nominated.items()
        for nominee, test in _confirmed(nominees, level)[:top]
    ]
    return WeakSlices(
        tuple(slices),
        tuple(each.name for each in metrics),
        bool(departing),
        len(departing) > 1 and study.task.scores_each_class,
        {name: float(sample.value(chosen)) for name, sample in wholes.items()},
        next(iter(baselines), None),
        tuple(feature.name for feature in binned),
        study.settings.level,
        tuple(notes),
    )


def table_of(result: WeakSlices) -> "pl.DataFrame":
    """A table has no place for the notes, so they are warnings."""
    for note in result.notes:
        warn(note)
    return frame_of(result.slices, WeakSlice)


def by_default(study: Study, models: Sequence[str]) -> WeakSlices | None:
    """The search of the unused columns, or None where there are none or it cannot be made."""
    with suppress(InputError):
        result = weak_slices(study, model=list(models))
        return result if result.columns else None
    return None
