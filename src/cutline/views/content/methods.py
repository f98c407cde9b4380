"""The methods behind a table, in sentences. docs/methods.md has the sources in full."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from cutline.formulas import lookup
from cutline.text import Text, joined, say
from cutline.views.content import numbers
from cutline.views.content.tables import label

Uses: TypeAlias = Iterable[tuple[str, str | None]]  # each a metric and the method that it got


class _Method(NamedTuple):
    name: Text
    source: str = ""  # none for Cutline's own
    robust: bool = False  # whether clusters enter by its variance rather than by a design effect


_CLUSTERED = "_clustered"
_METHODS = {
    "wilson": _Method(say("Wilson's score method"), "Wilson 1927"),
    "clopper_pearson": _Method(say("the Clopper-Pearson method"), "Clopper and Pearson 1934"),
    "mover": _Method(say("Wilson limits combined by MOVER"), "Zou and Donner 2008"),
    "woolf": _Method(say("Woolf's log method"), "Woolf 1955"),
    "score": _Method(say("Cutline's adaptation of Newcombe's score method"), "Newcombe 2006"),
    "profile": _Method(say("Cutline's profile score method for an estimated threshold")),
    "delong": _Method(say("DeLong's method"), "DeLong et al. 1988"),
    "kolmogorov": _Method(
        say("Cutline's MOVER limits at the best threshold, corrected for its choice")
    ),
    "bias_aware": _Method(say("Cutline's bias-aware normal limits")),
    "influence": _Method(
        say("the influence-function method with Cutline's small-sample corrections"),
        "Hampel 1974",
        robust=True,
    ),
    "prediction_powered": _Method(
        say("prediction-powered inference with power tuning"),
        "Angelopoulos et al. 2023",
        robust=True,
    ),
    "sandwich": _Method(
        say("the sandwich variance with Cutline's small-sample corrections"),
        "White 1982",
        robust=True,
    ),
    "wald": _Method(say("Wald's method")),
    "bootstrap": _Method(say("the percentile bootstrap"), "Efron 1979"),
    "order_statistic": _Method(say("order statistics"), "Woodruff 1952"),
    "lower_bound": _Method(say("the observed maximum as a lower bound")),
    "cross_validated": _Method(
        say("the default method with Nadeau and Bengio's correction for refitting"), robust=True
    ),
    # Tests of a difference
    "mcnemar": _Method(say("the exact McNemar test")),
    "paired_influence": _Method(say("a paired influence-function t-test"), robust=True),
    "paired_profile": _Method(say("Cutline's paired profile score test for estimated thresholds")),
    "resampled_t": _Method(say("Nadeau and Bengio's corrected resampled t-test")),
    "unpaired": _Method(say("each model's own interval"), robust=True),
}
# Where clusters make it another method, or leave it as it is.
_METHODS |= {
    "delong_clustered": _Method(say("Obuchowski's method for clustered data"), "Obuchowski 1997"),
    "bootstrap_clustered": _Method(say("the percentile bootstrap of whole clusters"), "Efron 1979"),
    "lower_bound_clustered": _METHODS["lower_bound"],
}


def _method(name: str) -> _Method | None:
    """How to describe the method. Only one that met clusters is `robust`."""
    if name in _METHODS:
        return _METHODS[name]._replace(robust=False)
    method = _METHODS.get(name.removesuffix(_CLUSTERED))
    if method is None or method.robust:
        return method
    widened = say("{method}, widened by the clusters' design effect", method=method.name)
    return method._replace(name=widened)


def _by_method(uses: Uses) -> dict[_Method, list[str]]:
    metrics: dict[_Method, list[str]] = {}
    for metric, name in dict.fromkeys(uses):
        if name and (method := _method(name)):
            metrics.setdefault(method, []).append(metric)
    return metrics


def _listed(by_method: Mapping[_Method, list[str]], labelled: bool = False) -> Text:
    each = (
        say(
            "{method} ({metrics})",
            method=method.name,
            metrics=joined(metric if labelled else label(lookup(metric)) for metric in metrics),
        )
        for method, metrics in by_method.items()
    )
    return joined(each, "; ")


def _with_clusters(sentence: Text, methods: Iterable[_Method]) -> Text:
    if any(method.robust for method in methods):
        return joined([sentence, say("Variances are cluster-robust.")], " ")
    return sentence


def sources(uses: Uses) -> list[str]:
    """The author and year to cite for each interval's method."""
    return [method.source for method in _by_method(uses) if method.source]


def of_intervals(uses: Uses, level: float, labelled: bool = False) -> Text:
    """`labelled` says that the metrics are given by their labels, not their names."""
    if not (by_method := _by_method(uses)):
        return say("No confidence intervals are given.")
    sentence = say(
        "In parentheses are {level} confidence intervals, by {uses}.",
        level=numbers.percent(level),
        uses=_listed(by_method, labelled),
    )
    return _with_clusters(sentence, by_method)


def of_comparisons(uses: Uses, level: float) -> Text:
    if not (by_method := _by_method(uses)):
        return say("No test suits this metric on these rows.")
    sentence = say(
        "Models are compared on the same rows by {uses}. Verdicts use Holm-adjusted p-values; the"
        " {level} intervals are not adjusted.",
        level=numbers.percent(level),
        uses=_listed(by_method),
    )
    return _with_clusters(sentence, by_method)
