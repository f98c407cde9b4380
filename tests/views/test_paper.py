"""The table for a paper: its counts, its methods and its LaTeX."""

import json
import re
import shutil
import subprocess
from typing import get_args

import numpy as np
import pytest
from scipy.stats import binomtest

import cutline
from cutline.api.kinds import IntervalMethod
from cutline.views.content import methods

# TP 26, FN 15, FP 14 and TN 58
TRUTH = np.repeat(["ill", "ill", "well", "well"], [26, 15, 14, 58])
SCORE = np.repeat([0.7, 0.3, 0.6, 0.1], [26, 15, 14, 58])
GROUP = np.arange(113) % 3


def study(models=SCORE, **options):
    return cutline.evaluate(TRUTH, models, positive="ill", **options)


def cells(table):
    return {row[-2]: row[-1] for row in table.table().rows()}


def test_counts_events_and_threshold():
    table = study().paper_table(["tp", "fp", "fn", "tn", "flagged", "sensitivity", "ppv"])
    assert cells(table) == {
        "TP": "26/41",
        "FP": "14/72",
        "FN": "15/41",
        "TN": "58/72",
        "Flagged": "40/113",
        "Sensitivity": "26/41 = 0.634 (0.481-0.764)",
        "PPV": "26/40 = 0.650 (0.495-0.779)",
    }
    assert table.methods == (
        "Results are for 113 observations. The positive class is ill, and the number of events is"
        " 41 (36.3%). Threshold: score ≥ 0.5. In parentheses are 95% confidence intervals, by"
        " Wilson's score method (Sensitivity, PPV). Sources: Wilson 1927."
    )
    assert "TP,'26/41\n" in table.to_csv()  # not a date


def test_each_slice_has_its_own_counts():
    ev = study(by=GROUP, cluster=np.arange(113) // 6)
    rows = ev.paper_table("specificity").table().rows()
    for group, (heading, _, cell) in enumerate(rows[1:]):
        inside = group == GROUP
        well = inside & (TRUTH == "well")
        assert heading == (
            f"{group} (n = {inside.sum()} in 19 clusters, {(inside & ~well).sum()} positive)"
        )
        assert cell.startswith(f"{(SCORE[well] < 0.5).sum()}/{well.sum()} = ")
    alone = ev.paper_table("specificity", slice=2)
    assert alone.table().rows() == rows[3:]
    assert alone.methods.startswith("Results are for 37 observations in 19 clusters.")


def test_only_real_counts_are_fractions():
    names = ["tp", "recall", "precision"]
    weighted = study(weight=GROUP + 1).paper_table(names)
    assert "/" not in "".join(cells(weighted).values())
    assert "events is 41 " in weighted.methods
    assert "Kish" in weighted.methods
    assert cells(study(count=np.full(113, 2)).paper_table(names))["TP"] == "52/82"
    rescaled = study(prevalence=0.05).paper_table(names)
    assert ["/" in cell for cell in cells(rescaled).values()] == [False, True, False]
    assert "events is 41 " in rescaled.methods
    sliced = study(prevalence=0.05, by=GROUP).paper_table("ppv")
    assert "MOVER (PPV); Wilson's score method (PPV in slices)" in sliced.methods


def test_only_what_the_table_rests_on_is_stated():
    ev = study({"a": SCORE, "b": SCORE * 10}, threshold={"a": 0.5, "b": 4})
    assert "Threshold: score ≥ 4." in ev.paper_table("recall", model="b").methods
    assert "Log loss" not in ev.paper_table("recall").methods
    assert "Threshold" not in ev.paper_table(["auc", "net_benefit_0.2"], model="a").methods
    assert "interval" not in ev.paper_table("tp").methods
    undefined = study(threshold=0.9).paper_table("ppv")
    assert cells(undefined) == {"PPV": "0/0"}
    assert "Wilson" not in undefined.methods
    assert "no row is predicted positive" in undefined.cautions()[0]


def test_clinical_names():
    names = ["Sensitivity", "fpr", "precision", "sensitivity_macro"]
    assert [*cells(study().paper_table(iter(names)))] == [
        "Sensitivity",
        "FPR",
        "Precision",
        "Sensitivity (macro)",
    ]
    assert [*cells(study(lang="ko").paper_table(names))][:3] == ["민감도", "위양성률", "정밀도"]
    assert [*cells(study(lang="ko").paper_table("양성예측도"))] == ["양성 예측도"]


def test_a_small_value_is_not_a_row_of_zeros():
    truth = np.arange(50.0)
    assert cells(cutline.evaluate(truth, truth + 2e-5).paper_table("mae", interval=None)) == {
        "MAE": "0.000020"
    }


def test_a_method_for_each_metric():
    table = study().paper_table(
        ["auc", "sensitivity", "specificity", "npv"],
        interval={"roc_auc": "delong", "tnr": "wilson", "npv": None, "*": "clopper_pearson"},
    )
    exact = binomtest(26, 41).proportion_ci()
    assert cells(table)["Sensitivity"].endswith(f"({exact.low:.3f}-{exact.high:.3f})")
    assert cells(table)["NPV"] == "58/73 = 0.795"
    assert (
        "DeLong's method (ROC AUC); the Clopper-Pearson method (Sensitivity); Wilson's score"
        " method (Specificity)."
    ) in table.methods


@pytest.mark.parametrize(
    ("interval", "message"),
    [
        ({"auc": "wilson"}, "does not suit roc_auc"),
        ({"f1": "mover"}, "not in the table"),
        ({"auc": "delong", "roc_auc": "score"}, "twice"),
        ({"auk": "delong"}, "no metric"),
        ({"auc": "delung"}, "cannot be"),
        (["delong"], "cannot be"),
    ],
)
def test_a_method_that_cannot_apply_is_refused(interval, message):
    with pytest.raises(cutline.InputError, match=message):
        study().paper_table(["auc", "recall"], interval=interval)


@pytest.mark.parametrize("method", get_args(IntervalMethod)[1:])
def test_every_method_is_described(method):
    for name in (method, f"{method}_clustered"):
        assert "(Recall)" in methods.of_intervals([("recall", name)], 0.95)


def test_credit_follows_the_clusters():
    ev = study({"a": SCORE, "b": SCORE + GROUP / 4}, cluster=np.arange(113) // 2, threshold=0.5)
    said = ev.paper_table(["auc", "f1"], interval={"auc": "delong", "f1": "bootstrap"}).methods
    assert "Obuchowski's method for clustered data (ROC AUC)" in said
    assert "bootstrap of whole clusters (F1). The bootstrap drew 1,000 resamples." in said
    assert "DeLong" not in said
    assert "design effect (Recall)" in ev.paper_table("recall").methods
    assert "Obuchowski" in str(ev.show("compare"))
    assert "DeLong" not in ev.paper_table("average_precision").methods


def test_folds_say_which_intervals_allow_for_refitting():
    from sklearn.linear_model import LogisticRegression

    ev = cutline.cross_evaluate(LogisticRegression(), SCORE[:, None], TRUTH == "ill", cv=3)
    said = ev.paper_table(["recall", "auc"], interval={"auc": "delong"}).methods
    assert "Wilson's score method (Recall)" in said
    assert "The intervals of ROC AUC do not allow for refitting." in said
    assert said.endswith("Nadeau and Bengio 2003.")


def test_delong_gives_what_proc_gives(shared, cli):
    reference = json.loads((shared / "data/reference.json").read_text("utf-8"))["asah.csv"][
        "scores"
    ]
    arguments = ["paper", shared / "data/asah.csv", "--truth=outcome", "--positive=Poor"]
    arguments += [*(f"--pred={marker}" for marker in reference), "--metric=auc", "--digits=10"]
    [row] = json.loads(cli(*arguments, "--interval=auc=delong", "--format=json")[1])
    for marker, expected in reference.items():
        lower, upper = expected["delong_ci95"]
        assert row[marker] == f"{expected['auc']:.10f} ({lower:.10f}-{upper:.10f})"
    assert r"\toprule" in cli(*arguments, "--format=latex")[1]
    assert "twice" in cli(*arguments, "--interval=delong", "--interval=bootstrap")[2]


AWKWARD = r"[a]_b & 5% #1 $x$ {y} ~^ \input{z} <|> -- IL-1β"


def test_latex():
    text = study({AWKWARD: SCORE}).paper_table(["sensitivity", "calibration_intercept"]).to_latex()
    assert text.startswith("% Needs \\usepackage{booktabs}\n")
    assert "Sensitivity & 0.634 (0.481--0.764) \\\\*\n & 26/41 \\\\" in text
    assert re.search(r"\(\$-\$0\.\d+ to 0", text)
    assert r"\_b \& 5\% \#1 \$x\$ \{y\}" in text
    assert r"\input" not in text
    assert text.isascii()
    assert "kotex" in study(lang="ko").paper_table("recall").to_latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_wide_and_long_table_compiles_within_the_page(tmp_path):
    models = dict.fromkeys([AWKWARD, *"abcde"], SCORE)
    text = study(models, by=[f"*{group}_%" for group in GROUP]).paper_table().to_latex()
    packages = text.splitlines()[0].removeprefix("% Needs ")
    assert "longtable" in packages
    source = rf"\documentclass{{article}}{packages}\begin{{document}}{text}\end{{document}}"
    (tmp_path / "table.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "table.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log


def test_screens_keep_a_clinical_name():
    ev = study({"Recall": SCORE, "b": SCORE + GROUP / 10}, threshold=0.5)
    shown = str(ev.show("compare", "sensitivity"))
    assert "on Sensitivity" in shown
    assert "McNemar test (Sensitivity)" in " ".join(shown.split())
    assert re.search(r"(?m)^Recall +b ", shown)  # a model's name
    assert "민감도" in str(study(lang="ko").show("thresholds", metrics=["sensitivity"]))


def test_a_marker_keeps_its_direction_and_units():
    ev = study(10 - SCORE * 10, direction="lower", threshold=4.5)
    table = ev.paper_table("tp")
    assert cells(table) == {"TP": "26/41"}
    assert "Threshold: score ≤ 4.5." in table.methods
    assert "Lower values of model indicate" in ev.paper_table("auc").methods
