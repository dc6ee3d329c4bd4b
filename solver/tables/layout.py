"""Finding the table among a source's cells: its header, its columns and its last row."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from solver.errors import Note, SolverError
from solver.numerals import is_number
from solver.tables.cells import EMPTY, Cells
from solver.tables.grid import BLANKS, Grid
from solver.tables.header import data_like, refuse_data_as_header
from solver.tables.limits import MAX_COLUMNS, too_wide
from solver.tables.model import Integers

Flags = NDArray[np.bool_]

_SAMPLE_ROWS = 300
_TOTALS = frozenset({"total", "totals", "grand total", "sum", "σ", "всього", "усього", "разом", "всего", "итого"})


def find_table(cells: Cells, header: bool | None) -> Grid:
    """`header` is the user's word on the first row, if they gave it."""
    written = np.flatnonzero(cells.filled)
    if not len(written):
        raise SolverError(f"{cells.name} is empty. It needs a row of headings and a row for each object.")
    if cells.filled.max() > MAX_COLUMNS:
        raise too_wide(cells.name)
    sample = written[:_SAMPLE_ROWS]
    block = cells.block(sample, int(cells.widths[sample].max()))
    core = _core_columns(block != EMPTY, cells.widths[sample])
    start = _first_row(cells, sample, block[:, core], header)
    top = int(sample[start])
    rows = written[start + (header is not False) :]
    positions = _columns(cells, top, rows, core, header)

    filled = sum(((cells.column(position, rows) != EMPTY) for position in positions), np.zeros(len(rows), np.int32))
    beside = cells.filled[rows] > filled
    _refuse_long_rows(cells, top, rows[beside], positions)
    rows, filled = rows[filled > 0], filled[filled > 0]
    end, warnings = _end(cells, top, rows, filled, positions)
    if not end:
        raise SolverError(f"{cells.place(top)}: there are no rows under this one. A table needs a row for each object.")
    _refuse_short_rows(cells, top, rows[:end], positions)

    first = cells.row(top) + [""] * positions[-1]
    headings = [f"A{n}" if header is False else str(first[position]) for n, position in enumerate(positions, 1)]
    grid = Grid.from_cells(cells, headings, rows[:end], positions)
    if header is None:
        refuse_data_as_header(grid, cells.place(top))
    skipped = {"above": start > 0, "beside": beside.any(), "below": end < len(rows)}
    notes = tuple(Note(f"reading.skipped-{side}") for side, found in skipped.items() if found)
    return replace(grid, notes=notes, warnings=warnings)


def _runs(flags: Flags) -> list[list[int]]:
    """The positions of each stretch of true flags."""
    return [list(run) for flag, run in groupby(range(len(flags)), flags.tolist().__getitem__) if flag]


def _core_columns(filled: Flags, widths: Integers) -> list[int]:
    """Neighbouring well-filled columns that surely belong to the table."""
    several = filled.sum(axis=1) > 1
    steady = several[1:] & several[:-1] & (widths[1:] == widths[:-1])
    if steady.any():
        filled = filled[several & (widths == np.bincount(widths[1:][steady]).argmax())]
    heights = filled.sum(axis=0)
    runs = _runs(heights * 3 > heights.max())
    largest = max(heights[run].sum() for run in runs)
    core = next(run for run in runs if heights[run].sum() * 3 >= largest)
    return core if len(core) > 1 else [position for run in runs for position in run]


def _first_row(cells: Cells, sample: Integers, block: Integers, header: bool | None) -> int:
    """Where in `sample` the titles end."""
    filled, width = (block != EMPTY).sum(axis=1), block.shape[1]
    solid = filled * 2 > width
    if header is False:
        return int(np.argmax(solid))

    def likeness(row: int) -> int:
        texts = [[cells.texts[code] for code in column] for column in block[row:].T.tolist()]
        return sum(data_like(first, rest) for first, *rest in texts)

    full = np.flatnonzero(filled == filled.max())
    # A title may hold as many separators as the header. It then stands apart, and the next full row is no data.
    start = int(full[0])
    apart = width > 1 and len(full) > 3 and sample[full[1]] - sample[start] > 1 == sample[full[2]] - sample[full[1]]
    if apart and not likeness(start) and not likeness(full[1]) and likeness(full[2]) * 2 >= width:
        return int(full[1])
    # The header may have an empty cell, most often in the corner.
    if start and filled[start - 1] == width - 1 and block[start - 1, 0] == EMPTY and (width > 2 or likeness(start)):
        return start - 1
    while start and solid[start - 1] and likeness(start):
        start -= 1
    return start


def _columns(cells: Cells, top: int, rows: Integers, core: list[int], header: bool | None) -> list[int]:
    """The core, its neighbours, and what stands past an empty column if it keeps to the same rows."""
    sample = np.append(top, rows[rows > top][:_SAMPLE_ROWS])
    filled = cells.block(sample, max(int(cells.widths[top]), core[-1] + 1)) != EMPTY
    inside = filled[:, core[0] : core[0] + 2].any(axis=1) | (filled[:, core].sum(axis=1) * 2 > len(core))
    used = filled[0] | (filled[inside].sum(axis=0) * 2 > inside.sum())
    if header is not False:
        used[cells.widths[top] :] = False
    for position in np.flatnonzero(~used[: core[-1]]).tolist():
        used[position] = position > core[0] and cells.column(position, rows).any()
    whole = filled[:, core].all(axis=1)
    positions = []
    for run in _runs(used):
        present = filled[:, run].any(axis=1)
        aligned = filled[0, run].all() and present[whole].sum() * 4 >= whole.sum() * 3 and not present[~inside].any()
        if aligned or run[0] <= core[0] <= run[-1]:
            positions += run
    return positions or core


def _refuse_long_rows(cells: Cells, top: int, rows: Integers, positions: list[int]) -> None:
    """A cell that the header has no place for. Past an empty cell it is a note instead."""
    spilt = rows[(cells.widths[rows] > cells.widths[top]) & (cells.column(positions[-1] + 1, rows) != EMPTY)]
    if len(spilt):
        # Text that stands apart, under the table, may hold any number of separators.
        gaps = top + np.flatnonzero(cells.filled[top:] == 0)
        for row in spilt[:_SAMPLE_ROWS].tolist():
            if not (gaps < row).any() or _resembles(cells, row, top, positions):
                raise SolverError(
                    f"{cells.place(row)}: this row has {cells.widths[row]} cells, and the first row has "
                    f"{cells.widths[top]}. Delete the extra cell, give its column a heading, or put a cell that "
                    "holds the separator in double quotes."
                )


def _resembles(cells: Cells, row: int, top: int, positions: list[int]) -> bool:
    above = np.arange(top + 1, min(row, top + _SAMPLE_ROWS))
    known = {cells.texts[code] for code in cells.block(above, positions[-1] + 1).ravel().tolist()}
    return any(text and (text in known or is_number(text)) for text in cells.row(row))


def _refuse_short_rows(cells: Cells, top: int, rows: Integers, positions: list[int]) -> None:
    """A row that stops early has lost a cell, but which? Only queries, at the end, may leave out their last."""
    widths = cells.widths[rows]
    needed = min(positions[-1] + 1, int(np.sort(widths)[len(widths) // 2]))
    short = widths < needed
    trailing = np.logical_and.accumulate(short[::-1])[::-1]
    if len(wrong := rows[short & ~(trailing & (widths == needed - 1))]):
        raise SolverError(
            f"{cells.place(wrong[0])}: this row has only {cells.widths[wrong[0]]} of {needed} cells. "
            "Write ? for each missing one, or delete the row."
        )
    if needed <= positions[-1] and (widths <= positions[-1]).all() and len(positions) > 1:
        raise SolverError(
            f"{cells.place(top)}: there are more headings than any row has cells. "
            "Delete the extra heading, or put one that holds the separator in double quotes."
        )


def _familiar(cells: Cells, rows: Integers, known: Integers, positions: list[int]) -> Integers:
    """How many cells of each row are numbers, or stand in another of the `known` rows of their column."""
    familiar = np.zeros(len(rows), np.int32)
    own = np.isin(rows, known)
    for position in positions:
        codes, seen = cells.column(position, rows), np.sort(cells.column(position, known))
        recurs = np.searchsorted(seen, codes, "right") - np.searchsorted(seen, codes) > own
        recurs[~recurs] = [is_number(cells.texts[code]) for code in codes[~recurs].tolist()]
        familiar += recurs & (codes != EMPTY)
    return familiar


def _end(cells: Cells, top: int, rows: Integers, filled: Integers, positions: list[int]) -> tuple[int, tuple[str, ...]]:
    """How many of `rows` are the table's, and a warning if another table follows."""
    width, end = len(positions), len(rows)
    if width == 1 or not end:
        return end, ()
    solid = filled * 2 > width
    fits = solid & (cells.widths[rows] == cells.widths[top])
    warnings: tuple[str, ...] = ()
    if len(starts := np.flatnonzero(np.diff(rows) > 1) + 1):
        # After an empty row the table goes on, unless what follows is text or has a header of its own.
        could_be_header = (np.diff(starts, append=end) > 2) & (starts > 2)
        query = (width == 2) & (cells.unit == "line") & (cells.widths[rows[starts]] == cells.widths[top])
        doubtful = starts[(~fits[starts] & ~query) | (could_be_header & solid[starts])]
        foreign = doubtful[_familiar(cells, rows[doubtful], rows[fits], positions) == 0]
        end = int(foreign[0]) if len(foreign) else end
    if len(later := rows[end:][fits[end:]]):
        if _familiar(cells, later[:1], rows[:end], positions)[0] * 2 > width:
            raise SolverError(
                f"{cells.place(rows[end])}: this text interrupts the table, whose rows go on below it. "
                "Delete the text, or the rows that follow."
            )
        warnings = (f"{cells.place(rows[end])}: the table ends above this; what follows was not read.",)
    for _ in range(_SAMPLE_ROWS):
        if end < 2 or not _is_footer(cells, rows[:end], int(filled[end - 1]), positions):
            break
        end -= 1
    return end, warnings


def _is_footer(cells: Cells, rows: Integers, filled: int, positions: list[int]) -> bool:
    """Whether the last of `rows` is a remark or a row of totals."""
    texts = cells.row(rows[-1])
    position = next(position for position in positions if texts[position])
    others = [text for text in texts[position + 1 : positions[-1] + 1] if text not in BLANKS]
    total = texts[position].casefold().rstrip(":") in _TOTALS and all(map(is_number, others))
    remark = filled == 1 and position == positions[0] and (len(positions) > 2 or len(texts) == 1)
    if not (total or remark):
        return False
    codes = cells.column(position, rows)
    return not (codes[:-1] == codes[-1]).any() and not (is_number(texts[position]) and len(positions) == 2)
