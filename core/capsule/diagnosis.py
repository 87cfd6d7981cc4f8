"""A `CapsuleReport` as `diagnosis.md`. Outside text stands only in code fences."""

from collections.abc import Iterator

from ..markdown import fenced
from .entries import GIT_UNAVAILABLE, TIMELINE
from .file_name import iso_time
from .markdown_sections import changes_section, failure_sections
from .report import CapsuleReport


def diagnosis(report: CapsuleReport, timeline_length: int, moved_to: str | None) -> bytes:
    """`moved_to` is the session's working directory, if that is no longer its own folder."""
    failure = report.failure
    paragraphs = [
        f"# {failure.kind} at {iso_time(failure.time)}",
        fenced(report.headline),
        *([f"At {report.place}."] if report.place else ()),
        *failure_sections(report, report.call.brief if report.call else None),
        *(_git(report, moved_to) if report.has_git or GIT_UNAVAILABLE in report.entries else ()),
        f"{timeline_length} events are in `{TIMELINE}`. {report.omitted_events_note or ''}".strip(),
    ]
    return ("\n\n".join(paragraphs) + "\n").encode(errors="replace")


def _git(report: CapsuleReport, moved_to: str | None) -> Iterator[str]:
    yield "## Changed files"
    if moved_to:
        yield "Git was read in the working directory that the session had moved to:"
        yield fenced(moved_to)
    if report.has_git:
        yield from changes_section(report)
    else:
        yield f"Git had nothing to say; `{GIT_UNAVAILABLE}` has the reason."
