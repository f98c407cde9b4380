"""The command line: the public interface, and no logic of its own."""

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


def main(arguments: Sequence[str] | None = None) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that clean-ups run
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
