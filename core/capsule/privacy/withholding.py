"""An event or an error without secret output, the content of secret files, or binary data."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from ...events import EventType, read_tool_result
from ...json_codec import MAX_DEPTH, as_object, as_text, dumps
from ...stack.error_info import ErrorInfo
from ..secret_files import is_secret_file
from . import binary
from .calls import PATH_KEYS, call_exposure, parsed_arguments, paths_in
from .memory import HARMLESS, Exposure, Output
from .outputs import Withheld

OUTPUT_RULE, BINARY_RULE = "withheld-output", "binary-data"

_SHORTEST_WRITTEN = 6  # a shorter text would be found in other parts of the command
# These say what something is, and never hold a file's content or a command's output.
_LABELS = PATH_KEYS | {
    *("type", "kind", "role", "name", "code", "id", "callId", "toolCallId", "subCallId"),
    *("parentCallId", "rootCallId", "cwd", "lang", "operation", "shape", "encoding", "mode"),
}
# These may stand beside the path of a secret file too.
_REMARKS = frozenset(
    {"command", "description", "justification", "sandbox_permissions", "pattern", "include", "glob"}
    | {"output_mode", "message", "error", "stack", "syscall", "status", "reason", "source"}
)
_CONTENT_KEY = re.compile("(?i)content|text|line|old|new|data|body|value")
_ARGUMENT_KEYS = ("arguments", "input")
_FIRST_PATH = re.compile(r'\s*\{\s*"(?:file_)?path"\s*:\s*"([^"]*)"')


class Withholder:
    """Walks one event. `exposure` is that of the call, if the event is its result."""

    def __init__(self, exposure: Exposure = HARMLESS) -> None:
        self.withheld = Withheld()
        self.printed: list[str] = []
        """The texts of the result, as they were."""
        self.counts = Counter[str]()
        self._exposure = exposure

    def event(self, event: Any) -> Any:
        data = as_object(event).get("data")
        if not isinstance(data, dict | list | str):
            return event
        output = self._exposure.output
        if output > Output.MIXED and has_failed(as_object(data)):
            output = Output.MIXED
        if event.get("type") in (
            EventType.JOB_REGISTERED,
            EventType.JOB_SETTLED,
        ) and "label" in as_object(data):
            data = {**event["data"], "label": self._arguments("", event["data"]["label"])}
        return {**event, "data": self._value(data, output, MAX_DEPTH)}

    def error(self, error: ErrorInfo) -> ErrorInfo:
        """The error that a failed call's result gave. Its relatives may quote the output too."""
        changed: dict[str, str] = {}

        def private(each: ErrorInfo) -> ErrorInfo:
            message = self._text(each.message, min(self._exposure.output, Output.MIXED))
            changed[each.message] = message
            cause, context = (other and private(other) for other in (each.cause, each.context))
            members = tuple(map(private, each.members))
            return evolve(each, message=message, cause=cause, context=context, members=members)

        kept, stack = private(error), error.stack
        for message in sorted(changed, key=len, reverse=True):
            stack = stack and stack.replace(message, changed[message])
        return evolve(kept, stack=stack)

    def _value(self, value: Any, output: Output, depth_left: int) -> Any:
        if isinstance(value, str):
            return self._text(value, output)
        if isinstance(value, list) and depth_left:
            return [self._value(item, output, depth_left - 1) for item in value]
        if isinstance(value, dict) and depth_left:
            return self._object(value, output, depth_left - 1)
        return value

    def _object(self, fields: dict[str, Any], output: Output, depth_left: int) -> dict[str, Any]:
        paths, payloads = paths_in(fields), binary.payload_keys(fields)
        is_of_secret_file = bool(paths) and (
            output is Output.SECRET or any(map(is_secret_file, paths))
        )
        kept: dict[str, Any] = {}
        for key, value in fields.items():
            if key in payloads:
                kept[key] = self._counted(BINARY_RULE, value, binary.MARK)
            elif key in _ARGUMENT_KEYS and (tool := as_text(fields.get("name"))):
                kept[key] = self._arguments(tool, value, depth_left)
            elif key in _LABELS and isinstance(value, str):
                kept[key] = value
            elif is_of_secret_file and _may_be_content(key, value):
                kept[key] = self._content(value)
            else:
                kept[key] = self._value(value, output, depth_left)
        return kept

    def _content(self, value: object) -> object:
        text = "\n".join(_content_texts(value, MAX_DEPTH))
        mark = self.withheld.whole(text)
        return value if mark == text else self._counted(OUTPUT_RULE, text, mark)

    def _arguments(self, tool: str, arguments: object, depth_left: int = MAX_DEPTH) -> object:
        parsed = parsed_arguments(arguments)
        if isinstance(parsed, str) and (start := _FIRST_PATH.match(parsed)):  # JSON that was cut
            rest = parsed[start.end() :]
            return start[0] + str(self._content(rest) if is_secret_file(start[1]) else rest)
        kept = self._value(parsed, Output.ORDINARY, depth_left)
        for text in call_exposure(tool, parsed).written:
            if len(text) >= _SHORTEST_WRITTEN and not text.startswith("$"):
                kept = replaced(kept, text, str(self._content(text)), depth_left)
        if kept == parsed:
            return arguments
        return kept if parsed is arguments else dumps(kept).decode()

    def _text(self, text: str, output: Output) -> str:
        if output >= Output.SETTINGS:
            self.printed.append(text)
        kept = self.withheld.sections(text, searches=self._exposure.searches)
        if output >= Output.MIXED:
            kept = self._output(kept, output)
        self._counted(OUTPUT_RULE, text, kept)
        return self._counted(BINARY_RULE, kept, binary.without_binary(kept))

    def _output(self, text: str, output: Output) -> str:
        streams = parsed_arguments(text)
        if not (isinstance(streams, dict) and {"stdout", "stderr"} <= streams.keys()):
            return self.withheld.output(text, output)
        kept = {
            name: self._value(stream, Output.MIXED if name == "stderr" else output, MAX_DEPTH)
            for name, stream in streams.items()
        }
        return text if kept == streams else dumps(kept).decode()

    def _counted(self, rule: str, before: object, after: str) -> str:
        if before != after:
            self.counts[rule] += 1
        return after


def has_failed(data: Mapping[str, Any]) -> bool:
    """Where standard error is marked, the text before it is output all the same."""
    result = read_tool_result(data)
    return (result.is_error or result.exit_code != 0) and "[stderr]\n" not in result.text


def _may_be_content(key: str, value: object) -> bool:
    """Of a member beside the path of a secret file. `"change": "modified"` is not."""
    is_one_word = isinstance(value, str) and value.isalpha() and value.islower()
    if is_one_word and not _CONTENT_KEY.search(key):
        return False
    return key not in _LABELS and key not in _REMARKS


def _content_texts(value: object, depth_left: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif depth_left and isinstance(value, list | dict):
        named = value.items() if isinstance(value, dict) else (("", item) for item in value)
        for key, item in named:
            if key not in _LABELS:
                yield from _content_texts(item, depth_left - 1)


def replaced(value: Any, old: str, new: str, depth_left: int = MAX_DEPTH) -> Any:
    """In every string of a JSON value."""
    if isinstance(value, str):
        return value.replace(old, new)
    if isinstance(value, list) and depth_left:
        return [replaced(item, old, new, depth_left - 1) for item in value]
    if isinstance(value, dict) and depth_left:
        return {key: replaced(item, old, new, depth_left - 1) for key, item in value.items()}
    return value
