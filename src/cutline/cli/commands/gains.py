"""The command for a gains table."""

from cutline.cli.options import SHARED, File, Models, Shared, Truth, load, table_bins
from cutline.cli.output import show_table


def gains(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    shared: Shared = SHARED,
) -> None:
    """Show gains, lift and KS for each decile of the scores.

    Here a bare number, as in --bins 20, is how many bins with equal shares of the rows to show.

    Example: cutline gains predictions.csv --truth y --pred p --bins 20
    """
    bins, shared = table_bins(shared)
    show_table(load(file, truth, pred, shared), shared.output, "gains", bins)
