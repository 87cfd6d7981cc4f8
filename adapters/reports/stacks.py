"""A capsule's stack, flattened for showing."""

from collections.abc import Iterator
from itertools import islice

from attrs import frozen

from ...core.capsule.entries import STACK_TEXT
from ...core.capsule.report import CapsuleReport
from ...core.stack import Excerpt, ResolvedFrame, StackTrace
from ...core.stack.error_info import MAX_ERRORS, Frame
from ...core.stack.report import location


@frozen
class FrameRow:
    """`source` is the text around `line`, from `first_line` on."""

    place: str
    ran_as: str | None
    line: int | None
    first_line: int
    source: str
    library: bool


@frozen
class StackPart:
    """One error: the failure itself, or one of its causes, contexts or members."""

    headline: str
    frames: tuple[FrameRow, ...]

    @property
    def with_source(self) -> list[FrameRow]:
        """The user's frames first."""
        return sorted((each for each in self.frames if each.source), key=lambda each: each.library)


def stack_parts(report: CapsuleReport) -> tuple[StackPart, ...]:
    """Where the stack has no frames that we can read, its text stands in."""
    trace = report.stack
    parts = tuple(islice(_parts(trace, ""), MAX_ERRORS)) if trace else ()
    if any(part.frames for part in parts):
        return parts
    text = "" if trace and trace.error.message else report.text(STACK_TEXT)
    text = text or report.error.stack or ""
    return (StackPart(text, ()),) if text else ()


def _parts(trace: StackTrace, relation: str) -> Iterator[StackPart]:
    rows = map(_frame_row, trace.frames)
    yield StackPart(relation + trace.error.headline, tuple(row for row in rows if row.place))
    for member in trace.members:
        yield from _parts(member, "Member: ")
    if trace.cause:
        yield from _parts(trace.cause, "Caused by: ")
    if trace.context:
        yield from _parts(trace.context, "While handling: ")


def _frame_row(resolved: ResolvedFrame) -> FrameRow:
    ran, original = resolved.frame, resolved.original or Frame()
    shown, source = original if original.file else ran, resolved.source or Excerpt(1, "")
    return FrameRow(
        location(shown) if shown.file or shown.function else "",
        location(ran) or None if original.file else None,
        shown.line,
        source.first_line or 1,
        source.text,
        resolved.library,
    )
