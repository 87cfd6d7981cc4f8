"""Fallbacks through the HTTP client, with two providers on loopback."""

import asyncio
import json

import httpx2
import openai
import pytest

from dsh_lifeline import http_client
from support.embedding import Retries
from support.wire import faults
from support.wire.agents import KEY, SDKS, Run
from support.wire.clients import HELLO, Stack
from support.wire.matrix import is_right
from support.wire.server import ANSWER, WireServer

SPARE_KEY = "plum-tractor-vienna"
DOWN, SPENT = faults.status(503), faults.status(402, "Insufficient balance")


@pytest.fixture
def primary():
    with WireServer() as server:
        yield server


@pytest.fixture
def spare():
    with WireServer() as server:
        yield server


def fallback_at(server, path="/v1", **more):
    return [{"model": "spare", "base_url": server.url + path, "api_key": SPARE_KEY, **more}]


def test_a_primary_that_stays_down_costs_one_wait_in_fifty_steps(primary, spare):
    primary.steps = [DOWN] * 100
    stack = Stack(primary, fallbacks=fallback_at(spare))
    clock = stack.retries.clock
    for _ in range(50):
        assert stack.read() == ANSWER
        clock.advance(2000)
    assert (clock.monotonic_ms(), len(spare.requests)) == (30_000 + 50 * 2000, 50)
    assert len(primary.requests) <= 5 + 7


def test_a_spent_quota_costs_no_wait_and_traffic_returns_to_the_primary(primary, spare):
    primary.steps = [SPENT]
    stack = Stack(primary, fallbacks=fallback_at(spare))
    stack.ask(), stack.ask()
    assert (stack.retries.clock.monotonic_ms(), len(spare.requests)) == (0, 2)
    stack.retries.clock.advance(1000)
    stack.ask(), stack.ask()
    assert [each["body"]["model"] for each in primary.requests] == ["m"] * 3
    assert (len(spare.requests), stack.packed.written()) == (2, [])


@pytest.mark.parametrize("back", ["primary", "spare"])
def test_when_both_are_down_either_may_come_back(primary, spare, back):
    primary.steps = [DOWN] * (9 if back == "primary" else 99)
    spare.steps = [faults.reset] * (9 if back == "spare" else 99)
    assert Stack(primary, fallbacks=fallback_at(spare)).read() == ANSWER
    assert len({"primary": primary, "spare": spare}[back].requests) == 10


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("agent", SDKS, ids=lambda agent: agent.wire.name)
@pytest.mark.parametrize("path", ["/api", "/api/v1/"])
def test_each_format_goes_to_the_fallback_with_only_its_own_key(
    primary, spare, agent, is_streamed, path
):
    primary.steps = [SPENT]
    reconnect = Retries(fallbacks=fallback_at(spare, path)).reconnect
    extras = {"headers": {"x-team-pass": KEY}, "cookies": {"sid": KEY}}
    extras["params"] = {"sig": KEY, "alt": "sse"}
    run = Run(primary.url, http_client(reconnect, **extras), is_streamed)
    agent.run(run)
    assert is_right(run)
    assert KEY not in json.dumps(spare.requests)
    sent = spare.requests[0]
    name, value = {
        "messages": ("x-api-key", SPARE_KEY),
        "gemini": ("x-goog-api-key", SPARE_KEY),
    }.get(agent.wire.name, ("authorization", f"Bearer {SPARE_KEY}"))
    assert sent["headers"][name] == value
    assert sent["body"].get("model") == "spare" or "/models/spare:" in sent["path"]
    assert (sent["path"][:5], sent["path"].count("/v1") <= 1) == ("/api/", True)
    assert sent["body"] | {"model": 0} == primary.requests[0]["body"] | {"model": 0}


def test_without_a_key_another_host_gets_none_and_the_same_host_the_primarys(primary, spare):
    primary.steps, spare.steps = [SPENT], [faults.status(401)]
    Stack(primary, fallbacks=[*fallback_at(spare, api_key=None), "smaller"]).ask()
    assert "authorization" not in spare.requests[0]["headers"]
    last = primary.requests[-1]
    assert (last["body"]["model"], last["headers"]["authorization"]) == ("smaller", f"Bearer {KEY}")


def test_a_key_may_come_from_a_variable(primary, spare, monkeypatch):
    monkeypatch.setenv("SPARE", SPARE_KEY)
    primary.steps = [SPENT]
    Stack(primary, fallbacks=fallback_at(spare, api_key=None, api_key_env="SPARE")).ask()
    assert spare.requests[0]["headers"]["authorization"] == f"Bearer {SPARE_KEY}"


@pytest.mark.parametrize(
    "fault",
    [
        {"api_key_env": "UNSET"},
        {"api_key_env": "QUOTED"},
        {"provider": "spare"},
        {"base_url": "http://127.0.0.256/v1"},
    ],
)
def test_an_unusable_fallback_is_reported_once_and_skipped(
    primary, spare, fault, monkeypatch, caplog
):
    monkeypatch.setenv("QUOTED", f"\u201c{SPARE_KEY}\u201d")
    stack = Stack(primary, fallbacks=[{"model": "odd", **fault}, *fallback_at(spare)])
    stack.ask()
    primary.steps = [SPENT]
    stack.ask()
    assert (len(primary.requests), len(spare.requests)) == (2, 1)
    assert caplog.text.count("the fallback odd is skipped") == 1


def test_a_base_url_that_ends_in_models_names_no_model(primary, spare):
    primary.steps = [SPENT]
    Stack(primary, fallbacks=fallback_at(spare, "/models")).ask()
    assert spare.requests[0]["path"] == "/models/chat/completions"


def test_an_azure_fallback_gets_the_api_version_and_its_key_as_azure_takes_it(primary, spare):
    primary.steps = [SPENT]
    http = Stack(primary, fallbacks=fallback_at(spare, "/openai/deployments/spare")).http
    azure = {"azure_endpoint": primary.url, "api_version": "2024-10-21", "api_key": KEY}
    client = openai.AzureOpenAI(**azure, http_client=http)
    client.chat.completions.create(model="m", messages=HELLO)
    [sent] = spare.requests
    assert sent["path"] == "/openai/deployments/spare/chat/completions?api-version=2024-10-21"
    assert (sent["headers"]["api-key"], KEY in str(sent)) == (SPARE_KEY, False)


def test_a_fallback_can_neither_redirect_nor_set_a_cookie(primary, spare):
    with WireServer() as elsewhere:
        moved = {"location": f"{elsewhere.url}/v1/messages", "set-cookie": "a=b"}
        primary.steps, spare.steps = [SPENT], [lambda asked: asked.reply(307, b"", moved)]
        stack = Stack(primary, fallbacks=fallback_at(spare))
        with pytest.raises(openai.APIStatusError):
            stack.ask()
    assert (elsewhere.requests, list(stack.http.cookies)) == ([], [])


def test_a_fallback_takes_its_own_way_and_not_the_primarys_proxy(primary, spare):
    with WireServer(SPENT) as proxy:
        reconnect = Retries(fallbacks=fallback_at(spare)).reconnect
        http = http_client(reconnect, mounts={primary.url: httpx2.HTTPTransport(proxy=proxy.url)})
        http.post(f"{primary.url}/v1/chat/completions", json={"model": "m", "messages": HELLO})
    assert [len(each.requests) for each in (proxy, primary, spare)] == [1, 0, 1]


def test_embeddings_never_go_to_another_model(primary, spare):
    primary.steps = [DOWN] * 8
    Stack(primary, fallbacks=fallback_at(spare)).openai.embeddings.create(model="m", input="Hi")
    assert spare.requests == []


def test_the_capsule_has_the_model_of_each_attempt_and_neither_key(primary, spare, caplog):
    primary.steps, spare.steps = [SPENT], [faults.status(401, f"{SPARE_KEY} will not do")]
    stack = Stack(primary, fallbacks=fallback_at(spare))
    with pytest.raises(openai.AuthenticationError):
        stack.ask()
    [capsule] = stack.on_disk()
    assert [each["target"]["model"] for each in capsule["retries.json"]["attempts"]] == [
        "m",
        "spare",
    ]
    assert SPARE_KEY not in json.dumps(capsule) + caplog.text + repr(stack.reconnect.settings)


def test_cancellation_during_a_switch_hangs_up_and_sends_no_more(primary, spare):
    async def cancel(stack):
        async with stack.async_openai() as client:
            task = asyncio.create_task(client.chat.completions.create(model="m", messages=HELLO))
            await asyncio.to_thread(spare.arrived.acquire)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert await asyncio.to_thread(spare.hung_up.acquire, timeout=20)

    primary.steps, spare.steps = [faults.status(503, retry_after="99")], [faults.silence]
    stack = Stack(primary, fallbacks=fallback_at(spare))
    asyncio.run(cancel(stack))
    assert (len(primary.requests), stack.retries.is_at_rest()) == (1, True)
