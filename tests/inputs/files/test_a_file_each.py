"""Models in files of their own give what one joined table gives."""

import json
import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import cutline
from cutline.cli import main

RANDOM = np.random.default_rng(3)
Y = RANDOM.integers(0, 2, 200)
ROWS = pl.DataFrame(
    {"id": range(200), "y": Y, "region": RANDOM.choice(["north", "south"], 200)}
    | {name: (Y * gain + RANDOM.random(200)) / 2 for name, gain in (("old", 0.2), ("new", 0.6))}
)


def own(model, rows=ROWS):
    mixed = rows.sample(fraction=1, shuffle=True, seed=len(rows) + ord(model[0]))
    return mixed.select("id", "y", "region", p=model, latency=pl.col(model) * 9)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own("old").write_csv("old.csv")
    own("new").with_columns(pl.col("id", "y").cast(pl.Float64)).write_parquet("new.parquet")
    return {"old": "old.csv", "new": "new.parquet"}


def aucs(ev):
    return [ev.metric("roc_auc", model).value for model in ev.models]


def expected(rows=ROWS):
    return pytest.approx([roc_auc_score(rows["y"], rows[model]) for model in ("old", "new")])


def test_rows_are_paired_by_id(files):
    ev = cutline.evaluate("y", "p", data=files, on="id", by="region")
    whole = cutline.evaluate("y", ["old", "new"], data=ROWS, by="region")
    assert aucs(ev) == aucs(pickle.loads(pickle.dumps(ev))) == expected()
    assert ev.compare()["p_value"].to_list() == pytest.approx(whole.compare()["p_value"].to_list())
    assert [file.name for file in ev.files] == ["old.csv", "new.parquet"]
    with pytest.raises(cutline.InputError, match="'latency' differs between the files for 200"):
        ev.weak_slices("latency", model="new")


def test_a_truth_that_differs_is_refused(files):
    flipped = ROWS.with_columns(y=pl.col("y").xor((pl.col("id") == 7).cast(pl.Int64)))
    own("new", flipped).write_parquet("new.parquet")
    with pytest.raises(cutline.InputError, match="'y' differs between the files for 1 of"):
        cutline.evaluate("y", "p", data=files, on="id")


def test_spaces_around_a_label_are_no_disagreement(files):
    own("old").with_columns(" " + pl.col("region")).write_csv("old.csv")
    assert aucs(cutline.evaluate("y", "p", data=files, on="id", by="region")) == expected()


def test_unmatched_ids_are_refused_or_dropped_and_counted(files):
    own("old", ROWS[5:]).drop("y").write_csv("old.csv")
    own("new", ROWS[:-3]).drop("y").write_parquet("new.parquet")
    ROWS[2:190].select("id", "y").write_csv("labels.csv")
    options = {"on": "id", "truth_file": "labels.csv"}
    with pytest.raises(cutline.InputError, match=r"3 ids that are not in new\.parquet"):
        cutline.evaluate("y", "p", data=files, **options)
    ev = cutline.evaluate("y", "p", data=files, drop_missing=True, by="region", **options)
    assert aucs(ev) == expected(ROWS[5:190])
    assert "Rows dropped for missing values: 15." in ev.notes
    late = cutline.evaluate("y", "p", data="old.csv", drop_missing=True, **options)
    assert aucs(late) == pytest.approx(aucs(ev)[:1])
    assert "Rows dropped for missing values: 13." in late.notes


def test_class_columns_and_a_compound_id(tmp_path):
    classes, truth, losses = ["a", "b", "c"], RANDOM.choice(["a", "b", "c"], 60), []
    for seed, model in enumerate(("old", "new")):
        scores = RANDOM.dirichlet([1, 1, 1], 60)
        losses.append(log_loss(truth, scores))
        ids = {"user": np.arange(60) // 6, "turn": np.arange(60) % 6, "y": truth}
        table = pl.DataFrame(ids | {f"{model}_{c}": scores[:, i] for i, c in enumerate(classes)})
        table.sample(fraction=1, shuffle=True, seed=seed).write_ndjson(tmp_path / f"{model}.jsonl")
    files = {model: tmp_path / f"{model}.jsonl" for model in ("old", "new")}
    pred = {"old": "old_*", "new": "new_*"}
    ev = cutline.evaluate("y", pred, data=files, on=["user", "turn"])
    assert ev.metrics("log_loss")["value"].to_list() == pytest.approx(losses)
    with pytest.raises(cutline.InputError, match="50 ids that are repeated"):
        cutline.evaluate("y", pred, data=files, on="user")
    with pytest.raises(cutline.InputError, match="on="):
        cutline.evaluate("y", pred, data=files)


def test_the_command_line_takes_several_files(files, capfd):
    columns = ["--truth", "y", "--pred", "p", "--on", "id"]
    asked = ["--metric", "roc_auc", "--format", "json"]
    assert main(["evaluate", "old.csv", "later=new.parquet", *columns, *asked]) == 0
    printed = json.loads(capfd.readouterr().out)
    assert [row["model"] for row in printed] == ["old", "later"]
    assert [row["value"] for row in printed] == expected()
    gate = ["gate", *files.values(), *columns]
    assert main([*gate, "--baseline", "new", "--candidate", "old"]) == 1
    assert main(["evaluate", *files.values(), *columns[:4]]) == 2
    assert "pass --on" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("other", "is_seven"), [("7", True), ("7.0", True), (" 7", True), ("007", False), ("+7", False)]
)
@pytest.mark.parametrize("rows", ["{},1\n8,0\n", "8,0\n{},1\n"])
def test_ids_that_spell_integers(tmp_path, rows, other, is_seven):
    (scores := tmp_path / "scores.csv").write_text("id,p\n7,0.9\n8,0.2\n")
    (truth := tmp_path / "truth.csv").write_text("id,y\n" + rows.format(other))
    options = {"data": scores, "truth_file": truth, "on": "id"}
    if is_seven:
        assert cutline.evaluate("y", "p", **options).metric("roc_auc") == 1
    else:
        with pytest.raises(cutline.InputError, match="1 id that is not in"):
            cutline.evaluate("y", "p", **options)
