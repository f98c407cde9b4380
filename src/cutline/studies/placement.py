"""Where the rows of an evaluation go: memory, the disk or Spark."""

import math
import os
from collections.abc import Callable, Iterator, Mapping

from cutline.errors import InputError
from cutline.inputs.settings import Settings, check_memory
from cutline.inputs.sources import (
    Frame,
    Reading,
    change_guard,
    check_names,
    check_reading,
    files_of,
    is_path,
    is_spark,
    named_roles,
)
from cutline.inputs.table import Table
from cutline.progress import progress
from cutline.resources import available_memory
from cutline.storage.store import Store
from cutline.studies.dataset import build
from cutline.studies.request import Options, Request
from cutline.studies.study import Study
from cutline.tasks import TASKS

_BYTES_A_CELL = 32  # a value, with what is built from it while it is worked on
_CELLS_AN_ID = 5  # more, for a cluster's id, which may be a text of its own in every row
_LARGEST_CHUNK, _SMALLEST_CHUNK = 32_000_000, 16
_SURELY_FREE = 1 << 26
_SPARK_TASK = 500_000_000


def _row_bytes(columns: int) -> int:
    return _BYTES_A_CELL * (columns + 1)


def _chunk_rows(budget: int, columns: int = 2) -> int:
    """Half the budget is left for the next chunk, and for what the reader holds."""
    return min(max(budget // 2 // _row_bytes(columns), _SMALLEST_CHUNK), _LARGEST_CHUNK)


def _needs_memory(asked: Request) -> str | None:
    if "fold" in asked.columns:
        return "fold= (--fold)"
    if "query" in asked.columns and "cluster" in asked.columns:
        return "cluster= (--cluster) beside query= (--query)"
    if asked.audits:
        return "audited= (--audited)"
    if asked.equal_shares():
        return "Finding equal shares, unlike edges such as bins={name: [18, 40, 65]} (--bins),"
    given = all(isinstance(name, str) for name in asked.columns.values())
    return None if given else "An argument that holds values rather than a column's name"


def _stored(asked: Request, engine: Callable[..., Study], *arguments: object) -> Study:
    """The study that an engine makes. It keeps queries whole as it does clusters."""
    if "query" not in asked.columns or _needs_memory(asked):  # which the engine refuses
        return engine(asked, *arguments)
    from cutline.studies.stored_queries import StoredQueriesStudy, queries_as_clusters

    return StoredQueriesStudy(
        engine(queries_as_clusters(asked), *arguments), asked.options.direction
    )


def _on_spark(asked: Request, frame: Frame, settings: Settings, budget: int) -> Study:
    from cutline.storage.spark import SparkStore, from_frame
    from cutline.studies.batched import BatchedStudy, prepare

    if what := _needs_memory(asked):
        raise SparkStore.unavailable(what)

    def read(costs: Mapping[str, str]) -> Store:
        check_names(frame, names := list(dict.fromkeys([*asked.columns.values(), *costs.values()])))
        return from_frame(
            frame, names, lambda table: prepare(asked, costs, table), _chunk_rows(budget)
        )

    return BatchedStudy(asked, settings, read)


def _on_disk(
    asked: Request,
    path: str | os.PathLike[str],
    reading: Reading,
    settings: Settings,
    budget: int,
    rows: int,
    width: int,
) -> Study:
    from cutline.inputs import files
    from cutline.storage.disk import DiskStore
    from cutline.studies.batched import BatchedStudy, Raw, prepare

    if what := _needs_memory(asked):
        raise DiskStore.unavailable(what)
    if "cluster" in asked.columns:
        width += _CELLS_AN_ID
    chunk = _chunk_rows(budget, width)
    if 4 * (rows / chunk) ** 2 > max(budget // 4, 1 << 22):  # where each chunk meets each range
        least = (16 * (2 * rows * _row_bytes(width)) ** 2) ** (1 / 3)
        raise InputError(
            "memory= (--memory) is too small for about {rows:,} rows. Pass at least {megabytes:,}MB.",
            rows=rows,
            megabytes=math.ceil(least / 1e6),
        )
    last, check_unchanged = Table({}), change_guard(path, reading)

    def batches(costs: Mapping[str, str]) -> Iterator[Raw]:
        nonlocal last
        check_unchanged()  # a cost column is read later than the rest
        wanted = named_roles(
            asked.columns | {("cost", cell): name for cell, name in costs.items()}, asked.bins
        )
        with progress("Reading", rows) as advance:
            for table in files.read_batches(path, wanted, files.FileOptions(**reading), chunk):
                last = table._replace(columns={})
                yield prepare(asked, costs, table)
                advance(chunk)

    study = BatchedStudy(
        asked, settings, lambda costs: DiskStore(batches(costs), _chunk_rows(budget))
    )
    study.dataset = study.dataset._replace(
        source=last.name, files=files_of(path, reading), remarks=last.remarks
    )
    return study


def _has_classes(options: Options) -> bool:
    """Whether the caller has said that the truth holds classes, which a file may spell as numbers."""
    names_a_code = isinstance(options.positive, str) and "." in options.positive  # as "1.10" does
    coded = options.task is not None and TASKS[options.task].numbers_are_codes
    return coded or options.classes is not None or names_a_code


def study_of(
    asked: Request, data: object, reading: Reading, settings: Settings, memory: object
) -> Study:
    budget = None if memory is None else check_memory(memory)
    if is_path(data):
        from cutline.inputs import files

        if _has_classes(asked.options):
            reading = {**reading, "has_classes": True}
        if asked.options.drop_missing:
            reading = {**reading, "drop_missing": True}
        wanted = named_roles(asked.columns, asked.bins)
        rows, listed = files.estimated_size(data, wanted, files.FileOptions(**reading))
        width = len(asked.columns) + listed
        needed = rows * _row_bytes(width)
        if budget is None and needed > _SURELY_FREE:
            # What the disk cannot do gets all the memory there is, before it is refused.
            share = 1 if _needs_memory(asked) or "on" in reading else 2
            budget = available_memory() // share
        if budget is not None and needed > budget:
            return _stored(asked, _on_disk, data, reading, settings, budget, rows, width)
    elif data is not None and is_spark(data):
        check_reading(data, reading)
        return _stored(asked, _on_spark, data, settings, budget or _SPARK_TASK)
    return Study(build(asked, data, reading), settings)
