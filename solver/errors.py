"""What the program tells its user: errors that stop it, and notes that a sheet words."""

from collections.abc import Mapping
from typing import NamedTuple


class SolverError(Exception):
    """Bad input. Its text is shown to the user as it is, so it must say what to correct, and where."""


class UnsuitableError(SolverError):
    """A method cannot run on this table. The default list of methods drops it and prints `note`."""

    def __init__(self, message: str, note: "Note") -> None:
        super().__init__(message)
        self.note = note


class Note(NamedTuple):
    """A remark with no words: `code` is an entry of the catalogue and `facts` fill its blanks."""

    code: str
    facts: Mapping[str, object] = {}
