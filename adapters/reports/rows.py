"""Parts of a `CapsuleReport` in the words that the terminal and the page share."""

from ...core.capsule.attempts import FailedAttempt
from ...core.capsule.entries import (
    GIT_BRANCH,
    GIT_HEAD,
    GIT_INDEX,
    GIT_UNAVAILABLE,
    GIT_WORKING_TREE,
)
from ...core.capsule.report import CapsuleReport
from ...core.capsule.stored import known_time
from ...core.stack.report import location
from .text import clock_time, date_time, duration

_PATCH_TITLES = {GIT_INDEX: "Staged", GIT_WORKING_TREE: "Not staged"}


def facts(report: CapsuleReport) -> dict[str, str]:
    time, commit = known_time(report.failure), report.text(GIT_HEAD).strip()
    own = report.stack.user_frames if report.stack else []
    labelled = {
        "Time": "" if time is None else f"{date_time(time)} UTC",
        "Session": report.failure.session_id,
        "At": report.place,
        "Your code": location(own[0].original or own[0].frame) if own else "",
        **report.provider_facts,
        "Commit": _joined(report.text(GIT_BRANCH).strip(), commit[:12] if commit.isalnum() else ""),
        "Harness": _joined(report.runtime.harness, report.runtime.harness_version),
        "Packed by": _joined(report.generator.name, report.generator.version),
        "Redactions": "" if report.redactions is None else str(report.redactions),
        "Form": "minimal: structure only" if report.evidence.minimal else "",
    }
    return {label: value for label, value in labelled.items() if value}


def attempt_cells(attempt: FailedAttempt) -> tuple[str, str, str, str]:
    """When, what failed, what came of it, and why."""
    retried = f"retry {attempt.retry} in {duration(attempt.wait_ms or 0)}"
    failed = f"{attempt.code} {attempt.status or ''}".rstrip()
    return clock_time(attempt.time), failed, retried if attempt.retry else "gave up", attempt.reason


def git_note(report: CapsuleReport) -> str | None:
    if not report.has_git:
        reason = report.text(GIT_UNAVAILABLE).strip()
        return f"No git evidence: {reason}" if reason else "No git evidence."
    return _joined(report.changes_note, report.git_caveat) or None


def patches(report: CapsuleReport) -> dict[str, str]:
    return {title: text for name, title in _PATCH_TITLES.items() if (text := report.text(name))}


def _joined(*texts: str | None) -> str:
    return " ".join(filter(None, texts))
