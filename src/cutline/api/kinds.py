"""The names that arguments choose from. The command line reads them, so this imports nothing."""

from typing import Literal, TypeAlias

TaskName: TypeAlias = Literal[
    "binary", "multiclass", "multilabel", "regression", "scores", "ranking"
]
Scale: TypeAlias = Literal["probability", "logit", "score"]
Direction: TypeAlias = Literal["higher", "lower"]
Language: TypeAlias = Literal["en", "ko"]
IntervalMethod: TypeAlias = Literal[
    "auto",
    "wilson",
    "clopper_pearson",
    "mover",
    "woolf",
    "score",
    "delong",
    "kolmogorov",
    "profile",
    "bias_aware",
    "influence",
    "prediction_powered",
    "sandwich",
    "wald",
    "order_statistic",
    "lower_bound",
    "bootstrap",
]
CurveKind: TypeAlias = Literal["roc", "pr", "det", "gain", "lift"]
CalibrationMethod: TypeAlias = Literal["auto", "platt", "isotonic", "temperature", "none"]
BinStrategy: TypeAlias = Literal["uniform", "quantile"]
CalibrationTable: TypeAlias = Literal["reliability", "smooth", "brier", "net-benefit"]
DetailTable: TypeAlias = Literal[
    "confusion",
    "classes",
    "confused",
    "scores",
    "residuals",
    "worst",
    "folds",
    "leaderboard",
    CurveKind,
]
TableName: TypeAlias = Literal[
    "evaluate",
    "metrics",
    "thresholds",
    "gains",
    "predictions",
    "choose",
    "abstain",
    "compare",
    "gate",
    "calibration",
    "calibrate",
    "paper",
    "gaps",
    "weak_slices",
    CalibrationTable,
    DetailTable,
]
