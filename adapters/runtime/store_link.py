"""The threads that talk to a `RouteStore`, so that no request ever waits for it or fails by it."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from queue import SimpleQueue

from ...ports.outbound import Clock, RouteStore
from ...ports.outbound.route_store import Change, Numbers

FIRST_READ_S = 1.0
_LAST_WRITE_S = 0.5
_LISTEN_S = 1.0
_REFRESH_S = 30.0  # for news that was missed, entries that have expired and clocks that drift
_TOO_SLOW_S = 2.0
_RECONNECT_S = (0.5, 1.0, 2.0, 5.0)

Reply = Callable[[Numbers | None], None]
Hear = Callable[[Mapping[str, Numbers], bool], None]


class StoreLink:
    """`hear` gets the numbers of some routes, and whether those are all. `warn` is called once."""

    def __init__(
        self, open_store: Callable[[], RouteStore], clock: Clock, warn: Callable[[Exception], None]
    ) -> None:
        self.offset_ms = 0.0
        """The store's time less that of `clock`."""
        self._open_store, self._clock = open_store, clock
        self._warnings = [warn]
        self._store: RouteStore | None = None  # while it works
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._has_tried, self._is_closed = threading.Event(), threading.Event()

    @property
    def is_up(self) -> bool:
        return self._store is not None

    def start(self, hear: Hear) -> None:
        """It waits for the first reading, so that the first request knows of a ban."""
        threading.Thread(
            target=self._listen, args=[hear], name="lifeline-news", daemon=True
        ).start()
        threading.Thread(target=self._write, name="lifeline-store", daemon=True).start()
        self._has_tried.wait(FIRST_READ_S)

    def update(self, route: str, change: Change, reply: Reply) -> None:
        """`reply` is called on another thread, with None if the store has failed."""
        asked_s = time.monotonic()

        def send() -> None:
            store = self._store
            try:
                if store and time.monotonic() - asked_s > _TOO_SLOW_S:
                    raise TimeoutError("it is too slow")
                reply(_checked(store.update(route, change)) if store else None)
            except Exception as error:
                self._lose(store, error)
                reply(None)

        self._jobs.put(send)

    def flush(self) -> None:
        """A process that ends should still tell of the ban that it has met."""
        if self.is_up and not self._is_closed.is_set():
            done = threading.Event()
            self._jobs.put(done.set)
            done.wait(_LAST_WRITE_S)

    def close(self) -> None:
        """Updates that are queued are still written."""
        if self.is_up:  # the listener lasts a moment longer, and the store may go first
            self._warnings.clear()
        self._jobs.put(self._is_closed.set)
        self._jobs.put(None)

    def _write(self) -> None:
        while job := self._jobs.get():
            job()

    def _listen(self, hear: Hear) -> None:
        failures = 0
        while not self._is_closed.is_set():
            try:
                with closing(self._open_store()) as store:
                    self._read_all(store, hear)
                    failures = 0
                    self._has_tried.set()
                    self._follow(store, hear)
            except Exception as error:
                self._lose(self._store, error)
            self._has_tried.set()
            self._is_closed.wait(_RECONNECT_S[: failures + 1][-1])
            failures += 1
        self._store = None

    def _follow(self, store: RouteStore, hear: Hear) -> None:
        read_s = time.monotonic()
        while self._store is store and not self._is_closed.is_set():
            if news := store.news(_LISTEN_S):
                hear({route: _checked(numbers) for route, numbers in news.items()}, False)
            if time.monotonic() - read_s > _REFRESH_S:
                self._read_all(store, hear)
                read_s = time.monotonic()

    def _read_all(self, store: RouteStore, hear: Hear) -> None:
        self.offset_ms = store.now_ms() - self._clock.monotonic_ms()
        routes = {route: _checked(numbers) for route, numbers in store.read_all().items()}
        self._store = store
        hear(routes, True)

    def _lose(self, store: RouteStore | None, error: Exception) -> None:
        if self._store is store:
            self._store = None
        with suppress(IndexError):
            self._warnings.pop()(error)


def _checked(numbers: Numbers) -> Numbers:
    if not all(isinstance(n, int | float) and math.isfinite(n) for n in numbers.values()):
        raise ValueError("it holds something that is not a number")
    return numbers
