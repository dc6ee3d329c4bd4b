"""Times whole processes of solver beside its peers: `python benchmarks/run.py [WORD…]`.

Only the rows whose names hold one of the words are run. The peers are scikit-learn (in the `test` extra), Weka
(`--weka` names its jar) and pdflatex; a row goes without a peer that is absent.
"""

import argparse
import compileall
import multiprocessing
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import tables

HERE = Path(__file__).resolve().parent
TENNIS = HERE.parent / "examples" / "tennis.csv"

Command = Sequence[object]
Job = Sequence[Command]  # commands that run one after another


class Row(NamedTuple):
    name: str
    jobs: Callable[[], tuple[Job, dict[str, Job]]]  # ours, and each peer's; makes the inputs when it is called
    runs: int = 5


def solver(*arguments: object) -> Job:
    return [[sys.executable, "-m", "solver", *arguments]]


def api(code: str) -> Job:
    return [[sys.executable, "-c", f"import solver; {code}"]]


def scikit_learn(kind: str, path: Path) -> dict[str, Job]:
    return {"scikit-learn": [[sys.executable, HERE / "scikit_learn.py", kind, path]]}


def apart(work: Callable[[], object]) -> None:
    """In another process, since the memory of this one would count towards all that it starts."""
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join()


def table(make: Callable[..., tables.Rows], *size: int, write: Callable[..., Path] = tables.write_csv) -> Path:
    path = Path(f"{make.__name__}-{'-'.join(map(str, size))}.{write.__name__.removeprefix('write_')}")
    if not path.exists():
        apart(lambda: write(path, make(*size)))
    return path


def beside_scikit_learn(kind: str, data: Callable[[], Path], *options: str) -> tuple[Job, dict[str, Job]]:
    return solver("solve", data(), *options), scikit_learn(kind, data())


def large_tree(rows: int, weka: Path) -> tuple[Job, dict[str, Job]]:
    ours, peers = beside_scikit_learn(
        "tree", partial(table, tables.categories, rows), "-m", "id3", "--detail", "answer"
    )
    if weka.exists() and shutil.which("java"):
        arff = table(tables.categories, rows, write=tables.write_arff)
        peers["Weka"] = [["java", "-cp", weka, "weka.classifiers.trees.Id3", "-no-cv", "-t", arff]]
    return ours, peers


def write_answer_sheets(folder: Path, count: int) -> None:
    """Sheets of 30 lines, rounded in several ways, with one line in ten wrong."""
    from solver import solve

    draw = random.Random(count)
    steps = [step for step in solve(small()).problems[1].steps if step.name.startswith(("H(", "Gain("))][:30]
    folder.mkdir(exist_ok=True)
    for number in range(count):
        digits = draw.choice([2, 3, 4])
        slips = (draw.uniform(0.02, 0.2) if draw.random() < 0.1 else 0 for _ in steps)
        lines = (
            f"{step.name} = {float(step.value) + slip:.{digits}f}\n" for step, slip in zip(steps, slips, strict=True)
        )
        (folder / f"{number}.txt").write_text("".join(lines), encoding="utf-8")


def small() -> Path:
    return table(tables.categories, 14)


def marking(count: int) -> Job:
    folder, data = Path(f"sheets-{count}"), small()
    apart(partial(write_answer_sheets, folder, count))
    return solver("check", data, folder, "-m", "id3")


def variants() -> tuple[Job, dict[str, Job]]:
    ours = solver("variants", TENNIS, "-n", 50, "-o", "variants")
    if not shutil.which("pdflatex"):
        return ours, {}
    timed(solver("variants", TENNIS, "-n", 50, "--format", "tex", "-o", "sources"))
    patterns = {"pdflatex": "*/*/*.tex", "with the two joined files": "**/*.tex"}
    sheets = {peer: sorted(Path("sources").glob(pattern)) for peer, pattern in patterns.items()}
    return ours, {peer: [["pdflatex", "-interaction=batchmode", path] for path in sheets[peer]] for peer in sheets}


def rows(weka: Path) -> Iterator[Row]:
    def beside_markdown(job: Callable[[], Job]) -> Callable[[], tuple[Job, dict[str, Job]]]:
        return lambda: (job(), {"our Markdown": solver("solve", small())})

    yield Row("default sheet, 14 rows", partial(beside_scikit_learn, "tree", small), 9)
    yield Row(
        "the same from Python", lambda: (api(f"solver.solve('{small()}').render()"), scikit_learn("tree", small())), 9
    )
    for form in ("pdf", "tex", "html", "json", "docx"):
        yield Row(
            f"the same as {form}", beside_markdown(lambda form=form: solver("solve", small(), "-o", f"k.{form}")), 9
        )
    yield Row("checking one sheet", beside_markdown(partial(marking, 1)), 9)
    yield Row("checking 200 sheets", lambda: (marking(200), {"one sheet": marking(1)}))
    yield Row("50 variants as PDFs", variants, 1)
    yield Row(
        "bayes, 10,000 rows",
        partial(beside_scikit_learn, "bayes", partial(table, tables.categories, 10_000), "-m", "bayes"),
    )
    yield Row("id3 answer, 100,000 rows", partial(large_tree, 100_000, weka))
    yield Row("id3 answer, 1,000,000 rows", partial(large_tree, 1_000_000, weka), 3)
    for label, data, kinds in [
        (
            "10,000 rows of numbers",
            partial(table, tables.numbers, 10_000),
            {"bayes": "GaussianNB", "*": "numeric tree"},
        ),
        ("200 attributes", partial(table, tables.categories, 1000, 200), {"bayes": "bayes", "*": "tree"}),
    ]:
        for method in ("oner", "id3", "c45", "cart", "bayes"):
            yield Row(
                f"{method}, {label}", partial(beside_scikit_learn, kinds.get(method, kinds["*"]), data, "-m", method), 3
            )
    wide = partial(table, tables.numbers, 200, 60)
    yield Row("bayes, 60 columns of numbers", partial(beside_scikit_learn, "GaussianNB", wide, "-m", "bayes"), 3)
    for method in ("multinomial", "bernoulli"):
        jobs = partial(beside_scikit_learn, f"{method.title()}NB", partial(table, tables.texts, 5000), "-m", method)
        yield Row(f"{method}, 5,000 texts", jobs, 3)


def timed(job: Job) -> tuple[float, float]:
    """Seconds on the clock, and the megabytes of the largest process."""
    shutil.rmtree("variants", ignore_errors=True)
    start, kilobytes = time.perf_counter(), 0
    for command in job:
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in ((0, 1) if "check" in command else (0,)):
            raise SystemExit(f"failed: {command}")
        kilobytes = max(kilobytes, usage.ru_maxrss)
    return time.perf_counter() - start, kilobytes / 1024


def measure(row: Row) -> str:
    ours, peers = row.jobs()
    if row.runs > 3:
        timed(ours)  # fills the cache of compiled templates
    # Ours and the peers take turns, so that a change in the machine's load falls on all of them.
    rounds = [[timed(job) for job in (ours, *peers.values())] for _ in range(row.runs)]
    seconds, *theirs = (statistics.median(each for each, _ in results) for results in zip(*rounds, strict=True))
    against = "; ".join(f"{name} {peer:.2f}" for name, peer in zip(peers, theirs, strict=True))
    ratios = "; ".join(f"{seconds / peer:.2f}" for peer in theirs)
    return f"| {row.name} | {seconds:.2f} | {rounds[0][0][1]:.0f} | {against} | {ratios} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"))
    arguments = parser.parse_args()
    weka = arguments.weka.resolve()
    compileall.compile_dir(HERE.parent / "solver", quiet=1)
    print("| Work | Seconds | MB | Beside, in seconds | Ratio |\n|---|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for row in rows(weka):
            if any(word in row.name for word in arguments.words or [""]):
                print(measure(row), flush=True)


if __name__ == "__main__":
    main()
