"""The command that searches for weak slices."""

from typing import Annotated

from cyclopts import Parameter

from cutline.cli.options import SHARED, File, Models, Shared, Truth, load
from cutline.cli.output import show_table
from cutline.cli.whole import WHOLE


def weak_slices(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    feature: Annotated[
        list[str] | None,
        Parameter(help="A column to search. Repeat it for several; by default, all unused ones."),
    ] = None,
    metric: Annotated[
        str | None,
        Parameter(
            help="The metric: by default accuracy, or MAE for regression. A rare class"
            " gets ROC AUC and the O/E ratio, or balanced accuracy for labels."
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        Parameter(help="The column of the model in use, to find where --pred loses to it."),
    ] = None,
    top: Annotated[int, WHOLE, Parameter(help="The most rules for each model.")] = 5,
    shared: Shared = SHARED,
) -> None:
    """Search for rules, such as "device = tablet and age >= 65", where a model does worse.

    Example: cutline weak-slices predictions.csv --truth y --pred p
    """
    if pred and baseline is not None and baseline not in pred:
        pred = [*pred, baseline]
    ev = load(file, truth, pred, shared)
    show_table(ev, shared.output, "weak_slices", feature, metric=metric, baseline=baseline, top=top)
