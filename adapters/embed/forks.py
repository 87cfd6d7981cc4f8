"""A forked child has none of its parent's other threads, and may inherit locks that they held."""

import os
from collections.abc import Callable
from weakref import WeakKeyDictionary, WeakMethod

_RENEWALS: WeakKeyDictionary[object, WeakMethod[Callable[[], None]]] = WeakKeyDictionary()


def after_fork(owner: object, renew: Callable[[], None]) -> None:
    """Call `renew`, a method of `owner`, in every forked child for as long as `owner` lives."""
    _RENEWALS[owner] = WeakMethod(renew)


def _renew_all() -> None:
    for reference in list(_RENEWALS.values()):
        if renew := reference():
            renew()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_all)
