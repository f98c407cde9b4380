"""The command line: the public interface, and no logic of its own."""

import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from cutline.errors import CutlineWarning, InputError, quote
from cutline.resources import thread_count
from cutline.text import joined, say

BAD_INPUT, CRASHED = 2, 4
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def _trim_start_and_exit() -> None:
    """For a process that runs one command and ends."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin as NumPy loads
    os.environ.setdefault("POLARS_MAX_THREADS", str(thread_count()))
    gc.set_threshold(500_000)  # more objects than the imports make, none of which is garbage
    atexit.register(gc.freeze)  # or Python would search every module for cycles on the way out


def _exit_on_signals() -> None:
    """So that clean-ups run. One that is ignored, as under nohup, stays ignored."""
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))


def _run(arguments: Sequence[str], lang: str) -> int:
    from cutline.cli.commands import application
    from cutline.cli.output import tell, writing_output

    _exit_on_signals()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CutlineWarning)
        status = application(*arguments[:1])(arguments)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        tell(say("Note: {message}", message=say(message)), lang)
    with writing_output():
        sys.stdout.flush()
    return int(status or 0)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, by default the process's own, and return its exit status."""
    if arguments is None:
        _trim_start_and_exit()  # before the imports, which it speeds up
        arguments = sys.argv[1:]
    from cyclopts import CycloptsError

    from cutline.cli.messages import language, usage_error
    from cutline.cli.output import tell

    lang = language(arguments)
    message: object
    try:
        return _run(arguments, lang)
    except InputError as error:
        status, message = BAD_INPUT, error
    except CycloptsError as error:
        status, message = BAD_INPUT, error if lang == "en" else usage_error(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        status, message = _PIPE_CLOSED, ""
    except OSError as error:
        place = f": {quote(error.filename)}" if error.filename else ""
        status, message = CRASHED, joined([say(str(error.strerror or error)), place, "."], "")
    except MemoryError:
        status, message = CRASHED, say("Out of memory. Set a lower budget with --memory.")
    except SystemExit:
        raise
    except BaseException:  # a panic in Polars is no Exception
        import traceback

        with suppress(OSError):
            tell(traceback.format_exc().rstrip())
        status, message = CRASHED, say("The command crashed.")
    with suppress(OSError):
        if message:
            tell(say("Error: {message}", message=message), lang)
    _drop_unwritable_output()
    return status


def _drop_unwritable_output() -> None:
    """Python would try it again on the way out, and replace the exit status with 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
