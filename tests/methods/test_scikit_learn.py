"""Where the conventions coincide, the numbers are scikit-learn's."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from sklearn.tree import DecisionTreeClassifier

import solver
from tests import reference
from tests.methods.agreement import seeds, solve


def labels(table):
    return [row[table.target] for row in table.rows]


def numbers(table, rows):
    return [[float(row[column]) for column in table.attributes] for row in rows]


def codes(table, rows):
    return [[table.values(column).index(row[column]) for column in table.attributes] for row in rows]


def assert_same_posteriors(solution, model, query):
    ours = [float(solution[f"P({label}|x)"]) for label in model.classes_]
    assert ours == pytest.approx(model.predict_proba(query)[0], rel=1e-8, abs=1e-200)


def test_categorical():
    for rng in seeds(10):
        table, alpha = reference.random_table(rng), rng.choice([1, 0.5])
        query = reference.random_query(rng, table)
        model = CategoricalNB(alpha=alpha).fit(codes(table, table.rows), labels(table))
        assert_same_posteriors(solve(table, "bayes", query=query, smoothing=alpha), model, codes(table, [query]))


def test_gaussian():
    for rng in seeds(6):
        rows = [{name: str(rng.randint(0, 400) / 10) for name in "TUV"} | {"y": "abc"[i % 3]} for i in range(12)]
        table = reference.Table(rows, numeric=set("TUV"))
        query = reference.random_query(rng, table)
        model = GaussianNB(var_smoothing=0).fit(numbers(table, rows), labels(table))
        solution = solve(table, "bayes", query=query, variance="population")
        assert_same_posteriors(solution, model, numbers(table, [query]))


@pytest.mark.parametrize(("method", "kind"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)])
def test_texts(method, kind):
    for rng in seeds(10):
        (table, query), alpha = reference.random_texts(rng), rng.choice([1, 0.5])
        counter = CountVectorizer(token_pattern=r"[\w']+")
        model = kind(alpha=alpha).fit(counter.fit_transform(row["text"] for row in table.rows), labels(table))
        solution = solver.solve(table.rows, method=method, query=query, smoothing=alpha)
        assert_same_posteriors(solution, model, counter.transform([query]))


@pytest.mark.parametrize(("method", "criterion", "measure"), [("cart", "gini", "Gini"), ("id3", "entropy", "H")])
def test_the_roots_impurity_and_threshold(method, criterion, measure):
    for rng in seeds(10):
        rows = [{name: str(rng.randint(0, 30) / 2) for name in "TU"} | {"y": "abc"[i % 3]} for i in range(12)]
        table = reference.Table(rows, numeric=set("TU"))
        model = DecisionTreeClassifier(criterion=criterion, max_depth=1, random_state=0)
        tree = model.fit(numbers(table, rows), labels(table)).tree_
        solution = solve(table, method, max_depth=1)
        attribute, threshold = table.attributes[tree.feature[0]], f"{tree.threshold[0]:g}"
        assert float(solution[f"{measure}(D)"]) == pytest.approx(tree.impurity[0])
        left_over = np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])
        assert float(solution[f"{measure}(D|{attribute})"]) == pytest.approx(left_over)
        # scikit-learn breaks a tie at random, so its split need only be among the winners.
        assert threshold in solution.step(f"Threshold({attribute})").tied
        assert (f"{attribute}<={threshold}" if method == "cart" else attribute) in solution.step("Split(D)").tied
