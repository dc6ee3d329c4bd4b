"""Published worked examples, where a folder of them lies beside the checkout."""

import json
from pathlib import Path

import pytest

from solver.cli import main

CASES = sorted((Path(__file__).parents[3] / "shared" / "cases").glob("*/case.json"))


@pytest.mark.skipif(not CASES, reason="there is no folder of published examples")
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.parent.name)
def test_published_example(path, capsys):
    case = json.loads(path.read_text(encoding="utf-8"))
    assert main(["solve", str(path.with_name("data.csv")), *case["args"], "--format", "json"]) == 0
    problem = json.loads(capsys.readouterr().out)["problems"][0]
    for number in case["numbers"]:
        assert problem["quantities"][number["name"]]["value"] == pytest.approx(number["value"], rel=1e-9, abs=0)
    for choice in case["choices"]:
        assert sorted(problem["choices"][choice["name"]]["tied"]) == sorted(choice["tied"])
