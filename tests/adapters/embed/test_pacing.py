"""Pacing through the Python API, on the manual clock."""

import asyncio
import logging

import pytest

from dsh_lifeline import ModelFailure, Reconnect, events
from dsh_lifeline.adapters.testing import ManualClock
from support.embedding import Model, Retries, settle
from support.limits import Batch, Bucket, Chance, InFlight, Minute, sleep


def limited(seconds=0):
    return ModelFailure("RATE_LIMIT", retry_after_ms=seconds * 1000)


def banned(seconds, **settings):
    """A route with a Retry-After that is known, and no request on it."""
    retries = Retries(max_retries=0, **settings)
    with pytest.raises(ModelFailure):
        retries.reconnect(Model(limited(seconds)).ask)()
    retries.reconnect.configure(max_retries=None)
    retries.events.clear()
    return retries


@pytest.fixture
def quiet(caplog):
    caplog.set_level(logging.ERROR, "dsh_lifeline")


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("hints", [False, True])
@pytest.mark.parametrize(
    "provider", [lambda: Bucket(2, 10), lambda: Minute(2), lambda: InFlight(2)]
)
def test_a_batch_takes_what_the_provider_allows_and_fairly(provider, hints):
    clock = ManualClock()
    batch = Batch(clock, provider(), 40, 12, hints=hints).run(Reconnect(clock=clock))
    assert batch.slowdown < 1.15
    assert batch.refusals_a_success < 0.3
    assert batch.longest_wait_in_turns < 3
    assert batch.sent_into_a_ban == 0


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("share", [0.02, 0.2])
def test_refusals_by_chance_bring_no_standstill(share):
    clock = ManualClock()
    assert Batch(clock, Chance(share), 30, 20, hints=False).run(Reconnect(clock=clock)).slowdown < 2


def test_a_request_that_is_alone_keeps_the_exact_backoff_and_the_next_does_not_wait():
    retries = Retries()
    retries.reconnect(Model(*[limited()] * 8).ask)()
    assert retries.delays == [1000, 2000, 4000, 8000, 16_000, 32_000, 60_000, 60_000]
    for _ in range(5):
        retries.reconnect(Model().ask)()
    assert retries.clock.monotonic_ms() == sum(retries.delays)
    assert "RequestQueued" not in retries.story


def ask_in_a_block(reconnect, ask):
    for attempt in reconnect:
        with attempt:
            ask()


def ask_in_an_async_block(reconnect, ask):
    async def block():
        async for attempt in reconnect:
            with attempt:
                ask()

    asyncio.run(block())


def ask_through_a_lambda(reconnect, ask):
    async def later():
        return ask()

    async def main():
        await reconnect(lambda: later())()

    asyncio.run(main())


def ask_in_a_generator(reconnect, ask):
    list(reconnect(lambda: (ask() for _ in range(1)))())


@pytest.mark.parametrize(
    "how",
    [
        lambda reconnect, ask: reconnect(ask)(),
        ask_in_a_block,
        ask_in_an_async_block,
        ask_through_a_lambda,
        ask_in_a_generator,
    ],
)
def test_a_new_request_sits_out_a_known_retry_after_and_that_is_no_retry(how, caplog):
    retries, sent_ms = banned(30), []
    how(retries.reconnect, lambda: sent_ms.append(retries.clock.monotonic_ms()))
    assert sent_ms == [30_000]
    [queued] = retries.events
    assert (type(queued), queued.waiting, queued.retry_after_ms) == (
        events.RequestQueued,
        1,
        30_000,
    )
    assert caplog.messages == [
        "model request waits its turn under a rate limit, with 1 in the queue; "
        "the provider's Retry-After has 30 s to go"
    ]


def test_another_route_is_not_held():
    retries = banned(30)
    retries.reconnect.route("other")(Model().ask)()
    assert retries.clock.monotonic_ms() == 0


def test_requests_go_oldest_first_and_a_cancelled_one_leaves():
    retries, order = banned(30, auto_advance=False), []

    @retries.reconnect
    async def ask(number):
        order.append(number)

    async def main():
        tasks = [asyncio.create_task(ask(number)) for number in range(6)]
        await settle()
        tasks[0].cancel()
        tasks[3].cancel()
        await settle()
        while retries.clock.advance_to_next_timer():
            await settle()

    asyncio.run(main())
    assert order == [1, 2, 4, 5]


def test_close_ends_the_wait_of_a_request_that_was_never_sent():
    retries, model = banned(30, auto_advance=False), Model()

    async def main():
        task = asyncio.create_task(retries.reconnect(model.ask_async)())
        await settle()
        retries.reconnect.close()
        with pytest.raises(ModelFailure, match="ABORTED: Not sent"):
            await task

    asyncio.run(main())
    assert (model.calls, retries.is_at_rest()) == (0, True)
    assert retries.reconnect(model.ask)() == "answer"


@pytest.mark.parametrize(
    "settings",
    [
        {"max_elapsed_ms": 60_000},
        {"max_retries": 0},
        {"retry_rules": [{"code": "RATE_LIMIT", "action": "stop"}]},
    ],
)
def test_settings_that_would_not_wait_for_the_provider_do_not_wait_in_the_queue(settings):
    retries, model = banned(3600), Model()
    retries.reconnect.configure(**settings)
    with pytest.raises(ModelFailure, match="RATE_LIMIT: Not sent") as raised:
        retries.reconnect(model.ask)()
    assert (model.calls, retries.clock.monotonic_ms()) == (0, 0)
    assert raised.value.failure.retry_after_ms == 3_600_000


def test_the_time_budget_begins_with_the_first_failure_and_not_in_the_queue():
    retries = banned(50, max_elapsed_ms=60_000)
    assert retries.reconnect(Model(limited(40)).ask)() == "answer"
    assert retries.clock.monotonic_ms() == 90_000


@pytest.mark.usefixtures("quiet")
def test_under_a_very_low_limit_no_request_is_taken_to_be_at_fault():
    clock = ManualClock()
    batch = Batch(clock, Bucket(0.1, 1), 10, 6, hints=True).run(Reconnect(clock=clock))
    assert batch.sent_into_a_ban == 0


def test_a_ban_that_begins_later_ends_the_requests_that_cannot_outlast_it():
    retries = banned(5, max_elapsed_ms=60_000)

    async def main():
        asks = (retries.reconnect(Model(limited(3600)).ask_async)() for _ in range(5))
        return await asyncio.gather(*asks, return_exceptions=True)

    assert sum("Not sent" in str(error) for error in asyncio.run(main())) == 4
    assert retries.clock.monotonic_ms() == 5000


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize(("hint_s", "most_lost_s"), [(0, 8), (1, 15), (30, 70)])
def test_one_request_that_is_always_refused_does_not_hold_up_the_rest(hint_s, most_lost_s):
    clock = ManualClock()
    reconnect = Reconnect(clock=clock)

    @reconnect
    async def ask(is_refused):
        await sleep(clock, 0.05 if is_refused else 5)
        if is_refused:
            raise limited(hint_s)

    async def agent():
        for _ in range(60):
            await ask(is_refused=False)

    async def main():
        refused = asyncio.create_task(ask(is_refused=True))
        await asyncio.gather(*(agent() for _ in range(10)))
        refused.cancel()
        return clock.monotonic_ms() / 1000

    assert asyncio.run(main()) < 300 + most_lost_s


@pytest.mark.usefixtures("quiet")
def test_the_pace_lifts_when_the_limit_does():
    clock, provider = ManualClock(), Bucket(1, 5)
    reconnect = Reconnect(clock=clock)
    clock.call_at(100_000, lambda: setattr(provider, "rate", 1000))
    batch = Batch(clock, provider, 30, 40, hints=False).run(reconnect)
    assert max(batch.waits_s[-300:]) == 0
    assert batch.took_s < 100 + 60 + 40 * 6
    assert not reconnect._context.paced


def test_a_nested_call_does_not_wait_for_its_own_caller():
    retries = banned(1)
    inner = retries.reconnect(Model(limited()).ask)
    assert retries.reconnect(lambda: inner())() == "answer"
