"""Problem files, and labs of several problems."""

from pathlib import Path

import pytest
from sympy import Rational

import solver

EXAMPLES = Path(__file__).parents[2] / "examples"
SPORT = f'data = "{(EXAMPLES / "sport.csv").as_posix()}"\n'
SKY = 'table = """\nsky, y\nsun, yes\nsun, yes\nrain, no\nrain, yes\n"""\n'


@pytest.fixture
def solve(tmp_path):
    def solve_text(text, encoding="utf-8", **options):
        (tmp_path / "lab.toml").write_text(text, encoding=encoding)
        return solver.solve(tmp_path / "lab.toml", **options)

    return solve_text


def test_data_is_found_beside_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert solver.solve(EXAMPLES / "walk.toml")["P(Да|x)"] == Rational(400, 463)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_as_notepad_saves_it(solve, encoding):
    text = SPORT + 'title = "Задача про спортивний канал"\nmethod = "bayes"\nquery = "стать = ж"\n'
    assert solve(text.replace("\n", "\r\n"), encoding)["P(Ні|x)"] == Rational(2, 3)


def test_no_break_spaces_are_spaces(solve):
    assert solve(SKY + 'method\xa0=\xa0"oner"\n')["Best"] == "sky"


def test_a_decimal_is_exact(solve):
    assert solve(SKY + 'method = "bayes"\nsmoothing = 0.1\n')["P(sky=sun|no)"] == Rational(1, 12)


def test_entries_inherit_and_the_caller_overrides(solve):
    text = (
        SKY + 'method = "bayes"\nsmoothing = 1\n[[problem]]\n[[problem]]\nsmoothing = 2\n[[problem]]\nmethod = "id3"\n'
    )
    solution = solve(text)
    assert [problem.method.name for problem in solution.problems] == ["bayes", "bayes", "id3"]
    assert [solution[f"{number}: P(sky=sun|no)"] for number in (1, 2)] == [Rational(1, 3), Rational(2, 5)]
    assert solve(text, smoothing="none")["P(sky=sun|no)"] == 0


def test_naming_another_method_drops_the_files_options_for_its_own(solve):
    assert solve(SKY + 'method = "bayes"\nsmoothing = 1\n', method="oner")["Best"] == "sky"


def test_queries_as_tables_and_as_text(solve):
    solution = solve(SKY + 'method = "bayes"\nquery = [{ sky = "rain" }, "sky=sun"]\nsmoothing = "none"\n')
    assert [solution[f"{number}: P(yes|x)"] for number in (1, 2)] == [Rational(1, 2), 1]


def test_a_lab_prints_its_table_once_and_numbers_only_the_problems(solve):
    text = SPORT + (
        'title = "Lab 7"\n[[problem]]\ntitle = "Theory"\ntext = "First thought.\\n\\nSecond thought."\n'
        '[[problem]]\nmethod = "oner"\ntitle = "One rule"\ntask = "Find the rule."\n[[problem]]\nmethod = "id3"\n'
    )
    sheet = solve(text).render("txt")
    order = [
        "Lab 7",
        "Theory",
        "First thought.\n\nSecond",
        "The data",
        "Problem 1. One rule",
        "Find the rule.",
        "Problem 2. ID3",
    ]
    assert [sheet.index(words) for words in order] == sorted(sheet.index(words) for words in order)
    assert sheet.count("The table has") == sheet.count("Lab 7") == 1


def test_a_default_method_that_cannot_run_is_left_out_with_the_reason():
    rows = [{"x": x, "y": y} for x, y in [(5.5, "a"), (5.5, "a"), (4, "b"), (8, "b")]]
    solution = solver.solve(rows)
    assert [problem.method.name for problem in solution.problems] == ["oner", "id3", "compare"]
    assert "Naive Bayes is left out. In the class “a”" in " ".join(solution.render("txt").split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SKY + "max-dept = 1", ["lab.toml", "max-dept", '"max-depth"']),
        (SKY + 'templates = "."', ["templates", "command line"]),
        (SKY + 'output = "key.pdf"', ["output", "command line"]),
        (SKY + "lang = uk", ["TOML", "line 8"]),
        (SKY + 'data = "a.csv"', ["only one of"]),
        (SKY + 'problem = "id3"', ["[[problem]]"]),
        (SKY + "digits = [1]", ["--digits"]),
        (SKY + '[[problem]]\nmethod = "id3"\n[[problem]]\nmethod = "id3"\nsmoothing = 1', ["problem 2", "--smoothing"]),
        (SKY + 'min-bucket = 2\n[[problem]]\nmethod = "id3"', ["--min-bucket", "oner"]),
        (SKY + '[[problem]]\ntext = "Only words."', ["nothing to solve"]),
        ('method = "id3"', ["data ="]),
        ("data = 3", ["data must be a text"]),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(solve, text, words):
    with pytest.raises(solver.SolverError) as refusal:
        solve(text)
    assert [word for word in words if word not in str(refusal.value)] == []
