"""`for attempt in reconnect: with attempt:`, which the decorator uses too after a failure."""

from collections.abc import Hashable
from types import TracebackType
from typing import TYPE_CHECKING, Self

from .retry_hub import RetryHub

if TYPE_CHECKING:
    from .retry_loop import RetryLoop


class Tries:
    """The outcomes of the tries of one request. It has no `loop` until one has failed."""

    __slots__ = ("_hub", "_over", "_route", "loop")

    def __init__(self, hub: RetryHub, route: Hashable) -> None:
        self.loop: RetryLoop | None = None
        self._hub = hub
        self._route = route
        self._over = False

    def begin(self) -> int:
        """What `raised` needs as `since`, to tell the verdicts of calls nested in this try."""
        return self._hub.last_verdict

    def succeeded(self) -> None:
        if self.loop:
            self.loop.request.succeeded()
        elif self._route in self._hub.troubled_routes:
            self._hub.service().succeeded(self._route)

    def raised(self, error: BaseException, since: int) -> bool:
        """Whether to try again."""
        again = False
        try:
            if isinstance(error, Exception) and not self._over:
                failure = None if self._hub.gave_up_on(error, since) else self._hub.classify(error)
                again = failure is not None and self._started().request.failed(error, failure)
        finally:
            if not again:
                self.abort(error)
        return again

    def raised_after_output(self, error: Exception) -> None:
        if failure := self._hub.classify(error):
            self._started().request.failed_after_output(error, failure)

    def abort(self, error: BaseException | None = None) -> None:
        self._over = True
        if self.loop:
            cause = "the loop was left" if error is None else f"{type(error).__name__} was raised"
            self.loop.request.abort(cause)

    def _started(self) -> "RetryLoop":
        if self.loop is None:
            # A process with no failure loads neither tenacity nor the retry machine.
            from .request import FailedRequest
            from .retry_loop import RetryLoop

            self.loop = RetryLoop(FailedRequest(self._hub, self._route))
        return self.loop


class Attempt:
    """One try. Its `with` block swallows a model failure that will be retried, and nothing else."""

    __slots__ = ("_since", "_tries", "number")

    def __init__(self, tries: Tries, number: int) -> None:
        self.number = number
        """Counts from 1."""
        self._tries = tries
        self._since = -1

    def __enter__(self) -> Self:
        if self._since >= 0:
            raise RuntimeError("an attempt can be entered only once")
        self._since = self._tries.begin()
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if error is not None:
            return self._tries.raised(error, self._since)
        self._tries.succeeded()
        return False


class Attempts:
    """The attempts of one request, for `for` or `async for`. `done` tries have failed already."""

    __slots__ = ("_done", "_tries")

    def __init__(self, tries: Tries, done: int = 0) -> None:
        self._tries = tries
        self._done = done

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> Attempt:
        if self._done:
            loop = self._waiting_loop(StopIteration)
            try:
                loop.next_try()
            except BaseException as error:
                self._tries.abort(error)
                raise
        return self._attempt()

    async def __anext__(self) -> Attempt:
        if self._done:
            loop = self._waiting_loop(StopAsyncIteration)
            try:
                await loop.next_try_async()
            except BaseException as error:
                self._tries.abort(error)
                raise
        return self._attempt()

    def __del__(self) -> None:
        """Nothing else tells an iterator of a `break`, or of an error outside `with attempt`."""
        self._tries.abort()

    def _waiting_loop(self, stop: type[Exception]) -> "RetryLoop":
        loop = self._tries.loop
        if loop is None or loop.request.wait is None:
            self._tries.abort()
            raise stop
        return loop

    def _attempt(self) -> Attempt:
        self._done += 1
        return Attempt(self._tries, self._done)
