"""Keys, and the names that are printed from them."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from solver.numerals import plain
from solver.spelling import quote
from solver.tables.counting import Condition, Path


class Term(NamedTuple):
    kind: Literal["attribute", "class", "word", "row", "symbol"]
    text: str


Part = Term | Condition
Alternative = Part | Decimal  # what a choice is between: a class, an attribute, a two-way split or a threshold

D = Term("symbol", "D")  # all the training rows
X = Term("symbol", "x")  # the query


class Key(NamedTuple):
    """`quantity(of | given; at)`, as in `H(D|Wind; Outlook=Sunny)`."""

    quantity: str
    of: tuple[Part, ...] = ()
    given: tuple[Part, ...] = ()
    at: Path = ()

    @property
    def name(self) -> str:
        of, given, at = (", ".join(map(_spelt, parts)) for parts in (self.of, self.given, self.at))
        inside = of + (f"|{given}" if given else "") + (f"; {at}" if at else "")
        return f"{self.quantity}({inside})" if inside else self.quantity


def attribute(name: str) -> Term:
    return Term("attribute", name)


def class_(label: str) -> Term:
    return Term("class", label)


def word(text: str) -> Term:
    return Term("word", text)


def row(number: int) -> Term:
    return Term("row", str(number))


def of_node(quantity: str, path: Path) -> Key:
    """`H(D)` at the root and `H(path)` below it."""
    return Key(quantity, path or (D,))


def node_of(key: Key) -> Path | None:
    """The path in a key made by `of_node`; None for any other key."""
    if key.given or key.at or not key.of:
        return None
    return () if key.of == (D,) else as_path(key.of)


def as_path(parts: tuple[Part, ...]) -> Path | None:
    conditions = tuple(part for part in parts if isinstance(part, Condition))
    return conditions if len(conditions) == len(parts) else None


def count(path: Path = (), label: str | None = None) -> Key:
    """`N(path, C)`: the objects that meet the conditions, of one class or of all."""
    return Key("N", path if label is None else (*path, class_(label)))


def probability(of: Part, *given: Part) -> Key:
    return Key("P", (of,), given)


def label_of(alternative: Alternative) -> str:
    """An alternative as JSON and the API give it."""
    if isinstance(alternative, Decimal):
        return plain(alternative)
    return alternative.text if isinstance(alternative, Term) else _spelt(alternative)


def _member(value: str) -> str:
    """A brace without its partner would end the subset early."""
    is_stray = re.search(r"[{}]", re.sub(r"\{[^{}]*\}", "", value))
    return f'"{value}"' if is_stray and quote(value) == value else quote(value)


def _spelt(part: Part) -> str:
    if isinstance(part, Term):
        if part.kind == "row":
            return f"#{part.text}"
        return '"x"' if part.kind in ("class", "word") and part.text == "x" else quote(part.text)
    name, relation, value = part
    if relation == "any":
        return f"{quote(name)}=*"
    if isinstance(value, tuple):
        return f"{quote(name)} in {{{','.join(map(_member, value))}}}"
    return f"{quote(name)}{relation}{plain(value) if isinstance(value, Decimal) else quote(value)}"
