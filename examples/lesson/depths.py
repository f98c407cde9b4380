"""Compare tree depths on the same folds, and watch the deep ones overfit."""

from plumbing import from_command_line
from sklearn.datasets import load_diabetes
from sklearn.tree import DecisionTreeRegressor

import cutline


def run(lesson):
    X, y = load_diabetes(return_X_y=True)
    tree = DecisionTreeRegressor(random_state=13)
    ev = cutline.cross_evaluate(tree, X, y, grid={"max_depth": [1, 2, 3, 5, 10]}, lang=lesson.lang)

    lesson.show("Five depths", "다섯 가지 깊이", ev)
    with lesson.figure("depths", 6, 3) as figure:
        ev.plot("compare", ax=figure.subplots())
    return ev


if __name__ == "__main__":
    run(from_command_line(__doc__))
