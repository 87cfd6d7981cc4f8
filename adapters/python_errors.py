"""Python exceptions as `ErrorInfo`. This runs on the host's thread, so it reads no file."""

import sys
from collections.abc import Callable, Iterator
from errno import errorcode
from itertools import islice
from subprocess import SubprocessError
from traceback import walk_stack
from typing import TypeVar

from attrs import evolve

from ..core.stack.error_info import MAX_ERRORS, ErrorInfo, Frame, ends_of, shortened
from ..core.stack.parsing import PYTHON_CAUSE, PYTHON_CONTEXT, PYTHON_HEADER

_MAX_MEMBERS = 15
_MAX_NOTES = 20
_OUR_MODULES = (f"{__name__.partition('.')[0]}.", "tenacity")

T = TypeVar("T")


def describe_exception(exception: BaseException) -> ErrorInfo:
    """The exception with its notes, causes, contexts and members. Never raises.

    The result keeps no frame or local alive. Its `stack` is a traceback without source lines.
    """
    try:
        error = _described(exception, set(), iter(range(MAX_ERRORS - 1)))
        return shortened(evolve(error, stack="\n".join(_traceback_lines(error))))
    except Exception:  # the caller's own stack may be nearly full
        return ErrorInfo(name=type(exception).__name__, message="<exception could not be read>")


def describe_caller(code: str, message: str, note: str) -> ErrorInfo:
    """A failure that has not been raised yet, with the stack that it will be raised into."""
    frames = (
        Frame(frame.f_code.co_qualname, frame.f_code.co_filename, line)
        for frame, line in walk_stack(sys._getframe())
        if not str(frame.f_globals.get("__name__")).startswith(_OUR_MODULES)
    )
    kept, omitted = ends_of(list(frames))
    error = ErrorInfo(None, code, message, frames=kept, omitted_frames=omitted, notes=(note,))
    return shortened(evolve(error, stack="\n".join(_traceback_lines(error))))


def process_output(exception: BaseException, stream: str) -> str:
    """What a failed process has printed, which the text of its exception leaves out."""
    output = getattr(exception, stream, None) if isinstance(exception, SubprocessError) else None
    return output.decode(errors="replace") if isinstance(output, bytes) else _text(output or "")


def _described(exception: BaseException, parents: set[int], tickets: Iterator[int]) -> ErrorInfo:
    """Each relative takes one of `tickets`, which bounds both the depth and the size."""
    parents = parents | {id(exception)}
    omitted = 0

    def relative(other: object) -> ErrorInfo | None:
        nonlocal omitted
        if not isinstance(other, BaseException) or id(other) in parents:
            return None
        if next(tickets, None) is None:
            omitted += 1
            return None
        return _described(other, parents, tickets)

    cause = relative(_guarded(lambda: exception.__cause__, None))
    context = relative(_guarded(lambda: _shown_context(exception), None))
    group: tuple[BaseException, ...] = _guarded(lambda: _members(exception), ())
    members = tuple(filter(None, map(relative, group[:_MAX_MEMBERS])))
    no_frames: list[Frame] = []
    frames, omitted_frames = ends_of(_guarded(lambda: _frames(exception), no_frames))
    error = ErrorInfo(
        name=_guarded(lambda: _name(type(exception)), None),
        code=_guarded(lambda: _code(exception), None),
        message=_message(exception),
        frames=frames,
        omitted_frames=omitted_frames,
        notes=_guarded(lambda: _notes(exception), ()),
        cause=cause,
        context=context,
        members=members,
        omitted_errors=omitted + max(0, len(group) - _MAX_MEMBERS),
    )
    return shortened(error)


def _guarded(read: Callable[[], T], fallback: T) -> T:
    """Any attribute of an exception may be a property that raises."""
    try:
        return read()
    except KeyboardInterrupt:
        raise
    except BaseException:
        return fallback


def _text(value: object) -> str:
    # A subclass of `str` could hold on to anything; `str.__str__` gives a plain one.
    return _guarded(lambda: str.__str__(str(value)), "<str() failed>")


def _message(exception: BaseException) -> str:
    errors = _guarded(lambda: process_output(exception, "stderr"), "").rstrip()
    return _text(exception) + (errors and f"\n[stderr]\n{errors}")


def _name(kind: type) -> str:
    if kind.__module__ in ("builtins", "__main__"):
        return kind.__qualname__
    return f"{kind.__module__}.{kind.__qualname__}"


def _code(exception: BaseException) -> str | None:
    if isinstance(exception, OSError) and exception.errno and exception.errno in errorcode:
        return errorcode[exception.errno]
    code = getattr(exception, "code", None)
    return _text(code) if isinstance(code, str | int) else None


def _notes(exception: BaseException) -> tuple[str, ...]:
    notes = getattr(exception, "__notes__", ())
    if not isinstance(notes, list | tuple):
        notes = [notes]
    kept = tuple(map(_text, notes[:_MAX_NOTES]))
    return (*kept, f"[{len(notes) - len(kept)} more notes]") if len(notes) > len(kept) else kept


def _shown_context(exception: BaseException) -> BaseException | None:
    return None if exception.__suppress_context__ else exception.__context__


def _members(exception: BaseException) -> tuple[BaseException, ...]:
    return tuple(exception.exceptions) if isinstance(exception, BaseExceptionGroup) else ()


def _frames(exception: BaseException) -> list[Frame]:
    frames = []
    traceback = exception.__traceback__
    while traceback is not None:
        code = traceback.tb_frame.f_code
        positions = islice(code.co_positions(), max(0, traceback.tb_lasti) // 2, None)
        line, _, offset, _ = next(positions, (None,) * 4)
        column = offset + 1 if offset is not None and line == traceback.tb_lineno else None
        frames.append(Frame(code.co_qualname, code.co_filename, traceback.tb_lineno, column))
        traceback = traceback.tb_next
    if isinstance(exception, SyntaxError) and type(exception.lineno) is int:
        frames.append(Frame("<module>", _text(exception.filename), exception.lineno))
    return frames[::-1]


def _traceback_lines(error: ErrorInfo) -> Iterator[str]:
    for earlier, link in ((error.context, PYTHON_CONTEXT), (error.cause, PYTHON_CAUSE)):
        if earlier:
            yield from (*_traceback_lines(earlier), "", link, "")
    if error.frames:
        yield PYTHON_HEADER
    for number, frame in enumerate(reversed(error.frames), 1):
        yield f'  File "{frame.file}", line {frame.line}, in {frame.function}'
        if error.omitted_frames and number == len(error.frames) // 2:
            yield f"  [{error.omitted_frames} frames left out]"
    yield error.headline
    # Members get no margin of bars: it would break up a secret that spans lines.
    for number, member in enumerate(error.members, 1):
        yield f"+---------------- {number} ----------------"
        yield from _traceback_lines(member)
    if error.members:
        yield "+------------------------------------"
    if error.omitted_errors:
        yield f"[{error.omitted_errors} related errors left out]"
