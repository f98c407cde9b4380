"""The command that applies a saved rule."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import cutline
from cutline.api.kinds import Scale
from cutline.cli.options import OUTPUT, Decoding, run_plugins
from cutline.cli.output import Output, emit, tell, whole_output, working
from cutline.errors import InputError
from cutline.text import say

_STATUS = {"holds": 0, "broken": 1, "cannot tell": 3}
_DECODING = Decoding()


def apply(
    rule: Annotated[Path, Parameter(help="The JSON file that --save or .save() wrote.")],
    file: Annotated[
        str,
        Parameter(
            help="The scores: CSV, TSV, Parquet, Arrow or JSON; or - for standard input.",
            allow_leading_hyphen=True,
        ),
    ],
    /,
    *,
    pred: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "The column of scores; by default, the one named as the rule's model. Repeat it for"
                ' each class\'s, or give a pattern such as "p_*".'
            )
        ),
    ] = None,
    output: Annotated[
        Path | None, Parameter(help="The file to write, in place of standard output.")
    ] = None,
    column: Annotated[
        str | None, Parameter(help="The new column's name: decision or calibrated by default.")
    ] = None,
    scale: Annotated[
        Scale | None, Parameter(help="What the scores are. It is checked against the rule's.")
    ] = None,
    truth: Annotated[
        list[str] | None,
        Parameter(help='The column of what happened, to check the promise; "is_*" for labels.'),
    ] = None,
    weight: Annotated[str | None, Parameter(help="For the check: sampling weights.")] = None,
    count: Annotated[
        str | None, Parameter(help="For the check: how many rows each row stands for.")
    ] = None,
    cluster: Annotated[
        str | None, Parameter(help="For the check: an id that related rows share.")
    ] = None,
    drop_missing: Annotated[
        bool, Parameter(help="Check the promise on the rows that have a truth. All are written.")
    ] = False,
    plugin: Annotated[
        list[Path] | None, Parameter(help="A Python file that registers a required metric.")
    ] = None,
    reading: Decoding = _DECODING,
    shown: Output = OUTPUT,
) -> int:
    """Add a saved rule's decisions to a file, and check its promise.

    The output keeps the input's format and cells, and is whole or not written.

    With --truth, the exit status is 0 (it holds), 1 (broken) or 3 (cannot tell). A terminal
    then shows only the verdict, as does any --format; the rows go to --output or a pipe.

    Example: cutline apply rule.json new.csv --output decided.csv
    """
    from tempfile import TemporaryDirectory

    from cutline.api.applying import Application
    from cutline.api.keeping import Outcomes, promise_screen

    options = {"weight": weight, "count": count, "cluster": cluster}
    design = {option: name for option, name in options.items() if name is not None}
    if not truth and (design or drop_missing):
        raise InputError("--weight, --count, --cluster and --drop-missing go with --truth.")
    if shown.format != "table" and not truth:
        raise InputError(
            "--format is that of the promise's check, so it goes with --truth. The"
            " rows keep the input's format."
        )
    run_plugins(plugin)
    saved = cutline.load(rule)
    job = Application(saved, file, pred, scale, column, reading.file_options())
    target = output and job.destination(output, rule)
    at_terminal = sys.stdout is not None and sys.stdout.isatty()
    if truth and not target and (at_terminal or shown.format != "table"):
        target = Path(os.devnull)  # the rows would bury the verdict
    with ExitStack() as stack:
        outcomes = None
        if truth:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="cutline-")))
            columns = job.columns_for(truth, job.score_classes, "--truth")
            outcomes = Outcomes(saved, columns, design, drop_missing, folder)
        with whole_output(target, job.copy.is_text) as out, working(f"Reading {file}"):
            job.write(out, outcomes)
            result = outcomes and outcomes.check()
    if saved.slice is not None:
        note = say(
            "This rule is for the slice {slice}, and was applied to every row.", slice=saved.slice
        )
        tell(note, shown.lang)
    if not result:
        return 0
    screen = promise_screen(result, shown.digits or 4, shown.lang)
    if target:
        emit(shown, screen)
    else:
        tell(str(screen))
    return _STATUS[result.verdict]
