"""The peer: the bare model and its training accuracy, by `python scikit_learn.py KIND TABLE.csv`."""

import sys

import pandas as pd

kind, path = sys.argv[1:]
frame = pd.read_csv(path, dtype="category" if kind in ("tree", "bayes") else None)
labels = frame.pop("Class")
if kind in ("tree", "bayes"):
    frame = pd.DataFrame({name: column.cat.codes for name, column in frame.items()})
    labels = labels.cat.codes

if kind.endswith("tree"):
    from sklearn import tree

    model = tree.DecisionTreeClassifier(criterion="entropy").fit(frame, labels)
    print(tree.export_text(model, max_depth=model.get_depth()))
else:
    from sklearn import naive_bayes

    if kind in ("MultinomialNB", "BernoulliNB"):
        from sklearn.feature_extraction.text import CountVectorizer

        frame = CountVectorizer().fit_transform(frame["Text"])
    model = getattr(naive_bayes, "CategoricalNB" if kind == "bayes" else kind)().fit(frame, labels)
print(model.score(frame, labels))
