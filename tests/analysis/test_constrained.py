"""One rate at a bound on another: values against brute force, and their intervals and tests."""

import pickle
from itertools import product

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import cutline
from cutline import InputError, parallel
from cutline.formulas import lookup

NAMES = [
    "recall_at_specificity_0.9",
    "specificity_at_recall_0.9",
    "precision_at_recall_0.8",
    "recall_at_precision_0.7",
    "fall_out_at_miss_rate_0.1",
]
RATES = {
    "recall": lambda tp, fp, fn, tn: tp / (tp + fn),
    "miss_rate": lambda tp, fp, fn, tn: fn / (tp + fn),
    "npv": lambda tp, fp, fn, tn: tn / (tn + fn),
    "specificity": lambda tp, fp, fn, tn: tn / (tn + fp),
    "fall_out": lambda tp, fp, fn, tn: fp / (tn + fp),
    "precision": lambda tp, fp, fn, tn: tp / (tp + fp),
}
LOWER = ("miss_rate", "fall_out")


def drawn(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    truth, shared = rng.random(rows) < 0.35, rng.normal(size=rows)
    first, second = (apart * truth + shared + 0.6 * rng.normal(size=rows) for apart in (2.2, 1.4))
    return truth, {"first": first, "second": second.round(1)}, rng


@np.errstate(invalid="ignore")
def brute_force(truth, scores, weight, target, constraint, bound):
    flags = scores >= np.append(np.unique(scores), np.inf)[:, None]
    cells = [(side & kind) @ weight for side in (flags, ~flags) for kind in (truth, ~truth)]
    values, held = RATES[target](*cells), RATES[constraint](*cells)
    met = (held <= bound if constraint in LOWER else held >= bound) & ~np.isnan(values)
    return values[met].min(initial=1) if target in LOWER else values[met].max(initial=0)


@pytest.mark.parametrize("seed", range(6))
def test_every_pair_of_rates_matches_brute_force(seed):
    truth, models, rng = drawn(40, seed)
    scores = models["first"].round(seed % 3 * 4)
    weight = rng.integers(1, 4, 40) if seed > 2 else np.ones(40)
    pairs = list(product(list(RATES)[:3], list(RATES)[3:]))
    cases = [(*p, b) for p in (*pairs, *(p[::-1] for p in pairs)) for b in (0, 0.25, 0.8, 1)]
    ev = cutline.evaluate(truth, scores, weight=weight if seed > 2 else None)
    table = ev.metrics(["{}_at_{}_{}".format(*case) for case in cases])
    expected = [brute_force(truth, scores, weight, *case) for case in cases]
    assert table["value"].to_list() == pytest.approx(expected, abs=1e-12)
    assert table.select(pl.col("value").is_between("lower", "upper").all()).item()


def test_a_tie_is_not_interpolated():
    ev = cutline.evaluate([1, 1, 1, 1, 0, 0, 0, 0], [3.0, 2, 2, 1, 2, 2, 1, 1])
    assert ev.metric("recall_at_specificity_0.75").value == 0.25  # the chord would give 0.5
    assert ev.metric("recall_at_specificity_0.5").value == 0.75


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Sensitivity at specificity 0.9", "recall_at_specificity_0.9"),
        ("tpr@fpr0.01", "recall_at_fall_out_0.01"),
        ("ppv_at_fixed_sensitivity_.8", "precision_at_recall_0.8"),
        ("fpr_at_tpr_0.95_macro", "fall_out_at_recall_0.95_macro"),
    ],
)
def test_any_names_of_the_rates_serve(typed, name):
    assert pickle.loads(pickle.dumps(lookup(typed))).name == name


def test_rates_that_do_not_trade_and_percentages_are_refused():
    with pytest.raises(InputError, match="no metric"):
        lookup("precision_at_specificity_0.9")
    with pytest.raises(InputError, match="from 0 to 1"):
        lookup("sensitivity_at_specificity_90")


def test_a_large_sample_gets_linnets_interval():
    rows, cut = 40_000, stats.norm.ppf(0.9)
    even = stats.norm.ppf((np.arange(rows) + 0.5) / rows)
    ev = cutline.evaluate(np.repeat([0, 1], rows), np.append(even, even + 1.5))
    estimate, recall = ev.metric(NAMES[0]), stats.norm.sf(cut - 1.5)
    slope = stats.norm.pdf(cut - 1.5) / stats.norm.pdf(cut)
    error = np.sqrt((recall * (1 - recall) + slope**2 * 0.09) / rows)
    assert estimate.upper - estimate.lower == pytest.approx(2 * 1.96 * error, rel=0.02)


def test_a_tie_on_the_bound_is_covered_on_both_sides_and_decides_nothing():
    # The two models differ in two negatives, which put the middle score on either side of 0.9.
    first, second = [3, 2, 1, 3, 2, 2, 1], [3, 2, 1, 3, 2, 1, 1]
    ev = cutline.evaluate(
        [1, 1, 1, 0, 0, 0, 0],
        {"first": np.array(first, float), "second": np.array(second, float)},
        count=[300, 500, 200, 20, 79, 2, 899],
    )
    table = ev.metrics(NAMES[0])
    assert table["value"].to_list() == [0.3, 0.8]
    assert table["lower"].max() < 0.3
    assert table["upper"].min() > 0.8
    assert ev.compare(NAMES[0])["verdict"].item() == "cannot tell"
    assert ev.gate("second", "first", NAMES[0], margin=0.01).verdict == "inconclusive"


def test_thirty_positives_give_a_useful_lower_limit():
    scores = np.append(np.linspace(0, 1, 100), np.linspace(2, 3, 30))
    assert 0.8 < cutline.evaluate(scores > 1, scores).metric(NAMES[1]).lower < 0.9


def test_the_test_agrees_with_its_limits_and_ignores_the_models_order():
    truth, models, _ = drawn()
    forward = cutline.evaluate(truth, models).compare(NAMES)
    backward = cutline.evaluate(truth, dict(reversed(models.items()))).compare(NAMES)
    assert forward["lower"].to_list() == pytest.approx((-backward["upper"]).to_list())
    assert forward["p_value"].to_list() == pytest.approx(backward["p_value"].to_list())
    for name, p_value in (
        forward.select("metric", "p_value").filter(pl.col("p_value") > 1e-6).rows()
    ):
        row = cutline.evaluate(truth, models, level=1 - p_value).compare(name)
        assert min(abs(row["lower"].item()), abs(row["upper"].item())) < 1e-6
    same = cutline.evaluate(truth, dict.fromkeys("ab", models["first"])).compare(NAMES)
    assert same.select("lower", "upper", "p_value").unique().rows() == [(0, 0, 1)]


@pytest.mark.parametrize("design", ["plain", "weight", "cluster"])
def test_slices_blocks_and_the_disk_change_nothing(design, monkeypatch, tmp_path):
    truth, models, rng = drawn()
    extras = {"weight": rng.uniform(0.3, 2, 300), "cluster": np.arange(300) // 3}
    frame = pl.DataFrame({"y": truth, "site": np.arange(300) // 150, **models, **extras})
    options = {} if design == "plain" else {design: design}

    def answers(data, slice=None, **more):
        ev = cutline.evaluate("y", list(models), data=data, **options, **more)
        tables = ev.metrics(NAMES[1:4]), ev.compare(NAMES[1:4])
        kept = (t.filter(pl.col("slice").eq_missing(slice)) for t in tables)
        return pl.concat(table.select("metric", "lower", "upper") for table in kept)

    alone = answers(frame.filter(site=1))
    frame.write_parquet(path := tmp_path / "rows.parquet")
    assert_frame_equal(answers(path, "1", by="site", memory=20_000), alone)
    monkeypatch.setattr(parallel, "BLOCK", 64)
    assert_frame_equal(answers(frame, "1", by="site"), alone)


def test_counts_are_repeated_rows_and_prevalence_moves_only_precision():
    truth, models, rng = drawn()
    scores, count = models["second"], rng.integers(1, 4, 300)
    repeated = cutline.evaluate(truth.repeat(count), scores.repeat(count)).metrics(NAMES)
    assert_frame_equal(cutline.evaluate(truth, scores, count=count).metrics(NAMES), repeated)
    plain, rare = (cutline.evaluate(truth, scores, prevalence=p) for p in (None, 0.05))
    assert_frame_equal(rare.metrics(NAMES[:2]), plain.metrics(NAMES[:2]))
    weight = np.where(truth, 0.05 / truth.mean(), 0.95 / (1 - truth.mean()))
    expected = brute_force(truth, scores, weight, "precision", "recall", 0.8)
    assert rare.metric(NAMES[2]).value == pytest.approx(expected)


def test_a_macro_average_is_the_mean_of_each_class_against_the_rest():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 3, 200)
    scores = rng.normal(size=(200, 3)) + 1.5 * np.eye(3)[truth]
    each = [cutline.evaluate(truth == k, scores[:, k]).metric(NAMES[0]) for k in range(3)]
    macro = cutline.evaluate(truth, scores, scale="score").metric(NAMES[0] + "_macro")
    assert macro.value == pytest.approx(np.mean([one.value for one in each]))
    assert 0 < macro.upper - macro.lower < min(one.upper - one.lower for one in each)


def test_a_plan_for_a_width_follows_the_root_of_the_rows():
    truth, models, _ = drawn()
    ev = cutline.evaluate(truth, models["first"])
    estimate = ev.metric(NAMES[0])
    planned = ev.rows_needed(NAMES[0], width=(estimate.upper - estimate.lower) / 20)
    assert planned.rows == pytest.approx(300 * 20**2, rel=0.01)
