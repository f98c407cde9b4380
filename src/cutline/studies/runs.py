"""From judgments and runs to a dataset with a row for each query."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from cutline.arrays import Integers
from cutline.errors import InputError, listing, quote
from cutline.inputs.columns import Column, Key
from cutline.inputs.files import input_paths
from cutline.inputs.files.paths import Source
from cutline.inputs.files.trec import QRELS, RUN, Entries, read_entries
from cutline.inputs.grouping import Grouping
from cutline.inputs.labels import id_key
from cutline.inputs.sources import files_of, gather
from cutline.studies.dataset import Dataset, assemble
from cutline.studies.further import FurtherColumns
from cutline.studies.request import Request
from cutline.summaries.queries import Measures, RankedLists
from cutline.text import say


class Judgments:
    """A qrels file's queries that have a relevant document, numbered in the order of their ids."""

    def __init__(self, qrels: Entries) -> None:
        self.name, self.judged = qrels.name, qrels.rows["query"].unique().sort()
        relevant = qrels.rows.filter(pl.col("relevance") > 0)
        if relevant.is_empty():
            raise InputError(
                "{name} has no relevance above 0, so no document is relevant.", name=self.name
            )
        self.queries = relevant.group_by("query").len().sort("query")
        self._relevant = self._coded(relevant).with_row_index("judgment")
        self._documents = qrels.rows["document"]

    def _coded(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows of the queries that count, with each query's number."""
        code = pl.col("query").cast(pl.Enum(self.queries["query"]), strict=False).to_physical()
        return rows.with_columns(code=code).drop("query").drop_nulls("code")

    def lists(self, run: Entries) -> RankedLists:
        """What the run retrieved, and the relevant documents that it missed.

        No other run has a part in it, so a run's values are the same whatever it is compared with.
        """
        found = self._coded(run.rows.drop("rank"))
        found = found.join(self._relevant, on=["code", "document"], how="left")
        missed = self._relevant.join(found.drop_nulls("judgment"), on="judgment", how="anti")
        items = pl.concat([found, missed], how="diagonal")
        relevance = items["relevance"].fill_null(0).to_numpy()
        scores, codes = items["score"].fill_null(-np.inf).to_numpy(), items["code"].to_numpy()
        # An AUC needs an irrelevant document. Where none was retrieved, one is left in the corpus.
        count = len(self.queries)
        lacking = np.flatnonzero(np.bincount(codes[relevance == 0], minlength=count) == 0)
        return RankedLists(
            np.append(relevance, np.zeros(len(lacking))),
            np.append(scores, np.full(len(lacking), -np.inf)),
            Grouping(np.append(codes, lacking), count),
        )

    def notes_on(self, run: Entries, model: str) -> list[str]:
        """Where a run and the judgments do not meet. With no query in common, it is refused."""
        rank, score = pl.col("rank"), pl.col("score")
        falls = score.get(rank.arg_min()) > score.get(rank.arg_max())
        answered = run.rows.group_by("query").agg(
            falls=pl.when(rank.min() < rank.max()).then(falls)
        )
        ids = answered["query"].sort()
        unjudged = len(ids) - ids.is_in(self.judged.implode()).sum()
        if unjudged == len(ids):
            raise InputError(
                "{run} and {name} have no query in common. One has {ids} and the other {judged}. "
                "Ids must be spelled alike.",
                run=run.name,
                name=self.name,
                ids=listing(ids, 3),
                judged=listing(self.judged, 3),
            )
        notes: list[str] = []
        if omitted := len(self.queries) - ids.is_in(self.queries["query"].implode()).sum():
            notes.append(
                say(
                    "Judged queries that {model} omits, which score 0: {count:,}.",
                    model=model,
                    count=omitted,
                )
            )
        if unjudged:
            notes.append(
                say(
                    "Queries of {model} left out for having no judgments: {count:,}.",
                    model=model,
                    count=unjudged,
                )
            )
        if not run.rows["document"].is_in(self._documents.implode()).any():
            notes.append(
                say(
                    "No document of {model} was judged. Check that the ids are spelled alike.",
                    model=model,
                )
            )
        if (~answered["falls"]).sum() > answered["falls"].sum():
            notes.append(
                say(
                    "In most queries of {model}, scores do not fall as ranks rise. Only the scores"
                    " are read, the highest first.",
                    model=model,
                )
            )
        return notes


def _rows_of(queries: pl.Series, ids: Column) -> Integers:
    """Each query's row in a table that describes the queries."""
    if (missing := ids.missing()) is not None:
        raise ids.refusal(missing, "that is missing", "Give every row its query's id.")
    values = ids.values.tolist()
    keys = list(map(id_key, map(ids.levels.__getitem__, values) if ids.levels else values))
    row_of = {key: row for row, key in enumerate(keys)}
    if len(row_of) < len(keys):
        repeated = next(key for row, key in enumerate(keys) if row_of[key] != row)
        raise InputError(
            "{ids} holds {repeated} twice. Keep one row for each query.",
            ids=ids.name,
            repeated=quote(repeated),
        )
    if absent := [query for query in queries if id_key(query) not in row_of]:
        raise InputError(
            "{ids} lacks {n_absent:,} of the judged queries: {absent}. Add a row for each.",
            ids=ids.name,
            n_absent=len(absent),
            absent=listing(absent, 6),
        )
    return np.array([row_of[id_key(query)] for query in queries])


def dataset_of_runs(
    qrels: Source,
    runs: Mapping[str, Source],
    request: Request,
    data: object,
    encoding: str | None,
) -> Dataset:
    """`request` names the columns of `data` that hold the queries' ids, slices, weights and clusters."""
    judgments = Judgments(read_entries(qrels, QRELS, encoding))
    queries = judgments.queries
    notes: list[str] = []
    if empty := len(judgments.judged) - len(queries):
        notes.append(say("Queries left out for having no relevant item: {count:,}.", count=empty))

    columns: dict[Key, Column] = {"truth": Column("relevance", queries["len"].to_numpy())}
    columns |= {("pred", model): Column(model, np.arange(len(queries))) for model in runs}
    if data is not None:
        named = {key: name for key, name in request.columns.items() if key not in columns}
        described = gather(named, data, {}, request.bins)[0]
        rows = _rows_of(queries["query"], ids := described.pop("query"))
        columns |= {key: column.take(rows) for key, column in described.items()}
    dataset = assemble(request, request.grouped(columns))
    if data is not None:
        kept = rows if dataset.positions is None else rows[dataset.positions]
        more = FurtherColumns(data, {}, data, len(ids), kept, named, None)
        dataset = dataset._replace(positions=kept, more=more)

    predictions = {}
    for model, source in runs.items():
        run = read_entries(source, RUN, encoding)
        notes += judgments.notes_on(run, model)
        measures = Measures(judgments.lists(run).measure)
        predictions[model] = dataset.predictions[model]._replace(measures=measures)
    files = (path.absolute() for source in (qrels, *runs.values()) for path in input_paths(source))
    return dataset._replace(
        predictions=predictions,
        notes=(*notes, *dataset.notes),
        source=judgments.name,
        files=(*files, *files_of(data, {})),
    )
