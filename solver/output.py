"""Writing files: all of them whole or none, and never over an input."""

import errno
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from solver.errors import SolverError

_SUFFIXES = {"htm": "html", "markdown": "md"}


def format_of(path: Path, formats: Sequence[str], stated: str | None = None) -> str:
    """The format that a file's extension names or, if it names none, the one that is stated."""
    suffix = path.suffix.lower().removeprefix(".")
    suffix = _SUFFIXES.get(suffix, suffix)
    if suffix in formats and stated not in (None, suffix):
        raise SolverError(f"{path} would be {suffix}, but --format says {stated}. Drop --format, or rename the file.")
    if suffix in formats or stated:
        return stated or suffix
    raise SolverError(f"The name {path} does not tell the format. End it with one of .{', .'.join(formats)}.")


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    identities = {_identity(path): path for path in inputs}
    for path in outputs:
        if (identity := _identity(path)) and identity in identities:
            raise SolverError(f"{path} is an input, and writing there would destroy it. Choose another name.")


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        return (status := path.stat()).st_dev, status.st_ino
    return None


def write_files(files: Mapping[Path, bytes], inputs: Iterable[Path] = ()) -> None:
    """Write each file beside its place, and move them there only once all are written."""
    refuse_inputs(files, inputs)
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for number, (path, content) in enumerate(files.items()):
            if path.exists() and not path.is_file():  # a device or a pipe; a folder fails here
                path.write_bytes(content)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.resolve().with_name(f".solver-{os.getpid()}-{number}.part")
            drafts[path].write_bytes(content)
            if path.exists():
                path.open("ab").close()  # fails now, before any file is replaced, if another program holds it
                shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise SolverError(_write_failure(path, error)) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _write_failure(path: Path, error: OSError) -> str:
    if isinstance(error, PermissionError) or error.errno in (errno.EBUSY, errno.ETXTBSY):
        return (
            f"Cannot write {path}. If it is open in Excel, Word or a PDF viewer, close it and try again; "
            "otherwise choose a place where you may write."
        )
    return f"Cannot write {path}: {error.strerror or error}. Choose another name or place."
