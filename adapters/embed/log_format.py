"""Typed events in the shape of DSH's session log, which is what a capsule's timeline holds."""

from typing import Any

from . import events


def logged(event: object, turn: int | None) -> dict[str, Any]:
    data: dict[str, Any]
    match event:
        case events.UserMessage(text):
            kind, data = "user/message", {"message": _message("user", text)}
        case events.AssistantMessage(text):
            kind, data = "assistant/message", {"message": _message("assistant", text)}
        case events.ToolCall(call_id, name, arguments):
            kind, data = "tool/call", {"callId": call_id, "name": name, "arguments": arguments}
        case events.ToolResult(call_id, text, is_error):
            message = {**_message("tool", text), "toolCallId": call_id, "isError": bool(is_error)}
            kind, data = "tool/result", {"message": message}
        case _:
            raise TypeError(f"an event is a dict or a typed event, not {type(event).__name__}")
    if turn is not None:
        data["turn"] = turn
    return {"type": kind, "data": data}


def _message(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "content": [{"type": "text", "text": text}]}
