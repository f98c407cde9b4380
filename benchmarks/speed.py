"""Cutline beside its peers: `make bench`, or `make bench ONLY=auc` for jobs so named."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version

import numpy as np

from benchmarks.harness import Job, Measurement, measure
from benchmarks.jobs import JOBS


def _measure(index: int, name: str) -> Measurement:
    job = JOBS[index]
    return measure(job, {**job.ours, **job.peers}[name])


def in_child(index: int, name: str) -> Measurement:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(_measure, index, name).result()


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def report(index: int, job: Job) -> bool:
    """Print the job's rows, and say whether every answer agreed."""
    peers = {name: in_child(index, name) for name in job.peers}
    fastest, *slower = sorted(peers, key=lambda name: peers[name].seconds)
    agreed = True
    for interface in job.ours:
        own = in_child(index, interface)
        ratio = peers[fastest].seconds / own.seconds
        differing = [
            name
            for name, peer in peers.items()
            if not np.allclose(own.answer, peer.answer, rtol=job.tolerance, atol=job.tolerance)
        ]
        agreed &= not differing
        cells = [
            job.name,
            f"{job.rows:,}" if job.rows > 1 else "",
            interface,
            duration(own.seconds),
            f"{fastest} {duration(peers[fastest].seconds)}",
            f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f}x",
            f"{job.target:.2g}x{'' if ratio >= job.target else ' missed'}",
            f"{own.added_bytes / 1e6:.0f} / {peers[fastest].added_bytes / 1e6:.0f}",
            ", ".join(f"{name} {duration(peers[name].seconds)}" for name in slower)
            + "".join(
                f" DISAGREES WITH {name}: {own.answer} {peers[name].answer}" for name in differing
            ),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    return agreed


def main(words: list[str]) -> int:
    packages = ("cutline", "numpy", "polars", "scikit-learn", "rapidstats", "scors", "polars-ds")
    print(", ".join(f"{name} {version(name)}" for name in packages), end="\n\n")
    print(
        "| Job | Rows | Through | Cutline | Fastest peer | Ratio | Target | Added MB, ours / peer |"
        " Other peers |"
    )
    print("|---|--:|---|--:|--:|--:|--:|--:|---|")
    chosen = [
        (index, job)
        for index, job in enumerate(JOBS)
        if (any(word.lower() in job.name.lower() for word in words) if words else job.routine)
    ]
    disagreements = [job for index, job in chosen if not report(index, job)]
    return 1 if disagreements else 0


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
