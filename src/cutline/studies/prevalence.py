"""A dataset, reweighted to a stated prevalence."""

from cutline.errors import InputError
from cutline.inputs.prevalence import Shift
from cutline.samples.binary import BinarySample
from cutline.samples.prevalence import shifted
from cutline.studies.dataset import Dataset
from cutline.text import say


def at_prevalence(data: Dataset, whole: BinarySample, prevalence: float) -> Dataset:
    """`whole` is any model on all its rows, which may be in a store."""
    negatives, positives = whole.support().tolist()
    if not 0 < (own := positives / (negatives + positives)) < 1:
        raise InputError(
            "prevalence= (--prevalence) needs rows of both classes, and these have no {which}.",
            which=say("negatives") if positives else say("positives"),
        )
    shift = Shift(prevalence, own, data.weights.sampled, whole.length)
    note = say(
        "Results and counts are rescaled to a prevalence of {stated}, taken as known. The sample's"
        " own is {own}.",
        stated=f"{100 * prevalence:.6g}%",
        own=f"{100 * own:.3g}%",
    )
    notes = [note]
    if data.slices is not None:
        notes.append(say("All slices are rescaled alike, so their own prevalences still differ."))
    weights = shifted(data.weights, data.truth, shift)
    return data._replace(weights=weights, notes=(*notes, *data.notes))
