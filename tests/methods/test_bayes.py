"""Bayes: Gaussian ties, thresholds, columns of words, and extremes."""

import pytest

import solver
from tests import reference
from tests.methods.agreement import assert_agrees, exactly, records, solve, values

TWO_BELLS = records("x,y / 1,a / 3,a / 5,b / 7,b")


@pytest.mark.parametrize(("x", "tied"), [("4", ["a", "b"]), ("4." + "0" * 47 + "1", ["b"]), ("3." + "9" * 48, ["a"])])
def test_gaussian_scores_are_compared_exactly(x, tied):
    assert solver.solve(TWO_BELLS, method="bayes", numeric="x", query=f"x={x}").step("Class").tied == tied


def test_a_tie_between_different_densities():
    rows = records("u,v,y / 1,0,a / 3,6,a / 0,1,b / 6,3,b")
    solution = solver.solve(rows, method="bayes", numeric="u,v", query="u=5, v=5")
    assert solution.step("Class").tied == ["a", "b"]


@pytest.mark.parametrize(
    ("x", "threshold", "label"), [(4, "0.5", "b"), (4, "0.51", "a"), (900, 1, "a"), (-900, 0, "b")]
)
def test_the_threshold_is_met_by_equality_and_not_by_nearness(x, threshold, label):
    options = {"numeric": "x", "query": f"x={x}", "threshold": threshold, "positive": "b"}
    assert solver.solve(TWO_BELLS, method="bayes", **options)["Class"] == label


@pytest.mark.parametrize("unit", ["e-300", "e-162", "e154", "e299"])
def test_the_unit_of_a_number_changes_no_class(unit):
    cells = [(1, "a"), (2, "a"), (3.1, "a"), (2.9, "b"), (3.2, "b"), (3.3, "b"), (4.5, "a")]
    plain = reference.bayes(reference.Table([{"x": str(x), "y": y} for x, y in cells], numeric={"x"}))
    solution = solver.solve([{"x": f"{x}{unit}", "y": y} for x, y in cells], method="bayes", numeric="x")
    assert [solution[f"Class(#{n})"] for n in range(1, 8)] == [plain.taken(f"Class(#{n})") for n in range(1, 8)]


def test_a_long_column_has_the_same_moments():
    table = reference.Table([{"x": str(i * i % 97 / 4), "y": "ab"[i % 2]} for i in range(124)], numeric={"x"})
    assert_agrees(solve(table, "bayes", query="x=3"), reference.bayes(table, {"x": "3"}))


def test_an_outlier_is_not_taken_as_the_example():
    solution = solver.solve(records("x,y / 5000,b / 7000,b / 1,a / 1.00001,a"), method="bayes", numeric="x")
    assert values(solution, "Class  ACC") == ["a", 1]


@pytest.mark.parametrize("method", ["multinomial", "bernoulli"])
@pytest.mark.parametrize("query", ["win now now", "win=1, now=2"])
def test_columns_of_counts_equal_the_texts(method, query):
    texts = reference.Table(records("text,y / win win cash,spam / win now,spam / now now,ham"))
    counts = records("win,cash,now,y / 2,1,0,spam / 1,0,1,spam / 0,0,2,ham")
    assert_agrees(solver.solve(counts, method=method, query=query), getattr(reference, method)(texts, "win now now"))


def test_word_columns_that_differ_in_case_add_up():
    rows = records("Win,win,now,y / 2,0,1,spam / 1,1,0,spam / 0,1,1,ham")
    assert solver.solve(rows, method="multinomial")["N(win, spam)"] == 4


def test_a_missing_word_count_is_left_out_where_that_has_one_meaning():
    rows = records("win,now,y / 2,?,spam / 1,1,spam / 0,1,ham")
    assert [solver.solve(rows, method="multinomial")["P(now|spam)"]] == exactly("2/6")
    with pytest.raises(solver.SolverError, match='Row 1 does not say whether "now" occurs'):
        solver.solve(rows, method="bernoulli")


def test_a_text_too_long_for_an_exact_score():
    rows = records("a,b,y / 100000,3,spam / 1,1,spam / 7,99999,ham")
    assert "P(spam|x)" in solver.solve(rows, method="multinomial").render("json")
    with pytest.raises(solver.SolverError, match="more than 10,000 words"):
        solver.solve(rows, method="multinomial", query="a=10001").render("json")


def test_posteriors_of_many_gaussian_classes():
    table = reference.Table([{"x": str(i * i % 29), "y": f"c{i % 12}"} for i in range(36)], numeric={"x"})
    assert_agrees(solve(table, "bayes", query="x=7"), reference.bayes(table, {"x": "7"}))
