"""Reads an answer together with its question, which the redactor cannot do by itself.

In the timeline, `cat token` and its output are separate events, with ids between them. So are
"What is the password?" and the user's reply.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from ..events import EventType, data_of, read_tool_result, text_of
from ..json_codec import as_object, as_text, loads_embedded, loads_whole
from ..redaction import typed_secrets

_LONGEST_OUTPUT = 2048
_MOST_LINES = 8
_EVENTS_BACK = 64
_RESULTS_BACK = 3
_QUESTION_CHARS = 200
_APART = "\n" + " " * 256 + "\n"
# It may be in quotes, or in a file that is shown with line numbers.
_LONE_WORD = re.compile(r"(?:\d+: )?[\"'`]?([^\s<\"'`]{8,200}+)[\"'`]?\s*")
_MOST_WORDS = 2


def exchanges(timeline: bytes) -> bytes:
    """Each one-word output below its call, for the redactor to learn from. `timeline` is JSONL."""
    lines = timeline.split(b"\n")
    texts = [
        exchange
        for index, line in enumerate(lines)
        if len(line) <= _LONGEST_OUTPUT and line.count(b"\\n") <= _MOST_LINES
        for data in _latest([line], EventType.TOOL_RESULT)
        for exchange in _with_call(data, lines[max(0, index - _EVENTS_BACK) : index])
    ]
    return _APART.join(texts).encode(errors="replace")


def typed_values(timeline: bytes) -> list[str]:
    """The secrets in what the user typed, each message judged by what came since the last one."""
    lines, values, previous = timeline.split(b"\n"), list[str](), 0
    for index, line in enumerate(lines):
        for data in filter(_is_typed, _latest([line], EventType.USER_MESSAGE)):
            earlier, previous = lines[max(previous, index - _EVENTS_BACK) : index], index
            values += typed_secrets(text_of(data), _last_words(earlier), _last_outputs(earlier))
    return values


def _is_typed(message: Mapping[str, Any]) -> bool:
    """DSH and its plugins add instructions and notices as messages of the user too."""
    return as_object(message.get("source")).get("kind") in (None, "user")


def _last_words(earlier: list[bytes]) -> str:
    messages = (
        as_object(data.get("message")) for data in _latest(earlier, EventType.ASSISTANT_MESSAGE)
    )
    return next(filter(None, map(text_of, messages)), "")


def _last_outputs(earlier: list[bytes]) -> str:
    results = islice(_latest(earlier, EventType.TOOL_RESULT), _RESULTS_BACK)
    return "\n".join(read_tool_result(data).text[-_LONGEST_OUTPUT:] for data in results)


def _with_call(data: Mapping[str, Any], earlier: list[bytes]) -> list[str]:
    result = read_tool_result(data)
    words = [word[1] for word in map(_LONE_WORD.fullmatch, result.text.split("\n")) if word]
    call = _call(earlier, result.call_id) if 0 < len(words) <= _MOST_WORDS else ""
    return [f"{call[-_QUESTION_CHARS:]}\n{word}" for word in words if call]


def _call(earlier: list[bytes], call_id: str | None) -> str:
    calls = (
        call for call in _latest(earlier, EventType.TOOL_CALL) if call.get("callId") == call_id
    )
    arguments = next(calls, {}).get("arguments")
    try:
        named = as_object(loads_embedded(arguments) if isinstance(arguments, str) else arguments)
    except ValueError:
        return as_text(arguments) or ""
    return " ".join(as_text(value) or "" for key, value in named.items() if key != "description")


def _latest(lines: list[bytes], kind: str) -> Iterator[Mapping[str, Any]]:
    mark = f'"{kind}"'.encode()
    events = (as_object(loads_whole(line)) for line in reversed(lines) if mark in line)
    return (data_of(event) for event in events if event.get("type") == kind)
