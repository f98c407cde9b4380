"""Degenerate models and designs, in which rounding error or an empty set must not show."""

import numpy as np
import polars as pl
import pytest

import cutline


@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_model_that_always_predicts_one_class_has_no_true_negative_for_it(seed):
    rng = np.random.default_rng(seed)
    truth, weight = rng.integers(0, 3, 9_000), rng.lognormal(size=9_000)
    ev = cutline.evaluate(truth, np.zeros(9_000, int), weight=weight, by=np.arange(9_000) % 3)
    assert ev.metrics("mcc", interval=None)["value"].is_nan().all()
    assert ev.per_class("specificity", interval=None)["value"].to_list() == [0, 1, 1] * 4


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_does_not_set_a_perfect_models_interval(seed):
    rng = np.random.default_rng(seed)
    truth, weight = rng.integers(0, 3, 90), rng.lognormal(size=90)
    first, second = (
        cutline.evaluate(truth[rows], truth[rows], weight=weight[rows]).metric("recall_weighted")
        for rows in (np.arange(90), rng.permutation(90))
    )
    assert first.lower == pytest.approx(second.lower)


@pytest.mark.parametrize("memory", [None, "1KB"])
def test_counted_rows_of_equal_weight_have_the_usual_quartiles(memory, tmp_path):
    truth, count = np.random.default_rng(0).normal(size=90), np.arange(90) % 3 + 1
    path = tmp_path / "rows.parquet"
    pl.DataFrame({"y": truth, "p": 0.0, "w": 0.1, "n": count}).write_parquet(path)
    ev = cutline.evaluate("y", "p", data=path, weight="w", count="n", memory=memory)
    expected = np.quantile(truth.repeat(count), [0.25, 0.5, 0.75])
    assert ev.residuals().select("q1", "median", "q3").row(0) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["f1_macro", "recall_micro", "roc_auc_macro"])
def test_a_table_by_class_refuses_an_average(name):
    ev = cutline.evaluate([0, 1, 2], np.eye(3))
    with pytest.raises(cutline.InputError, match=f"ask for {name.rpartition('_')[0]}"):
        ev.per_class(name)


def test_a_table_of_two_classes_refuses_net_benefit():
    with pytest.raises(cutline.InputError, match="no average or table by class"):
        cutline.evaluate([0, 1], [0.2, 0.7]).per_class("net_benefit_0.2")


def test_screens_show_no_nan():
    assert "nan" not in str(cutline.evaluate([0, 1, 2], [0, 2, 1]).show("predictions"))
    ev = cutline.evaluate([1, 0, 1], [-np.inf, 2.0, 3.0], direction="lower")
    assert "nan" not in str(ev.show("roc"))


def test_a_plan_is_refused_where_too_few_clusters_bound_a_median():
    ev = cutline.evaluate_scores(np.arange(60.0), cluster=np.arange(60) // 30)
    with pytest.raises(cutline.InputError, match="finite interval"):
        ev.rows_needed("median", width=1)


def test_notes_by_class_are_korean_on_the_screen_and_english_in_the_table():
    screen = cutline.evaluate([0, 1, 2], [0, 1, 1], lang="ko").show("classes", "precision")
    assert "Undefined" not in str(screen) + screen.to_markdown()
    assert screen.table()["note"][2].startswith("Undefined")


@pytest.mark.filterwarnings("error")
def test_costs_within_one_cluster_cannot_be_told_apart():
    models = {"a": [0.1, 0.8, 0.4, 0.3], "b": [0.5, 0.6, 0.2, 0.9]}
    ev = cutline.evaluate(
        [0, 1] * 4,
        {name: 2 * p for name, p in models.items()},
        by=[*"aaaabbbb"],
        cluster=[*"xxxxyyzz"],
    )
    assert ev.compare(cost={"fp": 1, "fn": 4}, slice="a")["verdict"][0] == "cannot tell"


@pytest.mark.parametrize("name", ["r2", "explained_variance", "concordance"])
def test_a_perfect_regression_can_be_bootstrapped(name):
    truth = np.random.default_rng(0).lognormal(size=60)
    estimate = cutline.evaluate(truth, truth).metric(name, interval="bootstrap", resamples=100)
    assert estimate.lower <= estimate.value == estimate.upper == 1


@pytest.mark.parametrize(
    "design",
    [{"prevalence": 0.1}, {"weight": 1.0 + np.arange(60) % 5}, {"cluster": np.arange(60) // 3}],
)
def test_an_infinite_score_has_the_band_of_any_other_highest_score(design):
    truth, rest = np.arange(60) % 2, np.random.default_rng(0).normal(size=59)
    finite, infinite = (
        cutline.evaluate(truth, np.append(top, rest), **design).curve(band=True)[:, 3:].to_numpy()
        for top in (99, np.inf)
    )
    np.testing.assert_allclose(infinite, finite)
