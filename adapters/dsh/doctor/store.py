"""Checks the store that `sharedState` names, by reading it."""

import os
import time
from contextlib import closing
from pathlib import Path

from ....core.settings import RetrySettings
from ...filesystem import try_writing
from ...route_store import opener, problem_with, shown, store_address, store_file
from .finding import CheckResult

_SLOW_MS = 250
_FIX = "Start or repair it, or correct sharedState. Until then each process goes on alone."


def check_store(settings: RetrySettings, folder: Path) -> list[CheckResult]:
    """Nothing, if no store is named. A relative path starts at `folder`."""
    address = store_address(settings, folder)
    if address is None:
        return []
    try:
        is_url = "://" in address
        return [_check_by_reading(address) if is_url else _check_file(store_file(address))]
    except Exception as error:  # a client's errors are its own
        detail = f"{shown(address)} cannot be used: {problem_with(address, error)}"
        return [CheckResult("store", "problem", detail, _FIX)]


def _check_file(path: Path) -> CheckResult:
    nearest = next(each for each in path.parents if each.exists())
    for each in filter(Path.exists, (path, nearest)):
        if not os.access(each, os.W_OK) or (each is nearest and not each.is_dir()):
            raise PermissionError(f"{each} cannot be written")
    try_writing(nearest)  # `os.access` knows nothing of Windows' ACLs
    if not path.exists():
        return CheckResult("store", "ok", f"{path} will be created")
    return _check_by_reading(str(path))


def _check_by_reading(address: str) -> CheckResult:
    with closing(opener(address)()) as store:
        began = time.monotonic()
        routes = len(store.read_all())
        took_ms = (time.monotonic() - began) * 1000
    detail = f"{shown(address)} answers in {took_ms:.0f} ms; routes in it: {routes}"
    if took_ms > _SLOW_MS:
        return CheckResult(
            "store", "note", detail, "Use a closer one: pacing waits 500 ms at most."
        )
    return CheckResult("store", "ok", detail)
