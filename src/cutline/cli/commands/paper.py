"""The command for a paper's table."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, cast

from cyclopts import Parameter

from cutline.api.kinds import IntervalMethod
from cutline.cli.commands.application import app
from cutline.cli.options import File, Metrics, Models, Resamples, Shared, Truth, load
from cutline.cli.output import Output, emit, tell, whole_output
from cutline.errors import InputError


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


def _methods(texts: list[str]) -> dict[str, IntervalMethod | None]:
    """From wilson and auc=delong to a method by metric, which `paper_table` checks."""
    pairs = [text.rpartition("=") for text in texts]
    methods = {
        metric or "*": None if method == "none" else cast(IntervalMethod, method)
        for metric, _, method in pairs
    }
    if len(methods) < len(pairs):
        raise InputError("--interval was given twice. For one metric's own, write auc=delong.")
    return methods


@app.command(sort_key=7)
def paper(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    interval: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "auto, none, wilson, clopper_pearson, delong or bootstrap, for the metrics that it"
                " suits. auc=delong sets one metric's; repeat it for several."
            )
        ),
    ] = None,
    resamples: Resamples = 1_000,
    shared: PaperShared = _DEFAULTS,
) -> None:
    """Write a table for a paper, with the sentences for its methods.

    Example: cutline paper scans.csv --truth y --pred p --metric auc --interval auc=delong --format latex
    """
    methods, output = _methods(interval or []), shared.output
    result = load(file, truth, pred, shared).paper_table(
        metric, interval=methods, resamples=resamples, digits=output.digits or 3
    )
    if output.for_programs:
        for sentences in (result.methods, *result.notes):
            tell(sentences)
    if output.format == "csv":
        with whole_output(None, is_text=True) as out:
            out.write(result.to_csv().encode())
    else:
        emit(output, result, latex=result.to_latex)
