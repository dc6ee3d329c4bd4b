"""Counts of the table, the confusion matrix with its rates, and the comparison of methods."""

from collections import Counter
from itertools import combinations, product

from tests.reference.answers import Answer, ratio
from tests.reference.tables import having

READS_AS_YES = {"yes", "y", "так", "да", "是", "true", "1", "+", "p", "positive", "spam"}


def positive_class(classes):
    return next((label for label in classes if label.lower() in READS_AS_YES), classes[0])


def table_counts(table):
    counts = {"N": table.size(table.rows)} | {f"N({c})": n for c, n in table.class_counts(table.rows).items()}
    for column in table.attributes:
        for value in table.values(column) if column not in table.numeric else ():
            rows = having(table.rows, column, value)
            counts[f"N({column}={value})"] = table.size(rows)
            counts |= {f"N({column}={value}, {c})": n for c, n in table.class_counts(rows).items()}
    return counts


def rates(pairs, classes, positive=None):
    """`pairs` counts the objects of each (predicted, actual). One that got no class is wrong, but in no cell."""
    found = {"ACC": ratio(sum(pairs[label, label] for label in classes), pairs.total())}
    pairs = Counter({pair: n for pair, n in pairs.items() if pair[0] is not None})
    for label in classes if len(classes) > 2 else [positive or positive_class(classes)]:
        tp = pairs[label, label]
        fp = sum(n for (predicted, actual), n in pairs.items() if predicted == label != actual)
        fn = sum(n for (predicted, actual), n in pairs.items() if predicted != label == actual)
        tn = pairs.total() - tp - fp - fn
        cells = {"TP": tp, "TN": tn, "FP": fp, "FN": fn, "F1": ratio(2 * tp, 2 * tp + fp + fn)}
        cells |= {"TPR": ratio(tp, tp + fn), "TNR": ratio(tn, tn + fp)}
        cells |= {"PPV": ratio(tp, tp + fp), "NPV": ratio(tn, tn + fn)}
        found |= {f"{name}({label})" if len(classes) > 2 else name: value for name, value in cells.items()}
    return found


def evaluate(answer, table, test=None, positive=None):
    """Add each row's class and the rates, on the rows of `test` or else on the training rows."""
    pairs = Counter()
    for number, row in enumerate(test or table.rows, 1):
        predicted = answer.predict(row)
        answer.choices[f"Class(#{number})"] = [predicted]
        pairs[predicted, row[table.target]] += table.weight(row)
    classes = list(dict.fromkeys([*table.classes, *(actual for _, actual in pairs)]))
    answer.quantities |= rates(pairs, classes, positive)
    return answer


def confusion(predicted, actual, positive=None):
    classes = list(dict.fromkeys([*actual, *predicted]))
    return Answer(rates(Counter(zip(predicted, actual, strict=True)), classes, positive))


def compare(table, answers, test=None):
    """`answers` maps each method's name to its answer on `table`."""
    rows, result = test or table.rows, Answer()
    said = {method: [answer.predict(row) for row in rows] for method, answer in answers.items()}
    for method, labels in said.items():
        right = [row for row, label in zip(rows, labels, strict=True) if label == row[table.target]]
        result.quantities[f"ACC({method})"] = ratio(table.size(right), table.size(rows))
        result.choices |= {f"Class({method}, #{number})": [label] for number, label in enumerate(labels, 1)}
    for (one, other), pair in product(combinations(said, 2), product(table.classes, repeat=2)):
        both = [row for i, row in enumerate(rows) if (said[one][i], said[other][i]) == pair]
        result.quantities[f"N({one}={pair[0]}, {other}={pair[1]})"] = table.size(both)
    return result
