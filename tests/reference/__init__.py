"""A slow, textbook-plain second opinion on every method. It shares no code with `solver`.

table = Table(rows, target="Play", numeric={"Humidity"})      # or read_table(path), random_table(rng)
answer = tree(table, "id3")                                    # or oner, bayes, multinomial, bernoulli, ...
answer.quantities["Gain(Outlook)"]                             # a Fraction, a 60-digit float, or None if undefined
answer.choices["Split(D)"]                                     # every winner; the first is the one taken
answer.leads["Split(D)"]                                       # how far the winner is ahead of the runner-up
answer.predict(row), answer.root.depth, answer.root.splits, answer.root.leaves
"""

from tests.reference.answers import Answer, close, real
from tests.reference.evaluation import compare, confusion
from tests.reference.naive_bayes import UndefinedVarianceError, bayes, bernoulli, multinomial
from tests.reference.one_rule import oner
from tests.reference.tables import MISSING, Table, random_query, random_table, random_texts, read_table
from tests.reference.trees import Node, tree

__all__ = [
    "MISSING",
    "Answer",
    "Node",
    "Table",
    "UndefinedVarianceError",
    "bayes",
    "bernoulli",
    "close",
    "compare",
    "confusion",
    "multinomial",
    "oner",
    "random_query",
    "random_table",
    "random_texts",
    "read_table",
    "real",
    "tree",
]
