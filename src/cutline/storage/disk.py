"""Chunks in a temporary file."""

import math
import os
import tempfile
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np

from cutline.arrays import Array, Integers
from cutline.errors import InputError
from cutline.forks import USE_SPAWN
from cutline.progress import progress
from cutline.storage.store import Pieces, Store, each_array, end_to_end, outline

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class _Lease:
    """Space in the file, which is free again once nothing refers to this."""

    free: list[int]
    offset: int

    def __del__(self) -> None:
        self.free.append(self.offset)


@dataclass(frozen=True, slots=True)
class _Extent:
    """An array in the file."""

    lease: _Lease
    offset: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def at(self, row: int) -> int:
        return self.offset + row * self.dtype.itemsize * math.prod(self.shape[1:])

    def __getitem__(self, rows: slice) -> "_Extent":
        start, stop, _ = rows.indices(self.shape[0])
        return replace(self, offset=self.at(start), shape=(stop - start, *self.shape[1:]))


class _Scratch:
    """A file with no name, which no other user can open and which ends with the process."""

    def __init__(self) -> None:
        self._file: Any = None
        self._process = os.getpid()
        self._lock, self._end = threading.Lock(), 0
        self._free: dict[int, list[int]] = defaultdict(list)

    def _check_not_forked(self) -> None:
        """A forked child shares the file's position, and would write over its parent's rows."""
        if os.getpid() != self._process:
            raise InputError(
                "An evaluation on disk cannot be used in a forked process. Evaluate the file in "
                "the worker. {use_spawn}",
                use_spawn=USE_SPAWN,
            )

    def write(self, array: Array) -> _Extent:
        self._check_not_forked()
        step = 1 << max(array.nbytes.bit_length() - 4, 0)  # few sizes, so that space is reused
        size = -(-array.nbytes // step) * step
        with self._lock:
            if not (free := self._free[size]):
                free.append(self._end)
                self._end += size
            lease = _Lease(free, free.pop())
            try:
                self._put(lease.offset, np.ascontiguousarray(array))
            except OSError as error:
                raise InputError(
                    "The temporary folder cannot hold this evaluation: {strerror}. Free some "
                    "space, set TMPDIR to a larger disk, or raise memory= (--memory).",
                    strerror=error.strerror,
                ) from None
        return _Extent(lease, lease.offset, array.dtype, array.shape)

    def _put(self, offset: int, array: Array) -> None:
        if self._file is None:
            # Unbuffered, or a write that failed would be tried again on closing.
            self._file = tempfile.TemporaryFile(buffering=0, prefix="cutline-")  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._file.seek(offset)
        rest = array.reshape(-1).view(np.uint8)
        while len(rest):
            rest = rest[self._file.write(rest) :]

    def read(self, extents: Sequence[_Extent], starts: Iterable[int], rows: list[int]) -> Array:
        """So many rows of each extent, end to end."""
        self._check_not_forked()
        out, done = np.empty((sum(rows), *extents[0].shape[1:]), extents[0].dtype), 0
        with self._lock:
            for extent, start, length in zip(extents, starts, rows, strict=True):
                if length:
                    self._file.seek(extent.at(start))
                    piece = out[done : (done := done + length)]
                    if self._file.readinto(piece) != piece.nbytes:
                        raise OSError("Cutline's temporary file was cut short.")
        return out

    def whole(self, extent: _Extent) -> Array:
        return self.read([extent], [0], [extent.shape[0]])

    def __reduce__(self) -> Any:
        raise TypeError("An evaluation on disk cannot be pickled. Pickle its tables instead.")


class DiskStore(Store):
    refusal = "these are on disk, being too many for memory= (--memory). Raise that, or use fewer."

    def __init__(self, chunks: Iterable[Any], room: int) -> None:
        self.room, self._scratch = room, _Scratch()
        self._keep(chunks)
        self.outlines = list(map(outline, self._extents))

    def _keep(self, chunks: Iterable[Any]) -> None:
        self._point_at(list(map(partial(each_array, self._scratch.write), chunks)))

    def _point_at(self, extents: list[Any]) -> None:
        read = self._scratch.whole
        self._extents, self.count = extents, len(extents)
        self._load: Callable[[int], Any] = lambda index: each_array(read, extents[index])

    def _loading(self, load: Callable[[int], Any], count: int | None = None) -> Self:
        twin = copy(self)
        twin._load, twin._extents, twin.count = load, [], count or self.count
        return twin

    def map(self, work: Callable[[Any], Result]) -> Iterator[Result]:
        with progress("Working through the rows on disk", self.count) as advance:
            for index in range(self.count):
                yield work(self._load(index))
                advance(1)

    def derive(self, work: Callable[[Any], Any]) -> Self:
        return self._loading(lambda index: work(self._load(index)))

    def numbered(self) -> Self:
        return self._loading(lambda index: (index, self._load(index)))

    def beside(self, *others: Self) -> Self:
        return self._loading(lambda index: tuple(own._load(index) for own in (self, *others)))

    def saved(self) -> Self:
        twin = copy(self)
        twin._keep(self.map(lambda chunk: chunk))
        return twin

    def picked(self, pick: Callable[[int, Any], Any]) -> Self:
        twin = copy(self)
        twin._point_at([pick(*pair) for pair in enumerate(self._extents)])
        return twin

    def merged(self, groups: Sequence[Sequence[int]]) -> Self:
        return self._loading(
            lambda index: end_to_end([self._load(own) for own in groups[index]]), len(groups)
        )

    def regrouped(self, parts: int, edges_of: Callable[[Any], Integers]) -> Self:
        edges = np.fromiter(self.map(edges_of), (np.int32, (parts + 1,)), self.count)
        columns = [chunk.columns for chunk in self._extents]

        def load(part: int) -> Pieces:
            starts, rows = edges[:, part].tolist(), (edges[:, part + 1] - edges[:, part]).tolist()
            found = each_array(lambda *own: self._scratch.read(own, starts, rows), *columns)
            return Pieces(found, np.cumsum([0, *rows]))

        return self._loading(load, parts)
