"""Predict whether a wine tastes good with a depth-2 tree, and judge it on train and test rows.

The data are Wine Quality, from the UCI Machine Learning Repository (CC BY 4.0): Cortez, Cerdeira,
Almeida, Matos and Reis (2009), Decision Support Systems 47(4):547-553.
"""

import polars as pl
from plumbing import from_command_line
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import cutline
from cutline.metrics import balanced_accuracy_score

SOURCE = "https://archive.ics.uci.edu/dataset/186/wine+quality"
FILES = {"winequality-red.csv": 1, "winequality-white.csv": 0}  # and each one's color
METRICS = ["accuracy", "recall", "precision", "f1", "roc_auc"]


def load(folder):
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise SystemExit(f"{folder} has no {' or '.join(missing)}. Download them from {SOURCE}")
    wine = pl.concat(
        pl.read_csv(folder / name, separator=";", infer_schema_length=None).with_columns(color=red)
        for name, red in FILES.items()
    )
    taste = (wine["quality"] > 5).cast(int)
    return wine.drop("quality").to_numpy(), taste.to_numpy()


def run(lesson):
    X, y = load(lesson.data)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=13)
    tree = DecisionTreeClassifier(max_depth=2, random_state=13).fit(X_train, y_train)

    models = {lesson.say("tree", "결정 트리"): tree}
    ev = cutline.evaluate_fitted(models, X_test, y_test, train=(X_train, y_train), lang=lesson.lang)
    sides = pl.concat(ev.leaderboard(name) for name in METRICS).select("metric", "train", "test")
    from_labels = balanced_accuracy_score(y_test, tree.predict(X_test))

    lesson.show("The test rows", "테스트 데이터 평가", ev)
    lesson.show("Train and test", "훈련 성능과 테스트 성능", sides)
    lesson.show(
        "An 'AUC' from predicted labels is only balanced accuracy",
        "예측 레이블로 구한 'AUC'는 균형 정확도일 뿐입니다",
        f"{from_labels:.4f} ≠ {ev.metric('roc_auc').value:.4f}",
    )
    with lesson.figure("wine-roc", 4.8, 4.8) as figure:
        ev.plot("roc", ax=figure.subplots()).grid()
    print(f"{lesson.say('Report', '보고서')}: {ev.report(lesson.path('wine', '.html'))}")
    return ev, sides, from_labels


if __name__ == "__main__":
    run(from_command_line(__doc__, data=f"the folder with {' and '.join(FILES)}"))
