"""Problems that are posed by numbers alone."""

from fractions import Fraction

import pytest

import solver
from tests import reference
from tests.methods.agreement import exactly, is_same, seeds, values

FLU = {"P(Flu)": 0.01, "P(Test=+|Flu)": 0.9, "P(Test=+|Well)": "1/20"}
BELLS = {"P(Y)": 0.25, "Mean(T|Y)": 10, "Var(T|Y)": 4, "Mean(T|N)": 14, "SD(T|N)": 2}


@pytest.mark.parametrize(
    ("given", "options", "names", "expected"),
    [
        (FLU, {"query": "Test=+"}, "P(Well)  P(x)  P(Flu|x)", "99/100 117/2000 2/13"),
        (FLU, {"query": "Test=-"}, "P(Test=-|Flu)  P(Test=-|Well)  P(Flu|x)", "1/10 19/20 2/1883"),
        ({"P(Flu)": "1%", "P(Test=+|Flu)": 0.9, "P(Test=-|Well)": 0.95}, {"query": "Test=+"}, "P(Flu|x)", "2/13"),
        ({"P(A=a|Y)": 0.8, "P(A=a|N)": 0.4}, {"query": "A=a", "prior": "Y=0.25"}, "P(Y|x)", "2/5"),
        ({"N(Y)": 3, "N(N)": 1, "P(A=a|Y)": 0.8, "P(A=a|N)": 0.4}, {"query": "A=a"}, "P(Y|x)", "6/7"),
        ({"N(Y)": 9, "N(N)": 5, "N(A=a, Y)": 2, "N(A=a, N)": 0}, {"query": "A=a"}, "P(A=a|Y)  P(A=a|N)", "3/11 1/7"),
        (
            {"N(Y)": 9, "N(N)": 5, "N(A=a, Y)": 2, "N(A=a, N)": 0},
            {"query": "A=a", "values": "A=a,b,c"},
            "P(A=a|Y)  P(A=a|N)",
            "3/12 1/8",
        ),
        ({"P(D)": 0.01, "P(T=+|D)": 0.9, "P(T=+|H)": 0.05}, {"query": "T=+"}, "P(D|x)", "2/13"),
        (BELLS, {"query": "T=12"}, "SD(T|Y)  Var(T|N)  P(T=12|Y)  P(Y|x)", "2 4 exp(-1/2)/sqrt(8*pi) 1/4"),
    ],
)
def test_bayes(given, options, names, expected):
    assert values(solver.solve(given=given, method="bayes", **options), names) == exactly(expected)


def counts_of(table):
    counts = reference.oner(table).quantities
    return {name: n for name, n in counts.items() if name.startswith("N(") and ", " in name}


def probabilities_of(table):
    estimates = reference.bayes(table, smoothing="none").quantities
    return {name: str(p) for name, p in estimates.items() if name.startswith("P(") and "x" not in name}


@pytest.mark.parametrize("numbers_of", [counts_of, probabilities_of])
@pytest.mark.parametrize("method", ["id3", "c45", "cart", "bayes"])
def test_a_tables_numbers_give_the_tables_results(method, numbers_of):
    for rng in seeds(4):
        table = reference.random_table(rng, rows=(14, 18))
        if len(table.classes) < 2 or any(len(table.values(column)) < 2 for column in table.attributes):
            continue
        options = {"values": [f"{column}={','.join(table.values(column))}" for column in table.attributes]}
        if method == "bayes":
            options = options | {"query": reference.random_query(rng, table)}
            smoothing = "auto" if numbers_of is counts_of else "none"
            expected, choice = reference.bayes(table, options["query"], smoothing=smoothing), "Class"
        else:
            expected, choice = reference.tree(table, method, max_depth=1), "Split(D)"
        solution = solver.solve(given=numbers_of(table), method=method, **options)
        for name, number in expected.quantities.items():
            if name.startswith(("H(", "G", "SplitInfo", "P(", "Score")):
                assert is_same(solution[name], number), name
        assert solution.step(choice).tied == expected.choices[choice]


def test_a_root_split_from_the_classes_of_each_branch():
    given = {"P(A=a)": 0.5, "P(A=b)": 0.25, "P(A=c)": 0.25, "P(Y|A=a)": 0.8, "P(Y|A=b)": 0.2, "P(N|A=c)": 1}
    solution = solver.solve(given=given, method="id3", impurity="gini")
    assert values(solution, "P(Y)  Gini(D)  Gini(D|A)") == [Fraction(9, 20), Fraction(99, 200), Fraction(6, 25)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"P(Y)": 0.33, "P(N)": 0.66, "P(A=a|Y)": 0.8, "P(A=a|N)": 0.4}, r"P\(Y\) \+ P\(N\) must be 1"),
        ({"P(Y)": 0.5, "P(A=a|Y)": 0.8, "P(A=b|Y)": 0.3, "P(A=a|N)": 0.4}, r"P\(A=b\|Y\) must be 1"),
        ({"N(Y)": 9, "N(N)": 5, "N(A=a, Y)": 12, "N(A=a, N)": 0}, r"must be N\(Y\)"),
        ({"P(Y)": 0.5, "P(A=a|Y)": 1.2, "P(A=a|N)": 0.4}, "from 0 to 1"),
        ({"P(A=a|Y)": 0.8, "P(A=a|N)": 0.4}, r"P\(Y\) is needed"),
        ({"P(Y)": 0.5, "P(N)": 0.5, "P(A=a|Y)": 0.8}, r"P\(A=a\|N\) is needed"),
        (
            {"P(Y)": 0.5, "P(A=a|Y)": 1, "P(A=a|N)": 1, "Mean(T|Y)": 1, "Var(T|Y)": 4, "Mean(T|N)": 2},
            r"Var\(T\|N\) is needed",
        ),
    ],
)
def test_numbers_that_contradict_or_fall_short_are_refused(given, message):
    with pytest.raises(solver.SolverError, match=message):
        solver.solve(given=given, method="bayes", query="A=a")
