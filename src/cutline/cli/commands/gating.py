"""The release gate's command."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from cutline.cli.options import File, Shared, Truth, load, named_numbers
from cutline.cli.output import Output, emit
from cutline.errors import InputError

GATE_STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}


@dataclass(frozen=True, kw_only=True)
class GateOutput(Output):
    format: Annotated[
        Literal["table", "json", "csv", "markdown", "junit"],
        Parameter(help="JSON and CSV hold every check at full precision. JUnit XML is for CI."),
    ] = "table"  # type: ignore[assignment]


@dataclass(frozen=True, kw_only=True)
class GateShared(Shared):
    output: GateOutput = field(default_factory=GateOutput)


_DEFAULTS = GateShared()


def _margins(texts: list[str], metrics: list[str]) -> float | dict[str, float]:
    """From 0.01 and recall=0.02 to a margin for each metric."""
    sizes = named_numbers(texts, "--margin", "metric's own, write recall=0.02")
    if not any(sizes):
        return sizes.get("", 0.0)
    if "" not in sizes:
        return sizes
    if not metrics:
        raise InputError("Name the metrics with --metric, or give each --margin as roc_auc=0.01.")
    from cutline.formulas import lookup

    common = sizes.pop("")
    named = {lookup(name).name for name in sizes}
    return {name: common for name in metrics if lookup(name).name not in named} | sizes


def gate(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Annotated[
        list[str] | None,
        Parameter(
            help="With a file for each model, their column; --baseline and --candidate name files."
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        Parameter(
            help="The column of the model in use. Without it, only requirements are checked."
        ),
    ] = None,
    candidate: Annotated[str, Parameter(help="The column of the model that would replace it.")],
    metric: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "A metric to judge by; repeat it for several. For scores, the default is ROC AUC"
                " with a guard on balanced accuracy."
            )
        ),
    ] = None,
    margin: Annotated[
        list[str] | None,
        Parameter(
            help="How much worse the candidate may be; 0 by default. recall=0.02 sets one metric's."
        ),
    ] = None,
    require: Annotated[
        list[str] | None,
        Parameter(
            help=(
                'A requirement, such as "precision>=0.9"; or between slices, "gap(recall)<=0.05" or'
                ' "ratio(flag_rate, south)>=0.8". Repeat it for several.'
            )
        ),
    ] = None,
    require_each: Annotated[
        list[str] | None, Parameter(help="A requirement that every slice must meet.")
    ] = None,
    observed: Annotated[
        bool, Parameter(help="Judge requirements by these rows' values, not by confidence bounds.")
    ] = False,
    config: Annotated[
        Path | None,
        Parameter(help="A TOML file of these options. The command line overrides it."),
    ] = None,
    shared: GateShared = _DEFAULTS,
) -> int:
    """Pass or fail a new model, for CI.

    Example: cutline gate predictions.csv --truth y --baseline old --candidate new --margin 0.01 --by region
    """
    columns = [candidate] if baseline is None else [baseline, candidate]
    if pred and len(file) == 1:
        raise InputError("With one file, name its columns with --baseline and --candidate alone.")
    ev = load(file, truth, pred if len(file) > 1 else columns, shared)
    models = columns if len(file) > 1 else ev.models
    if len(models) != len(columns):
        raise InputError(
            "--baseline and --candidate each name one model. For a column a class, give each a"
            ' pattern such as "old_*".'
        )
    result = ev.gate(
        None if baseline is None else models[0],
        models[-1],
        metric,
        margin=_margins(margin or [], metric or []),
        require=require,
        require_each=require_each,
        observed=observed,
    )
    emit(shared.output, result.show(shared.output.digits or 4), ev.notes, junit=result.to_junit)
    return GATE_STATUS[result.verdict]
