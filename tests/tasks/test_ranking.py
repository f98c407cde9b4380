"""Rankings by query, against brute force and as a user meets them."""

import pickle
import re
from itertools import permutations

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from sklearn.metrics import ndcg_score

from cutline import CutlineWarning, InputError, evaluate

NAMES = ["ndcg@2", "ndcg@9", "precision@3", "recall@2", "hit_rate@2", "mrr", "map", "gauc"]
NAMES += ["map@1", "map@3"]


def of_one_order(ranked, missed):
    """The metrics of NAMES for the grades in a list, and those that it did not retrieve."""
    every, ranks = np.r_[ranked, missed], np.flatnonzero(ranked) + 1
    relevant, irrelevant = np.count_nonzero(every), np.sum(every == 0)

    def dcg(grades, k):
        return sum(grade / np.log2(place + 2) for place, grade in enumerate(grades[:k]))

    return [
        *(dcg(ranked, k) / dcg(np.sort(every)[::-1], k) for k in (2, 9)),
        np.sum(ranks <= 3) / 3,
        np.sum(ranks <= 2) / relevant,
        np.any(ranks <= 2),
        1 / ranks[0] if len(ranks) else 0,
        np.sum(np.arange(1, len(ranks) + 1) / ranks) / relevant,
        sum(np.sum(every[r:] == 0) for r in ranks) / relevant / (irrelevant or np.nan),
        *(np.sum(np.arange(1, len(ranks) + 1) / ranks * (ranks <= k)) / relevant for k in (1, 3)),
    ]


def over_every_order(grades, scores):
    held = scores > -np.inf
    orders = [
        list(order)
        for order in permutations(np.flatnonzero(held).tolist())
        if list(scores[list(order)]) == sorted(scores[held], reverse=True)
    ]
    return np.mean([of_one_order(grades[order], grades[~held]) for order in orders], axis=0)


@pytest.mark.parametrize("top_grade", [1, 3])
@pytest.mark.parametrize("scores", ["untied", "tied", "unretrieved", "constant"])
def test_each_query_gets_its_mean_over_every_order_of_ties(scores, top_grade):
    rng = np.random.default_rng(top_grade)
    query = rng.permutation(np.arange(30).repeat(rng.integers(1, 6, 30)))
    grades = rng.integers(1, top_grade + 1, len(query)) * (rng.random(len(query)) < 0.5)
    scores = {
        "untied": rng.normal(size=len(query)),
        "tied": rng.integers(-1, 2, len(query)),
        "unretrieved": rng.choice([-np.inf, -np.inf, 0.5, 2, np.inf], len(query)),
        "constant": np.zeros(len(query)),
    }[scores]
    kept = np.unique(query[grades > 0])
    expected = np.array([over_every_order(grades[query == q], scores[query == q]) for q in kept])
    ev = evaluate(grades, scores, query=query, by=query)
    table = ev.metrics(NAMES, interval=None)
    for name, values in zip(NAMES, expected.T, strict=True):
        found = table.filter(metric=name)["value"].to_numpy()
        assert found == pytest.approx([np.nanmean(values), *values], nan_ok=True), name
    assert ev.notes[-1] == f"Queries left out for having no relevant item: {30 - len(kept)}."


RNG = np.random.default_rng(0)
QUERY = np.arange(200).repeat(12)
GRADES = np.where(np.arange(2400) % 12, RNG.choice(4, 2400, p=[0.7, 0.1, 0.1, 0.1]), 1)
FRAME = pl.DataFrame(
    {
        "query": [f"q{code}" for code in QUERY],
        "grade": GRADES,
        "old": (GRADES + RNG.normal(0, 3, 2400)).round(),
        "new": np.where(QUERY < 50, 0, GRADES) + RNG.normal(0, 0.5, 2400),
        "kind": np.where(QUERY < 50, "rare", "common"),
        "user": QUERY // 4,
        "share": 1.0 + QUERY % 3,
        "position": np.arange(2400) % 12,
    }
)


def ranking(data=FRAME, **options):
    return evaluate("grade", ["old", "new"], data=data, query="query", **options)


@pytest.fixture(scope="module")
def each():
    table = ranking(by="query").metrics("ndcg@10", interval=None).drop_nulls("slice")
    return {model: table.filter(model=model)["value"].to_numpy() for model in ("old", "new")}


def test_ndcg_matches_scikit_learn_with_ties_and_weights():
    grades, scores, shares = (
        FRAME[name].to_numpy().reshape(200, 12) for name in ("grade", "old", "share")
    )
    expected = ndcg_score(grades, scores, k=5, sample_weight=shares[:, 0])
    ev = ranking(FRAME.sample(fraction=1, shuffle=True, seed=0), weight="share")
    assert ev.metric("ndcg@5", "old").value == pytest.approx(expected)


def test_a_long_tie_keeps_its_precision():
    rows = 200_000
    ev = evaluate(np.arange(rows) < 2, np.zeros(rows), query=np.zeros(rows, int))
    missed = stats.hypergeom.pmf(0, rows, 2, 1000)
    assert ev.metric("hit_rate@1000").value == pytest.approx(1 - missed, rel=1e-7)


def test_the_query_is_the_unit_of_intervals_and_tests(each):
    ev = ranking()
    estimate, usual = ev.metric("ndcg@10", "old"), stats.ttest_1samp(each["old"], 0)
    assert (estimate.lower, estimate.upper) == pytest.approx(usual.confidence_interval(), rel=0.01)
    row, paired = ev.compare().row(0, named=True), stats.ttest_rel(each["new"], each["old"])
    limits = sorted(map(abs, (row["lower"], row["upper"])))
    assert limits == pytest.approx(paired.confidence_interval(), rel=0.01)
    assert ev.gate("old", "new").passed
    assert ranking(cluster="user").metric("mrr", "new").method == "influence_clustered"


def test_slices_hold_whole_queries(each):
    ev = ranking(by="kind")
    gap = ev.gaps("ndcg@10", reference="common").filter(model="new", slice="rare")
    assert gap["difference"][0] == pytest.approx(each["new"][:50].mean() - each["new"][50:].mean())
    assert not ev.gate("old", "new", margin=0.01).passed  # better overall, but not on rare queries
    with pytest.warns(CutlineWarning, match="Not searched.*position"):
        weakest = ranking().weak_slices(model="new").row(0, named=True)
    assert weakest["n"] == 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "position"}, "'position' varies within a query"),
        ({"cluster": "position"}, "'position' varies within a query"),
        ({"weight": np.arange(1, 2401)}, "weight varies within a query"),
        ({"count": "share"}, "could repeat an item or a whole query"),
        ({"task": "binary"}, "query does not apply to a binary task"),
        ({"positive": 1}, "Leave it out. To judge the items one by one"),
        ({"threshold": 0.5}, "threshold does not apply to a ranking task"),
        ({"data": FRAME.with_columns(grade=0)}, "no item is relevant"),
        ({"data": FRAME.with_columns(grade=-1)}, "below zero"),
        ({"data": FRAME.with_columns(query=pl.int_range(2400))}, "nothing to rank"),
    ],
)
def test_what_cannot_be_ranked_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        ranking(**options)


def test_the_task_needs_its_queries():
    with pytest.raises(InputError, match="needs each row's query"):
        evaluate("grade", "old", data=FRAME, task="ranking")


@pytest.mark.parametrize("options", [{}, {"by": "third", "weight": "share"}])
def test_the_disk_gives_what_memory_gives(tmp_path, options):
    third = pl.col("user") % 3
    FRAME.with_columns(
        third=third,
        grade=pl.col("grade") * (third != 1),  # a whole slice is left out
        new=pl.when(pl.col("new") < 0).then(-np.inf).otherwise("new"),
    ).sample(fraction=1, shuffle=True, seed=0).write_parquet(path := tmp_path / "items.parquet")
    held, stored = ranking(path, **options), ranking(path, memory="200KB", **options)
    assert stored.notes == held.notes
    assert_frame_equal(stored.metrics(["ndcg@3", "map"]), held.metrics(["ndcg@3", "map"]))
    assert_frame_equal(stored.compare("gauc"), held.compare("gauc"))
    with pytest.raises(InputError, match="needs every row in memory"):
        stored.weak_slices()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"by": "position"}, "by varies within a query\\."), ({"cluster": "user"}, "beside query=")],
)
def test_what_the_disk_cannot_rank_is_refused(tmp_path, options, message):
    FRAME.write_parquet(path := tmp_path / "items.parquet")
    with pytest.raises(InputError, match=message):
        ranking(path, memory="200KB", **options)


def test_it_pickles_and_has_a_report_in_korean(tmp_path):
    ev = pickle.loads(pickle.dumps(ranking(by="kind", lang="ko")))
    ev.report(tmp_path / "report.html")
    for text in (str(ev), (tmp_path / "report.html").read_text("utf-8")):
        for shown in ("랭킹", "쿼리는 200개", "NDCG@10", "rare"):
            assert shown in text


def test_relevance_may_be_in_words():
    ev = evaluate(["Yes", "no", "no", "yes"], [1, 2, 3, 4], query=list("aabb"))
    assert ev.metric("mrr").value == 0.75


def test_a_plan_counts_queries(each):
    plan = ranking().rows_needed("ndcg@10", width=0.02, model="old")
    assert plan.rows == pytest.approx((2 * 1.96 * each["old"].std() / 0.02) ** 2, rel=0.05)
    assert str(plan).startswith(f"About {plan.rows:,} queries")


def test_ties_that_change_no_value_make_no_difference():
    """Rounding must not tell the formulas for tied and for untied scores apart."""
    place = np.tile(np.arange(20), 500)
    relevance = np.isin(place, [2, 4, 6, 8])
    scores = {"untied": -place, "tied": -np.minimum(place, 10)}
    ev = evaluate(relevance, scores, query=np.arange(500).repeat(20))
    assert ev.compare(NAMES)["p_value"].to_list() == [1] * len(NAMES)
    assert ev.compare("ndcg@9", method="bootstrap")["p_value"][0] == 1
    assert ev.gate("tied", "untied", NAMES).verdict == ev.gate("untied", "tied", NAMES).verdict


def test_later_changes_to_the_arrays_change_nothing():
    relevance, scores, query, weight = np.array(
        [[1, 0, 0, 2], [1, 2, 3, 4], [0, 0, 1, 1], [1, 1, 3, 3.0]]
    )
    ev = evaluate(relevance, scores, query=query, weight=weight)
    relevance[:] = scores[:] = query[:] = weight[:] = 1
    assert ev.metric("map").value == pytest.approx((0.5 + 3) / 4)


@pytest.mark.parametrize(
    ("name", "advice"), [("recall", "as in recall@10"), ("roc_auc", "the query as cluster=")]
)
def test_a_classifiers_metric_is_refused_with_what_to_do(name, advice):
    with pytest.raises(InputError, match=advice):
        ranking().metric(name, "old")


def test_rounding_between_two_perfect_rankers_is_not_taken_for_their_variance():
    rng = np.random.default_rng(0)
    grade = rng.choice(4, 3000, p=[0.7, 0.1, 0.1, 0.1])
    models = {"tied": grade, "untied": grade + rng.random(3000) / 2}
    table = evaluate(grade, models, query=np.arange(3000) // 30).compare(["ndcg@10", "map", "mrr"])
    assert table["upper"].to_list() == pytest.approx([table["upper"][-1]] * 3)
    assert table["upper"].min() > 0.01


def test_mrr_at_a_depth_is_its_mean_over_tied_orders():
    # The relevant item is second in one query, and equally likely at ranks 1 to 4 in the other.
    ev = evaluate([0, 1, 0, 1, 0, 0, 0], [3, 2, 1, 5, 5, 5, 5], query=list("aaabbbb"))
    found = [ev.metric(f"mrr@{k}").value for k in (1, 2, 9)]
    assert found == pytest.approx([1 / 8, (1 / 2 + 3 / 8) / 2, (1 / 2 + 25 / 48) / 2])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ndcg10", "ndcg@10"),
        ("NDCG_10", "ndcg@10"),
        ("ndcg", "ndcg@10"),
        ("recall_50", "recall@50"),
    ],
)
def test_a_suggestion_keeps_the_depth(typed, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        evaluate("grade", "old", data=FRAME, query="query").metric(typed)


@pytest.mark.parametrize(("lang", "rows"), [("en", r"(?i)\brows\b"), ("ko", "(?<![가-힣])행")])
def test_sizes_are_called_queries(lang, rows):
    frame = FRAME.head(300).with_columns(
        half=pl.col("user") % 2, twin=pl.col("old").shift(1).fill_null(0)
    )
    ev = evaluate("grade", ["old", "twin"], data=frame, query="query", by="half", lang=lang)
    gate = ev.gate("old", "twin", require="mrr>=0.5")
    screens = [ev.show(name) for name in ("evaluate", "compare", "gaps", "leaderboard")]
    for shown in (*screens, gate, gate.to_junit(), ev.cautions(), ev.rows_needed(difference=0.1)):
        assert not re.search(rows, str(shown))


def test_dropped_items_are_still_called_rows():
    frame = FRAME.with_columns(FRAME["old"].clone().scatter([3, 4], None))
    ev = evaluate("grade", "old", data=frame, query="query", drop_missing=True)
    assert "200 queries" in str(ev)
    assert all(note in " ".join(str(ev).split()) for note in ev.notes)


def as_ranks(method):
    return pl.col("old").rank(method, descending=True).over("query")


@pytest.mark.parametrize(
    "ranks",
    [
        *map(as_ranks, ("ordinal", "min", "average")),
        as_ranks("ordinal") - 1,
        pl.when(as_ranks("ordinal") > 5).then(999).otherwise(as_ranks("ordinal")),
        as_ranks("dense").alias("rank"),
    ],
)
@pytest.mark.parametrize("memory", [None, "200KB"])
def test_ranks_need_a_direction(tmp_path, ranks, memory):
    name = ranks.meta.output_name()
    frame = FRAME.with_columns(ranks).with_columns(negated=-pl.col(name).cast(float))
    frame.write_parquet(path := tmp_path / "items.parquet")

    def mrr(column, **options):
        ev = evaluate("grade", column, data=path, query="query", memory=memory, **options)
        return ev.metric("mrr").value

    with pytest.raises(InputError, match="looks like ranks"):
        mrr(name)
    assert mrr(name, direction="lower") == mrr("negated") > mrr(name, direction="higher")


@pytest.mark.parametrize("items", [2, 5, 30])
@pytest.mark.parametrize("top", [1, 5, 100])
def test_whole_scores_are_not_taken_for_ranks(items, top):
    scores = np.random.default_rng(top).integers(top + 1, size=100 * items)
    query = np.arange(100).repeat(items)
    assert evaluate(np.ones(len(query)), scores, query=query).metric("mrr").value == 1
