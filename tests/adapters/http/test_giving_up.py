"""What the caller gets when a request fails for good, and that nothing retries it further."""

import asyncio

import anthropic
import openai
import pytest
from google.genai import errors as genai_errors

from dsh_lifeline import Failure, classify
from support.embedding import Retries
from support.wire import faults
from support.wire.agents import KEY, Run
from support.wire.clients import HELLO, Stack
from support.wire.server import ANSWER, WireServer


@pytest.fixture(autouse=True)
def sdks_do_not_sleep(monkeypatch):
    for sdk in (openai, anthropic):
        monkeypatch.setattr(sdk._base_client, "INITIAL_RETRY_DELAY", 0.001)


@pytest.mark.parametrize(
    ("fault", "kind", "code"),
    [
        (faults.status(503), "InternalServerError", "SERVER"),
        (faults.status(429), "RateLimitError", "RATE_LIMIT"),
        (faults.reset, "APIConnectionError", "TRANSPORT"),
        (faults.web_page, "InternalServerError", "SERVER"),
        (faults.stalls_before_content, "APITimeoutError", "TIMEOUT"),
    ],
)
@pytest.mark.parametrize("sdk", [openai, anthropic])
def test_the_sdk_raises_its_usual_error_and_adds_no_try(sdk, fault, kind, code, caplog):
    with WireServer(*[fault] * 20) as server:
        stack = Stack(server, max_retries=2, progress_timeout_ms=50)
        create = stack.anthropic.messages.create
        if sdk is openai:
            create = stack.openai.chat.completions.create
        with pytest.raises(getattr(sdk, kind)) as raised:
            create(model="m", messages=HELLO, max_tokens=9, stream=True)
    assert len(server.requests) == 3
    assert classify(raised.value).code == code
    assert len(stack.on_disk()) == 1
    [line] = [line for line in caplog.messages if "gave up" in line]
    assert f"gave up after 2 retries: {code} has used up maxRetries of 2" in line
    assert line.endswith(f"; see {stack.packed.capsules.paths[0]}")


def test_an_async_sdk_adds_no_try_to_a_network_error():
    async def ask(client):
        with pytest.raises(openai.APIConnectionError):
            await client.chat.completions.create(model="m", messages=HELLO)

    async def ask_at_once(client):
        async with client:
            await asyncio.gather(*(ask(client) for _ in range(3)))

    with WireServer(*[faults.reset] * 30) as server:
        asyncio.run(ask_at_once(Stack(server, max_retries=1).async_openai()))
    assert len(server.requests) == 6


def test_the_caller_may_send_the_same_request_again():
    with WireServer(faults.reset) as server:
        stack = Stack(server, max_retries=0)
        with pytest.raises(openai.APIConnectionError):
            stack.ask()
        assert stack.ask().choices[0].message.content == ANSWER


@pytest.mark.parametrize("fault", [faults.status(503), faults.reset, faults.web_page])
@pytest.mark.parametrize("is_the_same", [True, False])
def test_an_outer_reconnect_does_not_start_over(fault, is_the_same):
    with WireServer(*[fault] * 20) as server:
        stack = Stack(server, max_retries=1)
        outer = stack.reconnect if is_the_same else Retries(max_retries=3).reconnect
        with pytest.raises(openai.APIError):
            outer(stack.ask)()
    assert len(server.requests) == 2


def test_an_outer_block_may_start_over_after_a_live_stream_has_failed():
    with WireServer(faults.ends_after_content) as server:
        stack = Stack(server)
        assert stack.reconnect(stack.read)() == ANSWER


@pytest.mark.parametrize(
    "fault", [faults.web_page, faults.error_object, faults.ends_after_content, faults.torn_frame]
)
def test_five_unusable_replies_end_the_request(fault):
    with WireServer(*[fault] * 9) as server, pytest.raises(openai.APIStatusError) as raised:
        Stack(server, streams="buffered").ask(stream=fault is not faults.error_object)
    assert len(server.requests) == 5
    assert "5 unusable replies in a row, each of which may be billed" in raised.value.message


@pytest.mark.parametrize(
    "steps",
    [
        [faults.error_before_content] * 12,
        [faults.cut_before_content] * 12,
        [*[faults.web_page] * 4, faults.status(503), *[faults.web_page] * 4],
    ],
)
def test_replies_that_cost_nothing_do_not_count_as_billed(steps):
    with WireServer(*steps) as server:
        assert Stack(server).read() == ANSWER


def test_a_permanent_error_inside_a_200_is_raised_as_what_it_is():
    error = {"code": "context_length_exceeded", "message": "maximum context length is 8192 tokens"}
    server = WireServer(lambda asked: asked.reply(200, {"error": error}))
    with server, pytest.raises(openai.BadRequestError) as raised:
        Stack(server).ask()
    assert (raised.value.code, len(server.requests)) == ("context_length_exceeded", 1)


def test_an_error_status_keeps_its_body_and_its_headers():
    with WireServer(faults.status(401, "Bad key")) as server:
        stack = Stack(server)
        with pytest.raises(openai.AuthenticationError) as raised:
            stack.ask()
    assert (raised.value.body["message"], raised.value.request_id) == ("Bad key", "req-1")


def test_a_live_stream_raises_the_providers_own_error():
    with WireServer(faults.error_after_content) as server:
        stack = Stack(server)
        stream = stack.anthropic.messages.create(
            model="m", messages=HELLO, max_tokens=9, stream=True
        )
        with pytest.raises(anthropic.APIStatusError, match="overloaded_error"):
            list(stream)
        assert len(stack.on_disk()) == 1


def test_gemini_raises_its_own_error():
    with WireServer(*[faults.blank_lines] * 9) as server:
        client = Run(server.url, Stack(server).http).genai(is_async=False)
        with pytest.raises(genai_errors.ServerError, match="The reply is blank"):
            client.models.generate_content(model="m", contents="Hello")


def test_the_users_classifier_is_asked():
    def classifier(error):
        return Failure("SERVER") if error.response.status_code == 418 else None

    with WireServer(faults.status(418)) as server:
        assert Stack(server, classifier=classifier).read() == ANSWER


def test_the_key_is_in_no_log_line_or_event(caplog):
    key = "correct-horse-battery"
    with WireServer(*[faults.status(503, f"no route for {key}")] * 2) as server:
        stack = Stack(server, max_retries=1)
        stack.openai.api_key = key
        with pytest.raises(openai.InternalServerError):
            stack.ask()
    assert "no route for" in caplog.text
    assert key not in caplog.text + repr(stack.retries.events)
    assert KEY not in caplog.text
