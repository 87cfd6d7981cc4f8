"""Typed events: those that listeners are told, and those that a session records."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from attrs import field, frozen

from .core.failure import Failure

__all__ = [
    "AssistantMessage",
    "CapsuleWritten",
    "RequestQueued",
    "RetryAbandoned",
    "RetryEvent",
    "RetryRecovered",
    "RetryScheduled",
    "RetryStarted",
    "RouteSwitched",
    "SessionEvent",
    "ToolCall",
    "ToolResult",
    "UserMessage",
]


@frozen
class _AboutARequest:
    request: int
    route: Hashable
    session: str | None = field(default=None, kw_only=True)


@frozen
class RequestQueued(_AboutARequest):
    """It waits its turn under a rate limit, which is no retry. `waiting` counts it too."""

    waiting: int
    retry_after_ms: int
    """What is left of the provider's, or 0."""


@frozen
class RetryScheduled(_AboutARequest):
    """A wait begins. It may end sooner, if another request on the route succeeds."""

    retry: int
    delay_ms: int
    failure: Failure
    reason: str


@frozen
class RetryStarted(_AboutARequest):
    """The wait is over, and the request is sent again."""

    retry: int


@frozen
class RetryRecovered(_AboutARequest):
    """A request that had failed has succeeded."""

    retries: int


@frozen
class RetryAbandoned(_AboutARequest):
    """A request that had failed is not sent again. `failure` is its last."""

    retries: int
    failure: Failure
    reason: str


@frozen
class RouteSwitched(_AboutARequest):
    """The next try goes to `route`, and not to `previous`."""

    previous: Hashable


RetryEvent = (
    RouteSwitched | RequestQueued | RetryScheduled | RetryStarted | RetryRecovered | RetryAbandoned
)
"""`request` numbers the failed or queued requests of one `Reconnect`. Every text is redacted."""


@frozen
class CapsuleWritten:
    """`summary` is redacted."""

    path: Path
    session: str
    kind: str
    summary: str


@frozen
class UserMessage:
    text: str


@frozen
class AssistantMessage:
    text: str


@frozen
class ToolCall:
    call_id: str
    name: str
    arguments: Any = None


@frozen
class ToolResult:
    """One with `is_error` is a failure, and gets a capsule."""

    call_id: str
    text: str
    is_error: bool = False


SessionEvent = UserMessage | AssistantMessage | ToolCall | ToolResult
