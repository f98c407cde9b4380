"""One model's search for a threshold: the choice, and the same choice repeated on resamples."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.comparison.refitting import pooled_intervals, refitting_inflation
from cutline.analysis.intervals.bootstrap import percentiles
from cutline.analysis.intervals.methods import methods_for
from cutline.analysis.intervals.variance import inflation
from cutline.analysis.thresholds.candidates import Candidates, Rule, cost_per_row, objective
from cutline.analysis.thresholds.costs import cost_limits
from cutline.analysis.thresholds.goals import Goal
from cutline.analysis.thresholds.prevalence import rescaling, with_rates
from cutline.analysis.thresholds.shortlist import Listed, Thresholds
from cutline.arrays import Floats, Integers
from cutline.errors import InputError
from cutline.formulas import Metric, lookup
from cutline.inputs.predictions import Kind
from cutline.samples.binary import BinarySample
from cutline.samples.prevalence import for_inference, known_prevalence
from cutline.studies.study import Part, Study
from cutline.summaries.counts import Counts
from cutline.text import say

_MOST_CANDIDATES = 300  # in a resample, on each of three scales
_LARGEST_GROWTH = 10_000


class Resampled(NamedTuple):
    """The choice repeated on each resample. Where none was found, values are NaN."""

    places: Integers  # each chosen candidate's place among all the scores, or -1
    merit: Floats  # the objective there on the resample, signed so that more is better
    optimism: dict[str, Floats]  # by metric: its value on the resample, less that on the sample
    luck: Floats  # the same difference for the objective, at the sample's own threshold


def require_scores(study: Study, model: str, what: str) -> Kind:
    """What kind of scores the model has. Predicted labels are refused."""
    prediction = study.dataset.predictions[model]
    if prediction.kind == "labels":
        raise InputError(
            "{prediction} holds predicted labels. {what} needs scores.",
            prediction=prediction.name,
            what=say(what),
        )
    return prediction.kind


class Search:
    """One model's thresholds under one goal, with a chance `alpha` of a broken promise.

    `sample` is a binary problem to search in the place of the part's own, such as one label's.
    """

    @np.errstate(all="ignore")
    def __init__(
        self, study: Study, part: Part, goal: Goal, alpha: float, sample: BinarySample | None = None
    ) -> None:
        require_scores(study, part.model, "Choosing a threshold")
        self.part, self.settings, self._study = part, study.settings, study
        by_row = {cell: cost for cell, cost in goal.costs.items() if not isinstance(cost, float)}
        self._sample, self._costed = study.costed(part, by_row) if sample is None else (sample, {})
        required = [with_rates(need, self._sample) for need in goal.required]
        costs = goal.costs | dict.fromkeys(by_row)
        self.goal = goal = goal._replace(costs=costs, required=required)
        self._every = Thresholds(self._sample, self._costed)
        tested = [for_inference(need.metric, self._sample) for need in required]
        plain = all(rows.plain() for _, rows in tested)
        wider = (1.0 if plain else tuned.UNEVEN_WEIGHTS) * refitting_inflation(study)
        can_flag_nothing = bool(self._every.highest < math.inf)
        self._follow(Rule(goal, alpha, (wider,) * len(goal.required), can_flag_nothing))
        if goal.promised and not plain and (pilot := self.best_observed()) is not None:
            widths = (
                wider * inflation(metric, rows.at(pilot), 1 - alpha) for metric, rows in tested
            )
            self._follow(self._rule._replace(wider=tuple(widths)))
        self._chosen = int(self._rule.pick(self._table))
        self.threshold = self._threshold(self._chosen)

    def _follow(self, rule: Rule) -> None:
        self._rule, self._listed = rule, self._every.shortlist(rule)
        self._table = self._every.table(self._listed)

    def _threshold(self, entry: int) -> float | None:
        """The threshold of an entry of the shortlist."""
        return None if entry < 0 else self._every.cutpoint(self._listed, entry)

    @cached_property
    def _shown(self) -> int:
        """The entry to describe: the chosen one, or failing that the closest. -1 if there is none."""
        return self._chosen if self._chosen >= 0 else self._closest()

    def _at_shown(self) -> BinarySample:
        return self._sample.at(self._every.cutpoint(self._listed, self._shown))

    @np.errstate(all="ignore")
    def _closest(self) -> int:
        return int(self._rule.closest(self._table))

    def best_observed(self) -> float | None:
        return self._threshold(self._closest())

    def met_on_sample(self) -> bool:
        return bool(self._rule.as_observed().allowed(self._table).any())

    def counts(self) -> Counts | None:
        if self.threshold is None:
            return None
        return Counts(*(cell[self._chosen] for cell in self._table.counts))

    @np.errstate(all="ignore")
    def shortfall(self) -> float:
        """By how much the closest threshold misses the requirements on these rows."""
        if self._shown < 0:
            return math.inf
        if self.met_on_sample():
            return 0.0
        return -float(self._rule.slack(self._table.at(np.array([self._shown])))[0])

    @np.errstate(all="ignore")
    def observed(self, names: list[str]) -> dict[str, float]:
        """The cost, if there is one, and these metrics, at the chosen or the closest threshold."""
        if self._shown < 0:
            return {}
        measures = self._measures(self._table.at(np.array([self._shown])), names)
        return {name: float(values[0]) for name, values in measures.items()}

    def _coarse(self, entry: int) -> Listed:
        """Candidates for resampling: every one of few, or steps that are finest at this one and the ends."""
        size, focus = self._every.size, self._listed.places[entry]
        if size <= 3 * _MOST_CANDIDATES:
            return self._every.at(np.arange(size))
        steps = np.geomspace(1, size, _MOST_CANDIDATES // 2).astype(int)
        evenly = np.linspace(0, size - 1, _MOST_CANDIDATES).astype(int)
        places = np.concatenate(
            [evenly, [focus], focus + steps, focus - steps, steps, size - 1 - steps]
        )
        return self._every.at(np.unique(places.clip(0, size - 1)))

    @np.errstate(all="ignore")
    def rows_needed(self) -> int | None:
        """About how many more rows like these would allow a promise; None if more would not help."""
        if self.threshold is not None:
            return 0
        table = self._every.table(self._coarse(self._closest()))

        def enough(growth: float) -> bool:
            return bool(self._rule.allowed(table.scaled(growth)).any())

        if not self.goal.promised or not enough(_LARGEST_GROWTH):
            return None
        growth = next(step for step in np.geomspace(1.1, _LARGEST_GROWTH, 60) if enough(step))
        return math.ceil(float(f"{self._sample.size() * (growth - 1):.2g}"))

    def _measures(self, table: Candidates, names: list[str]) -> dict[str, Floats]:
        values = {name: lookup(name)(table.counts) for name in names}
        return {"cost": cost_per_row(self.goal, table), **values} if self.goal.costs else values

    @np.errstate(all="ignore")
    def resampled(self, names: list[str], rng: "np.random.Generator", resamples: int) -> Resampled:
        """Repeat the choice on resamples. If none was made, look for the closest threshold."""
        listed = self._coarse(self._shown)
        table, metric = self._every.table(listed), self.goal.metric or lookup("accuracy")
        design_effect = 1.0
        if self._sample.clustered:
            judged = for_inference(metric, self._at_shown())
            # Optimism is a typical error. Student's far tail would overstate it for few clusters.
            design_effect = inflation(*judged, level=0.5) ** 2
        drawn = table.redrawn(rng, resamples, design_effect)
        if known_prevalence(self._sample):
            drawn = drawn.apply(rescaling(drawn.counts, table.counts))
        picks = self._rule.closest(drawn) if self.threshold is None else self._rule.pick(drawn)
        picked = drawn.at((np.arange(resamples), picks))  # type: ignore[arg-type]
        apparent, actual = self._measures(picked, names), self._measures(table, names)
        succeeded = picks >= 0
        chosen = listed.places.searchsorted(np.full(resamples, self._listed.places[self._shown]))
        unmoved = drawn.at((np.arange(resamples), chosen))  # type: ignore[arg-type]
        return Resampled(
            np.where(succeeded, listed.places[picks], -1),
            np.where(succeeded, self._rule.merit(picked), np.nan),
            {
                name: np.where(succeeded, apparent[name] - actual[name][picks], np.nan)
                for name in apparent
            },
            objective(self.goal, unmoved) - objective(self.goal, table.at(chosen)),
        )

    def threshold_range(self, places: Integers) -> tuple[float, float]:
        """The percentile interval of the thresholds at these places, of which -1 is none."""
        if not len(chosen := places[places >= 0]):
            return math.nan, math.nan
        ends = np.array(percentiles(chosen.astype(float), self.settings.level), int)
        listed = self._every.at(np.unique([ends, np.minimum(ends + 1, self._every.size - 1)]))
        upper, lower = (self._every.cutpoint(listed, at) for at in listed.places.searchsorted(ends))
        return lower, upper

    def limits(self, metric: Metric | None, value: float) -> tuple[float, float]:
        """The ordinary interval of a metric, or of the cost, as if the threshold had been given."""
        sample = self._at_shown()
        if metric is None:
            return cost_limits(sample, self.goal.costs, self._costed, self.settings.level)
        metric, sample = for_inference(metric, sample)
        method = methods_for(metric)[0]
        limits = pooled_intervals(self._study, metric, sample, value, method, self.settings)
        return limits.lower, limits.upper
