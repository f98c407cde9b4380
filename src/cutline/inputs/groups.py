"""Columns that group rows: slices to report on, and clusters of related rows."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, NamedTuple, overload

import numpy as np

from cutline.arrays import Array, Integers, Label, code_type
from cutline.errors import InputError
from cutline.inputs.classes import near_twins
from cutline.inputs.columns import Column, any_fraction, whole_as_int
from cutline.inputs.labels import distinct_numbers, id_key, translated
from cutline.inputs.settings import check_choice
from cutline.text import say, some

if TYPE_CHECKING:
    import polars as pl

MOST_SLICES = 1_000_000
MISSING_SLICE, MISSING_IN_KOREAN = "(missing)", "(결측)"
_FEW_UNBINNED, _MOST_UNBINNED = 100, 10_000
_MEASUREMENT = re.compile(r"[+-]?\d+[.,]\d*[1-9]\d*(e[+-]?\d+)?|\d+[-/.]\d+[-/.]\d+([T ]\d+:.*)?")
_FEWER = (
    "Group numbers or times with bins= (--bins), such as 4 equal shares, the edges 18, 40, 65 or"
    ' "week". An id of related rows belongs in cluster= (--cluster).'
)


class Axis(NamedTuple):
    """Where each ordered slice lies. That of missing values comes last, at NaN or NaT.

    A time is a `datetime64`: a period's start, on the local clock. Ranges and ordered categories
    have only a rank, counted from 0.
    """

    kind: Literal["number", "time", "rank"]
    positions: Array


class Names(Sequence[str]):
    """The slices' names, which are spelled out only when they are asked for."""

    def __init__(self, keys: Array, spell: Callable[[Array], list[str]] | None = None) -> None:
        self.keys, self._spell = keys, spell  # without `spell`, the keys are texts or integers

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def _texts(self) -> list[str]:
        return self._spell(self.keys) if self._spell else list(map(str, self.keys.tolist()))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice | Integers) -> "Names": ...
    def __getitem__(self, index: int | slice | Integers) -> "str | Names":
        if isinstance(index, slice | np.ndarray):
            return Names(self.keys[index], self._spell)
        return self._spell(self.keys[[index]])[0] if self._spell else str(self.keys[index])

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Names | list) and self._texts == list(other)

    def series(self) -> "pl.Series":
        """As a column of a table. Integers never become Python objects."""
        import polars as pl

        if self._spell is None and self.keys.dtype.kind in "iu":
            return pl.Series(self.keys).cast(pl.String)
        return pl.Series(self._texts, dtype=pl.String)


class Groups(NamedTuple):
    codes: Integers
    names: Names
    locate: Callable[[], Axis | None] | None = None
    continuous: bool = False  # whether a column holds fractions or times, which bins would suit
    crossed: tuple["Groups", ...] = ()  # each of several columns, with a code for each slice

    @property
    def axis(self) -> Axis | None:
        """Where the slices lie, if they are ordered. Crossed columns have no one order."""
        axis = self.locate and self.locate()
        if axis is None or len(axis.positions) == len(self.names):
            return axis
        nowhere = np.datetime64("NaT") if axis.kind == "time" else np.nan
        return axis._replace(positions=np.append(axis.positions, nowhere))


def _groups(column: Column) -> Groups:
    missing = column.missing()
    present = column if missing is None else column.take(np.flatnonzero(~missing))
    if not len(present):
        return Groups(np.zeros(len(column), np.uint8), Names(np.array([MISSING_SLICE], object)))
    plain = present.levels is None and present.order is None
    groups = _of_numbers(present) if plain else _of_levels(present)
    if missing is None:
        return groups
    count = len(groups.names)
    codes = np.full(len(column), count, code_type(count + 1))
    codes[~missing] = groups.codes
    spare = MISSING_SLICE
    while not plain and spare in groups.names.keys:
        spare = f"({spare})"
    names = Names(np.arange(count + 1), partial(_with_missing, groups.names, spare))
    return groups._replace(codes=codes, names=names)


def _with_missing(names: Names, spare: str, codes: Integers) -> list[str]:
    texts = np.full(len(codes), spare, object)
    texts[codes < len(names)] = list(names[codes[codes < len(names)]])
    return list(texts)


def _of_numbers(column: Column) -> Groups:
    codes, numbers = distinct_numbers(column.values)
    fractions = any_fraction(numbers)
    _check_size(len(numbers), column.name, fractions)
    plain = numbers.dtype.kind != "f" and column.time is None
    names = Names(numbers, None if plain else partial(_spell_numbers, column.time == "duration"))
    locate = None if numbers.dtype == bool else partial(_numbers_axis, numbers)
    return Groups(codes.astype(code_type(len(numbers) + 1), copy=False), names, locate, fractions)


def _spell_numbers(are_seconds: bool, numbers: Array) -> list[str]:
    def spell(number: np.floating) -> str:
        if are_seconds and abs(number) < 1e13:
            text = str(timedelta(seconds=abs(float(number))))
            return f"-{text}" if number < 0 else text
        # NumPy's own text, since a float32's 0.1 is not 0.10000000149.
        return str(int(number) if number.is_integer() else number)

    return list(map(spell, numbers))


def _numbers_axis(numbers: Array) -> Axis:
    return Axis("number", numbers.astype(np.float64))


def _of_levels(column: Column) -> Groups:
    codes, levels = column.values, column.levels
    if levels is None:
        codes, numbers = distinct_numbers(codes)
        levels = numbers.tolist()
    continuous = column.time == "date" or _spell_measurements(levels)
    _check_size(len(levels), column.name, continuous)
    are_texts = set(map(type, levels)) == {str}
    texts = levels if are_texts else [str(whole_as_int(level)) for level in levels]
    order, ranked = _in_order(levels, texts, column.order, are_texts)
    names, places = np.array(texts, object)[order], np.empty(len(levels), np.intp)
    places[order] = np.arange(len(levels))
    if not are_texts or "." in "".join(texts):  # 7 and "7.0" are one slice, in its first spelling
        first: dict[str, int] = {}
        firsts = [first.setdefault(id_key(name), place) for place, name in enumerate(names)]
        kept, merged = np.unique(firsts, return_inverse=True)
        names, places = names[kept], merged[places]
    locate = partial(_ranks_axis if ranked else _texts_axis, names)
    if column.time == "date":
        locate = partial(_times_axis, names)
    return Groups(translated(codes, places, len(names) + 1), Names(names), locate, continuous)


def _spell_measurements(levels: list[Label]) -> bool:
    """Whether a text file's column holds fractions or times, to judge by a few of its values."""
    few = levels[:: len(levels) // 16 + 1]
    return 2 * sum(bool(_MEASUREMENT.fullmatch(str(level))) for level in few) > len(few)


def _ranks_axis(names: Array) -> Axis:
    return Axis("rank", np.arange(len(names), dtype=np.float64))


def _texts_axis(names: Array) -> Axis | None:
    """A text file's numbers and dates are ordered as a frame's are."""
    with suppress(ValueError):
        if np.isfinite(numbers := names.astype(np.float64)).all():
            return Axis("number", numbers)
    return _times_axis(names) if names[0][0].isdigit() else None


def _times_axis(names: Array) -> Axis | None:
    from cutline.inputs.times import starts_of

    starts = starts_of(names.tolist())
    return None if starts is None else Axis("time", starts)


def _in_order(
    levels: list[Label], texts: list[str], stated: list[Label] | None, are_texts: bool
) -> tuple[Integers, bool]:
    """The levels' numbers in order, and whether that order is their own rather than their names'."""
    if stated is not None:
        rank = {id_key(level): place for place, level in enumerate(stated)}
        ranks = [rank.get(id_key(level), len(rank)) for level in levels]
        return np.argsort(ranks, kind="stable"), True
    if not are_texts and not any(isinstance(level, str) for level in levels):
        with suppress(TypeError):  # they have no order
            return np.fromiter(levels, object, len(levels)).argsort(), True
    return _natural_order(texts), False


def _natural_order(texts: list[str]) -> Integers:
    """Numbers by value, and then text with site 2 before site 10."""
    numbers = np.full(len(texts), np.inf)
    for index in [index for index, text in enumerate(texts) if text[0] <= "9"]:
        if texts[index][-1].isdigit():
            with suppress(ValueError):
                numbers[index] = float(texts[index])
    order = sorted(range(len(texts)), key=texts.__getitem__)
    order.sort(key=_natural_keys(texts).__getitem__)
    by_text: Integers = np.array(order)
    return by_text[numbers[by_text].argsort(kind="stable")]


def _natural_keys(texts: list[str]) -> list[bytes]:
    """Each run of digits led by its length, so that a longer number sorts later."""
    whole = "\0".join(texts)
    if whole.count("\0") >= len(texts):
        whole = "\0".join(text.replace("\0", "\1") for text in texts)
    unpadded = re.sub(rb"0(?<![0-9]0)0*(?=[0-9])", b"", whole.encode(errors="surrogatepass"))
    letters = np.frombuffer(unpadded, np.uint8)
    is_digit = (letters >= ord("0")) & (letters <= ord("9"))
    starts, stops = np.flatnonzero(np.diff(is_digit, prepend=False, append=False)).reshape(-1, 2).T
    leads = np.column_stack([np.full(len(starts), ord("0")), np.minimum(stops - starts, 255)])
    return np.insert(letters, starts.repeat(2), leads.ravel()).tobytes().split(b"\0")


def _check_size(slices: int, name: str, continuous: bool) -> None:
    if slices > (most := _MOST_UNBINNED if continuous else MOST_SLICES):
        kind = " for fractions or times" if continuous else ""
        raise InputError(
            "{name} makes {slices:,} slices, and the most{kind} is {most:,}. {fewer}",
            name=name,
            slices=slices,
            kind=kind,
            most=most,
            fewer=say(_FEWER),
        )


def check_rows_per_slice(slices: Groups, rows: float, name: str) -> None:
    """Refuse a measurement, a time or an id that gives nearly every row a slice of its own."""
    count = len(slices.names)
    if count > (_FEW_UNBINNED if slices.continuous else _MOST_UNBINNED) and 2 * count > rows:
        raise InputError(
            "{name} makes {count:,} slices of {rows:,.0f} rows. {fewer}",
            name=name,
            count=count,
            rows=rows,
            fewer=say(_FEWER),
        )


def named_slice(option: str, name: object, known: Collection[str]) -> str:
    """The slice meant. That of missing values also goes by its printed Korean name."""
    text = str(name)
    if text not in known and (english := text.replace(MISSING_IN_KOREAN, MISSING_SLICE)) in known:
        return english
    return check_choice(option, text, known)


def slice_notes(columns: list[Column]) -> list[str]:
    """On values of the `by` columns that may be one, typed in two ways."""
    if twins := [twin for column in columns for twin in near_twins(column.levels or ())]:
        return [say("These are counted as different slices: {slices}.", slices=some(twins))]
    return []


def slices_of(columns: list[Column]) -> Groups:
    """One slice for each combination of values that occurs."""
    groups = _groups(columns[0])
    for column in columns[1:]:
        finer = _groups(column)
        codes, pairs = distinct_numbers(
            groups.codes.astype(np.int64) * len(finer.names) + finer.codes
        )
        _check_size(len(pairs), "by", continuous=False)
        names = Names(pairs, partial(_spell_pairs, groups.names, finer.names))
        slashed = column.levels is not None and "/" in "".join(finer.names)
        if slashed and len(set(names)) < len(names):
            raise InputError(
                "The by columns give two slices one name. Remove ' / ' from their values."
            )
        left, right = np.divmod(pairs, len(finer.names))
        earlier = [each._replace(codes=each.codes[left]) for each in groups.crossed]
        crossed = (*(earlier or [groups._replace(codes=left)]), finer._replace(codes=right))
        groups = Groups(codes, names, None, groups.continuous or finer.continuous, crossed)
    return groups


def _spell_pairs(coarse: Names, fine: Names, pairs: Integers) -> list[str]:
    left, right = np.divmod(pairs, len(fine))
    return list(map(" / ".join, zip(coarse[left], fine[right], strict=True)))


def id_codes(column: Column) -> Integers:
    """A number for each distinct id, rising with the ids as scikit-learn's splitters sort them."""
    if column.levels is None:
        return distinct_numbers(column.values)[0]
    keys = list(map(id_key, column.levels))
    code_of = {key: code for code, key in enumerate(sorted(set(keys)))}
    return translated(column.values, [code_of[key] for key in keys], len(code_of))


def combined_ids(columns: list[Column]) -> Column:
    """An id for each combination of these ids, spelled alike in any batch of the rows."""
    codes: Integers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        finer, distinct = distinct_numbers(column.values)
        codes = distinct_numbers(codes.astype(np.int64) * len(distinct) + finer)[0]
    gaps = [gap for column in columns if (gap := column.missing()) is not None]
    absent = np.logical_or.reduce(gaps) if gaps else None
    rows = np.arange(len(codes)) if absent is None else np.flatnonzero(~absent)
    example = np.zeros(int(codes.max()) + 1, np.intp)  # a row of each combination
    example[codes[rows]] = rows
    parts = []
    for column in columns:
        values, levels = column.values[example].tolist(), column.levels
        parts.append(map(id_key, map(levels.__getitem__, values) if levels else values))
    ids = list(map("\x1f".join, zip(*parts, strict=True)))
    code_of = {name: code for code, name in enumerate(dict.fromkeys(ids))}
    codes = translated(codes, [code_of[name] for name in ids], len(code_of))
    return Column("cluster", codes, list(code_of), absent, columns[0].place).without_unused_levels()


def clusters_of(column: Column) -> Integers:
    respelled = column.levels is not None and list(map(id_key, column.levels)) != column.levels
    codes = distinct_numbers(id_codes(column) if respelled else column.values)[0]
    if not codes.any():
        raise InputError(
            "{column} puts every row in one cluster, which leaves nothing to compare it with. Pass"
            " an id such as the patient's.",
            column=column.name,
        )
    return codes
