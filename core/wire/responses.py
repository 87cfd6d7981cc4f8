"""OpenAI's Responses."""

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

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.done")
_WITHOUT_CONTENT = ("response.created", "response.queued", "response.in_progress")
_ARGUMENT_KEYS = ("arguments", "input", "action", "operation")


def _error_in(body: Json) -> object:
    response = as_object(body.get("response")) or body
    has_failed = response.get("status") == "failed" or body.get("type") == "response.failed"
    if body.get("type") == "response.error":
        return error_member(body) or body
    unexplained = {"type": "server_error", "message": "The response has failed"}
    return error_member(body) or error_member(response) or (unexplained if has_failed else None)


def _read_event(event: Json, progress: Progress) -> None:
    kind = as_text(event.get("type")) or ""
    if not kind.startswith("response."):
        return
    progress.begin()
    if kind in _LAST_EVENTS:
        progress.has_last_event = True
        progress.stop()
    elif kind.endswith(".added"):
        item = as_object(event.get("item"))
        if item.get("name"):
            progress.add_to_call(event.get("output_index"), item["name"], None)
    elif kind not in _WITHOUT_CONTENT and event.get("delta") != "":
        progress.add_content(event.get("delta") if kind.endswith("text.delta") else None)
        if kind == "response.function_call_arguments.delta":
            progress.add_to_call(event.get("output_index"), None, event.get("delta"))


def _conversation(request: Json) -> Iterator[Item]:
    yield Message("system", content_text(request.get("instructions")))
    yield Message("user", as_text(request.get("input")) or "")
    for item in objects(request.get("input")):
        kind, call_id = as_text(item.get("type")) or "message", plain_text(item.get("call_id"))
        if kind == "message":
            yield Message(role_of(item), content_text(item.get("content")))
        elif kind.endswith("_call"):
            arguments = next((item[key] for key in _ARGUMENT_KEYS if key in item), None)
            yield Call(call_id, plain_text(item.get("name")) or kind, arguments)
        elif kind.endswith("_call_output"):
            yield LoggedResult(call_id, False, content_text(item.get("output")))


RESPONSES = WireFormat(
    "response",
    re.compile(r"/responses/?\Z"),
    is_request=lambda body: (
        ("model" in body and not body.keys().isdisjoint(("input", "previous_response_id")))
        or "id" in as_object(body.get("prompt"))
    ),
    is_reply=lambda body: (
        isinstance(body.get("output"), list) or body.get("status") == "incomplete"
    ),
    error_in=_error_in,
    conversation=_conversation,
    endpoint="/responses",
    read_event=_read_event,
    only_text=lambda event: event["type"] == "response.output_text.delta" and event["delta"],
)
