import math

import pytest

import cutline


def test_wape_is_total_error_over_total_size():
    truth, forecast = [10.0, 0.0, -5.0, 25.0], [12.0, 1.0, -4.0, 19.0]
    assert cutline.evaluate(truth, forecast, task="regression").metric("wape").value == 10 / 40
    ev = cutline.evaluate(truth, forecast, task="regression", weight=[2, 1, 1, 1], by=list("abaa"))
    assert ev.metric("wape").value == pytest.approx(12 / 50)
    assert ev.metric("wape", slice="a").value == pytest.approx(11 / 50)
    assert math.isnan(ev.metric("wape", slice="b").value)
    assert "every true value is 0" in ev.metric("wape", slice="b").note
