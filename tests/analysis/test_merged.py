"""Merging the rows that repeat within a cluster changes no interval."""

import math

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import cutline
from cutline.samples import merged

ROWS = 6000


def pixels(classes):
    rng = np.random.default_rng(classes)
    image = np.sort(rng.integers(0, 12, ROWS))
    truth = rng.integers(0, classes, ROWS)
    right = rng.random(ROWS) < rng.uniform(0.6, 1, 12)[image]
    pred = np.where(right, truth, rng.integers(0, classes, ROWS))
    return pl.DataFrame(
        {
            "truth": truth,
            "pred": pred if classes > 2 else 0.4 * pred + 0.6 * rng.random(ROWS),
            "image": image,
            "weight": rng.lognormal(size=ROWS),
            "count": rng.integers(1, 4, ROWS),
            "by": rng.integers(0, 2, ROWS),
        }
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("design", [(), ("count",), ("weight", "count", "by")])
@pytest.mark.parametrize("on_disk", [False, True])
def test_intervals_are_those_of_the_rows(classes, design, on_disk, tmp_path, monkeypatch):
    pixels(classes).write_parquet(path := tmp_path / "pixels.parquet")
    options = {"data": path, "cluster": "image"} | {role: role for role in design}

    def table(**more):
        evaluation = cutline.evaluate("truth", "pred", **options, **more)
        return evaluation.metrics(["accuracy", "f1_macro", "mcc", "kappa"])

    fewer = table(memory=ROWS * 80) if on_disk else table()
    monkeypatch.setattr(merged, "_FEW_ROWS", math.inf)
    assert_frame_equal(fewer, table(), rel_tol=1e-8)


def test_an_image_comes_to_a_row_for_each_pair_of_classes():
    frame = pixels(3)
    sample = cutline.evaluate("truth", "pred", data=frame, cluster="image")._study.whole()
    assert merged.merged(sample).length == frame.n_unique(["image", "truth", "pred"])
    assert merged.merged(sample).size() == ROWS


def test_clusters_may_hold_no_label_at_all():
    truth = np.zeros((40, 3), bool)
    evaluation = cutline.evaluate(truth, truth, cluster=np.arange(40) // 4, task="multilabel")
    table = evaluation.per_class(["specificity"])
    assert table["value"].to_list() == table["upper"].to_list() == [1, 1, 1]
    assert table["lower"].is_between(0.5, 0.99).all()
