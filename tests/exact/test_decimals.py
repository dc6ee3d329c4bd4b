"""Rounding is half up, and says whether it lost anything."""

import math
from fractions import Fraction

import pytest
from sympy import Rational, exp, pi

from solver.exact.decimals import rounded
from tests.methods.agreement import seeds


@pytest.mark.parametrize(
    ("value", "digits", "shown", "is_exact"),
    [
        (Rational(1, 16), 3, "0.063", False),
        (Rational(-1, 16), 3, "-0.063", False),
        (Rational(1, 16), 4, "0.0625", True),
        (Rational(1, 8), 2, "0.13", False),
        (Rational(1, 2), 3, "0.5", True),
        (Rational(0), 3, "0", True),
        (Rational(1, 16) - Rational(1, 10**200), 3, "0.062", False),
        (Rational(1, 2) + Rational(1, 10**200), 3, "0.500", False),
        (Rational(9995, 10000), 3, "1.000", False),
        (Rational(1, 3200), 3, "0.000313", False),
        (Rational(9996, 10**6), 3, "0.0100", False),
        (Rational(1, 3 * 10**5000), 3, "3.33E-5001", False),
        (Rational(10**45 + 1, 16), 3, "625" + "0" * 41 + ".063", False),
        (pi, 30, "3.141592653589793238462643383280", False),
        (exp(-1000), 3, "5.08E-435", False),
    ],
)
def test_rounded(value, digits, shown, is_exact):
    result = rounded(value, digits)
    assert (str(result.number), result.is_exact) == (shown, is_exact)


def test_a_score_keeps_significant_digits():
    assert str(rounded(Rational(1, 32), 3, significant=True).number) == "0.0313"


def test_fractions_round_as_whole_number_arithmetic_says():
    for rng in seeds(300):
        number, digits = Fraction(rng.randint(20, 3000), rng.choice([7, 16, 80, 160, 999, 2000])), rng.randint(1, 5)
        expected = Fraction(math.floor(number * 10**digits + Fraction(1, 2)), 10**digits)
        result = rounded(Rational(number), digits)
        assert (Fraction(result.number), result.is_exact) == (expected, expected == number)
