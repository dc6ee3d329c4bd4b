"""The general form of a step: its own formula, with letters for the labels and ∑ or ∏ for the runs of terms."""

from solver.render.maths import Atom, Fenced, Large, Math, Row, Script
from solver.render.typeset import BAR, COMMA, EQUALS, TIMES, Typesetter, joined, row, variable
from solver.tables.counting import Condition
from solver.trace import formulas as f
from solver.trace.formulas import Formula, Num, Op, Ref
from solver.trace.keys import Key, Part, Term
from solver.trace.work import Trace

_LETTERS = {"class": "C", "attribute": "A", "word": "w"}
_X_I = Script(variable("x"), below=variable("i"))
_SYMBOLS: dict[str, list[Math]] = {
    "xi": [_X_I],
    "V": [Fenced(variable("V"), "||")],
    "Σ1": [Large("∑", variable("i")), _X_I],
    "Σ2": [Large("∑", variable("i")), _X_I._replace(above=Atom("number", "2"))],
}


def head(quantity: str) -> Atom:
    return Atom("variable" if len(quantity) == 1 else "function", quantity)


def general_form(trace: Trace, key: Key, typesetter: Typesetter, unfolded: str = "") -> Row:
    """A step of the quantity `unfolded` enters as its own formula, in which every step goes by its name."""

    def by_name(node: Formula) -> list[Math] | None:
        return _name(node.key) if isinstance(node, Ref) else None

    def leaf(node: Formula) -> list[Math] | None:
        match node:
            case Num(symbol=symbol) if symbol:
                return _SYMBOLS.get(symbol, [variable(symbol)])
            case Ref() if node.key.quantity == unfolded:
                return typesetter.formula(trace.step(node.key).formula, by_name)
            case Ref(spelt_out=True):
                return typesetter.formula(trace.step(node.key).formula, leaf)
            case Ref():
                return _name(node.key)
            case Op("max", (first, *_)):
                return [Script(Atom("function", "max"), below=variable("C")), *typesetter.formula(first, leaf)]
            case Op("sum" | "product", (_, *_), over=over) if over:
                return joined((run(node, operand) for operand in _exemplars(node)), TIMES)
        return None

    def run(node: Op, operand: Formula) -> list[Math]:
        body = typesetter.formula(operand, leaf)
        is_sum = isinstance(operand, Op) and operand.operation == "sum"
        sign = Large("∑" if node.operation == "sum" else "∏", _index(node, operand))
        return [sign, *([Fenced(row(body))] if is_sum else body)]

    return Row([*_name(key), EQUALS, *typesetter.formula(trace.step(key).formula, leaf)])


def _is_absence(formula: Formula) -> bool:
    return any(node.role == "absent" for node in f.walk(formula))


def _exemplars(node: Op) -> list[Formula]:
    """The fullest operand of each kind, since an exponent or a weight of 1 is left out of the others."""
    by_size = sorted(node.operands, key=lambda operand: sum(1 for _ in f.walk(operand)))
    fullest = {_is_absence(operand): operand for operand in by_size}
    return [fullest[kind] for kind in sorted(fullest)]


def _index(node: Op, operand: Formula) -> Math:
    parts = [part for key in f.references(operand) for part in key.of]
    if node.over == "branch":
        return variable("v" if all(part.relation == "=" for part in parts if isinstance(part, Condition)) else "B")
    if node.over == "factor" and (_is_absence(operand) or any(isinstance(part, Term) for part in parts)):
        return Row([variable("w"), Atom("relation", "∉" if _is_absence(operand) else "∈"), variable("x")])
    return variable({"class": "C", "factor": "A", "row": "i"}[node.over])


def _name(key: Key) -> list[Math]:
    is_split = key.quantity in ("Gain", "SplitInfo", "GainRatio")
    of = joined((_part(part, is_split) for part in key.of if not _is_known_cell(part)), COMMA)
    given = joined((_part(part, key.quantity != "P") for part in key.given), COMMA)
    return [head(key.quantity), Fenced(Row([*of, BAR, *given] if given else of))] if of else [head(key.quantity)]


def _is_known_cell(part: Part) -> bool:
    return isinstance(part, Condition) and part.relation == "any"


def _part(part: Part, is_split: bool) -> list[Math]:
    if isinstance(part, Term):
        return [variable(_LETTERS.get(part.kind, part.text[0]))]
    if is_split:
        return [variable("A")]
    return [variable("A"), EQUALS, variable("v")] if part.relation == "=" else [variable("B")]
