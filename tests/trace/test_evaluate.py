"""One formula gives the same number exactly, in floats, and as text."""

from decimal import Decimal

import pytest
import sympy

from solver.exact.arithmetic import expression
from solver.trace import formulas as f
from solver.trace.closed import closed_form, sympy_text
from solver.trace.evaluate import EXACT, evaluate, in_floats
from solver.trace.formulas import Num, Op

THIRD, ZERO = f.ratio(Num(1), Num(3)), Num(0)
BELL = f.product([f.ratio(Num(3), Op("sqrt", (f.PI,))), Op("exp", (f.negative(THIRD),))])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (f.total([Num(Decimal("0.1")), Num(Decimal("0.2"))]), "3/10"),
        (f.difference(Num(1), f.difference(Num(2), Num(-3))), "-4"),
        (f.ratio(Num(2), f.ratio(Num(3), Num(5))), "10/3"),
        (f.ratio(Num(2), f.product([Num(3), Num(5)])), "2/15"),
        (f.power(f.negative(THIRD), 2), "1/9"),
        (f.negative(f.power(Num(3), 2)), "-9"),
        (f.log(f.ratio(Num(5), Num(4)), "10"), "1 - 3*log(2)/log(10)"),
        (f.ratio(f.log(Num(6), "2"), f.log(Num(5), "2")), "log(6)/log(5)"),
        (f.log(BELL, "2"), "(log(3) - log(pi)/2 - 1/3)/log(2)"),
        (f.log_by_parts(BELL, "e"), "log(3) - log(pi)/2 - 1/3"),
    ],
)
def test_every_form_has_one_value(formula, expected):
    exact, number = evaluate(formula, EXACT), sympy.sympify(expected)
    for form in (expression(exact), sympy_text(formula), sympy_text(closed_form(exact))):
        assert abs((sympy.sympify(form) - number).evalf(40)) < 1e-35
    assert in_floats(formula) == pytest.approx(float(number))


def test_zero_times_its_logarithm_is_zero():
    term = f.product([ZERO, f.log(ZERO, "2")], role="term")
    assert evaluate(term, EXACT) == 0
    assert in_floats(term) == 0


@pytest.mark.parametrize("undefined", [f.ratio(ZERO, ZERO), f.log(ZERO, "e")])
def test_the_undefined_spreads(undefined):
    assert evaluate(f.total([f.ONE, f.product([ZERO, undefined])]), EXACT) is None
