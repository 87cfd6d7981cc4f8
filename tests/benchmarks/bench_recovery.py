"""How soon agents are back after an outage, and how the cost grows with the load."""

import asyncio
import itertools
import logging
import random
import statistics
import time

from measure import interleaved, report

from dsh_lifeline import FailureCapsules, ModelFailure, Reconnect
from dsh_lifeline.adapters.testing import ManualClock
from support.client_server import Answer, Error, ProviderServer

MINUTE_MS = 60_000
OUTAGES_MS = range(5 * MINUTE_MS, 15 * MINUTE_MS + 1, 25_000)
TARGETS = {100: 15, 10: 5}  # agents: how many times sooner they must be back


def lone_backoff(start_ms, outage_ms):
    """The idle time and the requests of an agent that waits 1 s, 2 s, ... 60 s by itself."""
    now_ms, requests = start_ms, 1
    while now_ms < outage_ms:
        now_ms += min(1000 * 2 ** (requests - 1), MINUTE_MS)
        requests += 1
    return now_ms - outage_ms, requests


async def shared_route(starts_ms, outage_ms):
    """The same for agents that share a `Reconnect`."""
    clock = ManualClock()
    reconnect = Reconnect(clock=clock)

    async def agent(start_ms):
        started = asyncio.Event()
        clock.call_at(start_ms, started.set)
        await started.wait()
        async for attempt in reconnect:
            with attempt:
                if clock.monotonic_ms() < outage_ms:
                    raise ModelFailure("SERVER")
        return clock.monotonic_ms() - outage_ms, attempt.number

    agents = asyncio.gather(*map(agent, starts_ms))
    await asyncio.sleep(0)
    clock.advance_to_next_timer()  # from then on, the first agent's waits move the clock
    return await agents


def recovery(agents, spread_ms):
    chance, ours, theirs = random.Random(agents), [], []
    for outage_ms in OUTAGES_MS:
        starts_ms = [chance.uniform(0, spread_ms) for _ in range(agents)]
        ours += asyncio.run(shared_route(starts_ms, outage_ms))
        theirs += [lone_backoff(start_ms, outage_ms) for start_ms in starts_ms]
    (idle, requests), (lone_idle, lone_requests) = (
        map(statistics.fmean, zip(*results, strict=True)) for results in (ours, theirs)
    )
    name = f"{agents} agents, {'staggered' if spread_ms else 'simultaneous'}"
    detail = f"{idle / 1000:.3g} s against {lone_idle / 1000:.3g} s"
    report(f"{name}: back sooner by", lone_idle / idle, at_least=TARGETS[agents], detail=detail)
    report(f"{name}: requests", requests / lone_requests, at_most=1.1)


def lost_to_an_outage(start_ms, step_ms, *, has_fallback):
    """By one agent of 200 steps, through 10 minutes in which the primary takes 0.2 s to fail."""
    clock = ManualClock()

    def spare():
        clock.advance(step_ms)

    def primary():
        if start_ms <= clock.monotonic_ms() < start_ms + 10 * MINUTE_MS:
            clock.advance(200)
            raise ModelFailure("SERVER")
        spare()

    reconnect = Reconnect(clock=clock)
    ask = reconnect.first_of({"a": primary, "b": spare}) if has_fallback else reconnect(primary)
    for _ in range(200):
        ask()
    return clock.monotonic_ms() - 200 * step_ms


def fallback():
    chance = random.Random(0)
    runs = [(chance.uniform(0, MINUTE_MS), chance.uniform(4000, 30_000)) for _ in range(25)]
    ours, waiting = (
        statistics.fmean(lost_to_an_outage(*run, has_fallback=has) for run in runs)
        for has in (True, False)
    )
    detail = f"{ours / 1000:.3g} s against {waiting / 1000:.3g} s"
    report("one agent with a fallback: loses less by", waiting / ours, at_least=10, detail=detail)


async def real_time_recovery(agents=20, outage_s=23):
    """The outage ends in the middle of the backoff's wait from 15 s to 31 s."""
    import openai

    with ProviderServer(Answer()) as server:
        http = openai.DefaultAsyncHttpxClient(trust_env=False)
        options = {"base_url": server.url, "api_key": "unused", "max_retries": 0}
        async with openai.AsyncOpenAI(**options, http_client=http) as client, Reconnect() as shared:

            async def agent(route):
                create = route(client.chat.completions.create)
                await create(model="m", messages=[{"role": "user", "content": "hi"}])
                return time.monotonic()

            await agent(shared)  # loads the client, which takes seconds
            server.script(Error(503))
            together = asyncio.gather(*(agent(shared) for _ in range(agents)))
            alone = asyncio.gather(*(agent(shared.route(n)) for n in range(agents)))
            await asyncio.sleep(outage_s)
            server.script(Answer())
            back = time.monotonic()
            ours, theirs = [statistics.fmean(await group) - back for group in (together, alone)]
    name = f"{agents} agents, openai client, real {outage_s} s outage: back sooner by"
    report(name, theirs / ours, detail=f"{ours:.3g} s against {theirs:.3g} s")


def record_events(sessions, each, at_once=100):
    """`at_once` sessions are open at any time."""
    event = {"type": "step/start", "data": {"turn": 1, "step": 2}}
    with FailureCapsules() as capsules:
        for _ in range(sessions // at_once):
            batch = [capsules.session() for _ in range(at_once)]
            for session in batch * each:
                session.record(event)
            for session in batch:
                session.close()


async def recover_together(requests):
    clock = ManualClock()

    @Reconnect(clock=clock)
    async def ask():
        if clock.monotonic_ms() == 0:
            raise ModelFailure("SERVER")

    await asyncio.gather(*(ask() for _ in range(requests)))


def scaling():
    loads = {
        "waiting requests": lambda times: asyncio.run(recover_together(200 * times)),
        "events": lambda times: record_events(100, 100 * times),
        "open sessions": lambda times: record_events(1000 * times, 10, at_once=1000 * times),
    }
    for name, load in loads.items():
        report_tenfold(name, load)


def report_tenfold(name, load):
    runs = (lambda: load(1), lambda: load(10))
    small, large = interleaved(*runs, rounds=2, pick=min, clock=time.process_time)
    detail = f"{large * 1000:.4g} ms against {small * 1000:.4g} ms"
    report(f"cost of ten times the {name}", large / small, at_most=20, detail=detail)


def main():
    logging.getLogger("dsh_lifeline").setLevel(logging.ERROR)
    for agents, spread_ms in itertools.product(TARGETS, (0, 2 * MINUTE_MS)):
        recovery(agents, spread_ms)
    fallback()
    asyncio.run(real_time_recovery())
    scaling()


if __name__ == "__main__":
    main()
