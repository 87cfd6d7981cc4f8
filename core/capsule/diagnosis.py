"""A `CapsuleReport` as `diagnosis.md`. Outside text stands only in code fences."""

from collections.abc import Iterator

from ..markdown import fenced
from ..stack.report import marked_location
from .attempts import FailedAttempt
from .entries import GIT_STATUS, GIT_UNAVAILABLE, RETRIES, STACK_TEXT, TIMELINE
from .excerpt import both_ends, excerpt
from .file_name import iso_time
from .git_status import Change
from .report import NOT_HELD, CapsuleReport

_TEXT_BYTES = 4096
_ROWS = 20
_FRAMES = 5


def diagnosis(report: CapsuleReport, timeline_length: int, moved_to: str | None) -> bytes:
    """`moved_to` is the session's working directory, if that is no longer its own folder."""
    paragraphs = [
        *_failure(report),
        *(_git(report, moved_to) if report.has_git or GIT_UNAVAILABLE in report.entries else ()),
        f"{timeline_length} events are in `{TIMELINE}`. {report.omitted_events_note or ''}".strip(),
    ]
    return ("\n\n".join(paragraphs) + "\n").encode(errors="replace")


def _failure(report: CapsuleReport) -> Iterator[str]:
    failure, stack = report.failure, report.stack
    yield f"# {failure.kind} at {iso_time(failure.time)}"
    yield fenced(failure.summary.partition(": ")[0])
    if report.place:
        yield f"At {report.place}."
    if advice := report.next_step:
        yield from ("## Next step", advice)
    if request := report.request:
        yield from ("## The request", fenced(request))
    if call := report.call:
        yield from ("## The call", fenced(excerpt(f"{call.name} {call.arguments}", _TEXT_BYTES)))
    if message := report.error.message:
        members = (leaf.headline for member in report.error.members for leaf in member.leaves)
        yield from ("## The error", fenced(both_ends("\n".join([message, *members]), _TEXT_BYTES)))
    if stack and stack.frames:
        own = stack.user_frames[:_FRAMES]
        top = dict.fromkeys([*own, *stack.frames[: 1 if own else _FRAMES]])
        yield from ("## Top frames", fenced("\n".join(map(marked_location, top))))
        yield f"Your own code comes first. All frames are in `{STACK_TEXT}`."
    if facts := report.provider_facts:
        yield from ("## The provider", fenced("\n".join(f"{k}: {v}" for k, v in facts.items())))
    if attempts := report.retries.attempts:
        yield f"## Failed model requests in this turn: {report.attempt_count}"
        yield fenced("\n".join(map(_attempt_row, attempts[-_ROWS:])))
        yield f"More is in `{RETRIES}`."


def _attempt_row(attempt: FailedAttempt) -> str:
    status = f" {attempt.status}" if attempt.status else ""
    ending = f"retry {attempt.retry} in {attempt.wait_ms} ms" if attempt.retry else "not retried"
    return f"{iso_time(attempt.time)}  {attempt.code}{status}  {ending}: {attempt.reason}"


def _git(report: CapsuleReport, moved_to: str | None) -> Iterator[str]:
    yield "## Changed files"
    if moved_to:
        yield "Git was read in the working directory that the session had moved to:"
        yield fenced(moved_to)
    if not report.has_git:
        yield f"Git had nothing to say; `{GIT_UNAVAILABLE}` has the reason."
        return
    yield from filter(None, (report.git_caveat, report.changes_note))
    if tracked := report.tracked_changes():
        yield _change_rows(tracked)
    if new := report.new_files():
        yield from (NOT_HELD, _change_rows(new))


def _change_rows(changes: list[Change]) -> str:
    rows = [f"{each.state}  {each.path}" for each in changes[: _ROWS + 1]]
    if len(rows) > _ROWS:
        rows[_ROWS] = f"and more in {GIT_STATUS}"
    return fenced("\n".join(rows))
