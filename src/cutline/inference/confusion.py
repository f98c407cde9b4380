"""Confusion matrices as tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cutline.engines.study import Part, Study
from cutline.formulas import lookup
from cutline.inference import selection
from cutline.inference.operating import class_names
from cutline.inference.results import frame_by_part

if TYPE_CHECKING:
    import polars as pl


def confusion_table(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    selection.require(study, lookup("tp"), {part.model for part in parts})
    counts = study.each(lambda sample: sample.counts(), parts)
    cells = np.array([[c.tn, c.fp, c.fn, c.tp] for c in counts]).ravel()
    names = class_names(study)
    columns = {
        "truth": names.gather([0, 0, 1, 1] * len(parts)),
        "predicted": names.gather([0, 1, 0, 1] * len(parts)),
        "count": cells if study.dataset.weights.sampled else cells.astype(np.int64),
    }
    return frame_by_part(parts, [4] * len(parts), columns)
