"""The command for gaps between slices."""

from typing import Annotated

from cyclopts import Parameter

from cutline.cli.options import SHARED, File, Metrics, Models, Shared, Truth, load
from cutline.cli.output import show_table


def gaps(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    reference: Annotated[
        str | None,
        Parameter(help="The slice to compare with. By default, the mean of the other slices."),
    ] = None,
    shared: Shared = SHARED,
) -> None:
    """Say which slices differ from the others, or from a reference slice.

    Example: cutline gaps predictions.csv --truth y --pred score --by region --metric recall --reference south
    """
    show_table(load(file, truth, pred, shared), shared.output, "gaps", metric, reference=reference)
