"""Anthropic's messages, also as Vertex AI serves them."""

import re
from collections.abc import Iterator

from ..events import LoggedResult
from ..json_codec import as_object, as_text, plain_text
from .format import (
    Call,
    Item,
    Json,
    Message,
    WireFormat,
    content_text,
    error_member,
    objects,
    role_of,
)
from .progress import Progress

_FILLED_BY_DELTAS = ("text", "thinking", "tool_use", "server_tool_use")


def _read_event(event: Json, progress: Progress) -> None:
    delta = as_object(event.get("delta"))
    match event.get("type"):
        case "content_block_delta" if any(v for key, v in delta.items() if key != "type"):
            progress.add_content(delta.get("text") or delta.get("thinking"))
            if "partial_json" in delta:
                progress.add_to_call(event.get("index"), None, delta["partial_json"])
        case "message_start":
            progress.begin()
        case "content_block_start":
            block, progress.is_in_a_block = as_object(event.get("content_block")), True
            if block.get("name"):
                progress.add_to_call(event.get("index"), block["name"], None)
            if block.get("text") or block.get("type") not in _FILLED_BY_DELTAS:
                progress.add_content(block.get("text"))
        case "content_block_stop":
            progress.is_in_a_block = False
            for call in progress.calls.values():
                call.arguments = call.arguments or bytearray(b"{}")  # a tool may take none
        case "message_delta" if delta.get("stop_reason"):
            progress.stop(delta["stop_reason"])
        case "message_stop":
            progress.has_last_event = True


def _conversation(request: Json) -> Iterator[Item]:
    yield Message("system", content_text(request.get("system")))
    for message in objects(request.get("messages")):
        content = message.get("content")
        yield Message(role_of(message), as_text(content) or "")
        for block in objects(content):
            kind = as_text(block.get("type")) or ""
            if kind.endswith("tool_use"):
                name = plain_text(block.get("name"))
                yield Call(plain_text(block.get("id")), name, block.get("input"))
            elif kind.endswith("tool_result"):
                text, is_error = content_text(block.get("content")), block.get("is_error") is True
                yield LoggedResult(as_text(block.get("tool_use_id")), is_error, text)
            else:
                yield Message(role_of(message), content_text(block))


MESSAGES = WireFormat(
    "message",
    re.compile(r"/messages/?\Z|/publishers/anthropic/models/[^/]+:(?:streamR|r)awPredict\Z"),
    is_request=lambda body: (
        isinstance(body.get("messages"), list) and ("model" in body or "anthropic_version" in body)
    ),
    is_reply=lambda body: isinstance(body.get("content"), list) or bool(body.get("stop_reason")),
    error_in=error_member,
    conversation=_conversation,
    endpoint="/v1/messages",
    key_header="x-api-key: ",
    read_event=_read_event,
    only_text=lambda event: event["type"] == "content_block_delta" and event["delta"].get("text"),
)
