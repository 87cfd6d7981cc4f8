"""Retry model requests through outages, and pack each real failure into a redacted ZIP."""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from . import events
    from .adapters.dsh.install.installer import install, uninstall
    from .adapters.embed.failure_capsules import FailureCapsules
    from .adapters.embed.reconnect import Reconnect
    from .adapters.embed.session import Session
    from .adapters.http.clients import async_http_client as async_http_client
    from .adapters.http.clients import http_client as http_client
    from .adapters.http.transports import AsyncTransport as AsyncTransport
    from .adapters.http.transports import Transport as Transport
    from .adapters.provider_errors import ModelFailure, classify, classify_response
    from .adapters.redact import redact
    from .core.capsule.facts import Plugin
    from .core.failure import Failure
    from .core.settings import SettingsError

# Without the names that need httpx2, so that `import *` works wherever the package does.
__all__ = [
    "Failure",
    "FailureCapsules",
    "ModelFailure",
    "Plugin",
    "Reconnect",
    "Session",
    "SettingsError",
    "__version__",
    "classify",
    "classify_response",
    "events",
    "install",
    "redact",
    "uninstall",
]

# Each name loads on first use: the command line and DSH's Python side need few of them.
_HOMES = {
    "AsyncTransport": ".adapters.http.transports",
    "Failure": ".core.failure",
    "FailureCapsules": ".adapters.embed.failure_capsules",
    "ModelFailure": ".adapters.provider_errors",
    "Plugin": ".core.capsule.facts",
    "Reconnect": ".adapters.embed.reconnect",
    "Session": ".adapters.embed.session",
    "SettingsError": ".core.settings",
    "Transport": ".adapters.http.transports",
    "async_http_client": ".adapters.http.clients",
    "classify": ".adapters.provider_errors",
    "classify_response": ".adapters.provider_errors",
    "http_client": ".adapters.http.clients",
    "install": ".adapters.dsh.install.installer",
    "redact": ".adapters.redact",
    "uninstall": ".adapters.dsh.install.installer",
}

if not TYPE_CHECKING:  # type checkers would let any misspelt name pass

    def __getattr__(name: str) -> object:
        if name == "events":
            return import_module(".events", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*__all__, *_HOMES})
