"""All that a capsule says was cut, withheld or left out of it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from ..json_codec import as_integer, dumps
from ..stack import StackTrace
from .entries import GIT_FOLDER, GIT_INDEX, GIT_STATUS, GIT_WORKING_TREE, PLUGINS
from .git_evidence import WITHHELD, marks_in
from .git_patch import FILE_CUT, FilePatch
from .git_status import UNTRACKED, file_count
from .privacy import binary, outputs
from .report import CapsuleReport

_CUT = re.compile(r"\[cut[:\]]")
_MARKS_IN_EVENTS = {
    "Events with a text that was cut": _CUT,
    "Events with a withheld output": re.compile(re.escape(outputs.MARK_START)),
    "Events with withheld binary data": re.compile(re.escape(binary.MARK)),
}
_MOST_NAMED = 20


@frozen
class Omission:
    """`what` is our own text, and `which` may be the capsule's."""

    what: str
    count: int
    which: str = ""

    def __str__(self) -> str:
        return f"{self.what}: {self.count}" + (f" ({self.which})" if self.which else "")


def omissions(report: CapsuleReport) -> list[Omission]:
    found = (*_of_the_session(report), *_of_the_error(report), *_of_git(report))
    return [each for each in found if each.count > 0]


def absences(report: CapsuleReport) -> Iterator[str]:
    """Whole parts that were never put in."""
    if report.evidence.minimal:
        yield "This is a minimal copy: it has structure only, and no text of the session."
        return
    if not report.has_git:
        yield "It has no git evidence."
    if PLUGINS not in report.entries:
        yield "It has no list of plugins."


def _of_the_session(report: CapsuleReport) -> Iterator[Omission]:
    yield Omission("Events left out, as older or as bookkeeping", report.omitted_events)
    yield Omission("Failed attempts left out of the middle", report.retries.omitted)
    marked: dict[str, list[str]] = {what: [] for what in _MARKS_IN_EVENTS}
    for event in report.events:
        text, seq = dumps(event).decode(), as_integer(event.get("seq"))
        for what, mark in _MARKS_IN_EVENTS.items():
            if mark.search(text):
                marked[what].append("?" if seq is None else f"#{seq}")
    yield from (_named(what, events) for what, events in marked.items())
    yield _named("Entries that are missing or damaged", report.damaged)
    yield _named("In the ZIP but in no view, as a comment or a repeated name", report.stray)


def _of_the_error(report: CapsuleReport) -> Iterator[Omission]:
    errors = [each.error for each in _relatives(report.stack)] or [report.error]
    yield Omission("Stack frames left out", sum(each.omitted_frames for each in errors))
    yield Omission("Group members and causes left out", sum(each.omitted_errors for each in errors))
    messages = {each.message for each in errors} | {a.message for a in report.retries.attempts}
    yield Omission("Error messages cut in the middle", sum(map(bool, map(_CUT.search, messages))))


def _relatives(trace: StackTrace | None) -> Iterator[StackTrace]:
    waiting = [trace] if trace else []
    while waiting:
        yield (each := waiting.pop())
        waiting += filter(None, (*each.members, each.cause, each.context))


def _of_git(report: CapsuleReport) -> Iterator[Omission]:
    marks = {
        name: found
        for name in report.entries
        if name.startswith(GIT_FOLDER) and (found := marks_in(report.text(name)))
    }
    noted = [f"{name}: {'; '.join(found)}" for name, found in marks.items()]
    yield _named("Outputs of git that are not whole", noted)

    changes = list(report.changes())
    folders = [each.path for each in changes if file_count(each.path) > 1]
    lines = sum(map(file_count, folders))
    yield Omission(f"Lines of {GIT_STATUS} folded into their folders", lines, _some(folders))
    new = [each.path for each in changes if each.state == UNTRACKED]
    yield Omission("New files, whose content is never read", sum(map(file_count, new)))

    files = [file for patch in report.file_patches.values() for file in patch or ()]
    yield _named("Files whose changes are withheld, as they hold secrets", _with(WITHHELD, files))
    yield _named("Files whose changes are cut", _with(FILE_CUT, files))
    yield _named("Files with withheld binary data", _with(binary.MARK.encode(), files))
    if marks.keys() & {GIT_INDEX, GIT_WORKING_TREE} and None not in report.file_patches.values():
        shown = {path for file in files for path in file.paths}.union(folders, new)
        lacking = [each.path for each in changes if each.path not in shown]
        yield _named("Changed files that have no diff", lacking)


def _with(mark: bytes, files: Iterable[FilePatch]) -> list[str]:
    return sorted({min(file.paths) for file in files if mark in file.content})


def _named(what: str, names: Sequence[str]) -> Omission:
    return Omission(what, len(names), _some(names))


def _some(names: Sequence[str]) -> str:
    more = [f"and {len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
    return ", ".join([*names[:_MOST_NAMED], *more])
