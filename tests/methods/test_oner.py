"""OneR's buckets, and choices made by hand."""

import solver
from tests.methods.agreement import EXAMPLES, exactly, records, values


def rules(solution, attribute):
    return {step.name: step.tied for step in solution.steps if step.name.startswith(f"Rule({attribute}")}


def test_buckets_of_the_weather_data():
    solution = solver.solve(EXAMPLES / "weather.csv", method="oner")
    assert rules(solution, "Humidity") == {
        "Rule(Humidity<=82.5)": ["yes"],
        "Rule(Humidity>82.5, Humidity<=95.5)": ["no"],
        "Rule(Humidity>95.5)": ["yes"],
    }
    assert rules(solution, "Temperature") == {
        "Rule(Temperature<=77.5)": ["yes"],
        "Rule(Temperature>77.5)": ["no", "yes"],
    }
    assert values(solution, "Best  ACC") == ["Humidity", *exactly("11/14")]


def test_a_tied_bucket_runs_on_through_the_class_that_its_rule_takes():
    rows = records("T,y / 9,a / 1,b / 1,a / 2,a / 3,b")
    solution = solver.solve(rows, method="oner", numeric="T", min_bucket=1)
    assert solution.problems[0].method.buckets["T"][0].counts == [2, 1]


def test_the_best_predictor_chosen_by_hand_is_the_one_evaluated():
    solution = solver.solve(EXAMPLES / "sport.csv", method="oner", choose="Best=Стать")
    assert values(solution, "TP  FP  ACC") == exactly("3 1 7/10")
    assert solution.step("Best").tied == ["Дохід"]


def test_a_rule_chosen_by_hand_changes_the_errors_and_the_winner():
    solution = solver.solve(EXAMPLES / "sport.csv", method="oner", choose="Rule(Дохід=Середній)=Ні")
    assert solution["Errors(Дохід)"] == 3
    assert solution.step("Best").tied == ["Стать", "Дохід"]
