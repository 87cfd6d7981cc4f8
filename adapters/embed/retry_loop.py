"""The loop after a request's first failure, which tenacity runs.

It is given the machine's decisions and never an exception, so it cannot swallow a cancellation,
and the backoff is written once.
"""

from collections.abc import AsyncIterator, Iterator

from tenacity import AsyncRetrying, AttemptManager, RetryCallState, Retrying, retry_if_result

from .request import FailedRequest

_IF_WAITING = retry_if_result(bool)


class RetryLoop:
    """`next_try` returns when the request is to be sent again, or raises its last failure."""

    def __init__(self, request: FailedRequest) -> None:
        self.request = request
        self._tries: Iterator[AttemptManager] | None = None
        self._async_tries: AsyncIterator[AttemptManager] | None = None
        self._current: AttemptManager

    def next_try(self) -> None:
        if self._tries is None:
            self._tries = iter(Retrying(self.request.sleep, wait=_delay, retry=_IF_WAITING))
            self._current = next(self._tries)  # stands for the try that has failed already
        self._current.retry_state.set_result(self.request.wait)
        self._current = next(self._tries)

    async def next_try_async(self) -> None:
        if self._async_tries is None:
            retrying = AsyncRetrying(self.request.sleep_async, wait=_delay, retry=_IF_WAITING)
            self._async_tries = aiter(retrying)
            self._current = await anext(self._async_tries)
        self._current.retry_state.set_result(self.request.wait)
        self._current = await anext(self._async_tries)


def _delay(state: RetryCallState) -> float:
    assert state.outcome is not None
    delay_ms: int = state.outcome.result().delay_ms
    return delay_ms / 1000
