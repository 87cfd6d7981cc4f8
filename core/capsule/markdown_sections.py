"""The sections that `diagnosis.md` and the bug report share, as paragraphs.

Outside text stands only in code fences. It may not be redacted yet, so only `excerpt` cuts it.
"""

from collections.abc import Iterable, Iterator, Mapping

from ..markdown import fenced
from ..stack import StackTrace
from ..stack.report import marked_location
from ..wording import counted
from .entries import GIT_STATUS, RETRIES, STACK_TEXT
from .excerpt import both_ends, excerpt
from .failed_requests import FailedRequest
from .git_status import Change
from .report import NOT_HELD, CapsuleReport

_ERROR_BYTES = 4096
_REQUEST_BYTES = _CALL_BYTES = 2048
_MESSAGE_BYTES = 400
_ROWS = 20
_REQUESTS = _MESSAGES = _FRAMES = 5


def failure_sections(report: CapsuleReport, call: str | None) -> Iterator[str]:
    if advice := report.next_step:
        yield from ("## Next step", advice)
    if request := report.request:
        yield from ("## The request", fenced(both_ends(request, _REQUEST_BYTES)))
    if call:
        yield from ("## The call", fenced(both_ends(call, _CALL_BYTES)))
    if message := report.error.message:
        trace = report.stack or StackTrace(report.error)
        members = (leaf.error.headline for member in trace.members for leaf in member.leaves)
        lines = [message, *trace.error.notes, *members]
        yield from ("## The error", fenced(both_ends("\n".join(lines), _ERROR_BYTES)))
    if (stack := report.stack) and stack.frames:
        own = stack.user_frames[:_FRAMES]
        top = dict.fromkeys([*own, *stack.frames[: 1 if own else _FRAMES]])
        yield from ("## Top frames", fenced("\n".join(map(marked_location, top))))
        yield "Your own code comes first. " * bool(own) + f"All frames are in `{STACK_TEXT}`."
    if facts := report.provider_facts:
        yield from ("## The provider", labelled(facts))
    if requests := report.failed_requests:
        yield from ("## Failed model requests in this turn", report.attempts_note)
        yield from (fenced("\n".join(_request_lines(each))) for each in requests[-_REQUESTS:])
        yield f"Each attempt is in `{RETRIES}`."


def changes_section(report: CapsuleReport) -> Iterator[str]:
    """Below its heading, for a capsule that has git evidence."""
    yield from filter(None, (report.git_caveat, report.changes_note))
    if report.git_problem:
        yield fenced(report.git_problem)
    if tracked := report.tracked_changes():
        yield _change_rows(tracked)
    if new := report.new_files():
        yield from (NOT_HELD, _change_rows(new))


def labelled(facts: Mapping[str, object]) -> str:
    return fenced("\n".join(f"{label}: {value}" for label, value in facts.items()))


def _request_lines(request: FailedRequest) -> Iterable[str]:
    yield request.story
    for label, message, count in request.messages[-_MESSAGES:]:
        yield f"{label}, {counted(count, 'time')}: {excerpt(message, _MESSAGE_BYTES)}"
    yield f"The last decision: {request.attempts[-1].reason}"


def _change_rows(changes: list[Change]) -> str:
    rows = [f"{each.state}  {each.path}" for each in changes[: _ROWS + 1]]
    if len(rows) > _ROWS:
        rows[_ROWS] = f"and more in {GIT_STATUS}"
    return fenced("\n".join(rows))
