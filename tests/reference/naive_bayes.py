"""Naive Bayes on categories, numbers and words."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from tests.reference.answers import Answer, difference, log, mp, ratio, real
from tests.reference.evaluation import evaluate, positive_class, table_counts
from tests.reference.tables import MISSING, Table, having


class UndefinedVarianceError(ValueError):
    """A class has too few different numbers for a Gaussian."""


@dataclass
class _Model:
    """`alphas` maps each class to what is added to its counts."""

    table: Table
    smoothing: object = "auto"
    smooth_priors: bool = False
    m_estimate: object = None
    prior: dict | None = None
    variance: str = "sample"
    unknown_words: str = "drop"
    threshold: object = None
    positive: str | None = None
    log_scores: bool = False
    log_base: str = "e"

    def members(self, label):
        return having(self.table.rows, self.table.target, label)

    def everywhere(self, alpha):
        return dict.fromkeys(self.table.classes, Fraction(alpha))

    def estimate(self, count, total, outcomes, alpha):
        if self.m_estimate is not None:
            return ratio(count + Fraction(self.m_estimate) / outcomes, total + Fraction(self.m_estimate))
        return ratio(count + alpha, total + alpha * outcomes)

    def priors(self):
        if self.prior:
            return {label: Fraction(self.prior[label]) for label in self.table.classes}
        counts = self.table.class_counts(self.table.rows)
        alpha = Fraction(1 if self.smoothing in ("auto", "none", "per-class") else self.smoothing) * self.smooth_priors
        return {label: (n + alpha) / (sum(counts.values()) + alpha * len(counts)) for label, n in counts.items()}

    def likelihoods(self, row, alphas):
        factors = {label: self.factors(row, label, alpha) for label, alpha in alphas.items()}
        return {label: None if None in its else prod(its) for label, its in factors.items()}

    def zeros(self, row):
        return [label for label, value in self.likelihoods(row, self.everywhere(0)).items() if not value]

    def alphas(self, row):
        if self.smoothing == "auto":
            return self.everywhere(int(bool(self.zeros(row))))
        if self.smoothing == "per-class":
            return self.everywhere(0) | dict.fromkeys(self.zeros(row), Fraction(1))
        return self.everywhere(0 if self.smoothing == "none" else self.smoothing)

    def classify(self, row, alphas):
        answer, priors = Answer(), self.priors()
        likelihoods = self.likelihoods(row, alphas)
        scores = {label: None if p is None else p * priors[label] for label, p in likelihoods.items()}
        evidence = answer.quantities["P(x)"] = None if None in scores.values() else sum(scores.values())
        posteriors = {label: score / evidence if evidence else None for label, score in scores.items()}
        for label, score in scores.items():
            answer.quantities |= {f"P(x|{label})": likelihoods[label], f"Score({label})": score}
            answer.quantities[f"P({label}|x)"] = posteriors[label]
            if self.log_scores:
                answer.quantities[f"LogScore({label})"] = log(score, self.log_base) if score else None
        if not evidence:
            answer.choices["Class"] = []
        elif self.threshold is None:
            answer.choose("Class", posteriors)
        else:
            positive = self.positive or positive_class(self.table.classes)
            others = {label: p for label, p in posteriors.items() if label != positive}
            bar = Fraction(self.threshold)
            reached = difference(scores[positive] * (1 - bar), sum(scores[label] for label in others) * bar) >= 0
            answer.choose("Class", {positive: 1} if reached or not others else others)
        return answer

    def one_model(self, rows):
        """The smoothing that serves all the rows of an evaluation."""
        if self.smoothing == "auto":
            return self.everywhere(int(any(not self.classify(row, self.everywhere(0)).taken("Class") for row in rows)))
        return {label: max(self.alphas(row)[label] for row in rows) for label in self.table.classes}

    def answer(self, query, test):
        start = self.everywhere(0 if self.smoothing in ("auto", "none", "per-class") else self.smoothing)
        example = query or next((row for row in self.table.rows if all(self.likelihoods(row, start).values())), {})
        alphas, shared = self.alphas(query) if query else start, self.one_model(test or self.table.rows)
        answer = self.classify(example, alphas) if example else Answer()
        answer.met_zero = bool(query and self.zeros(query))
        answer.quantities |= self.counts() | {f"P({label})": p for label, p in self.priors().items()}
        for label in self.table.classes:
            answer.quantities |= self.parameters(example, label, alphas[label])
        answer.predict = lambda row: self.classify(row, shared).taken("Class")
        return evaluate(answer, self.table, test, self.positive)


class _Attributes(_Model):
    def counts(self):
        return table_counts(self.table)

    def known(self, column, label):
        return [row for row in self.members(label) if row[column] != MISSING]

    def conditional(self, column, value, label, alpha):
        rows, size = self.known(column, label), self.table.size
        return self.estimate(size(having(rows, column, value)), size(rows), len(self.table.values(column)), alpha)

    def moments(self, column, label):
        xs = [Fraction(row[column]) for row in self.known(column, label) for _ in range(self.table.weight(row))]
        if len(set(xs)) < 2:
            raise UndefinedVarianceError(column, label)
        mean = sum(xs) / len(xs)
        return mean, sum((x - mean) ** 2 for x in xs) / (len(xs) - (self.variance == "sample"))

    def density(self, column, value, label):
        mean, variance = self.moments(column, label)
        return mp.exp(real(-((Fraction(value) - mean) ** 2) / (2 * variance))) / mp.sqrt(2 * mp.pi * real(variance))

    def factors(self, row, label, alpha):
        found = [Fraction(1)]
        for column in self.table.attributes:
            value = row.get(column, MISSING)
            if column in self.table.numeric and value != MISSING:
                found.append(self.density(column, value, label))
            elif value in self.table.values(column):
                found.append(self.conditional(column, value, label, alpha))
        return found

    def parameters(self, row, label, alpha):
        found = {}
        for column in self.table.attributes:
            if column not in self.table.numeric:
                for value in self.table.values(column):
                    found[f"P({column}={value}|{label})"] = self.conditional(column, value, label, alpha)
                continue
            mean, variance = self.moments(column, label)
            found |= {f"Mean({column}|{label})": mean, f"Var({column}|{label})": variance}
            found[f"SD({column}|{label})"] = mp.sqrt(real(variance))
            if row.get(column, MISSING) != MISSING:
                found[f"P({column}={row[column].removesuffix('.0')}|{label})"] = self.density(
                    column, row[column], label
                )
        return found


class _Words(_Model):
    def counts(self):
        return {name: n for name, n in table_counts(self.table).items() if "=" not in name}

    def words(self, row):
        return Counter(re.findall(r"[^\W_]+(?:'[^\W_]+)*", row.get(self.table.attributes[0], "").lower()))

    def vocabulary(self):
        return list(dict.fromkeys(word for row in self.table.rows for word in self.words(row)))

    def considered(self, row):
        return dict.fromkeys([*self.vocabulary(), *(self.words(row) if self.unknown_words == "smooth" else ())])

    def parameters(self, row, label, alpha):
        return {f"P({word}|{label})": self.conditional(word, label, alpha) for word in self.considered(row)}


class _Multinomial(_Words):
    def conditional(self, word, label, alpha):
        bag = Counter()
        for row in self.members(label):
            bag.update({w: n * self.table.weight(row) for w, n in self.words(row).items()})
        return self.estimate(bag[word], bag.total(), len(self.vocabulary()), alpha)

    def factors(self, row, label, alpha):
        words = self.words(row)
        return [Fraction(1), *(self.conditional(w, label, alpha) ** words[w] for w in self.considered(row) if words[w])]


class _Bernoulli(_Words):
    def conditional(self, word, label, alpha):
        rows = self.members(label)
        return self.estimate(self.table.size(r for r in rows if word in self.words(r)), self.table.size(rows), 2, alpha)

    def factors(self, row, label, alpha):
        present = {word: self.conditional(word, label, alpha) for word in self.considered(row)}
        return [p if word in self.words(row) else 1 - p for word, p in present.items()]


def bayes(table, query=None, test=None, **options):
    """`query` maps attributes to values, and `options` are the fields of `_Model`."""
    return _Attributes(table, **options).answer(query, test)


def multinomial(table, query=None, test=None, smoothing=1, **options):
    return _Multinomial(table, smoothing, **options).answer(query and {table.attributes[0]: query}, test)


def bernoulli(table, query=None, test=None, smoothing=1, **options):
    return _Bernoulli(table, smoothing, **options).answer(query and {table.attributes[0]: query}, test)
