"""Tells a session of one request's failed attempts, for its capsules."""

from attrs import evolve

from ...core.capsule.attempts import FailedAttempt, attempt_of
from ...core.capsule.target import Target
from ...core.failure import Failure
from ...core.retry.machine import Wait
from .recorder import Recorder


class AttemptLog:
    def __init__(self, session: Recorder, turn: int | None) -> None:
        self.session, self.turn = session, turn
        self._first_failed_at: int | None = None

    def add(
        self,
        failure: Failure,
        error: BaseException | None,
        target: Target,
        reason: str,
        wait: Wait | None,
    ) -> None:
        """Without a `wait`, the request has been given up."""
        attempt = attempt_of(
            failure,
            time=self.session.now_ms(),
            turn=self.turn,
            step=None,
            reason=reason,
            retry=wait.retry if wait else None,
            wait_ms=wait.delay_ms if wait else None,
            target=target,
        )
        if error is not None and not wait:
            self.session.given_up.add(error, failure)
        self._first_failed_at = self._first_failed_at or attempt.time
        self._tell(evolve(attempt, first_failed_at=self._first_failed_at))

    def end(self) -> None:
        self.session.request_ended(id(self))

    def _tell(self, attempt: FailedAttempt) -> None:
        self.session.attempted(id(self), attempt)
