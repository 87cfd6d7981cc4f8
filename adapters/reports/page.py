"""A `CapsuleReport` as one HTML page that runs no script and loads nothing."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files

from ...core.capsule.report import NOT_HELD, CapsuleReport
from ...core.printable import one_line
from .chart import attempts_chart
from .events import event_row
from .rows import attempt_cells, facts, git_note, patches
from .stacks import FrameRow, StackPart, stack_parts
from .text import clock_time, counted, printable_lines

_OPEN_EVENTS = 12
_LEGEND = (
    '<p class="legend"><span class="ours">failed, then waited</span>'
    '<span class="provider">retried by another policy</span>'
    '<span class="gave-up">gave up</span></p>'
)


def html_page(report: CapsuleReport) -> str:
    css = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_line(report.failure.summary or report.failure.kind)}</title>\n"
        f"<style>{css}</style></head>\n<body>{''.join(_body(report))}</body></html>\n"
    )


def _body(report: CapsuleReport) -> Iterator[str]:
    failure = report.failure
    terms = "".join(f"<div><dt>{k}</dt><dd>{_line(v)}</dd></div>" for k, v in facts(report).items())
    yield f'<header><p class="kind">{_line(failure.kind)}</p><h1>{_line(failure.summary)}</h1>'
    yield f"<dl>{terms}</dl></header>\n"
    if advice := report.next_step:
        parts = enumerate(escape(advice).split("`"))
        marked_up = "".join(f"<code>{part}</code>" if n % 2 else part for n, part in parts)
        yield _section("next-step", "Next step", [f"<p>{marked_up}</p>"])
    if request := report.request:
        yield _section("request", "Request", [f"<pre>{_block(request)}</pre>"])
    if call := report.call:
        listing = f"<pre><b>{_line(call.name)}</b> {_block(call.arguments)}</pre>"
        yield _section("call", "Call", [listing])
    if report.error.message:
        yield _section("error", "Error", [f"<pre>{_block(report.error.message)}</pre>"])
    if report.retries.attempts:
        yield _section("attempts", "Failed model requests", _attempts(report))
    if stack := stack_parts(report):
        yield _section("stack", "Stack", _stack(stack))
    if report.events:
        yield _section("timeline", "Timeline", _timeline(report))
    yield _section("changes", "Changed files", _changes(report))


def _attempts(report: CapsuleReport) -> Iterator[str]:
    yield f'<div class="chart">{attempts_chart(report.retries.attempts)}</div>{_LEGEND}'
    rows = _table((attempt_cells(each), not each.retry) for each in report.retries.attempts)
    left_out = f", and {report.retries.omitted} not recorded" if report.retries.omitted else ""
    summary = counted(len(report.retries.attempts), "attempt") + left_out
    yield _details(summary, rows, is_open=len(report.retries.attempts) <= _OPEN_EVENTS)


def _timeline(report: CapsuleReport) -> Iterator[str]:
    rows = [
        (("" if e.seq is None else str(e.seq), clock_time(e.time), e.type, e.gist), e.failed)
        for e in map(event_row, report.events)
    ]
    if note := report.omitted_events_note:
        yield f'<p class="note">{note}</p>'
    if earlier := rows[:-_OPEN_EVENTS]:
        yield _details(counted(len(earlier), "earlier event"), _table(earlier), is_open=False)
    yield _table(rows[-_OPEN_EVENTS:])


def _stack(parts: Iterable[StackPart]) -> Iterator[str]:
    for part in parts:
        yield f'<pre class="headline">{_block(part.headline)}</pre>'
        first = next(iter(part.with_source), None)
        for frame in part.frames:
            ran_as = f" <small>ran as {_line(frame.ran_as)}</small>" if frame.ran_as else ""
            whose = " <small>library</small>" if frame.library else ""
            place = f"<code>{_line(frame.place)}</code>{whose}{ran_as}"
            if frame.source:
                yield _details(place, _source(frame), is_open=frame is first)
            else:
                yield f'<p class="frame">{place}</p>'


def _source(frame: FrameRow) -> str:
    lines = enumerate(printable_lines(frame.source), frame.first_line)
    return _listing(("here" if n == frame.line else "", f"{n:>4}  {line}") for n, line in lines)


def _changes(report: CapsuleReport) -> Iterator[str]:
    if note := git_note(report):
        yield f'<p class="note">{_line(note)}</p>'
    if changes := report.tracked_changes():
        yield _table(((change.state, change.path), False) for change in changes)
    if new := report.new_files():
        yield f'<p class="note">{NOT_HELD}</p>'
        yield _table(((change.state, change.path), False) for change in new)
    for title, patch in patches(report).items():
        yield _details(title, _listing(_diff_lines(printable_lines(patch))), is_open=True)


def _diff_lines(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A removed line that starts with `--` looks like a header, so hunks are followed."""
    in_hunk = False
    for line in lines:
        if line.startswith(("diff --", "@@")):
            in_hunk = line.startswith("@@")
            yield "hunk" if in_hunk else "file", line
        else:
            yield {"+": "added", "-": "removed"}.get(line[:1], "") if in_hunk else "meta", line


def _listing(lines: Iterable[tuple[str, str]]) -> str:
    spans = "".join(f'<span class="{kind}">{escape(line)}\n</span>' for kind, line in lines)
    return f'<pre class="listing">{spans}</pre>'


def _table(rows: Iterable[tuple[Sequence[str], bool]]) -> str:
    def row(cells: Sequence[str], failed: bool) -> str:
        start = '<tr class="failed">' if failed else "<tr>"
        return start + "".join(f"<td>{_line(cell)}</td>" for cell in cells) + "</tr>\n"

    return f"<table>{''.join(row(*each) for each in rows)}</table>"


def _details(summary: str, content: str, *, is_open: bool) -> str:
    return f"<details{' open' * is_open}><summary>{summary}</summary>{content}</details>"


def _section(id: str, title: str, parts: Iterable[str]) -> str:
    return f'<section id="{id}"><h2>{title}</h2>{"".join(parts)}</section>\n'


def _line(text: str) -> str:
    return escape(one_line(text))


def _block(text: str) -> str:
    return escape("\n".join(printable_lines(text)))
