"""Regression errors as running totals, which take constant memory and merge in any order."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from cutline.arrays import Floats, Integers, Values
from cutline.errors import InputError
from cutline.formulas import Metric, Reads, lookup, regression
from cutline.inputs.grouping import Grouping
from cutline.samples.sample import Sample
from cutline.storage.store import each_array
from cutline.studies.dataset import Dataset
from cutline.summaries.rows import Rows, ValueRows
from cutline.tasks import TASKS

Result = TypeVar("Result")
Loss: TypeAlias = Floats | tuple[Floats, ...]  # a term, or the parts of one, as WAPE's has two
Losses: TypeAlias = dict[str, dict[str, Loss]]  # by model and metric, with an entry for each row
_WITH_MOMENTS = (regression.truth, regression.prediction, regression.error)
_WITH_LARGEST = (regression.absolute_error, regression.true_size)


def totalled_task(metrics: Sequence[Metric], task: str | None) -> str | None:
    """The one task that these metrics suit, if running totals are enough to give them all."""
    if {each.summed is not None for each in metrics} != {True}:
        return None
    tasks = set(TASKS if task is None else [task]).intersection(*(each.tasks for each in metrics))
    return next((name for name in tasks if len(tasks) == 1 and TASKS[name].kept_as_totals), None)


def _summed(name: str) -> tuple[Values, ...]:
    """The term that this metric averages, then the term's arguments; or nothing."""
    metric = lookup(name)
    return (*metric.summed, *metric.arguments) if metric.summed else ()


class Totals(NamedTuple):
    """The `Means` that regression formulas read, with an entry for each group of rows."""

    size: Floats
    mass: Floats
    losses: dict[str, Loss]  # mean losses by metric name, since a user's function may not pickle
    means: dict[Hashable, Floats]  # by term, as are the next two
    deviations: dict[Hashable, Floats]  # standard deviations
    largest: dict[Hashable, Floats]

    def take(self, groups: Integers | slice | int) -> "Totals":
        taken: Totals = each_array(itemgetter(groups), self)
        return taken

    @np.errstate(all="ignore")
    def pooled(self, codes: Integers) -> "Totals":
        """With the groups that share a code as one, by the law of total variance."""
        grouping = Grouping(codes, int(codes.max()) + 1)
        size, mass = grouping.total(self.size), grouping.total(self.mass)
        mean = partial(grouping.total, factors=self.mass / mass[codes])
        means, deviations = {}, {}
        for term, values in self.means.items():
            # Offsets from one of the values keep a constant exact, and the unit keeps squares finite.
            pivot = grouping.largest(values)
            means[term] = pivot + mean(values - pivot[codes])
            between, within = values - means[term][codes], self.deviations[term]
            unit = grouping.largest(np.abs(between) + within).clip(np.finfo(float).tiny)
            deviations[term] = unit * np.sqrt(mean((np.hypot(between, within) / unit[codes]) ** 2))
        largest = each_array(grouping.largest, self.largest)
        return Totals(size, mass, each_array(mean, self.losses), means, deviations, largest)

    def mean(self, term: Callable[..., object], *arguments: Values) -> Values:
        if term is regression.squared_error:
            return self.mean(regression.about, regression.error, 0.0, *arguments)[1]
        if term is regression.about:
            of, centre, unit = arguments
            offset = (self.means[of] - centre) / unit
            return np.array([offset, offset**2 + (self.deviations[of] / unit) ** 2])
        if term in self.means:
            return self.means[term]
        return {_summed(name): loss for name, loss in self.losses.items()}[term, *arguments]

    def head_mean(self, term: Callable[..., Floats]) -> Values:
        return self.means[term]

    def quantile(self, term: Callable[..., Floats], share: float) -> Values:
        assert share == 1
        return self.largest[term]

    def fixed(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        return function(self, *arguments)


@np.errstate(all="ignore")
def row_losses(data: Dataset, metrics: Sequence[str]) -> Losses:
    """A user's loss may refuse a batch, so these are found as it comes."""
    terms = {name: term for name in metrics if (term := _summed(name))}

    def loss(rows: ValueRows, term: Callable[..., Values], *arguments: Values) -> Loss:
        parts = term(rows, *arguments)
        return tuple(parts) if isinstance(parts, list) else parts  # `each_array` enters tuples

    return {
        model: {
            name: loss(ValueRows(data.truth, predicted.values, data.weights), *term)
            for name, term in terms.items()
        }
        for model, predicted in data.predictions.items()
    }


def _moments(
    sample: Sample, term: Callable[[ValueRows], Floats], pivot: Values
) -> tuple[Values, Values]:
    """The mean and standard deviation. `pivot` is one of the values, so a constant stays exact."""
    unit: Values = 1.0
    square = sample.mean(regression.about, term, pivot, unit)[1]
    if not np.all((square > 1e-200) & (square < 1e200)):
        largest = sample.quantile(lambda rows: np.abs(term(rows)), 1)
        unit = np.ldexp(0.5, np.frexp(largest)[1])
    mean = pivot + unit * sample.mean(regression.about, term, pivot, unit)[0]
    return mean, unit * np.sqrt(sample.mean(regression.about, term, mean, unit)[1])


@np.errstate(all="ignore")
def totals_of(rows: ValueRows, losses: dict[str, Loss], members: Integers) -> Totals:
    """The totals of each group of these rows. `members` are one row of each."""
    sample, weights = Sample(rows), rows.weights
    means: dict[Hashable, Floats] = {}
    deviations: dict[Hashable, Floats] = {}
    for term in _WITH_MOMENTS:
        pivot = term(rows.take(members)).reshape(sample.shape)[()]
        means[term], deviations[term] = map(np.atleast_1d, _moments(sample, term, pivot))
    size, mass = (np.array(total, float, ndmin=1) for total in (sample.size(), sample.mass()))
    return Totals(
        size,
        mass,
        each_array(lambda loss: weights.grouping.total(loss, weights.mass) / mass, losses),
        means,
        deviations,
        {term: np.atleast_1d(sample.quantile(term, 1)) for term in _WITH_LARGEST},
    )


class TotalledSample(Sample):
    """Rows that are gone, of which `Totals` remain."""

    def __init__(self, prototype: Rows, totals: Totals) -> None:
        super().__init__(prototype)
        self.length, self.shape = round(np.sum(totals.size)), np.shape(totals.size)
        self._totals = totals

    def require_rows(self, what: str) -> None:
        raise InputError(
            "This accumulator kept only the totals of its metrics. For intervals, tests and plots,"
            " make it without metrics=."
        )

    def size(self) -> Values:
        return self._totals.size.round().astype(np.int64) if self.shape else self.length

    def mass(self) -> Values:
        return self._totals.mass

    def summary(self, reads: Reads) -> Totals:
        return self._totals
