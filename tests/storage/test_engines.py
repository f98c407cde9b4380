"""Every engine gives the answers that memory does."""

import pickle
import zlib
from functools import cache

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import cutline
from cutline import InputError
from cutline.formulas import registry

ROWS = 900
ENGINES = ["batches", "disk", "spark"]
STORES = ENGINES[1:]
USERS = np.random.default_rng(1).zipf(1.3, ROWS) % 400


@cache
def rows():
    rng = np.random.default_rng(0)
    y, kind = rng.random(ROWS) < 0.3, rng.integers(0, 3, ROWS)
    logits = rng.normal(size=ROWS) + 2 * y - 1
    leaning = np.exp(rng.normal(size=(ROWS, 3)) + 1.5 * np.eye(3)[kind])
    chances, names = leaning / leaning.sum(axis=1, keepdims=True), np.array(["cat", "dog", "fox"])
    value = rng.lognormal(2, 0.5, ROWS)
    return pl.DataFrame(
        {
            "y": y.astype(int),
            "logit": logits,
            "new": 1 / (1 + np.exp(-logits)),
            "old": (1 / (1 + np.exp(-logits - rng.normal(size=ROWS)))).round(2).clip(0.01, 0.99),
            "animal": names[kind],
            "guess": names[np.where(rng.random(ROWS) < 0.3, rng.integers(0, 3, ROWS), kind)],
            **{f"p_{name}": chances[:, code] for code, name in enumerate(names)},
            "value": value,
            "near": value + rng.standard_t(3, ROWS),
            "far": value + 2 * rng.normal(size=ROWS),
            "w": rng.uniform(0.2, 3, ROWS) * (rng.random(ROWS) > 0.02),
            "n": rng.integers(1, 4, ROWS),
            "amount": rng.lognormal(1, 1, ROWS),
            "region": pl.Series(rng.choice(["north", "south"], ROWS)).scatter([5, 400, 401], None),
        }
    ).sort("y")  # so that whole chunks hold one class


def in_batches(frame, truth, pred, **options):
    """Uneven batches, dealt to two accumulators, of which one crosses a process boundary."""

    def values(batch, name):
        if isinstance(name, str) and "*" in name:
            return batch.select(pl.col(f"^{name[:-1]}.*$").name.replace(name[:-1], ""))
        return batch[name]

    by_row = {key: options.pop(key) for key in ("weight", "count", "by") if key in options}
    models = {name.strip("_*"): name for name in ([pred] if isinstance(pred, str) else pred)}
    first, second = (cutline.Accumulator(**options) for _ in range(2))
    edges = [0, 1, 2, len(frame) // 3, len(frame) // 2, len(frame)]
    for index in (3, 0, 4, 2, 1):
        batch = frame[edges[index] : edges[index + 1]]
        (first, second)[index % 2].update(
            values(batch, truth),
            {model: values(batch, name) for model, name in models.items()},
            **{key: batch[name] for key, name in by_row.items()},
        )
    return first.merge(pickle.loads(pickle.dumps(second))).result()


@pytest.fixture
def evaluate(engine, request, tmp_path):
    def on_engine(frame, truth, pred, **options):
        if engine == "batches":
            return in_batches(frame, truth, pred, **options)
        frame.write_parquet(path := tmp_path / "rows.parquet")
        if engine == "disk":
            memory = max(len(frame) * 40, 1000)
            found = cutline.evaluate(truth, pred, data=path, memory=memory, **options)
        else:
            frame[: 2 * len(frame) // 3].write_parquet(path)  # two files, to make two partitions
            frame[2 * len(frame) // 3 :].write_parquet(rest := tmp_path / "rest.parquet")
            # One engine serves both kinds of session, so they share these slow tests out.
            session = ["spark", "spark_connect"][zlib.crc32(request.node.name.encode()) % 2]
            data = request.getfixturevalue(session).read.parquet(str(path), str(rest))
            found = cutline.evaluate(truth, pred, data=data, **options)
        assert found._study.whole().store.count > 1
        return found

    return on_engine


@pytest.fixture
def both(evaluate):
    def pair(truth, pred, frame=None, **options):
        frame = rows() if frame is None else frame
        expected = cutline.evaluate(truth, pred, data=frame, **options)
        return evaluate(frame, truth, pred, **options), expected

    return pair


def agree(pair, *questions):
    for ask in questions:
        found, expected = (pl.DataFrame(ask(own)) for own in pair)
        assert_frame_equal(found, expected, rel_tol=1e-7, abs_tol=1e-11)


DESIGNS = {"plain": {}, "weighted": {"weight": "w", "count": "n"}}
each_design = pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
each_engine = pytest.mark.parametrize("engine", ENGINES)


@each_engine
@each_design
def test_binary_metrics_and_comparisons(both, design):
    agree(
        both("y", ["old", "new"], **design),
        lambda ev: ev.metrics(model="new"),
        lambda ev: ev.metrics(["ks", "partial_auc_0.2", "ece", "calibration_slope"], model="old"),
        lambda ev: ev.compare(["roc_auc", "ap", "accuracy", "log_loss", "ppv_at_tpr_0.8"]),
        lambda ev: ev.confusion(),
    )


@each_engine
@each_design
def test_tables_of_thresholds_and_calibration(both, design):
    agree(
        both("y", "new", **design),
        lambda ev: ev.thresholds(),
        lambda ev: ev.thresholds(np.linspace(-0.1, 1.1, 25)),
        lambda ev: ev.curve("roc", band=True),
        lambda ev: ev.gains(),
        lambda ev: ev.calibration(),
        lambda ev: ev.brier_decomposition(),
        lambda ev: ev.net_benefit(),
        lambda ev: ev.scores_by_class(),
    )


@each_engine
@each_design
def test_threshold_choice(both, design):
    agree(
        both("y", "logit", scale="logit", **design),
        lambda ev: ev.choose_threshold("f1").table(),
        lambda ev: ev.choose_threshold(require="precision>=0.8").table(),
        lambda ev: ev.choose_threshold("recall", require=["f1>=0.6", "fall_out<=0.2"]).table(),
        lambda ev: ev.choose_threshold(require="precision>=0.995").table(),
    )


@pytest.mark.parametrize("engine", STORES)
def test_costs_by_row(both):
    pair = both("y", "new", weight="w", by="region")
    cost = {"fp": 1, "fn": "amount"}
    agree(pair, lambda ev: ev.choose_threshold(cost=cost, slice="south").table())


@each_engine
def test_slices_and_the_gate(both):
    found, expected = pair = both("y", ["old", "new"], by="region")
    agree(
        pair,
        lambda ev: ev.metrics(["roc_auc", "f1"], model="old"),
        lambda ev: ev.gains(model="old"),
        lambda ev: ev.gate("old", "new", margin=0.01).table(),
    )
    assert found.slices == expected.slices == ["north", "south", "(missing)"]


@each_engine
@each_design
def test_multiclass(both, design):
    agree(
        both("animal", ["p_*", "guess"], **design),
        lambda ev: ev.metrics(),
        lambda ev: ev.metrics(["roc_auc_ovo", "roc_auc_micro", "top_2"], model="p"),
        lambda ev: ev.per_class(model="guess"),
        lambda ev: ev.compare(["accuracy", "f1_macro"]),
        lambda ev: ev.most_confused(),
    )


@each_engine
@each_design
def test_regression(both, design):
    agree(
        both("value", ["near", "far"], **design),
        lambda ev: ev.metrics(model="near"),
        lambda ev: ev.metrics(["max_error", "d2_pinball_0.9", "concordance"], model="far"),
        lambda ev: ev.compare(["rmse", "r2"]),
        lambda ev: ev.residuals(model="near"),
    )


@pytest.mark.parametrize("engine", ENGINES[:2])
def test_multilabel(both):
    frame = rows().with_columns(
        (pl.col("animal") == name).alias(f"is_{name}") for name in ("cat", "dog", "fox")
    )
    agree(both("is_*", "p_*", frame), lambda ev: ev.metrics(), lambda ev: ev.per_class())


SHAPES = {
    "one tie": lambda rng: np.full(ROWS, 0.25),
    "one huge tie": lambda rng: np.where(rng.random(ROWS) < 0.7, 0.0, rng.normal(size=ROWS)),
    "sorted": lambda rng: np.arange(ROWS) / 7,
    "skewed": lambda rng: np.exp(rng.normal(size=ROWS) * 100) * rng.choice([-1, 1], ROWS),
    "infinite": lambda rng: rng.choice([-np.inf, -0.0, 0.0, 0.5, np.inf], ROWS),
    "float32": lambda rng: rng.random(ROWS, np.float32),
    "large integers": lambda rng: rng.integers(0, 500, ROWS) + 2**60,
}


@each_engine
@pytest.mark.parametrize("shape", SHAPES)
def test_any_scores_rank_exactly(both, shape):
    frame = rows().with_columns(odd=SHAPES[shape](np.random.default_rng(1)))
    agree(
        both("y", ["odd", "new"], frame, task="binary"),
        lambda ev: ev.metrics("roc_auc", model="odd"),
        lambda ev: ev.compare(),
        lambda ev: ev.thresholds(model="odd"),
    )


@each_engine
def test_ignored_rows_are_left_out_and_counted(both):
    padded = pl.when(pl.int_range(ROWS) % 3 == 0).then(-100).otherwise("y").alias("y")
    pair = both("y", "new", rows().with_columns(padded), ignore=-100)
    agree(pair, lambda ev: ev.metrics())
    assert pair[0].notes == pair[1].notes == ["Rows left out for an ignored truth: 300."]


@pytest.mark.parametrize("engine", STORES)
def test_one_hot_truth_and_lists_of_labels(both):
    frame = rows().with_columns(
        *((pl.col("animal") == name).alias(f"is_{name}") for name in ("cat", "dog", "fox")),
        seen=pl.concat_list("animal", "guess").list.unique(),
    )
    for truth, task in (("is_*", "multiclass"), ("seen", "multilabel")):
        agree(pair := both(truth, "p_*", frame), lambda ev: ev.metrics("f1_macro"))
        assert pair[0].task == task


@each_engine
def test_missing_rows_are_dropped_and_counted(both):
    frame = rows().with_columns(pl.when(pl.int_range(ROWS) >= 500).then("new"))
    found, expected = pair = both("y", "new", frame, drop_missing=True)
    agree(pair, lambda ev: ev.metrics("roc_auc"))
    assert found.notes == expected.notes == ["Rows dropped for missing values: 500."]


@each_engine
@pytest.mark.parametrize(
    ("column", "value", "words"), [("new", None, "missing"), ("y", 6, "other than 0 and 1")]
)
def test_one_bad_row_is_refused(evaluate, column, value, words):
    frame = rows().with_columns(rows()[column].clone().scatter(700, value))
    with pytest.raises(InputError, match=words):
        evaluate(frame, "y", "new")


@each_engine
@pytest.mark.parametrize(("truth", "pred"), [("y", "new"), ("animal", "p_*"), ("value", "near")])
def test_the_screen_and_the_report(both, truth, pred, tmp_path):
    found, expected = both(truth, pred)
    assert repr(found).splitlines()[1:] == repr(expected).splitlines()[1:]
    assert found.cautions() == expected.cautions()
    assert found.plot().has_data()
    assert "<svg" in found.report(tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("engine", STORES)
def test_what_needs_every_row_is_refused_by_name(evaluate):
    ev = evaluate(rows(), "y", ["old", "new"])
    refused = {
        "bootstrap of roc_auc": lambda: ev.metric("roc_auc", "new", interval="bootstrap"),
        "bootstrap of ks": lambda: ev.compare("ks"),
        "worst rows": ev.worst,
        "each row's prediction": ev.predictions,
        "cost": lambda: ev.choose_threshold(cost={"fn": np.ones(ROWS)}, model="new"),
        "fold": lambda: evaluate(rows(), "y", "new", fold="n"),
    }
    for name, ask in refused.items():
        with pytest.raises(InputError, match=f"{name}.* needs every row in memory"):
            ask()


@each_engine
def test_a_users_loss(both, monkeypatch):
    monkeypatch.setattr(registry, "_METRICS", dict(registry._METRICS))
    cutline.register_loss(lambda truth, pred: np.abs(pred - truth) ** 1.5, name="engines_loss")
    agree(
        both("value", ["near", "far"], weight="w"),
        lambda ev: ev.metrics("engines_loss"),
        lambda ev: ev.compare("engines_loss"),
    )


@pytest.mark.parametrize("engine", STORES)
def test_text_clusters_by_slice(both):
    pair = both(
        "y",
        "new",
        rows().with_columns(user=pl.Series(USERS).cast(pl.String)),
        cluster="user",
        by="region",
    )
    found, expected = (ev._study.scoped("new", range(3)).cluster_count() for ev in pair)
    assert found.tolist() == expected.tolist()
    agree(pair, lambda ev: ev.metrics("accuracy"))


@pytest.mark.parametrize("engine", STORES)
def test_crossed_slices_with_missing_values(both, monkeypatch):
    monkeypatch.setattr("cutline.studies.batched._LOCATED_AT_ONCE", 4)
    frame = rows().with_columns(shop=pl.when(pl.col("n") > 1).then(pl.Series(USERS % 3) / 2))
    found, expected = pair = both("y", "new", frame, by=["shop", "region"], weight="w")
    assert found.slices == expected.slices
    for name in found.slices[3:5] + found.slices[-1:]:
        agree(pair, lambda ev, name=name: ev.confusion(slice=name))


@pytest.mark.parametrize("engine", ["disk"])
def test_clusters_with_slices_and_weights(both):
    frame = rows().with_columns(user=USERS)
    agree(
        both("y", ["old", "new"], frame, cluster="user", by="n", weight="w"),
        lambda ev: ev.metrics(["roc_auc", "average_precision", "f1", "log_loss"], model="new"),
        lambda ev: ev.compare(["roc_auc", "accuracy"]),
        lambda ev: ev.gate("old", "new", margin=0.01).table(),
        lambda ev: ev.choose_threshold(require="recall>=0.8", model="new").table(),
    )


@pytest.mark.parametrize("engine", ["disk"])
@pytest.mark.parametrize(
    ("truth", "pred"), [("animal", ["p_*", "guess"]), ("value", ["near", "far"])]
)
def test_clusters_of_classes_and_values(both, truth, pred):
    pair = both(truth, pred, rows().with_columns(user=USERS), cluster="user", count="n")
    agree(pair, lambda ev: ev.metrics(model=ev.models[0]), lambda ev: ev.compare())


@pytest.mark.parametrize("engine", STORES)
def test_a_paper_of_clustered_rows(both):
    agree(
        both("y", "new", rows().with_columns(user=USERS), cluster="user"),
        lambda ev: ev.metrics(["roc_auc", "ici", "dor"]),
        lambda ev: ev.gains(bins=4),
        lambda ev: {"text": [str(ev.paper_table(["roc_auc", "sensitivity"]))]},
    )


@pytest.mark.parametrize("engine", STORES)
def test_pass_at_k(both):
    frame = rows().with_columns(problem=np.arange(ROWS) % 90)
    pair = both(None, "y", frame, task="scores", cluster="problem")
    agree(pair, lambda ev: ev.metrics(["pass@1", "pass@3"]))
