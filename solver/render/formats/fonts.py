"""Which font to name for a character that the usual ones lack."""

import unicodedata

_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
_PLAIN = ("LATIN", "GREEK", "CYRILLIC", "MODIFIER", "COMBINING", "")
_IRREGULAR_TAGS = {
    "GUJARATI": "gujr",
    "GURMUKHI": "guru",
    "KANNADA": "knda",
    "KHMER": "khmr",
    "MALAYALAM": "mlym",
    "MYANMAR": "mym2",
    "ORIYA": "orya",
    "TAMIL": "taml",
}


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


def script_tag(character: str) -> str:
    """OpenType's tag for the script of `character`, as far as its name tells. It matters where letters join."""
    script = unicodedata.name(character, "").partition(" ")[0]
    return _IRREGULAR_TAGS.get(script, script[:4].lower() if len(script) > 3 and script[:4].isalpha() else "dflt")


def describe(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
