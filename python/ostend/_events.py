"""Threads, progress and warnings, which hold for every call in a block."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from ._checks import whole
from .errors import OstendWarning

MOST_THREADS = 1024


class Progress(NamedTuple):
    """How far one stage of work has come. `total` is `None` if it is not known."""

    stage: str
    done: int
    total: int | None


_logger = logging.getLogger("ostend")
_settings: ContextVar[tuple[int, Callable[[Progress], object] | None]] = ContextVar("ostend", default=(0, None))


@contextmanager
def settings(*, threads: int | None = None, progress: Callable[[Progress], object] | None = None) -> Iterator[None]:
    """Sets, for the calls in a `with` block, how many threads work and who hears of progress.

    By default there is one thread for each core; no result depends on the number. `progress` is called on your thread.
    """
    outer_threads, outer_progress = _settings.get()
    count = outer_threads if threads is None else whole("threads", threads, 1, MOST_THREADS)
    token = _settings.set((count, progress or outer_progress))
    try:
        yield
    finally:
        _settings.reset(token)


def listen() -> tuple[int, Callable[[str, str, int, int | None], None]]:
    """What the native module asks for before each piece of work: its threads, and where its events go."""
    return _settings.get()[0], tell


def tell(kind: str, text: str, done: int = 0, total: int | None = None) -> None:
    if kind == "warning":
        warnings.warn(text, OstendWarning, stacklevel=_depth_of_caller())
    elif kind == "note":
        _logger.info("%s", text)
    elif progress := _settings.get()[1]:
        progress(Progress(text, done, total))


def _depth_of_caller() -> int:
    """The `stacklevel` of the nearest frame outside this package."""
    depth, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        depth, frame = depth + 1, frame.f_back
    return depth
