"""Slices that a search found, in which a model does worse."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class WeakSlice:
    """A rule, and how a model does on the rows that meet it.

    The estimates come from the third of the rows that the search did not see.

    Attributes:
        model: The model's name.
        rule: One or two conditions, such as "device = tablet and age >= 65".
        n: The number of rows that meet the rule, among all the rows.
        metric: The metric's name.
        value: The model's value in the slice.
        rest: Its value on the other rows or, with a baseline, the baseline's value in the slice.
        difference: `value` minus `rest`.
        lower: The difference's lower limit. The limits of all the rules tested hold together.
        upper: Its upper limit.
        p_adjusted: The two-sided p-value, times the number of rules tested.
        n_tested: How many of the `n` rows the estimates come from.
        baseline: The baseline's name, if there is one.
    """

    model: str
    rule: str
    n: int
    metric: str
    value: float
    rest: float
    difference: float
    lower: float
    upper: float
    p_adjusted: float
    n_tested: int
    baseline: str | None


@dataclass(frozen=True, slots=True)
class WeakSlices:
    """What a search found, and what it looked through."""

    slices: tuple[WeakSlice, ...]  # for each model, from the most evident
    metrics: tuple[str, ...]
    given_scores: bool  # whether a slice also had to differ from other rows with the same scores
    pools_classes: bool  # whether the second metric takes all the classes but the largest as one
    overall: dict[str, float]  # by the first metric, for each model searched and any baseline
    baseline: str | None
    columns: tuple[str, ...]  # those that were searched
    level: float
    notes: tuple[str, ...]  # on what was not searched
