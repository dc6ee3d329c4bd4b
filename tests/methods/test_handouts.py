"""Every number that the three lab handouts print."""

import pytest

import solver
from solver.exact.decimals import rounded
from tests.methods.agreement import EXAMPLES, exactly, values

SPORT, ICE_CREAM, WALK = EXAMPLES / "sport.csv", EXAMPLES / "ice-cream.csv", EXAMPLES / "walk.tsv"
WALK_QUERY = "Погода=Солнечно, Ветер=Слабый, Температура=Холодно"


@pytest.fixture(scope="module")
def oner():
    return solver.solve(SPORT, method="oner")


@pytest.fixture(scope="module")
def id3():
    return solver.solve(SPORT, method="id3")


@pytest.mark.parametrize(
    ("value", "yes", "no", "rule", "errors"),
    [
        ("Стать=Ч", 3, 1, "Так", 1),
        ("Стать=Ж", 2, 4, "Ні", 2),
        ("Дохід=Високий", 2, 0, "Так", 0),
        ("Дохід=Середній", 3, 2, "Так", 2),
        ("Дохід=Низький", 0, 3, "Ні", 0),
        ("Студент?=Так", 3, 2, "Так", 2),
        ("Студент?=Ні", 2, 3, "Ні", 2),
    ],
)
def test_oner_counts(oner, value, yes, no, rule, errors):
    assert values(oner, f"N({value}, Так)  N({value}, Ні)  Rule({value})  Errors({value})") == [yes, no, rule, errors]


def test_oner_takes_income(oner):
    assert values(oner, "N  N(Так)  N(Ні)  Errors(Стать)  Errors(Дохід)  Errors(Студент?)") == [10, 5, 5, 3, 2, 4]
    assert values(oner, "ACC(Стать)  ACC(Дохід)  ACC(Студент?)") == exactly("7/10 8/10 6/10")
    assert oner.step("Best").tied == ["Дохід"]


def test_oner_confusion_matrix(oner):
    assert values(oner, "TP  TN  FP  FN  TPR  TNR  PPV  NPV  ACC  F1") == exactly("5 3 2 0 1 3/5 5/7 1 4/5 5/6")
    rows = [oner.problems[0].method.rows_in_cell(cell, "Так") for cell in ("TP", "TN", "FP", "FN")]
    assert rows == [[1, 5, 6, 7, 8], [3, 4, 9], [2, 10], []]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("H(D)", "1"),
        ("H(Стать=Ч)", "0.811"),
        ("H(Стать=Ж)", "0.918"),
        ("H(D|Стать)", "0.875"),
        ("Gain(Стать)", "0.125"),
        ("H(Дохід=Високий)", "0"),
        ("H(Дохід=Низький)", "0"),
        ("H(Дохід=Середній)", "0.971"),
        ("H(D|Дохід)", "0.485"),
        ("Gain(Дохід)", "0.515"),
        ("H(Студент?=Так)", "0.971"),
        ("H(Студент?=Ні)", "0.971"),
        ("H(D|Студент?)", "0.971"),
        ("Gain(Студент?)", "0.029"),
        ("H(Дохід=Середній, Стать=Ч)", "0"),
        ("H(Дохід=Середній, Стать=Ж)", "0.918"),
        ("H(Дохід=Середній, Студент?=Так)", "0"),
        ("H(Дохід=Середній, Студент?=Ні)", "0.918"),
        ("H(D|Стать; Дохід=Середній)", "0.551"),
        ("H(D|Студент?; Дохід=Середній)", "0.551"),
        ("Gain(Стать; Дохід=Середній)", "0.420"),
        ("Gain(Студент?; Дохід=Середній)", "0.420"),
    ],
)
def test_id3_numbers(id3, name, shown):
    assert str(rounded(id3.step(name).exact, 3).number) == shown


def test_id3_tree(id3):
    nodes = [step for step in id3.steps if step.name.startswith(("Split", "Leaf"))]
    assert {node.name: node.tied for node in nodes} == {
        "Split(D)": ["Дохід"],
        "Leaf(Дохід=Високий)": ["Так"],
        "Split(Дохід=Середній)": ["Стать", "Студент?"],
        "Leaf(Дохід=Середній, Стать=Ч)": ["Так"],
        "Split(Дохід=Середній, Стать=Ж)": ["Студент?"],
        "Leaf(Дохід=Середній, Стать=Ж, Студент?=Так)": ["Так"],
        "Leaf(Дохід=Середній, Стать=Ж, Студент?=Ні)": ["Ні"],
        "Leaf(Дохід=Низький)": ["Ні"],
    }
    rows = [id3.problems[0].method.row_numbers(node.key.of) for node in nodes[1:]]
    assert rows == [[1, 6], [2, 5, 7, 8, 10], [5, 8], [2, 7, 10], [7], [2, 10], [3, 4, 9]]
    assert id3["ACC"] == 1


def test_ice_cream():
    hot = solver.solve(ICE_CREAM, method="bayes", query="Погода=Спекотно, Настрій=Гарний")
    assert values(hot, "P(Так)  P(Ні)  Score(Так)  Score(Ні)  P(Так|x)") == exactly("1/2 1/2 9/32 1/32 9/10")
    table = [
        hot[f"P({value}|{label})"]
        for value in ("Спекотно", "Прохолодно", "Гарний", "Поганий")
        for label in ("Так", "Ні")
    ]
    assert table == exactly("3/4 1/4 1/4 3/4 3/4 1/4 1/4 3/4")
    cool = solver.solve(ICE_CREAM, method="bayes", query="Погода=Прохолодно, Настрій=Поганий")
    assert [cool["P(Так|x)"]] == exactly("1/10")
    assert (hot["Class"], cool["Class"]) == ("Так", "Ні")


def test_ice_cream_smoothed():
    solution = solver.solve(ICE_CREAM, method="bayes", smoothing=1)
    assert values(solution, "P(Спекотно|Так)  P(Прохолодно|Так)") == exactly("4/6 2/6")


def test_walk_smooths_every_class_by_default():
    assert [solver.solve(WALK, method="bayes", query=WALK_QUERY)["P(Да|x)"]] == exactly("400/463")


def test_walk_before_smoothing():
    solution = solver.solve(WALK, method="bayes", query=WALK_QUERY, smoothing="none")
    assert values(solution, "P(Солнечно|Нет)  Score(Нет)  P(Да|x)") == [0, 0, 1]


def test_walk_by_the_handouts_own_method():
    solution = solver.solve(WALK, method="bayes", query=WALK_QUERY, smoothing="per-class")
    assert values(solution, "P(Да)  P(Солнечно|Да)  P(Слабый|Да)  P(Холодно|Да)") == exactly("4/7 3/4 3/4 1/4")
    assert values(solution, "P(Нет)  P(Солнечно|Нет)  P(Слабый|Нет)  P(Холодно|Нет)") == exactly("3/7 1/6 2/5 2/5")
    assert values(solution, "P(x|Да)  P(x|Нет)  Score(Да)  Score(Нет)") == exactly("9/64 2/75 9/112 2/175")
    assert values(solution, "P(x)  P(Да|x)  P(Нет|x)") == exactly("257/2800 225/257 32/257")
    assert solution["Class"] == "Да"
