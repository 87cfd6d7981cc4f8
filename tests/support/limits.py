"""Rate-limited providers, and batches of agents that run against them on the manual clock.

A provider's `take` gives None if it accepts a call, and otherwise the seconds until it might.
"""

import asyncio
import heapq
import math
import random
from concurrent.futures import Future

from attrs import Factory, define

from dsh_lifeline import ModelFailure

REFUSAL_S = 0.05
MEAN_CALL_S = 5


@define
class Bucket:
    """`rate` may be changed at any time. A call takes `size` tokens."""

    rate: float
    burst: float
    used: float = 0
    at_s: float = 0

    def take(self, now_s, length_s, size):
        self.used, self.at_s = max(self.used - (now_s - self.at_s) * self.rate, 0), now_s
        if self.used + size > self.burst + 1e-9:
            return (self.used + size - self.burst) / self.rate
        self.used += size
        return None

    def shortest_s(self, lengths_s, sizes):
        return (sum(sizes) - self.burst) / self.rate + min(lengths_s)


@define
class Minute:
    rate: float
    window: int = 0
    used: int = 0

    def take(self, now_s, length_s, size):
        if now_s // 60 != self.window:
            self.window, self.used = now_s // 60, 0
        if self.used >= 60 * self.rate:
            return 60 - now_s % 60
        self.used += 1
        return None

    def shortest_s(self, lengths_s, sizes):
        """At the steady rate. A last minute that is used at its start can beat this."""
        return len(sizes) / self.rate


@define
class InFlight:
    rate: float
    ends_s: list = Factory(list)

    def take(self, now_s, length_s, size):
        while self.ends_s and self.ends_s[0] <= now_s + 1e-9:
            heapq.heappop(self.ends_s)
        if len(self.ends_s) >= self.rate * MEAN_CALL_S:
            return 1
        heapq.heappush(self.ends_s, now_s + length_s)
        return None

    def shortest_s(self, lengths_s, sizes):
        return sum(lengths_s) / (self.rate * MEAN_CALL_S)


@define
class Chance:
    """It has no limit, and refuses a share of all calls."""

    share: float
    rate: float = math.inf
    chance: random.Random = Factory(lambda: random.Random(1))

    def take(self, now_s, length_s, size):
        return 1 if self.chance.random() < self.share else None

    def shortest_s(self, lengths_s, sizes):
        return 0


async def sleep(clock, seconds):
    done = Future()
    done.set_running_or_notify_cancel()
    clock.call_at(clock.monotonic_ms() + seconds * 1000, lambda: done.set_result(None))
    await clock.wait_async(done)


class Batch:
    """Agents that each make `calls` of 2 to 8 s in turn. A hint is in whole seconds."""

    def __init__(self, clock, provider, agents, calls, *, hints, seed=0, sizes=(1,)):
        chance = random.Random(seed)
        self.clock, self.provider, self.hints = clock, provider, hints
        self.work = [
            [(chance.uniform(2, 8), chance.choice(sizes)) for _ in range(calls)]
            for _ in range(agents)
        ]
        self.waits_s, self.refusals, self.sent_into_a_ban = [], 0, 0
        self._ban_s = 0

    def run(self, *decorators):
        """The agents take the decorators in turn."""

        async def agent(call, work):
            for length_s, size in work:
                await call(self.now_s, length_s, size)

        async def everyone():
            calls = [decorate(self._call) for decorate in decorators]
            await asyncio.gather(
                *(agent(calls[n % len(calls)], w) for n, w in enumerate(self.work))
            )

        asyncio.run(everyone())
        self.took_s = self.now_s
        return self

    @property
    def now_s(self):
        return self.clock.monotonic_ms() / 1000

    @property
    def slowdown(self):
        """Against what neither the limit nor the longest agent allows anyone to beat."""
        lengths_s, sizes = zip(*(call for work in self.work for call in work), strict=True)
        longest_s = max(sum(length_s for length_s, _ in work) for work in self.work)
        return self.took_s / max(self.provider.shortest_s(lengths_s, sizes), longest_s)

    @property
    def refusals_a_success(self):
        return self.refusals / len(self.waits_s)

    @property
    def longest_wait_in_turns(self):
        sizes = [size for work in self.work for _, size in work]
        turn_s = len(self.work) * sum(sizes) / len(sizes) / self.provider.rate
        return max(self.waits_s) / turn_s

    async def _call(self, began_s, length_s, size):
        self.sent_into_a_ban += self.now_s < self._ban_s - 1e-6
        left_s = self.provider.take(self.now_s, length_s, size)
        if left_s is None:
            self.waits_s.append(self.now_s - began_s)
            return await sleep(self.clock, length_s)
        self.refusals += 1
        await sleep(self.clock, REFUSAL_S)
        hint_s = math.ceil(left_s) if self.hints else 0
        self._ban_s = max(self._ban_s, self.now_s + hint_s)
        raise ModelFailure("RATE_LIMIT", retry_after_ms=hint_s * 1000)
