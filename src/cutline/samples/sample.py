"""One model on one set of rows. Each summary is built once, and only when asked for."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial, reduce
from itertools import chain, pairwise
from operator import add, attrgetter
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from cutline import parallel
from cutline.arrays import Array, Floats, Integers, Values, anywhere
from cutline.formulas import Metric, Reads
from cutline.inputs.columns import extent
from cutline.inputs.grouping import UNGROUPED, Grouping
from cutline.inputs.labels import distinct_numbers
from cutline.inputs.rows import Weights
from cutline.storage.ranges import stored_ranking
from cutline.storage.store import Store, Stored
from cutline.summaries.grouped import GroupedRanking, rank_in_order
from cutline.summaries.keys import descending_order, sort_in_threads
from cutline.summaries.ranking import Ranking
from cutline.summaries.rows import BinaryRows, Chosen, Rows, ValueRows
from cutline.summaries.terms import (
    Term,
    grouped_total,
    hashable,
    quantile,
    sorted_quantile,
    term_at,
)

Result = TypeVar("Result")
AnySample = TypeVar("AnySample", bound="Sample")
Made = TypeVar("Made", bound=Rows)
_ROWS = attrgetter("rows")
_ROWS_A_GROUP = 4  # in a block, at least


def members_of(codes: Integers) -> list[Integers]:
    """The rows that hold each code."""
    row_bits, groups = (len(codes) - 1).bit_length(), int(codes.max()) + 1
    keys: Integers = codes.astype(np.uint32 if groups << row_bits < 2**32 else np.uint64)
    keys <<= row_bits
    keys |= np.arange(len(codes), dtype=keys.dtype)
    sort_in_threads(keys)
    edges = keys.searchsorted(np.arange(groups + 1, dtype=keys.dtype) << row_bits)
    order = np.bitwise_and(keys, 2**row_bits - 1, dtype=np.intp, casting="unsafe")
    return [order[a:b] for a, b in pairwise(edges.tolist())]


class _Unsent(dict[Hashable, object]):
    """What is known of stored rows stays behind when work on them is sent to other processes."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return dict, ()


def _scan(work: Callable[..., Result], width: float, every: Sequence[Rows]) -> list[Result]:
    if every[0].pred.ndim == 2:
        width = max(width, every[0].pred.shape[1])
    if groups := every[0].weights.grouping.groups:  # each block's totals have an entry a group
        width = min(width, parallel.BLOCK / (_ROWS_A_GROUP * groups))
    if (length := len(every[0].truth)) * width <= parallel.BLOCK:
        return [work(*every)]
    return parallel.each_block(
        lambda span: work(*(rows.take(span) for rows in every)), length, width
    )


def _whole(sizes: Values) -> Values:
    return sizes.round().astype(np.int64) if np.ndim(sizes) else round(sizes)


class Sample:
    """What every task shares, which is all that regression needs.

    The rows are in memory or in a store. Either way, `scan`, `total` and `derived` work on them,
    and `prototype` and `weights` tell their kind. If the rows are in groups, every size, mean and
    metric is an array with an entry for each group.
    """

    prototype: Rows
    length: int

    def __init__(self, rows: Rows | Stored) -> None:
        self.store: Store | None = None
        self._known: dict[Hashable, Any] = {}
        if isinstance(rows, Stored):
            self.store, self.prototype, self.length = rows
            self._known = _Unsent()
        else:
            self.prototype, self.length = rows, len(rows.truth)
        self.weights = self.prototype.weights
        self.shape = self.weights.grouping.axes  # of a size, a mean or a metric

    if TYPE_CHECKING:  # so that each kind of sample can narrow it
        rows: Rows
    else:

        @property
        def rows(self) -> Rows:
            self.require_rows("This")
            return self.prototype

    def require_rows(self, what: str) -> None:
        if self.store is not None:
            raise self.store.unavailable(what)

    def over(self, rows: Rows | Stored) -> Self:
        """The same model on other rows, knowing nothing of them yet."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        Sample.__init__(other, rows)
        return other

    def take(self, chosen: Chosen) -> Self:
        return self.over(self.rows.take(chosen))

    def grouped(self, grouping: Grouping) -> Self:
        return self.over(self.rows._replace(weights=self.weights._replace(grouping=grouping)))

    def _key_of_parts(self, name: str) -> Hashable:
        """What to remember samples of some of these rows by."""
        return name

    def split(self) -> list[Self]:
        """Each group's rows alone, for what cannot be done for all at once, such as resampling."""
        if (codes := self.weights.grouping.codes) is None:
            return [self]
        return self.remember(
            self._key_of_parts("split"),
            lambda: list(map(self.grouped(UNGROUPED).take, members_of(codes))),
        )

    def narrowed(self, groups: Integers) -> tuple[Self, Integers]:
        """A sample that holds these groups, and the place of each in it.

        Where the rows are in memory, those of the other groups are left out.
        """
        codes, count = self.weights.grouping
        if codes is None or self.store is not None or 2 * len(groups) > count:
            return self, groups
        kept, places = np.unique(groups, return_inverse=True)
        rows = np.flatnonzero(np.isin(np.arange(count), kept)[codes])
        return self.take(rows).grouped(Grouping(kept.searchsorted(codes[rows]), len(kept))), places

    def _chunks(self, others: Sequence["Sample"]) -> Store:
        assert self.store is not None
        return self.store.beside(*(other.store for other in others))

    def derived(
        self, make: Callable[..., Made], *others: "Sample", saved: bool = False
    ) -> Made | Stored:
        """Rows made from these, and from the same rows of any others. `saved` ones are made once."""
        if self.store is None:
            return make(self.rows, *map(_ROWS, others))
        store = self._chunks(others).derive(lambda every: make(*every))
        prototype = make(self.prototype, *(other.prototype for other in others))
        return Stored(store.saved() if saved else store, prototype, self.length)

    def holding(self, values_of: Callable[..., Floats], *others: "Sample") -> "Sample":
        """These rows, with a value that was worked out for each in the place of its prediction."""

        def make(rows: Rows, *rest: Rows) -> ValueRows:
            return ValueRows(rows.truth, values_of(rows, *rest), rows.weights)

        holder = Sample(self.derived(make, *others, saved=True))
        for key in self._known.keys() & {"size", "mass"}:
            holder._known[key] = self._known[key]
        return self.sharing_clusters(holder)

    def sharing_clusters(self, other: AnySample) -> AnySample:
        """The other sample, which has the same rows in the same clusters, so both number them once."""
        if self.clustered:
            other._known["of clusters"] = self._shared()
        return other

    def _shared(self) -> dict[Hashable, Any]:
        return self.remember("of clusters", lambda: {} if self.store is None else _Unsent())

    def _of_clusters(self, key: str, build: Callable[[], Result]) -> Result:
        shared: dict[Hashable, Result] = self._shared()
        if key not in shared:
            shared[key] = build()
        return shared[key]

    def remember(self, key: Hashable, build: Callable[[], Result]) -> Result:
        if key not in self._known:
            self._known[key] = build()
        found: Result = self._known[key]
        return found

    def scan(
        self, work: Callable[..., Result], width: float = 1, *others: "Sample"
    ) -> list[Result]:
        """`work` on each block of rows, and on the same rows of any other models."""
        if self.store is None:
            return _scan(work, width, [self.rows, *map(_ROWS, others)])
        return list(chain.from_iterable(self._chunks(others).map(partial(_scan, work, width))))

    def total(self, work: Callable[..., Result], width: float = 1, *others: "Sample") -> Result:
        """The sum of what `scan` finds."""
        if self.store is None:
            return reduce(add, self.scan(work, width, *others))
        chunks = self._chunks(others)
        total: Result = chunks.total(lambda every: reduce(add, _scan(work, width, every)))
        return total

    def peek(self, work: Callable[..., Result], rows: int) -> Result:
        """`work` on the first few rows."""
        if self.store is None:
            return work(self.rows.take(slice(0, rows)))
        return next(iter(self.store.map(lambda chunk: work(chunk.take(slice(0, rows))))))

    def over_clusters(self, work: Callable[..., Result], *others: "Sample") -> Result:
        """The sum of `work` on samples in memory that each hold whole clusters.

        It gets this sample's rows and the same rows of any others. In a store, those are a chunk.
        """
        if self.store is None:
            return work(self, *others)
        kinds = [sample.over(sample.prototype) for sample in (self, *others)]
        total: Result = self._chunks(others).total(
            lambda every: work(*(kind.over(rows) for kind, rows in zip(kinds, every, strict=True)))
        )
        return total

    def _summed(self, values_of: Callable[[Weights], Floats | None]) -> Values:
        def add_up(rows: Rows) -> Values:
            values, grouping = values_of(rows.weights), rows.weights.grouping
            if values is not None:
                return grouping.total(values)
            assert grouping.codes is not None
            return np.bincount(grouping.codes, minlength=grouping.groups)

        return self.total(add_up)

    def size(self) -> Values:
        """How many rows these stand for."""
        if self.weights.copies is None and not self.shape:
            return self.length
        return self.remember("size", lambda: _whole(self._summed(attrgetter("copies"))))

    def mass(self) -> Values:
        if self.weights.mass is None:
            return self.size()
        return self.remember("mass", lambda: self._summed(attrgetter("mass")))

    def effective_size(self) -> Values:
        """Kish's number of equally weighted rows that would tell as much."""
        return self.mass() / self.squared().mass() * self.mass()

    @property
    def clustered(self) -> bool:
        return self.weights.clusters is not None

    def clusters(self) -> Integers:
        """Each row's cluster, numbered without gaps. One that spans groups is a cluster in each."""

        def build() -> Integers:
            codes, (groups, count) = self.rows.weights.clusters, self.weights.grouping
            assert codes is not None
            codes = distinct_numbers(codes)[0].astype(np.intp)
            if groups is None:
                return codes
            return distinct_numbers(codes * count + groups)[0].astype(np.intp)

        return self._of_clusters("numbers", build)

    def cluster_grouping(self) -> Grouping:
        """The group of each of `clusters`, for totals over them."""
        codes, count = self.weights.grouping
        if codes is None:
            return UNGROUPED

        def build() -> Grouping:
            of_cluster = np.empty(self.clusters().max() + 1, codes.dtype)
            of_cluster[self.clusters()] = codes
            return Grouping(of_cluster, count)

        return self._of_clusters("groups", build)

    def cluster_count(self) -> Values:
        def count(sample: Sample) -> Values:
            if not sample.shape:  # spares a wide number for each row
                assert sample.weights.clusters is not None
                return np.float64(len(distinct_numbers(sample.weights.clusters)[1]))
            return sample.cluster_grouping().total(np.ones(sample.clusters().max() + 1))

        return self._of_clusters("count", lambda: _whole(self.over_clusters(count)))

    def cluster_masses(self) -> Floats:
        return self.remember(
            "cluster masses", lambda: np.bincount(self.clusters(), self.weights.mass).astype(float)
        )

    def folds(self) -> dict[int, Self]:
        """The sample on each fold that it has rows in."""
        codes = self.weights.folds
        if codes is None:
            return {}

        def build() -> dict[int, Self]:
            parts = {
                fold: self.take(rows) for fold, rows in enumerate(members_of(codes)) if len(rows)
            }
            return {fold: part.reweighted(Weights.within_fold) for fold, part in parts.items()}

        return self.remember(self._key_of_parts("folds"), build)

    def distinct_size(self) -> Values:
        """How many rows of evidence: a row that was tested in several splits is one."""
        return (
            self.size() if self.weights.repeats is None else _whole(self._summed(Weights.distinct))
        )

    def plain(self) -> Values:
        """Whether the rows are independent and weigh the same."""
        if self.clustered or not self.weights.sampled:
            return np.full(self.shape, not self.clustered)[()]
        return np.isclose(self.effective_size(), self.size(), rtol=1e-12, atol=0)

    def reweighted(self, change: Callable[[Weights], Weights]) -> Self:
        return self.over(self.derived(lambda rows: rows._replace(weights=change(rows.weights))))

    def squared(self) -> Self:
        """The same rows under their squared weights."""
        if not self.weights.sampled:
            return self
        return self.remember(
            "squared", lambda: self.reweighted(lambda weights: weights.only(weights.squares()))
        )

    def mean(self, term: Callable[..., Term], *arguments: Values) -> Values:
        arguments = hashable(arguments) if self.shape else arguments

        def total(rows: Rows) -> Values:
            values = term_at(rows, term, *arguments)
            return grouped_total(values, rows.weights.mass, rows.weights.grouping)

        return self.remember((term, *arguments), lambda: self.total(total) / self.mass())

    def each_row(self, term: Callable[..., Array]) -> Array:
        first, *rest = self.scan(term)
        return np.concatenate([first, *rest]) if rest else first

    def ascending(self, make: Callable[..., BinaryRows]) -> Ranking:
        """The rows, ranked from the lowest value up. Its scores are the values, negated."""

        def negated(rows: Rows) -> BinaryRows:
            made = make(rows)
            return made._replace(pred=0.0 - made.pred)

        made = self.derived(negated)
        if isinstance(made, Stored):
            return stored_ranking(made, traced=made.prototype.weights.mass is not None)
        order = descending_order(made.pred, *extent(made.pred), made.weights.grouping)
        return rank_in_order(order, made)

    def quantile(self, term: Callable[..., Floats], share: Values) -> Values:
        """`share` may differ by group."""

        def every_row(rows: Rows) -> BinaryRows:
            return BinaryRows(np.ones(len(rows.truth), bool), term(rows), rows.weights)

        def build() -> Values:
            if not anywhere(share != 1):
                return np.max(
                    self.scan(lambda rows: rows.weights.grouping.largest(term(rows)), 2), 0
                )
            if self.store is None and not self.shape:
                return quantile(self.each_row(term), self.weights.mass, share)
            ranking = self.remember(("ascending", term), lambda: self.ascending(every_row))
            if isinstance(ranking, GroupedRanking):
                return 0.0 - ranking.quantiles(share)
            scores, running = ranking.excerpt(np.array([share * ranking.positives]))
            return sorted_quantile(0.0 - scores, running, share)

        return self.remember(("quantile", term, *hashable([share])), build)

    def head_mean(self, term: Callable[..., Floats]) -> Values:
        if self.shape:  # the first rows need not hold every group
            return self.mean(term)
        return self.peek(lambda rows: float(np.add.reduce(term(rows))) / len(rows.truth), 4096)

    def fixed(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        return self.remember((function, *arguments), lambda: function(self, *arguments))

    def suited(self, metric: Metric) -> tuple[Metric, "Sample"]:
        """The formula and the view of these rows that give this metric."""
        return metric.over_values(), self

    @staticmethod
    def observed(rows: Rows) -> Array:
        """Where the task has no truth: each row's score, or NaN if it is not known."""
        return rows.pred

    def summary(self, reads: Reads) -> object:
        return self

    def value(self, metric: Metric) -> Values:
        metric, sample = self.suited(metric)
        value = metric(sample.summary(metric.reads))
        return np.broadcast_to(value, self.shape) if self.shape else float(value)
