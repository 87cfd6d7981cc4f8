"""The clock port."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Timer(Protocol):
    def cancel(self) -> None:
        """Stop the timer. Harmless when it has fired or was cancelled."""


class Clock(Protocol):
    """Time and waiting. Every method may be called from any thread."""

    def wall_ms(self) -> int:
        """Milliseconds since 1970, for timestamps only. It may jump."""

    def monotonic_ms(self) -> float:
        """Milliseconds from an arbitrary start, for waits. It never goes back."""

    def call_at(self, due_ms: float, callback: Callable[[], None]) -> Timer:
        """Call back once, in due order, at or after `due_ms` and never from inside this call."""

    def wait(self, future: Future[Result]) -> Result:
        """Block this thread until `future`, which a timer or another thread settles, is done."""

    async def wait_async(self, future: Future[Result]) -> Result:
        """The same for an asyncio task, with no thread of its own."""
