"""The mean, the variance and the normal density of a numeric attribute within one class."""

from decimal import Decimal, localcontext
from typing import Literal

import numpy as np

from solver.numerals import LOSSLESS
from solver.trace import formulas as f
from solver.trace.formulas import Formula, Num, Op

Sample = list[tuple[Decimal, int]]  # each value, and the objects that have it

MOST_TERMS = 60  # past this, sums enter a formula as totals


def _weighted(term: Formula, objects: int) -> Formula:
    return term if objects == 1 else f.product([Num(objects, "count", "n"), term])


def _moment(sample: Sample, power: Literal[1, 2]) -> Num:
    with localcontext(LOSSLESS):
        terms = [n * x for x, n in sample] if power == 1 else [n * x * x for x, n in sample]  # `**` is slow here
        return Num(sum(terms, Decimal(0)), "total", f"Σ{power}")


def mean(sample: Sample, size: Formula) -> Formula:
    if len(sample) > MOST_TERMS:
        return f.ratio(_moment(sample, 1), size)
    return f.ratio(f.total((_weighted(Num(value, "value", "xi"), n) for value, n in sample), "row"), size)


def variance(sample: Sample, size: Formula, centre: Formula, *, of_sample: bool) -> Formula:
    if len(sample) > MOST_TERMS:
        squares = f.difference(_moment(sample, 2), f.ratio(f.power(_moment(sample, 1), 2), size))
    else:
        terms = (_weighted(f.power(f.difference(Num(value, "value", "xi"), centre), 2), n) for value, n in sample)
        squares = f.total(terms, "row")
    return f.ratio(squares, f.difference(size, f.ONE) if of_sample and sample else size, "variance")


def density(value: Decimal | np.ndarray, centre: Formula, deviation: Formula) -> Formula:
    height = f.ratio(f.ONE, f.product([deviation, Op("sqrt", (f.product([f.TWO, f.PI]),))]))
    distance = f.power(f.difference(Num(value, "value", "v"), centre), 2)
    exponent = f.negative(f.ratio(distance, f.product([f.TWO, f.power(deviation, 2)])))
    return f.product([height, Op("exp", (exponent,))], role="density")
