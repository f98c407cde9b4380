"""What a reader should be told beside a value."""

import math

from cutline.formulas.registry import Metric
from cutline.text import Text, say


def hard_labels(name: str) -> Text:
    return say(
        "{name} looks like hard 0/1 labels, but ranking and probability metrics need scores: "
        "pass probabilities or decision values.",
        name=name,
    )


def about_value(metric: Metric, value: float) -> Text | None:
    if math.isnan(value):
        return say("Undefined: {reason}.", reason=say(metric.undefined))
    if math.isinf(value):
        return say("Infinite: a true class was given a probability of exactly 0.")
    return None
