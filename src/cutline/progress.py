"""A progress bar that appears only when someone is watching and the work turns out to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_PATIENCE = 1.0  # seconds


@contextmanager
def progress(activity: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yields a function to call, from any thread, with each amount of work done."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    due, lock, done = time.monotonic() + _PATIENCE, threading.Lock(), 0.0
    show: Callable[[float], None] | None = None

    with ExitStack() as stack:

        def advance(amount: float) -> None:
            nonlocal done, show
            with lock:
                done += amount
                if show is None and watched and time.monotonic() >= due:
                    show = _bar(stack, activity, total)
                if show is not None:
                    show(done)

        yield advance


@cache
def console() -> "Console":
    """The one console on standard error, so that bars and spinners stack."""
    from rich.console import Console

    return Console(stderr=True)


def _bar(stack: ExitStack, activity: str, total: float | None) -> Callable[[float], None]:
    from rich.progress import Progress

    bar = stack.enter_context(Progress(console=console(), transient=True, redirect_stdout=False))
    task = bar.add_task(activity, total=total)
    return lambda done: bar.update(task, completed=done)
