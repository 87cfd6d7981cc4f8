"""One model request, from its first failure or its first wait in a queue to its end.

tenacity runs the loop: `retry=` asks the machine, `wait=` reads its delay, `before_sleep=`
announces it and `sleep=` is the wait that a success elsewhere or `close` can end.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from tenacity import AsyncRetrying, RetryCallState, Retrying

from ...core.failure import Failure
from ...core.retry.machine import GiveUp, Wait
from ...core.retry.notices import ending
from ...core.retry.policy import Obstacle
from ...ports.inbound.retries import Queued
from ..provider_errors.model_failure import error_for
from .deferred import is_deferred
from .reporter import Reporter
from .route import Route
from .seen_exceptions import set_note

Result = TypeVar("Result")


class TrackedRequest:
    """`since` is the context's `last_give_up` as the first try began."""

    def __init__(self, route: Route, since: int) -> None:
        context = route.context
        self._context, self._route, self._since = context, route, since
        self._clock, self._reporter = context.clock, Reporter(route)
        self._chain = route.chain()
        self._place = route.place()
        self._retries = 0
        self._wait: Wait | None = None  # set from a decision to retry until the next try
        self._failure: Failure | None = None  # the latest, until the request ends
        self._error: BaseException | None = None
        self._error_recurs = False
        self._unsent: Failure | None = None  # why the next try fails without being sent

    def take_turn(self, *, may_wait: bool = True) -> None:
        """Before a try: take its route, and wait in that queue. Raises if it is not to be sent."""
        with self.interruptible():
            self._take_route()
            if may_wait and (queued := self._enter_queue()):
                self._heed(self._clock.wait(queued.turn))

    async def take_turn_async(self) -> None:
        with self.interruptible():
            self._take_route()
            if queued := self._enter_queue():
                self._heed(await self._clock.wait_async(queued.turn))

    def retrying(self) -> Retrying:
        return Retrying(self._sleep, **self._hooks())

    def async_retrying(self) -> AsyncRetrying:
        return AsyncRetrying(self._sleep_async, **self._hooks())

    def retry(self, send: Callable[[], Result]) -> Result:
        """After a turn, or a failure that is to be retried: the first result of `send`."""

        def try_once() -> Any:
            return self._last_try() if self._wait or self._unsent else send()

        with self.interruptible():
            result: Result = self.retrying()(try_once)
        return self._returned(result)

    async def retry_async(self, send: Callable[[], Awaitable[Result]]) -> Result:
        async def try_once() -> Any:
            return self._last_try() if self._wait or self._unsent else await send()

        with self.interruptible():
            result: Result = await self.async_retrying()(try_once)
        return self._returned(result)

    def report_to(self, state: RetryCallState) -> None:
        """Tell a loop of attempts what the try has raised."""
        assert self._error is not None
        state.set_exception((type(self._error), self._error, self._error.__traceback__))

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """A cancellation, or any other exception that leaves the block, ends the request."""
        try:
            yield
        except BaseException as error:
            self.abort(f"{type(error).__name__} was raised")
            raise

    def raised(self, error: BaseException, obstacle: Obstacle | None = None) -> bool:
        """Whether the request will be sent again."""
        failure = self._route.classify(error)
        if failure is None:
            self.abort(f"{type(error).__name__} was raised")
            return False
        if self._context.gave_up_on(error, self._since):
            obstacle = Obstacle.NESTED
        return self.failed(failure, error, obstacle)

    def failed(
        self, failure: Failure, error: BaseException | None = None, obstacle: Obstacle | None = None
    ) -> bool:
        """Like `raised`, for a failure that is known already and need have no exception."""
        answer = self._chain.failed(failure, obstacle)
        if obstacle is Obstacle.NESTED and isinstance(answer, GiveUp):  # the inner call has told
            self.abort(f"{type(error).__name__} was raised")
            return False
        self._place.failed(failure)
        self._error_recurs = self._error is error
        self._failure, self._error = failure, error
        if isinstance(answer, GiveUp):
            reason = self._route.closure() or answer.reason
            self._give_up(reason, binding=answer.binding)
            return False
        self._wait = answer
        self._reporter.failed(failure, error, answer.reason, answer)
        return True

    def succeeded(self) -> None:
        self._chain.succeeded()
        self._route.answered(self._place)
        if self._route.is_back():
            self._reporter.is_back()
        if self._failure:
            self._end()
            self._reporter.recovered(self._retries)

    def abort(self, reason: str) -> None:
        """Harmless when the request has ended."""
        self._place.leave()
        if failure := self._failure:
            self._chain.abort()
            self._end()
            self._reporter.abandoned(self._retries, failure, reason)

    def _returned(self, result: Result) -> Result:
        if self._failure is None and is_deferred(result):  # nothing has been sent yet
            self._place.leave()
        else:
            self.succeeded()
        return result

    def _take_route(self) -> None:
        route, previous = self._route, self._route.name
        if route.switch():
            self._place.leave()
            self._place = route.place()
            self._reporter.switched(previous, has_failed=self._failure is not None)

    def _enter_queue(self) -> Queued | None:
        queued = self._place.enter()
        if queued and not queued.turn.done():
            self._reporter.queued(queued)
        return queued

    def _heed(self, refusal: Failure | None) -> None:
        if refusal is None:
            return
        if self._route.has_fallbacks and not self._route.closure():
            self._unsent = refusal
            return
        if self._failure is None:
            self._failure, self._error = refusal, error_for(refusal)
        self._stop(self._route.closure() or refusal.reason)

    def _last_try(self) -> Failure | None:
        """Ends as the try that has failed did, for a loop that did not run it."""
        if unsent := self._unsent:
            self._unsent = None
            raise error_for(unsent)
        if self._error is not None:
            raise self._error
        return self._failure

    def _hooks(self) -> dict[str, Any]:
        return {"retry": self._should_retry, "wait": self._delay_s, "before_sleep": self._announce}

    def _should_retry(self, state: RetryCallState) -> bool:
        assert state.outcome is not None
        if self._wait:  # decided as the try ended, to know whether to swallow its exception
            return True
        error = state.outcome.exception()
        return error is not None and self.raised(error)

    def _delay_s(self, state: RetryCallState) -> float:
        if self._wait is None:  # the caller's own `TryAgain`, for which `retry=` is not asked
            raise state.outcome.exception()  # type: ignore[misc, union-attr]
        return self._wait.delay_ms / 1000

    def _announce(self, state: RetryCallState) -> None:
        assert self._wait is not None
        self._reporter.waits(self._wait, round(state.upcoming_sleep * 1000), self._error)

    def _sleep(self, _seconds: float) -> None:
        """The machine's timer ends the wait, as a success on the route can bring it forward."""
        resubmit = self._clock.wait(self._chain.resubmit)
        if resubmit:
            self.take_turn()
        self._wake(resubmit)

    async def _sleep_async(self, _seconds: float) -> None:
        resubmit = await self._clock.wait_async(self._chain.resubmit)
        if resubmit:
            await self.take_turn_async()
        self._wake(resubmit)

    def _wake(self, resubmit: bool) -> None:
        if resubmit and not self._route.closure():  # a close beats a timer of the same instant
            self._reporter.retries(self._retries + 1)
        if closure := self._route.closure():  # also one from the listener
            self._stop(closure)
        if self._error is not None and self._error_recurs:  # each raise adds to its traceback
            self._error.__traceback__ = None
        self._wait, self._since = None, self._context.last_give_up
        self._retries += 1

    def _stop(self, reason: str) -> NoReturn:
        """Only an exception keeps tenacity from sending the request once more."""
        assert self._failure is not None
        error = error_for(self._failure) if self._error is None else self._error
        self._give_up(reason, binding=True)
        raise error

    def _give_up(self, reason: str, *, binding: bool) -> None:
        assert self._failure is not None
        self._reporter.failed(self._failure, self._error, reason)
        reason = self._reporter.line(reason)
        self._route.gave_up(self._failure, self._retries, reason, binding=binding)
        if self._error is not None:
            set_note(self._error, f"{ending(self._retries)}: {reason}")
            if binding:
                self._context.give_up_on(self._error)
        self.abort(reason)

    def _end(self) -> None:
        self._wait = self._failure = self._error = None
