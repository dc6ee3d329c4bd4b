"""Where templates and catalogues come from, and the sandbox that templates run in."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from solver.errors import SolverError

# A wheel has the templates inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).parents[1]
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"

_OPEN_PACKAGES = ("solver", "builtins", "jinja2", "markupsafe")


class _Sandbox(ImmutableSandboxedEnvironment):
    """Keeps templates off other libraries' objects, such as an array with its `tofile`."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        kind = type(obj)
        is_open = kind.__module__.partition(".")[0] in _OPEN_PACKAGES or kind in (Decimal, Fraction)
        return (is_open or kind.__name__ == "Element") and super().is_safe_attribute(obj, attr, value)


def overrides_folder(typed: str | PathLike[str] | None) -> Path | None:
    if typed is not None and not Path(typed).is_dir():
        raise SolverError(f"--templates: {typed} is not a folder. Name one that is laid out like {BUILT_IN}.")
    return None if typed is None else Path(typed).resolve()


def folders(overrides: Path | None) -> list[Path]:
    """The folders to search, the user's first."""
    return [BUILT_IN] if overrides is None else [overrides, BUILT_IN]


@cache
def environment(overrides: Path | None, *, autoescape: bool) -> Environment:
    """Templates by their path under `templates/`. Once a user's own are in play, all run in the sandbox."""
    kind = Environment if overrides is None else _Sandbox
    # Compiling takes longer than solving a small table. The compiled code differs with these two settings.
    compiled = FileSystemBytecodeCache(pattern=f"solver-{kind.__name__}-{autoescape}-%s.cache")
    return kind(
        loader=FileSystemLoader(folders(overrides)),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=not autoescape,  # in the document tree a line end is the space between two sentences
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # folding constants slows compiling and saves nothing here
        auto_reload=overrides is not None,
        bytecode_cache=compiled,
    )


@contextmanager
def blaming(overrides: Path | None) -> Iterator[None]:
    """Report a failure while rendering as bad input, if the user's own templates are in play."""
    try:
        yield
    except SolverError:
        raise
    except Exception as error:
        if overrides is None:
            raise
        place = f"{error.filename}, line {error.lineno}" if isinstance(error, TemplateSyntaxError) else overrides
        raise SolverError(f"--templates: a template failed ({place}): {error}") from error
