"""A dataset as samples: one for each model on the whole data and on each slice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Final, NamedTuple, TypeAlias, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Integers
from cutline.errors import InputError, listing, one_of
from cutline.formulas import Metric, lookup
from cutline.inputs.grouping import Grouping
from cutline.inputs.groups import named_slice
from cutline.inputs.rows import Weights, row_costs
from cutline.inputs.settings import Settings, check_choice
from cutline.samples.binary import BinarySample
from cutline.samples.classes import ClassSample
from cutline.samples.classifier import ClassifierSample
from cutline.samples.multiclass import TwoClassSample
from cutline.samples.sample import AnySample, Sample, members_of
from cutline.studies.dataset import Dataset
from cutline.studies.prevalence import at_prevalence
from cutline.tasks import TASKS, Task
from cutline.tasks.binary import Binary
from cutline.text import say

Result = TypeVar("Result")
EVERY: Final = ...  # every slice and the whole data, where None is the whole data alone
_MOST_CELLS = 1 << 22  # of slices times classes, summarised at once


# The whole data (None), one slice by its name, or a run of slices by their numbers, as groups.
Scope: TypeAlias = str | range | None


class Part(NamedTuple):
    model: str
    slice: str | None


def whole_sample(data: Dataset, model: str) -> Sample:
    prediction = data.predictions[model]
    return data.task.sample(data.truth, prediction, data.weights, len(data.classes))


def _most_folds_hold_one_class(sample: Sample) -> bool:
    truths = [fold.rows.truth for fold in sample.folds().values()]
    return 2 * sum(bool((truth == truth[0]).all()) for truth in truths) > len(truths) > 1


class Study:
    has_intervals = True

    def __init__(
        self, dataset: Dataset, settings: Settings, training: "Study | None" = None
    ) -> None:
        self.dataset, self.settings, self.task = dataset, settings, dataset.task
        self.models = list(dataset.predictions)
        self.slices: Sequence[str] = [] if dataset.slices is None else dataset.slices.names
        self.training = training  # the same models on the rows they were fitted to
        # If the rows are a file's: by model, the arguments of a command that reads them alike.
        self.command: Callable[[Study], Mapping[str, Sequence[str]]] | None = None
        self._samples: dict[tuple[str, Scope], Sample] = {}
        self._members: dict[str, Integers] = {}
        if settings.prevalence is not None and dataset.weights.shift is None:
            self.require("prevalence= (--prevalence)", lambda task: "prevalence" in task.options)
            whole = self.binary(Part(self.models[0], None))
            self.dataset, self._samples = at_prevalence(dataset, whole, settings.prevalence), {}

    def __getstate__(self) -> dict[str, object]:
        """Summaries are made again on demand, so only the rows are pickled."""
        return vars(self) | {"_samples": {}, "_members": {}}

    @cached_property
    def slice_codes(self) -> dict[str, int]:
        """Each slice's number, by its name."""
        return {name: code for code, name in enumerate(self.slices)}

    def model(self, name: object) -> str:
        """The model meant, which needs no naming when there is one."""
        if name is None and len(self.models) > 1:
            raise InputError(
                "There are several models: {models}. Name one with model=.",
                models=listing(self.models),
            )
        return self.models[0] if name is None else self._chosen(name)[0]

    def _chosen(self, model: object) -> list[str]:
        """The models meant by a name or a list of names, each once."""
        names = map(str, model) if isinstance(model, (list, tuple)) and model else [str(model)]
        chosen = list(dict.fromkeys(names))
        for name in chosen:
            check_choice("model", name, self.dataset.predictions)
        return chosen

    def metric(self, name: object) -> Metric:
        """The metric with this name, which may take its direction and range from these scores."""
        metric = lookup(name)
        if not metric.follows_scores:
            return metric
        known = self.task.score_range(self.dataset.predictions[self.models[0]])
        return metric._replace(direction=self.settings.direction, range=known or metric.range)

    def parts(self, model: object = None, slice: object = EVERY) -> list[Part]:
        """The chosen models (all if None) on the chosen slice."""
        models = self.models if model is None else self._chosen(model)
        if slice is EVERY:
            return [Part(name, group) for name in models for group in (None, *self.slices)]
        group = self.slice(slice)
        return [Part(name, group) for name in models]

    def slice(self, name: object) -> str | None:
        """The one slice meant, or None for the whole data."""
        if name is None or name is EVERY:
            return None
        if not self.slices:
            raise InputError("There are no slices. Pass by= (--by) to make them.")
        return named_slice("slice", name, self.slice_codes)

    def scopes(self, slice: object = EVERY) -> list[Scope]:
        """The chosen slice, or the whole data and then all the slices, as few samples as can be."""
        if slice is not EVERY:
            return [self.slice(slice)]
        every, step = range(len(self.slices)), _MOST_CELLS // max(len(self.dataset.classes), 4)
        return [None, *(every[start : start + step] for start in every[::step])]

    def names(self, scope: Scope) -> Sequence[str | None]:
        """The slices of a scope, in the order of its sample's groups."""
        return self.slices[scope.start : scope.stop] if isinstance(scope, range) else [scope]

    def require(self, what: str, offered: Callable[[Task], bool] | str) -> None:
        """Refuse `what` unless the task offers it: as a table of this name, or by this test."""
        offers = (lambda task: offered in task.tables) if isinstance(offered, str) else offered
        if not offers(self.task):
            suited = [task for task in TASKS.values() if offers(task)]
            raise InputError(
                "{what} is for {suited} tasks, and this one is {task}.{way_to}",
                what=say(what),
                suited=one_of([say(task.name) for task in suited]),
                task=say(self.task.name),
                way_to=say(self.task.way_to([task.name for task in suited])),
            )

    def lacks(self, metric: Metric) -> str | None:
        """Why too little of the rows was kept for this metric, if so."""
        return None

    def require_rows(self, what: str) -> None:
        self.whole().require_rows(what)

    def members(self, slice: str) -> Integers:
        if not self._members:
            assert self.dataset.slices is not None
            self._members = dict(
                zip(self.slices, members_of(self.dataset.slices.codes), strict=True)
            )
        return self._members[slice]

    def unweighted(self, sample: AnySample) -> AnySample:
        """The sample with each row counting as the rows that it stands for."""
        if not sample.weights.sampled:
            return sample
        return sample.reweighted(lambda weights: weights.only(weights.distinct()))

    def sample(self, part: Part) -> Sample:
        return self.scoped(*part)

    def scoped(self, model: str, scope: Scope) -> Sample:
        """One model on any of `scopes`. On a run of slices, its summaries are arrays over them."""
        if (model, scope) not in self._samples:
            self._samples[model, scope] = self._sample(model, scope)
        return self._samples[model, scope]

    def binary(self, part: Part) -> BinarySample:
        """The sample, where the task is known to have one score a row."""
        sample = self.sample(part)
        assert isinstance(sample, BinarySample)
        return sample

    def classifier(self, part: Part) -> ClassifierSample:
        """The sample, where the task is known to have two classes or more."""
        sample = self.sample(part)
        assert isinstance(sample, ClassifierSample)
        return sample

    def by_class(self, part: tuple[str, Scope]) -> ClassSample:
        """The sample, where the task is known to have classes or labels. Two count equally."""
        sample = self.scoped(*part)
        found = sample.as_classes() if isinstance(sample, TwoClassSample) else sample
        assert isinstance(found, ClassSample)
        return found

    def _sample(self, model: str, scope: Scope) -> Sample:
        if scope is None:
            return whole_sample(self.dataset, model)
        whole, slices = self.sample(Part(model, None)), self.dataset.slices
        if isinstance(scope, str):
            return whole.take(self.members(scope))
        assert slices is not None
        codes, start, stop = slices.codes, scope.start, scope.stop
        if len(scope) < len(self.slices):
            rows = np.flatnonzero((start <= codes) & (codes < stop))
            whole, codes = whole.take(rows), codes[rows] - start
        return whole.grouped(Grouping(codes, len(scope)))

    def costed(
        self, part: Part, costs: Mapping[str, object]
    ) -> tuple[BinarySample, dict[str, BinarySample]]:
        """A binary sample, and for each cell the same rows weighted by their own costs in it."""
        sample, found = self.binary(part), {}
        for cell, given in costs.items():
            values = row_costs(self.dataset.more(given), self.dataset.truth, cell)
            values = values if part.slice is None else values[self.members(part.slice)]
            found[cell] = sample.reweighted(partial(Weights.times, factors=values))
        return sample, found

    def whole(self) -> Sample:
        """Any model on all the rows, for facts that do not depend on the model."""
        return self.sample(Part(self.models[0], None))

    @property
    def has_one_class_folds(self) -> bool:
        """Whether most folds hold one class, so that each fit leans away from its own test rows."""
        if not (self.dataset.classes and self.dataset.folds):
            return False
        return self.whole().fixed(_most_folds_hold_one_class)

    def against_rest(self, part: Part, code: int) -> "Study":
        """One class of one model, as a binary study."""
        column = self.by_class(part).column(code)
        rows, prediction = column.prototype, self.dataset.predictions[part.model]
        own = prediction._replace(
            values=rows.pred, kind="logits" if rows.logits else "scores", threshold=None
        )
        binary = self.dataset._replace(
            task=Binary(),
            truth=rows.truth,
            classes=[None, self.dataset.classes[code]],
            predictions={part.model: own},
            weights=rows.weights,
            slices=None,
        )
        study = Study(binary, self.settings)
        study._samples[Part(part.model, None)] = column
        return study

    def each(self, work: Callable[..., Result], parts: Iterable[Part]) -> list[Result]:
        """`work` on each part: big ones in turn, since they use the threads themselves."""
        samples = [self.sample(part) for part in parts]
        middling = [
            index
            for index, sample in enumerate(samples)
            if sample.store is None and parallel.BLOCK // 8 <= sample.length <= 2 * parallel.BLOCK
        ]
        if len(middling) < 2:
            return list(map(work, samples))
        done = dict(
            zip(middling, parallel.each(lambda index: work(samples[index]), middling), strict=True)
        )
        return [
            done[index] if index in done else work(sample) for index, sample in enumerate(samples)
        ]
