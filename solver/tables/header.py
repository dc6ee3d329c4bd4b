"""Telling a row of headings from a row of data."""

from collections.abc import Sequence

from solver.errors import SolverError
from solver.numerals import is_number
from solver.tables.grid import BLANKS, Grid

_TEXTS_COMPARED = 2_000
_WORDS_IN_A_TEXT = 3


def data_like(cell: str, below: Sequence[str]) -> bool:
    """Whether a cell recurs in its column, or is a number above numbers."""
    if not cell:
        return False
    some = [text for text in below[:_TEXTS_COMPARED] if text not in BLANKS]
    if cell in below:
        return True
    return is_number(cell) and sum(map(is_number, some)) * 2 > len(some)


def refuse_data_as_header(grid: Grid, place: str) -> None:
    pairs = list(zip(grid.header, grid.columns, strict=True))
    alike = [heading for heading, column in pairs if data_like(heading, column.texts)]
    # Texts never recur, so in a table of texts the class alone can tell.
    texts = len(pairs) == 2 and any(
        heading not in alike and len(heading.split()) >= _WORDS_IN_A_TEXT and len(column.texts) == len(grid)
        for heading, column in pairs
    )
    if len(alike) + texts > len(pairs) / 2 and alike:
        raise SolverError(
            f'{place}: this row looks like data, not like headings: "{alike[0]}" is like the cells below it. '
            "Add --no-header if it is data, or --header if it names the columns; if the headings are repeated "
            "further down, delete them there."
        )
