"""The command for TREC runs."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cutline
from cutline.cli.commands.describing import show_summary
from cutline.cli.options import OUTPUT, Html, Interval, Metrics, Resamples, parse_bins
from cutline.cli.output import COLUMNS, READING, Output, show_table, working
from cutline.cli.whole import WHOLE
from cutline.errors import InputError


@Parameter(name="*", group=COLUMNS)
@dataclass(frozen=True, kw_only=True)
class Queries:
    data: Annotated[
        str | None, Parameter(help="A table with a row for each query, to slice or weigh them.")
    ] = None
    on: Annotated[str | None, Parameter(help="Its column of query ids.")] = None
    by: Annotated[
        list[str] | None, Parameter(help="A column to slice by. Repeat it to cross columns.")
    ] = None
    bins: Annotated[
        list[str] | None,
        Parameter(help="Group a --by or --cluster column, as words=3,6 or words=4 or time=week."),
    ] = None
    weight: Annotated[str | None, Parameter(help="A column of the queries' weights.")] = None
    cluster: Annotated[
        list[str] | None, Parameter(help="An id column that related queries share.")
    ] = None
    level: Annotated[float, Parameter(help="The confidence level.")] = 0.95
    seed: Annotated[int, WHOLE, Parameter(help="The seed of all resampling.")] = 0


_QUERIES = Queries()


def _name_and_file(text: str) -> tuple[str | None, str]:
    """A file that exists is never split, since names such as k1=0.9.run are common."""
    name, _, file = text.partition("=")
    return (name, file) if file and not Path(text).exists() else (None, text)


def runs(
    qrels: Annotated[str, Parameter(help='The judgments: lines such as "q1 0 doc7 2".')],
    run: Annotated[
        list[str],
        Parameter(
            help='Run files, each as FILE or NAME=FILE: lines such as "q1 Q0 doc7 1 12.5 bm25".',
        ),
    ],
    /,
    *,
    metric: Metrics = None,
    compare: Annotated[bool, Parameter(help="Test each pair of runs instead.")] = False,
    interval: Interval = "auto",
    resamples: Resamples = 1_000,
    html: Html = None,
    queries: Queries = _QUERIES,
    encoding: Annotated[
        str | None,
        Parameter(help="That of the qrels and runs, if not UTF-8, UTF-16 or CP949.", group=READING),
    ] = None,
    output: Output = OUTPUT,
) -> None:
    """Evaluate retrieval runs against judgments, both in TREC's formats.

    Example: cutline runs qrels.txt bm25.run dense.run --metric ndcg@10 --metric recall@100
    """
    from cutline.api.runs import named_runs

    if compare and html is not None:
        raise InputError("The report holds the comparison already. Leave out --compare or --html.")
    if compare and len(run) < 2:
        raise InputError("--compare needs two runs or more.")
    files = named_runs(list(map(_name_and_file, run)))
    settings = asdict(queries)
    settings["bins"] = parse_bins(queries.bins or [])
    with working(f"Reading {qrels} and the runs"):
        ev = cutline.evaluate_runs(qrels, files, lang=output.lang, encoding=encoding, **settings)
    if compare:
        show_table(ev, output, "compare", metric, resamples=resamples)
    else:
        show_summary(ev, output, metric, interval, resamples, html)
