"""Regrouping stored rows so that each chunk holds whole clusters.

A hash of a row's id only chooses its chunk. There the ids themselves are compared, so a collision
never joins two clusters.
"""

import zlib
from collections import Counter
from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Array, Integers, code_type
from cutline.errors import InputError, quote
from cutline.inputs.batches import id_keys
from cutline.inputs.columns import Column
from cutline.storage.store import Pieces, Store, each_array

_BUCKETS_A_CHUNK = 16  # so that chunks come out even, though some clusters are large
_ALWAYS_HELD = 1_000_000  # rows of one cluster
_END = b"\xff"  # of a text id; UTF-8 never has this byte
_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: Knuth's multiplicative hash


class _Bucketed(NamedTuple):
    columns: Any  # in the order of the buckets
    edges: Integers  # between the buckets


def _bucketed(
    rows: object, column: Column, buckets: int, id_type: np.dtype[np.generic]
) -> tuple[_Bucketed, _Bucketed]:
    """The rows and their ids. Texts go end to end, so that a long one does not widen the rest."""
    if are_integers := id_type.kind in "iu":
        hashes = column.values.astype(np.uint64)
    else:
        codes, keys = id_keys(column)
        texts = [str(key).encode(errors="surrogatepass") + _END for key in keys]
        hashes = np.fromiter(map(zlib.crc32, texts), np.uint64, len(texts))[codes]
    bucket = ((hashes * _FIBONACCI >> 32) * buckets >> 32).astype(code_type(buckets))
    order = bucket.argsort(kind="stable")
    edges = np.append(0, np.bincount(bucket, minlength=buckets).cumsum())
    ordered = _Bucketed(each_array(itemgetter(order), rows), edges)
    if are_integers:
        return ordered, _Bucketed(column.values[order].astype(id_type), edges)
    joined = np.frombuffer(b"".join(np.array(texts, object)[codes[order]]), np.uint8)
    return ordered, _Bucketed(joined, np.append(0, np.flatnonzero(joined == ord(_END)) + 1)[edges])


def _texts(ids: Array) -> list[bytes]:
    return ids.tobytes().split(_END)[:-1]


def _codes(ids: Array, id_type: np.dtype[np.generic]) -> Integers:
    if id_type.kind in "iu":
        return np.unique(ids, return_inverse=True)[1]
    code_of: dict[bytes, int] = {}
    return np.fromiter((code_of.setdefault(text, len(code_of)) for text in _texts(ids)), np.intp)


def _check_size(ids: Store, sizes: Integers, id_type: np.dtype[np.generic]) -> None:
    """Refuse a cluster that is too large to hold. `sizes` are the buckets', which may hold several."""
    fullest, most = int(sizes.argmax()), max(ids.room, _ALWAYS_HELD)
    if sizes[fullest] <= most:
        return

    def count(chunk: _Bucketed) -> Counter[object]:
        held = chunk.columns[chunk.edges[fullest] : chunk.edges[fullest + 1]]
        if id_type.kind in "iu":
            return Counter(held.tolist())
        return Counter(text.decode(errors="replace") for text in _texts(held))

    [(largest, rows)] = ids.total(count).most_common(1)
    if rows > most:
        raise InputError(
            "The cluster {largest} has {rows:,} rows, and memory= (--memory) has room for {most:,}"
            " in one cluster. Raise that, or if this id stands for unknown, give those rows their "
            "own ids.",
            largest=quote(largest),
            rows=rows,
            most=most,
        )


def in_whole_clusters(
    store: Store, parts: int, id_type: np.dtype[np.generic], coded: Callable[..., object]
) -> Store:
    """At most `parts` chunks, from chunks that each pair some rows with a column of their ids.

    Each is `coded(rows, codes)`, where no other chunk has any of the same codes. `id_type` can hold
    the ids of every chunk; unless it is an integer type, they are compared as text.
    """
    buckets = parts * _BUCKETS_A_CHUNK
    chunks = store.derive(lambda pair: _bucketed(pair[0], pair[1], buckets, id_type)).saved()
    rows, ids = chunks.picked(lambda _, pair: pair[0]), chunks.picked(lambda _, pair: pair[1])
    above = rows.total(lambda chunk: chunk.edges)
    _check_size(ids, np.diff(above), id_type)
    cuts = np.unique(above.searchsorted(np.linspace(0, above[-1], parts + 1)))
    firsts = above[cuts].tolist()

    def numbered(pair: tuple[int, tuple[Pieces, Pieces]]) -> object:
        index, (rows, ids) = pair
        return coded(rows.columns, firsts[index] + _codes(ids.columns, id_type))

    rows, ids = (
        side.regrouped(len(cuts) - 1, lambda chunk: chunk.edges[cuts]) for side in (rows, ids)
    )
    return rows.beside(ids).numbered().derive(numbered)
