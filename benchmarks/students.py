"""Simulated students. They work random tables with a calculator, and share no code with the product."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

Row = dict[str, str]

CLASSES = ("yes", "no")
WORDS = ("cash", "win", "now", "see", "mum", "call", "free", "lunch")


class Exercise(NamedTuple):
    rows: list[Row]
    options: dict[str, object]
    query: Row


@dataclass
class Student:
    """Rounds or cuts every step to `places`, or none if that is None, and may make one mistake throughout."""

    places: int | None = None
    rounding: str = "ROUND_HALF_UP"
    mistake: str = ""
    lines: dict[str, Decimal] = field(default_factory=dict)
    finals: list[str] = field(default_factory=list)

    def keep(self, value: float, *, significant: bool = False) -> Decimal:
        number = Decimal(f"{value:.13g}" if significant else f"{value:.12f}")
        if self.places is None or not number:
            return number
        small = min(-self.places, number.adjusted() - 1) if abs(value) < 0.01 else -self.places
        return number.quantize(
            Decimal(1).scaleb(number.adjusted() - self.places + 1 if significant else small), self.rounding
        )

    def r(self, value: float) -> float:
        return float(self.keep(value))

    def write(self, name: str, value: float, *, significant: bool = False, final: bool = False) -> float:
        number = self.keep(value, significant=significant)
        if self.places is not None and not significant:
            plain = Decimal(f"{value:.12f}").quantize(Decimal(1).scaleb(-self.places), self.rounding)
            number = plain if final or plain == number else number
        self.lines[name] = number
        self.finals += [name] * final
        return float(number)


def exercise(method: str, chance: random.Random) -> Exercise:
    size = chance.randint(10, 20)
    labels = [*CLASSES * 3, *chance.choices(CLASSES, k=size - 6)]
    chance.shuffle(labels)
    if method in ("multinomial", "bernoulli"):
        rows = [{"text": " ".join(chance.choices(WORDS, k=chance.randint(2, 4))), "y": label} for label in labels[:8]]
        rows[0]["y"], rows[1]["y"] = CLASSES
        text = " ".join(chance.choices(" ".join(row["text"] for row in rows).split(), k=3))
        return Exercise(rows, {"method": method, "query": text}, {"text": text})
    if method == "confusion":
        rows = [{"predicted": chance.choice([label, *CLASSES]), "actual": label} for label in labels]
        return Exercise(rows, {"method": method}, {})
    rows = [{} for _ in labels]
    for name in "ABC":
        values = [f"{name.lower()}{n}" for n in range(2 if method == "cart" else chance.randint(2, 3))]
        cells = [*values, *chance.choices(values, k=size - len(values))]
        chance.shuffle(cells)
        for row, cell in zip(rows, cells, strict=True):
            row[name] = str(chance.randint(600, 900) / 10) if method == "gaussian" and name == "C" else cell
    query = dict(chance.choice(rows))
    rows = [row | {"y": label} for row, label in zip(rows, labels, strict=True)]
    if method in ("bayes", "gaussian"):
        return Exercise(rows, {"method": "bayes", "query": query, "smoothing": 1}, query)
    return Exercise(rows, {"method": method}, {})


def _entropy(s: Student, counts: list[int]) -> float:
    log = {"natural-log": math.log, "log10": math.log10}.get(s.mistake, math.log2)
    shares = [count / sum(counts) for count in counts if count]
    return (1 if s.mistake == "sign" else -1) * sum(s.r(s.r(p) * s.r(log(p))) for p in shares)


def _gini(s: Student, counts: list[int]) -> float:
    return 1 - sum(s.r(s.r(count / sum(counts)) ** 2) for count in counts)


def _by_class(rows: list[Row]) -> list[int]:
    return [sum(row["y"] == label for row in rows) for label in CLASSES]


def _branches(s: Student, rows: list[Row], name: str) -> dict[str, list[int]]:
    values = dict.fromkeys(row[name] for row in rows)
    branches = {value: _by_class([row for row in rows if row[name] == value]) for value in values}
    if s.mistake == "miscount":
        counts = max(branches.values(), key=sum)
        larger = counts.index(max(counts))
        counts[larger] -= 1
        counts[1 - larger] += sum(counts) % 2  # on the wrong side, or else missed
    return branches


def tree(s: Student, task: Exercise) -> None:
    method = task.options["method"]
    measure, impurity = ("Gini", _gini) if method == "cart" else ("H", _entropy)
    root = s.write(f"{measure}(D)", impurity(s, _by_class(task.rows)))
    first = f"A={task.rows[0]['A']}"
    below = [row for row in task.rows if row["A"] == task.rows[0]["A"]]
    for path, rows, names in [("", task.rows, "ABC"), (first, below, "BC")]:
        at, above = (f"; {path}", f"{path}, ") if path else ("", "")
        own = s.write(f"{measure}({path})", impurity(s, _by_class(rows))) if path else root
        for name in names:
            if len(branches := _branches(s, rows, name)) < 2 or not all(map(sum, branches.values())):
                continue
            sizes, rest = [sum(counts) for counts in branches.values()], 0.0
            for (value, counts), size in zip(branches.items(), sizes, strict=True):
                whole = len(task.rows) if s.mistake == "root-weights" else sum(sizes)
                weight = 1 / len(sizes) if s.mistake == "unweighted-mean" else size / whole
                rest += s.r(s.r(weight) * s.write(f"{measure}({above}{name}={value})", impurity(s, counts)))
            rest = s.write(f"{measure}(D|{name}{at})", rest, final=method == "cart")
            gain = rest if s.mistake == "remainder-as-gain" else (root if s.mistake == "root-entropy" else own) - rest
            gain = s.write(f"Gain({name}{at})", gain, final=method == "id3")
            if method == "c45":
                information = s.write(f"SplitInfo({name}{at})", _entropy(s, sizes))
                s.write(f"GainRatio({name}{at})", gain / information, final=True)


def _rates(s: Student, pairs: list[tuple[str, str]]) -> None:
    positive = "no" if s.mistake == "other-positive" else "yes"
    cells = Counter((predicted == positive, actual == positive) for predicted, actual in pairs)
    tp, fp, fn, tn = cells[True, True], cells[True, False], cells[False, True], cells[False, False]
    fp, fn = (fn, fp) if s.mistake == "fp-fn-swapped" else (fp, fn)
    tp, fn = (tp - 1, fn + 1) if s.mistake == "miscount" and tp else (tp, fn)
    right = fp + fn if s.mistake == "error-rate" else tp + tn
    rates = {"TPR": (tp, fn), "TNR": (tn, fp), "PPV": (tp, fp), "NPV": (tn, fn), "F1": (2 * tp, fp + fn)}
    for name, (part, rest) in (rates | {"ACC": (right, len(pairs) - right)}).items():
        if part + rest:
            s.write(name, part / (part + rest), final=True)


def confusion(s: Student, task: Exercise) -> None:
    _rates(s, [(row["predicted"], row["actual"]) for row in task.rows])


def oner(s: Student, task: Exercise) -> None:
    for name in "ABC":
        errors = sum(map(min, _branches(s, task.rows, name).values())) / len(task.rows)
        s.write(f"ACC({name})", errors if s.mistake == "error-rate" else 1 - errors, final=True)


def _estimate(s: Student, count: int, size: int, values: int, others: int, everything: int) -> float:
    """`others` is the same count in the other class, and `everything` the size of both."""
    size = {"divided-by-all-rows": everything, "reversed-conditional": count + others}.get(s.mistake, size)
    values = {"denominator-plus-one": 1, "denominator-unchanged": 0, "classes-for-values": 2}.get(s.mistake, values)
    return count / size if s.mistake == "not-smoothed" else (count + 1) / (size + values)


def _attribute_factors(s: Student, task: Exercise, label: str) -> Iterator[float]:
    own = [row for row in task.rows if row["y"] == label]
    for name, value in task.query.items():
        if value[0].isalpha():
            count, everywhere = (sum(row[name] == value for row in rows) for rows in (own, task.rows))
            values, slip = (
                len({row[name] for row in task.rows}),
                s.mistake == "miscount" and (name, label) == ("A", "no"),
            )
            estimate = _estimate(s, count + slip, len(own), values, everywhere - count, len(task.rows))
            yield s.write(f"P({name}={value}|{label})", estimate)
            continue
        numbers = [float(row[name]) for row in own]
        mean = s.write(f"Mean({name}|{label})", sum(numbers) / len(own))
        squares = sum(s.r((number - mean) ** 2) for number in numbers)
        variance = s.write(f"Var({name}|{label})", squares / (len(own) - (s.mistake != "other-variance")))
        sd = s.write(f"SD({name}|{label})", variance if s.mistake == "sd-for-variance" else math.sqrt(variance))
        density = math.exp(-((float(value) - mean) ** 2) / (2 * sd**2)) / (sd * math.sqrt(2 * math.pi))
        yield s.write(f"P({name}={value}|{label})", density, significant=True)


def _word_factors(s: Student, task: Exercise, label: str) -> Iterator[float]:
    by_presence, asked = task.options["method"] == "bernoulli", task.query["text"].split()
    texts = [(row["y"], set(words) if by_presence else words) for row in task.rows for words in [row["text"].split()]]
    own, everywhere = (
        Counter(word for y, words in texts if y in kept for word in words) for kept in ([label], CLASSES)
    )
    size = sum(y == label for y, _ in texts) if by_presence else own.total()
    for word in sorted(everywhere) if by_presence else asked:
        values, whole = (2, len(texts)) if by_presence else (len(everywhere), everywhere.total())
        p = s.write(f"P({word}|{label})", _estimate(s, own[word], size, values, everywhere[word] - own[word], whole))
        yield p if word in asked else 1 if s.mistake == "absent-words-left-out" else 1 - p


def bayes(s: Student, task: Exercise) -> None:
    factors, scores = _word_factors if "text" in task.query else _attribute_factors, {}
    for label, count in zip(CLASSES, _by_class(task.rows), strict=True):
        smoothed = s.mistake == "priors-smoothed"
        prior = s.write(f"P({label})", (count + smoothed) / (len(task.rows) + 2 * smoothed))
        likelihood = s.write(f"P(x|{label})", math.prod(factors(s, task, label)), significant=True)
        score = likelihood * (1 if s.mistake == "prior-left-out" else prior)
        scores[label] = s.write(f"Score({label})", score, significant=True)
    for label, score in scores.items() if any(scores.values()) else ():
        s.write(f"P({label}|x)", score / (1 if s.mistake == "not-normalised" else sum(scores.values())), final=True)


_OF_TREES = ("unweighted-mean", "root-weights", "miscount")
_OF_GAINS = (*_OF_TREES, "natural-log", "log10", "sign", "remainder-as-gain", "root-entropy")
_OF_BAYES = (
    *("not-smoothed", "priors-smoothed", "denominator-plus-one", "denominator-unchanged", "classes-for-values"),
    *("prior-left-out", "divided-by-all-rows", "not-normalised", "reversed-conditional"),
)

# For each method, how a student works it and the mistakes that can be planted in it.
METHODS = {
    "oner": (oner, ("error-rate", "miscount")),
    "confusion": (confusion, ("error-rate", "fp-fn-swapped", "other-positive", "miscount")),
    "id3": (tree, _OF_GAINS),
    "c45": (tree, _OF_GAINS),
    "cart": (tree, _OF_TREES),
    "bayes": (bayes, (*_OF_BAYES, "miscount")),
    "gaussian": (bayes, (*_OF_BAYES, "other-variance", "sd-for-variance")),
    "multinomial": (bayes, _OF_BAYES),
    "bernoulli": (bayes, (*_OF_BAYES, "absent-words-left-out")),
}
