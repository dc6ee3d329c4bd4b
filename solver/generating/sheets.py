"""One variant's own files: what is handed out, and its key."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from solver.checking.blank import blank_sheet
from solver.generating.dealer import Variant
from solver.generating.folder import Folder
from solver.generating.layout import as_csv
from solver.problems.model import Lab
from solver.render.document import Document
from solver.render.formats import write
from solver.render.sheet import compose_sheet
from solver.tables.grid import Grid

Files = dict[Path, bytes]


def as_worksheet(lab: Lab) -> Lab:
    return lab._replace(sheet=replace(lab.sheet, worksheet=True))


def document_files(document: Document, path: Path, templates: Path | None) -> Files:
    content, companions = write(document, path.suffix[1:], templates, stem=path.stem)
    return {path: content, **{path.with_name(name): figure for name, figure in companions.items()}}


class Sheets:
    def __init__(self, variant: Variant, lab: Lab, folder: Folder, templates: Path | None) -> None:
        self.variant, self.lab, self._folder, self._templates = variant, lab, folder, templates
        # A numbered variant is for whoever gets it, and who writes their name on it.
        self._student = None if folder.is_numbered else variant.name
        self.code = f"{variant.name}-{variant.code}" if folder.is_numbered else variant.code

    @cached_property
    def worksheet(self) -> Document:
        return compose_sheet(as_worksheet(self.lab), self._templates, student=self._student, code=self.code)

    @cached_property
    def solution(self) -> Document:
        return compose_sheet(self.lab, self._templates, student=self._student, code=self.code)

    def files(self, formats: Sequence[str], *, is_new: bool) -> Files:
        """A variant that was written before gets only the files that it lacks."""
        tasks, keys, files = self._folder.tasks(self.variant), self._folder.keys(self.variant), Files()
        files[self._folder.problem(self.variant)] = self.variant.problem.encode()
        files[tasks / "answers.txt"] = blank_sheet(self.lab, self._student, self.code, self._templates).encode()
        files |= {tasks / name: content for name, content in self._tables()}
        for format in formats:
            if is_new or not (tasks / f"worksheet.{format}").exists():
                files |= document_files(self.worksheet, tasks / f"worksheet.{format}", self._templates)
            if is_new or not (keys / f"solution.{format}").exists():
                files |= document_files(self.solution, keys / f"solution.{format}", self._templates)
        return {path: content for path, content in files.items() if is_new or not path.exists()}

    def _tables(self) -> Iterator[tuple[str, bytes]]:
        grids = (problem.source for problem in self.lab.problems if isinstance(problem.source, Grid))
        for number, text in enumerate(dict.fromkeys(as_csv([grid.header, *grid.rows()]) for grid in grids), 1):
            # Excel reads UTF-8 only after a byte-order mark.
            yield (
                f"data-{number}.csv" if number > 1 else "data.csv",
                text.encode("ascii" if text.isascii() else "utf-8-sig"),
            )
