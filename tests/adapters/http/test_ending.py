"""Cancellation and `close` end a wait and the upstream request at once."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import openai
import pytest

from dsh_lifeline import Reconnect, events, http_client
from support.wire import faults
from support.wire.clients import HELLO, Stack
from support.wire.server import ANSWER, WireServer

SOON_S = 20  # every step here would otherwise hang for minutes
CHAT = "/v1/chat/completions"


def post(http, server, **more):
    return http.post(server.url + CHAT, json={"model": "m", "messages": HELLO, **more})


@pytest.mark.parametrize("closed", ["http", "reconnect"])
@pytest.mark.parametrize("fault", [faults.silence, faults.stalls_before_content])
@pytest.mark.parametrize("is_pooled", [False, True])
def test_close_ends_a_request_that_is_on_the_network(closed, fault, is_pooled):
    with WireServer() as server, ThreadPoolExecutor() as pool:
        stack = Stack(server)
        if is_pooled:
            stack.http.get(server.url + "/v1/models")
            server.arrived.acquire()
        server.steps = [fault]
        asking = pool.submit(post, stack.http, server, stream=True)
        assert server.arrived.acquire(timeout=SOON_S)
        getattr(stack, closed).close()
        assert isinstance(asking.exception(SOON_S), httpx2.TransportError)
        assert server.hung_up.acquire(timeout=SOON_S)
    assert (len(server.requests), stack.packed.written()) == (1 + is_pooled, [])


def test_closing_one_client_ends_its_wait_and_leaves_the_others():
    def close_at_the_wait(event):
        if isinstance(event, events.RetryScheduled):
            closed.close()

    reconnect = Reconnect(on_event=close_at_the_wait)
    closed, other = http_client(reconnect), http_client(reconnect)
    with WireServer(faults.status(503, retry_after="3600")) as server:
        assert post(closed, server).status_code == 503
        assert post(other, server).status_code == 200
    assert len(server.requests) == 2


def test_a_request_that_is_closed_in_the_queue_is_a_rate_limit():
    def close_in_the_queue(event):
        if isinstance(event, events.RequestQueued):
            reconnect.close()

    reconnect = Reconnect(on_event=close_in_the_queue, max_retries=0)
    with WireServer(faults.status(429, retry_after="3600")) as server:
        post(http_client(reconnect), server)
        reconnect.configure(max_retries=None)
        assert post(http_client(reconnect), server).status_code == 429
    assert len(server.requests) == 1


def test_after_the_reconnect_is_closed_a_request_is_tried_once():
    with WireServer(faults.status(503)) as server:
        stack = Stack(server)
        stack.reconnect.close()
        with pytest.raises(openai.InternalServerError):
            stack.ask()
        assert stack.read() == ANSWER


@pytest.mark.parametrize("fault", [faults.silence, faults.stalls_after_content])
def test_cancellation_hangs_up(fault):
    async def cancel(server, stack):
        async with stack.async_openai() as client:
            create = client.chat.completions.create(model="m", messages=HELLO, stream=True)
            task = asyncio.create_task(create)
            await asyncio.to_thread(server.arrived.acquire)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert await asyncio.to_thread(server.hung_up.acquire, timeout=SOON_S)

    with WireServer(fault) as server:
        stack = Stack(server, streams="buffered")
        asyncio.run(cancel(server, stack))
    assert stack.packed.written() == []


def test_cancellation_ends_a_wait_and_leaves_nothing_behind():
    async def cancel(stack):
        async with stack.async_openai() as client:
            task = asyncio.create_task(client.chat.completions.create(model="m", messages=HELLO))
            while not stack.retries.delays:
                await asyncio.sleep(0.005)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task

    with WireServer(faults.status(503)) as server:
        stack = Stack(server, auto_advance=False)
        asyncio.run(cancel(stack))
    assert stack.retries.is_at_rest()
    assert not stack.packed.capsules._context.service._sessions
    assert (len(server.requests), stack.packed.written()) == (1, [])


def test_a_stream_that_is_closed_while_it_is_read_hangs_up_and_is_no_failure():
    with WireServer(faults.silent_after_content) as server, ThreadPoolExecutor() as pool:
        stack = Stack(server)
        stream = stack.ask(stream=True)
        reading = pool.submit(list, stream)
        with pytest.raises(TimeoutError):
            reading.result(0.2)
        stream.close()
        assert isinstance(reading.exception(SOON_S), openai.APIConnectionError)
        assert server.hung_up.acquire(timeout=SOON_S)
    assert (stack.retries.events, stack.packed.written()) == ([], [])
