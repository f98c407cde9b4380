"""Where an evaluation of scores with no truth begins."""

from collections.abc import Mapping, Sequence

from cutline.api.entry import Bins, Column, Columns, Data
from cutline.api.evaluation import Evaluation
from cutline.api.kinds import Direction, Language
from cutline.api.localized import localized
from cutline.errors import InputError, listing
from cutline.inputs.arguments import with_a_file_each
from cutline.inputs.audited import audit_columns
from cutline.inputs.settings import check_choice, settings
from cutline.inputs.sources import Reading, column_names, is_path
from cutline.studies.placement import study_of
from cutline.studies.request import Options, request
from cutline.text import say


def _in_logs(
    scores: object, data: object, reading: Reading, clustered: bool, direction: Direction
) -> tuple[object, object, Reading]:
    """If the files are lm-evaluation-harness's, with the columns and options that read them."""
    given = list(data.values()) if isinstance(data, Mapping) else [data]
    decoding = {name: value for name, value in reading.items() if name != "on"}
    if paths := list(filter(is_path, given)):
        from cutline.inputs.files import FileOptions, harness

        options = FileOptions(**decoding)
        if len(paths) == len(given) and all(harness.is_log(path, options) for path in paths):
            logs = harness.read_logs(paths, scores, options, clustered, direction)
            ids = {} if is_path(data) else {"on": logs.ids}
            layout = {"only": logs.only, "name_pattern": harness.NAME_PATTERN}
            return logs.scores, data, {**ids, **reading, **layout}
    if scores is None:
        names = [] if data is None else column_names(paths[0] if paths else data, decoding)
        held = say(" The columns are {names}.", names=listing(names, 60)) if names else ""
        raise InputError("Give the scores as the first argument (--score).{held}", held=say(held))
    return scores, data, reading


@localized
def evaluate_scores(
    scores: Columns | None = None,
    *,
    data: "Data | None" = None,
    direction: Direction = "higher",
    audited: Columns | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    by: Columns | None = None,
    bins: Bins | Mapping[str, Bins] | None = None,
    cluster: Columns | None = None,
    drop_missing: bool = False,
    level: float = 0.95,
    seed: int = 0,
    lang: Language = "en",
    memory: int | str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    on: str | Sequence[str] | None = None,
) -> Evaluation:
    """Evaluate models by the score that a checker or a judge gave each of their answers.

    The arguments that are not listed here are those of `evaluate`.

    Args:
        scores: One model's scores, or a dict of several. With `data`, column names. They are
            right or wrong (0 and 1, or true and false), or graded on any scale. In logs of
            lm-evaluation-harness, a metric, with any filter as in "exact_match,strict-match";
            their only metric needs no naming.
        data: A path or a table; or a dict of each model's own file, with `on`. The harness's logs
            need no `on`, and have a column `task`, from their names.
        direction: Whether a "higher" or a "lower" score is better.
        audited: People's scores of a random few rows, and missing in the rest, where `scores` are
            a judge's. The mean is then what people would have said of every row. For several
            models, a list of names in their order, or a dict by model; with a file for each,
            the name that every file has.
        cluster: The question, where each has several samples, as `pass@k` needs; or whatever
            else related rows share, such as a passage.

    Returns:
        An `Evaluation`, whose metrics are `mean`, `median` and `pass@k`.

    Raises:
        InputError: The input cannot be evaluated. The message names the place and the fix.

    Example:
        >>> import cutline
        >>> ev = cutline.evaluate_scores({"old": [1, 0, 0, 1], "new": [1, 1, 0, 1]})
        >>> ev.metric("mean", "new").value
        0.75
    """
    check_choice("direction", direction, ("higher", "lower"))
    checked = settings(level, seed, lang)._replace(direction=direction)
    design = {"weight": weight, "count": count, "cluster": cluster}
    reading = {
        "encoding": encoding,
        "separator": separator,
        "decimal": decimal,
        "sheet": sheet,
        "on": on,
    }
    reading = {name: value for name, value in reading.items() if value is not None}
    read = _in_logs(scores, data, reading, cluster is not None, direction)
    models, table, joining = with_a_file_each(*read)
    options = Options("scores", drop_missing=drop_missing)
    requested = request(None, models, by, design, options, table, joining, bins)
    requested.columns.update(audit_columns(audited, requested.models, table, joining))
    return Evaluation(study_of(requested, table, joining, checked, memory))
