"""A `RouteStore` in memory."""

import threading
from collections.abc import Mapping

from ...ports.outbound import Clock
from ...ports.outbound.route_store import Change, Numbers
from ..clock import SystemClock


class MemoryRouteStore:
    """Each `connect` gives one more member of the same store."""

    def __init__(self, clock: Clock | None = None) -> None:
        self._clock = clock or SystemClock()
        self._routes: dict[str, tuple[dict[str, float], float]] = {}
        self._announced: list[str] = []
        self._changed = threading.Condition()
        self._heard = 0

    def connect(self) -> "MemoryRouteStore":
        member = MemoryRouteStore(self._clock)
        member._routes, member._announced = self._routes, self._announced
        member._changed, member._heard = self._changed, len(self._announced)
        return member

    def now_ms(self) -> float:
        return self._clock.wall_ms()

    def update(self, route: str, change: Change) -> Numbers:
        with self._changed:
            numbers = {**self.read_all().get(route, {}), **change.put}
            numbers |= {name: max(numbers.get(name, 0), n) for name, n in change.at_least.items()}
            numbers |= {name: numbers.get(name, 0) + n for name, n in change.add.items()}
            self._routes[route] = numbers, self.now_ms() + change.expires_in_ms
            if change.announce:
                self._announced.append(route)
                self._changed.notify_all()
            return numbers

    def read_all(self) -> Mapping[str, Numbers]:
        with self._changed:
            now_ms = self.now_ms()
            return {
                route: each for route, (each, end_ms) in self._routes.items() if end_ms > now_ms
            }

    def news(self, timeout_s: float) -> Mapping[str, Numbers]:
        with self._changed:
            self._changed.wait_for(lambda: self._heard < len(self._announced), timeout_s)
            routes, self._heard = self._announced[self._heard :], len(self._announced)
            return {route: each for route, each in self.read_all().items() if route in routes}

    def close(self) -> None:
        """There is nothing to close."""
