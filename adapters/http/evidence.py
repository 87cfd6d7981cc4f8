"""The capsule of a failed HTTP request, made of what went over the wire."""

from collections.abc import Callable
from typing import Any

from ...core.capsule.attempts import FailedAttempt, TurnAttempts
from ...core.events import turn_end
from ...core.failure import Failure
from ...ports.outbound.clock import Timer
from ..embed.attempt_log import AttemptLog
from ..embed.capsule_future import NO_CAPSULE, CapsuleFuture
from ..embed.joining import PACKED, FailureSession
from ..embed.registry import SessionRegistry
from ..embed.scopes import Scope, remember
from ..provider_errors.endings import Ending
from ..python_errors import describe_caller

Events = list[dict[str, Any]]

_BEFORE_A_STALL = 0.9


class Evidence(AttemptLog):
    """From a request's first failure. It joins the session of `scopes`, or has one of its own.

    Most requests recover, so the `conversation` is read only when a capsule is near.
    """

    def __init__(
        self,
        capsules: SessionRegistry,
        scopes: tuple[Scope, ...],
        credentials: tuple[str, ...],
        conversation: Callable[[int | None], Events],
        earlier: TurnAttempts,
    ) -> None:
        self._place = FailureSession(capsules, scopes)
        session = self._place.recorder
        super().__init__(session, self._place.turn)
        self.attempts = earlier
        self._conversations = [conversation]  # of two threads, only one can pop it
        self._stall_timer: Timer | None = None
        session.context.service.add_credentials(credentials)
        if not self._place.is_joined:  # a stream that had recovered, and has failed again
            for attempt in earlier.attempts:
                session.attempted(id(self), attempt)

    def pack(self, ending: Ending, note: str, partial_reply: Events) -> CapsuleFuture:
        """Never raises."""
        session, failure = self.session, ending.failure
        try:
            error = describe_caller(failure.code, failure.message, note)
            with session.lock:
                self._record_conversation()
                self._place.record_conversation(partial_reply)
                if self._place.is_joined:
                    capsule = session.report_request(error, self.turn)
                else:
                    capsule = session.record_failure(_failed_turn(self.turn, failure), error)
                self.close()
            session.given_up.add(ending.stand_in, failure)
            remember(session, ending.stand_in, capsule)
            PACKED.add(ending.stand_in, capsule is not NO_CAPSULE)
        except Exception as fault:
            session.context.warn_once("a failed request could not be packed", fault)
            return NO_CAPSULE
        return capsule

    def close(self) -> None:
        if self._stall_timer:
            self._stall_timer.cancel()
        self._place.close()

    def _tell(self, attempt: FailedAttempt) -> None:
        context = self.session.context
        stalled_after_ms = context.service.settings.stalled_after_ms
        if attempt.retry and stalled_after_ms and not self._stall_timer:
            due_ms = context.clock.monotonic_ms() + stalled_after_ms * _BEFORE_A_STALL
            self._stall_timer = context.clock.call_at(due_ms, self._record_conversation)
        self.attempts = self.attempts.including(attempt)
        super()._tell(attempt)

    def _record_conversation(self) -> None:
        try:
            conversation = self._conversations.pop()
        except IndexError:
            return
        self._place.record_conversation(conversation(self.turn))


def _failed_turn(turn: int | None, failure: Failure) -> dict[str, Any]:
    error = {"code": failure.code, "message": failure.message, "status": failure.status}
    return turn_end(turn or 0, "error", error)
