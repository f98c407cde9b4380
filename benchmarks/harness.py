"""Time contenders on one job, each in a process of its own, and check that they agree."""

import gc
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inputs import Inputs

Contender = Callable[[Inputs], Any]


@dataclass(frozen=True)
class Job:
    """Each contender returns the numbers to compare. `ours` is keyed by interface."""

    name: str
    rows: int
    ours: Mapping[str, Contender]
    peers: Mapping[str, Contender]
    target: float = 2
    shape: Mapping[str, Any] = field(default_factory=dict)  # arguments of Inputs
    tolerance: float = 1e-9
    routine: bool = True  # slow jobs run only when asked for by name


@dataclass(frozen=True)
class Measurement:
    seconds: float
    added_bytes: int
    answer: np.ndarray


def _status_bytes(name: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(name))


def _first_call(call: Callable[[], Any]) -> Measurement:
    """Peak resident memory above what was held before. Only Linux can say."""
    resettable = Path("/proc/self/clear_refs")
    gc.collect()
    if linux := resettable.exists():
        resettable.write_text("5")
    before, start = linux and _status_bytes("VmRSS"), time.perf_counter()
    answer = call()
    seconds = time.perf_counter() - start
    return Measurement(seconds, linux and _status_bytes("VmHWM") - before, np.array(answer, float))


def measure(job: Job, contender: Contender) -> Measurement:
    """The best of repeated calls. Imports and a contender's preferred input form are free."""
    warnings.simplefilter("ignore")
    with Inputs(min(job.rows, 5000), **job.shape) as small, Inputs(job.rows, **job.shape) as inputs:
        contender(small)
        for form in list(vars(small)):
            getattr(inputs, form)
        first = _first_call(lambda: contender(inputs))
        best, spent, calls = first.seconds, first.seconds, 1
        while spent < 0.5 or (calls < 5 and spent < 4):
            start = time.perf_counter()
            contender(inputs)
            took = time.perf_counter() - start
            best, spent, calls = min(best, took), spent + took, calls + 1
    return Measurement(best, first.added_bytes, first.answer)
