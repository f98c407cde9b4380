"""The order of categories that pandas or Arrow saved, which Polars reads without it."""

from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import polars as pl


def parquet_order(path: Path, name: str) -> pl.Enum | None:
    """A column's type, if its categories are ordered and pyarrow is there to say so."""
    from_pandas = pl.read_parquet_metadata(path).get("pandas")  # which may spare a slow import
    if (from_pandas and '"ordered": true' not in from_pandas) or find_spec("pyarrow") is None:
        return None
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        if not getattr(file.schema_arrow.field(name).type, "ordered", False):
            return None
        orders = {
            tuple(batch[name].dictionary.to_pylist())
            for group in range(file.num_row_groups)
            for batch in islice(file.iter_batches(1, [group], [name]), 1)
        }
    return pl.Enum(orders.pop()) if len(orders) == 1 else None


def arrow_order(path: Path, name: str) -> pl.Enum | None:
    """The same for an Arrow file, whose last batch has the whole dictionary."""
    if find_spec("pyarrow") is None:
        return None
    import pyarrow as pa

    with pa.memory_map(str(path)) as source:
        file = pa.ipc.open_file(source)
        if not (
            getattr(file.schema.field(name).type, "ordered", False) and file.num_record_batches
        ):
            return None
        return pl.Enum(file.get_batch(file.num_record_batches - 1)[name].dictionary.to_pylist())
