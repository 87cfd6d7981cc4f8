"""The client as an HTTP client: what it leaves alone, and what it passes on."""

import asyncio
import gzip
import subprocess
import sys
import time
import tracemalloc

import httpx2
import openai
import pytest

from dsh_lifeline import AsyncTransport, SettingsError, Transport, http_client
from support.embedding import Retries
from support.wire import faults
from support.wire.agents import KEY
from support.wire.clients import HELLO, Stack
from support.wire.formats import CHAT, Says
from support.wire.server import ANSWER, WireServer

ASK = {"model": "m", "messages": HELLO}
PATH = "/v1/chat/completions"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", PATH, None),
        ("POST", "/v1/files", ASK),
        ("POST", "/v1/batches", ASK),
        ("POST", "/v1/messages/batches", {"requests": []}),
        ("POST", "/v1/messages/count_tokens", ASK),
        ("POST", "/v1/threads/t1/messages", {"role": "user", "content": "Hello"}),
        ("POST", "/v1/messages", {"to": "+15550100", "messages": ["Hello"]}),
        ("POST", "/survey/responses", {"input": "yes"}),
        ("POST", "/v1/responses/r1/cancel", {}),
    ],
)
@pytest.mark.parametrize("fault", [faults.status(503), faults.web_page])
def test_any_other_request_passes_untouched_and_is_sent_once(method, path, body, fault):
    with WireServer(fault) as server:
        stack = Stack(server)
        response = stack.http.request(method, server.url + path, json=body)
    assert "x-should-retry" not in response.headers
    assert response.content == faults.PAGE or response.status_code == 503
    assert (len(server.requests), stack.packed.written()) == (1, [])


def test_embeddings_are_retried():
    with WireServer(faults.status(500), faults.half_a_body, faults.error_object) as server:
        reply = Stack(server).openai.embeddings.create(model="m", input="Hi")
    assert reply.data[0].embedding == [0.25, 0.5]


def test_each_try_is_the_same_request_and_the_backoff_is_exact():
    with WireServer(faults.status(500), faults.reset, faults.web_page) as server:
        stack = Stack(server)
        stack.ask()
    assert len({repr((each["headers"], each["body"])) for each in server.requests}) == 1
    assert stack.retries.delays == [1000, 2000, 4000]


def test_the_route_is_the_host_the_model_and_the_key():
    with WireServer() as first, WireServer() as second:
        stack = Stack(first)
        for server, model, key in [(first, "a", KEY)] * 2 + [
            (second, "a", KEY),
            (first, "b", KEY),
            (first, "a", KEY + "2"),
        ]:
            server.steps = [faults.status(500)]
            client = stack.openai.with_options(base_url=server.url, api_key=key)
            client.chat.completions.create(model=model, messages=HELLO)
    routes = [event.route for event in stack.retries.events[::3]]
    assert (len(routes), len(set(routes))) == (5, 4)


@pytest.mark.parametrize("streams", ["live", "buffered"])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_connection_is_used_again(streams, is_streamed):
    with WireServer() as server:
        stack = Stack(server, streams=streams)
        for _ in range(3):
            stack.http.post(server.url + "/v1/messages", json=ASK | {"stream": is_streamed})
    assert len({request["peer"] for request in server.requests}) == 1


def test_a_compressed_stream_is_checked_too():
    def compressed(frames):
        content = gzip.compress(b"".join(frames))
        return lambda asked: asked.reply(200, content, {"content-encoding": "gzip"})

    stream = CHAT.stream(Says(ANSWER))
    with WireServer(compressed(stream.first_half), compressed(stream.frames)) as server:
        assert Stack(server, streams="buffered").read() == ANSWER


def test_a_redirect_is_followed_as_by_the_sdks_own_client():
    def moved(asked):
        asked.reply(307, b"", {"location": "/v2/chat/completions"})

    with WireServer(moved, faults.status(500)) as server:
        assert Stack(server).read() == ANSWER
    assert [each["path"][:3] for each in server.requests] == ["/v1", "/v2", "/v2"]


@pytest.mark.parametrize("is_in_environment", [False, True])
def test_a_proxy_is_used_and_retried_through(is_in_environment, monkeypatch):
    with WireServer(faults.status(503)) as proxy, WireServer() as provider:
        for name in ("no_proxy", "NO_PROXY", "HTTP_PROXY", "http_proxy"):
            monkeypatch.delenv(name, raising=False)
        if is_in_environment:
            monkeypatch.setenv("HTTP_PROXY", proxy.url)
        http = http_client(Retries().reconnect, **{} if is_in_environment else {"proxy": proxy.url})
        assert http.post(provider.url + PATH, json=ASK).status_code == 200
    assert (len(proxy.requests), provider.requests) == (2, [])


def test_the_defaults_are_those_of_the_sdk():
    ours, theirs = http_client(), openai.DefaultHttpxClient()
    assert (ours.timeout, ours.follow_redirects) == (theirs.timeout, theirs.follow_redirects)
    assert openai.OpenAI(api_key=KEY, http_client=http_client(timeout=7)).timeout.read == 7


def test_the_sdks_timeout_ends_one_try():
    with WireServer(faults.silence) as server:
        stack = Stack(server)
        assert stack.ask(timeout=0.3).choices[0].message.content == ANSWER
    assert stack.retries.events[0].failure.code == "TIMEOUT"


def test_the_progress_timeout_doubles_until_a_slow_model_finishes():
    def slow(asked):
        time.sleep(0.25)
        asked.answer()

    with WireServer(*[slow] * 9) as server:
        stack = Stack(server, progress_timeout_ms=50)
        assert stack.read() == ANSWER
        messages = [event.failure.message for event in stack.retries.events[:6:2]]
        assert messages == [
            f"No content came for {s} s (progressTimeoutMs)" for s in (0.05, 0.1, 0.2)
        ]
        sent = len(server.requests)
        stack.ask()  # a body says nothing until it is whole
    assert len(server.requests) == sent + 1


def test_a_slow_consumer_is_no_stall():
    def with_keep_alives(asked):
        asked.send_stream(asked.stream.first_half, end=False)
        time.sleep(0.05)
        asked.send_chunks([b": keep-alive\n\n", *asked.stream.closing, b""])

    with WireServer(with_keep_alives) as server:
        stack = Stack(server, progress_timeout_ms=500)
        stream = stack.ask(stream=True)
        next(stream)
        time.sleep(0.6)
        assert list(stream)[-1].choices[0].finish_reason == "stop"


def test_a_live_stream_is_passed_on_as_it_comes():
    with WireServer(faults.silent_after_content) as server, Stack(server).ask(stream=True) as live:
        assert [next(live).choices[0].delta.content for _ in range(2)] == ["", "The"]


def test_a_live_stream_needs_bounded_memory():
    def provider(request):
        piece = CHAT.chunk({"content": "word " * 4000})
        frames = (piece if n < 2000 else CHAT.chunk({}, "stop") for n in range(2001))
        return httpx2.Response(200, content=frames)

    http = httpx2.Client(transport=Transport(httpx2.MockTransport(provider), Retries().reconnect))
    tracemalloc.start()
    try:
        with http.stream("POST", "http://localhost" + PATH, json=ASK | {"stream": True}) as reply:
            received = sum(map(len, reply.iter_bytes()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert received > 40e6 > 20 * peak


def test_a_transport_wraps_the_users_own_and_keeps_their_trace():
    traced = []

    async def trace(event, facts):
        traced.append(event)

    async def ask(url):
        transport = AsyncTransport(httpx2.AsyncHTTPTransport(), Retries().reconnect)
        async with httpx2.AsyncClient(transport=transport) as http:
            return await http.post(url, json=ASK, extensions={"trace": trace})

    with WireServer(faults.status(500)) as server:
        assert asyncio.run(ask(server.url + PATH)).status_code == 200
    assert traced.count("http11.send_request_headers.started") == 2


@pytest.mark.parametrize("arguments", [{"streams": "whole"}, {"reconnect": "yes"}])
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(SettingsError, match=next(iter(arguments))):
        http_client(**arguments)


def test_without_httpx2_the_rest_works_and_the_error_names_the_extra():
    program = (
        "import sys; sys.modules['httpx2'] = None; from dsh_lifeline import *; Reconnect(); "
        "import dsh_lifeline; dsh_lifeline.http_client()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith('pip install "dsh-lifeline[http]"\n')
