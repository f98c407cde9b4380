"""The names that clinicians use for recall, precision and the error rates."""

from collections.abc import Set

from cutline.formulas import lookup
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
    labels = {}
    for typed in sorted(typed_names):
        metric = lookup(typed)
        for alias, (english, korean) in _CLINICAL.items():
            if f"_{alias}_" in f"_{typed}_":
                usual, within = lookup(alias), english if english.isupper() else english.lower()
                metric = metric._replace(
                    label=metric.label.replace(usual.label, english).replace(
                        usual.label.lower(), within
                    ),
                    korean=metric.korean.replace(usual.korean, korean),
                )
                labels[metric.name] = label(metric)
    return labels
