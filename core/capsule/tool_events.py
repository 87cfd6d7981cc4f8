"""Tool calls and results, as each session log format spells them."""

import re
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from ..json_codec import as_object, as_text

# DSH's shell tools end their output with one of these.
_EXIT_MARK = re.compile(r"\[(?:exit code:|Command finished with exit code) (-?\d{1,10})\]\s*\Z")
_EXIT_MARK_REACH = 80

# DSH closes the open calls of a turn that has failed or was stopped with results of these codes.
CUT_SHORT_CODES = ("TOOL_OUTCOME_UNKNOWN", "ABORTED")
NEVER_RAN_CODES = ("TOOL_NOT_STARTED", "ABORTED_BEFORE_DISPATCH")


@frozen
class ToolResult:
    call_id: str | None
    is_error: bool
    text: str

    @property
    def exit_code(self) -> int:
        mark = _EXIT_MARK.search(self.text[-_EXIT_MARK_REACH:])
        return int(mark[1]) if mark else 0


def read_tool_result(data: Mapping[str, Any]) -> ToolResult:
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
    return ToolResult(as_text(call_id), is_error, text_of(wrapped) or text_of(message))


def text_of(message: Mapping[str, Any]) -> str:
    """The text blocks of a message, joined."""
    return as_text(message.get("content")) or "\n".join(
        text for block in _blocks(message) if (text := as_text(block.get("text")))
    )


def _blocks(message: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    content = message.get("content")
    return [as_object(block) for block in content] if isinstance(content, list) else []
