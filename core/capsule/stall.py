"""When a request has been retried for too long: `step(watch, input) -> (watch, effects)`.

A request's first retry sets a deadline, `stalledAfterMs` after that failure. If the deadline passes
before the request ends, the request has stalled. That is reported once, unless another request that
stalled on its route still waits: one outage gives one report (TRIGGER-5). The limit is given with
each input, since it can change while a request waits; 0 means that there is none.
"""

from enum import StrEnum

from attrs import evolve, frozen

from ..lifecycle import Lifecycle, Move
from .attempts import FailedAttempt

# For a deadline that is already past: a source that is catching up may be about to tell the end.
CATCH_UP_MS = 500


class StallPhase(StrEnum):
    NEW = "new"
    RETRYING = "retrying"
    STALLED = "stalled"
    ENDED = "ended"


@frozen
class Watch:
    """One request, from its first attempt that is retried."""

    first: FailedAttempt
    latest: FailedAttempt
    phase: StallPhase = StallPhase.NEW


@frozen
class Retried:
    attempt: FailedAttempt


@frozen
class LimitChanged:
    pass


@frozen
class DeadlinePassed:
    """`others` are the other requests that are being retried, in every session."""

    others: tuple[Watch, ...] = ()


@frozen
class RequestEnded:
    pass


@frozen
class SetDeadline:
    delay_ms: int


@frozen
class CancelDeadline:
    pass


@frozen
class ReportStall:
    """`waiting` counts the requests that are being retried on the route, this one too."""

    time: int
    latest: FailedAttempt
    waiting: int = 1


Input = Retried | LimitChanged | DeadlinePassed | RequestEnded
Effect = SetDeadline | CancelDeadline | ReportStall


def there_is_a_limit(limit_ms: int) -> bool:
    return limit_ms != 0


LIFECYCLE: Lifecycle[StallPhase, int] = Lifecycle(
    StallPhase.NEW,
    [
        Move("retry", (StallPhase.NEW, StallPhase.RETRYING), StallPhase.RETRYING),
        Move("limit_changes", (StallPhase.RETRYING,), StallPhase.RETRYING),
        Move("deadline_passes", (StallPhase.RETRYING,), StallPhase.STALLED, there_is_a_limit),
        Move("request_ends", (StallPhase.RETRYING, StallPhase.STALLED), StallPhase.ENDED),
    ],
)
_MOVES = {
    Retried: "retry",
    LimitChanged: "limit_changes",
    DeadlinePassed: "deadline_passes",
    RequestEnded: "request_ends",
}


def step(
    watch: Watch, event: Input, limit_ms: int, now_ms: int
) -> tuple[Watch, tuple[Effect, ...]]:
    """An illegal move, such as a deadline that passes after the end, changes nothing."""
    phase = LIFECYCLE.move(watch.phase, _MOVES[type(event)], limit_ms)
    if phase is None:
        return watch, ()
    after, due_ms = evolve(watch, phase=phase), watch.first.time + limit_ms
    delay_ms = due_ms - now_ms if now_ms <= due_ms else CATCH_UP_MS
    deadline = (SetDeadline(delay_ms),) if there_is_a_limit(limit_ms) else ()
    match event:
        case Retried(attempt):
            return evolve(after, latest=attempt), deadline if watch.phase is StallPhase.NEW else ()
        case LimitChanged():
            return after, (CancelDeadline(), *deadline)
        case DeadlinePassed(others):
            beside = [each.phase for each in others if each.latest.target == watch.latest.target]
            if StallPhase.STALLED in beside:
                return after, ()
            return after, (ReportStall(due_ms, watch.latest, len(beside) + 1),)
        case RequestEnded():
            return after, (CancelDeadline(),)
