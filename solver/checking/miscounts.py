"""The ways in which one row can be counted on the wrong side, or missed."""

import itertools
from collections.abc import Iterator

from solver.checking.worlds import World
from solver.methods.evaluation import CELLS
from solver.methods.trees.method import Tree
from solver.tables.counting import Path
from solver.trace import keys
from solver.trace.formulas import Num
from solver.trace.keys import Key, Term

Shifts = dict[Key, int]

_MOST_COUNTS = 80  # with more, nearly any number could be reached by some slip


def miscounts(world: World, key: Key) -> list[Shifts]:
    """Changes to the counts that a step rests on, the smallest first."""
    counts = {each for each in {key, *world.sources(key)} if _is_count(world, each)}
    if len(counts) > _MOST_COUNTS or world.method.facts:
        return []
    ordered = sorted(counts, key=lambda count: (-len(count.of), count.name))
    of_rows = [count for count in ordered if count.quantity == "N"]
    # The shares of a node add up to 1, so there a count never changes alone.
    alone = [count for count in ordered if count == key or not (isinstance(world.method, Tree) and count in of_rows)]
    slips = [
        {count: shift} for count in alone if count.of or count == key or count.quantity in CELLS for shift in (-1, 1)
    ]
    slips += [
        {one: -1, other: 1} for one, other in itertools.permutations(ordered, 2) if {one[0], other[0]} <= {*CELLS}
    ]
    slips += _moved_rows(world, of_rows)
    kept = ({count: by for count, by in slip.items() if count in counts and by} for slip in slips)
    possible = (slip for slip in kept if slip and all((world.value(each) or 0) + by >= 0 for each, by in slip.items()))
    return list({frozenset(slip.items()): slip for slip in possible}.values())


def _is_count(world: World, key: Key) -> bool:
    formula = world.formula(key)
    return isinstance(formula, Num) and formula.role == "count"


def _moved_rows(world: World, counts: list[Key]) -> Iterator[Shifts]:
    cells = [
        (path, count.of[-1].text)
        for count in counts
        if count.of and isinstance(count.of[-1], Term) and count.of[-1].kind == "class"
        if (path := keys.as_path(count.of[:-1])) is not None
    ]
    paths = list(
        dict.fromkeys([*(path for path, _ in cells), *filter(None, (keys.as_path(each.of) for each in counts))])
    )
    for path, label in itertools.product(paths, world.method.classes):
        if not world.value(keys.count(path, label)):
            continue
        row = _row(path, label)
        for other in (each for each in world.method.classes if each != label):
            yield {keys.count(path, label): -1, keys.count(path, other): 1}
            yield _difference(_row(path, other), row)
        yield from (dict.fromkeys(row[:reach], -1) for reach in (2, 3, len(row)))
        for sibling in (each for each in paths if each != path and each and path and _are_siblings(each, path)):
            yield _difference(_row(sibling, label), row)


def _row(path: Path, label: str) -> list[Key]:
    """The counts that one row is in, from its own branch up."""
    return [keys.count(path[:depth], each) for depth in range(len(path), -1, -1) for each in (None, label)]


def _difference(gained: list[Key], lost: list[Key]) -> Shifts:
    return {count: (count in gained) - (count in lost) for count in (*lost, *gained)}


def _are_siblings(one: Path, other: Path) -> bool:
    return one[:-1] == other[:-1] and one[-1].attribute == other[-1].attribute
