"""Keeps a fork from happening while something is open that a child must not inherit."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_changed = threading.Condition()
_open = 0


@contextmanager
def no_fork() -> Iterator[None]:
    """The block must be short. Blocks do not wait for each other."""
    global _open
    with _changed:
        _open += 1
    try:
        yield
    finally:
        with _changed:
            _open -= 1
            _changed.notify_all()


def _hold() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: not _open)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_hold, after_in_parent=_changed.release, after_in_child=_changed.release
    )
