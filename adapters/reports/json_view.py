"""A `CapsuleReport` as `show --json` prints it."""

from ...core.capsule.records import to_json
from ...core.capsule.report import CapsuleReport
from ...core.capsule.stored import known_time
from .events import event_row
from .rows import facts, git_note, patches
from .stacks import stack_parts


def report_json(report: CapsuleReport) -> object:
    error, failure = report.error, to_json(report.failure) | {"time": known_time(report.failure)}
    del failure["error"]
    view = {
        "failure": failure | {"code": error.code, "message": error.message, "stack": error.stack},
        "facts": facts(report),
        "nextStep": report.next_step,
        "request": report.request,
        "call": report.call,
        "attempts": report.retries.attempts,
        "omittedAttempts": report.retries.omitted,
        "timeline": [event_row(event) for event in report.events],
        "omittedEvents": report.omitted_events,
        "stack": stack_parts(report),
        "gitNote": git_note(report),
        "changes": list(report.changes()),
        "patches": patches(report),
    }
    return to_json(view)
