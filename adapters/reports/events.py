"""A timeline as a conversation: who said what, and which events are only bookkeeping."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Literal

from attrs import evolve, frozen

from ...core.capsule.lenient import as_time
from ...core.capsule.tool_call import ToolCall, read_call
from ...core.events import BOOKKEEPING_TYPES, EventType, is_request, read_tool_result, text_of
from ...core.json_codec import as_integer, as_object, as_text, plain_text
from ...core.wording import duration
from .text import clipped

Role = Literal["user", "assistant", "tool", "failure", "note", "bookkeeping"]

_GIST_CHARS = 300
_NAME_CHARS = 60
_FAILED_ENDINGS = ("error", "blocked", "interrupted", "aborted")
_QUIET_TYPES = BOOKKEEPING_TYPES | {
    *(EventType.TURN_START, EventType.JOB_SETTLED, EventType.END_OF_SEED),
    *("permission/preset", "sandbox/mode", "approval/policy"),
}


@frozen
class Said:
    role: Role
    speaker: str
    text: str
    call: ToolCall | None = None


@frozen
class EventRow:
    """`number` is its place in the timeline, from 1."""

    number: int
    seq: int | None
    time: int | None
    type: str
    said: Said

    @property
    def gist(self) -> str:
        """On one line."""
        call = self.said.call
        text = f"{call.name} {call.arguments}" if call else self.said.text
        return clipped(" ".join(text[: 4 * _GIST_CHARS].split()), _GIST_CHARS)


def event_rows(events: Sequence[Mapping[str, Any]]) -> Iterator[EventRow]:
    tools: dict[str | None, str] = {}  # by call id
    for number, event in enumerate(events, 1):
        kind = as_text(event.get("type")) or "?"
        said = _said(kind, event, tools)
        if kind in _QUIET_TYPES:
            said = evolve(said, role="bookkeeping")
        seq, time = as_integer(event.get("seq")), as_time(event.get("time"))
        yield EventRow(number, seq, time, kind, said)


def conversation(events: Sequence[Mapping[str, Any]]) -> list[tuple[bool, list[EventRow]]]:
    """Runs of rows, each with whether it is bookkeeping."""
    runs = groupby(event_rows(events), lambda row: row.said.role == "bookkeeping")
    return [(is_bookkeeping, list(rows)) for is_bookkeeping, rows in runs]


def _said(kind: str, event: Mapping[str, Any], tools: dict[str | None, str]) -> Said:
    data = as_object(event.get("data"))
    message = as_object(data.get("message")) or data
    match kind:
        case EventType.TOOL_CALL:
            call = read_call(data)
            tools[as_text(data.get("callId"))] = clipped(call.name, _NAME_CHARS)
            return Said("tool", f"Call {clipped(call.name, _NAME_CHARS)}", call.main, call)
        case EventType.TOOL_RESULT:
            result = read_tool_result(data)
            of = f" of {tools[result.call_id]}" if result.call_id in tools else ""
            if result.is_error or result.exit_code:
                return Said("failure", f"Error{of}", result.text)
            return Said("tool", f"Result{of}", result.text)
        case EventType.USER_MESSAGE if is_request(event):
            return Said("user", "User", text_of(message))
        case EventType.USER_MESSAGE | EventType.SYSTEM_MESSAGE:
            return Said("bookkeeping", "Instructions", text_of(message))
        case EventType.ASSISTANT_MESSAGE:
            text = text_of(message)  # each of its calls is an event too
            return Said("assistant" if text else "bookkeeping", "Assistant", text)
        case EventType.ASSISTANT_ATTEMPT if text := plain_text(data.get("partialText")):
            return Said("assistant", "Assistant, cut off", text)
        case EventType.ASSISTANT_ATTEMPT:
            return Said("bookkeeping", kind, _cause(_failure_of_attempt(data)))
        case EventType.RETRY:
            wait = duration(as_time(data.get("delayMs")) or 0)
            retry = f"retry {plain_text(data.get('retry'))} in {wait}"
            return Said("note", "Model failed", f"{_cause(data.get('failure'))}; {retry}")
        case EventType.TURN_END:
            reason = as_object(data.get("reason"))
            text = ": ".join(filter(None, [_words(reason, "kind"), _cause(reason.get("error"))]))
            is_failed = reason.get("kind") in _FAILED_ENDINGS
            return Said("failure" if is_failed else "note", "Turn ended", text)
        case EventType.REQUEST_HEADER:
            config = as_object(as_object(data.get("header")).get("config"))
            return Said("bookkeeping", kind, _words(config, "provider", "model"))
    return Said("note", kind, plain_text(event.get("data")))


def _failure_of_attempt(data: Mapping[str, Any]) -> object:
    stream = data.get("stream")
    last = as_object(stream[-1]) if isinstance(stream, list) and stream else {}
    return as_object(as_object(last.get("chunk")).get("reason")).get("failure")


def _cause(failure: object) -> str:
    return _words(as_object(failure), "code", "status", "message")


def _words(fields: Mapping[str, Any], *keys: str) -> str:
    return " ".join(filter(None, (plain_text(fields.get(key)) for key in keys)))
