"""The command for a gains table."""

from typing import Annotated

from cyclopts import Parameter

from cutline.cli.options import SHARED, File, Models, Shared, Truth, load
from cutline.cli.output import show_table


def gains(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    quantiles: Annotated[
        int, Parameter(help="How many bins, with equal shares of the rows: 10 for deciles.")
    ] = 10,
    shared: Shared = SHARED,
) -> None:
    """Show gains, lift and KS for each decile of the scores.

    Example: cutline gains predictions.csv --truth y --pred p --quantiles 20
    """
    show_table(load(file, truth, pred, shared), shared.output, "gains", quantiles)
