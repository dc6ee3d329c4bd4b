"""Which wrong values a later line may build on and still earn its mark."""

import math
from decimal import Decimal

from solver.checking.worlds import World
from solver.methods.evaluation import CELLS, RATES
from solver.trace.keys import Key

COUNTS = frozenset({"N", "Errors", "Words", *CELLS})

_SHARES = frozenset({"P", "Score", "ACC", "F1", "Gini", "Error", "GainRatio", *RATES})
_FACTORS = frozenset({"P", "Score", "Var", "SD"})


def is_plausible(world: World, key: Key, value: Decimal) -> bool:
    """Not an impossible value, such as a probability of 2, nor a zero that would wipe out a product."""
    quantity, method = key.quantity, world.method
    if quantity in ("Mean", "LogScore"):
        return True
    if value < 0 or (not value and quantity in _FACTORS):
        return False
    if quantity in COUNTS:
        objects = max(int(table.weights.sum()) for table in (method.table, getattr(method, "judged", method.table)))
        return value == value.to_integral_value() and bool(value <= objects or method.words or method.facts)
    if quantity in ("H", "Gain"):
        return value <= Decimal(math.log2(max(len(method.classes), 2))) + Decimal("0.005")
    if quantity in _SHARES and value > 1:
        is_posterior = quantity == "P" and world.formula(key).role == "posterior"
        return not is_posterior and any(map(world.is_density, {key, *world.sources(key)}))
    return True
