"""Every printed name reads back to its own step, and every exact form to its value."""

import pytest
import sympy

import solver
from solver.trace.names import read_alternative
from solver.trace.steps import Choice
from tests import reference
from tests.methods.agreement import EXAMPLES, printed, records, seeds

AWKWARD = [
    *("a,b", "a;b", "a|b", "f(x)", ")(", 'say "hi"', '"', "x", "D", "x2", "#1", "№2", "*", "N", "1", "2.5", "1,5"),
    *("<=30", ">40", "a=b", "{z}", "}", "{", "in", "a: b", "id3: a", "c\\d", "≤5", "1-2", "it's", "Ж"),
]
METHODS = ["oner", "id3", "c45", "cart", "bayes", "compare"]


def awkward_rows(rng):
    """Attributes, values and classes share a few labels, so that a name can be misread in every way."""
    pool = rng.sample(AWKWARD, 5)
    *attributes, measured, target = rng.sample(pool, 4)
    values = {column: rng.sample(pool, rng.randint(2, 3)) for column in (*attributes, target)}
    rows = [
        {column: rng.choice(values[column]) for column in attributes}
        | {measured: str(rng.choice([1, 2.5, 4, -7]) + place / 100), target: values[target][place % 2]}
        for place in range(6)
    ]
    return rows, attributes


def assert_reads_back(solution):
    assert len({step.name for step in solution.steps}) == len(solution.steps)
    for step in solution.steps:
        assert solution.step(step.name).key == step.key, step.name
        if isinstance(step, Choice) and step.candidates:
            assert read_alternative(step.value, step, solution.problems[0].method) == step.chosen, step.name


@pytest.mark.parametrize("method", METHODS)
def test_names_read_back(method):
    for rng in seeds(2):
        table = reference.random_table(rng, rows=(6, 9), numeric=(0, int(method != "bayes")), missing=0.1)
        assert_reads_back(solver.solve(table.rows, method=method, **table.options()))


@pytest.mark.parametrize("method", METHODS)
def test_names_with_awkward_labels_read_back(method):
    for rng in seeds(5):
        rows, categorical = awkward_rows(rng)
        assert_reads_back(solver.solve(rows, method=method, categorical=categorical))


@pytest.mark.parametrize("method", ["multinomial", "bernoulli"])
def test_words_that_look_like_other_things_read_back(method):
    rows = records("text,y / x d spam 1 x2 text,spam / ham y n 2 don't,x / 1 5 in,1")
    assert_reads_back(solver.solve(rows, method=method, query="x spam zebra", unknown_words="smooth"))


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("sport.csv", {"method": "id3", "log_base": "10"}),
        ("loan.csv", {"method": "c45", "max_depth": 1}),
        ("li-hang.csv", {"method": "c45", "log_base": "e", "max_depth": 1}),
        ("weather.csv", {"method": "bayes", "query": "Temperature=66.5, Humidity=90", "log_base": "2"}),
        ("china.csv", {"method": "multinomial", "query": "Chinese " * 150 + "Tokyo " * 90}),
        ("china.csv", {"method": "bernoulli", "query": "Tokyo", "smoothing": "none"}),
    ],
)
def test_exact_forms_give_the_values(table, options):
    for name, quantity in printed(solver.solve(EXAMPLES / table, **options))["quantities"].items():
        if quantity["exact"] is None:
            assert quantity["value"] is None
        else:
            number = sympy.sympify(quantity["exact"])
            assert not number.atoms(sympy.Float), name
            assert reference.close(str(number.evalf(25)), str(quantity["value"]), 1e-15), name


@pytest.mark.parametrize("method", ["oner", "multinomial"])
def test_a_class_called_d_is_not_the_whole_table(method):
    solution = solver.solve(records("a,y / p q,D / q r,C / p q,C"), method=method)
    assert solution["N(D)"] == 1
    assert_reads_back(solution)


@pytest.mark.parametrize("value", ["{z}", "}", "{", "}{", "a},b", "a;b", "="])
def test_awkward_members_of_a_subset_read_back(value):
    rows = [{"a": a, "y": y} for a, y in [(value, "yes"), ("p", "no"), ("q", "yes"), ("p", "yes")]]
    assert_reads_back(solver.solve(rows, method="cart"))
