"""Writes variants into their folder: all the files or none, and never over anything that the teacher put there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from solver import progress
from solver.checking.spreadsheets import xlsx_bytes
from solver.errors import SolverError
from solver.generating.class_key import key_rows
from solver.generating.dealer import Variant
from solver.generating.folder import MANIFEST, Folder, digest_of
from solver.generating.sheets import Files, Sheets, document_files
from solver.output import write_files
from solver.problems.model import Lab
from solver.problems.plan import plan
from solver.render.catalogue import catalogue
from solver.render.page import join

Maker = Callable[[Path], Files]


def publish(folder: Folder, new: Sequence[Variant], templates: Path | None, inputs: Sequence[Path]) -> list[str]:
    """`folder` lists the variants that it holds already. Returns what the teacher should be told."""
    sheets = [Sheets(each, plan(folder.problem(each), {}), folder, templates) for each in folder.variants]
    sheets += [Sheets(each, posed(each), folder, templates) for each in new]
    files = Files()
    for done, each in enumerate(sheets):
        progress.report("Writing the sheets", done, len(sheets))
        files |= each.files(folder.formats, is_new=done >= len(folder.variants))
    if taken := next((path for path, content in files.items() if _holds_other(path, content)), None):
        raise SolverError(f"{taken} is not from this command, and would be lost. Move it out of the folder.")
    updated, notes = replace(folder, variants=[*folder.variants, *new], digests=dict(folder.digests)), []
    for name, make in _class_files(folder, sheets, templates).items():
        if new or not (folder.path / name).exists():
            progress.report(f"Writing {name}")
            written = _beside_edited(folder, Path(name), make)
            updated.digests |= {path.name: digest_of(content) for path, content in written.items()}
            files |= written
            if (used := next(iter(written)).name) != name:
                notes.append(f"{folder.path / name} has been changed, so it is kept; the new one is {used}.")
    write_files(files | {folder.path / MANIFEST: updated.manifest()}, inputs)
    return notes


def posed(variant: Variant) -> Lab:
    """Through its problem file, just as `solver solve` and `solver check` will read it."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "problem.toml")
        path.write_bytes(variant.problem.encode())
        return plan(path, {})


def _holds_other(path: Path, content: bytes) -> bool:
    return path.exists() and not (path.is_file() and path.read_bytes() == content)


def _class_files(folder: Folder, sheets: Sequence[Sheets], templates: Path | None) -> dict[str, Maker]:
    labs = [each.lab for each in sheets]
    t = catalogue(labs[0].sheet.lang, templates)

    def worksheets(path: Path) -> Files:
        return document_files(join([each.worksheet for each in sheets]), path, templates)

    def solutions(path: Path) -> Files:
        return document_files(join([each.solution for each in sheets]), path, templates)

    def key(path: Path) -> Files:
        return {path: xlsx_bytes({t.text("variants.key"): key_rows([each.variant for each in sheets], labs, t)})}

    def moodle(path: Path) -> Files:
        from solver.generating.moodle import moodle_xml

        category = labs[0].sheet.title or folder.path.resolve().name
        return {path: moodle_xml([each.code for each in sheets], labs, category, templates)}

    makers: dict[str, Maker] = {"key.xlsx": key, **({"moodle.xml": moodle} if folder.has_moodle else {})}
    for format in folder.formats:
        makers |= {f"worksheets.{format}": worksheets, f"solutions.{format}": solutions}
    return makers


def _beside_edited(folder: Folder, name: Path, make: Maker) -> Files:
    """The files under their own name or, if the teacher has changed what stands there, under the next free one."""
    names = (name.with_stem(f"{name.stem} ({turn})") if turn > 1 else name for turn in count(1))
    attempts = (make(folder.path / each) for each in names if folder.may_replace(each.name))
    return next(files for files in attempts if all(folder.may_replace(path.name) for path in files))
