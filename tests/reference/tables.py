"""Tables as lists of dicts of text, and seeded makers of random ones."""

import csv
from dataclasses import dataclass, field
from fractions import Fraction

MISSING = "?"


@dataclass
class Table:
    rows: list
    target: str = "y"
    numeric: set = field(default_factory=set)
    declared: dict = field(default_factory=dict)  # attribute → its values, in order
    count: str | None = None  # the column that says how many objects a row stands for

    @property
    def attributes(self):
        return [column for column in self.rows[0] if column not in (self.target, self.count)]

    @property
    def classes(self):
        return self.values(self.target)

    def values(self, column):
        """As declared, else by first appearance; without the missing value."""
        cells = [*self.declared.get(column, ()), *(row[column] for row in self.rows)]
        return [value for value in dict.fromkeys(cells) if value != MISSING]

    def branches(self, column):
        """The values, and the missing one last if a row has it."""
        return self.values(column) + [MISSING] * any(row[column] == MISSING for row in self.rows)

    def weight(self, row):
        return int(row[self.count]) if self.count else 1

    def size(self, rows):
        return sum(map(self.weight, rows))

    def class_counts(self, rows):
        return {label: self.size(having(rows, self.target, label)) for label in self.classes}

    def options(self):
        """What makes `solver.solve(table.rows, ...)` read the columns as this table does."""
        options = {
            "target": self.target,
            "numeric": [column for column in self.attributes if column in self.numeric],
            "categorical": [column for column in self.attributes if column not in self.numeric],
            "values": [f"{column}={','.join(values)}" for column, values in self.declared.items()],
            "count": self.count,
        }
        return {name: value for name, value in options.items() if value}


def having(rows, column, value):
    return [row for row in rows if row[column] == value]


def numbers(rows, column):
    return sorted({Fraction(row[column]) for row in rows if row[column] != MISSING})


def read_table(path, target=None, numeric=(), ignore=("№",)):
    """A clean UTF-8 CSV or TSV file. The class is the last column unless `target` names it."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        records = list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
    rows = [{column: cell or MISSING for column, cell in row.items() if column not in ignore} for row in records]
    return Table(rows, target or list(rows[0])[-1], set(numeric))


def random_table(rng, rows=(2, 14), categorical=(1, 3), numeric=(0, 0), classes=(2, 3), missing=0.0, counted=False):
    """Each pair is the least and the most of its kind. Few values and few rows make ties common."""
    pools = {}
    for name in "ABCEFG"[: rng.randint(*categorical)]:
        pools[name] = [f"{name.lower()}{i}" for i in range(1, rng.randint(2, 4) + 1)]
    measured = "TUVW"[: rng.randint(*numeric)]
    for name in measured:
        scale = rng.choice([1, 1, 2, 10])
        pools[name] = [str(n / scale).removesuffix(".0") for n in rng.sample(range(-9, 40), rng.randint(2, 9))]
    columns = rng.sample(list(pools), len(pools))
    labels = ["yes", "no", "maybe", "never"][: rng.randint(*classes)]
    made = []
    for place in range(rng.randint(*rows)):
        # The first row is whole, so that no column is all missing.
        row = {name: MISSING if place and rng.random() < missing else rng.choice(pools[name]) for name in columns}
        made.append(row | ({"n": str(rng.randint(1, 5))} if counted else {}) | {"y": rng.choice(labels)})
    return Table(made, numeric=set(measured), count="n" if counted else None)


def random_query(rng, table):
    return {
        column: str(rng.randint(-20, 80) / 2) if column in table.numeric else rng.choice(table.values(column))
        for column in table.attributes
    }


def random_texts(rng, rows=(2, 8), classes=(2, 3)):
    """A table of texts, and a query that may hold words which none of them has."""
    words = ["win", "cash", "now", "don't", "привіт", "м'яч", "b2b", "see"]
    labels = ["spam", "ham", "news"][: rng.randint(*classes)]

    def text(pool):
        chosen = rng.choices(pool, k=rng.randint(2, 6))
        return rng.choice([" ", ", ", "! "]).join(word.upper() if rng.random() < 0.2 else word for word in chosen)

    made = [{"text": text(words), "y": rng.choice(labels)} for _ in range(rng.randint(*rows))]
    return Table(made), text([*words, "zebra", "yak"])
