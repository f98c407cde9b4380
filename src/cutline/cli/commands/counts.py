"""The command for a 2x2 table."""

from typing import Annotated

from cyclopts import Parameter

import cutline
from cutline.cli.commands.describing import show_summary
from cutline.cli.commands.paper import Intervals, PaperOutput, write_paper
from cutline.cli.options import Html, Metrics, Resamples
from cutline.cli.whole import WHOLE
from cutline.errors import InputError

_OUTPUT = PaperOutput()


def counts(
    *,
    tp: Annotated[int, WHOLE, Parameter(help="True positives: the positives that the test found.")],
    fp: Annotated[
        int, WHOLE, Parameter(help="False positives: the negatives that it called positive.")
    ],
    fn: Annotated[int, WHOLE, Parameter(help="False negatives: the positives that it missed.")],
    tn: Annotated[
        int, WHOLE, Parameter(help="True negatives: the negatives that it called negative.")
    ],
    prevalence: Annotated[
        float | None,
        Parameter(help="The share of positives in real use, such as 0.02. Results are for it."),
    ] = None,
    level: Annotated[float, Parameter(help="The confidence level.")] = 0.95,
    metric: Metrics = None,
    interval: Intervals = None,
    resamples: Resamples = 1_000,
    seed: Annotated[int, WHOLE, Parameter(help="The seed of any resampling.")] = 0,
    paper: Annotated[bool, Parameter(help="Write the table for a paper instead.")] = False,
    html: Html = None,
    output: PaperOutput = _OUTPUT,
) -> None:
    """Evaluate a test from its 2x2 table: sensitivity, specificity, predictive values and more.

    Example: cutline counts --tp 26 --fp 14 --fn 15 --tn 58
    """
    if paper and html is not None:
        raise InputError("--paper writes a table and --html a report. Ask for one at a time.")
    method, *others = interval or ["auto"]
    if not paper and (output.format == "latex" or others or "=" in method):
        raise InputError("--format latex, and an --interval for each metric, need --paper.")
    ev = cutline.from_counts(
        tp=tp, fp=fp, fn=fn, tn=tn, prevalence=prevalence, level=level, seed=seed, lang=output.lang
    )
    if paper:
        write_paper(ev, output, metric, interval, resamples)
    else:
        show_summary(ev, output, metric, method, resamples, html)
