"""`classify` on what the real model clients raise against a loopback provider."""

import pytest

from dsh_lifeline.adapters.provider_errors import classify
from support.client_server import (
    Answer,
    Cut,
    EarlyEnd,
    Error,
    Hang,
    ProviderServer,
    Reset,
    StreamError,
)
from support.clients import CLIENTS, LITELLM_CLIENTS, offline_litellm

ALL = CLIENTS + LITELLM_CLIENTS


def for_each(clients):
    params = [
        pytest.param(c, id=str(c), marks=[pytest.mark.litellm] if c in LITELLM_CLIENTS else [])
        for c in clients
    ]
    return pytest.mark.parametrize("client", params)


every_client = for_each(ALL)
every_streaming_client = for_each(client for client in ALL if client.stream)


def error(status, message, headers=None, **fields):
    return Error(status, {"error": {"message": message, **fields}}, headers or {})


def failure_of(client, step, timeout=10):
    with ProviderServer(step) as server:
        with pytest.raises(Exception) as raised:  # noqa: PT011 - the class is the client's choice
            client.run(server.url, timeout)
        assert len(server.requests) <= 1, "the client retried by itself"
    failure = classify(raised.value)
    assert failure is not None, repr(raised.value)
    assert failure.message
    assert failure.reason
    return failure


@every_client
def test_the_scripted_answer_arrives(client):
    with ProviderServer(Answer("one two three")) as server:
        assert client.run(server.url) == "one two three"
        assert "hi" in str(server.requests[0].body)


REPLIES = {
    "overloaded": (Error(529), "SERVER"),
    "proxy-page": (Error(502, "<html><title>502 Bad Gateway</title></html>"), "SERVER"),
    "auth": (Error(401), "AUTH"),
    "quota": (error(429, "x", type="insufficient_quota", code="insufficient_quota"), "QUOTA"),
    "payment": (Error(402), "QUOTA"),
    "overflow": (error(400, "prompt is too long: 9 tokens > 8"), "CONTEXT_WINDOW_EXCEEDED"),
    "never-fits": (error(429, "On tokens per min: Limit 10, Requested 11."), "INVALID_REQUEST"),
    "no-model": (error(503, "x", code="model_not_found"), "MODEL_NOT_FOUND"),
}


@every_client
@pytest.mark.parametrize(("step", "code"), REPLIES.values(), ids=REPLIES)
def test_an_error_reply(client, step, code):
    failure = failure_of(client, step)
    assert (failure.code, failure.status) == (code, step.status)


DATES = {"date": "Mon, 01 Jan 2001 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2001 00:00:09 GMT"}
HINTS = {
    "seconds": (Error(429, headers={"Retry-After": "1.5"}), 1500),
    "milliseconds": (Error(429, headers={"retry-after-ms": "250", "retry-after": "1"}), 250),
    "date": (Error(429, headers=DATES), 9000),
    "retry-info": (error(429, "x", details=[{"retryDelay": "38s"}]), 38_000),
    "field": (error(429, "x", resets_in_seconds=7), 7000),
    "prose": (error(429, "Please try again in 1m2.5s."), 62_500),
    "nonsense": (Error(429, headers={"retry-after": "NaN"}), None),
}


@every_client
@pytest.mark.parametrize(("step", "wait_ms"), HINTS.values(), ids=HINTS)
def test_a_throttle_with_a_hint(client, step, wait_ms):
    failure = failure_of(client, step)
    assert (failure.code, failure.retry_after_ms) == ("RATE_LIMIT", wait_ms)


@every_client
def test_the_message_and_request_id_are_the_providers(client):
    failure = failure_of(client, error(500, "it broke", {"x-request-id": "req-1"}))
    assert (failure.message, failure.request_id) == ("it broke", "req-1")


@every_client
def test_a_reset(client):
    assert failure_of(client, Reset()).code == "TRANSPORT"


@every_client
def test_a_timeout(client):
    step = Hang(after="one" if client.stream else None)
    assert failure_of(client, step, timeout=0.05).code == "TIMEOUT"


@every_client
def test_a_cut_body(client):
    assert failure_of(client, Cut(after="one two")).code == "STREAM_CLOSED"


@every_streaming_client
@pytest.mark.parametrize(
    ("step", "code"),
    [
        (StreamError(529, after="one"), "SERVER"),
        (StreamError(429, "Too many requests"), "RATE_LIMIT"),
        (StreamError(400, "Output blocked by content filtering policy", "one"), "INVALID_REQUEST"),
        (StreamError(500, "Your input exceeds the context window"), "CONTEXT_WINDOW_EXCEEDED"),
    ],
    ids=["overloaded", "throttled", "filtered", "overflow"],
)
def test_an_error_inside_a_200_stream(client, step, code):
    assert failure_of(client, step).code == code


@every_client
def test_a_base_url_with_a_wrong_scheme_is_not_a_model_failure(client):
    with pytest.raises(Exception, match=r"(?i)connection|protocol|htp://") as raised:
        client.run("htp://127.0.0.1")
    assert classify(raised.value) is None


@for_each(client for client in LITELLM_CLIENTS if client.stream)
def test_litellm_notices_a_stream_that_ends_early(client):
    assert failure_of(client, EarlyEnd(after="one")).code == "STREAM_CLOSED"


@pytest.mark.litellm
@pytest.mark.parametrize(
    ("name", "message", "code"),
    [
        ("ContextWindowExceededError", "x", "CONTEXT_WINDOW_EXCEEDED"),
        ("RateLimitError", "Insufficient balance", "QUOTA"),
        ("APIConnectionError", "x", "TRANSPORT"),
        ("APIConnectionError", "model 'm' not found", "MODEL_NOT_FOUND"),
        ("Timeout", "x", "TIMEOUT"),
    ],
)
def test_an_error_that_litellm_raises_by_itself(name, message, code):
    error_class = getattr(offline_litellm(), name)
    assert classify(error_class(message=message, model="m", llm_provider="p")).code == code
