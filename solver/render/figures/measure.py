"""How wide text is, without a font at hand, and how it wraps."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from math import fsum

Measure = Callable[[str], float]

BOLD = 1.16  # how much wider bold type runs

# In em, for Computer Modern, the widest face that a sheet is set in. Each figure errs on the wide side.
_WIDTHS = (
    (0.29, "ilії.,:;!|'[]’ʼ"),
    (0.34, " fj-"),
    (0.40, "rtsI()ІЇ"),
    (0.51, '0123456789acegoz/?"*${}\\`асеозгэєґвь“”'),
    (0.78, "wмфыъ_&@+=<>~^−≤≥≈"),
    (0.84, "mжшщю%#"),
    (0.92, "ЂЪΔ"),
    (1.19, "ΜMWЖШЩЮМЫФЉЊÆŒ№"),
)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` on one line, with any control character spelled out as Python would."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else ascii(match[0])[1:-1], text)


@cache
def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def cells(text: str) -> int:
    """The width in a fixed-width font."""
    return len(text) if text.isascii() else sum(map(_cells, text))


@cache
def _ems(character: str) -> float:
    if not _cells(character):
        return 0
    base = unicodedata.normalize("NFD", character)[0]
    for width, characters in _WIDTHS:
        if base in characters:
            return width
    if base >= "\u0530" or not (base.isalpha() or base in "«»"):
        return 1.05
    if base.isupper():
        return 0.8 if base.isascii() else 0.84
    return 0.57 if base.isascii() or base in "«»" or "а" <= base <= "я" else 0.8


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """The width in a proportional font. `fsum` keeps it, and so every line break, the same on each Python."""
    return fsum(map(_ems, text))


def cut(word: str, limit: float, measure: Measure = ems) -> Iterator[str]:
    """`word` in stretches that are each within `limit`. An accent stays with its letter."""
    start, used = 0, 0.0
    for position, character in enumerate(word):
        width = measure(character)
        if width and used and used + width > limit:
            yield word[start:position]
            start, used = position, 0
        used += width
    yield word[start:]


def wrap(text: str, limit: float, measure: Measure = ems, *, whole_words: bool = False) -> list[str]:
    """Lines broken at spaces. A word wider than `limit` is cut, unless words must stay whole."""
    if measure(text) <= limit:
        return [text]
    lines: list[str] = []
    for word in text.split(" "):
        if lines and measure(f"{lines[-1]} {word}") <= limit:
            lines[-1] += f" {word}"
        else:
            lines += [word] if whole_words else cut(word, limit, measure)
    return lines
