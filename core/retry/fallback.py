"""Which of its routes a request tries next. Route 0 is the primary, and the rest are fallbacks.

Theory of operation

The retry machine runs once for each route that a request has failed on, and says when that route
is *due* again, or that it is *out*. This module only chooses between them.

1. A request stays on the primary until its time to *move* has come. From then on it takes whichever
   route is due first, and of those the first in order. So it keeps trying all that are not out.
2. A route that a request has moved away from is *down*, for every request, until anything succeeds
   on it. New requests pass it by, except for one at a time, on the backoff schedule, as a probe.

The rules are in docs/spec/fallback.md.
"""

import math
from collections.abc import Sequence

from attrs import evolve, frozen

from .. import codes
from ..failure import Failure
from ..pacing.patience import refusal_in_advance
from ..settings import RetrySettings
from .backoff import backoff_delay
from .classes import FailureClass, class_of
from .machine import GiveUp, RequestPhase, Wait
from .policy import Obstacle

OUT = math.inf


@frozen
class Down:
    """What all requests know of a route."""

    probes: int = 0
    probe_ms: float = 0  # when the next is due
    ban_ms: float = 0  # the end of its Retry-After


Health = Sequence[Down | None]


@frozen
class Course:
    """One request among its routes. `due_ms` is None for one that it has not failed on."""

    due_ms: tuple[float | None, ...]
    current: int = 0
    moves_at_ms: float = math.inf

    def with_due(self, route: int, due_ms: float) -> "Course":
        return evolve(self, due_ms=(*self.due_ms[:route], due_ms, *self.due_ms[route + 1 :]))


def begin(course: Course, health: Health, now_ms: float) -> Course:
    """FALL-4. If all are down and no probe is due, the primary is as good as any."""
    if health[0] is None:
        return course
    usable = (
        route
        for route, down in enumerate(health)
        if course.due_ms[route] != OUT and (down is None or down.probe_ms <= now_ms)
    )
    return evolve(course, current=next(usable, 0), moves_at_ms=now_ms)


def probed(down: Down, now_ms: float, settings: RetrySettings) -> Down:
    """A request is sent to it, or has failed on it."""
    probe_ms = now_ms + backoff_delay(down.probes + 1, settings.max_delay_ms)
    return evolve(down, probes=down.probes + 1, probe_ms=max(probe_ms, down.ban_ms))


def obstacle_on(course: Course, failure: Failure) -> Obstacle | None:
    """FALL-5. A primary's missing model is waited for, but a fallback's may be a typo."""
    is_missing = course.current > 0 and class_of(failure) is FailureClass.MODEL_MISSING
    return Obstacle.MISSING_FALLBACK if is_missing else None


def without_long_bans(
    course: Course, health: Health, now_ms: float, waited_ms: float, settings: RetrySettings
) -> Course:
    """FALL-3. An untried route is out if the settings would not sit out its known Retry-After."""
    for route, down in enumerate(health):
        left_ms = down.ban_ms - now_ms if down and course.due_ms[route] is None else 0
        if refusal_in_advance(settings, left_ms, waited_ms, can_move=False):
            course = course.with_due(route, OUT)
    return course


def after_failure(
    course: Course,
    answer: Wait | GiveUp,
    now_ms: float,
    settings: RetrySettings,
    obstacle: Obstacle | None = None,
) -> Course | None:
    """`answer` is the retry machine's for the current route. None: the failure stands."""
    failure, after_ms = answer.failure, settings.fallback_after_ms
    if isinstance(answer, GiveUp) and _ends_the_request(answer, course.current, obstacle):  # FALL-2
        return None
    is_out = isinstance(answer, GiveUp)
    at_once = (  # FALL-1
        is_out
        or class_of(failure) in (FailureClass.QUOTA, FailureClass.MODEL_MISSING)
        or (failure.retry_after_ms or 0) > after_ms
    )
    moves_at_ms = min(course.moves_at_ms, now_ms if at_once else now_ms + after_ms)
    due_ms = now_ms + answer.delay_ms if isinstance(answer, Wait) else OUT
    after = evolve(course.with_due(course.current, due_ms), moves_at_ms=moves_at_ms)
    return after if any(each != OUT for each in after.due_ms) else None


def next_try(course: Course, health: Health, now_ms: float) -> tuple[int, float]:
    """The route and the time (FALL-3). Of those that are due, one that is not down goes first."""

    def rank(route: int) -> tuple[float, bool, int]:
        due_ms, down = course.due_ms[route], health[route]
        if due_ms is None:
            due_ms = down.ban_ms if down else 0
        if route != course.current:
            due_ms = max(due_ms, course.moves_at_ms)
        has_had_its_time = route == course.current and max(due_ms, now_ms) >= course.moves_at_ms
        return max(due_ms, now_ms), down is not None or has_had_its_time, route

    due_ms, _, route = min(map(rank, range(len(health))))
    return route, due_ms


def left_behind(
    down: Down | None, failure: Failure, failed_ms: float, now_ms: float, settings: RetrySettings
) -> Down | None:
    """A route's health once a request has moved away. Its own fault says nothing of the route."""
    if failure.code in codes.NEEDS_SMALLER_REQUEST | {"INVALID_REQUEST", "CONTENT_REFUSED"}:
        return down
    down = down or probed(Down(), now_ms, settings)
    ban_ms = max(down.ban_ms, failed_ms + (failure.retry_after_ms or 0))
    return evolve(down, ban_ms=ban_ms, probe_ms=max(down.probe_ms, ban_ms))


def _ends_the_request(answer: GiveUp, route: int, obstacle: Obstacle | None) -> bool:
    kind = class_of(answer.failure)
    is_aborted = answer.phase is RequestPhase.ABORTED or answer.failure.code in codes.ABORTED
    if is_aborted or obstacle is Obstacle.OUTPUT_DELIVERED:
        return True
    if route > 0:  # whatever it says against the request, the primary may accept it (FALL-5)
        return False
    if obstacle is Obstacle.NESTED:  # the inner call's budget was for one route
        return kind is FailureClass.PERMANENT
    return answer.phase is RequestPhase.DECLINED and kind is not FailureClass.QUOTA
