"""Batches under a rate limit, beside tenacity's random exponential backoff."""

import asyncio
import functools
import itertools
import logging
import random
import statistics
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import openai
import tenacity
from measure import report

from dsh_lifeline import Reconnect, async_http_client
from dsh_lifeline.adapters.testing import ManualClock
from support.fleets import SimulatedFleet
from support.limits import Batch, Bucket, Chance, InFlight, Minute, sleep
from support.wire import faults
from support.wire.server import Asked, WireServer

PROVIDERS = {"bucket": lambda rate: Bucket(rate, 10), "minute": Minute, "in flight": InFlight}
LOADS = 12


def loads():
    """Agents, calls and rate, drawn among those that want more than the provider allows."""
    chance = random.Random(18)
    drawn = (
        (chance.randint(20, 200), chance.randint(10, 40), chance.randint(1, 5))
        for _ in itertools.count()
    )
    wanting = (each for each in drawn if each[0] / 5 > 1.2 * each[2])
    return [(20, 10, 1), (20, 40, 3), *itertools.islice(wanting, LOADS - 2)]


def jitter(clock):
    random.seed(0)
    wait = tenacity.wait_random_exponential(max=60)
    return tenacity.retry(wait=wait, sleep=functools.partial(sleep, clock))


def ours(clock):
    return Reconnect(clock=clock)


def figures(batch):
    return batch.slowdown, batch.refusals_a_success, batch.longest_wait_in_turns


def one_batch(policy, name, hints, load):
    (agents, calls, rate), clock = load, ManualClock()
    batch = Batch(clock, PROVIDERS[name](rate), agents, calls, hints=hints, seed=agents)
    return figures(batch.run(policy(clock)))


def summary(results):
    slowdowns, refusals, waits = zip(*results, strict=True)
    return statistics.fmean(slowdowns), max(slowdowns), statistics.fmean(refusals), max(waits)


def targets():
    every = {ours: [], jitter: []}
    with ProcessPoolExecutor() as pool:
        for name, hints in itertools.product(PROVIDERS, (True, False)):
            cells = []
            for policy, results in every.items():
                batch = functools.partial(one_batch, policy, name, hints)
                results += pool.map(batch, loads())
                cells.append("{:.2f} {:.2f} {:.2f} {:.1f}".format(*summary(results[-LOADS:])))
            label = f"{name}, {'with' if hints else 'no'} Retry-After"
            print(f"{label:<30} mean, worst, refusals, turns: {cells[0]}; jitter {cells[1]}")
    (mean, worst, refusals, wait), theirs = map(summary, every.values())
    report("batch time, mean", mean, at_most=1.05, detail=f"jitter {theirs[0]:.3g}")
    report("batch time, worst", worst, at_most=1.2, detail=f"jitter {theirs[1]:.3g}")
    detail = f"{refusals:.3g} a success against {theirs[2]:.3g}"
    report("fewer refused requests by", theirs[2] / refusals, at_least=10, detail=detail)
    report("longest wait in fair turns", wait, at_most=3, detail=f"jitter {theirs[3]:.3g}")
    over = sum(waits > 3 for _, _, waits in every[ours])
    report("batches with a wait of over 3 turns", over, unit="", detail=f"of {len(every[ours])}")


def mixed_sizes(policy, hints):
    clock, sizes = ManualClock(), (1, 1, 2, 5, 20)
    batch = Batch(clock, Bucket(12, 120), 100, 20, hints=hints, sizes=sizes)
    return figures(batch.run(policy(clock)))


def changing_limit(policy, hints):
    """4 a second, 2 from 200 s, and 8 from 400 s."""
    clock, provider = ManualClock(), Bucket(4, 10)
    for at_s, rate in ((200, 2), (400, 8)):
        clock.call_at(at_s * 1000, functools.partial(setattr, provider, "rate", rate))
    batch = Batch(clock, provider, 100, 30, hints=hints).run(policy(clock))
    shortest_s = 400 + (3000 - 10 - 1200) / 8 + 2
    return batch.took_s / shortest_s, batch.refusals_a_success, max(batch.waits_s) / (100 / 2)


def by_chance(policy, hints):
    clock = ManualClock()
    batch = Batch(clock, Chance(0.1), 100, 20, hints=hints).run(policy(clock))
    return batch.slowdown, batch.refusals_a_success, 0


def other_limits():
    for run, hints in itertools.product((mixed_sizes, changing_limit, by_chance), (True, False)):
        our, theirs = run(ours, hints), run(jitter, hints)
        detail = "{:.2f} refusals, {:.1f} turns; jitter {:.2f}, {:.2f}, {:.1f}"
        label = f"{run.__name__.replace('_', ' ')}, {'with' if hints else 'no'} Retry-After"
        report(label, our[0], detail=detail.format(*our[1:], *theirs))


def in_a_fleet():
    for name, hints in itertools.product(PROVIDERS, (True, False)):
        results = []
        for is_shared in (True, False):
            fleet = SimulatedFleet(ManualClock())
            members = [fleet.member() if is_shared else ours(fleet.clock) for _ in range(40)]
            batch = Batch(fleet.clock, PROVIDERS[name](2), 40, 20, hints=hints).run(*members)
            results += [*figures(batch), fleet.updates / 800, fleet.announcements / 800]
        detail = "{1:.2f} refusals, {2:.1f} turns, {3:.1f} updates and {4:.2f} announcements a call"
        detail += "; unshared {5:.2f}, {6:.2f}, {7:.1f}"
        label = f"40 members, {name}, {'with' if hints else 'no'} Retry-After"
        report(label, results[0], detail=detail.format(*results))


async def in_real_time(is_ours, agents=40, calls=10, rate=10, call_s=1):
    bucket, lock, began = Bucket(rate, 10), threading.Lock(), time.monotonic()

    def limited(asked):
        with lock:
            left_s = bucket.take(time.monotonic() - began, call_s, 1)
        if left_s is not None:
            return faults.status(429, "Rate limit reached")(asked)
        time.sleep(call_s)
        return Asked.answer(asked)

    with WireServer(*[limited] * 100_000) as server:
        options = {"http_client": async_http_client(Reconnect())} if is_ours else {"max_retries": 0}
        async with openai.AsyncOpenAI(base_url=server.url, api_key="unused", **options) as client:
            create = client.chat.completions.create

            async def ask():
                await create(model="m", messages=[{"role": "user", "content": "Hello"}])

            async def agent(ask):
                for _ in range(calls):
                    await ask()

            retried = tenacity.retry(wait=tenacity.wait_random_exponential(max=60))
            await asyncio.gather(*(agent(ask if is_ours else retried(ask)) for _ in range(agents)))
    shortest_s = bucket.shortest_s([call_s], [1] * agents * calls)
    return (time.monotonic() - began) / shortest_s, len(server.requests) / agents / calls - 1


async def both_in_real_time():
    our, theirs = await asyncio.gather(in_real_time(True), in_real_time(False))
    detail = "{:.2f} refusals; jitter {:.2f}, {:.2f}".format(our[1], *theirs)
    report("40 agents, openai client, 10 calls a second, real time", our[0], detail=detail)


def main():
    logging.getLogger("dsh_lifeline").setLevel(logging.ERROR)
    targets()
    other_limits()
    in_a_fleet()
    asyncio.run(both_in_real_time())


if __name__ == "__main__":
    main()
