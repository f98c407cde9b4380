"""The names that clinicians use for recall, precision and the error rates."""

from collections.abc import Set
from itertools import product

from cutline.formulas import Metric, lookup
from cutline.formulas.titles import squeezed
from cutline.text import Text, say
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


def clinical_labels(typed_names: Set[str]) -> dict[str, str]:
    """By metric: one that was asked for by a clinical name keeps it, even inside a longer name."""
    renamed: dict[str, Metric] = {}
    for typed, (alias, (english, korean)) in product(sorted(typed_names), _CLINICAL.items()):
        if f"_{alias}_" in f"_{typed}_" or squeezed(korean) in squeezed(typed):
            metric, usual = renamed.get(typed) or lookup(typed), lookup(alias)
            within = english if english.isupper() else english.lower()
            renamed[typed] = metric._replace(
                label=metric.label.replace(usual.label, english).replace(
                    usual.label.lower(), within
                ),
                korean=metric.korean.replace(usual.korean, korean),
            )
    return {metric.name: label(metric) for metric in renamed.values()}


def with_clinical_labels(document: Document, typed_names: Set[str]) -> Document:
    """With those labels wherever the document names the metrics. Users' names stay as they are."""
    labels = {lookup(name).label: text for name, text in clinical_labels(typed_names).items()}

    def relabelled(text: str) -> str:
        if not isinstance(text, Text):
            return text
        if text.korean is not None:
            return labels.get(text, text)
        fields = {k: relabelled(v) if isinstance(v, Text) else v for k, v in text.fields.items()}
        return say(text.template, **fields)

    return map_texts(document, relabelled) if labels else document
