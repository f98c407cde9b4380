"""A 2x2 table as an evaluation, and its diagnostic odds ratio."""

import json
import math

import numpy as np
import pytest
from scipy import stats
from scipy.stats.contingency import odds_ratio

import cutline

TABLE = {"tp": 26, "fp": 14, "fn": 15, "tn": 58}


def test_the_usual_metrics_are_a_diagnostic_studys():
    values = dict(cutline.from_counts(**TABLE).metrics().select("metric", "value").rows())
    assert values == pytest.approx(
        {
            "recall": 26 / 41,
            "specificity": 58 / 72,
            "precision": 26 / 40,
            "npv": 58 / 73,
            "lr_positive": 26 / 41 / (14 / 72),
            "lr_negative": 15 / 41 / (58 / 72),
            "dor": 26 * 58 / (14 * 15),
            "accuracy": 84 / 113,
        }
    )


def test_a_stated_prevalence_follows_bayes_rule_and_leaves_the_odds_ratio():
    ev = cutline.from_counts(**TABLE, prevalence=0.02)
    found, false = 0.02 * 26 / 41, 0.98 * 14 / 72
    assert ev.metric("ppv").value == pytest.approx(found / (found + false))
    assert ev.metric("dor").lower == pytest.approx(cutline.from_counts(**TABLE).metric("dor").lower)


def test_the_odds_ratio_has_woolfs_interval():
    expected = odds_ratio([[26, 14], [15, 58]], kind="sample").confidence_interval(0.9)
    dor = cutline.from_counts(**TABLE, level=0.9).metric("dor")
    assert (dor.lower, dor.upper) == pytest.approx(tuple(expected))
    assert dor.method == "woolf"


def test_an_empty_cell_leaves_one_side_open():
    limit = (
        10.5
        * 20.5
        / (0.5 * 3.5)
        / math.exp(1.959964 * math.sqrt(1 / 10.5 + 1 / 20.5 + 2 + 1 / 3.5))
    )
    best = cutline.from_counts(tp=10, fp=0, fn=3, tn=20).metric("dor")
    assert (best.value, best.lower, best.upper) == pytest.approx((math.inf, limit, math.inf))
    worst = cutline.from_counts(tp=0, fp=10, fn=20, tn=3).metric("dor")
    assert (worst.value, worst.lower, worst.upper) == pytest.approx((0, 0, 1 / limit))


@pytest.mark.parametrize("cells", [(5, 0, 0, 0), (0, 0, 0, 5), (0, 5, 0, 0), (0, 0, 3, 4)])
def test_empty_margins_are_undefined_and_still_shown(cells):
    ev = cutline.from_counts(**dict(zip(TABLE, cells, strict=True)))
    assert math.isnan(ev.metric("dor").value)
    assert ev.confusion()["count"].to_list() == [cells[3], cells[1], cells[2], cells[0]]
    assert "Undefined" in str(ev)


def test_whole_numbers_of_any_type_serve():
    ev = cutline.from_counts(tp=26.0, fp=np.int8(14), fn=np.float32(15), tn=58)
    assert ev.metrics().equals(cutline.from_counts(**TABLE).metrics())


@pytest.mark.parametrize("bad", [-1, 0.26, "26", None, True, math.nan, math.inf, 10**16])
def test_a_bad_cell_is_named(bad):
    with pytest.raises(cutline.InputError, match="fn must be a whole number"):
        cutline.from_counts(**TABLE | {"fn": bad})


@pytest.mark.parametrize("several", [[26, 30], {"a": 26, "b": 30}, np.array([26, 30])])
def test_separate_tables_are_never_paired(several):
    with pytest.raises(cutline.InputError, match="cannot be compared as pairs"):
        cutline.from_counts(**TABLE | {"tp": several})


def test_an_empty_table_is_refused():
    with pytest.raises(cutline.InputError, match="all 0"):
        cutline.from_counts(tp=0, fp=0, fn=0, tn=0)


def test_the_command(cli):
    cells = [f"--{name}={count}" for name, count in TABLE.items()]
    rows = json.loads(cli("counts", *cells, "--format", "json")[1])
    assert rows == cutline.from_counts(**TABLE).metrics().to_dicts()
    for shown in (cli("counts", *cells)[1], cli("counts", *cells, "--paper")[1]):
        assert "Sensitivity" in shown
        assert "PPV" in shown


def test_paired_odds_ratios_are_tested_on_the_log_scale():
    truth, old, new = np.indices((2, 2, 2)).reshape(3, -1)
    count = np.array([100, 8, 18, 10, 8, 12, 4, 40])
    ev = cutline.evaluate(truth, {"old": old, "new": new}, count=count)
    influences, unseen, n = [], 0, count.sum()
    for flagged in (old, new):
        cells = 2 * truth + flagged
        influences.append(np.where(truth == flagged, 1, -1) / np.bincount(cells, count)[cells])
        unseen += (0.25 / np.bincount(cells, count) ** 2).sum()
    error = math.sqrt(count @ (influences[0] - influences[1]) ** 2 * n / (n - 1) + unseen)
    z = math.log(ev.metric("dor", "new").value / ev.metric("dor", "old").value) / error
    row = ev.compare("dor").row(0, named=True)
    assert stats.t.isf(row["p_value"] / 2, n - 1) == pytest.approx(z)
    at_p = cutline.evaluate(truth, {"old": old, "new": new}, count=count, level=1 - row["p_value"])
    assert at_p.compare("dor")["upper"][0] == pytest.approx(0, abs=1e-3)
