"""Calls to objects at a fork and at exit, for as long as they live.

A forked child has none of its parent's other threads, and may inherit locks that they held.
"""

import atexit
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from .. import fork_guard  # noqa: F401 - its hook in the child must run before ours

Owner = TypeVar("Owner")
Hooks = WeakKeyDictionary[object, Callable[[Any], object]]

_AFTER_FORK: Hooks = WeakKeyDictionary()
_AT_EXIT: Hooks = WeakKeyDictionary()


def after_fork(owner: Owner, renew: Callable[[Owner], object]) -> None:
    _AFTER_FORK[owner] = renew


def at_exit(owner: Owner, finish: Callable[[Owner], object]) -> None:
    _AT_EXIT[owner] = finish


def _call_all(hooks: Hooks) -> None:
    for owner, hook in list(hooks.items()):
        hook(owner)


atexit.register(_call_all, _AT_EXIT)
# A process of `multiprocessing` runs only these hooks, which `concurrent.futures` relies on too.
with suppress(AttributeError, RuntimeError):  # it refuses once the exit has begun
    threading._register_atexit(_call_all, _AT_EXIT)  # type: ignore[attr-defined]
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _call_all(_AFTER_FORK))
