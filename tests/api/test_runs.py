"""TREC qrels and runs, against pytrec_eval's answers and as people save them."""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from cutline import InputError, evaluate_runs
from cutline.cli import main
from cutline.inputs.files import blocks, trec
from cutline.inputs.files.storage import File

QRELS = "q1 0 a 2\nq1 0 b 1\nq1 0 c -1\nq2 0 a 1\nq3 0 d 1\nq4 0 a 0\n"
RUN = "q1 Q0 c 1 3 t\nq1 Q0 a 2 2.5 t\nq2 Q0 a 1 -1e0 t\nq2 Q0 x 2 -2 t\nq9 Q0 a 1 1 t\n"
# pytrec_eval 0.5.11 on `generated`, averaged over the queries that have a relevant document.
PYTREC_EVAL = {
    "ndcg@10": 0.386343866392,
    "ndcg@1000": 0.402219510464,
    "precision@20": 0.091428571429,
    "recall@5": 0.324183673469,
    "hit_rate@1": 0.514285714286,
    "mrr": 0.586883116883,
    "map": 0.28491434869,
}


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return write


def generated():
    """Graded and negative judgments, and a run of uneven depth that omits every seventh query."""
    rng, qrels, run = np.random.RandomState(0), [], []
    for query in range(40):
        grades = rng.choice([-1, 0, 0, 1, 2, 3], 40) * (rng.rand(40) < 0.5) * (query % 11 > 0)
        qrels += [f"{query} 0 d{doc} {grades[doc]}" for doc in range(rng.randint(1, 30))]
        documents = rng.permutation(40)[: rng.randint(1, 40) * (query % 7 > 0)]
        run += [f"{query} Q0 d{doc} 0 {grades[doc] + rng.randn():.5f} t" for doc in documents]
    return "\n".join(qrels), "\n".join(run)


@pytest.mark.parametrize("space", [" ", "  "])
def test_it_matches_pytrec_eval(save, monkeypatch, space):
    monkeypatch.setattr(blocks, "BLOCK", 3000)
    monkeypatch.setattr(trec, "_LINES_AT_ONCE", 300)
    qrels, run = (text.replace(" ", space) for text in generated())
    ev = evaluate_runs(save("qrels", qrels), save("run", run))
    assert {name: ev.metric(name).value for name in PYTREC_EVAL} == pytest.approx(PYTREC_EVAL)


def test_what_was_missed_counts_against_the_run(save):
    ev = evaluate_runs(save("qrels", QRELS), save("bm25.run", RUN))
    for read in (ev, pickle.loads(pickle.dumps(ev))):
        assert read.metric("recall@10", "bm25").value == pytest.approx((1 / 2 + 1 + 0) / 3)
        assert read.metric("map").value == pytest.approx((1 / 4 + 1 + 0) / 3)
        assert read.metric("gauc").value == pytest.approx((0 + 1 + 0) / 3)
    assert ev.notes == [
        "Queries left out for having no relevant item: 1.",
        "Judged queries that bm25 omits, which score 0: 1.",
        "Queries of bm25 left out for having no judgments: 1.",
    ]


def test_a_run_scores_the_same_beside_another(save):
    qrels, run = map(save, ("qrels", "run"), generated())
    both = evaluate_runs(qrels, {"other": save("other", "1 Q0 x 1 2 t\n2 Q0 y 1 2 t"), "run": run})
    for name in ("gauc", "map", "ndcg@10"):
        assert both.metric(name, "run").value == evaluate_runs(qrels, [run]).metric(name).value


def test_ids_are_text_and_ties_get_their_mean(save):
    run = '7 Q0 01 1 5 t\n7 Q0 1 2 5 t\n07 Q0 "a 1 5 t\n#7 Q0 NA 1 5 t\n'
    ev = evaluate_runs(save("qrels", '7 0 1 1\n07 0 "a 1\n#7 0 NA 1'), save("run", run))
    assert ev.metric("mrr").value == pytest.approx((0.75 + 1 + 1) / 3)


SAVED = {
    "tabs": lambda text: text.replace(" ", "\t"),
    "aligned": lambda text: " " + text.replace(" ", "  \t ").replace("\n", " \n "),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "powershell": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines": lambda text: "\n# made today\n" + text.replace("\n", "\n\n"),
    "beir": lambda text: (
        "query-id\tcorpus-id\tscore\n" + text.replace(" 0 ", "\t")
        if text == QRELS
        else "qid Q0 docno rank score tag\n" + text
    ),
}


@pytest.mark.parametrize("resave", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(save, resave):
    ev = evaluate_runs(save("qrels", resave(QRELS)), save("run", resave(RUN)))
    first = 2 / np.log2(3) / (2 + 1 / np.log2(3))
    assert ev.metric("ndcg@10").value == pytest.approx((first + 1 + 0) / 3)


@pytest.mark.parametrize(
    ("qrels", "run", "message"),
    [
        (RUN, QRELS, "Line 1 of qrels .* looks like a run file"),
        (QRELS, QRELS, "Line 1 of run .* looks like a qrels file"),
        (QRELS + "\nq1 0 b 0", RUN, "Lines 2 and 8 of qrels both list document 'b' for query 'q1'"),
        (QRELS, RUN + RUN, "Lines 1 and 6 of run .* Repeats in all: 5"),
        (QRELS, RUN + "q2 Q0 b 3", "Line 6 of run .* not the 6 fields"),
        (QRELS, RUN.replace("2.5", "2,5"), "Line 2 of run has the score '2,5'"),
        (QRELS, RUN.replace("2.5", "nan"), "Line 2 of run has the score 'nan'"),
        ("q1 0 z yes\n" + QRELS, RUN, "Line 1 of qrels has the relevance 'yes'"),
        (QRELS.replace(" ", ","), RUN, "spaces or tabs"),
        (QRELS, "", "run is empty"),
        ("query-id corpus-id score\n", RUN, "qrels is empty"),
        ("q1 0 a 0", RUN, "no document is relevant"),
        (QRELS, RUN.replace("q", ""), "no query in common"),
        (QRELS, gzip.compress(RUN.encode())[:-9], "damaged or cut short"),
    ],
    ids=lambda _: "",
)
def test_refusals(save, monkeypatch, qrels, run, message):
    monkeypatch.setattr(trec, "_LINES_AT_ONCE", 4)
    with pytest.raises(InputError, match=message):
        evaluate_runs(save("qrels", qrels), save("run", run))


@pytest.mark.parametrize(("kind", "text"), [(trec.QRELS, QRELS), (trec.RUN, RUN)])
def test_blocks_are_read_as_lines_are(save, kind, text):
    rng, taken = np.random.default_rng(0), 0
    for _ in range(80):
        place, mark = rng.integers(len(text)), rng.choice([*' \t\r\n#"1x', "", "\n# ", " x"])
        changed = text[:place] + mark + text[place + rng.integers(2) :]
        file = File(Path(save("file", changed)), "file")
        if (rows := trec._in_blocks(file, kind)) is not None:
            assert rows.equals(trec._line_by_line(file, kind)), changed
            taken += 1
    assert taken > 10


def test_a_run_that_looks_mistaken_is_noted(save):
    ev = evaluate_runs(save("qrels", QRELS), save("run", "q1 Q0 A 1 0.1 t\nq1 Q0 B 2 0.7 t"))
    assert "No document of run was judged" in ev.notes[-2]
    assert "scores do not fall as ranks rise" in ev.notes[-1]


def test_a_table_describes_the_queries(save):
    files = save("qrels", QRELS), save("run", RUN)
    table = pl.DataFrame({"id": ["q3", "q8", "q2", "q1"], "kind": [*"xzyx"], "w": [1, 9, 0, 3]})
    sliced = evaluate_runs(*files, data=table, on="id", by="kind")
    assert [sliced.metric("mrr", slice=name).value for name in sliced.slices] == [0.25, 1]
    assert evaluate_runs(*files, data=table, on="id", weight="w").metric("mrr").value == 0.375
    for options, message in [
        ({"by": "kind"}, "pass a table"),
        ({"data": table[1:], "on": "id"}, "lacks 1 of the judged queries: 'q3'"),
        ({"data": table, "on": "kind"}, "holds 'x' twice"),
    ]:
        with pytest.raises(InputError, match=message):
            evaluate_runs(*files, **options)


def test_the_command(save, capfd):
    qrels, run = save("qrels", QRELS), save("k1=0.9.run", RUN)
    command = ["runs", qrels, run, f"new={run}", "--metric", "mrr", "--format", "json"]
    assert main(command) == 0
    rows = json.loads(capfd.readouterr().out)
    assert [(row["model"], row["value"]) for row in rows] == [("k1=0.9", 0.5), ("new", 0.5)]
    assert main([*command, "--compare"]) == 0
    assert json.loads(capfd.readouterr().out)[0]["difference"] == 0
    assert main(["runs", qrels, run, run]) == 2
    assert "Two runs are called" in capfd.readouterr().err
    assert main(["runs", qrels, run, "--compare"]) == 2
    assert "two runs or more" in capfd.readouterr().err
