"""How large a table may be."""

from collections.abc import Iterator
from contextlib import contextmanager

from solver.errors import SolverError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000  # where empty cells take no room in the file: a worksheet, a sparse ARFF file
MAX_CLASSES = 200
MAX_OBJECTS = 10**12

# Titles, notes and empty rows are not known to be such until the table is found.
SPARE_ROWS = 1_000


def too_large(name: str, when: str = "") -> SolverError:
    return SolverError(f"{name} is larger than {MAX_BYTES >> 20} MB{when}, which is the limit. Use a part of it.")


def too_long(name: str) -> SolverError:
    return SolverError(f"{name} has more than {MAX_ROWS:,} rows, which is the limit. Use a part of it.")


def too_wide(name: str) -> SolverError:
    return SolverError(f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit. Delete some of them.")


def too_many_cells(name: str) -> SolverError:
    return SolverError(
        f"{name} spans more than {MAX_CELLS:,} cells, which is the limit. "
        "Delete any stray cells far from the table, or save the table as CSV."
    )


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise SolverError("The table does not fit in this computer's memory. Use a part of it.") from None
