"""The commands, as a user runs them."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cutline


@pytest.fixture
def lesson(tmp_path):
    path = tmp_path / "lesson.csv"
    path.write_text("y,p\n0,0.4\n1,0.9\n0,0.3\n1,0.8\n1,0.4\n0,0.5\n0,0.6\n")
    return path, "--truth", "y", "--pred", "p"


@pytest.fixture
def wine(shared):
    return shared / "data/wine_predictions.csv", "--truth", "taste"


def test_the_wine_screen(cli, wine):
    status, out, err = cli(
        "evaluate", *wine, "--pred", "tree", "--pred", "logistic", "--pred", "forest", "--digits", 6
    )
    assert (status, err) == (0, "")
    for fact in ("1,300 rows", "Positive class 1", "63.3%", "≥ 0.5", "0.727859", "0.765416", "602"):
        assert fact in out


def test_json_is_the_table_at_full_precision(cli, lesson):
    status, out, _ = cli(
        "evaluate",
        *lesson,
        "--metric",
        "auc",
        "--metric",
        "precision",
        "--threshold",
        2,
        "--format",
        "json",
    )
    auc, precision = json.loads(out)
    assert status == 0
    assert list(auc) == [
        "model",
        "slice",
        "metric",
        "value",
        "lower",
        "upper",
        "method",
        "n",
        "note",
    ]
    assert (auc["value"], auc["slice"], precision["value"]) == (19 / 24, None, None)


def test_json_stays_valid_with_infinite_values(cli, lesson):
    _, out, _ = cli("thresholds", *lesson, "--at", "-inf", "--at", "inf", "--format", "json")
    rows = json.loads(out, parse_constant=pytest.fail)
    assert [(float(row["threshold"]), row["tp"]) for row in rows] == [
        (float("-inf"), 3),
        (float("inf"), 0),
    ]


def test_a_long_table_is_thinned_and_its_thresholds_paste_back(cli, wine):
    arguments = ("thresholds", *wine, "--pred", "logistic")
    _, out, _ = cli(*arguments)
    assert re.search(r"Showing \d+ of 1,\d+ rows", out)
    rows = [
        line.replace(",", "").split()[:3]
        for line in out.splitlines()
        if re.match(r"\s*0\.\d", line)
    ]
    assert 10 < len(rows) < 30
    _, again, _ = cli(*arguments, *(f"--at={row[0]}" for row in rows), "--format", "csv")
    assert [[row["tp"], row["fp"]] for row in csv.DictReader(io.StringIO(again))] == [
        row[1:] for row in rows
    ]


def test_each_rows_label(cli, lesson):
    _, out, _ = cli("thresholds", *lesson, "--at", 0.6, "--rows", "--format", "json")
    assert [row["predicted"] for row in json.loads(out)] == [0, 1, 0, 1, 0, 0, 1]


def test_users_text_stays_text(cli, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("y,p,g\n0,0.1,=1+1\n1,0.9,[red]<b>|*x*\n1,0.8,\x1b[2Ja\n0,0.2,-1\n")
    arguments = ("evaluate", path, "--truth", "y", "--pred", "p", "--by", "g", "--format")
    table, markdown, sheet = (cli(*arguments, form)[1] for form in ("table", "markdown", "csv"))
    assert "\x1b" not in table + markdown
    assert "[red]<b>|*x*" in table
    assert r"\[red\]&lt;b&gt;\|\*x\*" in markdown
    assert {"'=1+1", "-1"} < {row["slice"] for row in csv.DictReader(io.StringIO(sheet))}


def test_a_plugin_registers_a_metric(cli, lesson, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "import cutline\ncutline.register_metric(lambda c: c.fp + c.fn, name='slips')\n"
    )
    _, out, _ = cli(
        "evaluate", *lesson, "--plugin", plugin, "--metric", "slips", "--format", "json"
    )
    assert json.loads(out)[0]["value"] == 3


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--metric", "f"], "no metric"),
        (["--threshold", "half"], "must be a number"),
        (["--format", "xml"], "xml"),
        (["--truh", "y"], "--truth"),
        (["--pred", "p"], "twice"),
    ],
)
def test_bad_input_is_status_2(cli, lesson, extra, message):
    status, out, err = cli("evaluate", *lesson, *extra)
    assert (status, out) == (2, "")
    assert message in err


def test_missing_columns_are_listed(cli, lesson):
    status, _, err = cli("evaluate", lesson[0], "--truth", "y")
    assert status == 2
    assert re.search(r"--pred.* 'y', 'p'", err)


def test_demo_metrics_and_version(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "442 rows" in cli("demo")[1]
    assert "TP / (TP + FN)" in cli("metrics")[1]
    assert cli("--version")[1].strip() == cutline.__version__


@pytest.mark.parametrize(
    ("module", "absent"),
    [("cutline.metrics", "polars scipy rich"), ("cutline.cli", "numpy polars")],
)
def test_imports_stay_light(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert not set(absent.split()) & set(loaded.split())


def test_every_export_exists():
    assert all(getattr(cutline, name) for name in cutline.__all__)


def test_a_closed_pipe_ends_quietly(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("y,p\n" + "".join(f"{row % 2},0.{row}\n" for row in range(20_000)))
    for form in ("csv", "json"):
        command = [
            sys.executable,
            "-m",
            "cutline",
            "thresholds",
            path,
            "--truth=y",
            "--pred=p",
            f"--format={form}",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.read(10)
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly(cli, lesson, monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(cutline, "evaluate", interrupted)
    assert cli("evaluate", *lesson) == (130, "", "")


def test_every_sample_file_gives_the_clean_result_or_names_its_line(cli, data):
    for path in (data / "files").iterdir():
        status, out, err = cli(
            "evaluate",
            path,
            "--truth=label",
            "--pred=score",
            "--by=지역",
            "--metric=auc",
            "--metric=tp",
            "--metric=fp",
            "--format=json",
        )
        if path.name.startswith("same"):
            assert [row["value"] for row in json.loads(out)[:3]] == [61 / 72, 4, 2], path.name
        else:
            assert (status, f"ine 14 of {path.name}" in err) == (2, True), err


def test_a_join_keeps_apart_columns_of_one_name(cli, tmp_path):
    (tmp_path / "sent.csv").write_text("id,label\n1,0\n2,1\n3,1\n4,1\n")
    (tmp_path / "key.csv").write_text("id,label\n4,1\n3,0\n2,1\n1,0\n")
    joining = ("--truth-file", tmp_path / "key.csv", "--on=id", "--truth=label", "--pred=label")
    printed = cli("evaluate", tmp_path / "sent.csv", *joining, "--metric=accuracy", "--format=json")
    assert json.loads(printed[1])[0]["value"] == 0.75


def test_a_formula_in_a_header_stays_text(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("y,=1+1\n0,0.2\n1,0.7\n")
    printed = cli("paper", path, "--truth", "y", "--pred", "=1+1", "--format", "csv")[1]
    assert printed.startswith("Metric,'=1+1\n")


def test_a_gates_file_may_give_thresholds_as_a_table(cli, tmp_path):
    data, config = tmp_path / "scores.csv", tmp_path / "gate.toml"
    data.write_text("y,old,new\n" + "0,0.1,0.01\n1,0.9,0.03\n" * 50)
    config.write_text("threshold = { old = 0.5, new = 0.02 }\nmargin = 0.2")
    gate = "gate", data, "--truth=y", "--baseline=old", "--candidate=new", "--metric=recall"
    assert cli(*gate, "--config", config)[0] == 0
    assert cli(*gate, "--margin=0.2")[0] == 1


def test_the_commands_use_no_private_member_and_nothing_below_the_interface():
    for path in Path(cutline.__file__).with_name("cli").rglob("*.py"):
        source = path.read_text("utf-8")
        assert not re.findall(r"\w\._[a-z]\w*|cutline\.(?:analysis|inputs|studies)", source), path


@pytest.mark.parametrize("option", ["--seed", "--digits", "--resamples"])
@pytest.mark.parametrize("text", ["2.5", "inf", "two"])
def test_a_whole_number_is_never_rounded(cli, lesson, option, text):
    status, _, error = cli("evaluate", *lesson, option, text)
    assert status == 2
    assert option in error
    assert f'"{text}" into int' in error
