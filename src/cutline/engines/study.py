"""A dataset as samples: one for each model on the whole data and on each slice."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Integers
from cutline.engines.memory import BinarySample
from cutline.errors import InputError, listing
from cutline.inputs.dataset import Dataset
from cutline.inputs.settings import Settings, check_choice
from cutline.summaries.rows import BinaryRows

Result = TypeVar("Result")
EVERY: Any = ...  # every slice and the whole data, where None is the whole data alone


class Part(NamedTuple):
    model: str
    slice: str | None


class Study:
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings = dataset, settings
        self.models = list(dataset.predictions)
        self.slices = [] if dataset.slices is None else dataset.slices.names
        self._samples: dict[Part, BinarySample] = {}
        self._members: dict[str, Integers] = {}

    def model(self, name: Any) -> str:
        """The model meant, which needs no naming when there is one."""
        if name is None and len(self.models) > 1:
            raise InputError(
                f"There are several models: {listing(self.models)}. Name one with model=."
            )
        return self.parts(name, None)[0].model

    def parts(self, model: Any = None, slice: Any = EVERY) -> list[Part]:
        """The chosen models (all if None) on the chosen slice."""
        models = self.models
        if model is not None:
            models = [str(name) for name in (model if isinstance(model, list | tuple) else [model])]
            for name in models:
                check_choice("model", name, self.models)
        if slice is EVERY:
            return [Part(name, group) for name in models for group in (None, *self.slices)]
        if slice is not None and not self.slices:
            raise InputError("There are no slices. Pass by= (--by) to make them.")
        if slice is not None:
            slice = str(slice)
            check_choice("slice", slice, self.slices)
        return [Part(name, slice) for name in models]

    def members(self, slice: str) -> Integers:
        if not self._members:
            assert self.dataset.slices is not None
            codes = self.dataset.slices.codes
            order = np.argsort(codes, kind="stable")
            edges = pairwise([0, *np.cumsum(np.bincount(codes)).tolist()])
            self._members = {
                name: order[a:b] for name, (a, b) in zip(self.slices, edges, strict=True)
            }
        return self._members[slice]

    def sample(self, part: Part) -> BinarySample:
        if part not in self._samples:
            data, prediction = self.dataset, self.dataset.predictions[part.model]
            rows = BinaryRows(
                data.truth, prediction.values, data.weights, prediction.kind == "logits"
            )
            if part.slice is not None:
                rows = rows.take(self.members(part.slice))
            self._samples[part] = BinarySample(rows, prediction.threshold)
        return self._samples[part]

    def whole(self) -> BinarySample:
        """Any model on all the rows, for facts that do not depend on the model."""
        return self.sample(Part(self.models[0], None))

    def each(self, work: Callable[[BinarySample], Result], parts: Iterable[Part]) -> list[Result]:
        """`work` on each part: big ones in turn, since they use the threads themselves."""
        samples = [self.sample(part) for part in parts]
        middling: Sequence[int] = [
            index
            for index, sample in enumerate(samples)
            if parallel.BLOCK // 8 <= len(sample.rows.truth) <= 2 * parallel.BLOCK
        ]
        done = dict(
            zip(middling, parallel.each(lambda index: work(samples[index]), middling), strict=True)
        )
        return [
            done[index] if index in done else work(sample) for index, sample in enumerate(samples)
        ]
