"""The fault matrix: each agent, streamed and not, with each fault once in each of its two steps."""

import asyncio
from functools import partial
from itertools import pairwise

from attrs import frozen

from dsh_lifeline import Reconnect, async_http_client, http_client
from dsh_lifeline.adapters.testing import ManualClock

from .agents import Run
from .faults import STALLS, faults_of
from .server import ANSWER, Asked, WireServer

PROGRESS_TIMEOUT_MS = 250
AMPLE_TIMEOUT_MS = 300_000


@frozen
class Case:
    agent: object
    is_async: bool
    is_streamed: bool
    fault: str

    def __str__(self):
        manner = ["async" if self.is_async else "sync", "stream" if self.is_streamed else "body"]
        return "-".join([type(self.agent).__name__, *manner, self.fault])

    def server(self):
        fault = faults_of(self.agent.wire, is_streamed=self.is_streamed)[self.fault]
        return WireServer(fault, Asked.answer, fault)

    def our_client(self, streams, reconnect):
        is_async = self.is_async or hasattr(self.agent, "takes_async_client")
        return (async_http_client if is_async else http_client)(reconnect, streams=streams)

    def play(self, run: Run):
        async def play_async():
            try:
                await self.agent.run_async(run)
            finally:
                if run.http:
                    await run.http.aclose()

        return asyncio.run(play_async()) if self.is_async else self.agent.run(run)


def cases(agents):
    return [
        Case(agent, is_async, is_streamed, fault)
        for agent in agents
        for is_async in (False, True)
        for is_streamed in (False, True)
        for fault in faults_of(agent.wire, is_streamed=is_streamed)
    ]


def reconnect_for(server):
    """Its timeout is short only for a try that `server` will stall.

    A pause of this process, such as a full garbage collection, would fail a good reply otherwise.
    """
    reconnect = Reconnect(clock=ManualClock())

    def prepare_for(step):
        timeout_ms = PROGRESS_TIMEOUT_MS if step in STALLS else AMPLE_TIMEOUT_MS
        reconnect.configure(progress_timeout_ms=timeout_ms)

    def play(step, next_step, asked):
        prepare_for(next_step)
        step(asked)

    prepare_for(server.steps[0])
    server.steps = [partial(play, *pair) for pair in pairwise([*server.steps, Asked.answer])]
    return reconnect


def is_right(run: Run):
    """The whole answer, seen once, with the tool run once."""
    return run.seen == ANSWER and run.tool_runs == [(2, 3)]
