"""`for attempt in reconnect: with attempt:`, which the decorator uses too after a failure.

tenacity runs the loop. It is given the machine's decisions and never an exception, so it cannot
swallow a cancellation, and the backoff is written once.
"""

from collections.abc import AsyncIterator, Hashable, Iterator
from types import TracebackType
from typing import Self

from tenacity import AsyncRetrying, AttemptManager, RetryCallState, Retrying, retry_if_result

from .request import FailedRequest
from .retry_hub import RetryHub


class Tries:
    """The outcomes of the tries of one request. Until one fails it has no `FailedRequest`."""

    __slots__ = ("_over", "hub", "request", "route")

    def __init__(self, hub: RetryHub, route: Hashable) -> None:
        self.hub = hub
        self.route = route
        self.request: FailedRequest | None = None
        self._over = False

    def succeeded(self) -> None:
        if self.request:
            self.request.succeeded()
        elif self.route in self.hub.service.troubled_routes:
            self.hub.service.succeeded(self.route)

    def raised(self, error: BaseException, since: int) -> bool:
        """Whether to try again. `since` is the hub's last verdict when the try began."""
        again = False
        try:
            if isinstance(error, Exception) and not self._over:
                again = not self.hub.gave_up_on(error, since=since) and self._failed(error)
        finally:
            if not again:
                self.abort(error)
        return again

    def _failed(self, error: Exception) -> bool:
        if (failure := self.hub.classify(error)) is None:
            return False
        self.request = self.request or FailedRequest(self.hub, self.route)
        return self.request.failed(error, failure)

    def abort(self, error: BaseException | None = None) -> None:
        self._over = True
        if self.request:
            cause = "the loop was left" if error is None else f"{type(error).__name__} was raised"
            self.request.abort(cause)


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
        self._since = self._tries.hub.last_verdict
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

    __slots__ = ("_async_loop", "_done", "_loop", "_step", "_tries")

    def __init__(self, tries: Tries, done: int = 0) -> None:
        self._tries = tries
        self._done = done
        self._loop: Iterator[AttemptManager] | None = None
        self._async_loop: AsyncIterator[AttemptManager] | None = None
        self._step: AttemptManager

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> Attempt:
        if self._done:
            if (request := self._waiting_request()) is None:
                raise StopIteration
            try:
                if self._loop is None:
                    self._loop = iter(Retrying(request.sleep, wait=_delay, retry=_IF_WAITING))
                    self._step = next(self._loop)
                self._step.retry_state.set_result(request.wait)
                self._step = next(self._loop)
            except BaseException as error:
                self._tries.abort(error)
                raise
        return self._attempt()

    async def __anext__(self) -> Attempt:
        if self._done:
            if (request := self._waiting_request()) is None:
                raise StopAsyncIteration
            try:
                if self._async_loop is None:
                    retrying = AsyncRetrying(request.sleep_async, wait=_delay, retry=_IF_WAITING)
                    self._async_loop = aiter(retrying)
                    self._step = await anext(self._async_loop)
                self._step.retry_state.set_result(request.wait)
                self._step = await anext(self._async_loop)
            except BaseException as error:
                self._tries.abort(error)
                raise
        return self._attempt()

    def __del__(self) -> None:
        """Nothing else tells an iterator of a `break`, or of an error outside `with attempt`."""
        self._tries.abort()

    def _waiting_request(self) -> FailedRequest | None:
        request = self._tries.request
        if request and request.wait:
            return request
        self._tries.abort()
        return None

    def _attempt(self) -> Attempt:
        self._done += 1
        return Attempt(self._tries, self._done)


def _delay(state: RetryCallState) -> float:
    assert state.outcome is not None
    delay_ms: int = state.outcome.result().delay_ms
    return delay_ms / 1000


_IF_WAITING = retry_if_result(bool)
