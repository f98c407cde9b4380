"""Metrics are named in Korean, and a Korean user's mistakes are answered in Korean."""

import pickle
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from unicodedata import normalize

import pytest

import cutline
from cutline.formulas import catalogue, lookup
from cutline.formulas.averages import AVERAGES, averaged
from cutline.text import say
from cutline.views.language import translate
from cutline.views.particles import particle

Y, P = [0, 1, 1, 0] * 10, [0.2, 0.9, 0.4, 0.6] * 10
TWO = {"a": P, "b": P[::-1]}


def english(text):
    """Words that only an English sentence has."""
    return re.findall(
        r"(?<![\w-])(?:the|is|are|has|of|not|for|to|with|Pass|row|line)(?![\w=-])", text
    )


def every_metric():
    for entry in catalogue():
        allowed = [n for n in (0.25, 1.5, 10) if entry.parameter and entry.parameter.allows(n)]
        for metric in map(entry.at, allowed) if entry.parameter else [entry]:
            yield metric
            yield from filter(None, (averaged(metric, average) for average in AVERAGES))


def test_every_printed_title_names_its_metric():
    for metric in every_metric():
        for typed in (
            metric.label,
            metric.korean,
            normalize("NFD", metric.korean.replace(" ", "")),
        ):
            assert lookup(typed).name == metric.name, typed


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("민감도", "recall"),
        ("양성예측도", "precision"),
        ("F1 점수 매크로", "f1_macro"),
        ("정밀도_weighted", "precision_weighted"),
        ("민감도(특이도>=0.9)", "recall_at_specificity_0.9"),
    ],
)
def test_other_korean_spellings(typed, name):
    assert lookup(typed).name == name


@pytest.mark.parametrize("typed", ["f0_5", "f0,5", "f1 0", "lr", "매크로 평균 정밀도"])
def test_a_doubtful_spelling_is_refused(typed):
    with pytest.raises(cutline.InputError):
        lookup(typed)


def test_a_near_miss_is_offered_the_name():
    with pytest.raises(cutline.InputError, match="Did you mean '재현율'"):
        lookup("재현률")


def test_titles_serve_in_requirements_and_margins():
    ev = cutline.evaluate(Y, TWO, by=["x", "y"] * 20)
    korean = ["재현율>=0.9", "부분 AUC (위양성률 ≤ 0.5)>=0.1", "gap(F1 (매크로))<=0.1"]
    plain = ["recall>=0.9", "partial_auc_0.5>=0.1", "gap(f1_macro)<=0.1"]
    first, second = (
        ev.gate(
            baseline="a", candidate="b", metric=name, margin={name: 0.1}, require=required
        ).table()
        for name, required in (("정확도", korean), ("accuracy", plain))
    )
    assert first.equals(second)


def test_definitions_are_korean_but_not_for_programs(cli):
    table = cutline.list_metrics(lang="ko")
    assert not english(" ".join(table["definition"]))
    assert "재현율, 민감도, sensitivity" in " ".join(table["aliases"])
    assert not english(cli("metrics", "--lang=ko")[1])
    assert cli("metrics", "--lang=ko", "--format=csv") == cli("metrics", "--format=csv")


MISTAKES = [
    lambda **o: cutline.evaluate(Y, P[1:], **o),
    lambda **o: cutline.evaluate(Y, [None, *P[1:]], **o),
    lambda **o: cutline.evaluate(["cat", "dog"], [0.1, 0.9], **o),
    lambda **o: cutline.evaluate(P, Y, **o),
    lambda **o: cutline.evaluate("y", "p", data="{absent}.csv", **o),
    lambda **o: cutline.evaluate("y", "{q}", data={"y": Y, "p": P}, **o),
    lambda **o: cutline.evaluate(Y, P, weight=[-1] * 40, **o),
    lambda **o: cutline.evaluate(Y, TWO, **o).metric("recall"),
    lambda **o: cutline.evaluate(Y, P, **o).metric("recal"),
    lambda **o: cutline.evaluate(Y, P, **o).metric("mae"),
    lambda **o: cutline.evaluate(Y, P, **o).compare(),
    lambda **o: cutline.evaluate(Y, P, **o).choose_threshold(require="재현율>=90"),
    lambda **o: cutline.evaluate(Y, P, **o).show().to_markdown() and cutline.evaluate([], [], **o),
]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_refusal_is_in_the_language_of_its_call(mistake):
    with pytest.raises(cutline.InputError) as korean:
        mistake(lang="ko")
    with pytest.raises(cutline.InputError) as plain:
        mistake()
    assert re.search("[가-힣]니다", str(korean.value))
    assert not english(str(korean.value))
    assert "니다" not in str(plain.value)
    for error in (korean.value, plain.value):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy)) == (cutline.InputError, str(error))


def test_each_thread_warns_in_its_own_language():
    def ask(lang):
        cutline.evaluate(Y, Y[::-1], lang=lang).metric("roc_auc")

    with warnings.catch_warnings(record=True) as caught, ThreadPoolExecutor(4) as pool:
        warnings.simplefilter("always")
        list(pool.map(ask, ["ko", "en", "en"] * 5))
    assert sorted("니다" in str(each.message) for each in caught) == [False] * 10 + [True] * 5


@pytest.mark.parametrize(
    "arguments",
    [["--pred=q"], ["--pred=bad"], ["--pred=p", "--metrc=f1"], ["--pred=p", "--level=x"], []],
)
def test_the_command_line_refuses_in_korean(cli, tmp_path, arguments):
    (path := tmp_path / "a.csv").write_text("y,p,bad\n0,0.1,0.1\n1,0.9,x\n1,0.8,0.7\n")
    status, _, told = cli("evaluate", path, "--truth=y", *arguments, "--lang", "ko")
    assert status == 2
    assert told.startswith("오류: ")
    assert not english(told.replace(str(tmp_path), ""))


@pytest.mark.parametrize(
    ("word", "form", "expected"),
    [
        ("재현율", "는", "은"),
        ("'정확도'", "은", "는"),
        ("서울", "으로", "로"),
        ("부산", "로", "으로"),
        ("0.5", "이", "가"),
        ("10", "가", "이"),
        ("13%", "을", "를"),
        ("recall", "와", "과"),
        ("정밀도 (가중)", "은", "는"),
        ("cat", "는", "은(는)"),
    ],
)
def test_a_particle_agrees_with_its_word(word, form, expected):
    assert particle(word, form) == expected


@pytest.mark.parametrize(
    ("name", "said"), [("model", "모델이"), ("새 모델", "새 모델이"), ("tree", "tree 모델이")]
)
def test_a_model_is_called_a_model_once(name, said):
    sentence = say("{candidate} meets {required}.", candidate=name, required="f1>0")
    assert translate(sentence, "ko") == f"{said} f1>0 조건을 충족합니다."


def test_the_missing_slice_is_korean_only_on_screens():
    ev = cutline.evaluate(Y, P, by=["x", None] * 20, lang="ko")
    assert "(결측)" in repr(ev)
    assert "(missing)" not in repr(ev)
    assert "(missing)" in ev.metrics()["slice"]


def test_english_counts_agree():
    assert say("{n:,} rows were in {k} classes", n=1, k=2) == "1 row was in 2 classes"
    assert say("There are {n:,} labels.", n=1) == "There is 1 label."
    assert say("{n:,} rows, {k} queries", n=21, k=1) == "21 rows, 1 query"
    with pytest.raises(cutline.InputError, match="2 values that are not whole numbers"):
        cutline.metrics.accuracy_score([0, 1], [0.2, 0.7])
