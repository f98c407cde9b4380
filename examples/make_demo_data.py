"""Make the file behind `cutline demo`: three models' out-of-fold predictions.

The data are the 442 diabetes patients of Efron, Hastie, Johnstone and Tibshirani (2004), "Least
Angle Regression", Annals of Statistics 32(2), as shipped with scikit-learn. A patient has
`progressed` when the disease measure after one year is above the median.

    python examples/make_demo_data.py src/cutline/data/diabetes_predictions.csv
"""

import sys

import numpy as np
import polars as pl
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


def demo_predictions() -> pl.DataFrame:
    features, progression = load_diabetes(return_X_y=True, scaled=False)
    progressed = (progression > np.median(progression)).astype(int)
    models = {
        "tree": DecisionTreeClassifier(max_depth=2, min_samples_leaf=30, random_state=0),
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "forest": RandomForestClassifier(200, min_samples_leaf=5, random_state=0),
    }
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = {
        name: cross_val_predict(model, features, progressed, cv=folds, method="predict_proba")[
            :, 1
        ].round(4)
        for name, model in models.items()
    }
    age = np.array(["19-44", "45-59", "60-79"])[np.digitize(features[:, 0], [45, 60])]
    return pl.DataFrame({"progressed": progressed, "age": age, **scores})


if __name__ == "__main__":
    demo_predictions().write_csv(sys.argv[1])
