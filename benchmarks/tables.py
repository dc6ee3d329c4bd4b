"""Seeded tables for the benchmark."""

import itertools
import random
from pathlib import Path

Rows = list[list[str]]


def categories(rows: int, attributes: int = 12) -> Rows:
    """Attributes of two to five values. Six of them decide the class, and 2% of the labels are flipped."""
    draw = random.Random(rows)
    sizes = list(itertools.islice(itertools.cycle([3, 2, 4, 5, 2, 3, 4, 2, 3, 4, 3, 2]), attributes))
    columns = [draw.choices(range(size), k=rows) for size in sizes]
    table = [[*(f"A{number}" for number in range(1, attributes + 1)), "Class"]]
    for cells in zip(*columns, strict=True):
        a, b, c, d, e, f = cells[:6]
        is_yes = (c >= 2, b == e, d + f >= 4)[a] != (draw.random() < 0.02)
        table.append([*("pqrst"[cell] for cell in cells), "yes" if is_yes else "no"])
    return table


def numbers(rows: int, attributes: int = 10) -> Rows:
    """Normal attributes, and three classes that overlap."""
    draw = random.Random(rows)
    table = [[*(f"X{number}" for number in range(1, attributes + 1)), "Class"]]
    for _ in range(rows):
        x = [draw.gauss(0, 1) for _ in range(attributes)]
        label = (x[0] + x[1] * x[2] + draw.gauss(0, 0.5) > 0) + (x[3] > 1)
        table.append([*(f"{value:.4f}" for value in x), "abc"[label]])
    return table


def texts(rows: int) -> Rows:
    """Texts of 8 to 40 words, whose frequencies follow Zipf's law over 20,000 words."""
    draw = random.Random(rows)
    words = ["".join(draw.choices("abcdefghiklmnoprstu", k=draw.randint(3, 8))) for _ in range(20_000)]
    running = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lengths = (draw.randint(8, 40) for _ in range(rows))
    body = [[" ".join(draw.choices(words, cum_weights=running, k=k)), draw.choice(["spam", "ham"])] for k in lengths]
    return [["Text", "Class"], *body]


def write_csv(path: Path, table: Rows) -> Path:
    path.write_text("".join(",".join(row) + "\n" for row in table), encoding="utf-8")
    return path


def write_arff(path: Path, table: Rows) -> Path:
    declared = (f"@attribute {name} {{{','.join(sorted(set(cells)))}}}" for name, *cells in zip(*table, strict=True))
    return write_csv(path, [["@relation table"], *([line] for line in declared), ["@data"], *table[1:]])
