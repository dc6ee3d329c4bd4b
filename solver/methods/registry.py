"""Every method, by name."""

from typing import Any

from solver.methods.base import Method
from solver.methods.bayes.attributes import Bayes
from solver.methods.bayes.text import Bernoulli, Multinomial
from solver.methods.compare import Compare
from solver.methods.confusion import Confusion
from solver.methods.oner import OneR
from solver.methods.trees.kinds import C45, ID3, Cart

METHODS: dict[str, type[Method[Any]]] = {
    method.name: method for method in (OneR, ID3, C45, Cart, Bayes, Multinomial, Bernoulli, Confusion, Compare)
}
DEFAULT_METHODS = ("oner", "id3", "bayes", "compare")
