"""Judge a regression by its errors, on the diabetes data that come with scikit-learn."""

from plumbing import from_command_line
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression

import cutline


def run(lesson):
    X, y = load_diabetes(return_X_y=True)
    ev = cutline.cross_evaluate(LinearRegression(), X, y, lang=lesson.lang)

    lesson.show("Linear regression", "선형 회귀", ev)
    with lesson.figure("regression", 9, 4) as figure:
        left, right = figure.subplots(1, 2)
        ev.plot("predicted", ax=left)
        ev.plot("residuals", ax=right)
    return ev


if __name__ == "__main__":
    run(from_command_line(__doc__))
