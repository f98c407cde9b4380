"""Predictions files, as people save them, become columns. docs/files.md gives the rules."""

from collections.abc import Mapping

from cutline.errors import InputError
from cutline.inputs.files.join import read_joined
from cutline.inputs.files.numbers import interpret
from cutline.inputs.files.options import FileOptions
from cutline.inputs.files.parts import Parts
from cutline.inputs.files.paths import Source, input_paths
from cutline.inputs.files.strays import check_no_totals, check_single_header
from cutline.inputs.table import Role, Table

__all__ = ["FileOptions", "column_names", "input_paths", "read_table"]


def read_table(
    source: Source, wanted: Mapping[str, Role], options: FileOptions, truth: str | None = None
) -> Table:
    """The wanted columns. The one named by `truth` comes from the truth file, if there is one."""
    if options.truth_file is not None and options.on is not None:
        table = read_joined(source, options.truth_file, options.on, wanted, truth, options)
    elif options.truth_file is None and options.on is None:
        table = interpret(Parts(source, wanted, options).read(wanted), wanted, options.decimal)
    else:
        raise InputError(
            "To join two files, pass both truth_file= (--truth-file) and on= (--on), "
            "the id column that they share."
        )
    check_single_header(table)
    check_no_totals(table, [name for name, role in wanted.items() if role is Role.EITHER])
    return table


def column_names(source: Source, options: FileOptions) -> list[str]:
    """The named columns of the source, then those that only the truth file has."""
    sources = [source] if options.truth_file is None else [source, options.truth_file]
    names = (name.strip() for each in sources for name in Parts(each, (), options).names)
    return list(dict.fromkeys(filter(None, names)))
