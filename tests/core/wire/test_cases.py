"""The verdict on replies that real servers send. None is a reply that counts."""

import json

import pytest

from dsh_lifeline.core.wire.chat import CHAT
from dsh_lifeline.core.wire.checks import BodyCheck, StreamCheck
from dsh_lifeline.core.wire.embeddings import EMBEDDINGS, GEMINI_EMBEDDINGS
from dsh_lifeline.core.wire.gemini import GEMINI
from dsh_lifeline.core.wire.messages import MESSAGES
from dsh_lifeline.core.wire.requests import model_request
from dsh_lifeline.core.wire.responses import RESPONSES
from dsh_lifeline.core.wire.verdict import rejected
from support.wire import formats
from support.wire.formats import DONE, Calls, Says, frame

chunk = formats.CHAT.chunk
HI, STOP = chunk({"content": "Hi"}), chunk({}, "stop")
CALL = formats.CHAT.stream(Calls("add", {"a": 1, "b": 2}))
SAID = formats.MESSAGES.stream(Says("Hi there"))
USE = formats.MESSAGES.stream(Calls("add", {"a": 1, "b": 2}))
RESPONSE = formats.RESPONSES.stream(Says("Hi there"))
OVERFLOW = {"error": {"code": "context_length_exceeded", "message": "too many tokens"}}


def verdict(check, content):
    check.feed(content)
    if not check.is_over:
        check.end()
    return check.rejection and rejected(check.rejection, {}, 0).code


def choice(finish, content="Hi"):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish}]}


def whole_call(name, arguments):
    return chunk({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]})


@pytest.mark.parametrize(
    ("wire", "body", "code"),
    [
        (CHAT, choice("stop", ""), None),
        (CHAT, choice("length"), None),
        (CHAT, choice("content_filter", None), None),
        (CHAT, choice(None) | {"error": None}, None),
        (CHAT, {"choices": []}, None),
        (CHAT, {"choices": [{"finish_reason": "content_filter"}]}, None),
        (MESSAGES, {"content": None, "stop_reason": "end_turn"}, None),
        (RESPONSES, {"status": "incomplete", "output": None}, None),
        (CHAT, choice("stop", '{"error": "invalid api key"}'), None),
        (CHAT, choice("error"), "SERVER"),
        (CHAT, choice("network_error"), "TRANSPORT"),
        (CHAT, choice("insufficient_system_resource"), "SERVER"),
        (CHAT, {"choices": [{"error": {"code": 429, "message": "Slow down"}}]}, "RATE_LIMIT"),
        (CHAT, {"choices": [{"message": None}]}, "SERVER"),
        (CHAT, OVERFLOW, "CONTEXT_WINDOW_EXCEEDED"),
        (CHAT, {"error": "Invalid API key"}, "AUTH"),
        (CHAT, {"object": "error", "message": "Overloaded", "code": 503}, "SERVER"),
        (CHAT, {"choices": None, "base_resp": {"status_msg": "insufficient balance"}}, "QUOTA"),
        (CHAT, {}, "SERVER"),
        (CHAT, None, "SERVER"),
        (CHAT, b"", "EMPTY_RESPONSE"),
        (CHAT, b"\n \n" + json.dumps(choice("stop")).encode(), None),
        (CHAT, json.dumps(choice("stop", "invalid api key")).encode()[:-30], "STREAM_CLOSED"),
        (CHAT, chunk({"content": "invalid api key"}), "SERVER"),
        (RESPONSES, {"status": "incomplete", "output": []}, None),
        (RESPONSES, {"status": "queued", "output": []}, None),
        (RESPONSES, {"status": "failed", "output": []}, "SERVER"),
        (RESPONSES, {"status": "failed", "output": [], **OVERFLOW}, "CONTEXT_WINDOW_EXCEEDED"),
        (MESSAGES, {"content": [], "stop_reason": "refusal"}, None),
        (MESSAGES, formats.MESSAGES.error(), "SERVER"),
        (GEMINI, {"promptFeedback": {"blockReason": "SAFETY"}}, None),
        (GEMINI, {"candidates": [{"finishReason": "MAX_TOKENS"}]}, None),
        (EMBEDDINGS, {"embeddings": [{"values": [1]}]}, None),
        (EMBEDDINGS, {"data": None}, "SERVER"),
    ],
)
def test_a_body(wire, body, code):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    assert verdict(BodyCheck(wire), content) == code


@pytest.mark.parametrize(
    ("wire", "frames", "code"),
    [
        (CHAT, [HI, STOP], None),
        (CHAT, [HI, DONE], None),
        (CHAT, [HI, DONE.strip()], None),
        (CHAT, [b"\xef\xbb\xbf", HI.replace(b"data: ", b"data:"), STOP.strip()], None),
        (CHAT, [STOP, DONE], None),
        (CHAT, [HI, chunk({}, "length"), frame({"choices": [], "usage": {}}), DONE], None),
        (CHAT, [HI, STOP, chunk({}), DONE, b"anything\n\n"], None),
        (CHAT, [HI, b"data: \n\n", b"event: ping\ndata: ok\n\n", b"retry: 5\n\n", STOP], None),
        (CHAT, [chunk({"refusal": "No."}), STOP], None),
        (CHAT, [HI, chunk({}, "")], "STREAM_CLOSED"),
        (CHAT, [HI, chunk({"content": "Ho"}, index=1), chunk({}, "stop", 2)], None),
        (CHAT, [HI, STOP, chunk({"provider_fields": {"cost": 1}})], None),
        (CHAT, [HI, b'error: {"code": 500, "message": "failed"}\n\n', DONE], "SERVER"),
        (CHAT, [CALL.content[0], DONE], "STREAM_CLOSED"),
        (CHAT, [CALL.content[0], *CALL.closing], None),
        (CHAT, [*CALL.first_half, *CALL.closing], "STREAM_CLOSED"),
        (CHAT, [whole_call("a", '{"a": {"b": "}"}'), STOP], "STREAM_CLOSED"),
        (CHAT, [whole_call("a", "{'a': 1,}"), STOP], None),
        (CHAT, [chunk({"function_call": {"name": "a", "arguments": "{"}}), DONE], "STREAM_CLOSED"),
        (CHAT, [*CALL.content, DONE], None),
        (CHAT, [whole_call("a", "{}"), whole_call("b", "{}"), DONE], None),
        (CHAT, [*CALL.first_half, DONE], "STREAM_CLOSED"),
        (CHAT, [*CALL.first_half, chunk({}, "length"), DONE], None),
        (CHAT, [DONE], "EMPTY_RESPONSE"),
        (CHAT, [HI, chunk({}, "error"), DONE], "SERVER"),
        (CHAT, [frame(OVERFLOW), DONE], "CONTEXT_WINDOW_EXCEEDED"),
        (CHAT, [json.dumps(OVERFLOW).encode()], "CONTEXT_WINDOW_EXCEEDED"),
        (CHAT, [HI, b"event: error\ndata: Rate limit reached\n\n", DONE], "RATE_LIMIT"),
        (CHAT, [json.dumps(choice("stop", "invalid api key")).encode()], "SERVER"),
        (RESPONSES, [*RESPONSE.frames, DONE], None),
        (RESPONSES, [*RESPONSE.first_half, frame({"type": "response.incomplete"})], None),
        (RESPONSES, [*RESPONSE.frames[:-1], DONE], "STREAM_CLOSED"),
        (MESSAGES, SAID.frames[:-1], None),
        (MESSAGES, [*SAID.frames[:-2], SAID.closing[-1]], None),
        (MESSAGES, [*USE.opening, *USE.closing[::2]], None),
        (MESSAGES, [*SAID.first_half, SAID.closing[-1]], "STREAM_CLOSED"),
        (MESSAGES, [*USE.opening, USE.closing[-1]], "STREAM_CLOSED"),
        (MESSAGES, [*USE.first_half, *USE.closing], "STREAM_CLOSED"),
        (MESSAGES, [*USE.first_half, USE.closing[-1]], "STREAM_CLOSED"),
        (MESSAGES, SAID.frames[:-2], "STREAM_CLOSED"),
        (GEMINI, [frame({"promptFeedback": {"blockReason": "OTHER"}})], None),
        (GEMINI, [frame({"candidates": [{"finishReason": "SAFETY"}]})], None),
        (GEMINI, [frame({"usageMetadata": {}})], "EMPTY_RESPONSE"),
    ],
)
def test_a_stream(wire, frames, code):
    assert verdict(StreamCheck(wire, is_live=False), b"".join(frames)) == code


@pytest.mark.parametrize(
    ("target", "body", "expected"),
    [
        ("/chat/completions", {"messages": [], "stream": True}, (CHAT, None, True)),
        ("/openai/deployments/d/chat/completions?v=1", {"messages": []}, (CHAT, "d", False)),
        ("/v1/responses", {"prompt": {"id": "p"}}, (RESPONSES, None, False)),
        ("/v1/messages?beta=true", {"messages": [], "model": "m"}, (MESSAGES, "m", False)),
        (
            "/v1/projects/p/publishers/anthropic/models/m:streamRawPredict",
            {"messages": [], "anthropic_version": "v", "stream": True},
            (MESSAGES, "m", True),
        ),
        ("/v1beta/models/m:streamGenerateContent?alt=sse", {"contents": []}, (GEMINI, "m", True)),
        ("/v1beta/models/m:batchEmbedContents", {"requests": []}, (GEMINI_EMBEDDINGS, "m", False)),
        ("/v1beta/models/m:countTokens", {"contents": []}, None),
        ("/v1beta/models/m:batchGenerateContent", {"contents": []}, None),
        ("/api/notes/embeddings", {"content": "remember this"}, None),
        ("/v1/chat/completions/c1", {"messages": []}, None),
    ],
)
def test_a_request(target, body, expected):
    asked = model_request(target, json.dumps(body).encode())
    assert (asked and (asked.format, asked.model, asked.is_streamed)) == expected


@pytest.mark.parametrize(
    ("ending", "code"),
    [([], "STREAM_CLOSED"), ([DONE], "STREAM_CLOSED"), ([chunk({}, "stop", 1)], None)],
)
def test_each_of_several_choices_must_stop(ending, code):
    frames = [HI, chunk({"role": "assistant"}, index=1), STOP, *ending]
    assert verdict(StreamCheck(CHAT, is_live=False, has_choices=True), b"".join(frames)) == code
