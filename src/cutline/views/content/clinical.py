"""The names that clinicians use for recall and precision."""

from collections.abc import Set

from cutline.formulas import lookup
from cutline.text import Text, say

_CLINICAL = {"sensitivity": say("Sensitivity"), "ppv": say("PPV")}


def clinical_labels(typed_names: Set[str]) -> dict[str, Text]:
    """By metric: one that was asked for by its clinical name keeps that name."""
    return {lookup(name).name: _CLINICAL[name] for name in typed_names & _CLINICAL.keys()}
