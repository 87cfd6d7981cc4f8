"""The failed model requests of a turn, for `retries.json`."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, frozen

from ..classify import refine
from ..events import EventType, data_of
from ..failure import Failure
from ..json_codec import as_integer, as_object, as_text
from ..retry.classes import DESCRIPTIONS, class_of
from ..retry.session_log import POLICY_KEY, read_failure, read_wait_ms
from .excerpt import both_ends, excerpt
from .target import Target, short_name

MESSAGE_BYTES = 1024
KEPT_FIRST, KEPT_LAST = 50, 150
LAST_ALLOWED = ", for the last time that its limit allows"


@frozen
class FailedAttempt:
    """A request that failed. `retry` and `wait_ms` are None when it was not sent again.

    Where there are no steps, `first_failed_at` tells the attempts of one request from another's.
    """

    time: int
    turn: int | None
    step: int | None
    code: str
    status: int | None
    message: str
    retry: int | None
    wait_ms: int | None
    reason: str
    ours: bool = True
    retry_after_ms: int | None = None
    request_id: str | None = None
    target: Target = Factory(Target)
    first_failed_at: int | None = None


def attempt_of(
    failure: Failure,
    *,
    time: int,
    turn: int | None,
    step: int | None,
    reason: str,
    retry: int | None = None,
    wait_ms: int | None = None,
    ours: bool = True,
    target: Target,
) -> FailedAttempt:
    return FailedAttempt(
        time,
        turn,
        step,
        excerpt(failure.code, MESSAGE_BYTES),
        failure.status,
        both_ends(failure.message, MESSAGE_BYTES),
        retry,
        wait_ms,
        excerpt(reason, MESSAGE_BYTES),
        ours,
        failure.retry_after_ms,
        short_name(failure.request_id),
        target,
    )


def logged_attempt(event: Mapping[str, Any], now_ms: int, target: Target) -> FailedAttempt | None:
    """The attempt that an `llm/retry`, or a `turn/end` caused by a model failure, records."""
    data = data_of(event)
    retried = event.get("type") == EventType.RETRY
    reported = data.get("failure") if retried else as_object(data.get("reason")).get("error")
    if not retried and as_text(as_object(reported).get("code")) in (None, "UNKNOWN"):
        return None
    failure = read_failure(reported)
    ours = data.get("policyKey") == POLICY_KEY
    if retried and not ours:
        reason = "retried by the provider's own policy"
    else:
        reason = class_and_ending(refine(failure), retried=retried)
    if retried and ours and data.get("retry", 0) == data.get("maxRetries"):
        reason += LAST_ALLOWED
    time = as_integer(event.get("time"))
    return attempt_of(
        failure,
        time=now_ms if time is None else time,
        turn=as_integer(data.get("turn")),
        step=as_integer(data.get("step")),
        reason=reason,
        retry=(as_integer(data.get("retry")) or 1) if retried else None,
        wait_ms=read_wait_ms(data),
        ours=ours or not retried,
        target=target,
    )


def class_and_ending(failure: Failure, *, retried: bool) -> str:
    """As much of a reason as can be told by one who did not take the decision."""
    ending = "retried" if retried else "not retried"
    return f"{failure.code} is {DESCRIPTIONS[class_of(failure)]}, and was {ending}"


@frozen
class TurnAttempts:
    """The attempts of the latest turn. Of very many, the first and the last are kept."""

    turn: int | None = None
    attempts: tuple[FailedAttempt, ...] = ()
    omitted: int = 0

    def including(self, attempt: FailedAttempt) -> "TurnAttempts":
        if attempt.turn != self.turn:
            return TurnAttempts(attempt.turn, (attempt,))
        kept = (*self.attempts, attempt)
        if len(kept) <= KEPT_FIRST + KEPT_LAST:
            return TurnAttempts(self.turn, kept)
        return TurnAttempts(self.turn, kept[:KEPT_FIRST] + kept[-KEPT_LAST:], self.omitted + 1)

    def has_given_up_like(self, attempt: FailedAttempt) -> bool:
        """Whether a host has told directly of the last attempt that a `turn/end` repeats."""
        return attempt.retry is None and any(
            last.retry is None and last.turn == attempt.turn for last in self.attempts[-1:]
        )

    def of(self, turn: int | None) -> "TurnAttempts":
        return self if turn in (None, self.turn) or self.turn is None else TurnAttempts(turn)
