"""The caution on errors that are correlated from row to row."""

import numpy as np
import polars as pl
import pytest
from scipy.signal import lfilter
from scipy.special import expit

from cutline import evaluate
from cutline.analysis.serial import local_autocorrelation, serial_correlation
from cutline.api.shown import stacked

RNG = np.random.default_rng(1)
ROWS = 3000
NOISE = RNG.normal(size=ROWS)
DRIFTING = lfilter([0.71], [1, -0.7], NOISE)
TRUTH = RNG.random(ROWS) < 0.4


def scores(errors):
    return expit(np.where(TRUTH, 1 - errors, errors - 1))


def is_cautioned(truth, pred, **options):
    return bool(list(serial_correlation(evaluate(truth, pred, **options)._study)))


def test_the_autocorrelation_is_found_and_a_trend_or_step_adds_none():
    assert local_autocorrelation(DRIFTING)[0] == pytest.approx(0.7, abs=0.15)
    for level in (np.linspace(0, 30, ROWS), 20.0 * (np.arange(ROWS) // 300)):
        assert local_autocorrelation(NOISE + level)[0] < 0.05


def test_correlated_errors_are_cautioned_until_blocks_allow_for_them():
    assert is_cautioned(TRUTH, scores(DRIFTING))
    assert is_cautioned(TRUTH, scores(DRIFTING), by=np.arange(ROWS) // 500)
    assert is_cautioned(NOISE[::-1] + DRIFTING, NOISE[::-1])
    assert not is_cautioned(TRUTH, scores(DRIFTING), cluster=np.arange(ROWS), bins=40)


@pytest.mark.parametrize("labels", [False, True])
@pytest.mark.parametrize("groups", [5, 200])
def test_sorting_independent_rows_raises_no_caution(groups, labels):
    by = np.random.default_rng(groups).integers(groups, size=ROWS)
    pred = scores(NOISE + by % 3)
    pred = pred > 0.5 if labels else pred
    for keys in ([by], [pred], [TRUTH], [pred, by], [TRUTH, by], [pred, TRUTH, by], [by, TRUTH]):
        order = np.lexsort(keys)
        assert not is_cautioned(TRUTH[order], pred[order], by=by[order]), len(keys)


@pytest.mark.parametrize("errors", [DRIFTING, NOISE])
def test_every_verdict_and_plan_carries_the_caution(errors):
    days = np.arange(ROWS) // 1000
    ev = evaluate(TRUTH, {"a": scores(errors), "b": scores(errors + 0.2)}, by=days)
    plan = ev.rows_needed(width=0.01, model="a")
    screens = [ev.show("gaps"), ev.show("compare"), ev.show("weak_slices", days), ev.gate("a", "b")]
    for screen in (*screens, plan, stacked([plan.show(), plan.show()])):
        assert str(screen).count("Neighbouring rows") == (errors is DRIFTING)


@pytest.mark.parametrize(("block", "too_few"), [(1000, True), (50, False)])
def test_blocks_that_are_too_long_are_named_as_the_cause(block, too_few):
    rows = np.arange(ROWS)
    log = {"y": TRUTH, "p": scores(NOISE), "day": rows // 1000, "time": rows}
    ev = evaluate("y", "p", data=log, by="day", cluster="time", bins={"cluster": ROWS // block})
    for screen in (ev.show("gaps"), ev.show("weak_slices", rows), ev.gate(require="gap(f1)<=0.1")):
        assert ("too few clusters" in str(screen).lower()) == too_few


@pytest.mark.parametrize(
    "command",
    [
        "evaluate --pred a --pred b --format json",
        "compare --pred a --pred b --format csv",
        "gaps --pred a --by day --format json",
        "weak-slices --pred a --format csv",
        "plan --pred a --pred b --width 0.01 --format json",
        "gate --baseline a --candidate b --format json",
        "gate --baseline a --candidate b --format junit",
    ],
)
def test_output_for_programs_carries_the_caution(cli, tmp_path, command):
    rows = np.arange(ROWS)
    log = {"y": TRUTH, "a": scores(DRIFTING), "b": scores(DRIFTING + NOISE[::-1] / 9)}
    pl.DataFrame(log | {"day": rows // 500, "id": rows}).write_csv(file := tmp_path / "log.csv")
    verb, *options = command.split()
    _, out, err = cli(verb, file, "--truth", "y", *options)
    assert (out if "junit" in command else err).count("Neighbouring rows") == 1
    assert len(set(err.splitlines())) == len(err.splitlines())
