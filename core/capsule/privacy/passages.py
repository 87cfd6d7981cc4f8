"""Splits a capsule into passages: texts that belong together, such as a call's output."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ...events import SUB_CALL_TYPES, EventType, data_of, read_tool_result, text_of
from ...json_codec import MAX_DEPTH, as_object
from . import cues
from .calls import parsed_arguments

Event = Mapping[str, Any]

_HEADING_CHARS, _SHORT_OUTPUT = 400, 400
_RESULTS_BACK, _END_OF_OUTPUT = 3, 2048
_FILE_IN_PATCH = re.compile(r"\ndiff --")
_ESCAPE = re.compile(r"\\[nrt0]|\x1b\[[\d;]*m")
_CONTENT = re.compile(r"<path>.*\n.*\n<content>\n((?:\d+: .*\n)++)")
_LINE_NUMBER = re.compile(r"^\d+: ", re.MULTILINE)


class Passage(NamedTuple):
    text: str
    heading: str = ""
    """The command or the path that it came from, or the words that it replies to."""
    is_typed: bool = False


def timeline_passages(events: Iterable[Event]) -> Iterator[Passage]:
    """Every text of every event, whatever its type."""
    for data, main in _main_texts(events):
        yield _plain(main)
        yield passage(_fields(data, without=main.text), main.heading)


def answers(events: Iterable[Event]) -> Iterator[Passage]:
    """What the user typed, and the outputs that may be nothing but what their call asked for."""
    mains = (main for _, main in _main_texts(events))
    return (_plain(main) for main in mains if main.is_typed or 0 < len(main.text) <= _SHORT_OUTPUT)


def _main_texts(events: Iterable[Event]) -> Iterator[tuple[Event, Passage]]:
    """Each event's data, with its heading and the text of a result or of a user's message."""
    calls: dict[object, str] = {}
    last_words, outputs = "", deque[str](maxlen=_RESULTS_BACK)
    for event in events:
        kind, data, main = event.get("type"), data_of(event), Passage("")
        if kind == EventType.TOOL_CALL or kind in SUB_CALL_TYPES:
            call = _strings("", [data.get("name"), parsed_arguments(data.get("arguments"))])
            heading = "\n".join(text[:_HEADING_CHARS] for _, text in call)[:_HEADING_CHARS]
            calls[str(data.get("callId"))], main = heading, Passage("", heading)
        elif kind == EventType.TOOL_RESULT:
            result = read_tool_result(data)
            main = Passage(result.text, calls.get(str(result.call_id), ""))
            outputs.append(result.text[-_END_OF_OUTPUT:])
        elif kind == EventType.ASSISTANT_MESSAGE:
            last_words = text_of(as_object(data.get("message")))[-_HEADING_CHARS:] or last_words
        elif kind == EventType.USER_MESSAGE and _is_typed(data):
            # A failed login asks for a password as plainly as a question does.
            was_refused = any(map(cues.FAILED_LOGIN.search, (last_words, *outputs)))
            main = Passage(text_of(data), last_words + "\npassword" * was_refused, is_typed=True)
            outputs.clear()
        yield data, main


def _is_typed(message: Event) -> bool:
    """DSH and its plugins add instructions and notices as messages of the user too."""
    return as_object(message.get("source")).get("kind") in (None, "user")


def patch_passages(patches: Iterable[bytes]) -> Iterator[Passage]:
    """One for each file."""
    for patch in patches:
        for section in _FILE_IN_PATCH.split(patch.decode(errors="replace")):
            header, _, hunks = section.partition("\n@@")
            # Only the path: the word `git` would pass for a sign of a commit's hash.
            path = header.partition("\n")[0].rpartition(" b/")[2]
            yield passage(f"@@{hunks}", path)


def passage(text: str, heading: str = "") -> Passage:
    """Without the marks of a diff and the escapes, which would join the next word."""
    if "@@ " in text:
        text = text.replace("\n-", "\n").replace("\n+", "\n")
    return Passage(_ESCAPE.sub("\n", text) if "\\" in text or "\x1b" in text else text, heading)


def _plain(main: Passage) -> Passage:
    """Also without the frame and the line numbers of a file that was read."""
    content = _CONTENT.match(main.text)
    text = _LINE_NUMBER.sub("", content[1]) if content else main.text
    return main._replace(text=passage(text).text)


def _fields(value: object, without: str = "") -> str:
    """The strings in a JSON value, each after its key, which says what it is."""
    return "\n".join(f"{key}: {text}" for key, text in _strings("", value) if text != without)


def _strings(key: str, value: object, depth_left: int = MAX_DEPTH) -> Iterator[tuple[str, str]]:
    value = parsed_arguments(value) if key == "arguments" else value
    if isinstance(value, str):
        yield key, value
    elif depth_left and isinstance(value, list | dict):
        for name, item in value.items() if isinstance(value, dict) else ((key, v) for v in value):
            yield from _strings(name, item, depth_left - 1)
