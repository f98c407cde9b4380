"""The command that fits a calibrator."""

from typing import Annotated

from cyclopts import Parameter

from cutline.api.kinds import CalibrationMethod
from cutline.cli.options import SHARED, File, Models, Shared, Truth, load
from cutline.cli.output import emit
from cutline.cli.saving import Save, save_result
from cutline.errors import InputError


def calibrate(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    method: Annotated[
        CalibrationMethod,
        Parameter(help="By default, whichever has the least log loss on held-out rows."),
    ] = "auto",
    save: Save = None,
    shared: Shared = SHARED,
) -> None:
    """Fit a map from scores to calibrated probabilities, and say whether it helps.

    Each model gets its own. With --by, so does each slice.

    Example: cutline calibrate predictions.csv --truth y --pred p
    """
    from cutline.api.shown import stacked

    ev = load(file, truth, pred, shared)
    if save and len(ev.models) > 1:
        raise InputError("--save takes the calibrator of one model. Name one with --pred.")
    calibrators = [
        ev.calibrate(method, model=model, slice=name)
        for model in ev.models
        for name in (None, *ev.slices)
    ]
    save_result(calibrators[0], save, shared.output)
    screens = [calibrator.show(shared.output.digits or 4) for calibrator in calibrators]
    emit(shared.output, stacked(screens), ev.notes)
