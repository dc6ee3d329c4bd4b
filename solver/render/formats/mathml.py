"""Formulas as MathML Core, which browsers set with no script or font of ours."""

import re
from html import escape

from solver.render.figures.measure import printable
from solver.render.formats.linear import TALL_BRACKETS
from solver.render.formats.printer import Dialect, is_operator_name
from solver.render.maths import Atom

_TIGHT = ' lspace="0" rspace="0" stretchy="false"'


def _atom(atom: Atom, bold: bool) -> str:
    kind, text = atom.kind, escape(printable(atom.text), quote=False)
    weight = ' class="bold"' if bold else ""
    if kind in ("text", "space"):
        # MathML drops the spaces at either end of a text.
        kept = re.sub("^ | $", "&#160;", text)
        return f"<mtext{weight}>{kept}</mtext>"
    if kind == "number":
        return f"<mn{weight}>{text}</mn>"
    if kind in ("variable", "function"):
        style = ' class="operator"' if is_operator_name(atom) else weight
        return f"<mi{style}>{text}</mi>"
    if kind in ("operator", "relation"):
        return f'<mo form="infix">{"∣" if text == "|" else text}</mo>'
    if text in TALL_BRACKETS:
        return f'<mo lspace="0" rspace="0" minsize="2.2em">{"()"[TALL_BRACKETS.index(text)]}</mo>'
    return f'<mo form="infix">{text}</mo>' if text in ",;" else f"<mo{_TIGHT}>{text}</mo>"


def _script(base: str, below: str | None, above: str | None) -> str:
    tag = "m" + ("" if below is None else "sub") + ("" if above is None else "sup")
    return base if tag == "m" else f"<{tag}>{base}{below or ''}{above or ''}</{tag}>"


def _fenced(body: str, brackets: str, tall: bool) -> str:
    opening, closing = (
        f'<mo form="{form}" stretchy="{str(tall).lower()}">{bracket}</mo>'
        for form, bracket in zip(("prefix", "postfix"), brackets, strict=True)
    )
    return f"<mrow>{opening}{body}{closing}</mrow>"


MATHML = Dialect(
    atom=_atom,
    row=lambda items: items[0] if len(items) == 1 else f"<mrow>{''.join(items)}</mrow>",
    over="<mfrac>{}{}</mfrac>".format,
    script=_script,
    radical="<msqrt>{}</msqrt>".format,
    fenced=_fenced,
    large="<munder><mo>{}</mo>{}</munder>".format,
)
