"""`stack-trace.json` and `stack-trace.md`."""

from collections.abc import Iterator

from ..capsule.entries import STACK_JSON, STACK_TEXT
from ..json_codec import dumps
from ..markdown import fenced
from .error_info import MAX_FRAMES, Frame
from .trace import ResolvedFrame, StackTrace


def stack_entries(trace: StackTrace) -> dict[str, bytes]:
    """The capsule entries for a resolved stack, by name."""
    markdown = "\n\n".join(["# Stack trace", *_sections(trace, "Error")]) + "\n"
    return {
        STACK_JSON: dumps(_trace_json(trace), indent=True),
        STACK_TEXT: markdown.encode(errors="replace"),
    }


def location(frame: Frame) -> str:
    """`function (file:line:column)`, without the parts that are unknown."""
    parts = (frame.file, frame.line, frame.column)
    place = ":".join(str(part) for part in parts if part is not None)
    if frame.function and place:
        return f"{frame.function} ({place})"
    return frame.function or place


def marked_location(resolved: ResolvedFrame) -> str:
    return location(resolved.original or resolved.frame) + "  [library]" * resolved.library


def _trace_json(trace: StackTrace) -> dict[str, object]:
    error = trace.error
    return {
        "name": error.name,
        "code": error.code,
        "message": error.message,
        "notes": error.notes,
        "frames": [_frame_json(frame) for frame in trace.frames],
        "omittedFrames": error.omitted_frames,
        "cause": trace.cause and _trace_json(trace.cause),
        "context": trace.context and _trace_json(trace.context),
        "members": [_trace_json(member) for member in trace.members],
        "omittedErrors": error.omitted_errors,
    }


def _frame_json(resolved: ResolvedFrame) -> dict[str, object]:
    source = resolved.source
    return {
        **_place_json(resolved.frame),
        "original": resolved.original and _place_json(resolved.original),
        "source": source and {"firstLine": source.first_line, "text": source.text},
        "unresolved": resolved.unresolved,
        "library": resolved.library,
    }


def _place_json(frame: Frame) -> dict[str, object]:
    return {
        "function": frame.function,
        "file": frame.file,
        "line": frame.line,
        "column": frame.column,
    }


def _sections(trace: StackTrace, title: str) -> Iterator[str]:
    error = trace.error
    yield f"## {title}"
    if error.headline or error.code:
        yield fenced(error.headline + (f"\ncode: {error.code}" if error.code else ""))
    if trace.frames:
        yield "Frames, innermost first:"
        yield fenced("\n".join(_frame_lines(trace)))
    else:
        yield "It has no frames."
    yield from _sources(trace.frames)
    if error.omitted_errors:
        yield f"Related errors left out: {error.omitted_errors}."
    for number, member in enumerate(trace.members, 1):
        yield from _sections(member, f"{title}, member {number}")
    if trace.cause:
        yield from _sections(trace.cause, f"{title}, cause")
    if trace.context:
        yield from _sections(trace.context, f"{title}, context")


def _frame_lines(trace: StackTrace) -> Iterator[str]:
    for number, resolved in enumerate(trace.frames, 1):
        yield f"{number:>3}  {marked_location(resolved)}"
        if resolved.original:
            yield f"       ran as {location(resolved.frame)}"
        if resolved.unresolved:
            yield f"       [{resolved.unresolved}]"
        if trace.error.omitted_frames and number == MAX_FRAMES // 2:
            yield f"     [{trace.error.omitted_frames} frames left out]"


def _sources(frames: tuple[ResolvedFrame, ...]) -> Iterator[str]:
    shown = set()
    for number, resolved in enumerate(frames, 1):
        if resolved.source and resolved not in shown:
            shown.add(resolved)
            line = (resolved.original or resolved.frame).line
            # A gutter of line numbers would come between a secret's name and its value.
            yield f"Frame {number} is at line {line}. From line {resolved.source.first_line}:"
            yield fenced(resolved.source.text)
