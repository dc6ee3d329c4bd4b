"""The figures in docs/conventions.md are what its commands give."""

import json
import re
import shlex
from decimal import ROUND_HALF_UP, Decimal

import pytest

import solver
from solver.cli import main
from solver.problems.naming import split_prefix
from tests.methods.agreement import EXAMPLES, exactly, values

PAGE = (EXAMPLES.parent / "docs" / "conventions.md").read_text(encoding="utf-8")
TABLES = re.findall(r"```sh\nsolver (.*)\n```\n\n\| Name .*\n.*\n((?:\|.*\n)+)", PAGE)


def test_every_table_of_figures_follows_a_command():
    assert len(TABLES) == PAGE.count("| Name |") > 0


@pytest.mark.parametrize(("command", "table"), TABLES, ids=[command for command, _ in TABLES])
def test_figures(command, table, capsys, monkeypatch):
    monkeypatch.chdir(EXAMPLES.parent)
    assert main([*shlex.split(command), "--format", "json"]) == 0
    problems = json.loads(capsys.readouterr().out, parse_float=Decimal)["problems"]
    for text, figure in re.findall(r"\| `(.*)` \|.*\| (.*) \|", table):
        method, name = split_prefix(text.replace("\\|", "|"))
        results = (each["quantities"] | each["choices"] for each in problems if method in (None, each["method"]))
        [found] = [result[name] for result in results if name in result]
        if "value" in found and "." in figure:
            assert str(found["value"].quantize(Decimal(figure), ROUND_HALF_UP)) == figure, name
        else:
            assert found.get("exact", found.get("taken")) == figure, name


def test_wekas_default_bucket():
    solution = solver.solve(EXAMPLES / "weather.csv", method="oner", min_bucket=6)
    assert values(solution, "Best  ACC") == ["Outlook", *exactly("10/14")]


def test_tans_threshold_ties_with_marital_status():
    tied = solver.solve(EXAMPLES / "loan.csv", method="cart").step("Split(D)").tied
    assert tied == ["Marital Status in {Single,Divorced}", "Annual Income<=97.5"]


def test_wekas_tree():
    solution = solver.solve(EXAMPLES / "tennis.csv", method="id3")
    splits = {step.name: step.value for step in solution.steps if step.name.startswith("Split")}
    assert splits == {"Split(D)": "Outlook", "Split(Outlook=Sunny)": "Humidity", "Split(Outlook=Rain)": "Wind"}
