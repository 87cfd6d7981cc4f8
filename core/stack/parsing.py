"""Frames and causes from the text of a stack, as V8 or CPython prints it."""

import re
from collections.abc import Iterable

from attrs import Factory, define, evolve

from ..capsule.excerpt import excerpt
from .error_info import MAX_ERRORS, ErrorInfo, Frame, ends_of

PYTHON_HEADER = "Traceback (most recent call last):"
PYTHON_CAUSE = "The above exception was the direct cause of the following exception:"
PYTHON_CONTEXT = "During handling of the above exception, another exception occurred:"

_MAX_FRAME_LINE = 4096

_PYTHON_FRAME = re.compile(r'  File "([^"]*)", line (\d{1,9})(?:, in (.*))?')
_V8_FRAME = re.compile(r"\s++at (.+)")
_V8_CAUSE = re.compile(r"\s*+(?:Caused by|\[cause\]): (.*)")
_V8_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?")
_V8_PATH_START = re.compile(r"/|[A-Za-z]:[\\/]|file:")
_HEADLINE = re.compile(r"([\w.$<>]+)(?: \[(\w+)\])?(?:: (.*))?", re.DOTALL)


@define
class _Printed:
    """One error of a printed chain, and how the error before it in the list refers to it."""

    text: list[str] = Factory(list)
    frames: list[Frame] = Factory(list)
    is_context: bool = False


def with_parsed_stack(error: ErrorInfo) -> ErrorInfo:
    """`error` with the frames and causes that its text holds, unless it already has some."""
    if not error.stack or error.frames or error.cause or error.context or error.members:
        return error
    lines = error.stack.replace("\r\n", "\n").split("\n")
    if lines[0] == PYTHON_HEADER:
        return _linked(error, _python_chain(lines))
    return _linked(error, _v8_chain(lines[_message_lines(error) :]))


def _message_lines(error: ErrorInfo) -> int:
    """A message may quote another program's stack, whose frames are not this error's."""
    before, message, _ = (error.stack or "").partition(error.message or "\n")
    is_headline = message and "\n" not in before and not _V8_FRAME.match(before + message)
    return error.message.count("\n") + 1 if is_headline else 0


def _v8_chain(lines: Iterable[str]) -> list[_Printed]:
    chain = [_Printed()]
    for line in lines:
        if frame := _V8_FRAME.match(line):
            chain[-1].frames.append(_v8_frame(frame[1].removesuffix(" {").rstrip(" ,")))
        elif cause := _V8_CAUSE.match(line):
            chain.append(_Printed([cause[1]]))
        elif not chain[-1].frames:
            chain[-1].text.append(line)
    return chain


def _v8_frame(text: str) -> Frame:
    # A `data:` URL is a whole module.
    text = excerpt(text.removeprefix("async "), _MAX_FRAME_LINE)
    function, place = None, text
    if text.endswith(")") and " (" in text and not _V8_PATH_START.match(text):
        function, place = text[:-1].split(" (", 1)
    if place.startswith("eval at "):
        place = place.rpartition(", ")[2]
    if match := _V8_PLACE.fullmatch(place):
        return Frame(function, match[1], int(match[2]), int(match[3]) if match[3] else None)
    return Frame(function, place)


def _python_chain(lines: Iterable[str]) -> list[_Printed]:
    chain = [_Printed()]
    for line in lines:
        current = chain[-1]
        if line in (PYTHON_CAUSE, PYTHON_CONTEXT):
            current.is_context = line == PYTHON_CONTEXT
            chain.append(_Printed())
        elif current.text or (line and line[0] != " " and line != PYTHON_HEADER):
            current.text.append(line)
        elif frame := _PYTHON_FRAME.fullmatch(line):
            current.frames.append(Frame(frame[3], frame[1], int(frame[2])))
    for printed in chain:
        printed.frames.reverse()
    return chain[::-1]


def _linked(error: ErrorInfo, chain: list[_Printed]) -> ErrorInfo:
    kept = chain[:MAX_ERRORS]
    errors = [error, *(_from_headline("\n".join(each.text).strip()) for each in kept[1:])]
    errors[-1] = evolve(errors[-1], omitted_errors=len(chain) - len(kept))
    for index in reversed(range(len(kept))):
        frames, omitted = ends_of(kept[index].frames)
        errors[index] = evolve(errors[index], frames=frames, omitted_frames=omitted)
        if index and kept[index].is_context:
            errors[index - 1] = evolve(errors[index - 1], context=errors[index])
        elif index:
            errors[index - 1] = evolve(errors[index - 1], cause=errors[index])
    return errors[0]


def _from_headline(text: str) -> ErrorInfo:
    match = _HEADLINE.fullmatch(text)
    # In `password: hunter2`, the first word is no class name, and a redactor needs it in place.
    if match and match[1].endswith(("Error", "Exception", "Warning", "Interrupt", "Exit")):
        return ErrorInfo(match[1], match[2], match[3] or "")
    return ErrorInfo(message=text)
