"""Holds a solution against the reference's answer."""

import json
import os
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import sympy

import solver
from tests.reference import close, real

EXAMPLES = Path(__file__).parents[2] / "examples"


def seeds(count):
    """Seeded generators. PROPERTY_SCALE=100 in the environment gives a hundred times as many."""
    return map(random.Random, range(count * int(os.environ.get("PROPERTY_SCALE", "1"))))


def records(text):
    """A table typed on one line, with ` / ` between its rows."""
    header, *rows = (line.split(",") for line in text.split(" / "))
    return [dict(zip(header, row, strict=True)) for row in rows]


def solve(table, method, **options):
    return solver.solve(table.rows, method=method, detail="full", **table.options(), **options)


def printed(solution, position=0):
    return json.loads(solution.render("json"), parse_float=Decimal)["problems"][position]


def values(solution, names):
    """The results of names that are separated by two spaces."""
    return [solution[name] for name in names.split("  ")]


def exactly(text):
    return [sympy.sympify(number) for number in text.split()]


def is_same(exact, expected):
    if expected is None or exact is sympy.nan:
        return expected is None and exact is sympy.nan
    if isinstance(expected, int | Fraction):
        return exact == sympy.Rational(expected)
    return close(real(str(exact.evalf(40))), expected, 1e-30)


def assert_agrees(solution, answer, unshown=lambda name: False):
    """Every result of the reference is in the JSON, with its value. Those that are `unshown` are asked for by name."""
    problem = printed(solution)
    for name, expected in answer.quantities.items():
        if name in problem["quantities"]:
            value = problem["quantities"][name]["value"]
            assert (value is None) == (expected is None), name
            assert value is None or close(str(value), expected, 1e-15), name
        else:
            assert unshown(name), f"{name} is not in the JSON"
            assert is_same(solution[name], expected), name
    for name, tied in answer.choices.items():
        if name not in problem["choices"]:
            assert unshown(name), f"{name} is not in the JSON"
        choice = problem["choices"].get(name) or {"taken": solution[name], "tied": solution.step(name).tied}
        assert choice["taken"] == answer.taken(name), name
        # Of a row's class the reference keeps only the one taken.
        assert choice["tied"] == tied or "#" in name or (name == "Class" and len(tied) == 1), name
    return (problem["quantities"].keys() | problem["choices"].keys()) - {*answer.quantities, *answer.choices}
