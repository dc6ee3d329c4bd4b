"""Which font to name for a character that the usual ones lack."""

import unicodedata

_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
_PLAIN = ("LATIN", "GREEK", "CYRILLIC", "MODIFIER", "COMBINING", "")


def font_for(character: str) -> str:
    """The Noto family that should have `character`."""
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    category = unicodedata.category(character)
    if script in _EAST_ASIAN or "\u3000" <= character <= "\u303f":
        return "Noto Serif CJK SC"
    if category == "Sm" or script == "MATHEMATICAL":
        return "Noto Sans Math"
    if category == "So":
        return "Noto Emoji" if character >= "\U0001f300" else "Noto Sans Symbols2"
    if script in _PLAIN or category[0] not in "LM":
        return "Noto Sans"
    return f"Noto Sans {script.title()}"


def describe(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
