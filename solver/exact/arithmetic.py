"""Exact arithmetic. It stays with rationals and sums of logarithms where it can, and else leaves the work to SymPy."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

import sympy
from sympy import Expr, Rational, S

from solver.exact.logs import LogQuotient, LogSum, add_logs, logarithm

Exact: TypeAlias = "Expr | LogSum | LogQuotient"

_MOST_TERMS_TO_CANCEL = 10  # done for each of K classes, it takes K² slow products


def rational(number: int | Fraction | Decimal) -> Rational:
    return sympy.Integer(number) if isinstance(number, int) else Rational(*number.as_integer_ratio())


def expression(value: Exact) -> Expr:
    if isinstance(value, LogQuotient):
        return expression(value.numerator) / expression(value.denominator)
    return value.expression() if isinstance(value, LogSum) else value


def _parted(values: Sequence[Exact]) -> tuple[list[Rational], list[Exact]]:
    """The rationals, and the rest."""
    rationals: list[Rational] = []
    rest: list[Exact] = []
    for value in values:
        (rationals if isinstance(value, Rational) else rest).append(value)
    return rationals, rest


def add(*terms: Exact) -> Exact:
    rationals, rest = _parted(terms)
    denominator = math.lcm(*[each.q for each in rationals])
    constant = Rational(sum([each.p * (denominator // each.q) for each in rationals]), denominator)
    if not rest:
        return constant
    sums = [term for term in rest if isinstance(term, LogSum)]
    if len(sums) == len(rest) and len({term.base for term in sums}) == 1:
        return add_logs(sums, constant)
    return sympy.Add(constant, *map(expression, rest))


def multiply(*factors: Exact) -> Exact:
    rationals, rest = _parted(factors)
    numerator, denominator = math.prod([each.p for each in rationals]), math.prod([each.q for each in rationals])
    if not rest:
        return Rational(numerator, denominator)
    if len(rest) == 1 and isinstance(rest[0], LogSum):
        return rest[0].scaled(numerator, denominator)
    return sympy.Mul(Rational(numerator, denominator), *map(expression, rest))


def negate(value: Exact) -> Exact:
    return multiply(S.NegativeOne, value)


def divide(numerator: Exact, denominator: Exact) -> "Exact | None":
    if denominator is S.Zero:
        return None
    if numerator is S.Zero:
        return numerator
    if isinstance(numerator, Rational) and isinstance(denominator, Rational):
        return Rational(numerator.p * denominator.q, numerator.q * denominator.p)
    if isinstance(denominator, Rational):
        return multiply(numerator, Rational(denominator.q, denominator.p))
    if isinstance(denominator, LogSum) and isinstance(numerator, LogSum | Rational):
        return _divide_logs(numerator, denominator)
    top, bottom = expression(numerator), expression(denominator)
    terms = sympy.Add.make_args(bottom)
    if not 1 < len(terms) <= _MOST_TERMS_TO_CANCEL:
        return top / bottom
    # As 1/(1 + b/a), a share a/(a + b) loses the factors that its terms have in common.
    return 1 / sympy.Add(*(term / top for term in terms))


def _divide_logs(numerator: LogSum | Rational, denominator: LogSum) -> Exact:
    if isinstance(numerator, LogSum):
        factor = numerator.multiples[0][1] / denominator.multiples[0][1]
        if denominator.scaled(factor.p, factor.q) == numerator:
            return factor
    return LogQuotient(numerator, denominator)


def power(base: Exact, exponent: Rational) -> Exact:
    return expression(base) ** exponent


def log(value: Exact, base: Expr) -> "Exact | None":
    if isinstance(value, Rational):
        return logarithm(value, base) if value.p > 0 else None
    factors: Sequence[Expr] = sympy.Mul.make_args(expression(value))
    return add(*(_log_of_power(factor, base) for factor in factors))


def _log_of_power(factor: Expr, base: Expr) -> Exact:
    number, exponent = factor.as_base_exp()
    return multiply(exponent, logarithm(number, base) if isinstance(number, Rational) else sympy.log(number, base))
