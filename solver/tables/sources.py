"""From any source to the table that it holds, as text."""

from dataclasses import replace
from os import PathLike
from typing import NamedTuple

from solver.errors import SolverError
from solver.options.groups import Reading
from solver.tables.delimited import read_delimited
from solver.tables.files import decode, name_of, plain_lines, read_bytes, read_text
from solver.tables.grid import Grid
from solver.tables.layout import find_table
from solver.tables.records import read_frame, read_records

__all__ = ["Text", "read_grid", "read_text"]


class Text(NamedTuple):
    """A table that is typed out in place."""

    content: str
    name: str


def read_grid(source: object, reading: Reading) -> Grid:
    """`source` is a path, "-" for standard input, a `Text`, a list of dicts, a data frame or a `Grid`."""
    if isinstance(source, Grid):
        return source
    if isinstance(source, Text):
        return _from_text(plain_lines(source.content), source.name, reading)
    if isinstance(source, str | PathLike):
        name = name_of(source)
        text, warnings = decode(read_bytes(source), reading.encoding, name)
        grid = _from_text(text, name, reading)
        return replace(grid, warnings=warnings + grid.warnings)
    if isinstance(source, list | tuple):
        return read_records(source)
    if hasattr(source, "columns"):
        return read_frame(source)
    raise SolverError(f"A table is a path, a list of dicts or a data frame, not {type(source).__name__}.")


def _from_text(text: str, name: str, reading: Reading) -> Grid:
    return find_table(read_delimited(text, name), reading.header)
