"""The event source port."""

from collections.abc import Iterator
from typing import Protocol

from ...core.capsule.facts import Fact


class EventSource(Protocol):
    """Where sessions come from: a live harness, a log, or a script."""

    def facts(self) -> Iterator[Fact]:
        """Facts in the order they happened. A session is opened before anything else about it."""
