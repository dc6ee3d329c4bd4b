"""Small tables on which other tools have gone wrong."""

import pytest
import sympy

import solver
from tests.methods.agreement import exactly, printed, records, values

SKY = "sky,wind,y / sun,low,yes / sun,high,yes / rain,low,yes / rain,high,no / sun,high,no"
ALL_ZERO = "a,b,y / p,u,yes / p,u,yes / q,u,yes / q,v,no / q,v,no"
FLOAT_TIE = "A,B,y / a1,b1,yes / a2,b2,yes / a3,b3,yes / a1,b1,no / a1,b1,no / a2,b2,no / a2,b3,no / a3,b3,no"
SPREAD = "x,y / 1,a / 3,a / 4,b / 6,b / 8,b / 10,b"
TEXTS = "text,y / win win cash,spam / win now,spam / see you now,ham"


def solve(table, method, **options):
    return solver.solve(records(table), method=method, **options)


@pytest.mark.parametrize(
    ("table", "method", "options", "names", "expected"),
    [
        pytest.param(
            SKY,
            "bayes",
            {"query": "sky=fog, wind=high", "values": "sky=sun,rain,fog"},
            "P(yes|x)",
            "2/5",
            id="declared value",
        ),
        pytest.param(ALL_ZERO, "bayes", {"query": "a=p, b=v"}, "P(yes|x)", "24/49", id="every score zero"),
        pytest.param(
            "crowd,code,y / None,01,no / None,01,no / NA,1,yes / NA,1,yes / Some,02,yes / Some,02,no",
            "id3",
            {},
            "Gain(crowd)  Gain(code)  N(crowd=None)  N(code=01)",
            "2/3 2/3 2 2",
            id="labels as typed",
        ),
        pytest.param(
            "a,b,y / p,u,yes / p,v,yes / ?,u,yes / q,u,no / p,v,no / q,v,no",
            "bayes",
            {"query": "a=p, b=u"},
            "P(yes|x)",
            "6/7",
            id="missing cell",
        ),
        pytest.param(
            "predicted,actual / no,yes / no,yes / no,no / no,no / no,no",
            "confusion",
            {},
            "PPV  TPR  F1  ACC",
            "nan 0 0 3/5",
            id="rate of 0/0",
        ),
        pytest.param(
            "predicted,actual / a,a / a,a / a,a / b,a / b,b / c,b / c,c / b,c",
            "confusion",
            {},
            "ACC  PPV(a)  PPV(b)  PPV(c)  TPR(a)  TPR(b)  TPR(c)",
            "5/8 1 1/3 1/2 3/4 1/2 1/2",
            id="three classes",
        ),
        pytest.param(TEXTS, "multinomial", {"query": "win now now zebra"}, "P(spam|x)", "512/637", id="multinomial"),
        pytest.param(TEXTS, "bernoulli", {"query": "win now now zebra"}, "P(spam|x)", "6561/7073", id="bernoulli"),
        pytest.param(
            "a,b,y / r,u,yes / p,w,no / p,u,yes / r,v,no / r,u,yes / r,w,no / q,u,no",
            "compare",
            {},
            "ACC(bayes)",
            "1",
            id="one model for all rows",
        ),
        pytest.param(
            r"a_b,y / 0_15,R&D / 50%,R&D / $$,#1 / x^2,#1 / ~5,#1 / c\d,R&D / {z},#1 / 0_15,#1",
            "bayes",
            {"query": "a_b=0_15", "smoothing": 1},
            "P(R&D|x)",
            "18/43",
            id="TeX specials",
        ),
        pytest.param(
            "kind,y / a|b,yes / a|b,yes / *c*,no / a|b,no / <d>,no",
            "bayes",
            {"query": "kind=a|b"},
            "P(yes|x)",
            "2/3",
            id="Markdown specials",
        ),
    ],
)
def test_exact_results(table, method, options, names, expected):
    assert values(solve(table, method, **options), names) == exactly(expected)


@pytest.mark.parametrize(
    ("table", "method", "root", "name", "expected"),
    [
        pytest.param(FLOAT_TIE, "id3", ["A", "B"], "Gain(B)", 0.0157, id="a tie that floats break"),
        pytest.param(
            "id,sky,y / D1,sun,yes / D2,sun,yes / D3,sun,yes / D4,rain,no / D5,rain,no / D6,rain,yes",
            "id3",
            ["sky"],
            "Gain(sky)",
            0.4591,
            id="row labels",
        ),
        pytest.param(
            "№,name,sky,y / 1,Ab,sun,yes / 2,Cd,sun,yes / 4,Ef,sun,yes / 5,Gh,rain,no / 7,Ij,rain,no / 9,Kl,rain,yes",
            "id3",
            ["sky"],
            "Gain(sky)",
            0.4591,
            id="a name column",
        ),
        pytest.param(
            "sky,y / sun,yes / sun ,no / Sun,yes /  rain,no / rain,no  / rain,yes",
            "id3",
            ["sky"],
            "Gain(sky)",
            0.0817,
            id="spaces and case",
        ),
        pytest.param(
            "gene,y / AA,tall / Aa,tall / aa,short / Aa,tall",
            "id3",
            ["gene"],
            "Gain(gene)",
            0.8113,
            id="case that matters",
        ),
        pytest.param(
            "k,a,y / c,p,yes / c,p,yes / c,q,no / c,q,yes",
            "c45",
            ["a"],
            "GainRatio(a)",
            0.3113,
            id="split information 0",
        ),
    ],
)
def test_roots(table, method, root, name, expected):
    solution = solve(table, method)
    assert solution.step("Split(D)").tied == root
    assert float(solution[name]) == pytest.approx(expected, abs=5e-5)


def test_a_value_that_the_table_lacks_is_refused():
    with pytest.raises(solver.SolverError, match=r"fog.*--values"):
        solve(SKY, "bayes", query="sky=fog, wind=high")


def test_with_every_score_zero_and_no_smoothing_there_is_no_class():
    problem = printed(solve(ALL_ZERO, "bayes", query="a=p, b=v", smoothing="none"))
    assert problem["quantities"]["P(yes|x)"] == {"exact": None, "value": None}
    assert problem["choices"]["Class"] == {"taken": None, "tied": []}


def test_a_branch_with_no_rows_takes_its_parents_majority():
    table = "A,B,y / p,u,yes / p,u,yes / p,v,no / q,u,no / q,u,no / q,u,no / q,v,no / q,w,no"
    assert solve(table, "id3", query="A=p, B=w")["Class"] == "yes"


@pytest.mark.parametrize("method", ["id3", "c45", "cart"])
def test_a_zero_gain_does_not_stop_a_tree(method):
    solution = solve("A,B,y / f,f,no / f,t,yes / t,f,yes / t,t,no", method)
    assert values(solution, "Gain(A)  Gain(B)  ACC") == [0, 0, 1]


def test_one_class():
    solution = solver.solve(records("a,y / p,yes / q,yes / p,yes"))
    assert values(solution, "H(D)  Leaf(D)  TNR") == [0, "yes", sympy.nan]
    assert str(printed(solution, 1)["quantities"]["H(D)"]["value"]) == "0.0"


@pytest.mark.parametrize(("variance", "posterior", "label"), [("sample", 0.5339, "a"), ("population", 0.4969, "b")])
def test_the_divisor_of_the_variance_can_change_the_class(variance, posterior, label):
    solution = solve(SPREAD, "bayes", numeric="x", query="x=3.6", variance=variance)
    assert float(solution["P(a|x)"]) == pytest.approx(posterior, abs=5e-5)
    assert solution["Class"] == label


@pytest.mark.parametrize(("cells", "fault"), [("5,a / 5,a", "zero"), ("5,a", "undefined"), ("?,a / ?,a", "undefined")])
def test_a_variance_that_gives_no_density_is_refused(cells, fault):
    with pytest.raises(solver.SolverError, match=rf'"x" in the class "a" is {fault}.*--bins.*--categorical'):
        solve(f"x,y / {cells} / 4,b / 8,b", "bayes", numeric="x", query="x=5")


def test_scores_below_the_smallest_float():
    solution = solve("text,y / win win cash,spam / hi mum cash,ham", "multinomial", query="cash " * 700 + "win")
    assert [solution["P(spam|x)"]] == exactly("3/4")
    score = printed(solution)["quantities"]["Score(spam)"]
    assert score["value"].adjusted() == -382
    assert "**700" in score["exact"]
    assert sympy.sympify(score["exact"]) == sympy.Rational(2, 7) ** 700 * sympy.Rational(3, 14)
