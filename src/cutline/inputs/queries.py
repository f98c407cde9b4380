"""Rows that are items of queries, where the query is the unit of everything else."""

from typing import NamedTuple

import numpy as np

from cutline.arrays import Integers
from cutline.errors import InputError
from cutline.inputs.columns import Column
from cutline.inputs.groups import slices_of
from cutline.inputs.rows import Weights
from cutline.text import say


class Queries(NamedTuple):
    codes: Integers  # each row's query
    total: int
    kept: Integers  # the queries that count
    in_input_order: bool = True  # if not, a message cannot point at a row

    def one_each(self, column: Column) -> Column:
        """A column's value for each query that counts. It must not vary within any."""
        example = np.empty(self.total, np.intp)
        example[self.codes[::-1]] = np.arange(len(self.codes))[::-1]
        peers, values = example.take(self.codes), column.values
        varies = values != values.take(peers, axis=0)
        if varies.any() and column.levels is not None:  # 7 and "7.0" are one value
            values = slices_of([column]).codes
            varies = values != values.take(peers)
        if (missing := column.missing()) is not None:
            varies = (varies & ~missing) | (missing != missing.take(peers))
        if varies.any():
            where = (
                say(", first at {place}", place=column.place(int(varies.argmax())))
                if self.in_input_order
                else ""
            )
            raise InputError(
                "{column} varies within a query{where}. A ranking is judged by whole queries, so "
                "it needs one value for all the rows of each.",
                column=column.name,
                where=where,
            )
        return column.take(example[self.kept])

    def weights(self, of_rows: Weights) -> Weights:
        if of_rows.copies is not None:
            raise InputError(
                "With query= (--query), count= (--count) could repeat an item or a whole query."
                " Repeat the items' rows, or weigh the queries with weight= (--weight)."
            )
        if of_rows.mass is None:
            return of_rows
        return of_rows._replace(mass=self.one_each(Column("weight", of_rows.mass)).values)
