"""Progress of long work. The work reports; only the command, on a terminal, shows it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.2


@dataclass
class _Status:
    stage: str = "Working"
    done: int = 0
    total: int | None = None


_watched: ContextVar[_Status | None] = ContextVar("progress", default=None)


def report(stage: str, done: int = 0, total: int | None = None) -> None:
    if status := _watched.get():
        status.stage, status.done, status.total = stage, done, total


@contextmanager
def shown() -> Iterator[None]:
    """Show what is reported, once the work has taken a second."""
    if not sys.stderr.isatty():
        yield
        return
    status, finished = _Status(), threading.Event()
    token = _watched.set(status)
    painter = threading.Thread(target=_paint, args=(status, finished), daemon=True)
    painter.start()
    try:
        yield
    finally:
        finished.set()
        painter.join()
        _watched.reset(token)


def _paint(status: _Status, finished: threading.Event) -> None:
    if finished.wait(_QUIET_SECONDS):
        return
    from tqdm import tqdm

    with tqdm(leave=False, bar_format="{desc}") as bar:
        while not finished.is_set():
            bar.bar_format = "{desc} {percentage:3.0f}% |{bar}| {elapsed}" if status.total else "{desc}… {elapsed}"
            bar.desc, bar.n, bar.total = status.stage, status.done, status.total
            bar.refresh()
            finished.wait(_REFRESH_SECONDS)
