"""ID3, C4.5 and CART, by trying every split of every node."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise

from tests.reference.answers import Answer, difference, log, plain, real
from tests.reference.evaluation import evaluate, table_counts
from tests.reference.tables import MISSING, having, numbers


@dataclass
class Node:
    path: tuple
    counts: dict
    label: str  # the majority, or the parent's where there are no rows
    children: list = field(default_factory=list)  # (row → bool, Node)

    @property
    def depth(self):
        return max((child.depth + 1 for _, child in self.children), default=0)

    @property
    def splits(self):
        return bool(self.children) + sum(child.splits for _, child in self.children)

    @property
    def leaves(self):
        return [leaf for _, child in self.children for leaf in child.leaves] or [self]

    @property
    def pure(self):
        return sum(n > 0 for n in self.counts.values()) <= 1

    def classify(self, row):
        return next((child.classify(row) for passes, child in self.children if passes(row)), self.label)


def impurity_of(counts, measure, base="2"):
    shares = [Fraction(n, sum(counts)) for n in counts if n]
    if measure == "entropy":
        return sum(-real(share) * log(share, base) for share in shares)
    return 1 - (sum(share**2 for share in shares) if measure == "gini" else max(shares))


def _among(column, values):
    return lambda row: row[column] in values


def _side(column, cut, above, takes_missing):
    return lambda row: takes_missing if row[column] == MISSING else (Fraction(row[column]) > cut) == above


class _Grower:
    """A split is a dict from each branch's name to its test."""

    def __init__(self, table, method, measure, base, max_depth, answer):
        self.table, self.method, self.measure, self.base = table, method, measure, base
        self.max_depth, self.answer, self.found = max_depth, answer, answer.quantities
        self.symbol = {"entropy": "H", "gini": "Gini", "error": "Error"}[measure]

    def impurity(self, rows, path):
        value = impurity_of(self.table.class_counts(rows).values(), self.measure, self.base)
        self.found[f"{self.symbol}({', '.join(path) or 'D'})"] = value
        return value

    def remainder(self, rows, path, split):
        parts = {name: list(filter(passes, rows)) for name, passes in split.items()}
        total = self.table.size(rows)
        return sum(self.impurity(p, (*path, name)) * self.table.size(p) / total for name, p in parts.items() if p)

    def thresholds(self, rows, column):
        gaps = having(rows, column, MISSING)
        for low, high in pairwise(numbers(rows, column)):
            cut = (low + high) / 2
            below, above = (self.table.size(filter(_side(column, cut, side, False), rows)) for side in (False, True))
            joins = self.method == "cart"
            split = {
                f"{column}<={plain(cut)}": _side(column, cut, False, joins and below >= above),
                f"{column}>{plain(cut)}": _side(column, cut, True, joins and below < above),
            }
            yield plain(cut), split | ({f"{column}=?": _among(column, [MISSING])} if gaps and not joins else {})

    def subsets(self, rows, column):
        first, *others = [value for value in self.table.branches(column) if having(rows, column, value)]
        for size in range(len(others)):
            for chosen in combinations(others, size):
                sides = [first, *chosen], [value for value in others if value not in chosen]
                yield {f"{column} in {{{','.join(side)}}}": _among(column, side) for side in sides}

    def two_way(self, rows, path, at):
        splits, scores = {}, {}
        for column in self.table.attributes:
            if column in self.table.numeric:
                cuts = dict(self.thresholds(rows, column))
                if cuts:
                    ginis = {cut: self.remainder(rows, path, split) for cut, split in cuts.items()}
                    self.answer.choose(f"Threshold({column}{at})", ginis, lowest=True)
            for split in cuts.values() if column in self.table.numeric else self.subsets(rows, column):
                name = next(iter(split))
                splits[name] = split
                scores[name] = self.found[f"Gini(D|{name}{at})"] = self.remainder(rows, path, split)
        return splits, scores

    def gain(self, rows, path, name, split):
        remainder = self.found[f"{self.symbol}(D|{name})"] = self.remainder(rows, path, split)
        self.found[f"Gain({name})"] = difference(self.impurity(rows, path), remainder)
        return self.found[f"Gain({name})"]

    def many_way(self, rows, path, at):
        splits, scores = {}, {}
        for column in self.table.attributes:
            if column in self.table.numeric:
                cuts = dict(self.thresholds(rows, column))
                if not cuts:
                    continue
                gains = {cut: self.gain(rows, path, f"{column}<={cut}{at}", split) for cut, split in cuts.items()}
                split = cuts[self.answer.choose(f"Threshold({column}{at})", gains)]
            else:
                split = {f"{column}={value}": _among(column, [value]) for value in self.table.branches(column)}
            gain = self.gain(rows, path, column + at, split)
            sizes = [self.table.size(filter(passes, rows)) for passes in split.values()]
            separates = sum(size > 0 for size in sizes) > 1
            if self.method == "c45":
                information = self.found[f"SplitInfo({column}{at})"] = impurity_of(sizes, "entropy", self.base)
                gain = self.found[f"GainRatio({column}{at})"] = real(gain) / information if separates else None
            if separates:
                splits[column], scores[column] = split, gain
        return splits, scores

    def grow(self, rows, path, inherited):
        counts = self.table.class_counts(rows)
        votes, where = counts if rows else inherited, ", ".join(path)
        node = Node(path, counts, max(votes, key=votes.get))
        if rows:
            self.impurity(rows, path)
        splits = {}
        if not node.pure and len(path) != self.max_depth:
            search = self.two_way if self.method == "cart" else self.many_way
            known = set(self.found)
            splits, scores = search(rows, path, f"; {where}" if path else "")
            for name in () if splits else self.found.keys() - known:  # a leaf has no working
                del self.found[name]
        if not splits:
            node.label = self.answer.choose(f"Leaf({where or 'D'})", votes)
            return node
        taken = self.answer.choose(f"Split({where or 'D'})", scores, lowest=self.method == "cart")
        for name, passes in splits[taken].items():
            node.children.append((passes, self.grow(list(filter(passes, rows)), (*path, name), counts)))
        return node


def tree(
    table,
    method="id3",
    query=None,
    impurity="entropy",
    log_base="2",
    max_depth=None,
    test=None,
    positive=None,
    choose=None,
):
    answer = Answer(table_counts(table), by_hand=choose or {})
    grower = _Grower(table, method, "gini" if method == "cart" else impurity, log_base, max_depth, answer)
    answer.root = grower.grow(table.rows, (), None)
    answer.predict = answer.root.classify
    if query:
        answer.choices["Class"] = [answer.predict(query)]
    return evaluate(answer, table, test, positive)
