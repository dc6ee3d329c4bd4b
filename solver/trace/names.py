"""Names read back into keys.

A piece of a name can be a class, an attribute, a condition, a bare value or a word. Every reading is tried, the
likeliest first, and the first that the method knows is taken.
"""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, Protocol

from solver.numerals import read_decimal
from solver.spelling import find, split_outside, suggest, tidy, unquote
from solver.tables.counting import Condition
from solver.tables.model import MISSING_LABEL, Categorical, Column, Table
from solver.trace import keys
from solver.trace.keys import Alternative, Key, Part, Term
from solver.trace.steps import Choice, Step
from solver.trace.work import UnknownNameError

_MOST_READINGS = 256
_SUBSET = re.compile(r'(?:\sin|∈)\s*\{(?>"[^"]*"|\{[^{}]*\}|.)*?\}(?=\s*(?:[,;|]|$))')
_RELATION = re.compile(r"<=|≤|⩽|>=|≥|[=<>∈]|\sin(?=\s*\{)")
_RELATIONS: Mapping[str, Literal["=", "<=", ">", "in"]] = {
    "=": "=",
    **dict.fromkeys(["<=", "≤", "⩽", "<"], "<="),
    **dict.fromkeys([">", ">=", "≥"], ">"),
    **dict.fromkeys(["∈", "in"], "in"),
}
_HIDDEN = {",": "\x01", ";": "\x02", "|": "\x03"}  # `tidy` has removed these characters from the text
_HIDE, _SHOW = str.maketrans(_HIDDEN), str.maketrans({hidden: mark for mark, hidden in _HIDDEN.items()})


class AmbiguousNameError(UnknownNameError):
    def __init__(self, text: str, meanings: Sequence[Key]) -> None:
        super().__init__(f"{text} could mean {' or '.join(key.name for key in meanings)}. Write one of those.")
        self.meanings = meanings


class Named(Protocol):
    """What a name is read against."""

    @property
    def table(self) -> Table: ...

    @property
    def quantities(self) -> Collection[str]: ...

    @property
    def words(self) -> Collection[str]: ...

    def normal(self, key: Key) -> Key: ...

    def get(self, key: Key) -> Step | Choice | None: ...


class Spelt(NamedTuple):
    """A name cut into its pieces, which are still text."""

    quantity: str
    of: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    at: tuple[str, ...] = ()


def split_name(text: str) -> Spelt:
    match = re.fullmatch(r"([^()]+?)\s*(?:\((.*)\))?", tidy(text))
    if match is None:
        raise UnknownNameError(f'"{text}" is not a name such as H(D), Gain(A) or P(A=v|C).')
    inside = _SUBSET.sub(lambda subset: subset[0].translate(_HIDE), match[2] or "")
    head, *at = split_outside(inside, ";", "()")
    of, *given = split_outside(head, "|", "()")
    return Spelt(match[1], *(_pieces(",".join(group)) for group in ([of], given, at)))


def _pieces(text: str) -> tuple[str, ...]:
    return tuple(piece.translate(_SHOW).strip() for piece in split_outside(text, ",", "()") if piece.strip())


def read_name(text: str, method: Named) -> Key:
    return resolve(split_name(text), method)


def resolve(spelt: Spelt, method: Named) -> Key:
    """The key that a name stands for, in the method's own spelling."""
    quantity = find(spelt.quantity, method.quantities)
    if quantity is None:
        raise UnknownNameError(f'There is no quantity "{spelt.quantity}". {suggest(spelt.quantity, method.quantities)}')
    for pieces in dict.fromkeys([spelt[1:], tuple(map(with_decimal_commas, spelt[1:]))]):
        ranked = _ranked_keys(quantity, pieces, method)
        for _, equals in itertools.groupby(ranked, key=lambda entry: entry[0]):
            known = list(dict.fromkeys(key for _, key in equals if method.get(key) is not None))
            if len(known) > 1:
                raise AmbiguousNameError(_text_of(spelt), known)
            if known:
                return known[0]
    unread = next((piece for group in spelt[1:] for piece in group if not readings(piece, method)), None)
    reason = f' "{unread}" is not in the table. {suggest(unread, _labels(method.table))}' if unread else ""
    raise UnknownNameError(f"{_text_of(spelt)} is no quantity of this problem.{reason}")


def _text_of(spelt: Spelt) -> str:
    of, given, at = (", ".join(group) for group in spelt[1:])
    inside = of + (f"|{given}" if given else "") + (f"; {at}" if at else "")
    return f"{spelt.quantity}({inside})" if inside else spelt.quantity


def _labels(table: Table) -> list[str]:
    categorical = [column for column in table.attributes if isinstance(column, Categorical)]
    conditions = [f"{column.name}={value}" for column in categorical for value in column.values[:100]]
    return [*table.classes, *table.columns, *conditions]


def with_decimal_commas(pieces: tuple[str, ...]) -> tuple[str, ...]:
    joined: list[str] = []
    for piece in pieces:
        if joined and piece[0].isdigit() and joined[-1][-1].isdigit() and not re.search(r"\d[.,]\d+$", joined[-1]):
            joined[-1] += f",{piece}"
        else:
            joined.append(piece)
    return tuple(joined)


def _ranked_keys(quantity: str, pieces: Sequence[tuple[str, ...]], method: Named) -> list[tuple[int, Key]]:
    of_end, given_end = len(pieces[0]), len(pieces[0]) + len(pieces[1])
    options = [readings(piece, method) for group in pieces for piece in group]
    ranked = []
    for reading in itertools.islice(itertools.product(*options), _MOST_READINGS):
        parts = tuple(part for _, part in reading)
        if (at := keys.as_path(parts[given_end:])) is not None:
            key = method.normal(Key(quantity, parts[:of_end], parts[of_end:given_end], at))
            ranked.append((sum(rank for rank, _ in reading), key))
    return sorted(ranked, key=lambda entry: entry[0])


def readings(piece: str, method: Named) -> list[tuple[int, Part]]:
    """All that a piece of a name can be, each with a rank, the likeliest and lowest first."""
    table = method.table
    found: list[tuple[int, Part]] = []
    if piece in ("D", "x") or re.fullmatch(r"x[2-9]|x[1-9][0-9]+", piece):
        found.append((0, Term("symbol", piece)))
    elif symbol := find(piece, ["D", "x"]):
        found.append((5, Term("symbol", symbol)))
    if number := re.fullmatch(r"[#№] ?([0-9]{1,9})", piece):
        found.append((2, keys.row(int(number[1]))))
    for rank, make, labels in [(1, keys.class_, table.classes), (2, keys.attribute, table.columns)]:
        if (name := _label(piece, labels)) is not None:
            found.append((rank, make(name)))
    if method.words and (text := _label(piece.lower(), method.words)) is not None:
        found.append((2, keys.word(text)))
    found += [(3, part) for part in _conditions(piece, table)]
    categorical = (column for column in table.attributes if isinstance(column, Categorical))
    found += [(4, part) for column in categorical if (part := _condition(column, "=", piece))]
    return sorted(found, key=lambda reading: reading[0])


def _label(typed: str, labels: Collection[str]) -> str | None:
    """A label may be in any kind of quotes, or have spaces for its underscores."""
    bare = typed.strip().strip("«»“”„‘’'")
    found = (find(each, labels) for each in dict.fromkeys([unquote(typed), bare, bare.replace(" ", "_")]))
    return next((label for label in found if label is not None), None)


def _conditions(piece: str, table: Table) -> Iterator[Part]:
    """A label may hold a relation sign of its own, as in `age=<=30`, so each sign is tried."""
    for sign in _RELATION.finditer(piece):
        name, value = piece[: sign.start()], piece[sign.end() :].strip()
        relation, found = _RELATIONS[sign[0].strip()], _label(name, [*table.columns, table.target.name])
        if found in table.columns:
            column = table.columns[found]
            # Failing that, the sign is doubled, as in `age==old`, or it is the label's own, as in `age<=30`.
            label = value.removeprefix("=").strip() if relation == "=" else piece[sign.start() :]
            if part := _condition(column, relation, value) or _condition(column, "=", label):
                yield part
        elif found and relation == "=":
            classes = (_label(each, table.classes) for each in (value, value.removeprefix("=")))
            yield from map(keys.class_, itertools.islice(filter(None, classes), 1))


def _condition(column: Column, relation: Literal["=", "<=", ">", "in"], text: str) -> Condition | None:
    if not isinstance(column, Categorical):
        if relation == "=" and text in (MISSING_LABEL, "*"):
            return Condition(column.name, "any") if text == "*" else Condition(column.name, "=", text)
        number = read_decimal(text)
        return None if number is None or relation == "in" else Condition(column.name, relation, number)
    if relation == "=":
        value = _label(text, column.code_of)
        return None if value is None else Condition(column.name, "=", value)
    if relation != "in" or not (text.startswith("{") and text.endswith("}")):
        return None
    members = [_label(member, column.code_of) for member in _pieces(",".join(split_outside(text[1:-1], ";")))]
    if not members or None in members:
        return None
    return Condition(column.name, "in", tuple(value for value in column.code_of if value in members))


def read_alternative(text: str, choice: Choice, method: Named) -> Alternative:
    """The candidate of a choice that `text` names."""
    number = read_decimal(tidy(text))
    meanings: list[Alternative] = [part for _, part in readings(tidy(text), method)]
    for meaning in [*meanings, *([] if number is None else [number])]:
        candidate = _as_candidate(meaning, choice, method)
        if candidate in choice.candidates:
            return candidate
    known = [keys.label_of(candidate) for candidate in choice.candidates]
    raise UnknownNameError(f'{choice.name} cannot be "{text}". {suggest(text, known)}')


def _as_candidate(meaning: Alternative, choice: Choice, method: Named) -> Alternative:
    """Thresholds that part the rows alike, and the two sides of a split, are one candidate."""
    key = choice.key
    subject = key.of[0] if key.of else None
    if isinstance(meaning, Decimal) and isinstance(subject, Term) and subject.kind == "attribute":
        meaning = Condition(subject.text, "<=", meaning)
    if not isinstance(meaning, Condition):
        return meaning
    split = method.normal(Key("Gain", (meaning,), at=keys.node_of(key) or key.at)).of[0]
    if isinstance(split, Condition) and isinstance(split.value, Decimal) and split.value in choice.candidates:
        return split.value
    return split
