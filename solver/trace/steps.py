"""What a trace is made of: steps that work out a number, and choices between alternatives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import sympy

from solver.exact.arithmetic import Exact, expression
from solver.trace.formulas import Formula
from solver.trace.keys import Alternative, Key, label_of


@dataclass(frozen=True, repr=False)
class Step:
    key: Key
    formula: Formula
    exact: "Exact | None"  # None where the number is undefined

    @property
    def name(self) -> str:
        return self.key.name

    @cached_property
    def value(self) -> sympy.Expr:
        """The number as a SymPy expression; `nan` where it is undefined."""
        return sympy.nan if self.exact is None else expression(self.exact)

    def __repr__(self) -> str:
        return f"<Step {self.name}>"


@dataclass(frozen=True, repr=False)
class Choice:
    key: Key
    winners: tuple[Alternative, ...]  # empty where the choice is undefined
    chosen: Alternative | None  # the first winner, unless it was chosen by hand
    by_hand: bool = False
    lowest_wins: bool = False
    # On request, since a numeric column can offer a million thresholds.
    list_candidates: Callable[[], Mapping[Alternative, Key]] = field(default=dict, compare=False)

    @property
    def name(self) -> str:
        return self.key.name

    @cached_property
    def candidates(self) -> Mapping[Alternative, Key]:
        """Each alternative, with the key of the number that it is judged by."""
        return self.list_candidates()

    @property
    def value(self) -> str | None:
        return None if self.chosen is None else label_of(self.chosen)

    @property
    def tied(self) -> list[str]:
        return [label_of(winner) for winner in self.winners]

    def __repr__(self) -> str:
        return f"<Choice {self.name} = {self.value}>"
