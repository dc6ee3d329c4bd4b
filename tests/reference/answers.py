"""What a method returns, and the arithmetic that all of them use."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60
NOISE = mp.mpf(10) ** -45


def real(number):
    return mp.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else mp.mpf(number)


def close(a, b, tolerance=NOISE):
    return abs(real(a) - real(b)) <= tolerance * max(abs(real(a)), abs(real(b)))


def difference(a, b):
    """a − b, with the noise of a cancellation removed."""
    return Fraction(0) if close(a, b) else a - b if type(a) is type(b) else real(a) - real(b)


def ratio(top, bottom):
    return Fraction(top) / bottom if bottom else None


def log(number, base):
    return mp.log(real(number)) / (1 if base == "e" else mp.log(int(base)))


def plain(number):
    """A terminating fraction as a decimal without trailing zeros."""
    return f"{(Decimal(number.numerator) / number.denominator).normalize():f}"


@dataclass
class Answer:
    quantities: dict = field(default_factory=dict)
    choices: dict = field(default_factory=dict)
    leads: dict = field(default_factory=dict)
    by_hand: dict = field(default_factory=dict)  # a choice's name → the label to take instead of the first winner
    predict: object = None  # row → class
    root: object = None  # of a tree
    met_zero: bool = False  # whether a Bayes query has a factor that is zero before smoothing

    def choose(self, name, scores, lowest=False):
        """Record the labels whose score is best, and return the one taken."""
        ranked = sorted(scores.values(), key=real, reverse=not lowest)
        self.choices[name] = [label for label, score in scores.items() if close(score, ranked[0])]
        if len(ranked) > 1:
            self.leads[name] = abs(difference(ranked[0], ranked[1]))
        return self.taken(name)

    def taken(self, name):
        return self.by_hand.get(name, next(iter(self.choices[name]), None))
