"""Requirements such as precision>=0.9."""

import math
import re
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from cutline.arrays import Values
from cutline.errors import InputError, quote
from cutline.formulas import Metric, lookup
from cutline.text import bilingual

# A metric's title may have a sign or a comma in its brackets.
_FORM = re.compile(r"((?:[^<>=≥≤(]|\([^()]*\))+)(>=|<=|≥|≤|>|<)\s*([^\s%]+)\s*(%?)\s*")
# A slice's name may hold any character, so the sign is the last one.
_OF_GAP = re.compile(r"\s*(gap|ratio)\s*\(((?:[^,(]|\([^()]*\))+?)(?:,(.+))?\)\s*([<>≥≤][^)]*)")
_SPELLINGS = {"≥": ">=", "≤": "<="}


class Requirement(NamedTuple):
    metric: Metric
    sign: str
    bound: float
    contrast: str = ""  # "gap" or "ratio", if it bounds each slice beside its reference
    reference: str | None = None  # a slice, or None for the mean of the others
    of_rates: Metric | None = None  # at a known prevalence: the metric, from recall and fall-out
    typed: str = ""  # the metric as the user named it, perhaps by alias

    @property
    def at_least(self) -> bool:
        return self.sign[0] == ">"

    def slack(self, value: Values) -> Values:
        value = abs(value) if self.contrast == "gap" else value
        return value - self.bound if self.at_least else self.bound - value

    def met_by(self, value: Values) -> Values:
        """Whether it holds. A value that differs from the bound by rounding alone equals it."""
        rounding = 4 * math.ulp(self.bound)
        return self.slack(value) >= -rounding if "=" in self.sign else self.slack(value) > rounding

    def __str__(self) -> str:
        return bilingual(self._written(self.metric.name), self._written(self.metric.korean))

    def _written(self, bounded: str) -> str:
        if self.contrast:
            reference = "" if self.reference is None else f", {self.reference}"
            bounded = f"{self.contrast}({bounded}{reference})"
        return f"{bounded}{self.sign}{self.bound:.15g}"


def _parse(text: object, with_gaps: bool) -> Requirement:
    of_gap = _OF_GAP.fullmatch(text) if isinstance(text, str) else None
    if of_gap and not with_gaps:
        raise InputError(
            "{text} compares slices, which only the gate can require.", text=quote(text)
        )
    plain = of_gap[2] + of_gap[4] if of_gap else text
    match = _FORM.fullmatch(plain) if isinstance(plain, str) else None
    try:
        bound = float(Decimal(match[3]) / (100 if match[4] else 1)) if match else math.nan
    except InvalidOperation:
        bound = math.nan
    if match is None or not math.isfinite(bound):
        raise InputError(
            "{text} is not a requirement. Write one as 'precision>=0.9' or 'fall_out<=1%', in "
            "quotes on a command line.",
            text=quote(text),
        )
    metric, sign = lookup(match[1]), _SPELLINGS.get(match[2], match[2])
    low, high = metric.range
    if of_gap:
        reference = of_gap[3] and of_gap[3].strip()
        requirement = Requirement(metric, sign, bound, of_gap[1], reference)
        if requirement.contrast == "gap" and (requirement.at_least or not 0 <= bound <= high - low):
            raise InputError(
                "{text} makes no sense. A gap's size, either way, takes an upper bound from 0 to "
                "{widest:g}, as in 'gap({metric})<=0.05'.",
                text=quote(text),
                widest=high - low,
                metric=metric.name,
            )
        return requirement
    if not low <= bound <= high:
        raise InputError(
            "{metric} runs from {low:g} to {high:g}, so {text} makes no sense. For a percentage, "
            "add %.",
            metric=metric.name,
            low=low,
            high=high,
            text=quote(text),
        )
    return Requirement(metric, sign, bound, typed=match[1].strip())


def requirements(texts: object, with_gaps: bool = False) -> list[Requirement]:
    """One or several. `with_gaps` allows gap(recall)<=0.05 and ratio(flag_rate, south)>=0.8."""
    if texts is None:
        return []
    return [
        _parse(text, with_gaps) for text in (texts if isinstance(texts, list | tuple) else [texts])
    ]
