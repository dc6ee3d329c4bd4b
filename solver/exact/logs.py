"""A rational plus rational multiples of the logarithms of primes.

Logarithms of primes are independent over the rationals, so two such sums are equal exactly when their parts are.
SymPy's own sums of logarithms are far slower to build, and it cannot always tell whether two are equal.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import sympy
from sympy import Expr, Rational, S

# Every count is far below this. A longer number, such as a variance's numerator, could take years to factor, and
# keeps its large factors together; logarithms of those are only ever shown, never compared.
_FACTORED_FULLY = 2**64
_SMALL_PRIMES = tuple(sympy.primerange(1000))


@dataclass(frozen=True, slots=True)
class LogSum:
    base: Expr
    constant: Rational
    multiples: tuple[tuple[int, Rational], ...]  # by rising prime; never empty, and none is zero

    def scaled(self, factor: Rational) -> "LogSum | Rational":
        if not factor:
            return S.Zero
        return LogSum(self.base, self.constant * factor, tuple((p, times * factor) for p, times in self.multiples))

    def expression(self) -> Expr:
        return sympy.Add(self.constant, *(times * sympy.log(prime, self.base) for prime, times in self.multiples))


@dataclass(frozen=True, slots=True)
class LogQuotient:
    """A quotient of such sums that is not rational, as a gain ratio usually is."""

    numerator: LogSum | Rational
    denominator: LogSum


def collect(base: Expr, constant: Rational, multiples: Iterable[tuple[int, Rational]]) -> LogSum | Rational:
    by_prime: dict[int, Rational] = {}
    for prime, times in multiples:
        by_prime[prime] = by_prime[prime] + times if prime in by_prime else times
    kept = tuple(sorted((prime, times) for prime, times in by_prime.items() if times))
    return LogSum(base, constant, kept) if kept else constant


@lru_cache(maxsize=4096)
def logarithm(number: Rational, base: Expr) -> LogSum | Rational:
    """The logarithm of a positive rational to the base 2, e or 10."""
    powers = dict(_factors(number.p)) | {prime: -power for prime, power in _factors(number.q)}
    whole = 0
    if base == 2:
        whole = powers.pop(2, 0)
    elif base == 10:  # log 5 = 1 − log 2
        whole = powers.pop(5, 0)
        powers[2] = powers.get(2, 0) - whole
    return collect(base, Rational(whole), ((prime, Rational(power)) for prime, power in powers.items()))


@lru_cache(maxsize=4096)
def _factors(number: int) -> tuple[tuple[int, int], ...]:
    if number <= _FACTORED_FULLY:
        return tuple((int(p), int(n)) for p, n in sympy.factorint(number).items())
    for prime in _SMALL_PRIMES:
        if times := int(sympy.multiplicity(prime, number)):
            return ((prime, times), *_factors(number // prime**times))
    return ((number, 1),)
