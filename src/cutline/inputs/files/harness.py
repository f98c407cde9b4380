"""The logs that lm-evaluation-harness writes under --log_samples, as of its version 0.4.13.

A log has a line for each document and filter. It names its own metrics, each of which is a key.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from cutline.errors import InputError, listing, quote
from cutline.inputs.arguments import is_name_list
from cutline.inputs.files.batches import ALL_ROWS
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.parts import Parts
from cutline.inputs.files.paths import Source
from cutline.inputs.table import Role, Table
from cutline.text import say

_MARKS = {"doc_id", "resps", "filtered_resps"}
# Each task numbers its documents from 0, so only the hash tells those of two tasks apart.
_IDS = ("doc_id", "doc_hash")
# No line names its task. The file does, before the time of the run.
NAME_PATTERN = r"samples_(?P<task>.+)_\d{4}-\d\d-\d\dT"


def is_log(source: Source, options: FileOptions) -> bool:
    return _MARKS.issubset(Parts(source, (), options).names)


def is_log_name(name: str) -> bool:
    """Whether a file is named as a log is: after its task and time. Its folder names the model."""
    return name.startswith("samples_")


def _outline(parts: Parts) -> Table:
    """Each line's ids, filter, metrics and task, as far as the log gives them."""
    keys = [key for key in (*_IDS, "filter", "metrics", "task") if key in parts.names]
    (lines,) = parts.read(dict.fromkeys(keys, Role.LABEL), ALL_ROWS)
    return lines.as_table(parts.name)


def _distinct(logs: Iterable[Table], key: str) -> list[str]:
    columns = [log.columns[key] for log in logs if key in log.columns]
    flat = (column.explode() if column.dtype.is_nested() else column for column in columns)
    return sorted({str(value) for column in flat for value in column.drop_nulls().unique()})


def _only_metric(logs: Sequence[Table]) -> str:
    metrics = _distinct(logs, "metrics")
    if len(metrics) != 1:
        held = (
            say("the metrics {metrics}", metrics=listing(metrics))
            if metrics
            else "no list of metrics"
        )
        raise InputError(
            "{log} has {held}. Name the one that is the score, as the first argument (--pred).",
            log=logs[0].name,
            held=say(held),
        )
    return metrics[0]


def _filter(logs: Sequence[Table], names: Sequence[str]) -> str | None:
    """The one filter that the names ask for, or that the logs have."""
    named = {name.partition(",")[2] for name in names}
    if len(named) > 1:
        raise InputError(
            "The scores {names} differ in their filter. Name the same one.", names=listing(names)
        )
    if not (chosen := named.pop()):
        if len(filters := _distinct(logs, "filter")) > 1:
            raise InputError(
                "{log} scores each document under the filters {filters}. Name one after the "
                "metric, as in {value} (--pred).",
                log=logs[0].name,
                filters=listing(filters),
                value=quote(f"{names[0]},{filters[0]}"),
            )
        return None
    for log in logs:
        if chosen not in (filters := _distinct([log], "filter")):
            held = (
                say("Its filters are {filters}.", filters=listing(filters))
                if filters
                else "It names none."
            )
            raise InputError(
                "{log} has no filter {chosen}. {held}",
                log=log.name,
                chosen=quote(chosen),
                held=say(held),
            )
    return chosen


def _refuse_repeats(log: Table) -> None:
    keys = pl.DataFrame({key: log.columns[key] for key in (*_IDS, "filter") if key in log.columns})
    if len(repeats := (~keys.to_struct().is_first_distinct()).arg_true()):
        raise InputError(
            "{log} scores {n_repeats:,} documents again, the first at {place}. Keep one run of one "
            'task; or, if they are samples of one model, pass cluster="doc_hash" (--cluster'
            " doc_hash).",
            log=log.name,
            n_repeats=len(repeats),
            place=log.place(repeats[0]),
        )


def _refuse_other_tasks(logs: Sequence[Table]) -> None:
    """As when a shell expands a glob, so that each task's file is taken for a model."""
    first, *rest = logs
    for log in rest if "task" in first.columns else ():
        tasks, others = _distinct([first], "task"), _distinct([log], "task")
        if not others or set(tasks) & set(others):
            continue
        if set(_distinct([first], "doc_hash")).isdisjoint(_distinct([log], "doc_hash")):
            raise InputError(
                "{first} is a log of {tasks}, and {log} of {others}, so they share no document."
                ' For several tasks, give each model one glob, in quotes: "base/samples_*.jsonl".',
                first=first.name,
                tasks=listing(tasks),
                log=log.name,
                others=listing(others),
            )


def _check_scores(parts: Parts, keys: Sequence[str], direction: str) -> None:
    """For a metric that is not a mean, a log holds only what the harness computes it from."""
    for key, dtype in parts.types([key for key in keys if key in parts.names]).items():
        if dtype.is_nested():
            raise InputError(
                "{log} holds no score of each document for {metric}, but a list of what the"
                " harness computes it from. Name a metric that it averages, such as acc.",
                log=parts.name,
                metric=quote(key),
            )
    if "perplexity" in keys and direction == "lower":
        raise InputError(
            "Under 'perplexity', {log} holds each document's log-likelihood, so higher is better."
            " Leave direction out. The perplexity is exp(-mean).",
            log=parts.name,
        )


class Logs(NamedTuple):
    """How to read some logs."""

    scores: object  # as they were given, but with no filter in their names
    ids: list[str]
    only: tuple[str, str] | None  # for `FileOptions`


def read_logs(
    sources: Sequence[Source],
    scores: object,
    options: FileOptions,
    may_repeat: bool,
    direction: str,
) -> Logs:
    """`scores` are metrics, or "metric,filter" as in the harness's results; None for the only one."""
    files = [Parts(source, (), replace(options, name_pattern=NAME_PATTERN)) for source in sources]
    logs = list(map(_outline, files))
    _refuse_other_tasks(logs)
    scores = _only_metric(logs) if scores is None else scores
    names = [*scores.values()] if isinstance(scores, Mapping) else scores
    names = [names] if isinstance(names, str) else names
    if not (is_name_list(names) and names):
        raise InputError("{log} holds its own scores. Pass the name of a metric.", log=logs[0].name)
    chosen = _filter(logs, names)
    keys = [name.partition(",")[0] for name in names]
    _check_scores(files[0], keys, direction)
    if isinstance(scores, Mapping):
        scores = dict(zip(scores, keys, strict=True))
    else:
        scores = keys if len(keys) > 1 else keys[0]
    if not may_repeat:
        for log in logs:
            _refuse_repeats(log)
    return Logs(
        scores,
        [key for key in _IDS if all(key in log.columns for log in logs)],
        None if chosen is None else ("filter", chosen),
    )
