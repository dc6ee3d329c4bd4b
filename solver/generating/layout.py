"""A draft written out as the cells of a table."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solver.generating.chance import digest
from solver.generating.drafts import Draft
from solver.generating.fields import Cell, Field
from solver.generating.mould import Mould
from solver.numerals import is_number

_FEW_COMBINATIONS = 4


class Layout(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    queries: list[dict[str, str]]
    order: list[int]  # each row's position in the draft
    fingerprint: str  # the same for the same rows in any order

    def csv(self) -> str:
        return as_csv([self.header, *self.rows])


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    """A space keeps a spreadsheet from taking a label for a formula, and is dropped when the table is read."""
    return f" {cell}" if len(cell) > 1 and cell[0] in "=+-@" and not is_number(cell) else cell


def lay_out(draft: Draft, mould: Mould) -> Layout:
    """Classes and values first appear in the source's order, so the bare table is solved just as its key is."""
    order = [*_classes_in_order(draft, mould), *range(mould.rows, len(draft.rows))]
    rows = [draft.rows[position] for position in order]
    columns = {mould.target.name: [mould.target.text(row.class_cell) for row in rows]}
    queries: list[dict[str, str]] = [{} for _ in draft.queries]
    for position, field in enumerate(mould.fields):
        cells = [row.cells[position] for row in rows] + [query[position] for query in draft.queries]
        # Renaming fixes the first row, which a table with very few possible rows cannot afford.
        is_spared = mould.error_share is not None or (field.levels == 2 and mould.combinations <= _FEW_COMBINATIONS)
        renamed = cells if is_spared else _by_appearance(field, cells)
        columns[field.name] = [field.text(cell) for cell in renamed[: len(rows)]]
        for query, cell in zip(queries, renamed[len(rows) :], strict=True):
            query |= {} if cell is None else {field.name: field.text(cell)}
    for name in mould.count_columns:
        if len(mould.count_columns) == 1:
            columns[name] = [str(sum(row.counts)) for row in rows]
        else:
            own = [level for level, label in enumerate(mould.target.labels) if label == name]
            columns[name] = [str(sum(row.counts[level] for level in own)) for row in rows]
    drawn = _rows(columns[name] for name in mould.names if name in columns)
    header = ["" if name in mould.unheaded else name for name in mould.names]
    columns |= mould.row_labels
    return Layout(header, _rows(columns[name] for name in mould.names), queries, order, digest(sorted(drawn))[:16])


def _rows(columns: Iterable[Sequence[str]]) -> list[list[str]]:
    return list(map(list, zip(*columns, strict=True)))


def _classes_in_order(draft: Draft, mould: Mould) -> list[int]:
    waiting, order, seen = list(range(mould.rows)), [], 0
    while waiting and seen < mould.target.levels:
        position = next((each for each in waiting if draft.rows[each].label <= seen), waiting[0])
        seen = max(seen, draft.rows[position].label + 1)
        waiting.remove(position)
        order.append(position)
    return order + waiting


def _by_appearance(field: Field, cells: list[Cell]) -> list[Cell]:
    if not field.labels:
        return cells
    first_seen = dict.fromkeys(cell for cell in cells if cell is not None)
    codes: dict[Cell, Cell] = {cell: code for code, cell in enumerate(first_seen)}
    return [codes.get(cell) for cell in cells]
