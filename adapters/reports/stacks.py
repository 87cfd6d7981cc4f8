"""A capsule's stack, as a tree of errors to show."""

from collections.abc import Iterator
from itertools import groupby

from attrs import frozen

from ...core.capsule.entries import STACK_TEXT
from ...core.capsule.report import CapsuleReport
from ...core.stack import Excerpt, ResolvedFrame, StackTrace
from ...core.stack.error_info import MAX_ERRORS, Frame
from ...core.stack.report import location
from ...core.wording import counted
from .text import clipped

_NAME_CHARS = 60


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
    """One error. `relation` says whose member, cause or context it is."""

    relation: str
    headline: str
    notes: tuple[str, ...] = ()
    frames: tuple[FrameRow, ...] = ()
    left_out: str = ""
    members: tuple["StackPart", ...] = ()
    earlier: tuple["StackPart", ...] = ()
    """Its cause and its context."""

    @property
    def own_frames(self) -> list[FrameRow]:
        """The user's that have source, innermost first."""
        return [each for each in self.frames if each.source and not each.library]

    @property
    def runs(self) -> list[tuple[bool, list[FrameRow]]]:
        """Runs of frames, each with whether it is in libraries."""
        return [(library, list(run)) for library, run in groupby(self.frames, lambda f: f.library)]

    def flattened(self, depth: int = 0) -> Iterator[tuple[int, "StackPart"]]:
        """Each error with the number of groups around it."""
        yield depth, self
        for member in self.members:
            yield from member.flattened(depth + 1)
        for each in self.earlier:
            yield from each.flattened(depth)


def stack_tree(report: CapsuleReport) -> StackPart | None:
    """Where the stack has nothing that we can read, its text stands in."""
    trace = report.stack
    top = trace and _part(trace, "", iter(range(MAX_ERRORS - 1)))
    if top and (top.frames or top.members or top.earlier or top.notes):
        return top
    text = "" if trace and trace.error.message else report.text(STACK_TEXT)
    text = text or report.error.stack or ""
    return StackPart("", text) if text else None


def _part(trace: StackTrace, relation: str, tickets: Iterator[int]) -> StackPart:
    """Each related error takes one of `tickets`, and is left out when there is none."""
    error = trace.error
    name, omitted = clipped(error.name or "the error", _NAME_CHARS), error.omitted_errors

    def related(others: list[tuple[str, StackTrace | None]]) -> Iterator[StackPart]:
        nonlocal omitted
        for words, other in others:
            if other and next(tickets, None) is not None:
                yield _part(other, words, tickets)
            elif other:
                omitted += 1

    numbered = enumerate(trace.members, 1)
    members = tuple(related([(f"Member {n} of {name}", each) for n, each in numbered]))
    before = [(f"Cause of {name}", trace.cause), (f"Being handled at {name}", trace.context)]
    earlier = tuple(related(before))
    counts = {"frame": error.omitted_frames, "related error": omitted}
    left_out = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return StackPart(
        relation,
        ": ".join(filter(None, (error.name, error.message))),
        error.notes,
        tuple(row for row in map(_frame_row, trace.frames) if row.place),
        left_out and f"{left_out} left out",
        members,
        earlier,
    )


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
