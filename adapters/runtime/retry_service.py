"""Drives the retry machine on a clock, for threads, tasks and the DSH relay alike."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from attrs import Factory, define, evolve

from ...core import codes
from ...core.failure import Failure
from ...core.retry import machine, route
from ...core.retry.fallback import Down
from ...core.retry.machine import GiveUp, Request, RequestPhase, Wait
from ...core.retry.policy import Obstacle
from ...core.settings import RetrySettings
from ...ports.outbound import Clock, Timer
from .fallback_chain import RoutedChain
from .fleet import Fleet, Link
from .pacer import Pacer, Place

LinkFor = Callable[[RetrySettings], Link | None]

_MAX_KNOWN_ROUTES = 10_000


@define(eq=False)
class Chain:
    """A `RetryChain`."""

    service: "RetryService"
    route: str
    request: Request = Factory(Request)
    resubmit: Future[bool] = Factory(Future)
    timer: Timer | None = None
    is_in_fleet: bool = False

    def take_ticket(self, ticket: int) -> None:
        """One that no request of another process has."""
        jitter = evolve(self.request.jitter, ticket=ticket, spread_over_ms=0, lead_ms=0)
        self.request, self.is_in_fleet = evolve(self.request, jitter=jitter), True

    def failed(self, failure: Failure, obstacle: Obstacle | None = None) -> Wait | GiveUp:
        return self.service.failed(self, failure, obstacle)

    def resubmitted(self) -> None:
        self.service.step(self, machine.Elapsed(self.request.due_ms))

    def hurry(self) -> None:
        self.service.hurry(self)

    def succeeded(self) -> None:
        self.service.step(self, machine.Succeeded())
        self.service.succeeded(self.route)

    def abort(self) -> None:
        self.service.step(self, machine.Aborted())


@define
class _FailingChains:
    """Those of one route, as ordered sets."""

    state: route.RouteState
    live: dict[Chain, None] = Factory(dict)
    releasable: dict[Chain, None] = Factory(dict)


class RetryService:
    """The `Retries` port. `link_for` gives the way to the store that settings name, if any."""

    def __init__(self, clock: Clock, settings: RetrySettings, link_for: LinkFor) -> None:
        self.settings = settings
        self.closed = False
        self.failing: dict[str, _FailingChains] = {}
        self._routes_that_succeeded: set[str] = set()
        self._clock, self._link_for = clock, link_for
        self._lock = threading.RLock()
        self._pacer = Pacer(clock, self._lock, lambda: self.settings)
        self._down: dict[str, Down] = {}
        self._fleet: Fleet | None = None
        self.paced = self._pacer.routes
        self._share_through(link_for(settings))

    @property
    def is_shared(self) -> bool:
        return self._fleet is not None

    def configure(self, settings: RetrySettings) -> None:
        before, self.settings = self.settings, settings
        if settings.shared_state != before.shared_state and not self.closed:
            self._share_through(self._link_for(settings))

    def chain(self, route: str) -> Chain:
        return Chain(self, route)

    def fallback_chain(self, routes: Sequence[str], unusable: Sequence[int] = ()) -> RoutedChain:
        return RoutedChain(self, self._clock, self._lock, self._down, routes, unusable)

    def is_down(self, key: str, /) -> bool:
        return key in self._down

    def place(self, route: str, *, can_move: bool = False) -> Place:
        return self._pacer.place(route, can_move=can_move)

    def succeeded(self, key: str, /) -> None:
        if len(self._routes_that_succeeded) < _MAX_KNOWN_ROUTES:
            self._routes_that_succeeded.add(key)
        fleet = self._fleet
        if key in self.failing or key in self._down or (fleet and key in fleet.outages):
            with self._lock:
                self._release(key, is_here=True)
                if fleet:
                    fleet.succeeded(key)

    def stop_sharing(self) -> None:
        fleet, self._fleet, self._pacer.fleet = self._fleet, None, None
        if fleet:
            fleet.link.close()

    def flush(self) -> None:
        if fleet := self._fleet:
            fleet.link.flush()

    def has_succeeded(self, key: str, /) -> bool:
        known = self._routes_that_succeeded
        return key in known or len(known) >= _MAX_KNOWN_ROUTES

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for chains in list(self.failing.values()):
                for chain in list(chains.live):
                    chain.abort()
            self._pacer.close()
        self.flush()
        self.stop_sharing()

    def failed(self, chain: Chain, failure: Failure, obstacle: Obstacle | None) -> Wait | GiveUp:
        with self._lock:
            now_ms = self._clock.monotonic_ms()
            state = self._join(chain, now_ms)
            if self.closed:
                chain.abort()
            effects = self.step(
                chain, machine.Failed(failure, now_ms, self.settings, state, obstacle)
            )
            answer = next(effect for effect in effects if isinstance(effect, Wait | GiveUp))
            if self._fleet and isinstance(answer, Wait) and failure.code in codes.OUTAGE:
                self._fleet.failed(chain.route, None if chain.is_in_fleet else chain.take_ticket)
            return answer

    def hurry(self, chain: Chain) -> None:
        self.step(chain, machine.Hurried(self._clock.monotonic_ms()))

    def step(self, chain: Chain, event: machine.Input) -> tuple[machine.Effect, ...]:
        with self._lock:
            chain.request, effects = machine.step(chain.request, event)
            self._track(chain, newly_waiting=isinstance(event, machine.Failed))
            for effect in effects:
                match effect:
                    case Wait():
                        chain.resubmit = Future()
                        chain.resubmit.set_running_or_notify_cancel()  # only the machine ends it
                    case machine.SetTimer(due_ms):
                        self._set_timer(chain, due_ms)
                    case machine.EndWait(resubmit):
                        self._set_timer(chain, None)
                        chain.resubmit.set_result(resubmit)
            return effects

    def _share_through(self, link: Link | None) -> None:
        """Without the lock, which the link's first reading needs."""
        with self._lock:
            self.stop_sharing()
        if link:
            recovered = partial(self._release, is_here=False)
            pacer = self._pacer
            fleet = Fleet(link, self._clock, self._lock, recovered, pacer.adopt, pacer.tell_of_bans)
            self._fleet = self._pacer.fleet = fleet
            link.start(fleet.hear)

    def _release(self, key: str, *, is_here: bool) -> None:
        """A request on the route has succeeded, in this process or in another."""
        self._down.pop(key, None)
        if chains := self.failing.get(key):
            chains.state = route.succeeded(chains.state)
            now_ms = self._clock.monotonic_ms()
            released = sorted(chains.releasable, key=lambda each: each.request.due_ms)
            chains.releasable.clear()
            for rank, each in enumerate(released):
                ticket, max_delay_ms = each.request.jitter.ticket, self.settings.max_delay_ms
                offset_ms = route.fleet_ramp_offset(ticket, max_delay_ms)
                if is_here:
                    offset_ms = route.ramp_offset(rank, len(released))
                self.step(each, machine.Released(now_ms, offset_ms))

    def _join(self, chain: Chain, now_ms: float) -> route.RouteState:
        chains = self.failing.setdefault(chain.route, _FailingChains(route.RouteState(now_ms)))
        if chain not in chains.live:
            chain.request = evolve(chain.request, jitter=route.JitterState(chains.state.tickets))
            chains.live[chain], chains.state = None, route.joined(chains.state)
        return self._fleet.widened(chain.route, chains.state) if self._fleet else chains.state

    def _track(self, chain: Chain, *, newly_waiting: bool) -> None:
        chains, request = self.failing.get(chain.route), chain.request
        if chains is None or chain not in chains.live:
            return
        if request.phase is not RequestPhase.WAITING:
            chains.releasable.pop(chain, None)
        elif newly_waiting and request.jitter.releasable:
            chains.releasable[chain] = None
        if request.phase not in machine.LIVE_PHASES:
            del chains.live[chain]
            chains.state = route.left(chains.state)
            if not chains.live:
                del self.failing[chain.route]

    def _set_timer(self, chain: Chain, due_ms: float | None) -> None:
        def elapse() -> None:
            self.step(chain, machine.Elapsed(self._clock.monotonic_ms()))

        if chain.timer:
            chain.timer.cancel()
        chain.timer = None if due_ms is None else self._clock.call_at(due_ms, elapse)
