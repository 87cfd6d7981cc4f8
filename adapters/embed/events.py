"""Typed events: those that listeners are told, and those that a session records."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from attrs import frozen

from ...core.failure import Failure

__all__ = [
    "AssistantMessage",
    "CapsuleWritten",
    "RetryAbandoned",
    "RetryEvent",
    "RetryRecovered",
    "RetryScheduled",
    "RetryStarted",
    "SessionEvent",
    "ToolCall",
    "ToolResult",
    "UserMessage",
]


@frozen
class RetryScheduled:
    """A wait begins. It may end sooner, if another request on the route succeeds."""

    request: int
    route: Hashable
    retry: int
    delay_ms: int
    failure: Failure
    reason: str


@frozen
class RetryStarted:
    """The wait is over, and the request is sent again."""

    request: int
    route: Hashable
    retry: int


@frozen
class RetryRecovered:
    """A request that had failed has succeeded."""

    request: int
    route: Hashable
    retries: int


@frozen
class RetryAbandoned:
    """A request that had failed is not sent again. `failure` is its last."""

    request: int
    route: Hashable
    retries: int
    failure: Failure
    reason: str


RetryEvent = RetryScheduled | RetryStarted | RetryRecovered | RetryAbandoned
"""`request` numbers the failed requests of one `Reconnect`. Every text is redacted."""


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
