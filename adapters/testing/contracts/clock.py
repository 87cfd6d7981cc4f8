"""What the services rely on in a `Clock`."""

import asyncio
import threading
from concurrent.futures import Future
from functools import partial

import pytest

from ....ports.outbound.clock import Clock

_DAY_MS = 86_400_000


def _reached(clock: Clock, due_ms: float) -> Future[float]:
    """The time at which a timer for `due_ms` fires."""
    future: Future[float] = Future()
    future.set_running_or_notify_cancel()
    clock.call_at(due_ms, lambda: future.set_result(clock.monotonic_ms()))
    return future


class ClockContract:
    """Needs the fixture `clock`, whose time passes while something waits on it."""

    def test_wall_time_is_whole_milliseconds_since_1970(self, clock: Clock) -> None:
        assert type(clock.wall_ms()) is int
        assert 10**11 < clock.wall_ms() < 10**14

    def test_a_timer_never_fires_early(self, clock: Clock) -> None:
        due_ms = clock.monotonic_ms() + 20
        assert due_ms <= clock.wait(_reached(clock, due_ms)) <= clock.monotonic_ms()

    def test_timers_fire_once_each_in_due_order(self, clock: Clock) -> None:
        start_ms = clock.monotonic_ms() + 200
        fired: list[int] = []
        for offset in (30, 10, 20):
            clock.call_at(start_ms + offset, partial(fired.append, offset))
        clock.wait(_reached(clock, start_ms + 40))
        assert fired == [10, 20, 30]

    def test_an_earlier_timer_overtakes_a_distant_one(self, clock: Clock) -> None:
        start_ms = clock.monotonic_ms()
        distant = clock.call_at(start_ms + 10_000 * _DAY_MS, lambda: None)
        assert clock.wait(_reached(clock, start_ms + 1)) < start_ms + _DAY_MS
        distant.cancel()

    def test_an_overdue_timer_fires_but_not_inside_call_at(self, clock: Clock) -> None:
        start_ms, caller = clock.monotonic_ms(), threading.current_thread()
        threads: list[threading.Thread] = []
        clock.call_at(start_ms - 1000, lambda: threads.append(threading.current_thread()))
        assert caller not in threads
        assert clock.wait(_reached(clock, start_ms - 500)) >= start_ms
        assert len(threads) == 1

    def test_a_cancelled_timer_does_not_fire(self, clock: Clock) -> None:
        due_ms = clock.monotonic_ms() + 200
        fired: list[bool] = []
        timer = clock.call_at(due_ms, partial(fired.append, True))
        timer.cancel()
        clock.wait(_reached(clock, due_ms + 1))
        timer.cancel()
        assert not fired

    def test_a_callback_can_set_a_timer(self, clock: Clock) -> None:
        done: Future[str] = Future()

        def set_another() -> None:
            clock.call_at(clock.monotonic_ms() + 1, partial(done.set_result, "second"))

        clock.call_at(clock.monotonic_ms() + 1, set_another)
        assert clock.wait(done) == "second"

    def test_another_thread_can_end_a_wait(self, clock: Clock) -> None:
        first: Future[int] = Future()
        second: Future[int] = Future()
        threading.Timer(0.01, first.set_result, [1]).start()
        assert clock.wait(first) == 1
        threading.Timer(0.01, second.set_result, [2]).start()
        assert asyncio.run(clock.wait_async(second)) == 2

    def test_tasks_wait_together_without_a_thread_each(self, clock: Clock) -> None:
        async def threads_after_a_wait() -> int:
            await clock.wait_async(_reached(clock, clock.monotonic_ms() + 20))
            return threading.active_count()

        async def most_threads() -> int:
            return max(await asyncio.gather(*(threads_after_a_wait() for _ in range(200))))

        before = threading.active_count()
        assert asyncio.run(most_threads()) <= before + 2

    def test_a_waiting_task_can_be_cancelled(self, clock: Clock) -> None:
        async def cancel_a_wait() -> None:
            never: Future[None] = Future()
            never.set_running_or_notify_cancel()
            task = asyncio.create_task(clock.wait_async(never))
            await asyncio.sleep(0)
            task.cancel()
            await task

        with pytest.raises(asyncio.CancelledError):
            asyncio.run(cancel_a_wait())
