"""What the members of a fleet share, on the manual clock. No two have the same time."""

import asyncio
import logging
import statistics

import pytest

from dsh_lifeline import ModelFailure
from dsh_lifeline.adapters.testing import ManualClock, MemoryRouteStore
from support.embedding import Model
from support.fleets import SimulatedFleet
from support.limits import Batch, Bucket, Minute, sleep


@pytest.fixture
def fleet(caplog):
    caplog.set_level(logging.ERROR, "dsh_lifeline")
    return SimulatedFleet(ManualClock())


@pytest.mark.parametrize("outage_s", [40, 333])
def test_members_probe_in_turn_and_one_success_releases_all(fleet, outage_s):
    clock, probes_s = fleet.clock, []

    async def ask():
        probes_s.append(clock.monotonic_ms() / 1000)
        if probes_s[-1] < outage_s:
            raise ModelFailure("SERVER")
        return probes_s[-1] - outage_s

    async def main():
        return await asyncio.gather(*(fleet.member()(ask)() for _ in range(40)))

    assert statistics.fmean(asyncio.run(main())) < 2.5
    assert len(probes_s) < 40 * (8 + outage_s / 60)
    assert fleet.announcements <= 2 * 40


def test_the_success_of_a_member_that_never_failed_releases_the_others(fleet):
    clock = fleet.clock
    waiting, healthy = fleet.member(), fleet.member()

    async def ask():
        if clock.monotonic_ms() < 130_000:
            raise ModelFailure("SERVER")

    async def main():
        task = asyncio.create_task(waiting(ask)())
        await sleep(clock, 130)
        for _ in range(50):
            await healthy(ask)()
        await task

    asyncio.run(main())
    assert (clock.monotonic_ms() < 132_000, fleet.announcements) == (True, 2)


def test_a_healthy_call_makes_no_round_trip(fleet):
    ask = fleet.member()(Model().ask)
    for _ in range(10):
        ask()
    assert fleet.updates == 0


@pytest.mark.parametrize("is_new", [False, True])
def test_a_ban_holds_every_member_and_outlives_the_one_that_met_it(fleet, is_new):
    early, meeting = fleet.member(), fleet.member(max_retries=0)
    with pytest.raises(ModelFailure):
        meeting(Model(ModelFailure("RATE_LIMIT", retry_after_ms=3_600_000)).ask)()
    meeting.close()
    fleet.clock.advance(1_800_000)
    sent_ms = (fleet.member() if is_new else early)(fleet.clock.monotonic_ms)()
    assert sent_ms == pytest.approx(3_600_000, abs=5)


@pytest.mark.parametrize("hints", [False, True])
@pytest.mark.parametrize("provider", [lambda: Bucket(2, 10), lambda: Minute(2)])
@pytest.mark.parametrize("shares", [[1] * 40, [31, *[1] * 9]], ids=["one each", "uneven"])
def test_members_keep_one_pace_and_one_queue(fleet, shares, provider, hints):
    members = [member for share in shares for member in [fleet.member()] * share]
    batch = Batch(fleet.clock, provider(), 40, 15, hints=hints).run(*members)
    assert batch.slowdown < 1.15
    assert batch.refusals_a_success < 0.35
    assert batch.longest_wait_in_turns < 4


def test_tickets_that_are_never_used_block_nobody(fleet):
    killed, other = fleet.member(), fleet.member()

    async def main():
        refused = Model(ModelFailure("RATE_LIMIT", retry_after_ms=5000))
        tasks = [asyncio.create_task(killed(refused.ask_async)()) for _ in range(100)]
        await sleep(fleet.clock, 1)
        for task in tasks:
            task.cancel()
        await other(Model().ask_async)()

    asyncio.run(main())
    assert 5000 < fleet.clock.monotonic_ms() < 12_000


def test_a_ban_is_shared_again_with_a_store_that_has_lost_it(fleet):
    meeting = fleet.member(max_retries=0)
    with pytest.raises(ModelFailure):
        meeting(Model(ModelFailure("RATE_LIMIT", retry_after_ms=60_000)).ask)()
    fleet.clock.advance(10)
    fleet.store = MemoryRouteStore(fleet.clock)
    fleet.links[0].hear({}, True)
    fleet.clock.advance(10)
    assert fleet.member()(fleet.clock.monotonic_ms)() == pytest.approx(60_000, abs=5)


def test_the_store_holds_digests_and_numbers(fleet):
    route = fleet.member().route("api.example.com/secret-model")
    route(Model(ModelFailure("SERVER", "text"), ModelFailure("RATE_LIMIT", "text")).ask)()
    [(name, numbers)] = fleet.store.read_all().items()
    assert int(name, 16)
    assert all(isinstance(number, int | float) for number in numbers.values())
    fleet.clock.advance(11 * 60_000)
    assert fleet.store.read_all() == {}
