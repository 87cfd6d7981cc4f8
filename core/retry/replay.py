"""What the retry machine would have done with recorded failures, under other settings.

Each recorded failure is taken to come again, and each request to take as long as it did.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Literal

from attrs import evolve, frozen

from ..classify import refine
from ..events import EventType, data_of
from ..failure import Failure
from ..json_codec import as_integer, as_object, as_text
from ..settings import RetrySettings
from . import fallback, machine
from .notices import route_name
from .precedence import outranks_the_harness
from .route import RouteState
from .session_log import POLICY_KEY, read_failure, read_wait_ms

EVENT_TYPES = frozenset({EventType.RETRY, EventType.ASSISTANT_MESSAGE, EventType.TURN_END})


@frozen
class Recorded:
    """A failed request. `wait_ms` is None when it was not sent again.

    The provider's own bounded policy goes first, so we are not asked about what is `by_provider`.
    """

    time: int
    turn: int | None
    step: int | None
    failure: Failure
    wait_ms: int | None
    by_provider: bool = False


@frozen
class ReplayedDecision:
    recorded: Recorded
    action: Literal["retry", "fall-back", "give-up", "provider", "not-reached"]
    wait_ms: int | None
    reason: str

    @property
    def differs(self) -> bool:
        return self.action in ("not-reached", "fall-back") or self.wait_ms != self.recorded.wait_ms


def recorded_failures(events: Iterable[Mapping[str, Any]]) -> Iterator[Recorded]:
    """From a session's events of `EVENT_TYPES`, in order."""
    open_step = None  # `turn/end` does not say in which step the request failed
    for event in events:
        data, time = data_of(event), as_integer(event.get("time")) or 0
        turn = as_integer(data.get("turn"))
        if event.get("type") == EventType.RETRY:
            open_step, wait_ms = as_integer(data.get("step")), read_wait_ms(data) or 0
            failure = read_failure(data.get("failure"))
            yield Recorded(time, turn, open_step, failure, wait_ms, _is_by_provider(data))
        elif event.get("type") in EVENT_TYPES:
            failure = read_failure(as_object(data.get("reason")).get("error"))
            if failure.code != "UNKNOWN":  # DSH's code for an error that is not the model's
                yield Recorded(time, turn, open_step, failure, None)
            open_step = None


def replay(failures: Iterable[Recorded], settings: RetrySettings) -> Iterator[ReplayedDecision]:
    """One decision for each failure, as for a request that waits alone.

    Nothing says how a fallback would have answered, so a request is followed up to its move.
    """
    request, now_ms, previous = machine.Request(), 0.0, None
    course = first_course = fallback.Course((None,) * (1 + len(settings.fallbacks)))
    for recorded in failures:
        if previous and _is_same_request(previous, recorded):
            now_ms += max(recorded.time - previous.time - (previous.wait_ms or 0), 0)
        else:
            request, course, now_ms = machine.Request(first_failed_ms=0), first_course, 0
        request, course, decision = _decide(request, course, recorded, now_ms, settings)
        now_ms, previous = now_ms + (decision.wait_ms or 0), recorded
        yield decision


def _is_by_provider(data: Mapping[str, Any]) -> bool:
    key = as_text(data.get("policyKey")) or ""
    return data.get("mode") == "normal" and key != POLICY_KEY and "reconnect" not in key


def _is_same_request(earlier: Recorded, later: Recorded) -> bool:
    same_place = (earlier.turn, earlier.step) == (later.turn, later.step)
    return same_place and earlier.wait_ms is not None


def _decide(
    request: machine.Request,
    course: fallback.Course,
    recorded: Recorded,
    now_ms: float,
    settings: RetrySettings,
) -> tuple[machine.Request, fallback.Course, ReplayedDecision]:
    decision = partial(ReplayedDecision, recorded)
    if course.current or request.phase not in machine.LIVE_PHASES:
        reason = "the request had moved on" if course.current else "the request had been given up"
        return request, course, decision("not-reached", None, reason)
    failure = refine(recorded.failure, now_ms=recorded.time)
    if recorded.by_provider and not outranks_the_harness(failure, settings):
        request = evolve(request, counts=request.counts.passing_over(failure))
        reason = "the provider's own policy goes first"
        return request, course, decision("provider", recorded.wait_ms, reason)
    alone = RouteState(0, members=1, tickets=1)
    request, (answer, *_) = machine.step(request, machine.Failed(failure, now_ms, settings, alone))
    assert isinstance(answer, machine.Wait | machine.GiveUp)
    after = fallback.after_failure(course, answer, now_ms, settings)
    if after is None:
        return request, course, decision("give-up", None, answer.reason)
    route, due_ms = fallback.next_try(after, [None] * len(after.due_ms), now_ms)
    course, wait_ms = evolve(after, current=route), round(due_ms - now_ms)
    if route:
        to = settings.fallbacks[route - 1]
        reason = f"{answer.reason}; moves to {route_name(to.provider, to.model)}"
        return request, course, decision("fall-back", wait_ms, reason)
    request, _effects = machine.step(request, machine.Elapsed(request.due_ms))
    return request, course, decision("retry", wait_ms, answer.reason)
