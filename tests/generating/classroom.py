"""Reading variants back, and working them by the naive reference."""

import csv
import io
import tomllib
from pathlib import Path

from tests import reference

EXAMPLES = Path(__file__).parents[2] / "examples"
TENNIS = EXAMPLES / "tennis.csv"
ROW_LABELS = ("№", "Day")


def records(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def posed(problem_text):
    """The table and the query of a variant's problem file, for the reference."""
    problem = tomllib.loads(problem_text)
    rows = [{name: cell for name, cell in row.items() if name not in ROW_LABELS} for row in records(problem["table"])]
    count = problem.get("count", [None])[0]
    table = reference.Table(rows, problem["target"], set(problem.get("numeric", ())), problem["values"], count)
    return table, problem.get("query")


def worked(method, table, query):
    if method == "oner":
        return reference.oner(table, query)
    return reference.bayes(table, query) if method == "bayes" else reference.tree(table, method, query)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
