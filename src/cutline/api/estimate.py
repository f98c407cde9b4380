"""An estimate that prints in Korean."""

from dataclasses import fields

from cutline.formatting import number
from cutline.formulas import lookup
from cutline.results.estimate import Estimate


class _KoreanEstimate(Estimate):
    __slots__ = ()

    def __repr__(self) -> str:
        from cutline.views.language import translate

        details = f"n = {self.n:,}"
        if self.lower is not None and self.lower == self.lower:
            details = f"{number(self.lower)} ~ {number(self.upper)}, {self.method}, {details}"
        names = filter(None, (self.model, self.slice, lookup(self.metric).korean))
        text = translate(f"{' · '.join(names)}: {number(self.value)} ({details})", "ko")
        return f"{text}. {translate(self.note, 'ko')}" if self.note else text


def in_language(estimate: Estimate, lang: str) -> Estimate:
    """Its attributes stay English, as a table's values do."""
    if lang == "en":
        return estimate
    return _KoreanEstimate(*(getattr(estimate, field.name) for field in fields(estimate)))
