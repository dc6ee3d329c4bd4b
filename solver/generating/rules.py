"""The hidden rule: a small random tree whose leaves are labelled so as to keep the class balance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from solver.generating.chance import Chance
from solver.generating.fields import Cell, Field
from solver.generating.mould import Mould

Cells = tuple[Cell, ...]


class Aim(NamedTuple):
    """The tree that the rows should lead to."""

    splits: int
    least_depth: int
    most_depth: int
    is_two_way: bool


@dataclass
class Rule:
    label: int = 0
    column: int = 0
    tested: Field | None = None  # None at a leaf
    threshold: int = 0
    children: dict[Cell, "Rule"] = field(default_factory=dict)  # by level, or by side of the threshold

    def branch(self, cells: Cells) -> Cell:
        assert self.tested is not None
        level = self.tested.level(cells[self.column])
        return int(level > self.threshold) if level is not None and self.tested.is_continuous else level

    def decide(self, cells: Cells) -> int:
        child = self.children.get(self.branch(cells)) if self.tested else None
        return child.decide(cells) if child else self.label


class _Leaf(NamedTuple):
    rule: Rule
    rows: list[Cells]
    depth: int


def hidden_rule(mould: Mould, rows: list[Cells], aim: Aim, chance: Chance) -> tuple[Rule, int]:
    """A rule, and how many rows should break it."""
    if mould.error_share is not None:
        predicted, classes = mould.fields[0], mould.target.labels
        agreeing: dict[Cell, Rule] = {n: Rule(classes.index(v)) for n, v in enumerate(predicted.labels) if v in classes}
        errors = round(mould.error_share * len(rows)) + chance.between(-1, 1)
        return Rule(tested=predicted, children=agreeing), max(1, errors)
    root, size = Rule(), chance.between((aim.splits + 1) // 2, aim.splits + 1)
    leaves, closed, splits = [_Leaf(root, rows, 0)], list[_Leaf](), 0
    while leaves and (splits < size or len(leaves) + len(closed) < mould.target.levels):
        deepest = max(leaf.depth for leaf in leaves)
        goes_down = deepest < aim.least_depth
        weights = (len(leaf.rows) ** 2 * (leaf.depth == deepest or not goes_down) for leaf in leaves)
        leaf = leaves.pop(chance.weighted(weights))
        may_split = leaf.depth < aim.most_depth or len(leaves) + len(closed) + 1 < mould.target.levels
        if may_split and (children := _split(leaf, mould, aim, chance)):
            leaves += children
            splits += 1
        else:
            closed.append(leaf)
    _label(leaves + closed, mould, chance)
    # Each noisy row costs a learnt tree about two more splits.
    noise = chance.between(0, max(1, (aim.splits - splits + 1) // 2))
    return root, noise if mould.is_consistent else noise + chance.between(0, len(rows) // 5)


def _split(leaf: _Leaf, mould: Mould, aim: Aim, chance: Chance) -> Sequence[_Leaf]:
    rule = leaf.rule
    for column in chance.shuffled(range(mould.predictors)):
        tested = mould.fields[column]
        levels = sorted({level for row in leaf.rows if (level := tested.level(row[column])) is not None})
        if len(levels) > 1:
            break
    else:
        return ()
    rule.column, rule.tested = column, tested
    if tested.is_continuous:
        rule.threshold = levels[(chance.below(len(levels) - 1) + chance.below(len(levels) - 1)) // 2]
    branches: list[Cell] = [0, 1] if tested.is_continuous else chance.shuffled(levels)
    children = [_Leaf(Rule(), [], leaf.depth + 1) for _ in branches[: 2 if aim.is_two_way else None]]
    by_branch = {branch: children[n % len(children)] for n, branch in enumerate(branches)}
    for row in leaf.rows:
        by_branch.setdefault(rule.branch(row), children[0]).rows.append(row)
    rule.children = {branch: child.rule for branch, child in by_branch.items()}
    return children


def _label(leaves: list[_Leaf], mould: Mould, chance: Chance) -> None:
    """From the largest leaf down, each goes to a class that still has room for it."""
    room = [round(share * mould.rows) for share in mould.row_shares]
    unused = list(range(len(room)))
    ordered = sorted(chance.shuffled(leaves), key=lambda leaf: -len(leaf.rows))
    for position, leaf in enumerate(ordered):
        among = unused if len(unused) >= len(ordered) - position else range(len(room))
        fitting = [label for label in among if room[label] >= len(leaf.rows)]
        label = leaf.rule.label = chance.pick(fitting) if fitting else max(among, key=room.__getitem__)
        room[label] -= len(leaf.rows)
        unused = [each for each in unused if each != label]
