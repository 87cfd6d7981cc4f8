"""The fingerprint of a failure: equal for repeats, and different for other causes."""

import hashlib
import re
import shlex

from attrs import frozen

from ...classify.body import read_body
from ...json_codec import as_text, dumps, plain_text
from ...stack import ErrorInfo, StackTrace
from ..decisive_line import sounds_like_an_error
from ..tool_call import COMMAND_KEYS, ToolCall
from ..triggers import SHELL_EXIT_CODE, Trigger, error_line
from .command import Command, main_command
from .place import place_in_output, place_in_stack
from .variable_parts import MASK, without_variable_parts

# Raise it with every change to this package, so that stored fingerprints are worked out again.
RULES = 1

_ID_DIGITS = 12
_NAME_CHARS = 100
_ARGUMENT_CHARS = 500
_MOST_ARGUMENTS = 50
_OUTPUT_CHARS = 32 * 1024
_SHORTEST_LINE = 8
_FEW_WORDS, _SENTENCE_WORDS = 3, 10
_BODY_START = re.compile(r""".{0,200}?(?=\[?\s{0,9}\{\s*+\\?["'])""")
_WORD = re.compile(r"[^\W\d_]{2,}")
# Their exit status is an answer, and their output is data.
_SAID_NO = "Command exited with 1 "
_ANSWERING = re.compile(r"(?:[ef]?grep|rg|diff|cmp|test|which|pgrep) .*|git (?:diff|grep)")


@frozen
class Fingerprint:
    """Failures with one `id` have one cause. `tool` and `place` say in short what sets it apart."""

    rules: int
    id: str
    tool: str = ""
    place: str = ""


def fingerprint(failure: Trigger, call: ToolCall | None, stack: StackTrace | None) -> Fingerprint:
    """Of a redacted failure, so that the id tells nothing that its capsule does not."""
    error, line = failure.error or ErrorInfo(), error_line(failure, stack)
    scripts = (_script(call.fields.get(key)) for key in COMMAND_KEYS) if call else ()
    command = main_command(next(filter(None, scripts), ""), line)
    place = place_in_stack(stack)
    if command:
        place = place_in_output(error.message[-_OUTPUT_CHARS:], line) or place
    else:
        line = _said_in_body(error.message) or line
    message = without_variable_parts(line, _arguments(call, command), has_frame=bool(place))

    tool = call.name if call else ""
    if command:
        described, message = _command_and_message(command, failure, line, message)
        tool = f"{tool}: {described}"
    parts = failure.kind, error.code, error.name, _root_cause(stack), tool, place, message
    digest = hashlib.sha256(dumps(parts)).hexdigest()[:_ID_DIGITS]
    return Fingerprint(RULES, digest, tool[:_NAME_CHARS], place[:_NAME_CHARS])


def _command_and_message(
    command: Command, failure: Trigger, line: str, message: str
) -> tuple[str, str]:
    """A message that says what is wrong is the same whatever the program was asked to do.

    One that says little needs the action and the exit status beside it.
    """
    has_exited = failure.error is not None and failure.error.code == SHELL_EXIT_CODE
    words = len(_WORD.findall(message))
    is_telling = words >= _SENTENCE_WORDS or (sounds_like_an_error(line) and words > _FEW_WORDS)
    headline = failure.summary.partition(": ")[0]
    program, action = command.program, re.sub(r"\d+", MASK, command.action)
    if headline.startswith(_SAID_NO) and _ANSWERING.fullmatch(f"{program} {action}"):
        message = message if line.startswith(f"{program}:") else ""
    elif has_exited and is_telling:
        return program, message
    return f"{program} {action}".rstrip(), f"{headline}: {message}"


def _script(command: object) -> str | None:
    return shlex.join(map(plain_text, command)) if isinstance(command, list) else as_text(command)


def _root_cause(stack: StackTrace | None) -> str | None:
    """The class of what was wrapped, as the wrapper's message is often the same for all."""
    cause = stack and stack.cause
    while cause and cause.cause:
        cause = cause.cause
    return cause.error.name if cause else None


def _said_in_body(message: str) -> str:
    """In a provider's JSON, quotes are syntax and most fields are noise."""
    if not (start := _BODY_START.match(message)):
        return ""
    body = read_body(message[start.end() :])
    said = [each for each in body.messages if not each.startswith(("{", "["))]
    labels = (value for _, value in body.labels)
    return " ".join([start[0], *labels, *said]) if said else ""


def _arguments(call: ToolCall | None, command: Command | None) -> set[str]:
    values = command.operands if command else call.fields.values() if call else ()
    texts = [each[:_OUTPUT_CHARS] for each in values if isinstance(each, str)][:_MOST_ARGUMENTS]
    # An error may also quote one line of a patch or a script.
    lines = (line.lstrip("+-") for text in texts if "\n" in text for line in text.split("\n"))
    quotable = [*texts, *(line for line in lines if len(line.strip()) >= _SHORTEST_LINE)]
    spelt = (" ".join(each.split()) for each in quotable if len(each) <= _ARGUMENT_CHARS)
    return {each for each in spelt if len(each) > 1}
