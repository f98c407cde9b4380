"""Plans against textbook formulas, and against samples of the planned size."""

import json
import math

import numpy as np
import pytest
from scipy import stats

from cutline import InputError, evaluate

Z, Z_POWER = stats.norm.ppf([0.975, 0.8])
rng = np.random.default_rng(0)
Y = rng.random(1000) < 0.3
A, B = (Y + rng.normal(size=1000) for _ in "ab")


def width_of(estimate):
    return estimate.upper - estimate.lower


def test_a_proportion_needs_wilsons_rows():
    ev = evaluate([1, 1, 0], [1, 0, 0], count=[80, 20, 300])
    positives = ev.rows_needed("recall", width=0.05).rows / 4
    reach = Z * math.sqrt(0.16 * positives + Z * Z / 4) / (positives + Z * Z)
    assert 2 * reach == pytest.approx(0.05, rel=1e-3)


@pytest.mark.parametrize("metric", ["roc_auc", "f1", "average_precision", "log_loss", "f1_macro"])
def test_the_planned_copies_give_the_width(metric):
    thrice = evaluate(np.tile(Y, 3), np.tile(A, 3), scale="logit").metric(metric)
    plan = evaluate(Y, A, scale="logit").rows_needed(metric, width=width_of(thrice))
    assert plan.rows == pytest.approx(3000, rel=0.005)


def test_clusters_of_copies_need_as_many_clusters_as_rows():
    rows = evaluate(Y, A).rows_needed(width=0.03)
    plan = evaluate(Y.repeat(4), A.repeat(4), cluster=np.arange(4000) // 4).rows_needed(width=0.03)
    assert (plan.clusters, plan.rows) == pytest.approx((rows.rows, 4 * rows.rows), rel=0.02)
    assert rows.clusters is None


def test_a_difference_of_means_needs_the_paired_t_tests_rows():
    gaps = np.abs(A - Y) - np.abs(B - Y)
    ev = evaluate(Y * 1.0, {"a": A, "b": B}, task="regression")
    expected = ((Z + Z_POWER) * gaps.std(ddof=1) / 0.02) ** 2
    assert ev.rows_needed("mae", difference=0.02).rows == pytest.approx(expected, rel=0.005)


def test_mcnemars_test_has_the_planned_power():
    first, second = np.transpose([[1, 1], [1, 0], [0, 1], [0, 0]])
    ev = evaluate([1] * 4, {"a": first, "b": second}, count=[800, 60, 40, 100])
    rows = ev.rows_needed("accuracy", difference=0.02, power=0.9).rows
    wins, losses, _ = np.random.default_rng(1).multinomial(rows, [0.06, 0.04, 0.9], 20_000).T
    power = np.mean(2 * stats.binom.cdf(losses, wins + losses, 0.5) < 0.05)
    assert power == pytest.approx(0.9, abs=0.015)


def test_cannot_tell_says_what_could_have_been_shown():
    ev = evaluate(Y, {"a": A, "b": B})
    size = ev.rows_needed(difference=0.01).table()["reached_now"][0]
    for screen in (ev, ev.show("compare")):
        assert f"a difference of about {size:.2g}." in " ".join(repr(screen).split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "one aim"),
        ({"width": 0.1, "difference": 0.1}, "one aim"),
        ({"width": 5}, "below 1"),
        ({"difference": 0.1}, "two models"),
        ({"metric": "tp", "width": 5}, "is a total"),
        ({"width": 1e-9}, "Not even"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(Y, A, threshold=0.5).rows_needed(**arguments)


def test_the_command_on_disk_too(cli, data):
    words = (
        "plan",
        data / "r/binary.csv",
        "--truth=y",
        "--pred=old",
        "--pred=new",
        "--format=json",
    )
    for aim in ("--width=0.05", "--difference=0.02"):
        memory, disk = (json.loads(cli(*words, aim, *more)[1]) for more in ((), ("--memory=9KB",)))
        assert [row["rows"] for row in disk] == [row["rows"] for row in memory]
        assert memory[0]["rows"] > 240
