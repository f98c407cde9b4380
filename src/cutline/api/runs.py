"""Where an evaluation of TREC runs begins."""

import os
import re
from collections.abc import Mapping, Sequence

import numpy as np

from cutline.api.entry import Bins, Data, Path
from cutline.api.evaluation import Evaluation
from cutline.api.kinds import Language
from cutline.api.localized import localized
from cutline.errors import InputError, quote
from cutline.inputs.arguments import is_name_list
from cutline.inputs.settings import settings
from cutline.inputs.sources import is_path
from cutline.studies.request import Options, request
from cutline.studies.study import Study

_ENDINGS = re.compile(r"(?<=.)(\.(run|trec|res|txt|tsv|gz|bz2|xz|zstd?|zip))+$", re.IGNORECASE)


def _checked_path(path: object) -> Path:
    if not is_path(path):
        raise InputError(
            "qrels and runs are paths of files, not a {kind}. For judgments and scores in a table,"
            " use cutline.evaluate with query=.",
            kind=type(path).__name__,
        )
    return path


def named_runs(runs: Sequence[tuple[str | None, Path]]) -> dict[str, Path]:
    """Each run's file by its name, which unless given is the file's own, without its endings."""
    named: dict[str, Path] = {}
    for name, path in runs:
        file = os.path.basename(_checked_path(path))  # noqa: PTH119
        if (name := name or _ENDINGS.sub("", file)) in named:
            raise InputError(
                "Two runs are called {name}. Name each, in a dict or on the command line as "
                "NAME=FILE.",
                name=quote(name),
            )
        named[name] = path
    if not named:
        raise InputError("Pass at least one run file after the qrels.")
    return named


@localized
def evaluate_runs(
    qrels: Path,
    runs: Path | Sequence[Path] | Mapping[str, Path],
    *,
    data: "Data | None" = None,
    on: str | None = None,
    weight: str | None = None,
    by: str | Sequence[str] | None = None,
    bins: Bins | Mapping[str, Bins] | None = None,
    cluster: str | Sequence[str] | None = None,
    level: float = 0.95,
    seed: int = 0,
    lang: Language = "en",
    encoding: str | None = None,
) -> Evaluation:
    """Evaluate retrieval runs against judgments of relevance, both in TREC's formats.

    A relevant document that a run did not retrieve counts against recall and the ideal ranking,
    and a judged query that it omits scores 0. A document that was not judged is irrelevant.

    Args:
        qrels: A file of lines such as "q1 0 doc7 2", or BEIR's "q1 doc7 2".
        runs: A file of lines such as "q1 Q0 doc7 1 12.5 bm25", a list of such files, or a dict of
            them by name. Documents are ranked by their scores, the highest first.
        data: A path or a table with a row for each query, whose columns the next five name.
        on: Its column of query ids.
        weight: Each query's weight, such as how often it is asked.
        by: What to slice the queries by. Several columns are crossed.
        bins: How to group the numbers or times of a `by` or `cluster` column, as in `evaluate`.
        cluster: An id that related queries share, such as a conversation's.
        level: The confidence level of intervals and verdicts.
        seed: The seed of all resampling.
        lang: The language of screens, plots and reports.
        encoding: That of the qrels and runs, where it is not UTF-8, UTF-16 or CP949.

    Returns:
        An `Evaluation` with a model for each run, as `evaluate` gives with `query`.

    Raises:
        InputError: The input cannot be evaluated. The message names the line and the fix.
    """
    from cutline.inputs.files import FileOptions
    from cutline.studies.runs import dataset_of_runs

    checked, encoding = settings(level, seed, lang), FileOptions(encoding).encoding
    if isinstance(runs, Mapping):
        files = named_runs([(str(name), path) for name, path in runs.items()])
    else:
        paths = runs if isinstance(runs, Sequence) and not isinstance(runs, str) else [runs]
        files = named_runs([(None, path) for path in paths])
    names = [column for column in (on, weight, by, cluster) if column is not None]
    described = data is not None and on is not None
    if (names or data is not None) and not (
        described and all(isinstance(name, str) or is_name_list(name) for name in names)
    ):
        raise InputError(
            "To slice, weigh or cluster the queries, pass a table with a row for each as data="
            " (--data), its column of query ids as on= (--on), and the names of its other columns."
        )
    by = [by] if isinstance(by, str) else by
    design = {"weight": weight, "cluster": cluster, "query": on}
    # The truth and the scores come from the files, so here they only hold their places.
    unread = np.empty(0)
    requested = request(
        unread, dict.fromkeys(files, unread), by, design, Options("ranking"), data, {}, bins
    )
    dataset = dataset_of_runs(_checked_path(qrels), files, requested, data, encoding)
    return Evaluation(Study(dataset, checked))
