"""An estimate that prints in the user's words: in Korean, or by a clinical name."""

from dataclasses import fields

from cutline.formatting import number
from cutline.formulas import Metric, lookup
from cutline.results.estimate import Estimate


class _AliasedEstimate(Estimate):
    _typed = ""  # the name that was asked for; not a field, so that tables of estimates line up

    def _clinical(self) -> Metric | None:
        from cutline.analysis.selection import typed_names
        from cutline.views.content.clinical import clinical_metrics

        return clinical_metrics(typed_names([self._typed])).get(self.metric)

    def __repr__(self) -> str:
        clinical = self._clinical()
        return self._text(self.metric if clinical is None else clinical.label.lower())


class _KoreanEstimate(_AliasedEstimate):
    def __repr__(self) -> str:
        from cutline.views.language import translate

        details = f"n = {self.n:,}"
        if self.lower is not None and self.lower == self.lower:
            details = f"{number(self.lower)} ~ {number(self.upper)}, {self.method}, {details}"
        names = filter(
            None, (self.model, self.slice, (self._clinical() or lookup(self.metric)).korean)
        )
        text = translate(f"{' · '.join(names)}: {number(self.value)} ({details})", "ko")
        return f"{text}. {translate(self.note, 'ko')}" if self.note else text


def as_asked(estimate: Estimate, name: str, lang: str) -> Estimate:
    """Its attributes keep the registry's English names, as a table's values do."""
    if lang == "en" and name == estimate.metric:
        return estimate
    kind = _AliasedEstimate if lang == "en" else _KoreanEstimate
    worded = kind(*(getattr(estimate, field.name) for field in fields(estimate)))
    vars(worded)["_typed"] = name
    return worded
