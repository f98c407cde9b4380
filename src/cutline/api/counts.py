"""Where an evaluation of a 2x2 table begins."""

import math
from collections.abc import Collection
from numbers import Real

from cutline.api.evaluation import Evaluation
from cutline.api.kinds import Language
from cutline.api.localized import localized
from cutline.errors import InputError
from cutline.inputs.settings import check_whole, settings
from cutline.studies.placement import study_of
from cutline.studies.request import Options, request
from cutline.text import say
from cutline.views.language import translate

_DIAGNOSTIC_METRICS = (
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "lr_positive",
    "lr_negative",
    "dor",
    "accuracy",
)
_LARGEST_CELL = 10**15  # so that the sum of the four is exact in float64


def _cell(name: str, count: object) -> int:
    if (
        isinstance(count, Collection)
        and not isinstance(count, str)
        and getattr(count, "ndim", 1) > 0
    ):
        raise InputError(
            "{name} takes one number, of one table. Separate tables do not say which subjects two"
            " tests agree on, so they cannot be compared as pairs. For two tests of the same"
            " subjects, give evaluate() a row for each combination of results, with count=. For"
            " different subjects, add by= and ask for gaps().",
            name=name,
        )
    if isinstance(count, Real) and not isinstance(count, bool) and count % 1 == 0:
        count = math.floor(count)  # as 26.0, from a spreadsheet
    return check_whole(name, count, 0, _LARGEST_CELL)


@localized
def from_counts(
    *,
    tp: int,
    fp: int,
    fn: int,
    tn: int,
    prevalence: float | None = None,
    level: float = 0.95,
    seed: int = 0,
    lang: Language = "en",
) -> Evaluation:
    """Evaluate a test from its 2x2 table. The cells are named, since books order them differently.

    Args:
        tp: The number of positives that the test found.
        fp: The number of negatives that it called positive.
        fn: The number of positives that it missed.
        tn: The number of negatives that it called negative.
        prevalence: The share of positives where the test will be used, if the table has another,
            as a case-control study does. PPV, NPV and accuracy are as they would be there.
        level: The confidence level of intervals.
        seed: The seed of any resampling.
        lang: The language of screens, plots and reports, and of the two classes' names.

    Returns:
        An `Evaluation` of the rows that the table stands for. Its usual metrics are sensitivity,
        specificity, PPV, NPV, the likelihood ratios, the diagnostic odds ratio and accuracy.

    Raises:
        InputError: A cell is not a whole number of 0 or more, or all four are 0.

    Example:
        >>> import cutline
        >>> cutline.from_counts(tp=26, fp=14, fn=15, tn=58).metric("ppv").value
        0.65
    """
    checked = settings(level, seed, lang, prevalence)._replace(metrics=_DIAGNOSTIC_METRICS)
    cells = [_cell("tp", tp), _cell("fp", fp), _cell("fn", fn), _cell("tn", tn)]
    if not any(cells):
        raise InputError("tp, fp, fn and tn are all 0, so there is nothing to evaluate.")
    no, yes = (str(translate(name, lang)) for name in (say("negative"), say("positive")))
    options = Options("binary", positive=yes, classes=[no, yes]).checked()
    truth, predicted = [yes, no, yes, no], [yes, yes, no, no]
    requested = request(truth, predicted, None, {"count": cells}, options, None, {}, None)
    return Evaluation(study_of(requested, None, {}, checked, None))
