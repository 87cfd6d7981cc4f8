"""A `CapsuleReport` as `show --json` prints it."""

from ...core.capsule.omissions import omissions
from ...core.capsule.records import to_json
from ...core.capsule.report import CapsuleReport
from ...core.capsule.stored import known_time
from .diffs import PATCH_TITLES
from .events import EventRow, event_rows
from .rows import facts, git_note
from .stacks import StackPart, stack_tree


def report_json(report: CapsuleReport) -> object:
    error, failure = report.error, to_json(report.failure) | {"time": known_time(report.failure)}
    del failure["error"]
    stack = stack_tree(report)
    redactions = {"Redactions": str(report.redactions.total)} if report.redactions else {}
    view = {
        "failure": failure | {"code": error.code, "message": error.message, "stack": error.stack},
        "facts": facts(report) | redactions,
        "nextStep": report.next_step,
        "request": report.request,
        "call": report.call,
        "attempts": report.retries.attempts,
        "omittedAttempts": report.retries.omitted,
        "timeline": list(map(_event, event_rows(report.events))),
        "omittedEvents": report.omitted_events,
        "stack": [_error(*each) for each in stack.flattened()] if stack else [],
        "gitNote": git_note(report),
        "changes": list(report.changes()),
        "patches": {title: text for n, title in PATCH_TITLES.items() if (text := report.text(n))},
        "redactions": report.redactions,
        "omissions": omissions(report),
    }
    return to_json(view)


def _event(row: EventRow) -> object:
    failed = row.said.role == "failure"
    return {"seq": row.seq, "time": row.time, "type": row.type, "gist": row.gist, "failed": failed}


def _error(depth: int, part: StackPart) -> object:
    headline = ": ".join(filter(None, (part.relation, part.headline)))
    return {"headline": headline, "depth": depth, "notes": part.notes, "frames": part.frames}
