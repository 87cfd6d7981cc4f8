"""What this process shares of its routes with the other members of a store.

Each member is whole by itself, and the store only adds to what it knows. Nobody holds anything
there, so a member that is killed leaves no more than a ticket that is not used.

A route's numbers:

- `outage` and `recovered` count its outages. While they differ, some member waits, and the next
  success anywhere is announced. `waiting` gives out the places from which they probe in turn.
- `ban_ms` is the end of the latest Retry-After, and the others of `Pace` are as of its `version`.
- `sends` counts paced requests, and `tickets` gives out their places in the common queue.
"""

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Protocol

from attrs import evolve

from ...core.pacing.pace import Pace, PacePhase
from ...core.pacing.sharing import from_numbers, to_numbers
from ...core.retry.route import RouteState
from ...ports.outbound import Clock
from ...ports.outbound.route_store import Change, Numbers
from .store_link import Hear, Reply

_CLOCK_ERROR_MS = 1000


class Link(Protocol):
    offset_ms: float

    @property
    def is_up(self) -> bool: ...

    def start(self, hear: Hear) -> None: ...

    def update(self, route: str, change: Change, reply: Reply) -> None: ...

    def flush(self) -> None: ...

    def close(self) -> None: ...


class Fleet:
    """Its methods are called with `lock` held, and it holds that for every callback."""

    def __init__(
        self,
        link: Link,
        clock: Clock,
        lock: threading.RLock,
        on_recovery: Callable[[str], None],
        on_pace: Callable[[str, Pace | None, float, int], None],
        on_reading: Callable[[], None],
    ) -> None:
        self.link = link
        self.outages: set[str] = set()
        self._clock, self._lock = clock, lock
        self._on_recovery, self._on_pace, self._on_reading = on_recovery, on_pace, on_reading
        self._known: dict[str, dict[str, float]] = {}
        self._unconfirmed = Counter[str]()  # paces of ours that will replace what is heard now

    def hear(self, routes: Mapping[str, Numbers], are_all: bool) -> None:
        with self._lock:
            for route, numbers in routes.items():
                self._learn(route, numbers)
            if are_all:  # the store may have been emptied, and its counts begin anew
                self._known = {route: dict(numbers) for route, numbers in routes.items()}
                self.outages.intersection_update(routes)
                self._on_reading()

    def knows_of(self, route: str, ban_ms: float) -> bool:
        return self._number(route, "ban_ms") >= ban_ms + self.link.offset_ms - _CLOCK_ERROR_MS

    def widened(self, route: str, state: RouteState) -> RouteState:
        """With the other members' requests. They all count their periods from the store's 0."""
        waiting = int(self._number(route, "waiting")) if self.link.is_up else 0
        if waiting <= 1:
            return state
        return evolve(state, members=max(state.members, waiting), opened_ms=-self.link.offset_ms)

    def failed(self, route: str, take_ticket: Callable[[int], None] | None) -> None:
        """A request waits on an outage."""
        outage = self._number(route, "recovered") + 1
        change = Change(
            at_least={"outage": outage},
            add={"waiting": 1} if take_ticket else {},
            announce=route not in self.outages,
        )
        self.outages.add(route)
        self._update(
            route, change, lambda got: take_ticket and take_ticket(int(got["waiting"]) - 1)
        )

    def succeeded(self, route: str) -> None:
        if route in self.outages:
            self.outages.remove(route)
            known = self._known.setdefault(route, {})
            outage = max(known.get("outage", 0), known.get("recovered", 0) + 1)
            known |= {"recovered": outage, "waiting": 0}
            self._update(route, Change({"waiting": 0}, {"recovered": outage}, announce=True))

    def publish(self, route: str, before: Pace, pace: Pace, sends: int) -> None:
        known, offset_ms = self._known.setdefault(route, {}), self.link.offset_ms
        known["ban_ms"] = max(known.get("ban_ms", 0), pace.ban_ms and pace.ban_ms + offset_ms)
        put, add = to_numbers(pace, offset_ms), {"version": 1.0}
        if before.phase is PacePhase.OPEN:
            put |= {"sends": sends, "tickets": 0}
        else:
            add["refusals"] = put.pop("refusals") - before.refusals
        self._unconfirmed[route] += 1

        def confirmed(_: object = None) -> None:
            self._unconfirmed -= Counter([route])

        change = Change(put, {"ban_ms": known["ban_ms"]}, add, announce=True)
        self._update(route, change, confirmed, confirmed)

    def take_ticket(self, route: str, serving: float, got: Callable[[float | None], None]) -> None:
        """An idle queue saves up no turns: the ticket is at least the one that is due now."""
        change = Change(at_least={"tickets": serving}, add={"tickets": 1})
        self._update(route, change, lambda numbers: got(numbers["tickets"] - 1), lambda: got(None))

    def count_send(self, route: str, number: int, got: Callable[[int], None]) -> None:
        change = Change(at_least={"sends": number}, add={"sends": 1})
        self._update(route, change, lambda numbers: got(int(numbers["sends"]) - 1))

    def _update(
        self,
        route: str,
        change: Change,
        then: Callable[[Numbers], object] = lambda numbers: None,
        otherwise: Callable[[], None] = lambda: None,
    ) -> None:
        def reply(numbers: Numbers | None) -> None:
            with self._lock:
                if numbers is None:
                    return otherwise()
                self._learn(route, numbers)
                then(numbers)
            return None

        ban_left_ms = (
            self._number(route, "ban_ms") - self.link.offset_ms - self._clock.monotonic_ms()
        )
        expires_in_ms = change.expires_in_ms + int(max(ban_left_ms, 0))
        self.link.update(route, evolve(change, expires_in_ms=expires_in_ms), reply)

    def _learn(self, route: str, numbers: Numbers) -> None:
        """Replies and news may overtake each other, so counts only ever rise."""
        before = self._known.get(route, {})
        rising = ("outage", "recovered", "version", "ban_ms")
        now = {**numbers, **{n: max(before.get(n, 0), numbers.get(n, 0)) for n in rising}}
        self._known[route] = now
        risen = {name for name in rising if now[name] > before.get(name, 0)}
        if now["outage"] > now["recovered"]:
            self.outages.add(route)
        elif "recovered" in risen:
            self.outages.discard(route)
        if "recovered" in risen:
            self._on_recovery(route)
        if not risen.isdisjoint(("version", "ban_ms")):
            is_newer = "version" in risen and route not in self._unconfirmed
            pace = from_numbers(now, self.link.offset_ms) if is_newer else None
            ban_ms = now["ban_ms"] - self.link.offset_ms
            self._on_pace(route, pace, ban_ms, int(now.get("sends", 0)))

    def _number(self, route: str, name: str) -> float:
        return self._known.get(route, {}).get(name, 0)
