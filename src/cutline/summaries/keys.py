"""Scores sorted from highest to lowest, as integers, without losing a bit.

NumPy sorts plain values several times faster than it finds their order, so whatever must travel
with a score (its label, or its row) is packed into the same integer.
"""

from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from cutline import parallel
from cutline.arrays import Array, Flags, Integers, Values
from cutline.inputs.grouping import UNGROUPED, Grouping
from cutline.parallel import each, each_block

_UNSIGNED: dict[int, np.dtype[Any]] = {4: np.dtype(np.uint32), 8: np.dtype(np.uint64)}
# As arrays, these skip the conversion that NumPy gives a Python integer on every call.
ONE = {width: np.array(1, dtype) for width, dtype in {1: np.dtype(np.uint8), **_UNSIGNED}.items()}
_ALL_BUT_LABEL = {width: np.array(~one) for width, one in ONE.items()}
_WORTH_A_LOOK = 1 << 13


def widen(scores: Array) -> Array:
    """The same order and ties in 32 or 64 bits, the widths that NumPy sorts fastest."""
    if scores.itemsize in _UNSIGNED:
        return scores
    if scores.itemsize > 8:  # extended precision fits no integer, but its rank does
        return np.unique(scores, return_inverse=True)[1]
    return scores.astype(np.float32 if scores.dtype.kind == "f" else np.int32)


def _follow(keys: Array, in_order: np.ufunc) -> bool:
    """Whether each key is in this order with the next. A few of them usually say no."""

    def holds(part: Array) -> bool:
        return bool(in_order(part[:-1], part[1:]).all())

    return holds(keys[:: len(keys) // 64]) and all(
        each_block(lambda span: holds(keys[span.start : span.stop + 1]), len(keys))
    )


def _reverse(keys: Array) -> None:
    def swap(span: slice) -> None:
        front, back = keys[span], keys[::-1][span]
        front[:], back[:] = back, front.copy()

    each_block(swap, len(keys) // 2, 2)


def _halves(keys: Array) -> tuple[Array, Array]:
    return keys[: len(keys) // 2], keys[len(keys) // 2 :]


def sort_in_threads(keys: Array) -> None:
    """Sort in place: split around medians until each thread has a range to itself."""
    if len(keys) > _WORTH_A_LOOK:  # NumPy's sort gains nothing from rows that come sorted
        backward = keys[0] > keys[-1]
        if _follow(keys, np.greater_equal if backward else np.less_equal):
            return _reverse(keys) if backward else None
    if keys.nbytes <= (least := 4 * parallel.BLOCK):
        return keys.sort()
    pieces = [keys]
    while len(pieces) < parallel.threads() and pieces[0].nbytes > least:
        each(lambda piece: piece.partition(len(piece) // 2), pieces)
        pieces = [half for piece in pieces for half in _halves(piece)]
    each(np.ndarray.sort, pieces)
    return None


class Run(NamedTuple):
    """Sorted keys of scores on one side of zero. The label takes the bit that the sign frees."""

    keys: Array
    dtype: np.dtype[Any]
    upper: bool

    def scores(self, keys: Array) -> Array:
        bits = (~keys if _descends(self.dtype, self.upper) else keys) >> 1
        if self.upper == (self.dtype.kind == "u"):
            bits |= 1 << (8 * self.dtype.itemsize - 1)
        return bits.view(self.dtype)


def _descends(dtype: np.dtype[Any], upper: bool) -> bool:
    """Whether bits must be inverted to put high scores first. Negative floats already do."""
    return upper or dtype.kind != "f"


def _pack(scores: Array, truth: Flags, upper: bool, out: Array) -> None:
    np.left_shift(scores.view(out.dtype), ONE[out.itemsize], out)
    out |= truth.astype(out.dtype)
    if _descends(scores.dtype, upper):
        out ^= _ALL_BUT_LABEL[out.itemsize]


def labelled_keys(scores: Array, truth: Flags, least: Any) -> list[Run]:
    """One sorted run for each sign that occurs, the higher scores first."""
    dtype, rows = scores.dtype, len(scores)
    keys = np.empty(rows, _UNSIGNED[dtype.itemsize])
    middle = 1 << (8 * dtype.itemsize - 1) if dtype.kind == "u" else 0
    if least >= middle:
        each_block(lambda span: _pack(scores[span], truth[span], True, keys[span]), rows)
        sort_in_threads(keys)
        return [Run(keys, dtype, True)]

    uppers = each_block(lambda span: np.count_nonzero(scores[span] >= middle), rows)
    before = list(accumulate(map(int, uppers), initial=0))

    def pack_sides(span: slice) -> None:
        is_upper, above = scores[span] >= middle, before[span.start // parallel.BLOCK]
        below = before[-1] + span.start - above
        packed = np.empty(len(is_upper), keys.dtype)
        _pack(scores[span], truth[span], False, packed)
        for upper, side, start in ((True, is_upper, above), (False, ~is_upper, below)):
            chosen = side.nonzero()[0]
            out = packed.take(chosen, out=keys[start : start + len(chosen)], mode="clip")
            if _descends(dtype, upper) != _descends(dtype, False):
                out ^= _ALL_BUT_LABEL[out.itemsize]

    each_block(pack_sides, rows)
    runs = [Run(keys[: before[-1]], dtype, True), Run(keys[before[-1] :], dtype, False)]
    runs = [run for run in runs if len(run.keys)]
    for run in runs:
        sort_in_threads(run.keys)
    return runs


def tie_safe_edges(keys: Array) -> list[int]:
    """Where to cut a run into blocks so that no tie is split. A huge tie is a block of its own."""
    if len(keys) <= parallel.BLOCK:
        return [0, len(keys)]
    marks = keys[parallel.BLOCK :: parallel.BLOCK]
    starts = keys.searchsorted(marks & _ALL_BUT_LABEL[keys.itemsize])
    stops = keys.searchsorted(marks | 1, "right")
    huge = stops - starts > parallel.BLOCK
    return sorted({0, len(keys), *starts.tolist(), *stops[huge].tolist()})


class Order(NamedTuple):
    rows: Integers  # row numbers, from the highest score to the lowest
    last: Flags  # whether each of them is the last to hold its score
    edges: Integers | None = None  # between groups, where each is in order on its own

    def spans(self) -> list[slice]:
        """Blocks that split no tie."""
        edges = [0]
        while edges[-1] < len(self.rows):
            mark = min(edges[-1] + parallel.BLOCK, len(self.rows)) - 1
            edges.append(mark + int(self.last[mark:].argmax()) + 1)
        return [slice(*edge) for edge in pairwise(edges)]


def _ordinal(scores: Array) -> Values:
    """Integers with the scores' order and ties; -0.0 and 0.0 become one."""
    if scores.dtype.kind != "f":
        return scores
    bits = scores.view(f"i{scores.itemsize}")
    sign = bits >> (8 * scores.itemsize - 1)
    ordinal = bits & np.iinfo(bits.dtype).max
    ordinal ^= sign
    ordinal -= sign
    return ordinal


def descending_order(
    scores: Array, least: Any, greatest: Any, grouping: Grouping = UNGROUPED
) -> Order:
    """Sort keys of a row's group, its score's leading bits and its number, then repair near ties."""
    count, (groups, group_count) = len(scores), grouping
    low, high = _ordinal(np.array([least, greatest], scores.dtype)).tolist()
    row_bits = (count - 1).bit_length()
    below_group = 64 - max(group_count - 1, 0).bit_length()
    lost_bits = max((high - low).bit_length() + row_bits - below_group, 0)
    keys = np.empty(count, np.uint64)
    first_rows = np.arange(min(count, parallel.BLOCK), dtype=np.uint64)

    def pack(span: slice) -> None:
        out, block = keys[span], scores[span]
        signless = block.dtype.kind == "f" and least > 0
        ordinal = block.view(f"i{block.itemsize}") if signless else _ordinal(block)
        if ordinal.itemsize == 8:  # the same bits, without a cast
            ordinal = ordinal.view(np.uint64)
        np.subtract(np.uint64(high % 2**64), ordinal, out=out, dtype=np.uint64, casting="unsafe")
        out >>= lost_bits
        out <<= row_bits
        out += first_rows[: len(out)]
        out += span.start
        if groups is not None:
            out += np.left_shift(groups[span], below_group, dtype=np.uint64, casting="unsafe")

    each_block(pack, count)
    sort_in_threads(keys)
    last = np.ones(count, bool)
    edges = None if groups is None else np.zeros(group_count + 1, np.intp)

    def mark_ends(span: slice) -> None:
        changes = keys[span] ^ keys[1:][span]
        np.greater_equal(changes, 1 << row_bits, out=last[span])
        if edges is not None and group_count > 1:
            ends = (changes >= 1 << below_group).nonzero()[0] + span.start
            edges[1:][(keys.take(ends) >> below_group).view(np.int64)] = ends + 1

    each_block(mark_ends, count - 1)
    if edges is not None:
        edges[(int(keys[-1]) >> below_group) + 1] = count
        np.maximum.accumulate(edges, out=edges)  # a group with no rows ends where it starts
    each_block(lambda span: np.bitwise_and(keys[span], 2**row_bits - 1, out=keys[span]), count)
    order = Order(keys.view(np.int64), last, edges)
    if lost_bits:
        each(lambda span: _repair(scores, groups, order.rows[span], last[span]), order.spans())
    return order


def _repair(scores: Array, groups: Integers | None, rows: Integers, last: Flags) -> None:
    """Order the rows whose leading bits collided, in one sort, so that it stays n log n."""
    collided = ~last
    collided[1:] |= ~last[:-1]
    places = collided.nonzero()[0]
    if not len(places):
        return
    members, ends = rows.take(places), last.take(places[:-1])
    exact = scores[members]
    if ((exact[1:] > exact[:-1]) & ~ends).any():
        fixed = exact.argsort()[::-1]
        if groups is not None:
            fixed = fixed[groups.take(members.take(fixed)).argsort(kind="stable")]
        rows[places], exact = members.take(fixed), exact.take(fixed)
    last[places[:-1]] = ends | (exact[1:] != exact[:-1])
