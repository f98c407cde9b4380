"""Groups as an axis: totals over the rows of every group at once."""

from typing import NamedTuple

import numpy as np

from cutline.arrays import Array, Flags, Floats, Integers, Values, code_type, inner


class Grouping(NamedTuple):
    """Each row's group, such as its slice. Totals then gain a last axis, with an entry a group.

    Without codes the rows are one whole, and totals are plain numbers. So the same code serves both.
    """

    codes: Integers | None = None
    groups: int = 0

    @property
    def axes(self) -> tuple[int, ...]:
        """The shape of a total."""
        return () if self.codes is None else (self.groups,)

    def take(self, rows: Integers | slice) -> "Grouping":
        return self if self.codes is None else Grouping(self.codes[rows], self.groups)

    def total(self, values: Array, factors: Floats | None = None) -> Values:
        """The sum of the values, or of their products with the factors."""
        if self.codes is None:
            return np.add.reduce(values, -1) if factors is None else inner(values, factors)
        return np.bincount(self.codes, values if factors is None else values * factors, self.groups)

    def by_bin(self, bin: Integers | Flags, values: Array | None, bins: int) -> Array:
        """The sum in each bin, along a first axis. Without values, the number of rows."""
        if self.codes is None:
            return np.bincount(bin, values, bins)
        narrow = code_type(bins * self.groups + 1)  # so that only `bincount` widens them
        slots = np.multiply(bin, self.groups, dtype=narrow, casting="unsafe")
        np.add(slots, self.codes, out=slots, dtype=narrow, casting="unsafe")
        return np.bincount(slots, values, bins * self.groups).reshape(bins, self.groups)

    def largest(self, values: Array) -> Values:
        if self.codes is None:
            return values.max()
        largest = np.full(self.groups, -np.inf)
        np.maximum.at(largest, self.codes, values)
        return largest

    def at_rows(self, values: Values) -> Values:
        """For each row, its group's entry of the values. One number serves every group."""
        if self.codes is None or not np.ndim(values):
            return values
        return values.take(self.codes, axis=-1)

    def pick(self, table: Array, bin: Integers) -> Values:
        """For each row, the entry of its bin and its group in a table shaped as `by_bin` gives."""
        return table.take(bin) if self.codes is None else table[bin, self.codes]


UNGROUPED = Grouping()
