"""What a fleet relies on in a `RouteStore`."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ....ports.outbound.route_store import Change, Numbers, RouteStore

_PATIENCE_S = 20


class RouteStoreContract:
    """Needs the fixture `open_store`: a function that opens one more member of an empty store."""

    @pytest.fixture
    def store(self, open_store: Callable[[], RouteStore]) -> Iterator[RouteStore]:
        with closing(open_store()) as store:
            yield store

    @pytest.fixture
    def other(self, open_store: Callable[[], RouteStore]) -> Iterator[RouteStore]:
        with closing(open_store()) as store:
            yield store

    def test_a_change_puts_then_raises_then_adds(self, store: RouteStore) -> None:
        store.update("r", Change(put={"a": 9, "b": 9, "kept": 1}))
        change = Change({"a": 1}, at_least={"a": 2, "b": 2, "c": 2}, add={"a": 0.5, "d": 1})
        assert store.update("r", change) == {"a": 2.5, "b": 9, "c": 2, "d": 1, "kept": 1}

    def test_a_time_keeps_its_milliseconds(self, store: RouteStore) -> None:
        assert store.update("r", Change({"a": 1_800_000_000_000.25}))["a"] == 1_800_000_000_000.25

    def test_members_see_the_same_routes(self, store: RouteStore, other: RouteStore) -> None:
        assert other.read_all() == {}
        store.update("r", Change({"a": 1}))
        store.update("s", Change({"a": 2}))
        assert other.read_all() == {"r": {"a": 1}, "s": {"a": 2}}

    def test_changes_are_atomic(self, store: RouteStore, other: RouteStore) -> None:
        def take(member: RouteStore) -> list[float]:
            return [member.update("r", Change(add={"n": 1}))["n"] for _ in range(50)]

        with ThreadPoolExecutor() as pool:
            first, second = pool.map(take, (store, other))
        assert sorted(first + second) == list(range(1, 101))

    def test_an_announced_change_is_news_once(self, store: RouteStore, other: RouteStore) -> None:
        assert other.news(0.01) == {}
        store.update("r", Change({"a": 1}, add={"b": 2}, announce=True))
        assert _soon(lambda: other.news(0.1)) == {"r": {"a": 1, "b": 2}}
        assert other.news(0.01) == {}

    def test_numbers_expire(self, store: RouteStore) -> None:
        store.update("r", Change({"a": 1}, expires_in_ms=20))
        store.update("s", Change({"a": 1}))
        assert _soon(lambda: {} if "r" in (routes := store.read_all()) else routes).keys() == {"s"}
        assert store.update("r", Change(add={"b": 1})) == {"b": 1}

    def test_members_agree_on_the_time(self, store: RouteStore, other: RouteStore) -> None:
        assert store.now_ms() <= other.now_ms() <= store.now_ms()


def _soon(read: Callable[[], Mapping[str, Numbers]]) -> Mapping[str, Numbers]:
    deadline = time.monotonic() + _PATIENCE_S
    while not (found := read()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found
