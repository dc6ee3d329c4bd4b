"""Holte's 1R."""

from fractions import Fraction
from itertools import pairwise

from tests.reference.answers import Answer, plain
from tests.reference.evaluation import evaluate, table_counts
from tests.reference.tables import MISSING, having, numbers


def majority(table, rows):
    counts = table.class_counts(rows)
    return max(counts, key=counts.get)


def bucket_cuts(table, column, min_bucket):
    known = [row for row in table.rows if row[column] != MISSING]
    buckets = [[]]
    for value in numbers(known, column):
        rows = [row for row in known if Fraction(row[column]) == value]
        counts = table.class_counts(buckets[-1])
        if max(counts.values()) >= min_bucket and rows[0][table.target] != majority(table, buckets[-1]):
            buckets.append([])
        buckets[-1] += rows
    return [
        (numbers(left, column)[-1] + numbers(right, column)[0]) / 2
        for left, right in pairwise(buckets)
        if majority(table, left) != majority(table, right)
    ]


def range_name(column, low, high):
    if low is None:
        return f"{column}<={plain(high)}" if high is not None else f"{column}=*"
    return f"{column}>{plain(low)}" if high is None else f"{column}>{plain(low)}, {column}<={plain(high)}"


def _branches(table, column, min_bucket):
    """The names of a column's branches, and a function from a row to the name of its own."""
    if column not in table.numeric:
        return [f"{column}={value}" for value in table.branches(column)], lambda row: f"{column}={row[column]}"
    cuts = bucket_cuts(table, column, min_bucket)
    ranges = [range_name(column, low, high) for low, high in pairwise([None, *cuts, None])]

    def branch_of(row):
        return f"{column}=?" if row[column] == MISSING else ranges[sum(Fraction(row[column]) > cut for cut in cuts)]

    return ranges + [f"{column}=?"] * bool(having(table.rows, column, MISSING)), branch_of


def oner(table, query=None, min_bucket=3, test=None, positive=None, choose=None):
    answer = Answer(table_counts(table), by_hand=choose or {})
    total, accuracy, branch_of = table.size(table.rows), {}, {}
    for column in table.attributes:
        names, branch_of[column] = _branches(table, column, min_bucket)
        errors = 0
        for name in names:
            rows = [row for row in table.rows if branch_of[column](row) == name]
            label = answer.choose(f"Rule({name})", table.class_counts(rows or table.rows))
            answer.quantities[f"Errors({name})"] = table.size(rows) - table.class_counts(rows)[label]
            errors += answer.quantities[f"Errors({name})"]
        accuracy[column] = Fraction(total - errors, total)
        answer.quantities |= {f"Errors({column})": errors, f"ACC({column})": accuracy[column]}
    best = answer.choose("Best", accuracy)

    def predict(row):
        rule = f"Rule({branch_of[best](row)})"
        return answer.taken(rule) if rule in answer.choices else majority(table, table.rows)

    answer.predict = predict
    if query:
        answer.choices["Class"] = [predict(query)]
    return evaluate(answer, table, test, positive)
