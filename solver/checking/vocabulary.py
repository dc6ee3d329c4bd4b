"""The words that a sheet may use, in every language at once: a student need not write in the report's."""

import re
from functools import cache, lru_cache
from pathlib import Path

from solver.methods.registry import METHODS
from solver.methods.trees.method import TREE
from solver.render.catalogue import catalogue
from solver.render.library import folders
from solver.spelling import skeleton

QUANTITIES = tuple(dict.fromkeys([*(name for method in METHODS.values() for name in method.quantities), TREE.name]))


@lru_cache(maxsize=1 << 14)
def _bare(word: str) -> str:
    return re.sub(r"(?<=\w)[-_.]", "", skeleton(word)).replace("ё", "e")


class Vocabulary:
    def __init__(self, overrides: Path | None) -> None:
        languages = {path.parent.name for root in folders(overrides) for path in root.glob("languages/*/check.toml")}
        self._words: dict[str, set[str]] = {}
        self._quantities: dict[str, list[str]] = {_bare(name): [name] for name in QUANTITIES}
        for words in (catalogue(lang, overrides) for lang in sorted(languages)):
            for kind, *spellings in words.entry("check.words"):
                self._words.setdefault(kind, set()).update(map(_bare, spellings))
            for quantity, *spellings in words.entry("check.names"):
                for spelling in spellings:
                    self._quantities.setdefault(_bare(spelling), []).append(quantity)

    def means(self, text: str, kind: str) -> bool:
        """Whether `text` is one of the catalogues' words of this kind."""
        return _bare(text) in self._words.get(kind, ()) or (kind in METHODS and _bare(text) == kind)

    def quantities(self, text: str) -> list[str]:
        """All that a word may stand for, the likeliest first."""
        return list(dict.fromkeys(self._quantities.get(_bare(text), ())))


@cache
def vocabulary(overrides: Path | None = None) -> Vocabulary:
    return Vocabulary(overrides)
