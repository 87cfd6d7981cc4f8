"""A `CapsuleReport` as styled lines of text."""

from collections.abc import Iterable, Iterator

from click import style

from ...core.capsule.omissions import absences, omissions
from ...core.capsule.report import NOT_HELD, CapsuleReport
from ...core.capsule.tool_call import ToolCall, size_of
from ...core.printable import one_line
from ...core.wording import counted
from .entries import readable_parts
from .events import conversation
from .rows import attempt_cells, facts, git_note, redactions_note
from .stacks import FrameRow, StackPart, stack_tree
from .text import clipped, clock_time, indented, start_and_rest, table, wrapped

_INDENT = "  "
_PROSE_COLUMNS = 98
_SUMMARY_CHARS = 2000
_FRAMES_WITH_SOURCE = 3
_LAST_ATTEMPTS = 10
_ERROR_LINES, _SAID_LINES, _CHARS_A_LINE = 30, 4, 120


def terminal_lines(report: CapsuleReport, columns: int | None, *, full: bool) -> Iterator[str]:
    """Long texts are cut, with a mark. With `full`, every entry follows, whole."""
    kind = style(one_line(report.failure.kind), fg="red", bold=True)
    yield f"{kind}  {style(one_line(clipped(report.failure.summary, _SUMMARY_CHARS)), bold=True)}"
    if request := report.request:
        yield from _section("Request", _start_of(request, _SAID_LINES))
    if call := report.call:
        yield from _section("Call", _call(f"{call.name} {call.main}", call))
    if message := report.error.message:
        yield from _section("Error", _error(report.error_line, message))
    if advice := report.next_step:
        width = min((columns or _PROSE_COLUMNS) - len(_INDENT), _PROSE_COLUMNS)
        yield from _section("Next step", wrapped(advice, width))
    yield from _section("Facts", table(facts(report).items()))
    if report.failed_requests:
        yield from _section("Failed model requests", _attempts(report))
    if stack := stack_tree(report):
        yield from _section("Stack", _stack(stack))
    if report.events:
        yield from _section("Timeline", _timeline(report))
    yield from _section("Changed files", _changes(report))
    left_out = (redactions_note(report), *map(str, omissions(report)), *absences(report))
    yield from _section("Redacted and left out", map(one_line, left_out))
    if not full:
        yield style("\nBefore you share it, read all of it with --full or --html.", dim=True)
    for name in sorted(report.entries) if full else ():
        parts = readable_parts(report.entries, name)
        yield from _section(one_line(name), (indented(part, "") + "\n" for part in parts))


def _section(title: str, lines: Iterable[str]) -> Iterator[str]:
    yield ""
    yield style(title, fg="cyan", bold=True)
    yield from _inset(lines)


def _inset(lines: Iterable[str], margin: str = _INDENT) -> Iterator[str]:
    return (margin + line.replace("\n", f"\n{margin}") for line in lines)


def _start_of(text: str, lines: int) -> Iterator[str]:
    start, rest = start_and_rest(text, lines, lines * _CHARS_A_LINE)
    if start:
        yield indented(start, "")
    if rest:
        yield style(f"… {size_of(rest)} more", dim=True)


def _call(start: str, call: ToolCall | None) -> Iterator[str]:
    yield from _start_of(start, _SAID_LINES)
    yield from (style(one_line(each), dim=True) for each in (call.others_in_short if call else ()))


def _error(line: str, message: str) -> Iterator[str]:
    if line not in start_and_rest(message, _SAID_LINES, _SAID_LINES * _CHARS_A_LINE)[0]:
        yield from (style(each, fg="red") for each in _start_of(line, _SAID_LINES))
        yield ""
    yield from _start_of(message, _ERROR_LINES)


def _attempts(report: CapsuleReport) -> Iterator[str]:
    yield report.attempts_note
    for request in report.failed_requests:
        yield style(request.story, bold=True)
        for label, message, count in request.messages:
            said = ": ".join(filter(None, [f"{label}, {counted(count, 'time')}", message]))
            yield from _inset(_start_of(said, _SAID_LINES))
        if earlier := request.attempts[:-_LAST_ATTEMPTS]:
            yield style(f"{_INDENT}… {counted(len(earlier), 'earlier attempt')}", dim=True)
        yield from _inset(table(map(attempt_cells, request.attempts[-_LAST_ATTEMPTS:])))


def _timeline(report: CapsuleReport) -> Iterator[str]:
    folded = 0
    for is_bookkeeping, rows in conversation(report.events):
        folded += is_bookkeeping * len(rows)
        for row in () if is_bookkeeping else rows:
            colour = "red" if row.said.role == "failure" else None
            number = "" if row.seq is None else f"#{row.seq}"
            where = style(f"{clock_time(row.time)} {number}".strip(), dim=True)
            yield f"{style(one_line(row.said.speaker), fg=colour, bold=True)}  {where}"
            yield from _inset(_call(row.said.text, row.said.call))
    if folded:
        yield style(f"{counted(folded, 'bookkeeping event')} not shown.", dim=True)


def _stack(top: StackPart) -> Iterator[str]:
    for depth, part in top.flattened():
        yield from _inset(_raised(part), "| " * depth)


def _raised(part: StackPart) -> Iterator[str]:
    if part.relation:
        yield style(f"{one_line(part.relation)}:", bold=True)
    for text in (part.headline, *(f"Note: {note}" for note in part.notes)):
        yield from _start_of(text, _ERROR_LINES)
    with_source = part.own_frames[:_FRAMES_WITH_SOURCE]
    for frame in part.frames:
        line = f"  at {one_line(frame.place)}"
        yield style(f"{line}  [library]", dim=True) if frame.library else line
        if frame.ran_as:
            yield style(f"     ran as {one_line(frame.ran_as)}", dim=True)
        if any(frame is each for each in with_source):
            yield from _source(frame)
    if part.left_out:
        yield style(f"  [{part.left_out}]", dim=True)


def _source(frame: FrameRow) -> Iterator[str]:
    for number, line in enumerate(indented(frame.source, "").split("\n"), frame.first_line):
        is_here = number == frame.line
        yield style(f"   {'>' if is_here else ' '} {number:>4} | {line}", dim=not is_here)


def _changes(report: CapsuleReport) -> Iterator[str]:
    if note := git_note(report):
        yield from _start_of(note, _ERROR_LINES)
    yield from table((change.state, change.path) for change in report.tracked_changes())
    if new := report.new_files():
        yield NOT_HELD
        yield from table((change.state, change.path) for change in new)
