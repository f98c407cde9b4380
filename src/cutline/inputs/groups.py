"""Columns that group rows: slices to report on, and clusters of related rows."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cutline.arrays import Integers
from cutline.errors import InputError
from cutline.inputs.columns import Column
from cutline.inputs.labels import class_order, encode_numbers, translated

MOST_SLICES = 10_000
MISSING_SLICE = "(missing)"


class Groups(NamedTuple):
    codes: Integers
    names: list[str]


def _groups(column: Column) -> Groups:
    missing = column.missing()
    present = column if missing is None else column.take(np.flatnonzero(~missing))
    if not len(present):
        return Groups(np.zeros(len(column), np.uint8), [MISSING_SLICE])
    if present.levels is None:
        codes, levels = encode_numbers(present.values)
    else:
        codes, levels = present.values, list(map(_plain, present.levels))
    _check_size(len(levels), column.name)
    names = list(dict.fromkeys(map(str, levels)))
    if present.levels is not None:  # numbers come sorted
        names.sort(key=lambda name: (_natural(name), name))
    code_of = {name: code for code, name in enumerate(names)}
    codes = translated(codes, [code_of[str(level)] for level in levels], len(names) + 1)
    if missing is None:
        return Groups(codes, names)
    everyone = np.full(len(column), len(names), codes.dtype)
    everyone[~missing] = codes
    spare = MISSING_SLICE
    while spare in code_of:
        spare = f"({spare})"
    return Groups(everyone, [*names, spare])


def _plain(level: object) -> object:
    """Beside text too, 1.0 is 1."""
    return int(level) if isinstance(level, float) and level.is_integer() else level


def _natural(name: str) -> tuple[int, object]:
    """Numbers by value, and then text with site 2 before site 10."""
    if name[-1].isdigit():
        with suppress(ValueError):
            return class_order(float(name))
    return 1, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name)


def _check_size(slices: int, name: str) -> None:
    if slices > MOST_SLICES:
        raise InputError(
            f"{name} makes {slices:,} slices, and the most is {MOST_SLICES:,}. Slice by a column"
            " with fewer values; an id of related rows belongs in cluster= (--cluster)."
        )


def slices_of(columns: list[Column]) -> Groups:
    """One slice for each combination of values that occurs."""
    groups = _groups(columns[0])
    for column in columns[1:]:
        finer = _groups(column)
        width = len(finer.names)
        codes, pairs = encode_numbers(groups.codes.astype(np.int64) * width + finer.codes)
        _check_size(len(pairs), "by")
        names = [f"{groups.names[pair // width]} / {finer.names[pair % width]}" for pair in pairs]
        if len(set(names)) < len(names):
            raise InputError(
                "The by columns give two slices one name. Remove ' / ' from their values."
            )
        groups = Groups(codes, names)
    return groups


def clusters_of(column: Column) -> Integers:
    codes = encode_numbers(column.values)[0]
    if not codes.any():
        raise InputError(
            f"{column.name} puts every row in one cluster, which leaves nothing to compare it with."
            " Pass an id such as the patient's."
        )
    return codes.copy()
