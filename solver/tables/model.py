"""A table once it is cleaned and typed: columns of integer codes, and a weight for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from solver.errors import Note
from solver.numerals import plain

Integers = NDArray[np.integer]

MISSING = -1
MISSING_LABEL = "?"

# What a method needs of a table. Under "texts" every predictor stays categorical and as typed;
# under "predictions" the one attribute holds the predictions and shares the target's labels.
Purpose = Literal["attributes", "texts", "predictions"]


@dataclass(frozen=True, eq=False)
class Categorical:
    name: str
    codes: Integers  # a position in `values` for each row, or MISSING
    values: Sequence[str]  # in the order of the conventions; may hold some that no row has
    cuts: tuple[Decimal, ...] = ()  # where numbers were cut, if the values are bins

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)} | {MISSING_LABEL: MISSING}

    def label(self, code: int) -> str:
        return MISSING_LABEL if code == MISSING else self.values[code]


@dataclass(frozen=True, eq=False)
class Numeric:
    name: str
    codes: Integers
    values: Sequence[Decimal]  # distinct and rising

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        return np.array(self.values, dtype=np.float64)

    def label(self, code: int) -> str:
        return MISSING_LABEL if code == MISSING else plain(self.values[code])


Column = Categorical | Numeric


@dataclass(frozen=True, eq=False)
class Table:
    """Rows to learn from, or rows to classify.

    Rows to classify have the training table's attributes, in its order and with its types. Their categorical
    columns, the target too, list the training values first and then any of their own, so codes agree.
    """

    attributes: tuple[Column, ...]
    target: Categorical  # in a training table every class has a row and no code is MISSING
    weights: Integers  # the objects that each row stands for, at least 1
    numbers: Integers  # each row's place among the source's rows, from 1; a row of per-class counts gives several

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def classes(self) -> Sequence[str]:
        return self.target.values

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.attributes}

    @property
    def objects(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def has_missing(self) -> bool:
        return any((column.codes == MISSING).any() for column in self.attributes)

    @property
    def has_numbers(self) -> bool:
        return any(isinstance(column, Numeric) for column in self.attributes)

    @property
    def has_categories(self) -> bool:
        return any(isinstance(column, Categorical) for column in self.attributes)

    def numbers_of(self, rows: "Integers | NDArray[np.bool_]") -> list[int]:
        """The source's numbers of these rows, each once."""
        return list(dict.fromkeys(self.numbers[rows].tolist()))

    def take(self, rows: Integers | list[int]) -> "Table":
        """These rows alone, with every value and class still listed."""
        return Table(
            tuple(replace(column, codes=column.codes[rows]) for column in self.attributes),
            replace(self.target, codes=self.target.codes[rows]),
            self.weights[rows],
            self.numbers[rows],
        )


@dataclass(frozen=True, eq=False)
class Dataset:
    """All that one source gives."""

    training: Table
    test: Table | None = None
    queries: Table | None = None  # the rows that have no class
    source: tuple[Column, ...] = ()  # to print: every column not ignored, in its own order, before bins and counts
    test_source: tuple[Column, ...] = ()  # the same for a test table from another source
    notes: tuple[Note, ...] = ()  # how it was read, for the sheet
    warnings: tuple[str, ...] = ()  # in English, for standard error
