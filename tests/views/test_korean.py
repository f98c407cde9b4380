"""The Korean catalogue is complete, and machine-readable output stays English."""

import ast
import json
import re
from pathlib import Path
from string import Formatter

import cutline
from cutline.formulas import catalogue
from cutline.views.korean import KOREAN

SOURCE = Path(cutline.__file__).parent


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_sentence_has_a_translation_with_the_same_fields():
    calls = [
        node
        for path in SOURCE.rglob("*.py")
        if path.parent.name != "metrics"  # scikit-learn's functions take no language
        and path.name not in ("custom.py", "spark.py", "forks.py", "resources.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
    ]
    said = {
        call.args[0].value
        for call in calls
        if getattr(call.func, "id", "") in ("say", "InputError", "TooManyScores")
        and isinstance(call.args[0], ast.Constant)
    }
    said |= {
        found[1]
        for found in re.findall(
            r"""say\((["'])(.*?)\1""",
            (SOURCE / "views/render/templates/report.html").read_text("utf-8"),
        )
    }
    said |= {metric.undefined for metric in catalogue()}
    said |= {metric.parameter.rule for metric in catalogue() if metric.parameter}
    worded = {
        template for template in said if re.search("[a-z]{2}", re.sub(r"\{.*?\}", "", template))
    }
    assert worded - KOREAN.keys() == set()
    assert all(fields(english) == fields(korean) for english, korean in KOREAN.items())


def test_names_that_are_also_our_words_are_not_translated():
    shown = repr(
        cutline.evaluate(
            [0, 1, 1], {"Train": [0.2, 0.7, 0.4]}, by=["all", "all", "pass"], lang="ko"
        )
    )
    assert all(word in shown for word in ("정확도", "오차 행렬", "Train", "all", "pass"))


def test_commands(cli, shared):
    arguments = (
        shared / "data/wine_predictions.csv",
        "--truth=taste",
        "--pred=tree",
        "--pred=forest",
        "--lang=ko",
    )
    for command in (
        ["evaluate"],
        ["compare"],
        ["thresholds"],
        ["choose", "--require=recall>=0.7"],
        ["calibration"],
        ["calibrate"],
        ["paper"],
    ):
        out = cli(*command, *arguments)[1]
        assert set(re.findall("[a-z]{4,}", re.sub(r"[A-Z]\w+|--\w+|\w+\(\)", "", out))) <= {
            "tree",
            "forest",
            "wine",
            "predictions",
            "recall",
        }
    assert json.loads(cli("compare", *arguments, "--format=json")[1])[0]["verdict"] == "worse"
