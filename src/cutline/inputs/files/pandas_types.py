"""Types that pandas saves in Parquet and Arrow, and that Polars cannot show, as text."""

import json
import re

import numpy as np
import polars as pl

from cutline.errors import InputError, quote

_OFFSET = re.compile(r"([+-])([0-9]{2}):([0-9]{2})")
_NUMPY_UNITS = {"A": "Y", "Y": "Y", "M": "M", "D": "D", "H": "h", "h": "h", "min": "m", "s": "s"}
_WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"]


def _offset(dtype: pl.DataType) -> re.Match[str] | None:
    return _OFFSET.fullmatch(dtype.time_zone or "") if isinstance(dtype, pl.Datetime) else None


def plain_type(dtype: pl.DataType) -> pl.DataType:
    """The type of what `plain` returns for such a column."""
    if isinstance(dtype, pl.BaseExtension):
        is_text = dtype.ext_name() in ("pandas.period", "pandas.interval")
        return pl.String() if is_text else pl.Series(dtype=dtype.ext_storage()).dtype
    return (
        pl.Datetime(dtype.time_unit) if isinstance(dtype, pl.Datetime) and _offset(dtype) else dtype
    )


def plain(column: pl.Series) -> pl.Series:
    """Periods and intervals as text, times with an offset as local times, and the rest as it is."""
    dtype = column.dtype
    if isinstance(dtype, pl.Datetime) and (offset := _offset(dtype)):
        sign, hours, minutes = offset.groups()
        utc = column.to_physical().cast(plain_type(dtype))
        return utc.dt.offset_by(f"{sign.strip('+')}{int(hours)}h{int(minutes)}m")
    if not isinstance(dtype, pl.BaseExtension):
        return column
    stored = column.ext.storage()
    if dtype.ext_name() == "pandas.period":
        ordinals = stored.drop_nulls().unique()
        texts = _periods(ordinals, json.loads(dtype.ext_metadata() or "")["freq"])
        return stored.replace_strict(ordinals, texts, default=None, return_dtype=pl.String)
    if dtype.ext_name() == "pandas.interval":
        closed = json.loads(dtype.ext_metadata() or "")["closed"]
        start = "[" if closed in ("left", "both") else "("
        end = "]" if closed in ("right", "both") else ")"
        left, right = (stored.struct.field(side).cast(pl.String) for side in ("left", "right"))
        return (start + left + ", " + right + end).alias(column.name)
    return stored


def _periods(ordinals: pl.Series, frequency: str) -> list[str]:
    """pandas counts periods from the one that holds the start of 1970, as NumPy does."""
    unit, _, anchor = frequency.lstrip("0123456789").partition("-")
    if unit == "Q":
        return [f"{1970 + ordinal // 4}Q{ordinal % 4 + 1}" for ordinal in ordinals]
    if unit == "W":  # week 1 ends on Sunday 4 January 1970, or on the anchor day after it
        ends = (7 * ordinals.to_numpy() - 4 + _WEEKDAYS.index(anchor)).astype("M8[D]")
        return [f"{end - np.timedelta64(6, 'D')}/{end}" for end in ends]
    if unit not in _NUMPY_UNITS:
        raise InputError(
            "Column {ordinals} holds pandas periods of frequency {frequency}, which Cutline cannot"
            " read. Save it as text, with astype(str).",
            ordinals=quote(ordinals.name),
            frequency=quote(frequency),
        )
    return list(map(str, ordinals.to_numpy().astype(f"M8[{_NUMPY_UNITS[unit]}]")))
