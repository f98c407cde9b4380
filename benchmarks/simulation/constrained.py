"""One rate at a bound on another. The populations are only reported, as those of reported.py are."""

from benchmarks.simulation import studies
from benchmarks.simulation.populations import Binary, Classes, gumbel, lognormal, student, weibull

RUNS = 1000


def constrained(population, names, *, runs):
    """% of intervals that hold the true value, and of comparisons that name a better model"""
    compared = " ".join(names.split()[:2])
    return studies.coverage(population, names, runs=runs) | studies.comparisons(
        population, compared, runs=runs // 2
    )


NAMES = "tpr_at_tnr_0.9 tnr_at_tpr_0.9 ppv_at_tpr_0.9 tpr_at_ppv_0.7"
CASES = {
    constrained: [
        (Binary("About 30 positives in 75, Gumbel scores", 75, 0.4, 1.9, errors=gumbel), NAMES),
        (Binary("Values near 1, about 60 positives in 240", 240, 0.25, 3.6, spread=1.3), NAMES),
        (Binary("About six distinct scores, 350 rows", 350, 0.2, 2.1, step=1.2), NAMES),
        (
            Binary("1% positives in 4,000, heavy tails", 4000, 0.01, 3.2, errors=student(6)),
            "tpr_at_fpr_0.01 fpr_at_tpr_0.95 ppv_at_tpr_0.5 tpr_at_ppv_0.5",
        ),
        (
            Binary("60 uneven clusters of one class", 60, 0.4, 2, sizes=weibull(1, 4), pure=True),
            NAMES,
        ),
        (
            Binary("500 rows, hard ones heavier", 500, 0.25, 2, weights=lognormal(0.6), tilt=0.3),
            NAMES,
        ),
        (Binary("5,000 rows, positives spread out", 5000, 0.15, 2.2, spread=1.6), NAMES),
        (
            Classes("Three classes in 200 rows", 200, (0.5, 0.3, 0.2), 1.7),
            "tpr_at_tnr_0.9_macro ppv_at_tpr_0.8_macro",
        ),
    ]
}
