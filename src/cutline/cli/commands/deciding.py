"""The commands that end in a decision."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from cyclopts import Parameter

from cutline.cli.options import (
    SHARED,
    File,
    Metrics,
    Models,
    Require,
    Resamples,
    Shared,
    Truth,
    cell_costs,
    load,
)
from cutline.cli.output import emit, show_table
from cutline.cli.saving import Save, save_result

if TYPE_CHECKING:
    from cutline import Abstention, Choice, Evaluation, LabelChoice

Cost: TypeAlias = Annotated[
    list[str] | None,
    Parameter(help="A cell's cost, a number or a column: --cost fp=1 --cost fn=amount."),
]
Observed: TypeAlias = Annotated[
    bool, Parameter(help="Meet the requirements on this sample only, which promises nothing.")
]


def _show_choices(
    ev: "Evaluation",
    choose_for: Callable[..., "Abstention | Choice | LabelChoice"],
    save: Path | None,
    shared: Shared,
) -> int:
    """Show the choice for the whole data and each slice's for that model, and give the exit code."""
    from cutline.api.shown import stacked

    overall = choose_for()
    choices = [overall, *(choose_for(model=overall.model, slice=name) for name in ev.slices)]
    save_result(overall, save, shared.output)
    screens = [choice.show(shared.output.digits or 4) for choice in choices]
    emit(shared.output, stacked(screens), ev.notes)
    return 0 if overall else 1


def choose(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    maximize: Annotated[str | None, Parameter(help="A metric to make as high as possible.")] = None,
    minimize: Annotated[str | None, Parameter(help="A metric to make as low as possible.")] = None,
    require: Require = None,
    cost: Cost = None,
    model: Annotated[
        str | None, Parameter(help="Choose for this model. The promise still covers them all.")
    ] = None,
    observed: Observed = False,
    save: Save = None,
    shared: Shared = SHARED,
) -> int:
    """Choose a threshold, with a promise that holds on new data.

    With several models it picks the best one too. With --by, each slice also gets a
    threshold of its own for that model. With several labels, each label gets its own.

    Example: cutline choose predictions.csv --truth y --pred p --maximize recall --require "precision>=0.9"
    """
    costs = cell_costs(cost)
    ev = load(file, truth, pred, shared)
    choose_for = partial(
        ev.choose_threshold,
        maximize,
        minimize=minimize,
        require=require,
        cost=costs,
        observed=observed,
        model=model,
    )
    return _show_choices(ev, choose_for, save, shared)


def abstain(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    require: Annotated[str, Parameter(help='What the answered rows must meet: "accuracy>=0.95".')],
    observed: Observed = False,
    save: Save = None,
    shared: Shared = SHARED,
) -> int:
    """Choose which rows to answer and which to leave to a person, with a promise.

    Example: cutline abstain predictions.csv --truth y --pred p --require "accuracy>=0.9"
    """
    ev = load(file, truth, pred, shared)
    return _show_choices(
        ev, partial(ev.choose_abstention, require, observed=observed), save, shared
    )


def compare(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    cost: Cost = None,
    method: Annotated[Literal["auto", "bootstrap"], Parameter(help="How to test.")] = "auto",
    resamples: Resamples = 1_000,
    shared: Shared = SHARED,
) -> None:
    """Say which model is better, or that the data cannot tell.

    With --cost, each model is judged at its own cheapest threshold.

    Example: cutline compare predictions.csv --truth y --pred old --pred new --metric roc_auc
    """
    costs = cell_costs(cost)
    ev = load(file, truth, pred, shared)
    show_table(ev, shared.output, "compare", metric, cost=costs, method=method, resamples=resamples)
