"""A `CapsuleReport` as one HTML page, which holds all of the capsule."""

from typing import Any

from ...core.capsule.entries import GIT_COMMITS, TIMELINE
from ...core.capsule.omissions import absences, omissions
from ...core.capsule.report import NOT_HELD, CapsuleReport
from .chart import attempts_chart
from .diffs import PATCH_TITLES, file_diffs
from .entries import readable_parts
from .events import conversation
from .html import rendered
from .rows import attempt_cells, facts, git_note
from .stacks import stack_tree


def html_page(report: CapsuleReport) -> str:
    diffs = file_diffs(report)
    return rendered(
        "capsule.html",
        failure=failure_view(report),
        report=report,
        omissions=omissions(report),
        absences=list(absences(report)),
        conversation=conversation(report.events),
        git_note=git_note(report),
        not_held=NOT_HELD,
        commits=report.text(GIT_COMMITS),
        diffs=diffs,
        diff_numbers={path: diff.number for diff in reversed(diffs) for path in diff.paths},
        unsplit=[name for name in PATCH_TITLES if report.file_patches[name] is None],
        entries={name: readable_parts(report.entries, name) for name in sorted(report.entries)},
        # Unless some line is damaged, an event's number is that of its line.
        linked_entry=None if TIMELINE in report.damaged else TIMELINE,
    )


def failure_view(report: CapsuleReport) -> dict[str, Any]:
    """What the macros of `failure.html` show. It holds on to none of the capsule's bulk."""
    attempts = report.retries.attempts
    return {
        "request": report.request,
        "call": report.call,
        "line": report.error_line,
        "message": report.error.message,
        "next_step": report.next_step,
        "facts": facts(report),
        "attempts_note": report.attempts_note,
        "chart": attempts_chart(attempts) if attempts else None,
        "requests": [(r, list(map(attempt_cells, r.attempts))) for r in report.failed_requests],
        "stack": stack_tree(report),
    }
