"""Tensors, sparse matrices and columns of lists become NumPy arrays, of whatever shape they have."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.arrays import Array, Label
from cutline.errors import InputError

if TYPE_CHECKING:
    import polars as pl

_LISTS = (list, tuple, set, frozenset, np.ndarray)
_SPARK_VECTOR = {"type", "size", "indices", "values"}  # its fields, once it has left Spark


def is_absent(value: object) -> bool:
    """Whether this is None, NaN, NaT or pandas' NA."""
    if isinstance(value, float):
        return value != value
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def first_present(values: Iterable[object]) -> object:
    for value in values:
        if not is_absent(value):
            return value
    return None


def is_vector(value: object) -> bool:
    """Whether one row's value is itself several, as a list of class probabilities is."""
    if isinstance(value, Mapping):
        return value.keys() == _SPARK_VECTOR
    if isinstance(value, tuple):  # of anything but fractions, it may be an id in several parts
        return bool(value) and all(isinstance(part, float) for part in value)
    return isinstance(value, list) or hasattr(value, "toArray") or getattr(value, "ndim", 0) > 0


def as_polars(given: Any) -> "pl.Series | None":
    """A Polars or Arrow column as a Series, and None for anything else."""
    polars = sys.modules.get("polars")
    if polars and isinstance(given, polars.Series):
        return given  # type: ignore[no-any-return]
    if any(hasattr(given, name) for name in ("columns", "iloc", "dims")):
        return None  # frames, pandas and xarray offer Arrow too, but have more to tell
    if hasattr(given, "__arrow_c_array__") or hasattr(given, "__arrow_c_stream__"):
        import polars as pl

        return pl.Series(given)
    return None


def _float_lists(series: "pl.Series") -> Array | None:
    """Equally long lists of floats as a matrix, with no Python object for each row."""
    import polars as pl

    if isinstance(series.dtype, pl.Struct) and set(series.struct.fields) == _SPARK_VECTOR:
        dense = (series.struct.field("type") == 1).all()
        return _float_lists(series.struct.field("values")) if dense else None
    if not isinstance(series.dtype, pl.List | pl.Array) or not series.dtype.inner.is_float():
        return None
    present = series.drop_nulls()
    widths = (present.list if series.dtype == pl.List else present.arr).len()
    if widths.n_unique() != 1 or not widths[0]:
        return None
    values: Array = present.explode().to_numpy().reshape(len(present), -1)
    if len(present) == len(series):
        return values
    matrix = np.full((len(series), widths[0]), np.nan, values.dtype)
    matrix[series.is_not_null().to_numpy()] = values
    return matrix


def _unwrapped(given: Any) -> Any:
    """What NumPy can read in place of a tensor, a sparse matrix or a Spark ML vector."""
    if hasattr(given, "detach"):  # it may track gradients, or be of a type that NumPy lacks
        given = given.detach().cpu()
        given = given.to_dense() if getattr(given, "is_sparse", False) else given
        narrow = "bfloat" in str(given.dtype) or "float8" in str(given.dtype)
        return np.asarray(given.float() if narrow else given)
    if hasattr(given, "toarray"):
        return given.toarray()
    if hasattr(given, "toArray"):
        return given.toArray()
    if isinstance(given, Mapping) and given.keys() == _SPARK_VECTOR:
        if given["type"] == 1:
            return given["values"]
        dense = np.zeros(int(given["size"]))
        dense[np.asarray(given["indices"], np.intp)] = given["values"]
        return dense
    if isinstance(given, list | tuple) and given and _is_wrapped(given[0]):
        return list(map(_unwrapped, given))
    return given


def _is_wrapped(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and _is_wrapped(value[0])
    return isinstance(value, dict) or hasattr(value, "detach") or hasattr(value, "toArray")


def _stacked(rows: Sequence[Any], name: str) -> Array:
    """A vector for each row as one array. A missing row becomes NaN."""
    first = first_present(rows)
    if _is_wrapped(first):
        rows = list(map(_unwrapped, rows))
    try:
        return np.asarray(rows)
    except ValueError:
        shape = np.shape(_unwrapped(first))
    for row, value in enumerate(rows):
        if not is_absent(value) and np.shape(value) != shape:
            raise InputError(
                "{name} has items of different shapes: {shape} at first, and {other} at "
                "item {row}. Pass one value a row, or as many in every row. If these are batches, "
                "join them with np.concatenate or torch.cat.",
                name=name,
                shape=shape,
                other=np.shape(value),
                row=row,
            )
    blank = np.full(shape, np.nan)
    return np.asarray([blank if is_absent(value) else value for value in rows])


def to_array(given: object, name: str) -> Array:
    """The values in any container, with its shape and any mask. Numeric arrays are not copied."""
    if type(given) is np.ndarray and given.dtype.kind in "biuf":
        return given
    if (series := as_polars(given)) is not None:
        if (matrix := _float_lists(series)) is not None:
            return matrix
        given = series.to_list() if series.dtype.is_nested() else series.to_numpy()
    try:
        if isinstance(given, np.ndarray) and isinstance(given, np.ma.MaskedArray):
            return given
        if isinstance(given, list | tuple):
            values = _stacked(given, name)
        else:
            values = np.asarray(_unwrapped(given))
            if values.dtype == object and values.ndim == 1 and is_vector(first_present(values)):
                values = _stacked(values.tolist(), name)
    except InputError:
        raise
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            "{name} cannot be read as an array with one value a row: {error}",
            name=name,
            error=error,
        ) from None
    if values.dtype.kind == "V" and "float" in values.dtype.name:  # JAX's bfloat16, say
        return values.astype(np.float32)
    return values


def _object_rows(given: Any) -> Any:
    """The rows of a container whose type allows lists of labels, and none of any other's."""
    if isinstance(given, list | tuple):
        return given
    if (dtype := getattr(given, "dtype", None)) is None:
        is_arrow_list = hasattr(given, "to_pylist") and "list" in str(getattr(given, "type", ""))
        return _object_rows(as_polars(given)) if is_arrow_list else ()
    if (inner := getattr(dtype, "inner", None)) is not None:  # a Polars list
        return () if inner.is_float() or inner.is_nested() else given.to_list()
    any_object = isinstance(dtype, np.dtype) or hasattr(dtype, "pyarrow_dtype")
    return given if any_object and dtype.kind == "O" and given.ndim == 1 else ()


def label_lists(given: object) -> list[tuple[Label, ...] | None] | None:
    """Each row's labels, or None unless the rows are sets, hold text or differ in length."""
    rows = _object_rows(given)
    if not len(rows) or not isinstance(first := first_present(rows), _LISTS):
        return None
    if getattr(first, "ndim", 1) != 1:
        return None
    label = next((label for row in rows if isinstance(row, _LISTS) for label in row), None)
    if isinstance(label, float | np.floating) or is_vector(label):
        return None
    present = rows
    if not all(issubclass(kind, _LISTS) for kind in set(map(type, rows))):
        present = [row for row in rows if not is_absent(row)]
        if not all(isinstance(row, _LISTS) for row in present):
            return None
    if isinstance(first, set | frozenset):
        return [None if is_absent(row) else tuple(sorted(row, key=str)) for row in rows]
    lengths = set(map(len, present))
    if lengths == {1} and isinstance(given, list | tuple):
        return None  # one column, written as a matrix
    if isinstance(label, str) or len(lengths) > 1 or lengths == {0}:
        return [None if is_absent(row) else tuple(row) for row in rows]
    return None
