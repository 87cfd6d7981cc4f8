"""One model request, from its first failure to its end."""

from collections.abc import Hashable

from attrs import evolve

from ...core.capsule.attempts import attempt_of
from ...core.failure import Failure
from ...core.printable import one_line
from ...core.retry.machine import GiveUp, Wait
from ...ports.inbound.retry_service import Chain
from . import events
from .marks import set_note
from .retry_hub import RetryHub
from .voice import LOG

_CLOSED = "the Reconnect was closed"
_DELIVERED = "came after output was delivered, and a new try would repeat it"


class FailedRequest:
    """Tells the retry service what happens to a request, and the host what the service decides."""

    def __init__(self, hub: RetryHub, route: Hashable) -> None:
        self.wait: Wait | None = None  # set from a decision to retry until the next try
        self._hub = hub
        self._clock, self._service = hub.clock, hub.service()
        self._chain = Chain(route)
        self._number = next(hub.request_numbers)
        self._session = hub.capsules and hub.capsules.active_session()
        self._retries = 0
        self._last: tuple[Exception, Failure] | None = None  # None once the request has ended
        self._error_recurs = False

    def failed(self, error: Exception, failure: Failure) -> bool:
        """Whether the request will be sent again."""
        self._error_recurs = self._last is not None and self._last[0] is error
        self._last = error, failure
        answer = self._service.failed(self._chain, failure)
        if isinstance(answer, GiveUp):
            self._give_up(_CLOSED if self._service.closed else answer.reason)
            return False
        self.wait = answer
        self._record(failure, answer.reason, answer)
        self._announce(answer)
        return True

    def failed_after_output(self, error: Exception, failure: Failure) -> None:
        """An enclosing block may still start over, so this verdict does not bind it."""
        self._last = error, failure
        self._give_up(f"{failure.code} {_DELIVERED}", final=False)

    def sleep(self, _seconds: float) -> None:
        """The machine's timer ends the wait, as a success on the route can bring it forward."""
        self._wake(self._clock.wait(self._chain.resubmit))

    async def sleep_async(self, _seconds: float) -> None:
        self._wake(await self._clock.wait_async(self._chain.resubmit))

    def succeeded(self) -> None:
        self._service.succeeded(self._chain.route, self._chain)
        self._end()
        self._tell(events.RetryRecovered(self._number, self._chain.route, self._retries))

    def abort(self, reason: str) -> None:
        """Harmless when the request has ended."""
        if self._last is None:
            return
        self._service.abort(self._chain)
        failure = self._redacted(self._last[1])
        self._end()
        self._tell(
            events.RetryAbandoned(self._number, self._chain.route, self._retries, failure, reason)
        )

    def _wake(self, resubmit: bool) -> None:
        assert self._last is not None
        error = self._last[0]
        if resubmit and not self._service.closed:  # a close beats a timer of the same instant
            self._tell(events.RetryStarted(self._number, self._chain.route, self._retries + 1))
        if not resubmit or self._service.closed:  # also one from the listener
            self._give_up(_CLOSED)
            raise error
        if self._error_recurs:  # each raise of one exception object adds to its traceback
            error.__traceback__ = None
        self.wait = None
        self._retries += 1

    def _give_up(self, reason: str, *, final: bool = True) -> None:
        assert self._last is not None
        error, failure = self._last
        self._record(failure, reason)
        reason = one_line(self._hub.voice.redacted(reason))
        count = f"{self._retries} {'retry' if self._retries == 1 else 'retries'}"
        ending = f"gave up after {count}" if self._retries else "not retried"
        set_note(error, f"{ending}: {reason}")
        if final:
            self._hub.give_up_on(error)
        self.abort(reason)

    def _end(self) -> None:
        self.wait = self._last = None
        if self._session:
            self._session.request_ended(self._chain)

    def _announce(self, wait: Wait) -> None:
        failure = self._redacted(wait.failure)
        status = f" {failure.status}" if failure.status else ""
        limit = "" if wait.limit is None else f" of {wait.limit}"
        LOG.warning(
            "model request failed with %s; retry %s in %g s: %s",
            one_line(f"{failure.code}{status}"),
            f"{wait.retry}{limit}",
            wait.delay_ms / 1000,
            one_line(failure.message),
        )
        reason = self._hub.voice.redacted(wait.reason)
        self._tell(
            events.RetryScheduled(
                self._number, self._chain.route, wait.retry, wait.delay_ms, failure, reason
            )
        )

    def _record(self, failure: Failure, reason: str, wait: Wait | None = None) -> None:
        if self._session:
            attempt = attempt_of(
                failure,
                time=self._session.now_ms(),
                turn=self._session.current_turn(),
                step=None,
                reason=reason,
                retry=wait.retry if wait else None,
                wait_ms=wait.delay_ms if wait else None,
            )
            self._session.attempted(self._chain, attempt)

    def _redacted(self, failure: Failure) -> Failure:
        redacted = self._hub.voice.redacted
        return evolve(failure, message=redacted(failure.message), reason=redacted(failure.reason))

    def _tell(self, event: events.RetryEvent) -> None:
        self._hub.voice.tell(self._hub.listener, event)
