"""The command line: the public interface, and no logic of its own."""

import os
import sys
import warnings
from collections.abc import Sequence

from cyclopts import CycloptsError

from cutline.cli.commands import app
from cutline.errors import CutlineWarning, InputError

BAD_INPUT = 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", CutlineWarning)  # the tables carry these as notes
            status = app(arguments)
        sys.stdout.flush()
    except (InputError, CycloptsError) as error:
        from cutline.cli.output import tell

        tell(f"Error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        return _PIPE_CLOSED
    return int(status or 0)
