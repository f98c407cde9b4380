"""Cross-validation and fitted estimators, against scikit-learn's own."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats
from sklearn import datasets, model_selection
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import cutline

X, Y = datasets.load_breast_cancer(return_X_y=True)
MODELS = {
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
    "bayes": GaussianNB(),
    "ridge": RidgeClassifier(),
}


def test_folds_and_leaderboard_equal_cross_validate():
    ev = cutline.cross_evaluate(MODELS, X, Y, n_jobs=2)
    board = {row["model"]: row for row in ev.leaderboard().to_dicts()}
    for name, model in MODELS.items():
        known = model_selection.cross_validate(
            model, X, Y, scoring=["roc_auc", "f1"], return_train_score=True
        )
        for metric in ("roc_auc", "f1"):
            found = ev.folds(metric, model=name).select("train", "test").to_numpy().T
            np.testing.assert_allclose(found, [known[f"train_{metric}"], known[f"test_{metric}"]])
        assert (board[name]["train"], board[name]["test"]) == approx(
            (known["train_roc_auc"].mean(), known["test_roc_auc"].mean())
        )
    assert list(board) == ["ridge", "bayes", "tree"]


def test_repeated_splits_use_the_corrected_test_and_add_no_rows():
    splitter = model_selection.RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0)
    ev = cutline.cross_evaluate(MODELS, X, Y, splitter)
    differences = np.subtract(
        *(
            model_selection.cross_val_score(MODELS[name], X, Y, cv=splitter, scoring="roc_auc")
            for name in ("tree", "bayes")
        )
    )
    statistic = differences.mean() / np.sqrt((1 / 20 + 1 / 4) * differences.var(ddof=1))
    row = ev.compare("roc_auc").row(0, named=True)
    assert (row["method"], row["p_value"]) == (
        "resampled_t",
        approx(2 * stats.t.sf(abs(statistic), 19), rel=1e-4),
    )
    repeated, once = (
        own.metric("accuracy", "bayes") for own in (ev, cutline.cross_evaluate(MODELS, X, Y))
    )
    assert repeated.n == once.n == len(Y)
    assert repeated.upper - repeated.lower == approx(once.upper - once.lower, rel=0.1)
    assert ev.confusion(model="tree")["count"].sum() == approx(len(Y))


def test_fold_column_gives_the_same_test():
    ev = cutline.cross_evaluate(MODELS, X, Y, model_selection.KFold(4))
    scores = {name: ev.predictions(model=name)["score"] for name in ("tree", "bayes")}
    own = cutline.evaluate(Y, scores, fold=np.repeat(range(4), [143, 142, 142, 142]))
    assert own.compare()["p_value"][0] == approx(ev.compare()["p_value"][0], rel=1e-4)


def test_a_grid_on_named_classes_shows_overfitting():
    iris = datasets.load_iris(as_frame=True)
    names = iris.target_names[iris.target]
    ev = cutline.cross_evaluate(
        DecisionTreeClassifier(random_state=0), iris.data, names, grid={"max_depth": [1, 9]}
    )
    best, worst = ev.leaderboard().to_dicts()
    assert (ev.task, best["model"], best["train"], worst["verdict"]) == (
        "multiclass",
        "max_depth=9",
        1,
        "worse",
    )
    assert best["overfit"] > 0
    assert "Overfit" in repr(ev)


def test_a_single_hold_out_and_regression():
    features, target = datasets.load_diabetes(return_X_y=True)
    split = model_selection.ShuffleSplit(1, test_size=0.3, random_state=0)
    ev = cutline.cross_evaluate(LinearRegression(), features, target, split, by=features[:, 1] > 0)
    assert ev.leaderboard("r2")["test"][0] == approx(
        model_selection.cross_val_score(LinearRegression(), features, target, cv=split)[0]
    )
    worst = ev.worst(1).row(0, named=True)
    assert (target[worst["row"]], ev.slices) == (worst["truth"], ["False", "True"])


def test_groups_stay_together():
    features, truth, groups = (
        X[:100].repeat(3, axis=0),
        np.arange(100).repeat(3) % 2,
        np.arange(100).repeat(3),
    )
    found = cutline.cross_evaluate(KNeighborsClassifier(1), features, truth, groups=groups).metric(
        "accuracy"
    )
    assert found.value < 0.7
    assert found.method == "cross_validated_clustered"


def test_multilabel_estimators():
    features, labels = datasets.make_multilabel_classification(200, random_state=0)
    expected = model_selection.cross_val_score(
        KNeighborsClassifier(), features, labels, scoring="f1_micro"
    )
    assert cutline.cross_evaluate(KNeighborsClassifier(), features, labels).folds("f1_micro")[
        "test"
    ].to_list() == approx(expected)


@pytest.mark.parametrize("positive", ["benign", "malignant"])
def test_fitted_estimators(positive):
    names = np.array(["malignant", "benign"])[Y]
    train, test = (X[::2], names[::2]), (X[1::2], names[1::2])
    fitted = {"ridge": RidgeClassifier().fit(*train), "bayes": GaussianNB().fit(*train)}
    board = cutline.evaluate_fitted(fitted, *test, train=train, positive=positive).leaderboard(
        "accuracy"
    )
    for name, on_test, on_train in board.select("model", "test", "train").rows():
        assert (on_test, on_train) == approx(
            (fitted[name].score(*test), fitted[name].score(*train))
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"models": "tree"}, "no predict"),
        ({"grid": {"depth": [1]}}, "grid"),
        ({"y": np.append(6, Y[1:])}, "6 at row 0"),
        ({"cv": []}, "cannot be split"),
        ({"fold": Y}, "PredefinedSplit"),
        ({"y": Y[1:]}, "cannot be split"),
        ({"y": np.array(["a", "b"])[Y]}, "positive"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(cutline.InputError, match=message):
        cutline.cross_evaluate(**{"models": MODELS["tree"], "X": X, "y": Y} | arguments)


def test_overlapping_splits_score_each_fold_as_it_is():
    splitter = model_selection.ShuffleSplit(5, test_size=0.4, random_state=0)
    ev = cutline.cross_evaluate(GaussianNB(), X, Y, splitter)
    assert ev.folds("accuracy")["test"].to_list() == approx(
        model_selection.cross_val_score(GaussianNB(), X, Y, cv=splitter)
    )
    rows = len(np.unique([test for _, test in splitter.split(X)]))
    assert ev.calibration()["n"].sum() == approx(rows, abs=3)
    assert ev.scores_by_class()["n"].sum() == rows
    assert ev.worst(20)["row"].n_unique() == 20
    assert ev.paper_table("f1").methods.startswith(
        f"Results are for {rows} observations. Predictions are out of fold"
    )


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (SVC(decision_function_shape="ovo"), datasets.load_iris(return_X_y=True)),
        (model_selection.FixedThresholdClassifier(GaussianNB(), threshold=0.999), (X, Y)),
        (
            model_selection.TunedThresholdClassifierCV(RidgeClassifier(), cv=2, thresholds=10),
            (X, Y),
        ),
        (KNeighborsClassifier(2), (X, Y)),
    ],
)
def test_an_estimators_own_predictions_are_what_is_judged(model, data):
    found = cutline.cross_evaluate(model, *data, train_scores=False).folds("accuracy")["test"]
    assert found.to_list() == approx(model_selection.cross_val_score(model, *data))


def test_tiny_folds_are_pooled():
    features, target = (part[:40] for part in datasets.load_diabetes(return_X_y=True))
    ev = cutline.cross_evaluate(LinearRegression(), features, target, model_selection.LeaveOneOut())
    assert ev.leaderboard("rmse")["test"][0] == ev.metric("rmse").value


def test_a_missing_label_is_no_class():
    labels = np.append(np.nan, Y[1:])
    for ev in (
        cutline.cross_evaluate(GaussianNB(), X, labels, drop_missing=True),
        cutline.evaluate_fitted(GaussianNB().fit(X, Y), X, labels, drop_missing=True),
    ):
        assert (ev.task, ev.metric("f1").n, len(ev.notes)) == ("binary", len(Y) - 1, 1)


def test_leave_one_out_finds_no_winner_in_noise():
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    models = {"guess": DummyClassifier(), "tree": DecisionTreeClassifier(random_state=0)}
    ev = cutline.cross_evaluate(models, X, y, cv=model_selection.LeaveOneOut())
    assert set(ev.compare(["roc_auc", "accuracy"])["verdict"]) == {"cannot tell"}
    assert "Biased downward" in ev.metric("roc_auc", "guess").note
    assert "one class, as in leave-one-out" in str(ev)


@pytest.mark.parametrize(
    ("grid", "names"),
    [
        ({"svc__C": np.logspace(-1, 0, 3)}, ["C=0.1", "C=0.316228", "C=1.0"]),
        ({"svc__C": [1.00000001, 1.00000002]}, ["C=1.00000001", "C=1.00000002"]),
        ({"pca__tol": [0.0], "svc__tol": [0.1]}, ["pca__tol=0.0, svc__tol=0.1"]),
    ],
)
def test_a_grids_names_are_brief_but_distinct(grid, names):
    from sklearn.decomposition import PCA
    from sklearn.pipeline import make_pipeline

    ev = cutline.cross_evaluate(make_pipeline(PCA(2), SVC()), X[:100], Y[:100], cv=2, grid=grid)
    assert sorted(ev.leaderboard()["model"]) == names


def test_a_total_shows_no_overfit():
    board = cutline.cross_evaluate(GaussianNB(), X, Y).leaderboard("fp")
    assert board.select("train", "overfit").row(0) == (None, None)


def test_the_difference_that_could_show_holds_of_every_undecided_model():
    rng = np.random.default_rng(0)
    best = rng.normal(size=100)
    close, noisy = (rng.normal(0, spread, 100) for spread in (0.01, 1))
    scores = {"best": best, "close": best + close - close.mean() - 1e-4}
    scores["noisy"] = best + noisy - noisy.mean() - 0.1
    screen = " ".join(str(cutline.evaluate_scores(scores)).split())
    assert "from close and noisy" in screen
    assert float(screen.split("of about ")[1].split(". ")[0]) > 0.1


@pytest.mark.parametrize("saved", [False, True])
def test_cross_validation_takes_columns_by_name(saved, tmp_path):
    import polars as pl
    from polars.testing import assert_frame_equal

    rows = np.arange(len(Y))
    columns = {"size": X[:, 0], "site": rows % 2, "w": 1.0 + rows % 3}
    columns["patient"] = [f"p{row // 2}" for row in rows]
    table = pl.DataFrame({"y": Y, **columns})
    table.write_csv(tmp_path / "rows.csv")
    data = tmp_path / "rows.csv" if saved else table

    def run(y, by, **options):
        return cutline.cross_evaluate(GaussianNB(), X, y, by=by, bins={"size": 2}, **options)

    named = run("y", ["size", "site"], weight="w", groups="patient", data=data)
    by = {name: columns[name] for name in ("size", "site")}
    given = run(Y, by, weight=columns["w"], groups=columns["patient"])
    assert_frame_equal(named.metrics("accuracy"), given.metrics("accuracy"), rel_tol=1e-12)
    assert "Searched: size and site." in str(named.show("weak_slices"))


def test_a_table_in_another_order_than_the_features_is_refused():
    frame = datasets.load_iris(as_frame=True).frame
    model = GaussianNB().fit(frame, frame["target"])
    for run in (cutline.cross_evaluate, cutline.evaluate_fitted):
        with pytest.raises(cutline.InputError, match="index"):
            run(model, frame, "target", data=frame[::-1])
