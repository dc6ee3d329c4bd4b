"""Text for LaTeX: escaping, and what stands in for a character that an engine's fonts lack."""

import unicodedata
from functools import cache
from itertools import groupby
from typing import NamedTuple

from solver.render.formats.fonts import describe, font_for, script_tag

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # not to be read as an option of the command before
    | {
        character: f"\\text{name}{{}}"
        for character, name in {
            "\\": "backslash",
            "~": "asciitilde",
            "^": "asciicircum",
            "`": "asciigrave",
            "'": "quotesingle",
            '"': "quotedbl",
        }.items()
    }
)


def _table(entries: str) -> dict[str, str]:
    return {entry[0]: entry[1:] for entry in entries.split()}


_MATH = _table(
    r"""−- ≤\le ≥\ge ≈\approx ≠\ne ≡\equiv ∼\sim ∝\propto ∈\in ∉\notin ⊂\subset ⊆\subseteq ∩\cap ∪\cup ∅\emptyset
    ∞\infty √\surd ∑\Sigma ∏\Pi ∆\Delta ∧\wedge ∨\vee ∀\forall ∃\exists ∗\ast ⋅\cdot ∣\mid ′{}^\prime ″{}^{\prime\prime}
    →\to ←\gets ↑\uparrow ↓\downarrow ↔\leftrightarrow ⇒\Rightarrow ⇔\Leftrightarrow ⩽\leqslant ⩾\geqslant
    ✓\checkmark ✗\times ★\bigstar ■\blacksquare □\square ▲\blacktriangle ●\bullet ○\circ
    ♠\spadesuit ♣\clubsuit ♥\heartsuit ♦\diamondsuit ⁺{}^+ ⁻{}^- ₊{}_+ ₋{}_-
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi οo π\pi
    ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega ϕ\phi ϑ\vartheta ϵ\epsilon
    Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega"""
) | {
    **{greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    **{small: f"{{}}^{digit}" for digit, small in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹") if small not in "¹²³"},
    **{small: f"{{}}_{digit}" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_TEXT = _table(
    r"""ʼ\textquoteright ʻ\textquoteleft ‐- ‑- ‒\textendash ―\textemdash
    │\BoxLines{1}{1}{0}{0} ├\BoxLines{1}{1}{0}{1} └\BoxLines{1}{0}{0}{1} ─\BoxLines{0}{0}{1}{1}"""
) | {"\u2009": r"\,", "\u202f": r"\,", "\u200b": r"\hskip0pt", "\ufe0f": r"\relax"}
_ACCENTS = _table(
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv \u0323d \u0327c \u0328k"
)
_MATH_ACCENTS = {"\u0301": "acute", "\u0308": "ddot"}
_SYMBOLS_IN_EVERY_ENGINE = "–—‘’‚“”„†‡•…‰‹›€№™"


class Special(NamedTuple):
    """A character outside ASCII, and how the preamble provides for it."""

    character: str
    code: str  # in hexadecimal
    encoding: str  # the pdfLaTeX font encoding that may have it
    stand_in: str  # TeX that draws it where no font does; may be empty


@cache
def _stand_in(character: str) -> str:
    if character in _MATH:
        return rf"\ensuremath{{{_MATH[character]}}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base in _MATH and set(marks) <= _MATH_ACCENTS.keys():
        drawn = _MATH[base]
        for mark in marks:
            drawn = rf"\{_MATH_ACCENTS[mark]}{{{drawn}}}"
        return rf"\ensuremath{{{drawn}}}"
    if marks and base.isascii() and set(marks) <= _ACCENTS.keys():
        # TeX's accents do not nest, so any but the first are laid over the letter.
        drawn = rf"\{_ACCENTS[marks[0]]}{{{base}}}"
        for mark in marks[1:]:
            drawn = rf"\Overlay{{{drawn}}}{{\{_ACCENTS[mark]}{{}}}}"
        return drawn
    return _TEXT.get(character, "")


def _is_cyrillic(character: str) -> bool:
    return "\u0400" <= character <= "\u04ff"


@cache
def _other_font(character: str) -> str:
    """The font that `character` needs; "" if the sheet's own will do."""
    is_usual = character < "\u0250" or _is_cyrillic(character) or character in _SYMBOLS_IN_EVERY_ENGINE
    return "" if is_usual or _stand_in(character) else font_for(character)


def escape(text: str) -> str:
    if text.isascii():
        return text.translate(_ESCAPES)
    text = unicodedata.normalize("NFC", text)
    fonts = list(map(_other_font, text))
    for position in range(1, len(text) - 1):
        # Words that run from the right must stay in one run, to keep their order.
        if text[position] in " \u200c\u200d" and fonts[position - 1] == fonts[position + 1] != "":
            fonts[position] = fonts[position - 1]
    runs = groupby(zip(fonts, text, strict=True), key=lambda pair: pair[0])
    return "".join(_run("".join(character for _, character in pairs), font) for font, pairs in runs)


def _run(text: str, font: str) -> str:
    if not font:
        return text.translate(_ESCAPES)
    written = rf"\InFont{{{font}}}{{{describe(text[0])}}}{{{script_tag(text[0])}}}{{{text}}}"
    return rf"\Leftward{{{written}}}" if unicodedata.bidirectional(text[0]) in ("R", "AL") else written


def specials(source: str) -> list[Special]:
    """The characters of `source` that are set in the sheet's own fonts and lie outside ASCII."""
    return [
        Special(character, f"{ord(character):04X}", "T2A" if _is_cyrillic(character) else "T1", _stand_in(character))
        for character in sorted(set(source))
        if not character.isascii() and not _other_font(character)
    ]
