"""`cutline apply` adds columns to a file, changes nothing else, and checks the promise."""

import errno
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import expit, softmax

import cutline
from cutline.api import applying
from cutline.inputs.files import appending
from cutline.rules import Band, Confidence, LabelThresholds, Promise, Scores, Threshold
from cutline.rules.format import to_bytes


@pytest.fixture(autouse=True)
def _in_small_batches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(applying, "_ROWS", 300)


@pytest.fixture
def run(cli, tmp_path):
    def run(content, *options, kind=Threshold, require=(), prevalence=None, **fields):
        if kind is Threshold:
            fields.setdefault("threshold", 0.5)
        fields = {"classes": (0, 1), "scores": Scores("probability"), "model": "p", **fields}
        rule = kind(promise=Promise(require, True, 0.95, prevalence), **fields)
        (tmp_path / "rule.json").write_bytes(to_bytes(rule))
        if isinstance(content, dict):
            content = pl.DataFrame(content).write_csv()
        (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("apply", "rule.json", "in", *options)

    return run


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ('id,p\r\n007,0.50\r\n"1e3",.1', 'id,p,decision\r\n007,0.50,1\r\n"1e3",.1,0'),
        (
            'n,p\n"a\n\n""b"",",0.9\n\n,\n"",""\n5" nail,0.1\n=1+1,1\n',
            'n,p,decision\n"a\n\n""b"",",0.9,1\n\n,\n"",""\n5" nail,0.1,0\n=1+1,1,1\n',
        ),
        ("Title\n\nid;p\n1;0,7\n2;0,2\n", "Title\n\nid;p;decision\n1;0,7;1\n2;0,2;0\n"),
        ("id,p\n7,0.7,\n3,0.2,\n", "id,p,,decision\n7,0.7,,1\n3,0.2,,0\n"),
        ("id,p,\n7,0.7\n3,0.2\n", "id,p,,decision\n7,0.7,,1\n3,0.2,,0\n"),
        ('"p" "q"\n"1" 0.7 NA\n"2" 0.2 1\n', '"p" "q" decision\n"1" 0.7 NA 1\n"2" 0.2 1 0\n'),
        ("p\r0.7\r0.2\r", "p,decision\r0.7,1\r0.2,0\r"),
        ("이름\tp\n김철수\t0.7\n".encode("cp949"), "\ufeff이름\tp\tdecision\n김철수\t0.7\t1\n"),
        (gzip.compress(b"p\n0.7\n", mtime=0), "p,decision\n0.7,1\n"),
        (
            '{"id": 1.10, "p": 0.7, "x": {}} \n\n{"p":0.2}',
            '{"id": 1.10, "p": 0.7, "x": {},"decision":1} \n\n{"p":0.2,"decision":0}',
        ),
        ('[{"p": 0.7}, {"p": 0.2}]', '[\n{"p": 0.7,"decision":1},\n{"p": 0.2,"decision":0}\n]\n'),
    ],
)
def test_every_other_byte_stays(run, given, expected):
    assert run(given) == (0, expected, "")


@pytest.mark.parametrize("format", ["parquet", "ipc"])
def test_typed_files_keep_their_types(run, tmp_path, format):
    scores = np.random.default_rng(0).random(1000, np.float32)
    frame = pl.DataFrame({"id": ["007"] * 1000, "p": scores, "tags": [[1, 2]] * 1000})
    getattr(frame, f"write_{format}")("source")
    for _ in range(2):  # an earlier output is replaced
        content = (tmp_path / "source").read_bytes()
        assert run(content, "--output", "out", classes=(False, True))[0] == 0
    assert getattr(pl, f"read_{format}")("out").equals(frame.with_columns(decision=scores >= 0.5))


def test_a_time_zone_that_polars_lacks_stays(run):
    times = pd.to_datetime(["2020-01-01T00:00+05:30"] * 2)
    frame = pd.DataFrame({"p": [0.1, 0.9], "time": times})
    assert run(frame.to_parquet(), "--output", "out")[0] == 0
    pd.testing.assert_frame_equal(pd.read_parquet("out"), frame.assign(decision=[0, 1]))


def test_labels_stay_text(run):
    assert run("p\n0\n1\n", classes=('a,"b"', "=cmd()"))[1] == (
        'p,decision\n0,"a,""b"""\n1,\'=cmd()\n'
    )
    assert run("p\n0\n1\n", classes=(None, "cat"))[1] == "p,decision\n0,not cat\n1,cat\n"


@pytest.mark.parametrize(("cell", "problem"), [("", "not a number"), ("7", "outside"), ("x", "x")])
@pytest.mark.parametrize("options", [(), ("--output", "out.csv")])
def test_a_late_fault_writes_nothing(run, tmp_path, cell, problem, options):
    status, printed, errors = run("id,p\n" + "1,0.5\n" * 700 + f"2,{cell}\n3,0.1\n", *options)
    assert (status, printed) == (2, "")
    assert "line 702" in errors
    assert problem in errors
    assert {path.name for path in tmp_path.iterdir()} == {"in", "rule.json"}


@pytest.mark.parametrize("name", ["in", "rule.json", "other.csv", "out.parquet"])
def test_no_other_file_is_written_over(run, tmp_path, name):
    (tmp_path / "other.csv").write_text("decision\nno\n")
    assert run("p\n0.7\n", "--output", name)[0] == 2
    assert (tmp_path / "other.csv").read_text() == "decision\nno\n"
    assert (tmp_path / "in").read_text() == "p\n0.7\n"


def test_columns_are_named(run):
    assert "--pred" in run("q\n0.7\n")[2]
    assert "--column" in run("p,decision\n0.7,x\n")[2]
    assert run("q\n0.7\n", "--pred", "q", "--column", "a,b")[1] == 'q,"a,b"\n0.7,1\n'


def test_the_scale_is_judged_on_the_whole_file(run):
    logits = {"scores": Scores("logit")}
    assert "all in [0, 1]" in run({"p": np.linspace(0, 1, 900)}, **logits)[2]
    assert run({"p": np.linspace(0, 1, 900)}, "--scale", "logit", **logits)[0] == 0
    assert run({"p": np.linspace(0, 2, 900)}, **logits)[0] == 0


def test_a_calibrator_of_class_columns_in_another_order(cli):
    rng = np.random.default_rng(0)
    p = softmax(3 * rng.normal(size=(400, 3)), axis=1)
    frame = pl.DataFrame(p, ["p_c", "p_a", "p_b"]).with_columns(y=rng.choice(list("abc"), 400))
    frame.write_csv("a.csv")
    frame.select("p_b", "p_c", "p_a").write_csv("b.csv")
    assert cli("calibrate", "a.csv", "--truth", "y", "--pred", "p_*", "--save", "c.json")[0] == 0
    assert cli("apply", "c.json", "b.csv", "--pred", "p_*", "--output", "out.csv")[0] == 0
    expected = softmax(np.log(p) / cutline.load("c.json").mapping.curve.temperature, axis=1)
    written = pl.read_csv("out.csv").select("calibrated_c", "calibrated_a", "calibrated_b")
    np.testing.assert_allclose(written, expected)


def checks(run, content, *options, **fields):
    more = "--output", "out.csv", "--format", "json"
    Path("out.csv").unlink(missing_ok=True)
    status, printed, errors = run(content, *options, *more, **fields)
    assert printed, errors
    return status, json.loads(printed)


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(1)
    y = rng.random(1000) < 0.5
    p = expit(rng.normal(4 * y - 2, 2))
    return {"y": y, "p": p, "w": rng.random(1000) + 0.5, "id": np.arange(1000) // 4}


@pytest.mark.parametrize(("bound", "status"), [(0.7, 0), (0.95, 1), (0.84, 3)])
def test_the_promise_is_judged_by_its_interval(run, rows, bound, status):
    options = "--truth", "y", "--weight", "w", "--cluster", "id"
    found, (check,) = checks(run, rows, *options, require=(f"precision>={bound}",))
    ev = cutline.evaluate(rows["y"], rows["p"], weight=rows["w"], cluster=rows["id"])
    expected = ev.metric("precision")
    assert found == status
    assert (check["lower"], check["upper"]) == pytest.approx((expected.lower, expected.upper))
    assert len(pl.read_csv("out.csv")) == 1000


def test_a_promise_at_a_prevalence(run, rows):
    fields = {"require": ("precision>=0.7",), "prevalence": 0.02}
    status, (check,) = checks(run, rows, "--truth", "y", **fields)
    expected = cutline.evaluate(rows["y"], rows["p"], prevalence=0.02).metric("precision")
    assert (status, check["value"]) == (1, pytest.approx(expected.value))
    assert checks(run, {"y": [1, 1], "p": [0.9, 0.8]}, "--truth", "y", **fields)[0] == 3


def test_an_abstention_is_judged_on_its_answers(run, rows):
    band = {"kind": Band, "lower": 0.1, "upper": 0.9, "require": ("accuracy>=0.9",)}
    status, (check,) = checks(run, rows, "--truth", "y", **band)
    sure = abs(rows["p"] - 0.5) > 0.4
    assert (status, check["n"]) == (0, sure.sum())
    assert check["value"] == pytest.approx(((rows["p"] > 0.5) == rows["y"])[sure].mean())
    assert pl.read_csv("out.csv")["decision"].is_null().to_list() == list(~sure)
    assert checks(run, {"y": [1, 0], "p": [0.5, 0.5]}, "--truth", "y", **band)[0] == 3


def test_several_classes_and_labels(run):
    content = "y,p_b,p_a,p_c,is_a,is_b,is_c\n" + "b,.8,.1,.1,0,1,0\na,.3,.4,.3,0,1,0\n" * 99
    fields = {"classes": tuple("abc"), "require": ("accuracy>=0.9",)}
    status, (check,) = checks(
        run, content, "--truth", "y", kind=Confidence, threshold=0.5, **fields
    )
    assert (status, check["value"], check["n"]) == (0, 1, 99)
    labels = {"kind": LabelThresholds, "thresholds": (0.2, 0.2, 0.5)}
    status, printed, errors = run(content, "--truth", "is_*", **labels, **fields)
    assert printed.splitlines()[2].endswith(",true,true,false")
    assert status == 1
    assert errors.count(" holds\n") == 2


def test_truth_that_is_missing_or_unknown(run):
    fields = {"require": ("recall>=0.5",)}
    content = "y,p\n" + "1,0.9\n,0.1\n" * 20
    assert "--drop-missing" in run(content, "--truth", "y", **fields)[2]
    status, printed, errors = run(content, "--truth", "y", "--drop-missing", **fields)
    assert (status, len(printed.splitlines())) == (0, 41)
    assert "missing value: 20" in errors
    assert "line 3" in run("y,p\n1,0.9\n2,0.1\n", "--truth", "y", **fields)[2]
    assert "no requirement" in run(content, "--truth", "y")[2]


@pytest.mark.parametrize("lines", [1, 2, 3])
def test_a_quoted_value_may_span_blocks_of_lines(run, monkeypatch, lines):
    monkeypatch.setattr(appending, "_CHARACTERS_AT_ONCE", lines)
    run('n,p\n"a\n\nb",0.9\n"",""\nc,0.1\n"d\n",1', "--output", "out.csv")
    expected = 'n,p,decision\n"a\n\nb",0.9,1\n"",""\nc,0.1,0\n"d\n",1,1'
    assert Path("out.csv").read_text() == expected


def test_a_full_disk_is_no_crash(data):
    class Full(io.RawIOBase):
        def write(self, content):
            raise OSError(errno.ENOSPC, "No space left on device")

    pl.DataFrame({"p": [0.9]}).write_parquet("in")
    rule = cutline.load(data / "rules" / "v1-threshold.json")
    with pytest.raises(OSError, match="No space left"):
        applying.Application(rule, "in", ["p"], None, None, {}).write(Full())
