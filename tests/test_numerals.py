"""Numbers as people type them."""

from fractions import Fraction

import pytest

from solver import SolverError
from solver.numerals import read_fraction


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.1", "1/10"),
        ("36,6", "183/5"),
        ("−3", "-3"),
        ("–3", "-3"),
        ("1e–2", "1/100"),
        ("1 / 20", "1/20"),
        ("5%", "1/20"),
    ],
)
def test_a_number_is_read_exactly(text, number):
    assert read_fraction(text) == Fraction(number)


@pytest.mark.parametrize("text", ["", "0_15", "15–25", "1/0", "nan", "٣"])
def test_a_label_is_no_number(text):
    assert read_fraction(text) is None


@pytest.mark.parametrize("text", ["1" * 51, "1e301", "1e-301"])
def test_a_number_past_the_limits_is_refused(text):
    with pytest.raises(SolverError):
        read_fraction(text)
