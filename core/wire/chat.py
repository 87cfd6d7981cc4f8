"""OpenAI's chat completions, which most other servers speak too."""

import re
from collections.abc import Iterator
from typing import Any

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

# Finish reasons by which OpenRouter, Z.ai, DeepSeek and vLLM say that generation broke off.
_BROKE_OFF = ("error", "network_error", "insufficient_system_resource", "abort")


def _error_in(body: Json) -> object:
    if error := error_member(body):
        return error
    for choice in objects(body.get("choices")):
        if choice.get("error"):
            return choice["error"]
        if (reason := choice.get("finish_reason")) in _BROKE_OFF:
            return {"type": "server_error", "message": f"The reply broke off with {reason!r}"}
    return None


def _is_reply(body: Json) -> bool:
    choices = body.get("choices")
    ended = (each.get("message") or each.get("finish_reason") for each in objects(choices))
    return isinstance(choices, list) and all(ended)


def _only_text(event: Any) -> object:
    [choice] = event["choices"]
    delta = choice["delta"]
    if choice.get("finish_reason") or delta.get("tool_calls") or delta.get("function_call"):
        return None
    return delta.get("content") or delta.get("reasoning_content")


def _read_event(event: Json, progress: Progress) -> None:
    for choice in objects(event.get("choices")):
        index, delta = choice.get("index"), as_object(choice.get("delta"))
        progress.begin(index)
        if delta.get("content"):
            progress.add_content(delta["content"], index)
        elif any(value for key, value in delta.items() if key != "role"):
            progress.add_content(delta.get("reasoning_content") or delta.get("reasoning"), index)
        for call in (*objects(delta.get("tool_calls")), {"function": delta.get("function_call")}):
            if function := as_object(call.get("function")):
                name, arguments = function.get("name"), function.get("arguments")
                progress.add_to_call(call.get("index"), name, arguments, index)
        if choice.get("finish_reason"):
            progress.stop(choice["finish_reason"], index)


def _conversation(request: Json) -> Iterator[Item]:
    for message in objects(request.get("messages")):
        role, text = role_of(message), content_text(message.get("content"))
        if role in ("tool", "function"):
            yield LoggedResult(
                as_text(message.get("tool_call_id") or message.get("name")), False, text
            )
            continue
        yield Message(role, text)
        older_form = objects([message.get("function_call")])
        for call in (*objects(message.get("tool_calls")), *older_form):
            tool = as_object(call.get("function") or call.get("custom") or call)
            name = plain_text(tool.get("name"))
            arguments = tool.get("arguments", tool.get("input"))
            yield Call(plain_text(call.get("id")) or name, name, arguments)


CHAT = WireFormat(
    "chat completion",
    re.compile(r"/chat/completions/?\Z"),
    is_request=lambda body: isinstance(body.get("messages"), list),
    is_reply=_is_reply,
    error_in=_error_in,
    conversation=_conversation,
    read_event=_read_event,
    only_text=_only_text,
    endpoint="/chat/completions",
    ends_with_done=True,
)
