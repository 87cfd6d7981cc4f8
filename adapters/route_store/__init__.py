"""The stores that `sharedState` can name."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...core.settings import RetrySettings
from ...core.settings.retry import is_store_url
from ...ports.outbound import RouteStore
from ..redact import redact
from ..runtime.folders import with_variables

VARIABLE = "DSH_LIFELINE_SHARED_STATE"

_PASSWORD = re.compile(r"://[^:]*:(.+)@")
_CREDENTIALS_OR_QUERY = re.compile(r"(?<=://).*@|\?.*", re.DOTALL)


def store_address(settings: RetrySettings, folder: Path | None = None) -> str | None:
    """The setting, or else the variable. A relative path starts at `folder` or the current one."""
    address = (settings.shared_state or os.environ.get(VARIABLE, "")).strip()
    if not address or "://" in address:
        return address or None
    with suppress(OSError):  # `store_file` reports it
        address = with_variables(address, "sharedState")
    return os.path.abspath(os.path.join(folder or "", os.path.expanduser(address)))


def store_file(address: str) -> Path:
    """Raises `OSError` if the path has a variable that is not set."""
    return Path(with_variables(address, "sharedState"))


def shown(address: str) -> str:
    return _CREDENTIALS_OR_QUERY.sub("", address) if "://" in address else address


def problem_with(address: str, error: Exception) -> str:
    password = _PASSWORD.search(address)
    return redact(f"{type(error).__name__}: {error}", secrets=password.groups() if password else ())


def opener(address: str) -> Callable[[], RouteStore]:
    """What opens the store, or raises. Its module is loaded now, and not on another thread."""
    if "://" not in address:
        from .sqlite import SqliteRouteStore

        return lambda: SqliteRouteStore(store_file(address))
    if not is_store_url(address):
        return partial(_refuse, "it is neither a path nor a valkey:// or redis:// URL")
    try:
        from .valkey import ValkeyRouteStore
    except ModuleNotFoundError:
        return partial(_refuse, 'its client is missing: pip install "dsh-lifeline[valkey]"')
    return partial(ValkeyRouteStore, address)


def _refuse(problem: str) -> RouteStore:
    raise ValueError(problem)
