"""`classify` on what plain HTTP libraries raise against a loopback provider."""

import asyncio
import http.client
import socket
import urllib.request

import aiohttp
import httpx
import httpx2
import pytest
import requests

from dsh_lifeline.adapters.provider_errors import classify
from support.client_server import Cut, Error, Hang, ProviderServer, Reset


def with_httpx(library):
    def post(url, timeout):
        with library.Client(timeout=timeout, trust_env=False, verify=False) as client:
            client.post(url).raise_for_status()

    return post


def with_requests(url, timeout):
    with requests.Session() as session:
        session.trust_env = False
        session.post(url, timeout=timeout).raise_for_status()


def with_aiohttp(url, timeout):
    async def post():
        limit = aiohttp.ClientTimeout(timeout)
        async with aiohttp.request("POST", url, timeout=limit, raise_for_status=True) as reply:
            await reply.read()

    asyncio.run(post())


def with_urllib(url, timeout):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, b"", timeout) as reply:
        reply.read()


LIBRARIES = {
    "httpx": with_httpx(httpx),
    "httpx2": with_httpx(httpx2),
    "requests": with_requests,
    "aiohttp": with_aiohttp,
    "urllib": with_urllib,
}
every_library = pytest.mark.parametrize("post", LIBRARIES.values(), ids=LIBRARIES)
QUOTA = Error(429, {"error": {"message": "Insufficient balance"}})


def raised_by(post, url, timeout=10):
    with pytest.raises(Exception) as raised:  # noqa: PT011 - the class is the library's choice
        post(url, timeout)
    return raised.value


@every_library
@pytest.mark.parametrize(
    ("step", "code"),
    [(Reset(), "TRANSPORT"), (Hang(), "TIMEOUT"), (Cut("one"), "STREAM_CLOSED")],
    ids=["reset", "timeout", "cut"],
)
def test_a_network_fault(post, step, code):
    with ProviderServer(step) as server:
        failure = classify(raised_by(post, server.url, 0.05 if step == Hang() else 10))
    assert (failure.code, failure.status) == (code, None)
    assert failure.message


@every_library
def test_an_error_status(post):
    with ProviderServer(Error(503, headers={"Retry-After": 2, "X-Request-Id": "r"})) as server:
        failure = classify(raised_by(post, server.url))
    assert (failure.code, failure.status) == ("SERVER", 503)
    assert (failure.retry_after_ms, failure.request_id) == (2000, "r")


@every_library
def test_a_refused_connection(post):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        error = raised_by(post, f"http://127.0.0.1:{not_listening.getsockname()[1]}")
    assert classify(error).code == "TRANSPORT"


@every_library
@pytest.mark.parametrize("url", ["htp://127.0.0.1/", "no-scheme", "http://127.0.0.1:port/"])
def test_an_invalid_url_is_not_a_model_failure(post, url):
    assert classify(raised_by(post, url)) is None


@pytest.mark.parametrize("library", ["httpx", "httpx2", "requests"])
def test_a_body_that_was_read_is_evidence(library):
    with ProviderServer(QUOTA) as server:
        assert classify(raised_by(LIBRARIES[library], server.url)).code == "QUOTA"


def test_a_body_that_was_not_read_is_left_for_the_caller():
    with ProviderServer(QUOTA) as server, requests.Session() as session:
        session.trust_env = False
        reply = session.post(server.url, stream=True)
        assert classify(raised_by(lambda *_: reply.raise_for_status(), "")).code == "RATE_LIMIT"
        assert b"balance" in reply.raw.read()

        error = raised_by(with_urllib, server.url)
        assert classify(error).code == "RATE_LIMIT"
        assert b"balance" in error.read()

        with httpx.stream("POST", server.url, trust_env=False) as reply:
            error = raised_by(lambda *_: reply.raise_for_status(), "")
            assert classify(error).code == "RATE_LIMIT"
            assert not reply.is_stream_consumed


def test_a_server_that_hangs_up_during_the_tls_handshake():
    """anyio reports it from inside a handler for IndexError, which is no bug of the caller's."""

    async def hang_up(reader, writer):
        await reader.read(65536)
        writer.close()

    async def connect():
        server = await asyncio.start_server(hang_up, "127.0.0.1", 0)
        async with server, httpx.AsyncClient(trust_env=False, verify=False) as client:
            await client.get(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}")

    assert classify(raised_by(lambda *_: asyncio.run(connect()), "")).code == "TRANSPORT"


def test_misuse_of_http_client_is_not_a_model_failure():
    connection = http.client.HTTPConnection("127.0.0.1")
    assert classify(raised_by(lambda *_: connection.getresponse(), "")) is None
