"""What the Bayes methods share: priors, smoothing, scores, posteriors and the decision."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from solver.errors import Note, SolverError
from solver.exact import arithmetic
from solver.exact.arithmetic import Exact
from solver.exact.decimals import as_float
from solver.exact.order import compare, winners
from solver.methods.base import Extent, Setup
from solver.methods.evaluation import Classifier
from solver.options.groups import BayesOptions
from solver.spelling import pick
from solver.tables.model import MISSING, Integers, Table
from solver.trace import formulas as f
from solver.trace import keys
from solver.trace.evaluate import EXACT, Floats
from solver.trace.formulas import Formula, Num, Ref
from solver.trace.keys import Alternative, Key, Term, X
from solver.trace.steps import Choice

CLASS = Key("Class")
EVIDENCE = keys.probability(X)

_FLOAT_SLACK = 1e-9


def prior_key(label: str) -> Key:
    return keys.probability(keys.class_(label))


def likelihood_key(label: str) -> Key:
    return keys.probability(X, keys.class_(label))


def score_key(label: str, quantity: str = "Score") -> Key:
    return Key(quantity, (keys.class_(label),))


def posterior_key(label: str) -> Key:
    return keys.probability(keys.class_(label), X)


class NaiveBayes(Classifier[BayesOptions]):
    options_group = BayesOptions
    uses = Classifier.uses | {
        "smoothing",
        "smooth-priors",
        "m-estimate",
        "prior",
        "log-scores",
        "log-base",
        "threshold",
    }
    quantities = (*Classifier.quantities, "P", "Score", "LogScore")
    one_problem_per_query = True
    default_smoothing: ClassVar[str | Fraction] = "auto"

    def __init__(self, setup: Setup[BayesOptions], smoothed: frozenset[str] | None = None) -> None:
        """`smoothed` fixes the classes to smooth, which otherwise follow from the options and the query."""
        super().__init__(setup)
        self._fixed_smoothed = smoothed

    def factors(self, label: str, row: Table) -> list[Formula]:
        """The factors of P(x|C) for one row."""
        raise NotImplementedError

    def log_estimates(self, rows: Table) -> Floats:
        """For each class and row, the logarithm of the factors that are estimated by counting."""
        raise NotImplementedError

    def log_densities(self, rows: Table) -> tuple[Floats | float, float]:
        """The same for the other factors, and by how much they magnify the error of floats."""
        return 0.0, 1.0

    def out_of_reach(self, rows: Table) -> NDArray[np.bool_]:
        """The rows whose exact scores would be refused as too long or too small to write."""
        return np.zeros(len(rows), dtype=bool)

    def model_keys(self, extent: Extent) -> Iterator[Key]:
        """The keys of the counts and conditionals that a sheet lists."""
        raise NotImplementedError

    def prepare(self) -> None:
        super().prepare()
        if self.options.prior and self.options.smooth_priors:
            raise SolverError("--prior gives the priors, so there is nothing for --smooth-priors to do. Drop one.")
        _ = self.given_priors

    @property
    def smoothing(self) -> str | Fraction:
        if self.options.m_estimate is not None:
            return self.options.m_estimate
        if self.facts and not self.facts.are_counts:
            return "none"
        return self.default_smoothing if self.options.smoothing is None else self.options.smoothing

    @property
    def added(self) -> Fraction:
        """What smoothing adds to a count, where it applies."""
        is_given = isinstance(self.smoothing, Fraction) and self.options.m_estimate is None
        return Fraction(self.smoothing) if is_given and self.smoothing else Fraction(1)

    @property
    def waits_for_a_zero(self) -> bool:
        return self.smoothing in ("auto", "per-class")

    def with_smoothed(self, labels: Sequence[str]) -> Self:
        variant = type(self)(self.setup, frozenset(labels))
        variant.tally = self.tally
        return variant

    @cached_property
    def unsmoothed(self) -> Self:
        return self if self._fixed_smoothed == frozenset() else self.with_smoothed([])

    @cached_property
    def smoothed(self) -> frozenset[str]:
        if self._fixed_smoothed is not None:
            return self._fixed_smoothed
        if not self.waits_for_a_zero:
            return frozenset(self.classes if self.smoothing not in ("none", 0) else ())
        met = [label for label in self.classes if self.queries and self.unsmoothed.zero_factors(label)]
        return frozenset(self.classes if met and self.smoothing == "auto" else met)

    def zero_factors(self, label: str) -> list[Formula]:
        """The query's factors that are zero, or undefined for want of rows."""
        values = ((factor, self.work(factor)) for factor in self.factors(label, self.queries[0]))
        return [factor for factor, value in values if value is None or EXACT.is_zero(value)]

    def estimate(self, label: str, count: Formula, size: Formula, values: Num) -> Formula:
        """A conditional probability, from `count` cases among `size` of something that has `values` outcomes."""
        if label not in self.smoothed:
            return f.ratio(count, size, "estimate")
        if self.options.m_estimate is None:
            return self._laplace(count, size, values, "estimate")
        weight = Num(self.options.m_estimate, "added", "M")
        return f.ratio(
            f.total([count, f.product([weight, f.ratio(f.ONE, values)])]), f.total([size, weight]), "estimate"
        )

    def _laplace(self, count: Formula, size: Formula, values: Num, role: str) -> Formula:
        added = Num(self.added, "added", "" if self.added == 1 else "α")
        spread = values if self.added == 1 else f.product([added, values])
        return f.ratio(f.total([count, added]), f.total([size, spread]), role)

    @cached_property
    def given_priors(self) -> dict[str, Fraction]:
        given = {pick(label, self.classes, "--prior: there is no class"): p for label, p in self.options.prior}
        left_out, total = len(self.classes) - len(given), sum(given.values())
        if given and (len(given) < len(self.options.prior) or left_out > 1):
            raise SolverError(f"--prior: give each class once: {', '.join(self.classes)}. One may be left out.")
        if given and (total > 1 or (total < 1 and not left_out)):
            raise SolverError(f"--prior: the priors add up to {float(total):g}, not 1. Fractions such as 1/3 will do.")
        return given

    def _prior(self, label: str) -> Formula | None:
        if label in self.given_priors:
            return Num(self.given_priors[label], "given")
        if self.given_priors:
            return f.difference(f.ONE, *(Ref(prior_key(other)) for other in self.given_priors))
        if self.facts and prior_key(label) in self.facts.formulas:
            return self.facts.formulas[prior_key(label)]
        count, size = Ref(keys.count((), label), "count"), Ref(keys.count(), "size")
        if self.get(count.key) is None or self.get(size.key) is None:
            return None
        if self.options.smooth_priors:
            return self._laplace(count, size, Num(len(self.classes), "classes", "K"), "prior")
        return f.ratio(count, size, "prior")

    @cached_property
    def example(self) -> int | None:
        """With no query, the position of the first row that meets no zero, which is worked in its place."""
        if self.setup.queries or self.facts:
            return None
        meets_no_zero = np.isfinite(self.log_estimates(self.table)).all(axis=0)
        clear = np.flatnonzero(meets_no_zero & ~self.out_of_reach(self.table))
        return int(clear[0]) if clear.size else None

    @cached_property
    def worked_row(self) -> Table | None:
        if self.queries:
            return self.queries[0]
        return None if self.example is None else self.table.take([self.example])

    @property
    def worked_number(self) -> int:
        return int(self.worked_row.numbers[0]) if self.worked_row else 0

    def shown_model(self, extent: Extent) -> Self:
        """The problem that a sheet works: this one or, if every row meets a zero, the first row as a query."""
        if extent == "answer" and not self.queries and not self.facts:
            return self.one_model
        if self.worked_row or self.facts:
            return self
        return type(self)(replace(self.setup, queries=(self.table.take([0]),)))

    def zero_keys(self) -> list[Key]:
        """The conditionals that make a factor of the query zero."""
        factors = (factor for label in self.classes if self.queries for factor in self.zero_factors(label))
        return [key for factor in factors for key in f.references(factor) if key.quantity == "P"]

    @property
    def prior_kind(self) -> str:
        if self.given_priors or (self.facts and any(prior_key(label) in self.facts.given for label in self.classes)):
            return "given"
        return "smoothed" if self.options.smooth_priors else "counted"

    @property
    def derived_priors(self) -> list[Key]:
        return self.facts_behind(map(prior_key, self.classes))

    def evaluation_notes(self) -> list[Note]:
        if not self.waits_for_a_zero:
            return []
        smoothed = [label for label in self.classes if label in self.one_model.smoothed]
        kind = "unsmoothed" if not smoothed else "stuck" if self.smoothing == "auto" else "some-smoothed"
        return [Note(f"bayes.model.{kind}", {"classes": smoothed})]

    def rule(self, key: Key) -> Formula | Choice | None:
        match key:
            case Key("P", (Term("class", label),), (), ()):
                return self._prior(label)
            case Key("Class", (Term("row", number),), (), ()) if not self.facts and number in self._clear_winners:
                return self.settle(key, [keys.class_(self._clear_winners[number])])
        if key.quantity in ("P", "Score", "LogScore", "Class") and (found := self._rule_for_query(key)):
            return found
        return super().rule(key)

    def _rule_for_query(self, key: Key) -> Formula | Choice | None:
        match key:
            case Key("P", (Term("symbol", "x"),), (Term("class", label),), ()) if self.worked_row:
                return f.product(self.factors(label, self.worked_row), "factor")
            case Key("Score", (Term("class", label),), (), ()) if self.worked_row:
                return f.product([Ref(prior_key(label), "prior"), Ref(likelihood_key(label), spelt_out=True)])
            case Key("LogScore", (Term("class", label),), (), ()) if self.worked_row:
                score = f.product([Ref(prior_key(label), "prior"), self.step(likelihood_key(label)).formula])
                return f.log_by_parts(score, self.options.log_base or "e")
            case Key("P", (Term("symbol", "x"),), (), ()) if self.worked_row:
                return f.total((Ref(score_key(label)) for label in self.classes), "class")
            case Key("P", (Term("class", label),), (Term("symbol", "x"),), ()) if self.worked_row:
                return f.ratio(Ref(score_key(label)), Ref(EVIDENCE, "evidence"), "posterior")
            case Key("Class", (), (), ()) if self.worked_row:
                candidates: dict[Alternative, Key] = {keys.class_(label): score_key(label) for label in self.classes}
                best = self.decide({label: self.step(score_key(label)).exact for label in self.classes})
                return self.settle(key, [keys.class_(label) for label in best], lambda: candidates)
        return None

    def decide(self, scores: Mapping[str, "Exact | None"]) -> list[str]:
        """The winning classes; none where the posteriors are undefined."""
        if None in scores.values() or all(map(EXACT.is_zero, scores.values())):
            return []
        if self.options.threshold is None or self.positive not in scores:
            return winners(scores)
        others = {label: score for label, score in scores.items() if label != self.positive}
        bar = arithmetic.rational(self.options.threshold)
        # P ≥ t, multiplied out: a posterior can lie closer to 1 than any precision shows.
        own, rest = arithmetic.multiply(scores[self.positive], 1 - bar), arithmetic.add(*others.values())
        return [self.positive] if compare(own, arithmetic.multiply(rest, bar)) >= 0 else winners(others)

    @cached_property
    def one_model(self) -> Self:
        """The model that classifies all the judged rows."""
        if not self.waits_for_a_zero or self._fixed_smoothed is not None:
            return self
        zeros = ~np.isfinite(self.unsmoothed.log_estimates(self.judged))
        if self.smoothing == "per-class":
            return self.with_smoothed([label for label, met in zip(self.classes, zeros, strict=True) if met.any()])
        log_scores = self.unsmoothed.log_estimates(self.judged) + self._log_priors()
        is_stuck = np.isnan(log_scores).any() or np.isneginf(log_scores).all(axis=0).any()
        return self.with_smoothed(self.classes) if is_stuck else self.unsmoothed

    def _log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log([[as_float(self.step(prior_key(label)).exact)] for label in self.classes])

    def deciding_choice(self, row: Table) -> Choice:
        model = self.one_model
        scores = {c: model.work(f.product([Ref(prior_key(c)), *model.factors(c, row)])) for c in self.classes}
        return Choice(CLASS, best := tuple(map(keys.class_, model.decide(scores))), best[0] if best else None)

    @cached_property
    def _clear_winners(self) -> dict[str, str]:
        """By row number, the class of each judged row that floats settle. Exact Gaussian scores are slow to build."""
        labels, is_clear = self.one_model._screen(self.judged)
        settled = zip(self.judged.numbers[is_clear].tolist(), labels[is_clear].tolist(), strict=True)
        return {str(number): self.classes[label] for number, label in settled}

    def predict(self, rows: Table) -> Integers:
        labels, is_clear = self.one_model._screen(rows)
        decided: dict[Hashable, int] = {}
        for position in np.flatnonzero(~is_clear).tolist():
            cells = tuple(int(column.codes[position]) for column in rows.attributes)
            if cells not in decided:
                label = self.deciding_choice(rows.take([position])).value
                decided[cells] = MISSING if label is None else self.table.target.code_of[label]
            labels[position] = decided[cells]
        return labels

    def _screen(self, rows: Table) -> tuple[Integers, NDArray[np.bool_]]:
        """Each row's class by floats, and whether its lead is beyond their error."""
        densities, magnifier = self.log_densities(rows)
        with np.errstate(all="ignore"):
            scores = self._log_priors() + self.log_estimates(rows) + densities
            slack = _FLOAT_SLACK * magnifier * (1 + np.abs(scores.max(axis=0)))
            if len(scores) == 1 or self.options.threshold is None or self.positive not in self.classes:
                return _leaders(scores, slack)
            positive, bar = self.table.target.code_of[self.positive], self.options.threshold
            others = np.where(np.arange(len(scores))[:, None] == positive, -np.inf, scores)
            lead = scores[positive] + np.log(float(1 - bar)) - np.logaddexp.reduce(others) - np.log(float(bar))
            labels, is_clear = _leaders(others, slack)
            return np.where(lead > 0, positive, labels), (lead > slack) | ((lead < -slack) & is_clear)

    def is_score(self, key: Key) -> bool:
        return key.quantity == "Score" or (key.quantity == "P" and key.of == (X,))

    def shows_evaluation(self, extent: Extent) -> bool:
        return not self.facts and (extent == "answer" or self.setup.data.test is not None or not self.queries)

    def outline(self, extent: Extent) -> Iterator[Key]:
        yield from self.count_keys()
        yield from map(prior_key, self.classes)
        yield from self.model_keys(extent)
        if self.worked_row and (self.queries or extent != "answer"):
            for label in self.classes:
                yield from f.references(self.step(likelihood_key(label)).formula)
                yield from (likelihood_key(label), score_key(label))
                if self.options.log_scores or extent == "full":
                    yield score_key(label, "LogScore")
            yield from (EVIDENCE, *map(posterior_key, self.classes), CLASS)
        if extent == "full" or self.shows_evaluation(extent):
            yield from self.evaluation_keys(extent)

    def asked(self) -> Iterator[Key]:
        yield from map(prior_key, self.classes)
        if self.worked_row:
            yield from (*map(score_key, self.classes), *map(posterior_key, self.classes), CLASS)


def _leaders(scores: Floats, slack: Floats) -> tuple[Integers, NDArray[np.bool_]]:
    best = scores.max(axis=0)
    return scores.argmax(axis=0), np.isfinite(best) & ((scores >= best - slack).sum(axis=0) == 1)
