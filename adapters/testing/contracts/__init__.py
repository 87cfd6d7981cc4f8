"""A pytest suite for each port. Subclass one as `Test...`, and give it your adapter's fixture."""

import pytest

pytest.register_assert_rewrite(
    *(
        f"{__name__}.{port}"
        for port in ("clock", "event_source", "filesystem", "git", "route_store")
    )
)

from .clock import ClockContract  # noqa: E402
from .event_source import EventSourceContract  # noqa: E402
from .filesystem import FileSystemContract  # noqa: E402
from .git import GitContract  # noqa: E402
from .route_store import RouteStoreContract  # noqa: E402

__all__ = [
    "ClockContract",
    "EventSourceContract",
    "FileSystemContract",
    "GitContract",
    "RouteStoreContract",
]
