"""A model request and its partial reply, as the events of a capsule's timeline (WIRE-10)."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..capsule.excerpt import whole_tokens
from ..capsule.target import Target
from ..events import (
    LoggedResult,
    assistant_attempt,
    assistant_message,
    is_request,
    request_header,
    system_message,
    tool_call,
    tool_result,
    user_message,
)
from ..json_codec import as_object, as_text, loads
from .format import Call, Item, Json, Message, WireFormat, objects
from .progress import Progress

Event = dict[str, Any]

LEFT_OUT = "[left out]"

_TOLD_APART = frozenset(
    {"model", "messages", "system", "input", "instructions", "tools", "functions"}
    | {"contents", "systemInstruction", "system_instruction", "content", "requests"}
)
# Other texts among the parameters may be a user's name, a token or a whole file.
_PUBLIC_TEXTS = frozenset(
    {"type", "mode", "effort", "summary", "verbosity", "truncation", "tool_choice", "service_tier"}
    | {"reasoning_effort", "encoding_format", "responseMimeType", "thinkingLevel", "taskType"}
)
_PARAMETER_DEPTH = 3


def request_events(
    wire: WireFormat, content: bytes, target: Target, turn: int | None
) -> list[Event]:
    body = as_object(loads(content))
    events = conversation_events(wire.conversation(body), turn)
    parameters = {key: value for key, value in body.items() if key not in _TOLD_APART}
    config = {**_public(parameters, _PARAMETER_DEPTH), "provider": target.route}
    return [*events, request_header(turn, config | {"model": target.model}, _tool_names(body))]


def conversation_events(conversation: Iterable[Item], turn: int | None) -> list[Event]:
    """The turn's request is the user's last message. The others are marked as history."""
    events = [_event(item, turn) for item in _merged(conversation)]
    for earlier in list(filter(is_request, events))[:-1]:
        earlier["data"]["source"] = {"kind": "history"}
    return events


def secret_parameters(content: bytes, is_secret_name: Callable[[str], object]) -> Iterator[str]:
    """A request may carry further credentials, such as those of an MCP server."""
    body = as_object(loads(content))
    pending = [(key, body[key]) for key in body.keys() - (_TOLD_APART - {"tools"})]
    while pending:
        name, value = pending.pop()
        if isinstance(value, str) and is_secret_name(name):
            yield value
        pending += (item for each in (as_object(value), *objects(value)) for item in each.items())


def partial_reply_events(progress: Progress, turn: int | None) -> list[Event]:
    """Half a secret would escape redaction, so each text ends with a whole token."""
    calls = [
        {"name": call.name, "arguments": whole_tokens(bytes(call.arguments))}
        for call in progress.calls.values()
    ]
    text = whole_tokens(bytes(progress.text))
    return [assistant_attempt(turn, text, calls)] if text or calls else []


def _merged(conversation: Iterable[Item]) -> list[Item]:
    """The parts of one message make one event, and an empty message none."""
    groups: list[list[Any]] = []
    for item in conversation:
        if isinstance(item, Message) and not item.text:
            continue
        last = groups[-1][0] if groups else None
        if isinstance(item, Message) and isinstance(last, Message) and last.role == item.role:
            groups[-1].append(item)
        else:
            groups.append([item])
    return [
        Message(first.role, "\n".join(each.text for each in (first, *rest))) if rest else first
        for first, *rest in groups
    ]


def _event(item: Item, turn: int | None) -> Event:
    match item:
        case Call(call_id, name, arguments):
            return tool_call(turn, call_id, name, arguments)
        case LoggedResult():
            return tool_result(turn, item)
        case Message("system", text):
            return system_message(turn, text)
        case Message("assistant", text):
            return assistant_message(turn, text)
        case _:
            return user_message(turn, item.text)


def _public(fields: Json, depth_left: int) -> dict[str, Any]:
    def shown(key: str, value: object) -> object:
        if isinstance(value, dict) and depth_left > 1:
            return _public(value, depth_left - 1)
        is_public = isinstance(value, str) and key in _PUBLIC_TEXTS
        return value if is_public or isinstance(value, int | float | None) else LEFT_OUT

    return {key: shown(key, value) for key, value in fields.items()}


def _tool_names(body: Json) -> list[str]:
    def names(tool: Json) -> Iterator[object]:
        declared = objects(tool.get("functionDeclarations") or tool.get("function_declarations"))
        for each in declared or [as_object(tool.get("function")) or tool]:
            yield each.get("name") or each.get("type") or next(iter(each), None)

    tools = objects(body.get("tools")) + objects(body.get("functions"))
    return [name for tool in tools for name in map(as_text, names(tool)) if name]
