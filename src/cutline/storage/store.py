"""Data that is not in memory, as numbered chunks that each fit in it.

This is all that the disk and Spark have to provide. A chunk is arrays within tuples and dicts.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from cutline.arrays import Integers
from cutline.errors import InputError
from cutline.text import say

Result = TypeVar("Result")


def each_array(change: Callable[..., Any], *chunks: Any) -> Any:
    """A chunk of the same form, with `change` of the arrays that these hold in each place."""
    first = chunks[0]
    if isinstance(first, dict):
        return {key: each_array(change, *(chunk[key] for chunk in chunks)) for key in first}
    if isinstance(first, tuple):
        parts = (each_array(change, *own) for own in zip(*chunks, strict=True))
        return getattr(first, "_make", tuple)(parts)
    return change(*chunks) if getattr(first, "shape", ()) else first


def end_to_end(chunks: Sequence[Any]) -> Any:
    return chunks[0] if len(chunks) == 1 else each_array(lambda *own: np.concatenate(own), *chunks)


def outline(chunk: Any) -> Any:
    """The chunk with nothing left of its arrays but their lengths."""
    return each_array(lambda array: np.empty((array.shape[0], 0)), chunk)


class Store(ABC):
    count: int  # of chunks
    most_slices = 10_000  # in a table that works through them one by one
    workers = 1  # how many chunks are worked on at once
    room: int  # how many scores can be ranked at once
    outlines: Sequence[Any]  # of the chunks that were read in, which cost no pass over them
    refusal: str  # why something that needs every row cannot be had, and what to do

    @classmethod
    def unavailable(cls, what: str) -> InputError:
        return InputError(
            "{what} needs every row in memory, but {refusal}", what=say(what), refusal=cls.refusal
        )

    def check_slices(self, slices: int) -> None:
        if slices > self.most_slices:
            raise InputError(
                "This takes the {slices:,} slices one at a time, and the most for that on this "
                "engine is {most_slices:,}. Name one with slice= (--slice).",
                slices=slices,
                most_slices=self.most_slices,
            )

    @abstractmethod
    def map(self, work: Callable[[Any], Result]) -> Iterable[Result]:
        """A small result from each chunk, in order."""

    def total(self, work: Callable[[Any], Any]) -> Any:
        """The sum of what `map` would give. Only the sum need be small."""
        return reduce(add, self.map(work))

    @abstractmethod
    def derive(self, work: Callable[[Any], Any]) -> Self:
        """Chunks that are made from these each time they are read."""

    @abstractmethod
    def numbered(self) -> Self:
        """Each chunk as a pair of its number and itself."""

    @abstractmethod
    def beside(self, *others: Any) -> Self:
        """Each chunk in a tuple with the same chunk of the other stores."""

    @abstractmethod
    def saved(self) -> Self:
        """The same chunks, made once."""

    def picked(self, pick: Callable[[int, Any], Any]) -> Self:
        """Part of each saved chunk. `pick` may choose and slice arrays, but not look in them."""
        return self.numbered().derive(lambda pair: pick(*pair))

    @abstractmethod
    def merged(self, groups: Sequence[Sequence[int]]) -> Self:
        """A chunk for each group of these, end to end."""

    @abstractmethod
    def regrouped(self, parts: int, edges_of: Callable[[Any], Integers]) -> Self:
        """Cut the `columns` of each saved chunk at its edges, and make `Pieces` of each part."""


class Pieces(NamedTuple):
    columns: Any  # one piece of every chunk, end to end
    edges: Integers  # between those pieces


class Stored(NamedTuple):
    """Stands for rows that are in a store."""

    store: Store
    prototype: Any  # no rows, but of the same kind
    length: int
