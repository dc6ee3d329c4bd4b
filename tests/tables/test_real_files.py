"""Other people's files, as they saved them. They are not part of the project, so these tests may be skipped."""

from collections import Counter
from math import log2
from pathlib import Path

import pytest

from solver.errors import SolverError
from solver.tables.model import Numeric
from tests.tables.forms import ICE_CREAM, SPORT, WALK, cells, load

SHARED = Path(__file__).parents[3] / "shared"

pytestmark = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="the folder of real files is absent")


def entropy(*columns):
    counts = Counter(zip(*(column.tolist() for column in columns), strict=True)).values()
    return -sum(n / sum(counts) * log2(n / sum(counts)) for n in counts)


def gain(column, classes):
    splits = [column.codes <= n for n in range(len(column.values))] if isinstance(column, Numeric) else [column.codes]
    return max(entropy(classes) + entropy(split) - entropy(split, classes) for split in splits)


@pytest.mark.parametrize(
    ("name", "settings", "rows", "root", "best"),
    [
        ("contact-lenses.arff", {}, 24, "tear-prod-rate", 0.5488),
        ("vote.arff", {}, 435, "physician-fee-freeze", 0.7400),
        ("soybean.arff", {}, 683, "fruit-spots", 1.5636),
        ("weather.numeric.arff", {}, 14, "outlook", 0.2467),
        ("agaricus-lepiota.data", {"header": False, "target": 1}, 8124, "A6", 0.9061),
        ("zoo.tab", {}, 101, "legs", 1.3630),
        ("risco_credito.csv", {}, 14, "renda", 0.5816),
        ("watermelon3.0.csv", {}, 17, "纹理", 0.3806),
        ("restaurant.csv", {"header": False}, 12, "A5", 0.5409),
        ("iris_decimal_comma.csv", {}, 149, "len2", 0.9138),
        ("play_tennis.xlsx", {}, 14, "Outlook", 0.2467),
    ],
)
def test_rows_root_and_gain(name, settings, rows, root, best):
    training = load(SHARED / "data" / name, **settings).training
    gains = {column.name: round(gain(column, training.target.codes), 4) for column in training.attributes}
    assert (len(training), max(gains, key=gains.get), gains[root]) == (rows, root, best)


@pytest.mark.parametrize("name", ["agaricus-lepiota.data", "restaurant.csv"])
def test_a_missing_header_is_noticed(name):
    with pytest.raises(SolverError, match="--no-header"):
        load(SHARED / "data" / name)


@pytest.mark.parametrize(
    ("name", "table"),
    [("oner-id3-classroom-uk.md", SPORT), ("bayes-method-uk.md", ICE_CREAM), ("bayes-walk-ru.txt", WALK)],
    ids=["sport", "ice-cream", "walk"],
)
def test_handouts_as_they_are(name, table):
    assert cells(load(SHARED / "handouts" / name).training) == cells(load(table).training)
