"""The command for a paper's table."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from cyclopts import Parameter

from cutline.api.kinds import IntervalMethod
from cutline.cli.options import (
    File,
    Metrics,
    Models,
    Resamples,
    Shared,
    Truth,
    interval_method,
    load,
)
from cutline.cli.output import Output, emit, tell, whole_output
from cutline.errors import InputError

if TYPE_CHECKING:
    from cutline import Evaluation


@dataclass(frozen=True, kw_only=True)
class PaperOutput(Output):
    format: Annotated[
        Literal["table", "json", "csv", "markdown", "latex"],
        Parameter(help="With JSON and CSV, the methods go to standard error."),
    ] = "table"  # type: ignore[assignment]


@dataclass(frozen=True, kw_only=True)
class PaperShared(Shared):
    output: PaperOutput = field(default_factory=PaperOutput)


_DEFAULTS = PaperShared()
Intervals: TypeAlias = Annotated[
    list[str] | None,
    Parameter(
        help=(
            "auto, none, wilson, clopper_pearson, delong or bootstrap, for the metrics that it"
            " suits. auc=delong sets one metric's; repeat it for several."
        )
    ),
]


def _methods(texts: list[str]) -> dict[str, IntervalMethod | None]:
    """From wilson and auc=delong to a method by metric, which `paper_table` checks."""
    pairs = [text.rpartition("=") for text in texts]
    methods = {metric or "*": interval_method(method) for metric, _, method in pairs}
    if len(methods) < len(pairs):
        raise InputError("--interval was given twice. For one metric's own, write auc=delong.")
    return methods


def write_paper(
    ev: "Evaluation",
    output: Output,
    metric: list[str] | None,
    interval: list[str] | None,
    resamples: int,
) -> None:
    table = ev.paper_table(
        metric, interval=_methods(interval or []), resamples=resamples, digits=output.digits or 3
    )
    if output.for_programs:
        for sentences in (table.methods, *table.cautions()):
            tell(sentences)
    if output.format == "csv":
        with whole_output(None, is_text=True) as out:
            out.write(table.to_csv().encode())
    else:
        emit(output, table, cautioned=False, latex=table.to_latex)


def paper(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    interval: Intervals = None,
    resamples: Resamples = 1_000,
    shared: PaperShared = _DEFAULTS,
) -> None:
    """Write a table for a paper, with the sentences for its methods.

    Example: cutline paper scans.csv --truth y --pred p --metric auc --interval auc=delong --format latex
    """
    write_paper(load(file, truth, pred, shared), shared.output, metric, interval, resamples)
