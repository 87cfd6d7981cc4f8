"""The invariants of a route's queue, under any order of events."""

import math

from attrs import evolve
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from dsh_lifeline import Failure
from dsh_lifeline.core.pacing.learning import SHORT_HINT_MS
from dsh_lifeline.core.pacing.queue import OWN_FAULT_REFUSALS, Entry, RouteQueue
from dsh_lifeline.core.pacing.sharing import from_numbers, to_numbers

HINTS = st.sampled_from([None, None, 1, 500, 1000, 5000, 60_000, 10**9])


class AnyTraffic(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.queue, self.now_ms, self.ban_ms, self.due_ms = RouteQueue(), 0, 0, math.inf
        self.waiting, self.flying, self.backing_off, self.ages = set(), [], [], 1
        self.queue.failed(first := Entry(0), Failure("RATE_LIMIT"), 0)
        self.backing_off.append(first)

    @rule(count=st.integers(1, 8))
    def arrive(self, count):
        for _ in range(count):
            self.ages += 1
            self.enter(Entry(self.ages))

    @precondition(lambda self: self.backing_off)
    @rule(data=st.data())
    def come_back(self, data):
        self.enter(self.take(self.backing_off, data))

    @precondition(lambda self: self.flying)
    @rule(data=st.data())
    def succeed(self, data):
        self.queue.leave(self.take(self.flying, data))
        self.release()

    @precondition(lambda self: self.flying)
    @rule(data=st.data(), code=st.sampled_from([*["RATE_LIMIT"] * 4, "SERVER"]), hint_ms=HINTS)
    def fail(self, data, code, hint_ms):
        entry = self.take(self.flying, data)
        self.queue.failed(entry, Failure(code, retry_after_ms=hint_ms), self.now_ms)
        if hint_ms and (
            entry.refusals < OWN_FAULT_REFUSALS or hint_ms <= SHORT_HINT_MS or code == "SERVER"
        ):
            self.ban_ms = max(self.ban_ms, self.now_ms + hint_ms)
        self.backing_off.append(entry)
        self.release()

    @precondition(lambda self: self.waiting)
    @rule(data=st.data())
    def cancel(self, data):
        entry = data.draw(st.sampled_from(sorted(self.waiting, key=lambda each: each.age)))
        self.waiting.remove(entry)
        self.queue.leave(entry)
        self.release()

    @rule(ms=st.sampled_from([1, 50, 700, 5000, 200_000]))
    def pass_time(self, ms):
        self.now_ms += ms
        self.release()

    @precondition(lambda self: self.waiting)
    @rule()
    def the_timer_lets_someone_go(self):
        self.now_ms = self.due_ms
        assert self.release()

    @invariant()
    def nobody_is_lost(self):
        assert set(self.queue.waiting) == self.waiting
        assert self.queue.in_flight == set(self.flying)
        assert math.isfinite(self.due_ms) == bool(self.waiting)

    @invariant()
    def the_pace_survives_the_store(self):
        pace = self.queue.pace
        assert pace.rate > 0
        assert from_numbers(to_numbers(pace, 0) | {"ban_ms": 0}, 0) == evolve(pace, ban_ms=0)

    def take(self, entries, data):
        return entries.pop(data.draw(st.integers(0, len(entries) - 1)))

    def enter(self, entry):
        self.waiting.add(entry)
        self.queue.enter(entry)
        self.release()

    def release(self):
        may_probe = self.queue.pace.probes
        going, self.due_ms = self.queue.release(self.now_ms)
        assert self.due_ms > self.now_ms
        assert not going or self.now_ms >= self.ban_ms, "sent into a known Retry-After"
        for entry in going:
            oldest = min(self.waiting, key=lambda each: each.age)
            assert entry is oldest or (may_probe and entry.refusals < oldest.refusals)
            self.waiting.remove(entry)
            may_probe = False
        self.flying += going
        return going


def test_the_invariants_hold_under_any_traffic():
    run_state_machine_as_test(
        AnyTraffic, settings=settings(max_examples=60, stateful_step_count=60)
    )
