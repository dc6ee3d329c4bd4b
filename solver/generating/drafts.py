"""A variant in the making: random rows whose classes follow a hidden rule, except for a few that are noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from solver.generating.chance import Chance
from solver.generating.fields import Cell
from solver.generating.mould import Mould
from solver.generating.rules import Aim, Rule, hidden_rule

_ROWS_PER_NOISY_ROW = 7


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    label: int
    is_noise: bool
    class_cell: int  # the label itself, or a number in its bin
    counts: tuple[int, ...]  # the objects of each class that the row stands for


class Question(NamedTuple):
    """A query of the source, which each variant asks with values of its own."""

    fields: tuple[int, ...]
    meets_zero: bool | None = None  # whether it should, where that is required


class Hint(NamedTuple):
    """Where a change is most likely to mend a flaw. Empty means anywhere."""

    rows: Sequence[int] = ()
    fields: Sequence[int] = ()
    query: int | None = None


@dataclass(frozen=True)
class Draft:
    rule: Rule
    rows: tuple[Row, ...]
    queries: tuple[tuple[Cell, ...], ...] = ()


class Drafter:
    def __init__(self, mould: Mould, aim: Aim, questions: Sequence[Question], chance: Chance) -> None:
        self.mould, self.aim, self.questions, self.chance = mould, aim, questions, chance
        self.size = mould.rows + mould.test_rows
        # A counted table may list every combination with every class, and all but one of those break the rule.
        mixed = self.size - self.size // max(2, mould.target.levels) if mould.counts else self.size // 3
        self.most_noise = max(
            1, mould.target.levels - 1, self.size // _ROWS_PER_NOISY_ROW if mould.is_consistent else mixed
        )

    def fresh(self) -> Draft:
        mould, chance = self.mould, self.chance
        columns = [
            field.column(mould.rows, chance) + [field.draw(chance) for _ in range(mould.test_rows)]
            for field in mould.fields
        ]
        cells = list(zip(*columns, strict=True))
        rule, noise = hidden_rule(mould, cells[: mould.rows], self.aim, chance)
        noisy = set(chance.shuffled(range(self.size))[: min(noise, self.most_noise)])
        draft = Draft(rule, tuple(self._row(rule, each, n in noisy) for n, each in enumerate(cells)))
        return replace(draft, queries=tuple(self._query(draft, question) for question in self.questions))

    def changed(self, draft: Draft, hint: Hint) -> Draft:
        """The draft with one small change."""
        chance = self.chance
        if hint.query is not None and hint.rows and chance.one_in(2):
            column = chance.pick(hint.fields)
            return self._given_value(draft, chance.pick(hint.rows), column, draft.queries[hint.query][column])
        if hint.query is not None and not chance.one_in(3):
            queries = list(draft.queries)
            queries[hint.query] = self._query(draft, self.questions[hint.query])
            return replace(draft, queries=tuple(queries))
        rows = list(draft.rows)
        among = hint.rows if hint.rows and not chance.one_in(4) else range(self.size)
        at, other = chance.pick(among), chance.pick(among)
        column = chance.pick(hint.fields if hint.fields and not chance.one_in(4) else range(len(self.mould.fields)))
        row, kind = rows[at], chance.below(10)
        if kind == 0 or (kind < 3 and row.is_noise):
            rows[at] = self._row(draft.rule, row.cells, self._takes_noise(draft) and not row.is_noise)
        elif kind < 4 and self.mould.counts:
            rows[at] = self._row(draft.rule, row.cells, row.is_noise)
        elif kind < 3 or row.cells[column] is None:
            other = chance.below(self.size)
            rows[at] = self._with_cell(draft.rule, row, column, draft.rows[other].cells[column])
            rows[other] = self._with_cell(draft.rule, draft.rows[other], column, row.cells[column])
        else:
            copied = rows[other].cells[column]
            is_copy = kind < 7 and copied not in (None, row.cells[column])
            cell = copied if is_copy else self._another(column, row.cells[column])
            rows[at] = self._with_cell(draft.rule, row, column, cell)
        return replace(draft, rows=tuple(rows))

    def _takes_noise(self, draft: Draft) -> bool:
        return sum(row.is_noise for row in draft.rows) < self.most_noise

    def _given_value(self, draft: Draft, at: int, column: int, cell: Cell) -> Draft:
        """A row takes the query's value and keeps its class, as noise if need be, so that a zero count is filled."""
        old = draft.rows[at]
        row = self._with_cell(draft.rule, old, column, cell)
        if old.is_noise or self._takes_noise(draft):
            row = old._replace(cells=row.cells, is_noise=draft.rule.decide(row.cells) != old.label)
        return replace(draft, rows=(*draft.rows[:at], row, *draft.rows[at + 1 :]))

    def _another(self, column: int, old: Cell) -> int:
        field = self.mould.fields[column]
        if field.is_continuous or field.levels == 1:
            return field.draw(self.chance)
        return field.draw(self.chance, self.chance.pick([n for n in range(field.levels) if n != field.level(old)]))

    def _with_cell(self, rule: Rule, row: Row, column: int, cell: Cell) -> Row:
        cells = (*row.cells[:column], cell, *row.cells[column + 1 :])
        if rule.decide(cells) == rule.decide(row.cells):
            return row._replace(cells=cells)
        return self._row(rule, cells, row.is_noise)

    def _row(self, rule: Rule, cells: tuple[Cell, ...], is_noise: bool) -> Row:
        classes, label = self.mould.target.levels, rule.decide(cells)
        if is_noise and classes > 1:
            label = (label + self.chance.between(1, classes - 1)) % classes
        counts = tuple(self._count(each, each == label) for each in range(classes))
        return Row(cells, label, is_noise, self.mould.target.draw(self.chance, label), counts)

    def _count(self, label: int, is_own: bool) -> int:
        """Near one of the source's counts. With a column for each class, the row's own class gets the most."""
        columns = len(self.mould.count_columns)
        if not columns or not (is_own or (columns > 1 and not self.mould.is_consistent)):
            return int(is_own)
        usual = self.chance.pick(self.mould.counts[label])
        if is_own:
            return self.chance.between(usual if columns > 1 else (usual + 1) // 2, usual + (usual + 1) // 2)
        return self.chance.between(0, usual)

    def _query(self, draft: Draft, question: Question) -> tuple[Cell, ...]:
        """Values that should meet a zero count, or not, as the question wants. The trace has the last word."""
        chance, fields = self.chance, self.mould.fields
        cells: list[Cell] = [None] * len(fields)
        wants_zero = question.meets_zero
        for column in chance.shuffled(question.fields):
            field, levels = fields[column], list[int]()
            if question.meets_zero is not None and not field.is_continuous:
                rows = draft.rows[: self.mould.rows]
                met = {(field.level(row.cells[column]), n) for row in rows for n, c in enumerate(row.counts) if c}
                classes = range(self.mould.target.levels)
                levels = [n for n in range(field.levels) if wants_zero != all((n, c) in met for c in classes)]
                wants_zero = wants_zero and not levels
            is_free = not levels or (question.meets_zero and chance.one_in(8))
            cells[column] = field.draw(chance, None if is_free else chance.pick(levels))
        return tuple(cells)
