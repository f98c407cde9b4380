"""Choosing a threshold, and saying what to expect of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.arrays import Floats
from cutline.engines.study import Part, Study
from cutline.errors import InputError
from cutline.inference import selection
from cutline.inference.candidates import Candidates, Rule, cost_per_row
from cutline.inference.costs import cost_limits
from cutline.inference.goals import Goal
from cutline.inference.intervals import intervals, methods_for
from cutline.inference.operating import TABLE_METRICS
from cutline.inference.resampling import percentiles
from cutline.inference.shortlist import Listed, Thresholds
from cutline.inference.spread import inflation
from cutline.summaries.counts import Counts
from cutline.summaries.ranking import as_thresholds

_RESAMPLES = 200
_MOST_CANDIDATES = 300  # in a resample, on each of three scales
_LARGEST_GROWTH = 10_000
_UNEVEN_WEIGHTS = 1.05  # an effective number of rows is itself an estimate, so leave it some room


@dataclass(frozen=True, slots=True)
class Performance:
    """A metric at the chosen threshold: as observed, and as to be expected on new data."""

    metric: str
    observed: float
    expected: float
    lower: float | None
    upper: float | None


@dataclass(frozen=True, slots=True)
class Stability:
    """Where the same rule put the threshold on resamples, and on what share it found one."""

    lower: float
    upper: float
    found: float


class Outlook(NamedTuple):
    performance: list[Performance]
    stability: Stability | None


class Search:
    """One model's thresholds under one goal."""

    @np.errstate(all="ignore")
    def __init__(self, study: Study, part: Part, goal: Goal) -> None:
        prediction = study.dataset.predictions[part.model]
        if prediction.kind == "labels":
            raise InputError(
                f"{prediction.name} holds predicted labels. Choosing a threshold needs scores."
            )
        self.part, self.settings = part, study.settings
        by_row = {cell: cost for cell, cost in goal.costs.items() if not isinstance(cost, float)}
        self._sample, self._costed = study.costed(part, by_row)
        self.goal = goal = goal._replace(costs=goal.costs | dict.fromkeys(by_row))
        self._every = Thresholds(self._sample, self._costed)
        wider = 1.0 if self._sample.plain() else _UNEVEN_WEIGHTS
        alpha, can_flag_nothing = 1 - study.settings.level, bool(self._every.highest < math.inf)
        self._follow(Rule(goal, alpha, (wider,) * len(goal.required), can_flag_nothing))
        if self._sample.clustered and goal.required and (pilot := self.best_observed()) is not None:
            widths = (
                wider * inflation(need.metric, self._sample.at(pilot), study.settings.level)
                for need in goal.required
            )
            self._follow(self._rule._replace(wider=tuple(widths)))
        self._chosen = int(self._rule.pick(self._table))
        self.threshold = self._threshold(self._chosen)

    def _follow(self, rule: Rule) -> None:
        self._rule, self._listed = rule, self._every.shortlist(rule)
        self._table = self._every.table(self._listed)

    def _threshold(self, entry: int) -> float | None:
        """The threshold of an entry of the shortlist."""
        if entry <= 0:
            return None if entry < 0 else math.inf
        score: float = as_thresholds(self._listed.scores[entry : entry + 1]).item()
        return score

    def next_lower(self, threshold: float) -> float:
        """The score below one that is on the shortlist."""
        above = np.count_nonzero(as_thresholds(self._listed.scores[1:]) >= threshold)
        place = self._listed.places[above : above + 1] + 1
        if place[0] == self._every.size:
            return -math.inf
        score: float = as_thresholds(self._every.at(place).scores).item()
        return score

    @np.errstate(all="ignore")
    def best_observed(self) -> float | None:
        return self._threshold(int(self._rule.closest(self._table)))

    def met_on_sample(self) -> bool:
        return bool(self._rule.as_observed().allowed(self._table).any())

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
        table = self._every.table(self._coarse(int(self._rule.closest(self._table))))

        def enough(growth: float) -> bool:
            return bool(self._rule.allowed(table.scaled(growth)).any())

        if not self.goal.promised or not enough(_LARGEST_GROWTH):
            return None
        growth = next(step for step in np.geomspace(1.1, _LARGEST_GROWTH, 60) if enough(step))
        return math.ceil(float(f"{self._sample.size() * (growth - 1):.2g}"))

    def _measures(self, table: Candidates, names: list[str]) -> dict[str, Floats]:
        found = {metric.name: metric(table.counts) for metric in selection.named(names)}
        return {"cost": cost_per_row(self.goal, table), **found} if self.goal.costs else found

    @np.errstate(all="ignore")
    def outlook(self) -> Outlook:
        """Efron's correction: each resample repeats the choice, and shows how much tuning flatters it."""
        entry = self._chosen if self.threshold is not None else int(self._rule.closest(self._table))
        if (threshold := self._threshold(entry)) is None:
            return Outlook([], None)
        aims = [] if self.goal.metric is None else [self.goal.metric.name]
        names = [
            *aims,
            *(need.metric.name for need in self.goal.required),
            *TABLE_METRICS,
            "flag_rate",
        ]
        sample, listed = self._sample.at(threshold), self._coarse(entry)
        table, chosen = (
            self._every.table(listed),
            listed.places.searchsorted(self._listed.places[entry]),
        )
        clumping = (
            inflation(
                self.goal.metric or selection.named("accuracy")[0], sample, self.settings.level
            )
            ** 2
        )
        drawn = table.redrawn(np.random.default_rng(self.settings.seed), _RESAMPLES, clumping)
        picks = self._rule.closest(drawn) if self.threshold is None else self._rule.pick(drawn)
        found = np.flatnonzero(picks >= 0)
        tuned = self._measures(drawn.at((found, picks[found])), names)  # type: ignore[arg-type]
        actual = self._measures(table, names)

        performance = []
        for name, values in actual.items():
            observed, flattery = (
                float(values[chosen]),
                tuned[name] - values[picks[found]],
            )
            flattery = flattery[np.isfinite(flattery)]
            shift = float(flattery.mean()) if len(flattery) else 0.0
            if name == "cost" and self.goal.costs:
                low, high = -math.inf, math.inf
                limits = cost_limits(sample, self.goal.costs, self._costed, self.settings.level)
            else:
                metric = selection.named(name)[0]
                low, high = metric.range
                limits = intervals(
                    metric, [sample], [observed], methods_for(metric)[0], self.settings
                )[0][:2]
            # Widened toward the correction, since where the observed value stands is no less possible.
            lower, upper = max(limits[0] - max(shift, 0), low), min(limits[1] - min(shift, 0), high)
            performance.append(
                Performance(name, observed, min(max(observed - shift, low), high), lower, upper)
            )
        thresholds = np.append(np.inf, listed.scores[1:])
        spread = percentiles(thresholds[picks[found]], self.settings.level)
        return Outlook(
            performance,
            Stability(*spread, len(found) / _RESAMPLES) if self.threshold is not None else None,
        )

    def counts(self) -> Counts | None:
        return None if self.threshold is None else self._sample.counts(self.threshold)
