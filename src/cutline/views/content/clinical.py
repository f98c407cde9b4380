"""The names that clinicians use for recall, precision and the error rates."""

import re
from collections.abc import Callable, Set
from itertools import product

from cutline.formulas import Metric, lookup
from cutline.formulas.titles import squeezed
from cutline.text import Text, bilingual, say
from cutline.views.content.document import Document, map_texts
from cutline.views.content.tables import label

# By alias: the label in English and in Korean.
_CLINICAL = {
    "sensitivity": ("Sensitivity", "민감도"),
    "ppv": ("PPV", "양성 예측도"),
    "fpr": ("FPR", "위양성률"),
    "fnr": ("FNR", "위음성률"),
    "false_positive_rate": ("False positive rate", "위양성률"),
    "false_negative_rate": ("False negative rate", "위음성률"),
}
_REQUIREMENT = re.compile(r"(\w+)([<>].+)")


def _in_a_sentence(title: str) -> str:
    return title if title.isupper() else title.lower()


def clinical_metrics(typed_names: Set[str]) -> dict[str, Metric]:
    """By metric: one that was asked for by a clinical name keeps it, even inside a longer name."""
    renamed: dict[str, Metric] = {}
    for typed, (alias, (english, korean)) in product(sorted(typed_names), _CLINICAL.items()):
        if f"_{alias}_" in f"_{typed}_" or squeezed(korean) in squeezed(typed):
            metric, usual = renamed.get(typed) or lookup(typed), lookup(alias)
            renamed[typed] = metric._replace(
                label=metric.label.replace(usual.label, english).replace(
                    usual.label.lower(), _in_a_sentence(english)
                ),
                korean=metric.korean.replace(usual.korean, korean),
            )
    return {metric.name: metric for metric in renamed.values()}


def clinical_wording(typed_names: Set[str]) -> Callable[[str], str]:
    """Puts those labels wherever a text names the metrics. Users' names stay as they are."""
    renamed = clinical_metrics(typed_names)
    labels = {lookup(name).label: label(metric) for name, metric in renamed.items()}

    def reworded(text: str) -> str:
        if not (renamed and isinstance(text, Text)):
            return text
        if text.korean is None:
            fields = {k: reworded(v) if isinstance(v, Text) else v for k, v in text.fields.items()}
            return say(text.template, **fields)
        if (requirement := _REQUIREMENT.fullmatch(text)) and requirement[1] in renamed:
            metric, bound = renamed[requirement[1]], requirement[2]
            return bilingual(_in_a_sentence(metric.label) + bound, metric.korean + bound)
        return labels.get(text, text)

    return reworded


def with_clinical_labels(document: Document, typed_names: Set[str]) -> Document:
    return map_texts(document, clinical_wording(typed_names)) if typed_names else document
