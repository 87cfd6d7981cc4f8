"""Drives the queue of each paced route on a clock."""

import itertools
import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from attrs import define, evolve

from ...core.failure import Failure
from ...core.pacing.pace import Pace
from ...core.pacing.patience import refusal_in_advance
from ...core.pacing.queue import Entry, RouteQueue
from ...core.settings import RetrySettings
from ...ports.inbound.retries import Queued
from ...ports.outbound import Clock, Timer
from .fleet import Fleet

_TICKET_WAIT_MS = 500
_NOTICE_EVERY_MS = 30_000
_LEFT = Failure("ABORTED", "Not sent: it was waiting in the queue of a rate limit")


class PacedRoute(RouteQueue):
    def __init__(self) -> None:
        super().__init__()
        self.timer: Timer | None = None
        self.timer_ms = math.inf
        self.noticed_ms = -math.inf
        self.tickets_asked = 0
        self.is_releasing = False


@define(eq=False, kw_only=True)
class Place(Entry):
    """A `QueuePlace`."""

    pacer: "Pacer"
    route: str
    can_move: bool
    first_failed_ms: float | None = None
    turn: Future[Failure | None] | None = None  # while it waits
    has_left: bool = False

    def enter(self) -> Queued | None:
        return self.pacer.enter(self)

    def failed(self, failure: Failure) -> None:
        self.pacer.failed(self, failure)

    def leave(self) -> None:
        self.pacer.leave(self)


class Pacer:
    def __init__(
        self, clock: Clock, lock: threading.RLock, settings: Callable[[], RetrySettings]
    ) -> None:
        self.routes: dict[str, PacedRoute] = {}
        self.fleet: Fleet | None = None
        self._clock, self._lock, self._settings = clock, lock, settings
        self._ages = itertools.count()
        self._is_closed = False

    def place(self, route: str, *, can_move: bool) -> Place:
        return Place(next(self._ages), pacer=self, route=route, can_move=can_move)

    def enter(self, place: Place) -> Queued | None:
        with self._lock:
            now_ms = self._clock.monotonic_ms()
            queue = self._queue(place.route, now_ms)
            if queue is None or place.has_left:
                return None
            _end_wait(place, _LEFT)
            turn = place.turn = Future[Failure | None]()
            turn.set_running_or_notify_cancel()  # only `leave` ends the wait
            queue.enter(place)
            self._refuse_if_impatient(queue, place, now_ms)
            self._release(place.route)
            if turn.done() and turn.result() is None:
                return None
            ban_ms = max(queue.pace.ban_ms - now_ms, 0)
            is_news = now_ms - queue.noticed_ms >= _NOTICE_EVERY_MS and not turn.done()
            queue.noticed_ms = now_ms if is_news else queue.noticed_ms
            return Queued(turn, len(queue.waiting), math.ceil(ban_ms), is_news)

    def failed(self, place: Place, failure: Failure) -> None:
        with self._lock:
            now_ms = self._clock.monotonic_ms()
            queue = self._queue(place.route, now_ms)
            if place.first_failed_ms is None:
                place.first_failed_ms = now_ms
            opens_one = failure.code == "RATE_LIMIT" and not place.is_at_fault
            if self._is_closed or not (queue or opens_one):
                return
            queue = queue or self._open(place.route, now_ms)
            before = queue.pace
            queue.failed(place, failure, now_ms)
            if place.has_left:
                queue.leave(place)
            if self.fleet and queue.pace != before:
                self.fleet.publish(place.route, before, queue.pace, queue.sends)
            self._pace_changed(place.route, before, now_ms)

    def leave(self, place: Place) -> None:
        with self._lock:
            place.has_left = True
            if queue := self.routes.get(place.route):
                queue.leave(place)
                _end_wait(place, _LEFT)
                self._release(place.route)

    def adopt(self, route: str, pace: Pace | None, ban_ms: float, sends: int) -> None:
        """Another member has changed the pace, or has only met a longer ban."""
        now_ms = self._clock.monotonic_ms()
        queue = self._queue(route, now_ms)
        if self._is_closed or not (queue or (pace and now_ms < max(pace.lifts_at_ms, ban_ms))):
            return
        queue = queue or self._open(route, now_ms)
        before = queue.pace
        queue.pace = evolve(pace or before, ban_ms=max(before.ban_ms, ban_ms))
        if pace:
            queue.sends, queue.has_company = max(sends, pace.first_send), True
        self._pace_changed(route, before, now_ms)

    def tell_of_bans(self) -> None:
        """The store has been read in full. It lacks those met while it was down, or all if new."""
        for route, queue in self.routes.items():
            is_on = queue.pace.ban_ms > self._clock.monotonic_ms()
            if self.fleet and is_on and not self.fleet.knows_of(route, queue.pace.ban_ms):
                self.fleet.publish(route, Pace(), queue.pace, queue.sends)

    def close(self) -> None:
        """With the lock held."""
        self._is_closed = True
        queues = list(self.routes.values())
        self.routes.clear()
        for queue in queues:
            if queue.timer:
                queue.timer.cancel()
            for place in queue.waiting:
                _end_wait(place, _LEFT)

    def _queue(self, route: str, now_ms: float) -> PacedRoute | None:
        queue = self.routes.get(route)
        if queue and queue.is_over(now_ms):
            del self.routes[route]
            return None
        return queue

    def _open(self, route: str, now_ms: float) -> PacedRoute:
        for other in list(self.routes):  # no timer lifts a route that is not used again
            self._queue(other, now_ms)
        return self.routes.setdefault(route, PacedRoute())

    def _pace_changed(self, route: str, before: Pace, now_ms: float) -> None:
        queue, settings = self.routes[route], self._settings()
        may_refuse = settings.max_elapsed_ms or settings.max_retries == 0 or settings.retry_rules
        is_long = queue.pace.ban_ms - now_ms > settings.fallback_after_ms
        if (may_refuse or is_long) and queue.pace.ban_ms > before.ban_ms:
            for place in list(queue.waiting):
                self._refuse_if_impatient(queue, place, now_ms)
        self._release(route)

    def _refuse_if_impatient(self, queue: PacedRoute, place: Entry, now_ms: float) -> None:
        assert isinstance(place, Place)
        left_ms = queue.pace.ban_ms - now_ms
        waited_ms = 0 if place.first_failed_ms is None else now_ms - place.first_failed_ms
        if refusal := refusal_in_advance(
            self._settings(), left_ms, waited_ms, can_move=place.can_move
        ):
            queue.leave(place)
            _end_wait(place, refusal)

    def _release(self, route: str, *, by_timer: bool = False) -> None:
        with self._lock:
            queue = self.routes.get(route)
            if queue is None or queue.is_releasing:  # the collector can close a stream anywhere
                return
            queue.is_releasing = True
            try:
                self._ask_for_tickets(route, queue)
                going, due_ms = queue.release(self._clock.monotonic_ms())
                self._ask_for_tickets(route, queue)
            finally:
                queue.is_releasing = False
            if by_timer or due_ms != queue.timer_ms:
                if queue.timer:
                    queue.timer.cancel()
                again = partial(self._release, route, by_timer=True)
                queue.timer = None if due_ms == math.inf else self._clock.call_at(due_ms, again)
                queue.timer_ms = due_ms
            for place in going:
                self._count_send(route, queue, place)
                _end_wait(place, None)

    def _ask_for_tickets(self, route: str, queue: PacedRoute) -> None:
        def got(ticket: float | None) -> None:
            queue.tickets_asked -= 1
            if ticket is not None:
                queue.add_ticket(ticket)
            if not queue.tickets_asked:
                queue.tickets_expected_ms = 0
            self._release(route)

        fleet, now_ms = self.fleet, self._clock.monotonic_ms()
        if fleet and fleet.link.is_up and not queue.pace.is_unlimited(now_ms):
            for _ in range(queue.tickets_lacking - queue.tickets_asked):
                queue.tickets_asked += 1
                queue.tickets_expected_ms = now_ms + _TICKET_WAIT_MS
                fleet.take_ticket(route, queue.pace.serving(now_ms), got)

    def _count_send(self, route: str, queue: PacedRoute, place: Entry) -> None:
        send = place.send

        def got(number: int) -> None:
            queue.sends = max(queue.sends, number + 1)
            if send and place.send is send and number != send.number:
                place.send, queue.has_company = evolve(send, number=number, beside=0), True

        if send and self.fleet and self.fleet.link.is_up:
            self.fleet.count_send(route, send.number, got)


def _end_wait(place: Entry, refusal: Failure | None) -> None:
    assert isinstance(place, Place)
    turn, place.turn = place.turn, None
    if turn:
        turn.set_result(refusal)
