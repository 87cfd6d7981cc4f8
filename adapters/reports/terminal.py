"""A `CapsuleReport` as styled lines of text."""

import textwrap
from collections.abc import Iterable, Iterator

from click import style

from ...core.capsule.report import NOT_HELD, CapsuleReport
from ...core.printable import one_line
from .events import event_row
from .rows import attempt_cells, facts, git_note
from .stacks import FrameRow, StackPart, stack_parts
from .text import clipped, clock_time, printable_lines, table

_INDENT = "  "
_FRAMES_WITH_SOURCE = 3


def terminal_lines(report: CapsuleReport, columns: int | None) -> Iterator[str]:
    """Timeline rows are cut at `columns`; a pipe, which has none, gets them whole."""
    failure, width = report.failure, columns and columns - len(_INDENT)
    kind = style(one_line(failure.kind), fg="red", bold=True)
    yield f"{kind}  {style(one_line(failure.summary), bold=True)}"
    yield from (_INDENT + line for line in table(facts(report).items()))
    if advice := report.next_step:
        yield from _section("Next step", textwrap.wrap(advice, min(width or 98, 98)))
    if request := report.request:
        yield from _section("Request", printable_lines(request))
    if call := report.call:
        yield from _section("Call", printable_lines(f"{call.name} {call.arguments}"))
    if report.error.message:
        yield from _section("Error", printable_lines(report.error.message))
    if report.retries.attempts:
        left_out = f", {report.retries.omitted} not shown" if report.retries.omitted else ""
        rows = table(map(attempt_cells, report.retries.attempts))
        yield from _section(f"Failed model requests: {report.attempt_count}{left_out}", rows)
    if report.events:
        yield from _section("Timeline", _timeline(report, width))
    if stack := stack_parts(report):
        yield from _section("Stack", _stack(stack))
    yield from _section("Changed files", _changes(report))


def _changes(report: CapsuleReport) -> Iterator[str]:
    if note := git_note(report):
        yield from printable_lines(note)
    yield from table((change.state, change.path) for change in report.tracked_changes())
    if new := report.new_files():
        yield NOT_HELD
        yield from table((change.state, change.path) for change in new)


def _section(title: str, lines: Iterable[str]) -> Iterator[str]:
    yield ""
    yield style(title, fg="cyan", bold=True)
    yield from (_INDENT + line for line in lines)


def _timeline(report: CapsuleReport, width: int | None) -> Iterator[str]:
    if note := report.omitted_events_note:
        yield style(note, dim=True)
    rows = [event_row(event) for event in report.events]
    digits = max(len(str(row.seq or 0)) for row in rows)
    cells = (
        (
            f"{'' if row.seq is None else row.seq:>{digits}}",
            clock_time(row.time),
            row.type,
            row.gist,
        )
        for row in rows
    )
    for row, line in zip(rows, table(cells), strict=True):
        line = clipped(line, width)
        yield style(line, fg="red") if row.failed else line


def _stack(parts: Iterable[StackPart]) -> Iterator[str]:
    for part in parts:
        yield from printable_lines(part.headline) if part.headline else ()
        with_source = part.with_source[:_FRAMES_WITH_SOURCE]
        for frame in part.frames:
            line = f"  at {one_line(frame.place)}"
            yield style(f"{line}  [library]", dim=True) if frame.library else line
            if frame.ran_as:
                yield style(f"     ran as {one_line(frame.ran_as)}", dim=True)
            if any(frame is each for each in with_source):
                yield from _source(frame)


def _source(frame: FrameRow) -> Iterator[str]:
    for number, line in enumerate(printable_lines(frame.source), frame.first_line):
        is_here = number == frame.line
        yield style(f"   {'>' if is_here else ' '} {number:>4} | {line}", dim=not is_here)
