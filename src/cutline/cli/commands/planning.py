"""The command that says how many rows are needed."""

from typing import Annotated

from cyclopts import Parameter

from cutline.cli.options import SHARED, File, Models, Shared, Truth, load
from cutline.cli.output import emit


def plan(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Annotated[
        str | None, Parameter(help="The metric; by default the task's usual one.")
    ] = None,
    width: Annotated[
        float | None, Parameter(help="The interval's width: upper minus lower.")
    ] = None,
    difference: Annotated[
        float | None, Parameter(help="A true difference between two models.")
    ] = None,
    power: Annotated[float, Parameter(help="The chance of showing that difference.")] = 0.8,
    shared: Shared = SHARED,
) -> None:
    """Say how many rows give an interval of some width, or tell two models apart.

    Example: cutline plan predictions.csv --truth y --pred p --metric recall --width 0.05
    """
    from cutline.api.shown import stacked

    ev = load(file, truth, pred, shared)
    plans = [
        ev.rows_needed(
            metric, width=width, difference=difference, power=power, model=model, slice=name
        )
        for model in (ev.models if difference is None else [None])
        for name in (None, *ev.slices)
    ]
    emit(shared.output, stacked([each.show(shared.output.digits or 4) for each in plans]), ev.notes)
