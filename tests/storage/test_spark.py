"""What is particular to Spark, classic and Connect. test_engines.py compares their answers."""

import gc
import threading
from functools import cache
from ipaddress import ip_address

import numpy as np
import polars as pl
import psutil
import pytest

import cutline
from cutline import InputError


@pytest.fixture(params=["spark", "spark_connect"])
def session(request):
    return request.getfixturevalue(request.param)


@cache
def rows():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 2, 900)
    return pl.DataFrame({"y": truth, "p": (rng.random(900) + truth / 2) / 1.5})


def auc(data, pred="p", **options):
    return cutline.evaluate("y", pred, data=data, **options).metric("auc", interval=None).value


def store_of(session, chunks):
    """Chunks that hold their own numbers."""
    from cutline.storage.spark import from_frame

    frame = session.range(0, chunks, 1, chunks)
    return from_frame(frame, ["id"], lambda table: table.columns["id"][0], 100)


def test_every_server_listens_on_this_machine_alone(spark_connect):
    assert spark_connect.range(0, 2, 1, 2).count() == 2
    sockets = [own for child in psutil.Process().children(True) for own in child.net_connections()]
    hosts = {own.laddr.ip for own in sockets if own.status == psutil.CONN_LISTEN}
    assert {ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts} == {True}


def test_vectors_dots_and_letter_cases(session):
    import pandas as pd
    from pyspark.ml.linalg import Vectors

    vectors = [None, Vectors.dense(0.75, 0.25), None, Vectors.dense(0.25, 0.75), None]
    vectors += [Vectors.sparse(2, {1: 1.0}), Vectors.dense(0.5, 0.5), Vectors.dense(0.625, 0.375)]
    data = [(at % 2, vector, 0.5) for at, vector in enumerate(vectors)]
    frame = session.createDataFrame(data[::-1], ["y", "a.p", "a.P"])
    expected = cutline.evaluate([1, 1, 1, 0, 1], [0.25, 0.75, 1, 0.5, 0.375]).metric("brier").value
    for source in (frame.repartition(4), pd.DataFrame(data, columns=frame.columns).dropna()):
        ev = cutline.evaluate("y", "a.p", data=source, drop_missing=True)
        assert ev.metric("brier", interval=None).value == pytest.approx(expected)


@pytest.mark.parametrize("partitions", [1, 5])
def test_partitions_of_several_chunks_or_of_none(session, partitions):
    session.conf.set(setting := "spark.sql.execution.arrow.maxRecordsPerBatch", 100)
    try:
        frame = session.createDataFrame(rows().to_arrow()).repartition(partitions, "y")
        ev = cutline.evaluate("y", "p", data=frame, memory="50KB")
    finally:
        session.conf.unset(setting)
    assert ev._study.whole().store.count == 3 + (partitions > 1)
    assert ev.metric("auc", interval=None).value == pytest.approx(auc(rows()), 1e-12)


def test_chunks_that_share_a_partition_as_on_spark_4_0(spark, monkeypatch):
    monkeypatch.setattr(type(spark), "version", "4.0.1")
    store = store_of(spark, 5)
    large = store.derive(lambda number: np.full(100_000, number)).saved()
    assert store.beside(large).map(lambda pair: (pair[0], pair[1].mean())) == [
        (number, number) for number in range(5)
    ]


def test_no_rows_are_refused(session):
    with pytest.raises(InputError, match="no rows"):
        auc(session.createDataFrame([], "y int, p double"))


def test_a_refusal_crosses_a_shuffle(session):
    def refuse(number):
        if number == 1:
            raise InputError("Not this one.")
        return np.array([number])

    with pytest.raises(InputError, match=r"^Not this one\.$"):
        store_of(session, 2).derive(refuse).merged([[0, 1]]).map(len)


def test_totals_of_many_chunks_keep_their_order(spark):
    assert store_of(spark, 18).total(lambda number: [number]) == list(range(18))


def test_a_result_may_be_larger_than_a_message(spark_connect):
    [found] = store_of(spark_connect, 1).map(lambda _: np.arange(17 << 20))
    assert np.array_equal(found, np.arange(17 << 20))


def test_a_random_frame_is_read_once(session):
    frame = session.range(0, 900, 1, 2).selectExpr("id % 2 AS y", "rand() AS p")
    ev = cutline.evaluate("y", "p", data=frame)
    before = ev.confusion()
    session.catalog.clearCache()
    at_half = ev.thresholds().filter(pl.col("threshold") >= 0.5).sort("threshold")[0]
    assert at_half["tp"].item() == pl.DataFrame(before).row(-1)[-1]


def test_rows_that_change_when_the_cache_is_lost_are_refused(spark):
    frame = spark.range(0, 900, 1, 2).selectExpr(
        "id % 2 AS y", "double(reflect('java.lang.Math', 'random')) AS p"
    )
    ev = cutline.evaluate("y", "p", data=frame)
    spark.catalog.clearCache()
    with pytest.raises(InputError, match="gave other rows"):
        ev.metric("auc")


def test_a_platform_that_has_no_cache(spark_connect, monkeypatch):
    from pyspark.errors import AnalysisException

    def refuse(*_):
        raise AnalysisException("PERSIST TABLE is not supported on serverless compute.")

    frame = spark_connect.createDataFrame(rows().to_arrow())
    monkeypatch.setattr(type(frame), "persist", refuse)
    assert auc(frame) == pytest.approx(auc(rows()), 1e-12)


def test_the_cache_goes_with_the_evaluation(session, spark):
    def is_cache_empty():
        others = set(threading.enumerate())
        gc.collect()
        for thread in set(threading.enumerate()) - others:
            thread.join()
        return spark._jsparkSession.sharedState().cacheManager().isEmpty()

    spark.catalog.clearCache()
    ev = cutline.evaluate("y", "p", data=session.createDataFrame(rows().to_arrow()))
    ev.metric("auc", interval=None)
    assert not is_cache_empty()
    ev.itself = ev  # so that only the collector frees it
    gc.disable()
    try:
        del ev
        assert is_cache_empty()
    finally:
        gc.enable()


def test_one_auc_takes_few_jobs_and_each_is_spread(spark):
    context = spark.sparkContext
    context.setJobGroup("watched", "")
    auc(spark.range(0, 900, 1, 2).selectExpr("id % 2 AS y", "rand(0) AS p"))
    context.setJobGroup("", "")
    tracker = context.statusTracker()
    jobs = list(map(tracker.getJobInfo, tracker.getJobIdsForGroup("watched")))
    assert 0 < len(jobs) <= 8
    assert min(tracker.getStageInfo(own).numTasks for job in jobs for own in job.stageIds) > 1


def test_jobs_do_not_grow_with_the_slices(spark):
    context = spark.sparkContext

    def jobs(slices):
        columns = "id % 2 AS y", "rand(0) AS old", "rand(1) AS new", f"id DIV 2 % {slices} AS shop"
        context.setJobGroup(group := f"{slices} slices", "")
        frame = spark.range(0, 8 * slices, 1, 2).selectExpr(*columns)
        ev = cutline.evaluate("y", ["old", "new"], data=frame, by="shop")
        assert ev.metrics("accuracy").height == 2 * (slices + 1)
        ev.gate("old", "new", "accuracy", margin=0.01)
        context.setJobGroup("", "")
        return len(context.statusTracker().getJobIdsForGroup(group))

    assert jobs(20) == jobs(1_100) > 0


def test_rankings_by_query(session):
    query = pl.int_range(900) % 60
    items = rows().with_columns(query=query, side=query % 2)
    stored, held = (
        cutline.evaluate("y", "p", data=data, query="query", by="side", memory="50KB").metrics(
            "map"
        )
        for data in (session.createDataFrame(items.to_arrow()).repartition(3), items)
    )
    for column in ("value", "lower", "n"):
        assert stored[column].to_list() == pytest.approx(held[column].to_list())


def test_low_scores_and_categories(spark):
    table = rows().with_columns(
        low=1 - pl.col("p"),
        grade=pl.when(pl.col("p") > 0.5).then(pl.lit("high")).otherwise(pl.lit("low")),
    )
    options = {"direction": {"low": "lower"}, "categories": ["low", "high"]}
    held, spread = (
        cutline.evaluate("y", ["low", "grade"], data=data, **options).choose_threshold("f1")
        for data in (table, spark.createDataFrame(table.to_pandas()))
    )
    assert (spread.threshold, spread.direction, spread.counts) == (
        held.threshold,
        "lower",
        held.counts,
    )
