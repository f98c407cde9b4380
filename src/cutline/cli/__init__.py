"""The command line: the public interface, and no logic of its own."""

import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence

from cyclopts import CycloptsError

from cutline.cli.commands import app
from cutline.cli.output import tell
from cutline.errors import CutlineWarning, InputError

BAD_INPUT = 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def _trim_start_and_exit() -> None:
    """For a process that runs one command and ends."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin as NumPy loads
    atexit.register(gc.freeze)  # or Python would search every module for cycles on the way out


def _exit_on_signals() -> None:
    """So that clean-ups run. One that is ignored, as under nohup, stays ignored."""
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        _trim_start_and_exit()
    _exit_on_signals()
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", CutlineWarning)
            status = app(arguments)
        for message in dict.fromkeys(str(warning.message) for warning in caught):
            tell(f"Note: {message}")
        sys.stdout.flush()
    except (InputError, CycloptsError) as error:
        tell(f"Error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        return _PIPE_CLOSED
    return int(status or 0)
