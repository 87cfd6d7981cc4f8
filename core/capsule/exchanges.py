"""Puts a one-word answer next to its question, so that the redactor can read the two together.

In the timeline, `cat token` and its output are separate events, with ids between them.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..json_codec import as_object, as_text, loads, loads_whole
from .tool_events import read_tool_result, text_of

_LONGEST_ANSWER = 2048
_MOST_LINES = 8
_EVENTS_BACK = 64
_QUESTION_CHARS = 200
_APART = "\n" + " " * 256 + "\n"
# It may be in quotes, or in a file that is shown with line numbers.
_LONE_WORD = re.compile(r"(?:\d+: )?[\"'`]?([^\s<\"'`]{8,200}+)[\"'`]?\s*")
_MOST_WORDS = 2


def exchanges(timeline: bytes) -> bytes:
    """`timeline` is JSON lines."""
    lines = timeline.split(b"\n")
    texts = [
        exchange
        for index, line in enumerate(lines)
        if _may_be_short_answer(line)
        for exchange in _answered(line, lines[max(0, index - _EVENTS_BACK) : index])
    ]
    return _APART.join(texts).encode(errors="replace")


def _may_be_short_answer(line: bytes) -> bool:
    is_short = len(line) <= _LONGEST_ANSWER and line.count(b"\\n") <= _MOST_LINES
    return is_short and (b'"tool/result"' in line or b'"user/message"' in line)


def _answered(line: bytes, earlier: list[bytes]) -> Iterator[str]:
    event = as_object(loads_whole(line))
    data = as_object(event.get("data"))
    result = read_tool_result(data) if event.get("type") == "tool/result" else None
    text = result.text if result else text_of(data)
    words = [word[1] for word in map(_LONE_WORD.fullmatch, text.split("\n")) if word]
    if 0 < len(words) <= _MOST_WORDS:
        question = _call(earlier, result.call_id) if result else _last_message(earlier)
        yield from (f"{question[-_QUESTION_CHARS:]}\n{word}" for word in words if question)


def _call(earlier: list[bytes], call_id: str | None) -> str:
    calls = (call for call in _latest(earlier, "tool/call") if call.get("callId") == call_id)
    arguments = next(calls, {}).get("arguments")
    try:
        named = as_object(loads(arguments.encode()) if isinstance(arguments, str) else arguments)
    except ValueError:
        return as_text(arguments) or ""
    return " ".join(as_text(value) or "" for key, value in named.items() if key != "description")


def _last_message(earlier: list[bytes]) -> str:
    return text_of(as_object(next(_latest(earlier, "assistant/message"), {}).get("message")))


def _latest(lines: list[bytes], kind: str) -> Iterator[Mapping[str, Any]]:
    mark = f'"{kind}"'.encode()
    events = (as_object(loads_whole(line)) for line in reversed(lines) if mark in line)
    return (as_object(event.get("data")) for event in events if event.get("type") == kind)
