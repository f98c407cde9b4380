import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks.simulation import coverage, decisions

RUNS = 1000
STUDIES = [
    coverage.auc_grid,
    coverage.binary_coverage,
    coverage.multiclass_coverage,
    coverage.multilabel_coverage,
    coverage.regression_coverage,
    coverage.hard_coverage,
    decisions.compare,
    decisions.gate,
    decisions.promises,
    decisions.costs,
]

if __name__ == "__main__":
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for study in STUDIES:
            if any(word in study.__name__ for word in sys.argv[1:] or [""]):
                header, rows = study(lambda work, cases: list(pool.map(work, cases)), RUNS)
                print(f"## {study.__doc__}\n")
                for row in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
                    print(f"| {' | '.join(row)} |")
                print(flush=True)
