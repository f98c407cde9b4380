"""Arithmetic within each of several groups whose entries lie end to end."""

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers, Values


class Segments:
    """Consecutive runs of an array, some of which may be empty."""

    def __init__(self, edges: Integers) -> None:
        self.edges, self.sizes = edges, edges[1:] - edges[:-1]
        self._filled = None if self.sizes.all() else self.sizes.nonzero()[0]
        self._starts = edges[:-1] if self._filled is None else edges[self._filled]

    def among(self, chosen: Flags) -> "Segments":
        """The same runs, of only the chosen entries."""
        before = np.zeros(len(chosen) + 1, np.intp)
        before[1:] = chosen
        return Segments(before.cumsum(out=before).take(self.edges))

    def taken(self, places: Integers) -> "Segments":
        """The same runs, of only the entries at these ascending places."""
        return Segments(places.searchsorted(self.edges))

    def spread(self, values: Array) -> Array:
        """Each run's value, at each of its entries."""
        return values.repeat(self.sizes)

    def reduce(self, how: np.ufunc, values: Array, empty: float = 0.0) -> Floats:
        """Each run's sum, maximum or the like, along the last axis."""
        found: Floats = how.reduceat(values, self._starts, -1, dtype=np.float64)
        if self._filled is None:
            return found
        every = np.full((*found.shape[:-1], len(self.sizes)), empty)
        every[..., self._filled] = found
        return every

    def running(self, values: Array) -> Values:
        """Running totals that start again with each run."""
        if values.dtype.kind != "f":
            return self._restarted(values.cumsum(dtype=np.int32))
        # In units of its own size, a light run loses no digits to the heavy ones before it.
        size = self.spread(np.ldexp(1.0, np.frexp(self.reduce(np.add, np.abs(values)))[1]))
        return self._restarted((values / size).cumsum()) * size

    def _restarted(self, running: Array) -> Array:
        if len(running):
            before = running.take(self.edges[:-1] - 1) * (self.edges[:-1] > 0)
            running -= self.spread(before)
        return running

    def preceding(self, running: Floats) -> Floats:
        """The running total before each entry, which is 0 where a run starts."""
        before = np.empty_like(running)
        before[1:] = running[:-1]
        before[self._starts] = 0
        return before
