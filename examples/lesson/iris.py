"""Go once round the loop with three classes of iris: prepare, train, evaluate."""

from plumbing import from_command_line
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import cutline


def run(lesson):
    iris = load_iris()
    X, y = iris.data, iris.target_names[iris.target]
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.4, stratify=y, random_state=13
    )
    model = DecisionTreeClassifier(max_depth=2, random_state=13).fit(X_train, y_train)
    ev = cutline.evaluate_fitted(model, X_test, y_test, lang=lesson.lang)

    lesson.show("The most probable class is predicted", "확률이 가장 높은 클래스로 예측", ev)
    with lesson.figure("iris", 5, 4) as figure:
        ev.plot("confusion", ax=figure.subplots())
    return ev


if __name__ == "__main__":
    run(from_command_line(__doc__))
