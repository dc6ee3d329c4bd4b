"""An impurity named by its class counts, as books write it: I(9,5), Entropy([9+,5-]) or info([2,3],[4,0],[3,2])."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from solver.checking.spellings import conditions_in
from solver.checking.vocabulary import Vocabulary
from solver.methods.base import Method
from solver.methods.trees import measures
from solver.methods.trees.method import Tree
from solver.tables.counting import Path
from solver.trace import formulas as f
from solver.trace import keys
from solver.trace.formulas import Formula, Num
from solver.trace.keys import Key

Tallies = list[list[int]]  # the class counts of a node, or of each branch of a split

_COUNT = r"[0-9]{1,9}[-+−–]?"
_COUNTS = rf"{_COUNT}(?:[,;]{_COUNT})+"
_TALLIED = re.compile(rf"([^(\[]+)(\({_COUNTS}\)|\[{_COUNTS}\]|\(\[{_COUNTS}\](?:[,;]\[{_COUNTS}\])*\))")
_MOST_NODES, _MOST_BRANCHES = 40, 40  # nobody works more by hand


def tallied_formula(name: str, method: Method[Any], words: Vocabulary) -> Formula | None:
    if not (isinstance(method, Tree) and (tallies := _read(name, method, words))):
        return None
    impurities = [measures.impurity(_shares(counts), method.criterion) for counts in tallies]
    return measures.remainder(_shares([sum(counts) for counts in tallies]), impurities)


def tallied_step(name: str, method: Method[Any], words: Vocabulary) -> Key | None:
    """The step nearest the root that has these counts."""
    if not (isinstance(method, Tree) and (tallies := _read(name, method, words))):
        return None
    for key, paths in _impurities(method):
        if len(paths) == len(tallies) and _shape([method.tally.counts(path) for path in paths]) == _shape(tallies):
            return key
    return None


def _read(name: str, method: Tree, words: Vocabulary) -> Tallies:
    match = _TALLIED.fullmatch(name.replace(" ", ""))
    if match is None or method.measure not in words.quantities(match[1]):
        return []
    if all(conditions_in(piece, method) for piece in match[2][1:-1].split(",")):  # H(1,2) is then a path of values
        return []
    tallies = [[int(count) for count in re.findall("[0-9]+", each)] for each in re.findall(_COUNTS, match[2])]
    return tallies if all(map(any, tallies)) else []


def _shares(counts: Sequence[int]) -> list[Formula]:
    whole = Num(sum(counts))
    return [f.ratio(Num(count), whole) for count in counts if count]


def _shape(tallies: Tallies) -> Tallies:
    return sorted(sorted(filter(None, counts)) for counts in tallies)


def _impurities(method: Tree) -> Iterator[tuple[Key, list[Path]]]:
    yield keys.of_node(method.measure, ()), [()]
    for node in itertools.islice(method.grown.root.walk(), _MOST_NODES):
        for attribute in map(keys.attribute, method.open_attributes(node.path)):
            if (split := method.split(attribute, node.path)) and len(split.branches) <= _MOST_BRANCHES:
                branches = method.nodes.filled_branches(split, node.path)
                yield Key(method.measure, (keys.D,), (attribute,), node.path), branches
                yield from ((keys.of_node(method.measure, branch), [branch]) for branch in branches)
