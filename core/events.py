"""The events of a DSH session log, `{type, seq, time, data}`: their names, readers and builders.

A log may hold any JSON, so no reader raises on an unexpected shape.
"""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import frozen

from .json_codec import as_object, as_text


class EventType(StrEnum):
    """The types that we read or write. A log holds others too."""

    ASSISTANT_ATTEMPT = "assistant/attempt"
    ASSISTANT_MESSAGE = "assistant/message"
    DIRECTORY_CHANGE = "working-directory/change"
    END_OF_SEED = "session/end-seed"
    JOB_REGISTERED = "job/registered"
    JOB_SETTLED = "job/settled"
    REQUEST_HEADER = "request/header"
    RETRY = "llm/retry"
    RETRY_STARTED = "llm/retry-started"
    STEP_END = "step/end"
    STEP_START = "step/start"
    SYSTEM_MESSAGE = "system/message"
    TOOL_CALL = "tool/call"
    TOOL_RESULT = "tool/result"
    TURN_END = "turn/end"
    TURN_START = "turn/start"
    USER_MESSAGE = "user/message"


# Pieces of a streamed reply. The whole message follows them.
FRAGMENT_TYPES = frozenset(
    {"assistant/chunk", "text-chunks", "reasoning-chunks", "tool-call-chunks"}
)
# A call that the agent's own program made, together with its result.
SUB_CALL_TYPES = frozenset({"tool/ptc-dispatch", "tool/code-dispatch"})
# The types that can report a failure.
FAILURE_TYPES = frozenset({EventType.TOOL_RESULT, EventType.TURN_END})
# After one of these, no model request of the session is open.
REQUEST_END_TYPES = frozenset({EventType.ASSISTANT_MESSAGE, EventType.STEP_END, EventType.TURN_END})

# A failed model request, and the decision to send it again.
RETRY_TYPES = frozenset({EventType.ASSISTANT_ATTEMPT, EventType.RETRY})
# These tell a reader nothing that the events around them do not.
BOOKKEEPING_TYPES = frozenset(
    {EventType.STEP_START, EventType.STEP_END, EventType.RETRY_STARTED, EventType.JOB_REGISTERED}
    | {"agent/inbox/spliced", "request/context", "session/title", "session/title-llm-request"}
    | {"session-log-deepseek/delivery-accepted", "tool/ptc-dispatch-start"}
)

# DSH closes the open calls of a turn that has failed or was stopped with results of these codes.
CUT_SHORT_CODES = ("TOOL_OUTCOME_UNKNOWN", "ABORTED")
NEVER_RAN_CODES = ("TOOL_NOT_STARTED", "ABORTED_BEFORE_DISPATCH")

# DSH's shell tools end their output with one of these.
_EXIT_MARK = re.compile(r"\[(?:exit code:|Command finished with exit code) (-?\d{1,10})\]\s*\Z")
_EXIT_MARK_REACH = 80
_CALL_ID = re.compile(rb'[cC]allId": ?"([^"]*)')


@frozen
class LoggedResult:
    """What a `tool/result` says."""

    call_id: str | None
    is_error: bool
    text: str

    @property
    def exit_code(self) -> int:
        mark = _EXIT_MARK.search(self.text[-_EXIT_MARK_REACH:])
        return int(mark[1]) if mark else 0


def data_of(event: object) -> Mapping[str, Any]:
    return as_object(as_object(event).get("data"))


def read_tool_result(data: Mapping[str, Any]) -> LoggedResult:
    """Format 4 has the result on the message; formats 0 to 3 wrap it in the first block."""
    message = as_object(data.get("message"))
    blocks = _blocks(message)
    wrapped = blocks[0] if blocks and blocks[0].get("type") != "text" else {}
    call_id = (
        as_object(message.get("source")).get("callId")
        or message.get("toolCallId")
        or wrapped.get("toolCallId")
        or data.get("callId")
    )
    is_error = any(each.get("isError") is True for each in (message, *blocks[:1], data))
    return LoggedResult(as_text(call_id), is_error, text_of(wrapped) or text_of(message))


def text_of(message: Mapping[str, Any]) -> str:
    """The text blocks of a message, joined."""
    return as_text(message.get("content")) or "\n".join(
        text for block in _blocks(message) if (text := as_text(block.get("text")))
    )


def call_id_in(json: bytes) -> bytes | None:
    """Of a call or its result, without the cost of parsing. Good enough to pair the two."""
    found = _CALL_ID.search(json)
    return found[1] if found else None


def is_request(event: Mapping[str, Any]) -> bool:
    """DSH and its plugins add instructions and notices as messages of the user too."""
    source = as_object(data_of(event).get("source")).get("kind")
    return event.get("type") == EventType.USER_MESSAGE and source in (None, "user", "goal")


def requested_model(event: object) -> tuple[object, object]:
    """The provider and the model of a `REQUEST_HEADER` event."""
    config = as_object(as_object(data_of(event).get("header")).get("config"))
    return config.get("provider"), config.get("model")


def is_replacement(event: Mapping[str, Any]) -> bool:
    """Compaction appends old results again, as replacements."""
    return as_object(event.get("surfaceOp")).get("op") == "replace"


def ends_inherited(event: Mapping[str, Any]) -> bool:
    """Whether the events before this one came from the session that this one was forked from."""
    return event.get("type") == EventType.END_OF_SEED and data_of(event).get("inherited") is True


def new_directory(event: object) -> str | None:
    """Where a `DIRECTORY_CHANGE` event says that its session now works."""
    return as_text(data_of(event).get("cwd"))


def turn_start(turn: int) -> dict[str, Any]:
    return _event(EventType.TURN_START, turn)


def turn_end(turn: int, ending: str, error: Mapping[str, Any] | None = None) -> dict[str, Any]:
    reason = {"kind": ending, "error": error} if error else {"kind": ending}
    return {"type": EventType.TURN_END, "data": {"turn": turn, "reason": reason}}


def system_message(turn: int | None, text: str) -> dict[str, Any]:
    return _event(EventType.SYSTEM_MESSAGE, turn, message=_message("system", text))


def user_message(turn: int | None, text: str) -> dict[str, Any]:
    return _event(EventType.USER_MESSAGE, turn, **_message("user", text))


def assistant_message(turn: int | None, text: str) -> dict[str, Any]:
    return _event(EventType.ASSISTANT_MESSAGE, turn, message=_message("assistant", text))


def assistant_attempt(turn: int | None, text: str, calls: list[dict[str, str]]) -> dict[str, Any]:
    """What had come of a reply that failed."""
    return _event(EventType.ASSISTANT_ATTEMPT, turn, partialText=text, partialCalls=calls)


def request_header(turn: int | None, config: Mapping[str, Any], tools: list[str]) -> dict[str, Any]:
    header = {"config": config, "tools": [{"name": name} for name in tools]}
    return _event(EventType.REQUEST_HEADER, turn, header=header)


def tool_call(turn: int | None, call_id: str, name: str, arguments: object) -> dict[str, Any]:
    return _event(EventType.TOOL_CALL, turn, callId=call_id, name=name, arguments=arguments)


def tool_result(
    turn: int | None, result: LoggedResult, error: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    message = _message("tool", result.text, toolCallId=result.call_id, isError=result.is_error)
    event = _event(EventType.TOOL_RESULT, turn, message=message)
    if error:
        event["data"]["error"] = error
    return event


def _event(kind: EventType, turn: int | None, **data: object) -> dict[str, Any]:
    return {"type": kind, "data": data if turn is None else {**data, "turn": turn}}


def _message(role: str, text: str, **more: object) -> dict[str, Any]:
    return {"role": role, "content": [{"type": "text", "text": text}], **more}


def _blocks(message: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    content = message.get("content")
    return [as_object(block) for block in content] if isinstance(content, list) else []
