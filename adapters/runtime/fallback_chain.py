"""One request's retries over several routes: a chain for each, and the core's choice among them."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

from attrs import evolve

from ...core.failure import Failure
from ...core.retry import fallback
from ...core.retry.fallback import Course, Down
from ...core.retry.machine import GiveUp, Request, RequestPhase, Wait
from ...core.retry.policy import Obstacle
from ...ports.inbound.retries import Retries, RetryChain
from ...ports.outbound import Clock, Timer


class RoutedChain:
    """A `FallbackChain`. `down` is shared by all of them, and guarded by `lock`."""

    def __init__(
        self,
        service: Retries,
        clock: Clock,
        lock: threading.RLock,
        down: dict[str, Down],
        routes: Sequence[str],
        unusable: Sequence[int],
    ) -> None:
        self.request = Request()
        self.resubmit: Future[bool] = Future()
        self.next_route = 0
        self.has_brought_back = False
        self._service, self._clock, self._lock = service, clock, lock
        self._down, self._routes = down, routes
        self._chains: dict[int, RetryChain] = {}
        self._latest: tuple[Failure, float] | None = None
        self._timer: Timer | None = None
        due_ms = tuple(fallback.OUT if n in unusable else None for n in range(len(routes)))
        with lock:
            self._course = fallback.begin(Course(due_ms), self._health(), clock.monotonic_ms())
            self._count_a_probe()

    @property
    def route(self) -> int:
        return self._course.current

    def is_on(self, route: int) -> None:
        self._course = evolve(self._course, current=route)

    def failed(self, failure: Failure, obstacle: Obstacle | None = None) -> Wait | GiveUp:
        with self._lock:
            now_ms, route = self._clock.monotonic_ms(), self.route
            chain = self._chain_of(route, now_ms)
            if self.request.phase is RequestPhase.ABORTED:
                chain.abort()
            obstacle = obstacle or fallback.obstacle_on(self._course, failure)
            answer = chain.failed(failure, obstacle)
            settings, health = self._service.settings, self._health()
            waited_ms = now_ms - (self.request.first_failed_ms or 0)
            usable = fallback.without_long_bans(self._course, health, now_ms, waited_ms, settings)
            course = fallback.after_failure(usable, answer, now_ms, settings, obstacle)
            if course is None:
                self.abort()
                return answer
            self._course, self._latest = course, (failure, now_ms)
            self.request = evolve(self.request, phase=RequestPhase.WAITING)
            self.resubmit = Future()
            self.resubmit.set_running_or_notify_cancel()
            if isinstance(answer, Wait):
                chain.resubmit.add_done_callback(partial(self._wait_ended, route))
            self.next_route, due_ms = fallback.next_try(course, health, now_ms)
            retry = self.request.retries + 1
            self.request = evolve(self.request, retries=retry)
            self._choose()
            return Wait(failure, retry, round(due_ms - now_ms), None, answer.reason)

    def resubmitted(self) -> None:
        with self._lock:
            if self.request.phase is RequestPhase.WAITING:
                self._go(self.next_route)

    def hurry(self) -> None:
        """The first route in order that no Retry-After holds back gets the try."""
        with self._lock:
            for route, chain in sorted(self._chains.items()):
                if self.request.phase is chain.request.phase is RequestPhase.WAITING:
                    chain.hurry()
                    self._course = self._course.with_due(route, chain.request.due_ms)
                    self._choose()

    def succeeded(self) -> None:
        with self._lock:
            self.has_brought_back = self.route == 0 and self._routes[0] in self._down
            if chain := self._chains.get(self.route):
                chain.succeeded()
            else:
                self._service.succeeded(self._routes[self.route])
            self.abort()

    def abort(self) -> None:
        with self._lock:
            was_waiting = self.request.phase is RequestPhase.WAITING
            self.request = evolve(self.request, phase=RequestPhase.ABORTED)
            self._set_timer(None)
            for chain in self._chains.values():
                chain.abort()
            if was_waiting:
                self.resubmit.set_result(False)

    def _chain_of(self, route: int, now_ms: float) -> RetryChain:
        """The time budget runs from the request's first failure, on whichever route."""
        if self.request.first_failed_ms is None:
            self.request = evolve(self.request, first_failed_ms=now_ms)
        if route not in self._chains:
            self._chains[route] = chain = self._service.chain(self._routes[route])
            chain.request = evolve(chain.request, first_failed_ms=self.request.first_failed_ms)
        return self._chains[route]

    def _wait_ended(self, route: int, resubmit: Future[bool]) -> None:
        """It may end early, when another request succeeds on that route."""
        if resubmit.result():
            self._course = self._course.with_due(route, self._clock.monotonic_ms())
            self._choose()
        else:
            self.abort()

    def _choose(self) -> None:
        with self._lock:
            if self.request.phase is not RequestPhase.WAITING:
                return None
            if self._service.closed:
                return self.abort()
            now_ms = self._clock.monotonic_ms()
            self.next_route, due_ms = fallback.next_try(self._course, self._health(), now_ms)
            self.request = evolve(self.request, due_ms=due_ms)
            return self._go(self.next_route) if due_ms <= now_ms else self._set_timer(due_ms)

    def _go(self, route: int) -> None:
        self._set_timer(None)
        self.request = evolve(self.request, phase=RequestPhase.RESUBMITTED)
        if route != self.route and self._latest:
            left, now_ms = self._routes[self.route], self._clock.monotonic_ms()
            settings = self._service.settings
            if down := fallback.left_behind(self._down.get(left), *self._latest, now_ms, settings):
                self._down[left] = down
        self.is_on(route)
        if chain := self._chains.get(route):
            chain.resubmitted()
        self.resubmit.set_result(True)

    def _count_a_probe(self) -> None:
        key = self._routes[self.route]
        if down := self._down.get(key):
            now_ms = self._clock.monotonic_ms()
            if down.probe_ms <= now_ms:
                self._down[key] = fallback.probed(down, now_ms, self._service.settings)

    def _health(self) -> list[Down | None]:
        return [self._down.get(key) for key in self._routes]

    def _set_timer(self, due_ms: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if due_ms is None else self._clock.call_at(due_ms, self._choose)
