"""`for attempt in reconnect: with attempt:`"""

from collections.abc import AsyncIterator, Iterator
from types import TracebackType
from typing import Self
from weakref import ref

from tenacity import AttemptManager

from .request import TrackedRequest
from .route import Route


class Attempts:
    """The attempts of one request, for `for` or `async for`."""

    def __init__(self, route: Route) -> None:
        self._route = route
        self._since = route.context.last_give_up
        self._number = 0
        self._request: TrackedRequest | None = None
        self._will_retry = False
        self._loop: Iterator[AttemptManager] | None = None
        self._async_loop: AsyncIterator[AttemptManager] | None = None
        self._current: AttemptManager

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> "Attempt":
        if self._number:
            request = self._waiting_request(StopIteration)
            if self._loop is None:
                self._loop = iter(request.retrying())
                self._current = next(self._loop)
            request.report_to(self._current.retry_state)
            with request.interruptible():
                self._current = next(self._loop)
        elif paced := self._paced_request():
            paced.take_turn()
        return self._attempt()

    async def __anext__(self) -> "Attempt":
        if self._number:
            request = self._waiting_request(StopAsyncIteration)
            if self._async_loop is None:
                self._async_loop = aiter(request.async_retrying())
                self._current = await anext(self._async_loop)
            request.report_to(self._current.retry_state)
            with request.interruptible():
                self._current = await anext(self._async_loop)
        elif paced := self._paced_request():
            await paced.take_turn_async()
        return self._attempt()

    def __del__(self) -> None:
        """Nothing else tells an iterator of a `break`, or of an error outside `with attempt`."""
        self._leave()

    def ended(self, error: BaseException | None) -> bool:
        """Whether the try that has ended so is followed by another.

        The machine is asked now, so that a failure which stands leaves the `with` block itself.
        """
        if error is not None:
            self._request = self._request or TrackedRequest(self._route, self._since)
            self._will_retry = self._request.raised(error)
        elif self._request:
            self._request.succeeded()
        else:
            self._route.succeeded()
        return self._will_retry

    def _paced_request(self) -> TrackedRequest | None:
        if self._route.key in self._route.context.paced:
            self._request = TrackedRequest(self._route, self._since)
        return self._request

    def _waiting_request(self, stop: type[Exception]) -> TrackedRequest:
        if not (self._request and self._will_retry):
            self._leave()
            raise stop
        self._will_retry = False
        return self._request

    def _attempt(self) -> "Attempt":
        self._number += 1
        return Attempt(ref(self), self._number)

    def _leave(self) -> None:
        if self._request:
            self._request.abort("the loop was left")


class Attempt:
    """One try. Its `with` block swallows a model failure that will be retried, and nothing else."""

    def __init__(self, attempts: ref[Attempts], number: int) -> None:
        self.number = number
        """Counts from 1."""
        self._attempts = attempts  # weak: the loop variable outlives a `break`
        self._was_entered = False

    def __enter__(self) -> Self:
        if self._was_entered:
            raise RuntimeError("an attempt can be entered only once")
        self._was_entered = True
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        attempts = self._attempts()
        return attempts is not None and attempts.ended(error)
