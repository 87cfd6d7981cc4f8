"""`Reconnect` around the real model clients, against a loopback provider on the manual clock."""

import asyncio
from contextlib import suppress

import pydantic
import pytest

from dsh_lifeline import Reconnect, classify
from dsh_lifeline.core.snapshot import snapshot
from support.client_server import Answer, Cut, Error, Hang, ProviderServer, Reset, StreamError
from support.clients import _LIBRARIES, CLIENTS, LITELLM_CLIENTS
from support.embedding import Capsules, Retries

ALL = [
    *(pytest.param(client, id=str(client)) for client in CLIENTS),
    *(pytest.param(c, id=str(c), marks=pytest.mark.litellm) for c in LITELLM_CLIENTS),
]
every_client = pytest.mark.parametrize("client", ALL)
every_stream = pytest.mark.parametrize("client", [p for p in ALL if p.values[0].stream])


def reply(status, **error):
    return Error(status, {"error": {"message": "x", **error}})


def ask(rig, client, server, timeout=10):
    if client.is_async:
        return asyncio.run(rig.reconnect(client.ask_async)(server.url, timeout))
    return rig.reconnect(client.ask)(server.url, timeout)


def codes(rig):
    return [event.failure.code for event in rig.events if hasattr(event, "failure")]


@every_client
def test_one_request_outlasts_every_passing_fault(client):
    faults = [Reset(), Error(529), Cut(after="one two")]
    faults += [StreamError(529, after="one")] if client.stream else []
    rig = Retries()
    with ProviderServer(*faults, Answer("one two three")) as server:
        assert ask(rig, client, server) == "one two three"
    assert codes(rig) == ["TRANSPORT", "SERVER", "STREAM_CLOSED", "SERVER"][: len(faults)]
    assert rig.delays == [1000, 2000, 4000, 8000][: len(faults)]
    assert len(server.requests) == len(faults) + 1


@every_client
def test_a_timeout_is_retried(client):
    rig = Retries()
    with ProviderServer(Hang(after="one" if client.stream else None), Answer("done")) as server:
        assert ask(rig, client, server, timeout=0.15) == "done"
    assert set(codes(rig)) == {"TIMEOUT"}


@every_client
def test_each_form_of_hint_is_a_floor_and_the_cap_does_not_limit_it(client):
    date = "Tue, 02 Jan 2001 10:00:{} GMT".format
    throttles = {
        2500: Error(429, headers={"retry-after": "2.5"}),
        3200: Error(429, headers={"retry-after-ms": "3200"}),
        30_000: Error(429, headers={"date": date(10), "retry-after": date(40)}),
        17_000: reply(429, details=[{"retryDelay": "17s"}]),
        259_200_000: reply(429, resets_in_seconds=259_200),
        6500: reply(429, message="Please try again in 6.5s."),
        1000: Error(429, headers={"retry-after": "-5"}),
    }
    rig = Retries(max_delay_ms=1000)
    with ProviderServer(*throttles.values(), Answer("done")) as server:
        assert ask(rig, client, server) == "done"
    assert rig.delays == list(throttles)
    assert rig.clock.monotonic_ms() == sum(throttles)


FINAL = {
    "QUOTA": reply(429, type="insufficient_quota", code="insufficient_quota"),
    "AUTH": Error(401),
    "CONTEXT_WINDOW_EXCEEDED": reply(400, message="prompt is too long: 300 tokens > 200"),
    "INVALID_REQUEST": reply(429, message="On tokens per min: Limit 100, Requested 200."),
}


@every_client
@pytest.mark.parametrize("code", FINAL)
def test_a_hopeless_request_raises_the_clients_own_exception(client, code):
    with ProviderServer(FINAL[code], Answer()) as server:
        with pytest.raises(Exception, match=f"not retried: {code}") as raised:
            ask(Retries(), client, server)
        assert len(server.requests) == 1
    assert type(raised.value).__module__.startswith(("openai", "anthropic", "google", "litellm"))


@every_client
def test_quota_is_waited_for_on_request(client):
    with ProviderServer(FINAL["QUOTA"], Answer("refilled")) as server:
        assert ask(Retries(retry_quota=True), client, server) == "refilled"


@every_stream
def test_a_decorated_stream_is_retried_only_before_its_first_piece(client):
    rig, pieces = Retries(), []

    async def read_async(url):
        async for piece in rig.reconnect(client.async_pieces)(url):
            pieces.append(piece)

    def read(url):
        if client.is_async:
            asyncio.run(read_async(url))
        else:
            pieces.extend(rig.reconnect(client.pieces)(url))

    with ProviderServer(StreamError(529), Cut(), Cut(after="one two"), Answer()) as server:
        with pytest.raises(Exception, match="after output was delivered") as raised:
            read(server.url)
        assert len(server.requests) == 3
    assert "".join(pieces) == "one two"
    assert classify(raised.value).code == "STREAM_CLOSED"


@pytest.mark.parametrize("client", CLIENTS, ids=str)
def test_what_the_clients_own_method_returns_can_be_wrapped(client):
    """Async methods of these clients are plain functions, and Gemini's streams start late."""
    library, rig = _LIBRARIES[client.library], Retries()
    send = rig.reconnect(library.send)

    async def read_async(url):
        async with library.open(url, 10, is_async=True) as connection:
            answer = await send(connection, client.stream)
            return [part async for part in answer] if client.stream else [answer]

    def read(url):
        with library.open(url, 10, is_async=False) as connection:
            answer = send(connection, client.stream)
            return list(answer) if client.stream else [answer]

    with ProviderServer(Error(503), Error(503), Answer("done")) as server:
        parts = asyncio.run(read_async(server.url)) if client.is_async else read(server.url)
    assert "".join(library.text(part, client.stream) or "" for part in parts) == "done"
    assert rig.delays == [1000, 2000]


@every_client
@pytest.mark.parametrize("retried", [True, False])
def test_a_capsule_has_what_the_providers_support_asks_for(client, retried):
    rig, request_id = Capsules(), "req_011CSHoEeqs5C35K2UUqR7Fy"
    wrap = Reconnect(capsules=rig.capsules).route("main") if retried else lambda send: send
    refusal = Error(401, headers={"x-request-id": request_id})
    with ProviderServer(refusal) as server, suppress(Exception), rig.session:
        if client.is_async:
            asyncio.run(wrap(client.ask_async)(server.url, 10))
        wrap(client.ask)(server.url, 10)
    [capsule] = rig.written()
    [attempt] = capsule["retries.json"]["attempts"]
    target, [request] = attempt["target"], server.requests
    assert (attempt["requestId"], target["model"]) == (request_id, "m")
    assert target["route"] == ("main" if retried else None)
    assert target["endpoint"] == server.url + request.path.partition("?")[0]
    assert target["client"] == request.headers["user-agent"]
    frames = capsule["diagnosis.md"].partition("## Top frames")[2].split("\n")[3:]
    assert "support/clients.py" in frames[0]
    assert "[library]" in "".join(frames[1:])
    assert f"Request ids: {request_id}" in capsule["diagnosis.md"]


def test_a_pydantic_model_is_recorded_by_the_fields_that_it_prints():
    class Node(pydantic.BaseModel):
        peers: list = []
        hidden: str = pydantic.Field("not for logs", repr=False)

    class Shy(Node):
        def __str__(self):
            return "a node"

    nodes = [Node() for _ in range(20)]
    for node in nodes:
        node.peers = nodes.copy()
    copy = snapshot({"first": nodes[0], "shy": Shy()})
    assert (list(copy["first"]), len(copy["first"]["peers"])) == (["peers"], 20)
    assert copy["shy"] == "a node"
