"""Parts of a `CapsuleReport` in the words that the views share."""

from ...core.capsule.attempts import FailedAttempt
from ...core.capsule.entries import GIT_BRANCH, GIT_HEAD, GIT_UNAVAILABLE
from ...core.capsule.failed_requests import label_of
from ...core.capsule.grouping import fingerprint
from ...core.capsule.report import CapsuleReport
from ...core.capsule.stored import known_time
from ...core.stack.report import location
from ...core.wording import duration
from .text import clock_time, date_time


def facts(report: CapsuleReport) -> dict[str, str]:
    return {**failure_facts(report), **report.provider_facts, **version_facts(report)}


def failure_facts(report: CapsuleReport) -> dict[str, str]:
    time, own = known_time(report.failure), report.stack.user_frames if report.stack else []
    return _known(
        {
            "Time": "" if time is None else f"{date_time(time)} UTC",
            "Session": report.failure.session_id,
            "At": report.place,
            "Your code": location(own[0].original or own[0].frame) if own else "",
            "Fingerprint": fingerprint(report.failure, report.call, report.stack).id,
            "Form": "minimal: structure only" if report.evidence.minimal else "",
        }
    )


def version_facts(report: CapsuleReport) -> dict[str, str]:
    runtime, branch, commit = report.runtime, report.text(GIT_BRANCH), report.text(GIT_HEAD).strip()
    project = runtime.project
    return _known(
        {
            "Project": _joined(project.name, project.version) if project else "",
            "Commit": _joined(branch.strip(), commit[:12] if commit.isalnum() else ""),
            "Harness": _joined(runtime.harness, runtime.harness_version),
            "Node": runtime.node_version,
            "Python": runtime.python_version,
            "System": _joined(runtime.os, runtime.arch),
            "Packed by": _joined(report.generator.name, report.generator.version),
        }
    )


def redactions_note(report: CapsuleReport) -> str:
    if report.redactions is None:
        return "It does not say what was redacted."
    rules = ", ".join(f"{rule} {count}" for rule, count in report.redactions.by_rule.items())
    return f"Redacted: {report.redactions.total}" + (f" ({rules})" if rules else "")


def attempt_cells(attempt: FailedAttempt) -> tuple[str, str, str, str]:
    """When, what failed, what came of it, and why."""
    retried = f"retry {attempt.retry} in {duration(attempt.wait_ms or 0)}"
    outcome = retried if attempt.retry else "gave up"
    return clock_time(attempt.time), label_of(attempt), outcome, attempt.reason


def git_note(report: CapsuleReport) -> str | None:
    if not report.has_git:
        reason = report.text(GIT_UNAVAILABLE).strip()
        return f"No git evidence: {reason}" if reason else "No git evidence."
    return _joined(report.changes_note, report.git_problem, report.git_caveat) or None


def _known(facts: dict[str, str | None]) -> dict[str, str]:
    return {label: value for label, value in facts.items() if value}


def _joined(*texts: str | None) -> str:
    return " ".join(filter(None, texts))
