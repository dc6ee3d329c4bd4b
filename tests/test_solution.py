"""The Python API."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sympy

import solver

SPORT = Path(__file__).parents[1] / "examples" / "sport.csv"


@pytest.fixture(scope="module")
def solution():
    return solver.solve(SPORT)


def test_a_number_is_a_sympy_expression_and_a_choice_is_its_label(solution):
    by_hand = 1 + (3 * sympy.log(sympy.Rational(3, 5), 2) + 2 * sympy.log(sympy.Rational(2, 5), 2)) / 10
    assert sympy.simplify(sympy.expand_log(solution["Gain(Дохід)"] - by_hand)) == 0
    assert solution["Split(D)"] == "Дохід"
    assert solution.step("Split(Дохід=Середній)").tied == ["Стать", "Студент?"]


def test_every_number_of_the_trace_is_sympy(solution):
    numbers = [step.value for step in solution.steps if hasattr(step, "formula")]
    assert len(numbers) > 100
    assert all(isinstance(number, sympy.Expr) for number in numbers)


def test_a_name_off_the_tree_is_worked_on_request(solution):
    assert solution["H(Стать=Ж, Дохід=Низький)"] == 0


def test_a_name_that_differs_between_problems_needs_a_prefix(solution):
    with pytest.raises(solver.SolverError, match='"1: ACC"'):
        solution["ACC"]
    assert (solution["oner: ACC"], solution["2: ACC"]) == (sympy.Rational(4, 5), 1)


def test_an_unknown_name_is_our_error_and_a_key_error(solution):
    with pytest.raises(KeyError, match="Дохід") as refusal:
        solution["Gain(Дохід?)"]
    assert isinstance(refusal.value, solver.SolverError)
    assert "Gain(Дохід?)" not in solution


def test_an_unknown_option_gets_the_nearest():
    with pytest.raises(solver.SolverError, match='"max-depth"'):
        solver.solve(SPORT, max_deep=1)


def test_threads_can_make_pdfs_at_once():
    with ThreadPoolExecutor(3) as pool:
        files = list(pool.map(lambda digits: solver.solve(SPORT, method="id3", digits=digits).render("pdf"), [2, 3, 4]))
    assert [file[:4] for file in files] == [b"%PDF"] * 3


def test_a_solution_shows_itself_in_jupyter(solution):
    html = solution._repr_html_()
    assert "<math" in html
    assert "<svg" in html
    assert "<html" not in html
